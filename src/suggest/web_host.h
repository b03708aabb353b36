/* The searches for the broken links into one host. They run one after another, so that what one
 * learns serves the next, the host's share of requests goes to the best clues first, and timing
 * decides nothing. Hosts are searched side by side. For the main thread. */
#ifndef SUGGEST_WEB_HOST_H
#define SUGGEST_WEB_HOST_H

#include "suggest/search.h"

/* One way of guessing an address, such as taking ".html" away, and how it has fared on a host. */
struct guess_way {
    unsigned hits, misses;
};

struct guess_result {
    struct guess_way *way;
    bool is_hit;
};

struct web_host {
    ARRAY(struct link_search *) links;
    ARRAY(struct url) working; /* the host's URLs to which good links lead, in order */
    size_t step;               /* goes through the links once for each enum search_depth */
    bool has_spare; /* a request can be made without taking it from a link that is still to come */

    /* The requests for inventories and other lists, and those for candidates. */
    struct request_limit for_lists, for_candidates;
    struct table guess_ways;
    ARRAY(struct guess_result) guesses; /* of the search that is under way */
    struct table roots; /* what other_roots.c has found: a key -> struct root_list */
    unsigned fixes;     /* how many certain ones from an inventory have checked out */
    unsigned sitemaps;  /* how many were asked for */
    struct arena arena;
};

/* Gives the links into the web their hosts, and does all the searching for them that must be done
 * in turn. The others are left with `is_done` false. Suggestions live in `arena`. */
void web_hosts_search(struct searcher *searcher, struct link_search *links, size_t count,
                      struct arena *arena, struct progress *progress);
void web_hosts_free(struct table *hosts);

struct guess_way *web_host_guess_way(struct web_host *host, struct str key);
bool web_host_allows_guess(const struct web_host *host, const struct guess_way *way);
void web_host_note_guess(struct web_host *host, struct guess_way *way, bool is_hit);

#endif
