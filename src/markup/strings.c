/* Finds links in the files that keep text in strings: notebooks, translation catalogs, lists of
 * URLs, data and a theme's settings. Jansson cannot say where in a file a value stands, so it is of
 * no use here. */
#include "markup/readers.h"

/* Removes a string whose opening quote is gone, and gives its inside. */
static struct str take_string(struct str *rest)
{
    /* Most of a notebook may be the strings of its pictures, so only quotes are looked for. One
     * after an odd number of backslashes is escaped. */
    size_t size = 0;
    while ((size += str_find(str_skip(*rest, size), "\"")) < rest->size &&
           (size - str_strip_end(str_head(*rest, size), "\\").size) % 2)
        size++;
    struct str inside = str_head(*rest, size);
    *rest = str_skip(*rest, size + 1);
    return inside;
}

enum {
    CELL_DEPTH = 3 /* the notebook, its list of cells, a cell */
};

struct notebook_cell {
    struct excerpt source;
    struct str key, type, format;
};

static void note_string(struct notebook_cell *cell, struct str string, bool is_key, size_t depth)
{
    if (is_key && depth == CELL_DEPTH)
        cell->key = string;
    else if (str_is(cell->key, "cell_type"))
        cell->type = string;
    else if (str_is(cell->key, "source"))
        excerpt_add_string(&cell->source, string);
    else if (str_is(cell->key, "metadata") && str_starts(string, "text/"))
        cell->format = string;
}

static void end_cell(struct source_links *links, struct notebook_cell *cell)
{
    bool is_raw = str_is(cell->type, "raw");
    if (str_is(cell->type, "markdown"))
        excerpt_read(&cell->source, links, read_markdown);
    else if (is_raw && str_in_list(cell->format, "text/restructuredtext text/x-rst"))
        excerpt_read(&cell->source, links, read_rst);
    else if (is_raw && str_is(cell->format, "text/html"))
        excerpt_read(&cell->source, links, read_html);
    excerpt_free(&cell->source);
    *cell = (struct notebook_cell){0};
}

void read_notebook(struct source_links *links, struct str text)
{
    struct notebook_cell cell = {0};
    links->around.in_string = true;
    for (size_t depth = 0; (text = str_skip(text, str_find_any(text, "\"{}[]"))).size;) {
        char c = text.data[0];
        text = str_skip(text, 1);
        if (c == '"') {
            struct str string = take_string(&text);
            if (depth >= CELL_DEPTH)
                note_string(&cell, string, str_starts(str_trim_start(text), ":"), depth);
        } else if (c == '{' || c == '[') {
            depth++;
        } else if (depth && depth-- == CELL_DEPTH) {
            end_cell(links, &cell);
        }
    }
    excerpt_free(&cell.source);
}

/* An entry of a catalog, up to the string at hand. */
struct entry {
    struct str message; /* its msgid, if that has markup */
    bool is_fuzzy, is_header;
};

static void read_string(struct source_links *links, struct entry *entry, struct str keyword,
                        struct excerpt *string)
{
    struct str text = buffer_str(&string->text);
    bool is_msgid = str_is(keyword, "msgid"),
         is_myst = str_contains(text, "](") || str_contains(text, "][") || str_contains(text, "}`");
    if (is_msgid)
        *entry = (struct entry){STR(""), entry->is_fuzzy, !text.size};
    if (entry->is_header || (!is_msgid && !str_starts(keyword, "msgstr"))) {
        excerpt_free(string);
        return;
    }
    size_t first = links->all.count;
    source_links_enter(links, is_msgid ? HELD_BY_MSGID : HELD_BY_MSGSTR, STR(""));
    links->around.in_string = true;
    links->around.in_rst = !is_myst;
    source_links_doubt(links, is_msgid || entry->is_fuzzy ? HIDDEN : SHOWN);
    excerpt_read(string, links, is_myst ? read_markdown_inline : read_rst_inline);
    for (size_t i = first; i < links->all.count; i++) {
        entry->message = is_msgid ? links->all.items[i].message : entry->message;
        links->all.items[i].message = entry->message;
    }
}

void read_catalog(struct source_links *links, struct str text)
{
    struct entry entry = {0};
    struct table messages = {.arena = &links->arena};
    while (text.size) {
        struct str line = str_trim(str_take_line(&text)), keyword = str_take_word(&line);
        entry.is_fuzzy |= str_is(keyword, "#,") && str_contains(line, "fuzzy");
        if (!str_starts(keyword, "msg")) {
            entry.is_fuzzy &= !str_starts(keyword, "#~");
            continue;
        }
        struct excerpt string = {0};
        line = str_trim(line);
        for (struct str after = text; str_take_prefix(&line, "\"");
             line = str_trim(str_take_line(&after))) {
            excerpt_add_string(&string, take_string(&line));
            text = after;
        }
        read_string(links, &entry, keyword, &string);
        entry.is_fuzzy &= !str_starts(keyword, "msgstr");
        /* gettext refuses a msgid that stands twice, so an edit must not make one. */
        if (str_is(keyword, "msgid") && entry.message.size &&
            !table_add(&messages, entry.message, NULL))
            source_links_add_code(links, keyword);
    }
}

void read_url_list(struct source_links *links, struct str text)
{
    while (text.size) {
        struct str line = str_take_line(&text), url = str_take_word(&line);
        if (url.size && url.data[0] != '#')
            source_links_add(links, SOURCE_LINK_URL, url, url);
    }
}

/* Each word of JSON or YAML that has a slash or ends in .html may be an address. */
void read_data_file(struct source_links *links, struct str text)
{
    enum {
        LARGEST = 256 * 1024 /* a larger file is no list that someone keeps by hand */
    };
    source_links_enter(links, HELD_BY_DATA, STR(""));
    while (text.size && text.size <= LARGEST) {
        struct str word = str_head(text, str_find_any(text, " \t\r\n\"'"));
        text = str_skip(text, str_starts(word, "#") ? str_find_any(text, "\r\n") : word.size + 1);
        if (!str_starts(word, "#") && (str_contains(word, "/") || str_ends(word, ".html")))
            source_links_add(links, SOURCE_LINK_SETTING, word, word);
    }
}

void read_theme_config(struct source_links *links, struct str text)
{
    source_links_enter(links, HELD_BY_CONFIG, STR("html_theme_options"));
    while (text.size) {
        struct str value = str_take_line(&text), key = str_trim(str_take_until(&value, '='));
        value = str_trim(value);
        if (str_take_prefix(&value, "\""))
            value = take_string(&value);
        if (!str_starts(key, "#") && str_contains(value, "://"))
            source_links_add(links, SOURCE_LINK_SETTING, value, value);
    }
}
