/* Finds where the pages and anchors went that an earlier build published. For the main thread. */
#ifndef SUGGEST_MOVES_H
#define SUGGEST_MOVES_H

#include "compare/against.h"
#include "suggest/replacements.h"

/* Adds advice for the lost addresses, and tells the searcher which headings were reworded. */
void moves_find(const old_addresses *lost, const struct replacements *replacements,
                struct searcher *searcher, struct advice_list *advice, struct progress *progress);

#endif
