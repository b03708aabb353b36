/* Finds where a built page's links are written and replaces them. It leaves every other byte as it
 * is, whatever the encoding. */
#ifndef FIX_SPLICE_H
#define FIX_SPLICE_H

#include "base/array.h"
#include "base/buffer.h"

struct written_link {
    uint32_t line;      /* as the parser gives it */
    struct str href;    /* likewise */
    struct str written; /* a view of the text */
    bool is_in_script;  /* so character references mean nothing in it */
};

typedef ARRAY(struct written_link) written_links;

/* Lists the links of a page or an SVG file in UTF-8, up to a line. They are in the page's order. */
written_links link_tags_find(struct arena *arena, struct str text, bool is_xml, uint32_t last_line);

/* A page as it is on disk, and its text in UTF-8. */
struct page_text {
    struct str bytes, text;
    size_t bom_size;
    const char *charset;
    struct buffer storage;
};

struct splice {
    struct written_link link; /* in the page's text */
    struct str href;          /* what is to stand there */
    const void *reason;       /* for the caller */
};

/* The bytes must outlive it. */
struct page_text page_text_new(struct str bytes);
void page_text_free(struct page_text *page);

/* Fills `out` with the page after the splices, which it sorts. False if the result would not read
 * back as the old text with only those changes. */
bool splice_page(const struct page_text *page, struct splice *splices, size_t count,
                 struct buffer *out);

#endif
