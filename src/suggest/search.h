/* The search for what one broken link should be. A rule takes a constant question, the query, and
 * returns a proposal, or NULL if it has none. This file has those types and the advice that they
 * end in, and tries a place as a link: it counts only once that link has been judged good. For the
 * main thread. */
#ifndef SUGGEST_SEARCH_H
#define SUGGEST_SEARCH_H

#include "check/findings.h"
#include "compare/snapshot.h"
#include "suggest/index_set.h"

/* What lasts from one search to the next. The tables live in the arena. */
struct searcher {
    struct checker *checker;
    const struct snapshot *against; /* empty without --against */
    struct index_set indexes;
    struct table spellings; /* a page's address -> struct spelling, of its ids */
    struct table renames;   /* see successor.c */
    struct table old_ids;   /* an id of --against and its build's folder -> its pages, as size_t */
    struct table reworded;  /* a page's address and an id that it had -> struct str, the new id */
    struct table source_offers; /* a page's address and a file name -> non-NULL if it links there */
    struct table failed_lines;  /* the lines of --replace whose new URLs did not check out */
    struct page_reader *reader;
    struct arena arena;
};

/* What the searches on one host have learnt of it. It lives in the searcher's arena. */
struct web_host {
    ARRAY(struct url) working; /* the host's URLs to which good links lead, in order */
    bool has_spare; /* a request can be made without taking it from a link that is still to come */
    struct request_limit for_lists; /* the requests for inventories, switchers and sitemaps */
    struct table guess_ways;        /* see ranking.c */
    ARRAY(unsigned *) lessons;      /* the counts in those to raise once this search is over */
    struct table roots;             /* see survey.c */
    unsigned sitemaps;              /* how many were asked for */
};

/* How far a search on the web goes. A host's links all go one step before any goes the next. */
enum search_depth {
    DEPTH_INDEX,    /* it only finds the link's inventory, and learns of renames */
    DEPTH_VERSIONS, /* it tries good clues from that, and from the site's other versions */
    DEPTH_ALL,
};

/* The link's page as an earlier build had it. */
struct former_page {
    const struct place_list *places;       /* its ids; NULL if no such build is known */
    const struct inventory_object *object; /* what the link's fragment named; may be NULL */
    struct str title;                      /* empty if that is not known, or another page had it */
    struct index_view view;                /* of another version on the web */
    bool is_older;                         /* it is an older version of the very site */
};

struct query {
    struct searcher *searcher;
    struct arena *arena; /* for all that the search makes, its proposal included */
    struct outcome *link;
    struct str href;
    struct url base; /* what the link is resolved against */
    struct target start;
    struct verdict verdict;
    struct str id;           /* the fragment that is wanted, decoded */
    const struct node *page; /* where the link's text can be read, with `line`; may be NULL */
    uint32_t line;
    struct web_host *host; /* NULL unless it ends on the web */
    enum search_depth depth;
    /* Filled in by rules_prepare(): */
    struct index_view view;
    struct former_page former;
};

/* Where a proposal's address was taken from. proofs.c says whether that makes it certain. */
enum grounds {
    GROUNDS_SEARCH, /* it was found among the pages and ids that are there */
    GROUNDS_REPLACE_LINE,
    GROUNDS_MAKER,
    GROUNDS_MISTYPED, /* the link has it whole, behind a mistyped scheme or a #, or in bad markup */
    GROUNDS_NO_SCHEME,
    GROUNDS_STRAY_SIGNS,
    GROUNDS_TWO_HASHES,
    GROUNDS_REDIRECT,
    GROUNDS_FORMER_STUB,
};

/* What a lost symbol has become; successor.c finds it. */
struct successor {
    struct symbol old;
    const struct place *new;
    /* What is left of both names without the last parts that they share, and how many those are. */
    struct str old_scope, new_scope;
    size_t shared;
    size_t votes;         /* how many lost names have gone from that scope to this */
    bool is_for_page;     /* the old symbol is that of the link's page, and not of its id */
    bool is_doubtful;     /* the name is only a likely one, or another fits too */
    bool is_new;          /* no earlier build is known to have had it */
    bool is_only;         /* it has no overloads */
    bool keeps_signature; /* and no overload has that too */
};

enum proposal_state {
    PROPOSAL_FAILED,  /* the link does not check out; no rule returns such a one */
    PROPOSAL_PENDING, /* the search waits for the network, and must be run again */
    PROPOSAL_FOUND,
};

