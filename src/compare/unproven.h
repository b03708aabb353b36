/* Finds the baseline's entries about which a run can say nothing, because it did not check their
 * links. They stay in the baseline: an entry is fixed only if its link is good or gone. */
#ifndef COMPARE_UNPROVEN_H
#define COMPARE_UNPROVEN_H

#include "compare/baseline.h"
#include "input/links_from.h"

/* The outcomes must have kept the unchecked links, and their findings must have `is_off`.
 * `tree` is NULL if none was checked. */
void unproven_mark(struct baseline *baseline, const struct outcomes *outcomes,
                   const struct links_from *links, const struct checker *checker, struct tree *tree,
                   bool complete);

#endif
