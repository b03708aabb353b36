/* Traces occurrences back to their source files and lines. */
#ifndef TRACE_LINES_H
#define TRACE_LINES_H

#include "check/findings.h"
#include "trace/place.h"
#include "trace/settings.h"

/* Sets each occurrence's source and origin. It changes no outcome, so another thread may do that
 * meanwhile. */
void lines_find(struct findings *findings, struct arena *arena, struct tree *tree,
                const struct source_settings *settings);

#endif
