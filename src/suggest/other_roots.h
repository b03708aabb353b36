/* Finds where else on the web a dead link's page may be: the other versions of its site, the place
 * to which the site's root redirects, the host's other sites, and its sitemap. What is found is
 * kept with the host. For a task of web_settle(): each function sets search->pending while it must
 * wait, and then gives less. */
#ifndef SUGGEST_OTHER_ROOTS_H
#define SUGGEST_OTHER_ROOTS_H

#include "suggest/search.h"

/* How a root came to be known. Versions are in this order, and numbered ones by their numbers. */
enum root_source {
    ROOT_REDIRECTED, /* a folder above the link redirects there */
    ROOT_USUAL,      /* "stable" or "latest" */
    ROOT_NUMBERED,
    ROOT_OTHER,
};

struct root {
    struct url url; /* of a folder */
    enum root_source source;
};

struct root_list {
    struct root items[16];
    size_t count;
};

/* The link's path, cut around the folder that names its version. */
struct version_path {
    struct str above, version, below; /* "/doc/", "stable" and "user/a.html"; encoded */
    bool has_own_index;               /* the index in view is that version's */
};

struct version_path other_roots_cut_path(const struct search *search);
/* The site's other versions, the current ones first and then the newest. */
const struct root_list *other_roots_versions(struct search *search);
/* Where the folders above the link redirect, and the folders with an inventory into which good
 * links lead. */
const struct root_list *other_roots_nearby(struct search *search);
/* The index of a root, seen from a link whose path below it would be `path`. */
struct index_view other_roots_view(struct search *search, const struct root *root, struct str path);
/* The host's sitemap as an index, or a view with none. */
struct index_view other_roots_sitemap(struct search *search);

#endif
