/* Finds links in Markdown, with MyST's roles, directives and substitutions. */
#include "base/path.h"
#include "html/charref.h"
#include "markup/columns.h"
#include "markup/directives.h"
#include "markup/readers.h"

enum {
    LONGEST_NAME = 1000,
    LONGEST_CODE = 4096,
    MOST_FENCES = 16,
    CODE_INDENT = 4
};

/* Undoes backslashes and character references. */
static struct source_link *add_url(struct source_links *links, struct str written)
{
    struct buffer plain = {0}, value = {0};
    for (size_t i = 0; i < written.size; i++) {
        i += written.data[i] == '\\' && ascii_is_one_of(str_at(written, i + 1), "()_*#&~\\");
        buffer_add_char(&plain, written.data[i]);
    }
    charref_decode(&value, buffer_str(&plain));
    struct source_link *link =
        source_links_add(links, SOURCE_LINK_URL, buffer_str(&value), written);
    buffer_free(&plain);
    buffer_free(&value);
    return link;
}

static void add_destination(struct source_links *links, struct str url, struct str title)
{
    struct source_link *link = add_url(links, url);
    if (str_contains(url, "://") && str_equal(title, url)) {
        link->caption = title;
        return;
    }
    struct str path = str_head(url, str_find_any(url, "#"));
    if (!str_contains(path, ":") && str_in_list(path_extension(path), ".md .rst .ipynb"))
        source_links_add(links, SOURCE_LINK_DOCUMENT,
                         arena_concat(&links->arena, path_stem(path), str_skip(url, path.size)),
                         url);
}

/* The destination that the text starts with: in angle brackets, or up to a space or an unmatched
 * ')'. */
static struct str find_destination(struct str text)
{
    text = str_trim_start(text);
    if (str_take_prefix(&text, "<"))
        return str_head(text, str_find_any(text, ">\r\n"));
    size_t size = 0;
    for (size_t open = 0; size < text.size && !ascii_is_space(text.data[size]); size++) {
        if (text.data[size] == ')' && open-- == 0)
            break;
        open += text.data[size] == '(';
        size += text.data[size] == '\\' && ascii_is_one_of(str_at(text, size + 1), "()");
    }
    return str_head(text, size);
}

static size_t count_ticks(struct str text)
{
    size_t ticks = 0;
    while (str_at(text, ticks) == '`')
        ticks++;
    return ticks;
}

/* Where a run of just so many backquotes starts; or the text's size. */
static size_t find_ticks(struct str text, size_t ticks)
{
    size_t at = 0;
    for (size_t run; (at += str_find(str_skip(text, at), "`")) < text.size; at += run)
        if ((run = count_ticks(str_skip(text, at))) == ticks)
            break;
    return at;
}

/* Reads the code span or the role whose backquotes start at text[at], and gives its size. */
static size_t read_quoted(struct source_links *links, struct str text, size_t at)
{
    size_t ticks = count_ticks(str_skip(text, at));
    struct str rest = str_head(str_skip(text, at + ticks), LONGEST_CODE);
    struct str inside = str_head(rest, find_ticks(rest, ticks));
    if (inside.size == rest.size)
        return ticks;
    struct str before = str_skip(str_head(text, at), at > LONGEST_NAME ? at - LONGEST_NAME : 0);
    if (str_take_suffix(&before, "}"))
        role_read(links, str_skip(before, str_find_last(before, '{') + 1), inside);
    return inside.size + 2 * ticks;
}

/* The brackets that are open. Links nest one deep at most: an image in a link. */
struct brackets {
    size_t starts[2], count;
};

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
static size_t read_link(struct source_links *links, struct str text, size_t at,
                        struct brackets *open)
{
    size_t start = open->count ? open->starts[--open->count] : at;
    struct str after = str_skip(text, at + 1), name = str_skip(str_head(text, at), start + 1);
    if (str_take_prefix(&after, "(")) {
        struct str url = find_destination(after);
        drop_bare_urls(links, name);
        if (str_at(text, start - 1) == '!')
            directive_read(links, STR("image"), url, STR(""));
        else if (url.size)
            add_destination(links, url, name);
        return (size_t)(str_end(url) - text.data) - at;
    }
    if (str_starts(after, ":") && (start == 0 || ascii_is_space(text.data[start - 1])) &&
        !str_starts(name, "^")) {
        struct str url = find_destination(str_skip(after, 1));
        struct source_link *link = add_url(links, url);
        link->name = source_links_make_name(&links->arena, name);
        link->is_definition = true;
        return (size_t)(str_end(url) - text.data) - at;
    }
    /* In [text][name] the second pair is the reference, and it is read next. */
    if (name.size <= LONGEST_NAME && name.size &&
        (!str_starts(after, "[") || str_starts(after, "[]")))
        source_links_refer(links, name, name);
    return 1;
}

