/* Finds where else on the web a dead link's page may be: the other versions of its site, the place
 * to which the site's root redirects, the host's other sites, and its sitemap. What is found is
 * kept with the host. For a task of web_settle(): each function sets `is_pending` while it must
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

typedef ARRAY(struct root) root_array;

/* The link's path, cut around the folder that names its version. */
struct version_path {
    struct str above, version, below; /* "/doc/", "stable" and "user/a.html"; encoded */
    bool has_own_index;               /* the index in view is that version's */
};

/* One look round the web, for a query that has a host. */
struct survey {
    const struct query *query;
    struct arena *arena;
    struct web_host *host;
    struct index_set *indexes;
    const struct url *dead; /* where the link ends */
    struct version_path cut;
    bool is_pending;
};

struct survey survey_new(const struct query *query);
/* The site's other versions, the current ones first and then the newest. */
const root_array *other_roots_versions(struct survey *survey);
/* Where the folders above the link redirect, and the folders with an inventory into which good
 * links lead. */
const root_array *other_roots_nearby(struct survey *survey);
/* The index of a root, seen from a link whose path below it would be `path`. */
struct index_view other_roots_view(struct survey *survey, const struct root *root, struct str path);
/* The host's sitemap as an index, or a view with none. */
struct index_view other_roots_sitemap(struct survey *survey);

#endif
