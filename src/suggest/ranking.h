/* Ranks the pages that a missing one may have become. Each clue adds its weight to the candidate
 * that it points to, and the heaviest candidates are then tried as links. For the main thread. */
#ifndef SUGGEST_RANKING_H
#define SUGGEST_RANKING_H

#include "suggest/search.h"

enum clue {
    /* From an earlier version of the page: */
    CLUE_FORMER_ANCHOR, /* the label or object that the link's fragment named then */
    CLUE_FORMER_LABEL,  /* the label of the page itself, or the object that it was named after */
    CLUE_FORMER_IDS,    /* its other labels, objects and sections, in proportion */
    CLUE_FORMER_TITLE,
    /* From the link's path: */
    CLUE_SOURCE_NAME,
    CLUE_SYMBOL,
    CLUE_VARIANT,
    CLUE_DOCUMENT,
    CLUE_SAME_NAME,
    CLUE_LIKE_NAME,
    CLUE_LABEL_AS_LINK,
    CLUE_NAMED_OBJECT,
    CLUE_NAMED_LABEL,
    CLUE_NAMED_TITLE,
    CLUE_SAME_MEMBER,
    CLUE_FEW_MEMBERS,
    CLUE_CLOSE_SPELLING,
    CLUE_SHARED_WORDS,
    /* From its fragment and its text: */
    CLUE_SAME_LABEL,
    CLUE_SAME_ID,
    CLUE_FRAGMENT_NAME,
    CLUE_LINK_TEXT,
    /* From elsewhere on the web: */
    CLUE_NEW_ROOT,
    CLUE_OTHER_VERSION,
    CLUE_LAST_VERSION,
    CLUE_DEFAULT_BRANCH,
    CLUE_OTHER_ENDING,
    CLUE_OTHER_HOST,
    CLUE_HTTPS,
    CLUE_COUNT,
};

struct evidence {
    enum clue clue;
    enum confidence confidence;
    struct str page;   /* in the index that it comes from */
    struct str id;     /* for a link that has none, unless `id_is_final` */
    bool id_is_final;  /* it takes the place of the link's fragment */
    unsigned percent;  /* of the clue's weight; 0 stands for all */
    struct str reason; /* if it is empty, the clue's own */
};

struct ranking {
    const struct query *query;
    struct table candidates; /* in the query's arena */
    bool is_held_back;       /* a request was left out, as the host has had its share */
};

void ranking_add(struct ranking *ranking, const struct index_view *view, struct evidence evidence);
/* Adds a URL that no index lists. Guesses with the same clue and `way` teach one another: a host is
 * soon spared those that fail, and one that has worked is tried first. */
void ranking_guess(struct ranking *ranking, enum clue clue, struct str way, const struct url *url);
/* Tries the candidates. NULL if none checks out. */
struct proposal *ranking_choose(struct ranking *ranking);

#endif
