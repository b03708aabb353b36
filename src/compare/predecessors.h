/* Finds which files of an earlier build a new file continues: a page that was renamed to it, or a
 * file of the same name that it is a copy of, as in another version's build.
 *
 * Pages are compared by their terms: the ids and links in their content, each as a hash of eight
 * hexadecimal digits, sorted and written in one row. */
#ifndef COMPARE_PREDECESSORS_H
#define COMPARE_PREDECESSORS_H

#include "compare/snapshot.h"

enum {
    MOST_PREDECESSORS = 4
};

struct predecessors {
    const struct old_page *pages[MOST_PREDECESSORS];
    bool is_gone[MOST_PREDECESSORS]; /* so the new page was renamed, not copied */
    size_t count;
    bool has_stayed; /* one of them was in the same folder of its build */
};

/* It does no work until it is asked. All that it makes lives in the arena, its tables too. */
struct predecessor_finder {
    const struct snapshot *old;
    struct checker *checker;
    struct arena *arena;
    struct table old_builds; /* the set of their folders */
    struct table by_key;     /* a path, a name, a term or all terms -> struct candidate_list */
    struct table known;      /* a path -> struct predecessors */
};

/* For a path in the new tree. If the snapshot has the same path, that is the only one. */
const struct predecessors *predecessors_of(struct predecessor_finder *finder, struct str path);

struct str predecessors_terms_of(struct arena *arena, const struct page *page);
/* The folder of a file's build. `file` may be NULL. */
struct str predecessors_build_of(struct checker *checker, const struct node *file);

#endif
