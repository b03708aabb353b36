/* The line of a source that a report shows for a link. */
#ifndef TRACE_QUOTE_H
#define TRACE_QUOTE_H

#include "base/arena.h"

struct quote {
    struct str text;      /* one line, with no password; empty if there is no quote */
    uint16_t start, size; /* of the link in it */
};

/* `link` is a view of `text`. Where a long line is cut, "..." stands for the rest. */
struct quote quote_of(struct arena *arena, struct str text, struct str link);

#endif
