/* The inline markup of Markdown, with MyST's roles and substitutions. */
#include "base/path.h"
#include "html/charref.h"
#include "markup/readers.h"

enum {
    LONGEST_NAME = 1000,
    LONGEST_TITLE = 1000,
    MOST_TICKS = 32,
    MOST_OPEN = 32 /* of brackets, and of a destination's parentheses */
};

struct markdown_paragraph {
    struct source_links *links;
    struct str text;
    size_t brackets[MOST_OPEN], bracket_count; /* where those stand that are open */
    bool has_no_end[MOST_TICKS];               /* for each number of backquotes */
};

static bool is_escape(struct str text, size_t at)
{
    char next = str_at(text, at + 1);
    return text.data[at] == '\\' && next > ' ' && next <= '~' && !ascii_is_alnum(next);
}

/* Undoes backslashes and character references. One of the latter must end in a semicolon. */
static struct str unescape(struct arena *arena, struct str written)
{
    struct buffer value = {0};
    for (size_t at = 0, size; at < written.size; at += size) {
        size = 1 +
               (written.data[at] == '&' ? str_span(str_skip(written, at + 1), ASCII_ALNUM "#") : 0);
        at += is_escape(written, at);
        if (size > 1 && str_at(written, at + size) == ';')
            charref_decode(&value, (struct str){written.data + at, ++size});
        else
            buffer_add(&value, (struct str){written.data + at, size});
    }
    return buffer_finish(&value, arena);
}

/* An address such as wiki:Page may be one of myst_url_schemes, which work as roles do. */
static void add_scheme(struct source_links *links, struct str url)
{
    struct str argument = url, scheme = str_take_until(&argument, ':');
    if (!argument.size || str_starts(argument, "//") || rst_name_size(scheme) != scheme.size ||
        str_in_list(scheme, "mailto tel data file"))
        return;
    argument = str_head(argument, str_find_any(argument, "#?"));
    source_links_add(links, SOURCE_LINK_ROLE, argument, argument)->role =
        arena_copy(&links->arena, scheme);
}

static void add_destination(struct source_links *links, struct str url, struct str title)
{
    struct source_link *link =
        source_links_add(links, SOURCE_LINK_URL, unescape(&links->arena, url), url);
    struct str path = str_head(url, str_find_any(url, "#"));
    if (str_contains(url, "://") && str_equal(unescape(&links->arena, title), link->value))
        link->caption = source_links_split(links, title);
    else if (!str_contains(path, ":") && str_in_list(path_extension(path), ".md .rst .ipynb"))
        source_links_add(links, SOURCE_LINK_DOCUMENT,
                         arena_concat(&links->arena, path_stem(path), str_skip(url, path.size)),
                         url);
    else
        add_scheme(links, url);
}

/* Removes a destination: in angle brackets, or up to a space or an unmatched ')'. */
static bool take_destination(struct str *text, struct str *url)
{
    struct str rest = str_trim_start(*text);
    bool is_angled = str_take_prefix(&rest, "<");
    size_t size = 0, open = 0;
    for (; size < rest.size && open < MOST_OPEN; size += 1 + is_escape(rest, size)) {
        char c = rest.data[size];
        if (is_angled ? ascii_is_one_of(c, "<>\n") : ascii_is_space(c) || (c == ')' && !open))
            break;
        if (!is_angled)
            open += (size_t)(c == '(') - (size_t)(c == ')');
    }
    *url = str_head(rest, size);
    *text = str_skip(rest, size);
    return is_angled ? str_take_prefix(text, ">") : !open;
}

/* The text after the title that starts it; or all of it. */
static struct str skip_title(struct str text)
{
    struct str rest = str_trim_start(text);
    if (rest.size == text.size || !ascii_is_one_of(str_at(rest, 0), "\"'("))
        return text;
    for (size_t at = 1; at < rest.size && at < LONGEST_TITLE; at += 1 + is_escape(rest, at))
        if (rest.data[at] == (rest.data[0] == '(' ? ')' : rest.data[0]))
            return str_skip(rest, at + 1);
    return text;
}