static void read_inline(struct source_links *links, struct str text)
{
    struct brackets open = {{0}, 0};
    source_links_add(links, SOURCE_LINK_TEXT, STR(""), text);
    for (size_t at = 0, size; at < text.size; at += size ? size : 1) {
        struct str rest = str_skip(text, at);
        char c = rest.data[0];
        size = 1;
        if (c == '`') {
            size = read_quoted(links, text, at);
        } else if (c == '[') {
            if (open.count == COUNT_OF(open.starts))
                open = (struct brackets){{open.starts[1]}, 1};
            open.starts[open.count++] = at;
        } else if (c == ']') {
            size = read_link(links, text, at, &open);
        } else if (c == '<') {
            size = read_html_tag(links, rest);
        } else if (str_take_prefix(&rest, "{{")) {
            rest = str_head(rest, LONGEST_NAME);
            source_links_substitute(links, str_head(rest, str_find(rest, "}}")));
        } else if (c == '\\' && ascii_is_one_of(str_at(rest, 1), "[]`<")) {
            size = 2;
        } else {
            size = source_links_add_bare(links, text, at);
        }
    }
}

/* A line's text, without the signs of a quotation or a list item in front. */
static struct str without_markers(struct str line)
{
    for (;;) {
        line = str_trim(line);
        struct str rest = line, word = str_take_word(&rest);
        if (str_starts(line, ">"))
            line = str_skip(line, 1);
        else if ((word.size == 1 && ascii_is_one_of(word.data[0], "-*+:")) ||
                 (ascii_is_one_of(str_last(word), ".)") &&
                  str_is_digits(str_head(word, word.size - 1))))
            line = rest;
        else
            return line;
    }
}

/* Removes the fence that a line starts with, or gives "". */
static struct str take_fence(struct str *line)
{
    size_t size = 0;
    while (ascii_is_one_of(str_at(*line, 0), "`~:") && str_at(*line, size) == line->data[0])
        size++;
    if (size < 3 || (line->data[0] == '`' && str_contains(str_skip(*line, size), "`")))
        return STR("");
    struct str fence = str_head(*line, size);
    *line = str_trim(str_skip(*line, size));
    return fence;
}

/* Removes a block's content and its closing fence, and gives the content. `front` is what stands
 * before the opening fence in its line. */
static struct str take_fenced(struct str *rest, struct str front, struct str fence)
{
    bool is_quoted = str_contains(front, ">");
    for (const char *start = rest->data;;) {
        const char *end = rest->data;
        bool at_end = !rest->size;
        struct str line = str_take_line(rest), text = str_trim(line);
        while (is_quoted && str_take_prefix(&text, ">"))
            text = str_trim(text);
        if (at_end || (columns_of_indent(line) < columns_of(front) + CODE_INDENT &&
                       str_has_prefix(take_fence(&text), fence) && !text.size))
            return str_between(start, end);
    }
}

struct reading {
    struct source_links *links;
    struct str rest;
    struct str paragraph;           /* the lines of prose that are not read yet */
    struct str fences[MOST_FENCES]; /* of the open directives whose content is Markdown */
    size_t fence_count;
    size_t unknown_level; /* the count at the outermost open directive that is not known; or 0 */
    size_t margin;        /* where the text of the latest list item or directive starts */
};

static void end_paragraph(struct reading *reading)
{
    if (reading->paragraph.size)
        read_inline(reading->links, reading->paragraph);
    reading->paragraph = STR("");
}

static void open_directive(struct reading *reading, struct str fence, struct str name,
                           struct str argument)
{
    struct source_links *links = reading->links;
    if (reading->fence_count < MOST_FENCES)
        reading->fences[reading->fence_count++] = fence;
    if (!directive_is_known(name) && !links->setting.in_unknown_directive) {
        links->setting.in_unknown_directive = true;
        reading->unknown_level = reading->fence_count;
    }
    directive_read(links, name, argument, STR(""));
    if (!str_in_list(name, "image figure") && !directive_has_signature(name))
        read_inline(links, argument);
}

static void close_directive(struct reading *reading)
{
    if (reading->fence_count-- != reading->unknown_level)
        return;
    reading->links->setting.in_unknown_directive = false;
    reading->unknown_level = 0;
}

