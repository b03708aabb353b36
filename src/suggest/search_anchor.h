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

#endif
