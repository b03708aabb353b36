/* Pairs the headings of a page's earlier version with those that took their places. */
#ifndef SUGGEST_REWORDED_H
#define SUGGEST_REWORDED_H

#include "base/array.h"
#include "html/page.h"

struct rewording {
    struct str old_id, new_id;
};

typedef ARRAY(struct rewording) rewording_array;

/* Finds each place where exactly one section has gone and one has come, between the same two
 * neighbours. The page's start and end count as neighbours. The caller frees the array. */
rewording_array reworded_find(const struct page *old, const struct page *new);

#endif
