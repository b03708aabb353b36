/* Finds where else on the web a dead link's page may be. What is found is kept with the query's
 * host. For a task of web_settle(). */
#ifndef SUGGEST_SURVEY_H
#define SUGGEST_SURVEY_H

#include "suggest/ranking.h"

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

/* One look round the web. Once it is pending, it asks for nothing more. */
struct survey {
    const struct query *query;
    struct arena *arena;
    struct index_set *indexes;
    const struct site *site;
    const struct url *dead; /* where the link ends */
    struct version_path cut;
    struct ranking *ranking;
    root_array found; /* the roots that are being gathered */
    bool is_pending;
};

struct survey survey_new(const struct query *query, struct ranking *ranking);
/* Whether an inventory would list the link. It has no name for a version's own folder. */
bool survey_is_for_page(const struct survey *survey);
/* The site's other versions, the current ones first and then the newest. */
const root_array *survey_versions(struct survey *survey);
/* Where the folders above the link redirect, and the other sites that good links lead into. */
const root_array *survey_nearby(struct survey *survey);
/* The index of a root, seen from a link whose path below it would be `path`. */
struct index_view survey_view(struct survey *survey, const struct root *root, struct str path);
/* The host's sitemap as an index, or a view with none. */
struct index_view survey_sitemap(struct survey *survey);

#endif
