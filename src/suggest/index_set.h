/* Finds the index of the build that a broken link points into. For the main thread. */
#ifndef SUGGEST_INDEX_SET_H
#define SUGGEST_INDEX_SET_H

#include "check/checker.h"
#include "sphinx/build_index.h"

struct index_set {
    struct checker *checker;
    struct arena *arena;    /* that the tables live in */
    struct table local;     /* a build's address -> struct build_index */
    struct table remote;    /* an inventory's URL -> struct build_index, or NULL if there is none */
    struct table lacking;   /* the builds and hosts where an inventory was wanted in vain */
    struct table misses;    /* an origin -> how many of its folders were asked in vain */
    struct table cut_short; /* the hosts where a folder was left out that might have mattered */
    struct table limited;   /* the hosts whose share of requests did not suffice */
};

/* An index, as seen from one link. */
struct index_view {
    struct build_index *index; /* NULL if there is none */
    struct str path;           /* of the link's page in it */
    /* The URL of its root. If the link reached it through a redirect, the link's own way comes
     * first. */
    struct url roots[2];
    size_t root_count;
    bool is_doubtful; /* the link may belong to another build */
};

/* Whether a target on the web is one that an inventory may list. */
bool index_set_may_list(const struct target *end);
/* For a task of web_settle(). `end` is where the link's redirects led. False if it must wait. */
bool index_set_find(struct index_set *index_set, struct arena *scratch, const struct target *start,
                    const struct target *end, struct index_view *view);

/* The same for the inventory in one folder on the web. *index is NULL if it has none. */
bool index_set_find_in(struct index_set *index_set, struct arena *scratch, const struct url *folder,
                       struct build_index **index);
/* Fetches a published URL that no link names, if the user's rules allow that; otherwise the answer
 * is zeroed. False if it must wait. */
bool index_set_fetch(struct index_set *index_set, struct arena *scratch, const struct url *url,
                     enum need need, struct answer *answer);
/* Keeps an index of a remote site under a name, and gives its inventory to fill. Unless it
 * `is_there`, the name is only noted as asked for, and this gives NULL. */
struct inventory *index_set_add(struct index_set *index_set, struct str name, bool is_there);
/* An index of one page's ids, for a site that has no inventory. */
struct build_index *index_set_of_page(struct index_set *index_set, const struct page *page);

/* After the last search: says where an inventory was lacking, and what else may have cost
 * suggestions. */
void index_set_note_lacking(struct index_set *index_set);
void index_set_free(struct index_set *index_set);
/* Frees the indexes of local builds once there are many. Links are searched in the order of their
 * targets, so one version is done before the next. No search may be under way. */
void index_set_trim(struct index_set *index_set);

#endif
