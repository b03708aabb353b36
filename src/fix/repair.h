/* --repair: rewrites, in the built pages and diagrams, the links that a generator wrote and whose
 * fix is certain. In a frozen build it rewrites the authors' too. For the main thread. */
#ifndef FIX_REPAIR_H
#define FIX_REPAIR_H

#include "check/findings.h"
#include "site/tree.h"

struct repairs {
    ARRAY(const struct occurrence *) made; /* the links that were rewritten, by file and line */
    size_t files;
    size_t left[MAKER_COUNT]; /* the broken links that it is meant for and did not rewrite */
    bool failed;              /* a file could not be written, which has been logged */
};

/* Whether --repair would rewrite an occurrence that has been explained, as far as can be told
 * without reading its file again. */
bool repair_would_mend(const struct facts *facts, const struct occurrence *occurrence);

/* The files that it changes are parsed again, so the tree can be checked once more. */
struct repairs repair_tree(const struct findings *findings, struct tree *tree, size_t jobs);

#endif
