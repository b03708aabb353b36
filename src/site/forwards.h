/* Reads back the maps in the stubs and the script that --write-redirects wrote, so that an anchor
 * which they send on counts as served. Any thread may call these. */
#ifndef SITE_FORWARDS_H
#define SITE_FORWARDS_H

#include "base/json.h"
#include "site/site.h"

/* Is followed by a JSON object. In a stub it maps ids to links from the stub. In the script it maps
 * pages to such objects; there, pages and links are from the folder that holds _static. */
#define FORWARDS_MAP_START "var moves = "

struct forwards {
    pthread_mutex_t lock;
    struct arena arena;
    struct table maps; /* a node's address -> json_t, or NULL if it has no map */
};

/* The anchors that one page sends on. */
struct forwarding {
    json_t *links; /* id -> link; NULL if there are none */
    struct url base;
};

void forwards_init(struct forwards *forwards);
void forwards_free(struct forwards *forwards);

/* The map in a file's contents, which the caller then owns; NULL if the file is not one of ours. */
json_t *forwards_parse(struct str contents);

struct forwarding forwards_of_page(struct forwards *forwards, const struct site *site,
                                   struct arena *arena, const struct mount *mount,
                                   struct node *file);

#endif
