/* The clues that one index has to a file that is not where the link says. */
#ifndef SUGGEST_SEARCH_PAGE_H
#define SUGGEST_SEARCH_PAGE_H

#include "suggest/ranking.h"

/* Adds those of the index in the query's view. */
void search_gather_pages(const struct query *query, struct ranking *ranking);

#endif