static void read_fence(struct reading *reading, struct str front, struct str fence, struct str info)
{
    struct str name = STR("");
    if (str_take_prefix(&info, "{"))
        name = str_take_until(&info, '}');
    else if (str_is(info, "eval_rst")) /* as recommonmark has it */
        name = STR("eval-rst");
    if (!name.size && !info.size && reading->fence_count &&
        str_has_prefix(fence, reading->fences[reading->fence_count - 1])) {
        close_directive(reading);
    } else if (name.size ? !directive_holds_prose(name, info) : fence.data[0] != ':') {
        directive_read(reading->links, name, info, take_fenced(&reading->rest, front, fence));
    } else {
        open_directive(reading, fence, name, info);
    }
}

/* Indentation makes code, unless it continues a paragraph or belongs to a list item. */
static bool is_indented_code(struct reading *reading, struct str line, struct str text)
{
    size_t indent = columns_of_indent(line);
    if (!text.size)
        return false;
    if (!reading->paragraph.size && indent >= reading->margin + CODE_INDENT)
        return true;
    struct str front = str_between(line.data, text.data), markers = str_trim(front);
    if (markers.size) {
        size_t least = columns_of(str_between(line.data, str_end(markers))) + 1;
        bool is_code = !reading->paragraph.size && columns_of(front) >= least + CODE_INDENT;
        reading->margin = is_code ? least : columns_of(front);
        return is_code;
    }
    if (str_starts(text, "[^"))
        reading->margin = indent + CODE_INDENT;
    else if (!reading->paragraph.size && indent < reading->margin)
        reading->margin = indent;
    return false;
}

/* Comments and <pre> go on over blank lines. */
static bool skip_html_block(struct reading *reading, struct str text)
{
    bool is_comment = str_starts(text, "<!--");
    if (!is_comment && !str_starts(text, "<pre") && !str_starts(text, "<script") &&
        !str_starts(text, "<style"))
        return false;
    end_paragraph(reading);
    text = str_between(text.data, str_end(reading->rest));
    size_t size = read_html_tag(reading->links, text);
    reading->rest = str_skip(text, size ? size : 1);
    return true;
}

/* A heading, its underline or a rule, none of which the next line can continue. */
static bool is_whole_block(struct str text)
{
    struct str rest = text;
    if (str_in_list(str_take_word(&rest), "# ## ### #### ##### ######"))
        return true;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != text.data[0])
            return false;
    return text.size > 2 && ascii_is_one_of(text.data[0], "-=*_");
}

static bool starts_list_item(struct str line, struct str text)
{
    struct str front = str_between(line.data, text.data);
    return str_find_any(front, "-*+") < front.size || str_starts(str_trim(front), "1.");
}

static void read_line(struct reading *reading)
{
    struct str line = str_take_line(&reading->rest), text = without_markers(line);
    if (starts_list_item(line, text))
        end_paragraph(reading);
    if (is_indented_code(reading, line, text) || skip_html_block(reading, text))
        return;
    struct str fence = take_fence(&text);
    if (!fence.size && text.size && !str_starts(text, "%") && !str_starts(text, ":target:") &&
        !str_starts(text, ":link:") && !str_starts(text, ":alt:")) {
        reading->paragraph = str_between(
            reading->paragraph.size ? reading->paragraph.data : line.data, str_end(line));
        if (is_whole_block(text))
            end_paragraph(reading);
        return;
    }
    end_paragraph(reading);
    if (fence.size)
        read_fence(reading, str_between(line.data, fence.data), fence, text);
    else
        directive_read_option(reading->links, text);
}

/* Front matter is data, but for the substitutions that it may define. */
static struct str read_front_matter(struct source_links *links, struct str text)
{
    struct str rest = text, name = STR("");
    if (!str_is(str_trim(str_take_line(&rest)), "---") || !str_contains(rest, "\n---"))
        return text;
    size_t list_indent = SIZE_MAX;
    while (rest.size) {
        struct str line = str_take_line(&rest), value = str_trim(line), after = value;
        if (str_is(value, "---"))
            break;
        if (value.size && (list_indent == SIZE_MAX || columns_of_indent(line) <= list_indent)) {
            list_indent = str_ends(value, "substitutions:") ? columns_of_indent(line) : SIZE_MAX;
            continue;
        }
        struct str key = str_take_word(&after);
        if (str_take_suffix(&key, ":")) {
            name = key;
            value = after;
        }
        size_t first = links->all.count;
        read_inline(links, value);
        source_links_define_substitution(links, first, name);
    }
    return rest;
}

void read_markdown(struct source_links *links, struct str text)
{
    struct reading reading = {.links = links, .rest = text};
    if (links->depth++ == 0)
        reading.rest = read_front_matter(links, text);
    while (reading.rest.size && links->depth < MOST_FENCES)
        read_line(&reading);
    end_paragraph(&reading);
    while (reading.fence_count)
        close_directive(&reading);
    links->depth--;
}
