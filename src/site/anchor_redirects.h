/* Reads back the maps in the stubs and the script that --write-redirects wrote, so that an anchor
 * which they send on counts as served. Any thread may call these. */
#ifndef SITE_ANCHOR_REDIRECTS_H
#define SITE_ANCHOR_REDIRECTS_H

#include "base/json.h"
#include "site/site.h"

/* Is followed by a JSON object. In a stub it maps ids to links from the stub. In the script it maps
 * pages to such objects; there, pages and links are from the folder that holds _static. */
#define ANCHOR_REDIRECTS_MAP_START "var moves = "

/* The anchors that one page sends on. */
struct anchor_moves {
    json_t *links; /* id -> link; NULL if there are none */
    struct url base;
};

/* The map in a file's contents, which the caller then owns; NULL if the file is not one of ours. */
json_t *anchor_redirects_parse(struct str contents);

struct anchor_moves anchor_redirects_of_page(const struct site *site, struct arena *arena,
                                             const struct mount *mount, struct node *file);

#endif
