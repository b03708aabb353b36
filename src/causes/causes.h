/* Groups the findings that have one cause. Every finding belongs to exactly one, and a finding that
 * shares nothing is a cause of its own. Causes are found within a build, and joined across the
 * versions of a site. For the main thread. */
#ifndef CAUSES_CAUSES_H
#define CAUSES_CAUSES_H

#include "causes/cause_rules.h"

/* What the findings of a cause have in common, in words from the site. */
struct cause_text {
    struct str subject, replacement;
    bool is_in_build; /* the subject is a path from the root of each version that has the cause */
};

/* There may be a million of these, so they are kept small. */
struct cause {
    uint8_t type;     /* enum cause_type */
    uint8_t maker;    /* enum maker; of all its findings, or MAKER_NONE */
    uint8_t severity; /* the highest of them */
    bool is_authors;  /* an author wrote at least one of its links */
    uint32_t count;
    uint32_t *findings;            /* their indexes, rising */
    const struct occurrence *lead; /* the best place to start from */
    const struct cause_text *text;
};

#define CAUSE_EACH(index, cause)                                                                   \
    for (const uint32_t *index = (cause)->findings; index < (cause)->findings + (cause)->count;    \
         index++)

/* The finding that holds the lead. */
static inline const struct finding *cause_first(const struct cause *cause)
{
    return cause->lead->link->finding;
}

/* The line of conf.py that makes all the links of a cause, or NULL. */
const struct source_place *cause_setting(const struct cause *cause);

struct causes {
    struct arena arena;
    /* Errors first. Within a severity the authors' own, and then by file and line. */
    ARRAY(struct cause *) list;
};

/* The findings must be explained, and must outlive the causes. */
struct causes causes_find(const struct findings *findings, struct tree *tree);
void causes_free(struct causes *causes);

/* How near an occurrence is to the place to edit: least for a line that an author wrote, more for
 * those that only repeat it, and most where no source makes the page any more. Among equals, the
 * newest version comes first. */
unsigned occurrence_rank(const struct occurrence *occurrence);
bool occurrence_has_line_to_edit(const struct occurrence *occurrence);
/* A finding's first occurrence of the best rank. */
const struct occurrence *finding_lead(const struct finding *finding);

#endif