static bool ends_line(struct str *text)
{
    return !str_trim(str_take_line(text)).size;
}

struct str read_markdown_definitions(struct source_links *links, struct str text)
{
    for (struct str rest = str_trim_start(text), url; str_take_prefix(&rest, "[");) {
        struct str name = str_head(rest, str_find_any(rest, "[]"));
        rest = str_skip(rest, name.size);
        if (!str_take_prefix(&rest, "]:") || !take_destination(&rest, &url) || !url.size)
            break;
        struct str after = skip_title(rest);
        if (ends_line(&after))
            rest = after;
        else if (!ends_line(&rest))
            break;
        size_t first = links->all.count;
        add_destination(links, url, STR(""));
        links->all.items[first].name = source_links_make_name(&links->arena, name);
        for (size_t i = first; i < links->all.count; i++)
            links->all.items[i].is_definition = true;
        text = rest = str_trim_start(rest);
    }
    return text;
}

static bool ends_bare_url(struct str text)
{
    if (text.data[0] == '\\')
        return !ascii_is_one_of(str_at(text, 1), "_*");
    /* Beyond ASCII: the no-break space, and general, CJK and full-width punctuation. */
    return (unsigned char)text.data[0] <= ' ' || ascii_is_one_of(text.data[0], "<>\"`|{}[]") ||
           str_starts(text, "\xC2\xA0") || str_starts(text, "\xE2\x80") ||
           str_starts(text, "\xE3\x80") || str_starts(text, "\xEF\xBC");
}

/* If a bare URL starts at text[at], adds it and gives its size. GitHub, Doxygen and MyST's linkify
 * make links of those, less the punctuation and any parenthesis that they did not see open. */
static size_t read_bare(struct source_links *links, struct str text, size_t at)
{
    struct str rest = str_skip(text, at);
    if (!ascii_is_one_of(text.data[at], "hHf") || ascii_is_alnum(str_at(text, at - 1)) ||
        (!str_starts_nocase(rest, "http://") && !str_starts_nocase(rest, "https://") &&
         !str_starts(rest, "file://")))
        return 0;
    size_t size = 0;
    ptrdiff_t open = 0;
    for (; size < rest.size && !ends_bare_url(str_skip(rest, size)); size++)
        open += (rest.data[size] == '(') - (rest.data[size] == ')');
    struct str url = str_head(rest, size);
    while (str_last(url) == ')' ? open++ < 0 : ascii_is_one_of(str_last(url), ".,;:!?'*"))
        url.size--;
    struct source_link *link = source_links_add_wrapped(links, url);
    link->syntax = LINK_BARE;
    link->is_partial = str_at(rest, size) == '{';
    return size;
}

/* Doxygen makes links of the URLs in a code span too, and other tools do not. */
static void read_code_span(struct source_links *links, struct str text)
{
    struct surroundings around = links->around;
    source_links_doubt(links, MAYBE_CODE);
    for (size_t at = 0, size; around.in_comment && at < text.size; at += size ? size : 1)
        size = read_bare(links, text, at);
    links->around = around;
}

/* Reads the code span or the role whose backquotes start at text[at], and gives its size. */
static size_t read_quoted(struct markdown_paragraph *paragraph, size_t at)
{
    size_t ticks = str_span(str_skip(paragraph->text, at), "`"), end = 0;
    if (ticks >= MOST_TICKS || paragraph->has_no_end[ticks])
        return ticks;
    struct str rest = str_skip(paragraph->text, at + ticks);
    for (size_t run; (end += str_find(str_skip(rest, end), "`")) < rest.size; end += run)
        if ((run = str_span(str_skip(rest, end), "`")) == ticks)
            break;
    if ((paragraph->has_no_end[ticks] = end == rest.size))
        return ticks;
    struct str before = str_tail(str_head(paragraph->text, at), 2 * (size_t)MOST_TICKS);
    if (str_take_suffix(&before, "}"))
        role_read(paragraph->links, str_skip(before, str_find_last(before, '{') + 1),
                  str_head(rest, end));
    else
        read_code_span(paragraph->links, str_head(rest, end));
    return end + 2 * ticks;
}

