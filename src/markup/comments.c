/* Finds links in the documentation comments of C and C++, as Doxygen and kernel-doc read them, and
 * in the raw strings that hold the docstrings of Python bindings. */
#include "markup/readers.h"

enum {
    LONGEST_DECLARATION = 400,
    LONGEST_DELIMITER = 16
};

/* The name that the code after a comment declares. */
static struct str declared_name(struct str code)
{
    code = str_head(code, LONGEST_DECLARATION);
    if (str_starts(str_trim_start(code), "template"))
        str_take_until(&code, '>');
    code = str_head(code, str_find_any(code, "(;{=[,"));
    code = str_trim(str_head(code, str_find(code, ": ")));
    return str_skip(code, str_strip_end(code, ASCII_ALNUM "_").size);
}

static bool has_command(struct str line, const char *name)
{
    size_t at = str_find(line, name);
    return at < line.size && ascii_is_one_of(str_at(line, at - 1), "@\\") &&
           !ascii_is_alpha(str_at(line, at + strlen(name)));
}

static void read_as_markdown(struct source_links *links, struct str text)
{
    excerpt_read_dedented(links, text, read_markdown);
}

static void read_comment(struct source_links *links, struct str comment, struct str code)
{
    struct excerpt excerpt = {0};
    bool is_rst = str_contains(comment, "`_") || str_contains(comment, "::\n") ||
                  str_contains(comment, "embed:rst") || has_command(comment, "rst");
    for (bool in_code = false, is_first = true; comment.size; is_first = false) {
        struct str line = str_take_line(&comment), text = str_trim_start(line);
        if (str_take_prefix(&text, "///") || str_take_prefix(&text, "//!") ||
            (!is_first && str_take_prefix(&text, "*")))
            line = text;
        if (str_starts(line, "< "))
            line = str_skip(line, 1);
        in_code |= has_command(line, "code") ||
                   (has_command(line, "verbatim") && !str_contains(line, "embed:rst"));
        /* Breathe's commands around reStructuredText are no part of it. */
        bool is_command = str_in_list(str_skip(str_trim(line), 1), "rst endrst endverbatim") ||
                          str_contains(line, "embed:rst");
        excerpt_add_line(&excerpt, in_code || (is_rst && is_command) ? str_head(line, 0) : line);
        in_code &= !has_command(line, "endcode") && !has_command(line, "endverbatim");
    }
    source_links_enter(links, HELD_BY_DOCSTRING, declared_name(code));
    links->around.in_comment = true;
    excerpt_read(&excerpt, links, is_rst ? read_docstring : read_as_markdown);
}

static bool starts_line_comment(struct str text)
{
    return (str_starts(text, "///") && str_at(text, 3) != '/') || str_starts(text, "//!");
}

/* Each of these reads what starts the text, and gives what follows it. */

static struct str read_line_comments(struct source_links *links, struct str text)
{
    struct str rest = text;
    str_take_line(&rest);
    if (!starts_line_comment(text))
        return rest;
    for (struct str after = rest; starts_line_comment(str_trim_start(str_take_line(&after)));)
        rest = after;
    read_comment(links, str_head(text, text.size - rest.size), rest);
    return rest;
}

static struct str read_block_comment(struct source_links *links, struct str text)
{
    text = str_skip(text, 2);
    struct str comment = str_head(text, str_find(text, "*/")),
               rest = str_skip(text, comment.size + 2);
    if (ascii_is_one_of(str_at(comment, 0), "*!") && str_at(comment, 1) != '*')
        read_comment(links, str_skip(comment, 1), rest);
    return rest;
}

static struct str read_raw_string(struct source_links *links, struct str text)
{
    text = str_skip(text, 1);
    struct str delimiter = str_head(text, str_find(str_head(text, LONGEST_DELIMITER), "("));
    text = str_skip(text, delimiter.size + 1);
    const char *end = arena_format(&links->arena, ")%.*s\"", STR_ARG(delimiter)).data;
    struct str inside = str_head(text, str_find(text, end));
    source_links_enter(
        links, str_contains(delimiter, "doc") ? HELD_BY_NAMED_STRING : HELD_BY_STRING, STR(""));
    read_docstring(links, inside);
    return str_skip(text, inside.size + strlen(end));
}

static struct str skip_string(struct str text)
{
    size_t size = 1;
    while (size < text.size && text.data[size] != '"' && text.data[size] != '\n')
        size += text.data[size] == '\\' ? 2 : 1;
    return str_skip(text, size + 1);
}

void read_comments(struct source_links *links, struct str text)
{
    for (size_t at; (at = str_find_any(text, "/\"")) < text.size;) {
        char before = str_at(text, at - 1);
        text = str_skip(text, at);
        if (str_starts(text, "//"))
            text = read_line_comments(links, text);
        else if (str_starts(text, "/*"))
            text = read_block_comment(links, text);
        else if (text.data[0] == '/' || before == '\'')
            text = str_skip(text, 1);
        else
            text = before == 'R' ? read_raw_string(links, text) : skip_string(text);
    }
}
