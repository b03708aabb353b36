/* A link's way through stubs and redirects. judge.c follows it. At each stop, local.c or remote.c
 * either gives the verdict or names the next hop. */
#ifndef CHECK_ROUTE_H
#define CHECK_ROUTE_H

#include "check/checker.h"
#include "check/verdict.h"

enum {
    MOST_HOPS = REDIRECT_LIMIT
};

struct next_hop {
    enum hop type;
    struct target target;
    const struct page *stub; /* for HOP_STUB */
    bool is_by_rule;         /* one of the host's */
};

/* A page or URL that sent the route on. */
struct stop {
    struct str name;
    const struct node *node; /* NULL on the web, and where a rule applied */
};

struct route {
    struct checker *checker;
    struct arena *arena;
    const struct target *start;
    struct verdict *verdict; /* its `end` is where the route stands */
    unsigned question;       /* of enum question */
    enum ref_role role;
    bool is_refresh; /* the link is a stub's own */

    size_t request_count;
    int first_status; /* of the first request */
    bool was_asked;   /* that was not answered from the cache */
    bool has_arrived; /* at a page or file that is there */
    bool all_permanent;
    bool was_sent_to_published; /* the last redirect did not name a --map's destination */
    bool drops_fragment;        /* a stub on the way does not pass it on */
    bool may_forward;           /* a script on the way may send the fragment elsewhere */
    bool is_rewritten; /* a rule has chosen the file to serve, so no other rule applies to it */
    bool left_checked_stub; /* one whose own link is checked, and so reports what lies behind it */

    /* These come last, and are set only as far as they are used. */
    struct stop stops[MOST_HOPS];       /* verdict->hops of them */
    struct url requests[MOST_HOPS + 1]; /* the URLs that were asked for, in order */
};

/* Whether the route takes a page for gone, as it will be after a clean build. */
static inline bool route_misses(const struct route *route, const struct node *node)
{
    return node->is_leftover && !(route->question & ASK_AS_PUBLISHED);
}

#endif
