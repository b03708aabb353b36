/* What this stage finds: the suggestions, each with the link or the occurrence that it is for. */
#ifndef SUGGEST_ADVICE_H
#define SUGGEST_ADVICE_H

#include "check/findings.h"

struct advice {
    struct outcome *link;
    struct occurrence *occurrence; /* if the suggestion is for this one of the link's alone */
    struct suggestion *suggestion;
    bool is_unfetched; /* its host had had its share of requests */
};

struct advice_list {
    struct table items; /* the address of the occurrence, or else of the link -> struct advice */
    struct arena arena; /* of the suggestions */
};

static inline void advice_add(struct advice_list *list, struct advice advice)
{
    struct str key = advice.occurrence ? TABLE_KEY(advice.occurrence) : TABLE_KEY(advice.link);
    *table_obtain(&list->items, key, list->items.arena, struct advice) = advice;
}

static inline bool advice_has(const struct advice_list *list, const void *link_or_occurrence)
{
    return table_find(&list->items, TABLE_KEY(link_or_occurrence));
}

#endif
