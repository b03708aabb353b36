/* Finds links in the files that keep text in quoted strings: notebooks, translation catalogs and a
 * theme's settings. Jansson cannot say where in a file a value stands, so it is of no use here. */
#include "markup/excerpt.h"

/* Removes a string whose opening quote is gone, and gives its inside. */
static struct str take_string(struct str *rest)
{
    size_t size = 0;
    while ((size += str_find_any(str_skip(*rest, size), "\"\\")) < rest->size &&
           rest->data[size] == '\\')
        size += 2;
    struct str inside = str_head(*rest, size);
    *rest = str_skip(*rest, size + 1);
    return inside;
}

enum {
    CELL_DEPTH = 3 /* the notebook, its list of cells, a cell */
};

struct cell {
    struct excerpt source;
    struct str key, type, format;
};

static void note_string(struct cell *cell, struct str string, bool is_key, size_t depth)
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

static void end_cell(struct source_links *links, struct cell *cell)
{
    bool is_raw = str_is(cell->type, "raw");
    if (str_is(cell->type, "markdown"))
        excerpt_read(&cell->source, links, read_markdown);
    else if (is_raw && str_in_list(cell->format, "text/restructuredtext text/x-rst"))
        excerpt_read(&cell->source, links, read_rst);
    else if (is_raw && str_is(cell->format, "text/html"))
        excerpt_read(&cell->source, links, read_html);
    excerpt_free(&cell->source);
    *cell = (struct cell){0};
}

void read_notebook(struct source_links *links, struct str text)
{
    struct cell cell = {0};
    links->setting.in_string = true;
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

static void end_message(struct source_links *links, struct excerpt *message)
{
    if (!message->text.size)
        return;
    source_links_enter(links, HELD_BY_TRANSLATION, STR(""));
    links->setting.in_string = true;
    excerpt_read(message, links,
                 str_contains(buffer_str(&message->text), "](") ? read_markdown : read_rst);
}

void read_catalog(struct source_links *links, struct str text)
{
    struct excerpt message = {0};
    bool is_fuzzy = false, is_wanted = false, is_header = false;
    while (text.size) {
        struct str line = str_trim(str_take_line(&text));
        if (!str_starts(line, "\"")) {
            end_message(links, &message);
            is_wanted = str_starts(line, "msgstr") && !is_fuzzy && !is_header;
            is_fuzzy = str_starts(line, "#,") ? str_contains(line, "fuzzy")
                                              : is_fuzzy && !str_starts(line, "msgstr");
        }
        is_header = str_is(line, "msgid \"\"");
        str_take_until(&line, '"');
        if (is_wanted)
            excerpt_add_string(&message, take_string(&line));
    }
    end_message(links, &message);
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
