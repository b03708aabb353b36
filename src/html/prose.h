/* The text of a page's paragraphs, read by libxml2, and written back as nearly as it can be to how
 * it stood in the source: with backquotes around code and <cite>, stars around emphasis, and
 * straight quotes. */
#ifndef HTML_PROSE_H
#define HTML_PROSE_H

#include "html/excerpts.h"

enum prose_style {
    PROSE_CODE = 1 << 0,
    PROSE_LINK = 1 << 1,
    PROSE_STRESS = 1 << 2, /* in emphasis; of the stars around it, only the closing ones */
    PROSE_MARK = 1 << 3,   /* not in the page's text: it stands for a tag */
};

/* One paragraph, cell, heading or listing. */
struct prose {
    struct str text;
    const char *styles; /* enum prose_style, for each byte */
    uint32_t line;
    bool in_main;
};

/* The prose lasts only for the call. */
typedef void prose_sink(void *context, const struct prose *prose);

/* Removes a piece from the start of a text, and gives it with Docutils' smart quotes undone. */
struct str prose_take_plain(struct str *text);

/* False if libxml2 gave up. */
bool prose_read(const struct names *names, const struct html_excerpt *excerpt, prose_sink *sink,
                void *context);

#endif
