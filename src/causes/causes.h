/* Groups the findings that have one cause. Every finding belongs to exactly one, and a finding that
 * shares nothing is a cause of its own. Causes are found within a build, and joined across the
 * versions of a site. For the main thread. */
#ifndef CAUSES_CAUSES_H
#define CAUSES_CAUSES_H

#include "causes/cause.h"
#include "fix/edits.h"

struct causes {
    struct arena arena;
    /* Errors first. Within a severity the authors' own, and then by file and line. */
    ARRAY(struct cause *) list;
};

/* The findings must be explained, and must outlive the causes. */
struct causes causes_find(const struct findings *findings, const struct edits *edits,
                          struct tree *tree);
/* Says that --fix has made its edits, and so is no remedy any more. */
void causes_note_edited(struct causes *causes);

#endif
