/* The search for what one broken link should be. The search_*.c files hold the rules. Those for a
 * missing page give evidence to ranking.c, and the others propose a place at once. A place counts
 * only once the link to it has been judged good. */
#ifndef SUGGEST_SEARCH_H
#define SUGGEST_SEARCH_H

#include "check/findings.h"
#include "site/reread.h"
#include "suggest/index_set.h"
#include "suggest/replacements.h"

/* How sure a rule is. */
enum confidence {
    CONFIDENCE_RELATED, /* something near it, or a guess */
    CONFIDENCE_LIKELY,  /* probably the same thing */
    CONFIDENCE_CERTAIN,
};

/* What lasts from one search to the next. For the main thread. */
struct searcher {
    struct checker *checker;
    struct index_set indexes;
    struct replacements replacements;
    struct table spellings; /* a page's address -> struct spelling, of its ids */
    struct table reworded;  /* a page's address and an id that it had -> struct str, the new id */
    struct table source_offers; /* a page's address and an extension -> whether it links to that */
    struct table candidates;    /* of the search that is under way; see ranking.c */
    struct table hosts;         /* a host's name -> struct web_host */
    struct reread reread;       /* the page in which a link's text was last sought */
    const struct node *reread_file;
    struct arena arena;
};

/* A link that is to be searched for. */
struct link_search {
    struct outcome *outcome;
    const struct node *page; /* where its text can be read, with `line`; may be NULL */
    uint32_t line;
    struct web_host *host; /* NULL unless it ends on the web */
    bool lacks_page, is_done;
    bool is_left; /* it has a certain fix, which only remains to be fetched */
};

/* How far a search on the web goes. A host's links all go one step before any goes the next. */
enum search_depth {
    DEPTH_INDEX,    /* it only finds the link's inventory */
    DEPTH_VERSIONS, /* it tries good clues from that, and from the site's other versions */
    DEPTH_ALL,
};

/* The link's page as an earlier build had it. */
struct former_page {
    const struct place_list *places; /* its ids; NULL if no such build is known */
    struct index_view view;          /* of another version on the web */
    bool is_proof;                   /* it is an older version of the very site */
};

struct search {
    struct searcher *searcher;
    struct arena *arena;
    struct str href;
    struct url base; /* what the link is resolved against */
    struct target start;
    struct verdict verdict;
    struct str id; /* the fragment that is wanted, decoded */
    struct index_view view;
    struct former_page former;
    const struct link_search *link; /* may be NULL */
    struct web_host *host;          /* likewise */
    enum search_depth depth;

    struct target proposed; /* the last link that was judged, and its verdict */
    struct verdict tried;
    bool pending; /* it waits for the network */
    bool found;
    bool is_held_back; /* the result was not fetched, as its host has had its share of requests */
    const struct search *second; /* with another result, which is about as likely; or NULL */
    struct target result;
    const struct inventory_object *object; /* the result's row in an inventory, or NULL */
    struct str new_href; /* if it is empty, the result is written in the style of the link */
    struct str reason;
    enum confidence confidence;
};

struct searcher searcher_new(struct checker *checker, struct builds *builds);
void searcher_free(struct searcher *searcher);
/* Frees the indexes, which may be as large as the site. A later search would make them anew. */
void searcher_drop_indexes(struct searcher *searcher);
/* Lets later searches know which headings of a page were reworded since its earlier version. */
void searcher_compare_page(struct searcher *searcher, const struct page *old,
                           const struct page *new);
/* Gives the links that --replace has a usable line for their suggestions, and marks them explained.
 */
void searcher_replace(struct searcher *searcher, struct findings *findings,
                      struct progress *progress);

/* A search for a broken link that has a `ref`. It lives in `scratch`. */
struct search search_new(struct searcher *searcher, struct arena *scratch,
                         const struct outcome *link);
/* The same, with what is known of the link's place and host. */
struct search search_for(struct searcher *searcher, struct arena *scratch,
                         const struct link_search *link);
/* For a task of web_settle(). */
void search_run(struct search *search);
/* The part of that which fetches inventories, as far as the search's depth allows. */
void search_prepare(struct search *search);
/* The part of that which looks for the page or anchor that the link names. */
void search_target(struct search *search);
/* The result of a search that has found one. */
struct suggestion *search_suggestion(const struct search *search, struct arena *arena);

/* Gives a link the result of its search, if there is one. */
void search_keep(const struct search *search, struct arena *arena, struct outcome *link);
/* The text of the link, or "". */
struct str search_link_text(struct search *search);
/* Whether a URL holds a --header value, as one that a server redirects to may. No search starts
 * from such a one, or ends at it. */
bool searcher_sees_secret(const struct searcher *searcher, struct arena *scratch,
                          const struct target *target);
/* Whether a target may be requested for a link. The user who maps a link's site has chosen not to
 * ask the real one, and what went through a proxy does not lead round it. */
bool search_may_ask(const struct search *search, const struct target *target);

/* Whether a link with this verdict is good enough to be suggested. */
bool search_checks_out(const struct verdict *verdict);
/* Ends the search with a result that needs no more checking. Always true. */
bool search_conclude(struct search *search, const struct target *result, enum confidence confidence,
                     struct str reason);

/* For the rules. Each is true if the search is over, with a result or as pending. */
bool search_propose_link(struct search *search, const struct url *base, struct str href,
                         enum confidence confidence, struct str reason);
/* `page` is a path in the view's index. */
bool search_propose(struct search *search, struct str page, struct str id,
                    enum confidence confidence, struct str reason);
/* For a link whose page is there. */
bool search_propose_on_page(struct search *search, struct str id, enum confidence confidence,
                            struct str reason);

/* Lowers the confidence in a place that lies under `root`, unless the link does so itself. A
 * redirect may lead to another version of a site, or to another owner's. */
enum confidence search_confidence_under(const struct search *search, const struct url *root,
                                        enum confidence confidence);

/* Whether the link leads into viewcode's listings, whose paths and ids are Python's own names. */
static inline bool search_is_in_listing(const struct search *search)
{
    return str_starts(search->view.path, "_modules/") ||
           str_contains(search->verdict.end.url.path, "/_modules/");
}

/* The id as Docutils would have made it of a title, or else the id itself. */
struct str search_plain_id(const struct search *search);

bool search_replacement(struct search *search);
/* For a link that has a mistyped or missing scheme, stray signs around it, or two '#'. */
bool search_href(struct search *search);
bool search_stray_ending(struct search *search);
/* For the headings that searcher_compare_page() has found. */
bool search_reworded_heading(struct search *search);
bool search_moved_anchor(struct search *search);
/* Looks for the id, differently spelled, in the page that the verdict came to. */
bool search_misspelled_anchor(struct search *search);
/* These give their evidence to the ranking: from the index in view, and from the rest of the web.
 */
void search_gather_pages(struct search *search);
void search_gather_web(struct search *search);
/* Sets search->former, if another version on the web lists the link. */
void search_find_former(struct search *search);
/* Where the index in view has the label or object that the link's fragment named in the former
 * page; or NULL. */
const struct inventory_object *search_follow_fragment(struct search *search);

/* How many slips to allow in a name. Short names lie too close together for any. */
static inline size_t search_edits_allowed(struct str name)
{
    return name.size >= 12 ? 2 : name.size >= 5 ? 1 : 0;
}

#endif
