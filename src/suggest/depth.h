/* Some versions of Sphinx write the wrong number of "../" in a diagram's links or a formula's
 * address, and a template may write the same number on every page. This finds the right number. For
 * the main thread. */
#ifndef SUGGEST_DEPTH_H
#define SUGGEST_DEPTH_H

#include "suggest/search.h"

/* Adds advice for each such link that has none, and works at exactly one depth within its own
 * build, or, for a template's, that works from the build's top folder. The makers must be known. */
void depth_suggest(const struct findings *findings, struct searcher *searcher,
                   struct advice_list *advice);

/* Whether a link's suggestion differs from it only in its leading "../". */
bool depth_is_the_mistake(const struct outcome *link);
/* Whether that is so because a template writes the same link at every depth. */
bool depth_is_fixed_in_template(const struct outcome *link);
/* A link less its leading "../". */
struct str depth_without_climb(struct str href);

#endif
