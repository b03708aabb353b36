/* Decides what each finding counts as. */
#ifndef COMPARE_SEVERITY_H
#define COMPARE_SEVERITY_H

#include "check/findings.h"
#include "compare/snapshot.h"

/* The rules by which new places are judged. A reference that has lost its link since the snapshot
 * is an error, unless the user has chosen its level. */
struct rules severity_rules_since(const struct rules *rules, const struct snapshot *since);
/* Sets `is_off` of each finding. The makers must be known. */
void severity_mark_off(struct findings *findings, const struct rules *rules);
/* Gives each finding the highest level among its new places. One in a frozen build or in code is a
 * warning at most. The list then keeps what is to be reported: the new places of findings that are
 * not off. The outcomes still have all. It counts the findings of each level, and gives how many
 * more have only known places. */
size_t severity_select(struct findings *findings, const struct rules *rules, bool gives_grace,
                       size_t counts[SEVERITY_COUNT]);

#endif
