/* Traces occurrences back to their source files and lines. */
#ifndef TRACE_LINES_H
#define TRACE_LINES_H

#include "check/findings.h"
#include "trace/place.h"
#include "trace/tracer.h"

/* What was found for one occurrence. */
struct traced_line {
    struct occurrence *occurrence;
    const struct source_place *source; /* may be NULL */
    bool is_generated;                 /* the link is from a docstring, an include or a generator */
};

struct traced_lines {
    ARRAY(struct traced_line) all;
    struct arena arena;
};

/* It changes no finding, so another thread may read them meanwhile. */
struct traced_lines lines_find(const struct findings *findings, struct tracer *tracer);
/* Gives the occurrences their sources. The findings then own those. */
void lines_attach(struct traced_lines *lines, struct findings *findings);

#endif
