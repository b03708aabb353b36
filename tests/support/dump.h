/* A page as text, for comparing: one line a mark, such as "3 link a.html" or "4 id intro main". */
#ifndef SUPPORT_DUMP_H
#define SUPPORT_DUMP_H

#include "base/buffer.h"
#include "html/parser.h"

/* With `in_full`, roles and traits are included. */
struct str dump_page(struct arena *arena, const struct page *page, bool in_full);

#endif
