/* The rules for a link that was written wrongly, so that it does not name what its author meant. */
#ifndef SUGGEST_SEARCH_HREF_H
#define SUGGEST_SEARCH_HREF_H

#include "suggest/search.h"

/* For a link that has a mistyped or missing scheme, stray signs around it, or two '#'. */
struct proposal *search_href(const struct query *query);
/* For one to whose end some markup or punctuation has stuck. */
struct proposal *search_stray_ending(const struct query *query);

#endif
