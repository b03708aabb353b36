/* The ways in which findings can share a cause. Each is one row, with its rule, its sentence and
 * its usual remedy. causes.c tries them in turn. */
#ifndef CAUSES_RULES_H
#define CAUSES_RULES_H

#include "causes/evidence.h"
#include "causes/wording.h"
#include "fix/edits.h"

/* A finding, as the rules see it. */
struct suspect {
    const struct finding *finding;
    const struct occurrence *lead;
    const struct edits *edits;
    struct evidence *evidence;
    struct arena *scratch;
};

/* Findings share a cause if all of this is equal. Paths are from the root of their build, so that
 * each version of a site gives the same key. */
struct cause_key {
    struct str subject, replacement;
    struct str document; /* the page in which the links stand, where that matters */
    uintptr_t mistake;   /* what else tells causes apart: a kind, a fault or a failure */
    enum maker maker;
    bool is_in_build; /* the subject is such a path */
};

struct cause_rule {
    /* False if the rule says nothing of the finding. The key starts zeroed. */
    bool (*find_key)(const struct suspect *suspect, struct cause_key *key);
    size_t least; /* findings that make a cause */
    enum {
        IN_ONE_BUILD,
        IN_THE_SITE
    } where; /* that many must be */
    enum cause_type type;
    const char *sentence; /* see wording_fill() */
    const char *remedy;   /* NULL where it depends on the findings; see causes/remedy.c */
};

/* In the order in which they are tried. The last has no rule, and is for a finding that shares
 * nothing. */
extern const struct cause_rule cause_rules[];

#endif
