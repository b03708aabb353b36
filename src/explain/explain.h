/* Adds to findings what a maintainer needs to mend them: source lines, symbols and suggestions.
 * With no findings it does nothing. For the main thread. */
#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include "check/findings.h"
#include "explain/search.h"

/* The findings must be sorted. `source_folder` may be NULL. */
void explain_findings(struct findings *findings, struct searcher *searcher,
                      const char *source_folder, struct progress *progress);

/* A search's result as a suggestion, for a link that was resolved against `base`. */
struct suggestion *explain_suggestion(struct arena *arena, const struct search *search,
                                      const struct url *base);

#endif