struct proposal {
    enum proposal_state state;
    struct target target;
    struct verdict verdict; /* on a link to the target, if that was tried */
    bool is_unfetched;      /* its host has had its share of requests */
    enum grounds grounds;
    const struct proof *proof; /* set by proofs_judge(); NULL for a guess */
    struct str page;           /* the target's path in the index of the link's own site, or "" */
    struct str reason;
    struct str href; /* if it is empty, the target is written in the style of the link */
    const struct inventory_object *object; /* the target's row in another site's inventory */
    const struct successor *successor;     /* of the link's symbol, if the target is that */
    const struct proposal *second;         /* another that is about as likely, or NULL */
};

static inline bool proposal_is_found(const struct proposal *proposal)
{
    return proposal && proposal->state == PROPOSAL_FOUND;
}

/* Whether a rule might still do better: there is no proposal, or only a guess. */
static inline bool proposal_is_open(const struct proposal *proposal)
{
    return !proposal || (proposal_is_found(proposal) && !proposal->proof);
}

/* A suggestion, with the link or the occurrence that it is for. */
struct advice {
    struct outcome *link;
    struct occurrence *occurrence; /* if the suggestion is for this one of the link's alone */
    struct suggestion *suggestion;
    enum grounds grounds;
    const struct proof *proof;
    bool is_unfetched; /* its host had had its share of requests */
};

struct advice_list {
    struct table items; /* the address of the occurrence, or else of the link -> struct advice */
    struct arena arena; /* of the suggestions */
};

/* Keeps a proposal, if it was found. `occurrence` is NULL if it is for all of the link's. */
void advice_add(struct advice_list *list, const struct query *query,
                const struct proposal *proposal, struct occurrence *occurrence);

static inline bool advice_has(const struct advice_list *list, const void *link_or_occurrence)
{
    return table_find(&list->items, TABLE_KEY(link_or_occurrence));
}

/* The query for a broken link that has a `ref`. */
struct query search_query(struct searcher *searcher, struct arena *scratch, struct outcome *link);
/* What the page should have in place of the link. */
struct str search_href(const struct query *query, const struct proposal *proposal);

/* These try a link, and never give NULL. */
struct proposal *search_try(const struct query *query, const struct url *base, struct str href);
/* A decoded path and id, with the link's own ?query unless `base` is on another host. */
struct proposal *search_try_place(const struct query *query, const struct url *base,
                                  struct str path, struct str id);
/* `page` is a path in the view's index. */
struct proposal *search_try_page(const struct query *query, const struct index_view *view,
                                 struct str page, struct str id);
/* Gives a tried link the grounds and the reason of its rule. NULL if it has failed. */
struct proposal *search_explain(struct proposal *tried, enum grounds grounds, struct str reason);

/* These try and explain at once: a place in the query's index, and an id on the page that the link
 * has come to. Each may be lacking. */
struct proposal *search_propose(const struct query *query, const struct place *place,
                                struct str reason);
struct proposal *search_propose_id(const struct query *query, struct str id, struct str reason);
/* Where a link's redirects end, with the link's fragment unless they give another. */
struct target search_end(const struct target *start, const struct verdict *verdict);
struct proposal *search_wait(const struct query *query);

/* "page#id", encoded as a link. Either part may be empty. */
struct str search_write_place(struct arena *arena, struct str page, struct str id);
/* Whether a link with this verdict is good enough to be suggested. */
bool search_checks_out(const struct verdict *verdict);
/* The text of the link, or "". */
struct str search_link_text(const struct query *query);
/* Whether a URL holds a --header value, as one that a server redirects to may. No search starts
 * from such a one, or ends at it. */
bool searcher_sees_secret(const struct searcher *searcher, struct arena *scratch,
                          const struct target *target);
/* Whether a URL may be requested for a link. If the link's site is mapped, the real site is not
 * asked. If the link went through a proxy, no URL is asked without one. */
bool search_may_ask(const struct query *query, const struct url *url);

/* Whether the link leads into viewcode's listings, whose paths and ids are Python's own names. */
static inline bool search_is_in_listing(const struct query *query)
{
    return str_starts(query->view.path, "_modules/") ||
           str_contains(query->verdict.end.url.path, "/_modules/");
}

#endif
