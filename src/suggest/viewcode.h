/* Finds where viewcode's [docs] links should lead.
 *
 * viewcode names one page and one module for all the objects in a source file, so the links of
 * those that are documented elsewhere break. The definition whose [source] link leads to the same
 * block of the listing is the right target. For the main thread. */
#ifndef SUGGEST_VIEWCODE_H
#define SUGGEST_VIEWCODE_H

#include "suggest/search.h"

/* Adds advice for each such occurrence whose link has none. The makers must be known. */
void viewcode_suggest(const struct findings *findings, struct searcher *searcher,
                      struct advice_list *advice);

#endif
