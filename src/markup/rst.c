/* Finds links in reStructuredText. Lines give the blocks; paragraphs give the inline markup, which
 * may run over several lines. */
#include "markup/columns.h"
#include "markup/directives.h"
#include "markup/readers.h"

enum {
    LONGEST_NAME = 200,
    LONGEST_EMPHASIS = 1000,
    LONGEST_MARKUP = 8192,
    DEEPEST = 8
};

static struct str peek_line(struct str text)
{
    return str_take_line(&text);
}

/* Removes the lines that are blank or indented by more than `indent`. */
static struct str take_block(struct str *rest, size_t indent)
{
    const char *start = rest->data;
    for (struct str after = *rest; after.size; *rest = after) {
        struct str line = str_take_line(&after);
        if (str_trim_start(line).size && columns_of_indent(line) <= indent)
            break;
    }
    return str_between(start, rest->data);
}

/* The names are unique to one file, whatever includes it. */
static struct str anonymous_name(struct source_links *links, unsigned *counter)
{
    return arena_format(&links->arena, "`%p %u", (void *)links, ++*counter);
}

static void refer(struct source_links *links, struct str name, bool is_anonymous)
{
    source_links_refer(links, is_anonymous ? anonymous_name(links, &links->anonymous_uses) : name,
                       name);
}

/* Adds what a target leads to: a URL, or another name with an underscore after it. */
static struct source_link *add_destination(struct source_links *links, struct str text)
{
    struct str name = text = str_trim(text);
    if (str_ends(text, "\\_") || str_contains(text, "://") || !str_take_suffix(&name, "_"))
        return source_links_add_wrapped(links, text);
    if (str_take_prefix(&name, "`"))
        str_take_suffix(&name, "`");
    refer(links, name, false);
    return &links->all.items[links->all.count - 1];
}

/* `text` is what stands between the backquotes. */
static void read_reference(struct source_links *links, struct str text, bool is_anonymous)
{
    size_t open = str_find_last(text, '<');
    if (open == text.size || !str_ends(text, ">") ||
        (open && !ascii_is_space(text.data[open - 1]))) {
        refer(links, text, is_anonymous);
        return;
    }
    struct str title = str_trim(str_head(text, open));
    struct source_link *link =
        add_destination(links, str_skip(str_head(text, text.size - 1), open + 1));
    if (!is_anonymous)
        link->name = source_links_make_name(&links->arena, title);
    if (str_contains(title, "://") && str_equal(title, link->value))
        link->caption = title;
}

static bool is_name_byte(char c)
{
    return ascii_is_alnum(c) || ascii_is_one_of(c, "-_.+") || (unsigned char)c >= 0x80;
}

/* The role that ends just before text[at], without its colons; or "". */
static struct str role_before(struct str text, size_t at)
{
    size_t start = at;
    while (start > 0 && (is_name_byte(text.data[start - 1]) || text.data[start - 1] == ':'))
        start--;
    struct str role = str_skip(str_head(text, at), start);
    str_take_until(&role, ':');
    return str_take_suffix(&role, ":") ? role : STR("");
}

/* Whether the signs at text[at] may start inline markup. Those in "(*)" do not. */
static bool opens_markup(struct str text, size_t at, size_t size)
{
    char before = str_at(text, at - 1), after = str_at(text, at + size);
    bool is_enclosed = str_in_list((struct str){(char[]){before, after}, 2}, "() [] {} <> '' \"\"");
    return !ascii_is_alnum(before) && !ascii_is_space(after) && !is_enclosed;
}

/* Where the signs close a literal or emphasis; or the text's size. */
static size_t find_closing(struct str text, const char *signs)
{
    struct str closer = str_from(signs);
    for (size_t at = 1; at < text.size; at++)
        if (text.data[at] == signs[0] && !ascii_is_space(text.data[at - 1]) &&
            !ascii_is_alnum(str_at(text, at + closer.size)) &&
            str_has_prefix(str_skip(text, at), closer))
            return at;
    return text.size;
}

