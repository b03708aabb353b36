/* Which answers go into the cache, and which of its rows may stand for a request. */
#ifndef NET_RECALL_H
#define NET_RECALL_H

#include "net/resource.h"

/* The owner sets the first three, and closes the cache. */
struct recall {
    const struct net_settings *settings;
    const struct net_policy *policy;
    const struct secrets *secrets;
    struct cache *cache;    /* NULL without --cache */
    struct history history; /* zeroed unless the cache can keep it */
};

void recall_open(struct recall *recall, struct arena *arena);

/* Finds a good result, which may have lapsed. */
bool recall_find(const struct recall *recall, struct arena *arena, const struct request *request,
                 struct cached *cached);

/* For a guess: the answer that an earlier run's search got. It may be a failure, since it serves
 * only for suggestions. */
bool recall_find_search(const struct recall *recall, struct arena *arena,
                        const struct request *request, struct response *response);
/* The row for a response, if it is a guess's and worth keeping; or NULL. */
struct cached *recall_keep_search(const struct recall *recall, struct arena *arena,
                                  const struct request *request, const struct response *response);

/* Stores the history, and the resources that have a new answer. */
void recall_save(struct recall *recall, const struct table *resources);

#endif
