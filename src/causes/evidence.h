/* What the rules ask about more than the finding at hand. */
#ifndef CAUSES_EVIDENCE_H
#define CAUSES_EVIDENCE_H

#include "check/findings.h"

struct evidence {
    const struct findings *all;
    struct tree *tree;
    struct table answers; /* a question -> its subject -> bool; it needs an arena */
};

/* The first folder on a path that the tree lacks, with its slash; or "". */
struct str evidence_missing_folder(struct evidence *evidence, struct str path);

typedef bool evidence_question(const struct evidence *evidence, struct str subject);
/* Works out each answer once, since thousands of findings may have the same question. */
bool evidence_ask(struct evidence *evidence, evidence_question *question, struct str subject);

evidence_question evidence_some_link_works; /* an external link with this prefix has no finding */
evidence_question evidence_most_moved;  /* most of what this folder or page lost has a suggestion */
evidence_question evidence_has_objects; /* this page is there, and documents an object */

/* Such as pkg.Metric or _CPPv44readi. A heading's id may have a dot too, as in "1.-Setup". */
static inline bool id_names_object(struct str id)
{
    return str_starts(id, "_CPPv") || (str_contains(id, ".") && !str_contains(id, "-"));
}

#endif
