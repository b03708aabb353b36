/* Finds, among many words, the one that another was probably meant to be. A search costs about the
 * logarithm of their number. A zeroed set is empty; it does not own the words. */
#ifndef EXPLAIN_SPELLING_H
#define EXPLAIN_SPELLING_H

#include "base/table.h"

struct spelling {
    ARRAY(struct str) words; /* all must be added before the first search */
    struct str *by_ending;   /* the words again, sorted from their last letter */
    struct table variants;
    struct arena arena;
};

void spelling_free(struct spelling *spelling);

/* Each search gives "" unless exactly one word fits best. */

/* Equal but for letter case, dashes, underscores, dots and spaces. */
struct str spelling_find_variant(struct spelling *spelling, struct str word);
/* At most `edits` away, with the same digits: conv2d is no misspelling of conv3d. */
struct str spelling_find_close(struct spelling *spelling, struct str word, size_t edits);
/* The dotted name that shares the most last parts, which must be at least `least`. */
struct str spelling_find_by_ending(struct spelling *spelling, struct str word, size_t least);

#endif
