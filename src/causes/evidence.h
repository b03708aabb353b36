/* What the rules ask about more than the finding at hand. Each answer is worked out once. */
#ifndef CAUSES_EVIDENCE_H
#define CAUSES_EVIDENCE_H

#include "check/findings.h"

struct evidence {
    const struct findings *all;
    struct tree *tree;
    struct table working, moved, with_objects; /* the answers so far; they need an arena */
};

/* The first folder on a path that the tree lacks, with its slash; or "". */
struct str evidence_missing_folder(struct evidence *evidence, struct str path);
/* Whether an external link that starts so has no finding. */
bool evidence_some_link_works(struct evidence *evidence, struct str prefix);
/* Whether most of the lost addresses in a folder or a page have a suggestion. */
bool evidence_most_moved(struct evidence *evidence, struct str prefix);
/* Whether a page is there, and documents an object. */
bool evidence_has_objects(struct evidence *evidence, struct str page);

/* Such as pkg.Metric or _CPPv44readi. A heading's id may have a dot too, as in "1.-Setup". */
static inline bool id_names_object(struct str id)
{
    return str_starts(id, "_CPPv") || (str_contains(id, ".") && !str_contains(id, "-"));
}

#endif