/* A URL in a link's text is no link of its own. */
static void drop_bare_urls(struct source_links *links, struct str title)
{
    for (; links->all.count; links->all.count--) {
        const struct source_link *last = &links->all.items[links->all.count - 1];
        if (last->syntax != LINK_BARE || last->written.data < title.data)
            return;
    }
}

/* Reads what follows the ']' at text[at], and gives the size of both. */
static size_t read_link(struct markdown_paragraph *paragraph, size_t at)
{
    if (!paragraph->bracket_count)
        return 1;
    struct source_links *links = paragraph->links;
    size_t start = paragraph->brackets[--paragraph->bracket_count];
    struct str text = paragraph->text, after = str_skip(text, at + 1), rest = after, url,
               name = str_skip(str_head(text, at), start + 1);
    if (str_take_prefix(&rest, "(") && take_destination(&rest, &url) &&
        str_starts(rest = str_trim_start(skip_title(rest)), ")")) {
        drop_bare_urls(links, name);
        if (url.size && str_at(text, start - 1) == '!')
            source_links_add_image(links, unescape(&links->arena, url), url);
        else if (url.size)
            add_destination(links, url, name);
        return text.size - rest.size + 1 - at;
    }
    /* In [text][name] the second pair is the reference, and it is read next. */
    if (str_starts(after, "[") && !str_starts(after, "[]"))
        drop_bare_urls(links, name);
    else if (name.size && name.size <= LONGEST_NAME)
        source_links_refer(links, name, name);
    return 1;
}

/* Reads <scheme:address>, and gives its size; or 0. */
static size_t read_angled(struct source_links *links, struct str text)
{
    struct str rest = str_skip(text, 1), url = str_head(rest, str_find_any(rest, " <>\n"));
    size_t colon = str_find(url, ":");
    if (str_at(rest, url.size) != '>' || colon == url.size || colon < 2 ||
        rst_name_size(str_head(url, colon)) != colon)
        return 0;
    source_links_add(links, SOURCE_LINK_URL, url, url)->syntax = LINK_ANGLED;
    add_scheme(links, url);
    return url.size + 2;
}

static size_t read_substitution(struct source_links *links, struct str text)
{
    if (!str_take_prefix(&text, "{{"))
        return 0;
    struct str name = str_head(text, str_find_any(text, "{}\n"));
    if (name.size && str_starts(str_skip(text, name.size), "}}"))
        source_links_substitute(links, name);
    return 2;
}

static void read_text(struct source_links *links, struct str text)
{
    struct markdown_paragraph paragraph = {.links = links, .text = text};
    for (size_t at = 0, size; at < text.size; at += size ? size : 1) {
        struct str rest = str_skip(text, at);
        char c = rest.data[0];
        size = 1;
        if (c == '`') {
            size = read_quoted(&paragraph, at);
        } else if (c == '[') {
            paragraph.bracket_count %= MOST_OPEN;
            paragraph.brackets[paragraph.bracket_count++] = at;
        } else if (c == ']') {
            size = read_link(&paragraph, at);
        } else if (c == '<') {
            size = read_angled(links, rest);
            size = size ? size : read_html_tag(links, rest);
        } else if (c == '{') {
            size = read_substitution(links, rest);
        } else {
            size = is_escape(text, at) ? 2 : read_bare(links, text, at);
        }
    }
}

void read_markdown_inline(struct source_links *links, struct str text)
{
    source_links_add_prose(links, text, read_text);
}
