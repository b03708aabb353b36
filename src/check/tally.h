/* Counts what was checked and what was not. A link that stands on every page counts once for each
 * in `links`, and once in all in the rest. A zeroed tally is empty. */
#ifndef CHECK_TALLY_H
#define CHECK_TALLY_H

#include "base/table.h"
#include "check/kind.h"

struct tally {
    size_t links, excluded_pages;
    bool unfinished;
    struct arena arena;
    /* Sets of "target#fragment". */
    struct table external, unchecked_fragments;
    struct table skipped[SKIP_COUNT];
};

/* Moves all of `other` into `tally`. */
void tally_merge(struct tally *tally, struct tally *other);
size_t tally_skipped(const struct tally *tally);
void tally_free(struct tally *tally);

#endif
