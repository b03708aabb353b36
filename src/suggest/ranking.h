/* Ranks the pages that a missing one may have become. Each clue adds its weight to the candidate
 * that it points to, and the heaviest candidates are then tried as links. For the main thread. */
#ifndef SUGGEST_RANKING_H
#define SUGGEST_RANKING_H

#include "suggest/search.h"

struct clue {
    unsigned weight;    /* 50 is a good reason by itself, and 25 is worth a look */
    const char *reason; /* each counts once for a candidate */
};

struct evidence {
    struct clue clue;
    struct str page;                   /* in the index that it comes from */
    struct str id;                     /* for a link that has none, unless `id_is_final` */
    bool id_is_final;                  /* it takes the place of the link's fragment */
    const struct successor *successor; /* of the link's page, if that is the clue */
};

struct ranking {
    const struct query *query;
    struct table candidates, counted; /* in the query's arena */
    bool is_held_back;                /* a request was left out, as the host has had its share */
};

void ranking_add(struct ranking *ranking, const struct index_view *view, struct evidence evidence);
/* Adds a URL that no index lists. Guesses with the same clue and `way` teach one another: a host is
 * soon spared those that fail, and one that has worked is tried first. */
void ranking_guess(struct ranking *ranking, struct clue clue, struct str way,
                   const struct url *url);
/* Tries the candidates, and has the chosen one judged by proofs.c. NULL if none checks out. */
struct proposal *ranking_choose(struct ranking *ranking);

#endif
