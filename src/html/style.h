/* Finds the url() and @import references of a style sheet. */
#ifndef HTML_STYLE_H
#define HTML_STYLE_H

#include "html/page.h"

/* The sheet as a page that has only links. */
struct page *style_read(struct arena *arena, struct str css);

#endif
