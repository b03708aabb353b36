/* What an earlier build says of a link's page: that of --against, or an older version on the web.
 * Paths are those of the index in the query's view. For the main thread. */
#ifndef SUGGEST_FORMER_H
#define SUGGEST_FORMER_H

#include "suggest/search.h"

/* The pages that have taken something over from the link's page. Each may be "". */
struct heirs {
    struct str by_title;   /* the only one that has its title */
    struct str by_anchors; /* the one that has the most of its own anchors */
    size_t anchors, taken; /* how many those are, and how many that page has */
    bool took_name;        /* the last of those is an object, or a label that an author wrote */
};

/* The page that the view's index lists at the view's path. */
struct former_page former_in_version(const struct index_view *view, struct str id);
/* Whether the earlier build had a page, or with an id, an anchor. */
bool former_had(const struct query *query, struct str page, struct str id);
/* Where an object or an author's label of that build is now, or NULL. `old` may be NULL. */
const struct place *former_follow(const struct query *query, const struct inventory_object *old);
/* Like former_had(), but the id may have been on any page. */
bool former_had_anywhere(const struct query *query, const struct place *place);
struct heirs former_heirs(const struct query *query);
/* Whether it is an object, or a label other than its section's title, as autosectionlabel makes.
 * Any page may have a section of that title. `object` may be NULL. */
bool former_is_name(const struct inventory_object *object);

#endif
