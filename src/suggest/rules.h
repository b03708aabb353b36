/* The rules that need only the link and its verdict, and the order of all rules. For a task of
 * web_settle(). */
#ifndef SUGGEST_RULES_H
#define SUGGEST_RULES_H

#include "suggest/search.h"

/* The whole search. Its proposal has been judged by proofs.c. */
struct proposal *rules_apply(const struct query *query);

/* Its first part: completes a query with the inventories that bear on it, as far as its depth
 * allows. False if it must wait. */
bool rules_prepare(struct query *query);
/* The part that then looks for the page or anchor that the link names. */
struct proposal *rules_find_target(const struct query *query);

#endif