/* The size of the emphasis at text[at], or else of its asterisks. A URL in it is no link. */
static size_t emphasis_size(struct str text, size_t at)
{
    const char *stars = str_at(text, at + 1) == '*' ? "**" : "*";
    size_t size = strlen(stars);
    if (!opens_markup(text, at, size))
        return size;
    struct str rest = str_head(str_skip(text, at + size), LONGEST_EMPHASIS);
    size_t end = find_closing(rest, stars);
    return end < rest.size ? end + 2 * size : size;
}

/* Reads what a backquote at text[at] starts, and gives its size. */
static size_t read_quoted(struct source_links *links, struct str text, size_t at)
{
    const char *quote = str_at(text, at + 1) == '`' ? "``" : "`";
    struct str rest = str_head(str_skip(text, at + strlen(quote)), LONGEST_MARKUP);
    if (!opens_markup(text, at, strlen(quote)))
        return strlen(quote);
    struct str inside =
        str_head(rest, quote[1] ? find_closing(rest, quote) : str_find(rest, quote));
    if (inside.size == rest.size)
        return strlen(quote);
    struct str after = str_skip(rest, inside.size + strlen(quote)), role = role_before(text, at);
    if (!quote[1] && str_starts(after, "_"))
        read_reference(links, inside, str_starts(after, "__"));
    else if (!quote[1] && role.size)
        role_read(links, role, inside);
    else if (!quote[1])
        role_read_default(links, inside);
    return inside.size + 2 * strlen(quote);
}

/* Reads the substitution that starts the text, which may be a reference too. Gives its size. */
static size_t read_substitution(struct source_links *links, struct str text)
{
    struct str rest = str_head(str_skip(text, 1), LONGEST_NAME),
               name = str_head(rest, str_find_any(rest, "|`"));
    if (str_at(rest, name.size) != '|' || !name.size || str_trim(name).size != name.size)
        return 1;
    struct str after = str_skip(text, name.size + 2);
    if (str_starts(after, "_"))
        refer(links, name, str_starts(after, "__"));
    source_links_substitute(links, name);
    return name.size + 2;
}

/* Reads a word, which is a reference if it ends in one or two underscores. */
static size_t read_word(struct source_links *links, struct str text)
{
    size_t size = 1;
    while (size < text.size && is_name_byte(text.data[size]) &&
           !str_starts(str_skip(text, size), "\xE2\x80"))
        size++;
    struct str word = str_head(text, size);
    while (ascii_is_one_of(str_last(word), ".-"))
        word.size--;
    if (str_take_suffix(&word, "_")) {
        bool is_anonymous = str_take_suffix(&word, "_");
        refer(links, word, is_anonymous);
    }
    return size;
}

/* Most paragraphs are plain prose, and this sees it quickly. */
static bool may_have_links(struct str text)
{
    for (struct str rest = text; rest.size;) {
        char before = str_last(str_take_until(&rest, '_'));
        if (rest.size && before && !ascii_is_alnum(rest.data[0]))
            return true;
    }
    return str_ends(text, "_") || str_contains(text, "`") || str_contains(text, "//") ||
           str_contains(text, "|");
}

static void read_inline(struct source_links *links, struct str text)
{
    source_links_add(links, SOURCE_LINK_TEXT, STR(""), text);
    if (!may_have_links(text))
        return;
    for (size_t at = 0, size; at < text.size; at += size) {
        char c = text.data[at];
        if ((size = source_links_add_bare(links, text, at)))
            continue;
        if (c == '`')
            size = read_quoted(links, text, at);
        else if (c == '*')
            size = emphasis_size(text, at);
        else if (c == '|')
            size = read_substitution(links, str_skip(text, at));
        else if (ascii_is_alnum(c) && !ascii_is_alnum(str_at(text, at - 1)) &&
                 str_at(text, at - 1) != '_')
            size = read_word(links, str_skip(text, at));
        else
            size = c == '\\' ? 2 : 1;
    }
}

/* Extends the end of a line over the lines that go on with it, up to a blank one. */
static struct str take_continued(struct str *rest, struct str text, size_t indent)
{
    for (struct str line;
         str_trim(line = peek_line(*rest)).size && columns_of_indent(line) > indent;)
        text = str_between(text.data, str_end(str_take_line(rest)));
    return text;
}

