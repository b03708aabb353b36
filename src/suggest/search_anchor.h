/* The rules for an id that is not where the link says. */
#ifndef SUGGEST_SEARCH_ANCHOR_H
#define SUGGEST_SEARCH_ANCHOR_H

#include "suggest/search.h"

/* Looks for the same thing on any page of the index in view. */
struct proposal *search_moved_anchor(const struct query *query);
/* Looks for the id, differently spelled, in the page that the verdict came to. */
struct proposal *search_misspelled_anchor(const struct query *query);
/* For the headings that moves.c has paired with those of an earlier build. */
struct proposal *search_reworded_heading(const struct query *query);
/* The id as Docutils would have made it of a title, or else the id itself. */
struct str search_plain_id(const struct query *query);
/* The ids of the page that the verdict came to. */
struct spelling *search_ids_of_page(const struct query *query);
/* Whether each letter and sign of an id counts. Tensor is another class than tensor, and -V another
 * option than -v. The ids of sections and labels are not like that. */
bool search_is_exact_name(const struct query *query, struct str id);
/* Whether a place is a documented object or term, with an id that is more than one bare word. */
bool search_is_object(const struct place *place);

#endif
