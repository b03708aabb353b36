/* The clues to a dead page that lie elsewhere on the web: in the other versions of its site, where
 * the site's root redirects, in the host's other sites and sitemap, and at near twins of its URL.
 * The query must have a host, which keeps what is found. Each function is false if it must wait. */
#ifndef SUGGEST_SEARCH_WEB_H
#define SUGGEST_SEARCH_WEB_H

#include "suggest/ranking.h"

/* Sets *former, if another version of the site lists the link. */
bool search_find_former(const struct query *query, struct former_page *former);
bool search_gather_web(const struct query *query, struct ranking *ranking);

#endif
