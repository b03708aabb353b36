/* The ways in which findings can share a cause. Each is one row, with its rule, its sentence and
 * its usual remedy. causes.c tries them in turn. */
#ifndef CAUSES_RULES_H
#define CAUSES_RULES_H

#include "causes/cause.h"

/* Findings share a cause if all of this is equal. Paths are from the root of their build, so that
 * each version of a site gives the same key. */
struct cause_key {
    struct str subject, replacement;
    struct str document; /* the page in which the links stand, where that matters */
    uintptr_t mistake;   /* what else tells causes apart: a kind, a fault or a failure */
    enum maker maker;
    bool is_in_build; /* the subject is such a path */
};

/* A finding, as the rules see it. */
struct suspect {
    const struct finding *finding;
    const struct occurrence *lead;
    enum kind kind; /* this and the next are the finding's */
    const struct fault *fault;
    enum maker maker; /* this and the next two are the lead's */
    const struct outcome *link;
    const struct source_place *source;
    struct cause_key key; /* for a rule to set; it starts zeroed */
    struct arena scratch; /* for the key's texts */

    /* The same for all findings: */
    const struct findings *all;
    const struct edits *edits;
    struct tree *tree;
    struct table answers; /* a question -> its subject -> bool; it needs an arena */
};

struct cause_rule {
    bool (*find_key)(struct suspect *suspect); /* false if the rule says nothing of the finding */
    size_t least;                              /* findings that make a cause */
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

/* The first folder on a path that the tree lacks, with its slash; or "". */
struct str evidence_missing_folder(const struct suspect *suspect, struct str path);

typedef bool evidence_question(const struct suspect *suspect, struct str subject);
/* Works out each answer once, since thousands of findings may have the same question. */
bool evidence_ask(struct suspect *suspect, evidence_question *question, struct str subject);

evidence_question evidence_some_link_works; /* an external link with this prefix has no finding */
evidence_question evidence_most_moved;  /* most of what this folder or page lost has a suggestion */
evidence_question evidence_has_objects; /* this page is there, and documents an object */

/* Such as pkg.Metric or _CPPv44readi. A heading's id may have a dot too, as in "1.-Setup". */
static inline bool id_names_object(struct str id)
{
    return str_starts(id, "_CPPv") || (str_contains(id, ".") && !str_contains(id, "-"));
}

#endif
