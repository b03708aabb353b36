/* Traces occurrences back to their source files and lines. */
#ifndef EXPLAIN_LINES_H
#define EXPLAIN_LINES_H

#include "check/findings.h"

/* Sets each occurrence's `source` and `origin`, and says so in the message if the cause is a markup
 * error. It changes no link, so another thread may do that meanwhile. */
void lines_find(struct findings *findings, struct arena *arena, struct tree *tree,
                const char *source_folder);

#endif