static void read_target(struct source_links *links, struct str name, struct str destination)
{
    if (str_is(name, "_"))
        name = anonymous_name(links, &links->anonymous_urls);
    if (!str_trim(destination).size)
        return;
    struct source_link *link = add_destination(links, destination);
    link->name = source_links_make_name(&links->arena, name);
    link->is_definition = true;
}

/* Reads "|name| replace:: text" or "|name| image:: path", with the lines that go on with it. */
static void read_definition(struct source_links *links, struct str text)
{
    text = str_skip(text, 1);
    size_t first = links->all.count;
    struct str name = str_take_until(&text, '|'), directive = str_take_word(&text);
    str_take_suffix(&directive, "::");
    if (str_is(directive, "replace")) {
        read_inline(links, text);
    } else {
        struct str argument = str_take_line(&text);
        directive_read(links, directive, argument, text);
        while (text.size)
            directive_read_option(links, str_trim(str_take_line(&text)));
    }
    source_links_define_substitution(links, first, name);
}

static bool starts_block(struct str text)
{
    return !text.size || str_is(text, "..") || str_starts(text, ".. ") ||
           str_starts(text, "..\t") || str_starts(text, "__ ") || str_starts(text, ":target:") ||
           str_starts(text, ":link:") || str_starts(text, ":alt:") || str_starts(text, ">>>") ||
           str_starts(text, "```");
}

/* Reads the argument, and the lines that go on with it. What follows is read as any other text. */
static void read_prose_directive(struct source_links *links, struct str *rest, struct str name,
                                 struct str text, size_t indent)
{
    directive_read(links, name, text, STR(""));
    if (str_in_list(name, "image figure"))
        return;
    while (!starts_block(str_trim(peek_line(*rest))) &&
           columns_of_indent(peek_line(*rest)) > indent)
        text = str_between(text.data, str_end(str_take_line(rest)));
    read_inline(links, text);
    if (str_ends(str_trim(text), "::"))
        take_block(rest, indent + strlen(".. ") + 1);
}

/* Reads a line that starts with "..". `text` is the rest of it. */
static void read_explicit(struct source_links *links, struct str *rest, struct str text,
                          size_t indent)
{
    if (str_take_prefix(&text, "_")) {
        bool quoted = str_take_prefix(&text, "`");
        struct str name = str_take_until(&text, quoted ? '`' : ':');
        read_target(links, name, take_continued(rest, str_skip(text, quoted), indent));
        return;
    }
    if (str_starts(text, "[")) {
        read_inline(links, take_continued(rest, text, indent));
        return;
    }
    if (str_starts(text, "|")) {
        read_definition(links, str_between(text.data, str_end(take_block(rest, indent))));
        return;
    }
    struct str name = arena_lower(&links->arena, str_take_word(&text));
    if (!str_take_suffix(&name, "::")) {
        /* An empty comment takes no block with it. */
        if (name.size || str_trim(peek_line(*rest)).size)
            take_block(rest, indent);
    } else if (!directive_holds_prose(name, text)) {
        directive_read(links, name, text, take_block(rest, indent));
    } else if (directive_has_signature(name)) {
        directive_read(links, name, take_continued(rest, text, indent), STR(""));
    } else if (directive_is_known(name) || links->setting.in_unknown_directive) {
        read_prose_directive(links, rest, name, text, indent);
    } else {
        struct str block = take_block(rest, indent);
        links->setting.in_unknown_directive = true;
        read_prose_directive(links, &block, name, text, indent);
        read_rst(links, block);
        links->setting.in_unknown_directive = false;
    }
}

/* The size of the bullet or number that starts a list item, with the space after it. */
static size_t marker_size(struct str text)
{
    struct str rest = text, word = str_take_word(&rest);
    bool is_number = ascii_is_one_of(str_last(word), ".)") &&
                     (str_is(word, "#.") || str_is_digits(str_head(word, word.size - 1)));
    bool is_bullet = word.size == 1 && ascii_is_one_of(word.data[0], "-*+");
    return is_number || is_bullet ? text.size - str_trim_start(rest).size : 0;
}

