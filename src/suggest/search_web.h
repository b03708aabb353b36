/* The clues to a dead page on the web that lie outside its own site's inventory. The query must
 * have a host. Each function is false if the search must wait. */
#ifndef SUGGEST_SEARCH_WEB_H
#define SUGGEST_SEARCH_WEB_H

#include "suggest/ranking.h"

/* Sets *former, if another version of the site lists the link. */
bool search_find_former(const struct query *query, struct former_page *former);
bool search_gather_web(const struct query *query, struct ranking *ranking);

#endif
