/* The readers of whole documents. A directive or a table's cell may hold another document, so the
 * readers of blocks are handed these as pointers. */
#include "markup/readers.h"

enum {
    RST_TAB_WIDTH = 8,
    MARKDOWN_TAB_WIDTH = 4
};

static const struct document_readers documents = {read_rst, read_markdown, read_csv};

void read_rst(struct source_links *links, struct str text)
{
    links->documents = &documents;
    excerpt_read_without_tabs(links, text, RST_TAB_WIDTH, read_rst_blocks);
}

void read_markdown(struct source_links *links, struct str text)
{
    links->documents = &documents;
    excerpt_read_without_tabs(links, text, MARKDOWN_TAB_WIDTH, read_markdown_blocks);
}

static void read_dedented_rst(struct source_links *links, struct str text)
{
    excerpt_read_dedented(links, text, read_rst);
}

void read_docstring(struct source_links *links, struct str text)
{
    excerpt_read_without_tabs(links, text, RST_TAB_WIDTH, read_dedented_rst);
}

void read_csv(struct source_links *links, struct str text)
{
    struct surroundings around = links->around;
    char ends[] = {(char)(around.delimiter ? around.delimiter : ','), '\r', '\n', '\0'};
    /* A file of its own is read before anything is known of the document that includes it. */
    source_reader *read = around.in_rst || !links->depth ? read_rst : read_markdown;
    while ((text = str_trim_start(text)).size) {
        struct excerpt cell = {0};
        bool is_quoted = str_starts(text, "\"");
        while (str_take_prefix(&text, "\"")) {
            size_t size = str_find(text, "\"");
            excerpt_add(&cell, str_head(text, size + (str_at(text, size + 1) == '"')));
            text = str_skip(text, size + 1);
        }
        size_t size = 0;
        while (size < text.size && !strchr(ends, text.data[size]))
            size++;
        excerpt_add(&cell, str_head(text, size));
        text = str_skip(text, size + 1);
        links->around.delimiter = (char)(is_quoted ? '\0' : ends[0]);
        excerpt_read(&cell, links, read);
    }
    links->around = around;
}