static size_t markers_size(struct str text)
{
    size_t size = 0;
    for (size_t one; (one = marker_size(str_skip(text, size)));)
        size += one;
    return size;
}

/* The column at which a line's text starts, after any bullets. */
static size_t margin_of(struct str line)
{
    return columns_of_indent(line) + markers_size(str_trim(line));
}

/* Removes what follows "::": indented lines, or lines that all start with the same sign. */
static void skip_literal_block(struct str *rest, size_t margin)
{
    if (str_trim(take_block(rest, margin)).size)
        return;
    char sign = str_at(str_trim(peek_line(*rest)), 0);
    if (sign <= ' ' || sign > '~' || ascii_is_alnum(sign))
        return;
    for (struct str line;
         columns_of_indent(line = peek_line(*rest)) == margin && str_at(str_trim(line), 0) == sign;)
        str_take_line(rest);
}

/* The column of a code directive that stands after other text, as in a simple table; or 0. */
static size_t find_late_code(struct str paragraph)
{
    if (!str_contains(paragraph, " .. "))
        return 0;
    while (paragraph.size) {
        struct str line = str_take_line(&paragraph),
                   before = str_head(line, str_find(line, " .. ")),
                   argument = str_skip(line, before.size + strlen(" .. ")),
                   name = str_take_word(&argument);
        if (str_take_suffix(&name, "::") && directive_holds_code(name, argument))
            return columns_of(before) + 1;
    }
    return 0;
}

static bool continues_paragraph(struct str line, size_t margin)
{
    struct str text = str_trim(line);
    size_t markers = markers_size(text);
    return !starts_block(str_skip(text, markers)) &&
           (!markers || columns_of_indent(line) >= margin);
}

static void read_paragraph(struct source_links *links, struct str *rest, struct str first)
{
    struct str last = first;
    for (size_t margin = margin_of(first); continues_paragraph(peek_line(*rest), margin);)
        last = str_take_line(rest);
    struct str paragraph = str_between(first.data, str_end(last));
    read_inline(links, paragraph);
    size_t code_column = find_late_code(paragraph);
    if (code_column)
        take_block(rest, code_column);
    else if (str_ends(str_trim(last), "::") && !str_starts(str_trim(last), ":::"))
        skip_literal_block(rest, margin_of(last));
}

/* Passes over a doctest up to the next blank line, or over code in Markdown's fences, which
 * docstrings often have. */
static void skip_code(struct str *rest, struct str first)
{
    if (str_starts(first, ">>>")) {
        while (str_trim(str_take_line(rest)).size)
            continue;
    } else if (!str_contains(str_skip(first, 3), "`")) {
        size_t end = str_find(str_head(*rest, LONGEST_MARKUP), "```");
        if (str_at(*rest, end) == '`')
            *rest = str_skip(*rest, end + 3);
    }
}

static void read_block(struct source_links *links, struct str *rest)
{
    size_t table_size = read_grid_table(links, *rest);
    if (table_size) {
        *rest = str_skip(*rest, table_size);
        return;
    }
    struct str line = str_take_line(rest), text = str_trim(line);
    size_t markers = markers_size(text), indent = columns_of_indent(line) + markers;
    text = str_skip(text, markers);
    if (!starts_block(text))
        read_paragraph(links, rest, line);
    else if (str_take_prefix(&text, ".."))
        read_explicit(links, rest, str_trim_start(text), indent);
    else if (str_take_prefix(&text, "__ "))
        read_target(links, STR("_"), take_continued(rest, text, indent));
    else if (str_starts(text, ":alt:"))
        take_continued(rest, text, indent);
    else if (text.size && !directive_read_option(links, text))
        skip_code(rest, text);
}

void read_rst(struct source_links *links, struct str text)
{
    bool was_in_rst = links->setting.in_rst;
    links->setting.in_rst = true;
    links->depth++;
    while (text.size && links->depth < DEEPEST)
        read_block(links, &text);
    links->depth--;
    links->setting.in_rst = was_in_rst;
}
