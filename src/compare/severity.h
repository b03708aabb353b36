/* Decides what each finding counts as. */
#ifndef COMPARE_SEVERITY_H
#define COMPARE_SEVERITY_H

#include "check/findings.h"

/* The levels that the user gave to makers. A zeroed one has none. */
struct maker_severities {
    bool is_set[MAKER_COUNT];
    enum severity levels[MAKER_COUNT];
};

/* Gives each finding the highest level among its occurrences, whose makers must be known. One in
 * a frozen build or in code is a warning at most. Drops the findings that are off, and returns how
 * many. */
size_t severity_apply(struct findings *findings, const enum severity of_kinds[KIND_COUNT],
                      const struct maker_severities *of_makers, bool gives_grace);

#endif
