/* What is known of one URL. A redirect is not followed here: it names the next URL. */
#ifndef NET_RESOURCE_H
#define NET_RESOURCE_H

#include "html/parser.h"
#include "net/cache.h"
#include "net/request.h"

enum {
    REDIRECT_LIMIT = 20
};

enum hop {
    HOP_NONE,
    HOP_PERMANENT,
    HOP_TEMPORARY,
    HOP_STUB,
    HOP_ANCHOR /* a script of --write-redirects sends the fragment to its new place */
};

/* A page may be only a notice in place of the real one. */
enum notice {
    NOTICE_NONE,
    NOTICE_NOT_FOUND, /* its title says so, and it has little text */
    NOTICE_SIGN_IN,   /* its title says so, and it asks for a password */
};

/* For a page that comes with status 200. */
enum notice notice_in_page(struct str html);

struct answer {
    const struct url *url; /* that gave it; set by web_get() */
    enum failure failure;
    const char *detail;
    int status;
    enum need met;
    bool is_accepted, is_challenge, sets_cookie, from_cache;
    bool was_not_requested; /* its host was given up on, or the run ended, before its turn */
    bool is_put_off; /* the run did not get to it, for want of time or at a limit on the rate */
    bool is_overdue; /* likewise, but the cache's lapsed result stands in */
    bool is_ours;    /* it failed for trouble on this side, such as a lost network */

    enum hop hop;
    struct str location; /* as the server or the stub gave it */
    bool next_is_web;    /* otherwise it is no URL, or has another scheme */
    struct url next;

    const struct page *page;      /* its traits alone; NULL unless it is HTML */
    const struct stored_ids *ids; /* of that page */
    bool may_be_cut;              /* it lacks its closing tags, and nothing else marks its end */
    bool may_forward;             /* a script of ours, or a late refresh, may send fragments on */
    enum notice notice;
    struct str body; /* for NEED_BODY */
};

struct resource {
    struct request request; /* first, so that a request leads back here */
    struct answer answer;
    bool pending, unsaved;
    bool has_stand_in;    /* a lapsed result in the cache, in case the run does not get to it */
    bool is_good_witness; /* it tests the network, and the cache shows its host answered lately */
    bool is_limited;      /* it was asked for under a struct request_limit */
    bool is_recalled;     /* the answer is an earlier run's search's, and serves only a search */
    struct cached *for_searches; /* the response, if it is to be cached for them */
    struct waiter *waiters;      /* the tasks to run again when a new answer comes */
    double last_asked;           /* by any run, which decides its place in the order */
    unsigned cookie_tries;
};

/* Where a resource redirects, if that is among those given, by URL, and has been answered. */
struct resource *resource_next(const struct table *resources, const struct resource *resource);

/* Trouble on this side, as opposed to that of single hosts. See outage.c. */
struct outage {
    enum failure cause; /* what kept some or all links from being checked, or FAILURE_NONE */
    const char *words;  /* that describe the cause */
    size_t suspects;    /* the hosts whose failure an answer from further hosts might explain */
    bool is_total;      /* no host was reached */
    bool is_news;       /* an answer's `is_ours` has changed */
};

/* Sets `is_ours` in the answers of `resources`. The witnesses are only evidence. With
 * `doubts_refusals`, it is an outage too if every one of several hosts refuses the connection, as
 * behind some firewalls. */
struct outage outage_find(const struct table *resources, const struct table *witnesses,
                          bool doubts_refusals);

/* The ids of all fetched pages, since a link that is judged later may ask for any of them. Past a
 * few megabytes they go to a temporary database. A zeroed one is ready. For one thread. */
struct id_store {
    struct arena arena, recent_arena;
    struct sqlite3 *database;
    struct table recent; /* struct stored_ids -> its whole page; emptied when it grows large */
    struct table near;   /* the same and a missing id -> the page of answer_near_ids() */
};

void id_store_free(struct id_store *store);

/* The ids go to the store, and the answer's other parts to the store's arena. */
void answer_from_response(struct answer *answer, struct id_store *store,
                          const struct request *request, const struct response *response,
                          enum parser_mode mode);
void answer_from_cache(struct answer *answer, struct id_store *store, const struct url *url,
                       const struct cached *cached);
struct cached answer_to_cache(const struct answer *answer, struct arena *arena);

/* Whether the page has a link's fragment, in any spelling that a browser tries. */
bool answer_has_fragment(const struct answer *answer, struct arena *scratch, struct str fragment);

/* For an answer with a page that lacks an id: a page with the ids that may have been meant. It
 * lasts as long as the store, so of a large page it has only a few. */
const struct page *answer_near_ids(const struct answer *answer, struct str missing);

/* Whether it is a page or file that is there. */
bool answer_is_good(const struct answer *answer);

#endif
