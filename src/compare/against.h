/* Finds what an earlier build published and the checked one has lost. Each old address is tried in
 * the new build, as someone else's link to it would be. For the main thread. */
#ifndef COMPARE_AGAINST_H
#define COMPARE_AGAINST_H

#include "check/outcomes.h"
#include "compare/snapshot.h"

struct old_address {
    const struct old_page *page;
    const struct old_anchor *anchor; /* NULL for the page itself */
    struct outcome *outcome;
};

/* A page's addresses stand together, with the page itself first. */
typedef ARRAY(struct old_address) old_addresses;

/* Adds an outcome for each old address that is not good. Some may be pending. */
old_addresses against_try(const struct snapshot *old, struct checker *checker,
                          struct outcomes *outcomes);

/* Once the outcomes are settled: gives them their kinds and places, and keeps in `tried` only the
 * addresses that are lost. */
void against_conclude(const struct snapshot *old, old_addresses *tried, struct outcomes *outcomes);

#endif
