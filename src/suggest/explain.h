/* Adds to findings what a maintainer needs to mend them: source lines and suggestions. It adds no
 * finding, and with none it does nothing. For the main thread. */
#ifndef SUGGEST_EXPLAIN_H
#define SUGGEST_EXPLAIN_H

#include "check/findings.h"
#include "suggest/search.h"
#include "trace/lines.h"

/* Finds what the broken links should be. */
void explain_suggest(struct findings *findings, struct searcher *searcher,
                     struct progress *progress);

/* The same, while another thread finds their source lines.  */
void explain_findings(struct findings *findings, struct searcher *searcher,
                      const struct source_settings *sources, struct progress *progress);

#endif
