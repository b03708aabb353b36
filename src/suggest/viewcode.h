/* Finds where viewcode's [docs] links should lead.
 *
 * viewcode names one page and one module for all the objects in a source file, so the links of
 * those that are documented elsewhere break. The definition whose [source] link leads to the same
 * block of the listing is the right target. For the main thread. */
#ifndef SUGGEST_VIEWCODE_H
#define SUGGEST_VIEWCODE_H

#include "check/findings.h"
#include "suggest/search.h"

/* Gives a suggestion to each such link that can be settled. The makers must be known. */
void viewcode_suggest(struct findings *findings, struct searcher *searcher);

#endif
