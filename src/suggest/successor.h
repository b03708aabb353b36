/* The one matcher for what a lost symbol has become: a C or C++ id, a Python object, or a page that
 * is named after one. It serves links in the tree and on the web, and --against. For the main
 * thread. */
#ifndef SUGGEST_SUCCESSOR_H
#define SUGGEST_SUCCESSOR_H

#include "suggest/search.h"

enum {
    SUCCESSOR_AGREEMENT = 3 /* so many names that went one way show that their scope was renamed */
};

/* Counts where the link's symbol seems to have gone. Call it for all links, at DEPTH_INDEX, before
 * any search. */
void successor_learn(const struct query *query);
/* For the link's id: its successor; and for a member that has none, its class. */
struct proposal *successor_propose(const struct query *query);
struct proposal *successor_propose_class(const struct query *query);
/* For the link's page, which is gone. NULL if none is known. */
const struct successor *successor_of_page(const struct query *query);
struct str successor_reason(struct arena *arena, const struct successor *found);

static inline bool successor_is_renamed(const struct successor *successor)
{
    return successor->old_scope.size || successor->new_scope.size;
}

#endif
