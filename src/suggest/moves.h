/* Finds where the pages and anchors went that an earlier build published. For the main thread. */
#ifndef SUGGEST_MOVES_H
#define SUGGEST_MOVES_H

#include "compare/against.h"
#include "suggest/search.h"

/* Gives the lost addresses their suggestions, which live in `arena`. */
void moves_find(const struct snapshot *old, const old_addresses *lost, struct searcher *searcher,
                struct arena *arena, struct progress *progress);

#endif
