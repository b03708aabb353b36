/* What a reader who follows one link would meet. Its texts live in the arena that the judge was
 * given. An outcome is the compact form that is kept. */
#ifndef CHECK_VERDICT_H
#define CHECK_VERDICT_H

#include "check/kind.h"
#include "net/request.h"
#include "site/site.h"

enum link_state {
    LINK_GOOD,
    LINK_REPORTED, /* not good, but the fault is a stub's or a page's, which has its own finding */
    LINK_SKIPPED,
    LINK_PENDING, /* it waits for the network */
    LINK_BROKEN,
};

/* What is asked about a link. */
enum question {
    ASK_THE_FILES = 0,         /* does it work after a clean build, as far as the files can tell? */
    ASK_THE_WEB = 1 << 0,      /* otherwise a link that comes to the web is left pending */
    ASK_OFFLINE = 1 << 1,      /* such a link is skipped, even in a run that has the network */
    ASK_AS_PUBLISHED = 1 << 2, /* leftover pages count as there */
    /* A link has a finding of its own for the fault of a stub or an unreadable page that it leads
     * to. --since needs that, since the page's finding may be known and the link new. */
    ASK_OF_EVERY_LINK = 1 << 3,
};

struct verdict {
    enum link_state state;
    enum skip skip;
    bool fragment_unchecked;

    const struct fault *fault;
    struct str detail; /* for the fault's message */
    struct str blamed; /* the finding's target, if that is not where the link starts */
    enum failure failure;
    int status; /* HTTP's, or 0 */

    bool was_not_requested; /* its page was never asked for */
    bool is_from_cache;     /* an answer on its way was */
    bool is_overdue;        /* and had lapsed, but the run did not get to it */
    bool is_in_grace;       /* it has failed for less than --grace, and so is only a warning */
    int64_t failing_since;  /* a Unix time, or 0 if that is not known */

    struct target end; /* where stubs and redirects lead, with the fragment that applies there */
    const struct page *page; /* the page at that end, if its ids were looked at */
    unsigned hops;           /* how many stubs and redirects were followed */
    bool fragment_replaced;  /* by a redirect's own */
    bool end_is_exact;       /* for KIND_MOVED: the end is a URL that can stand for the link */
};

static inline void verdict_break(struct verdict *verdict, const struct fault *fault)
{
    verdict->state = LINK_BROKEN;
    verdict->fault = fault;
}

static inline void verdict_skip(struct verdict *verdict, enum skip reason)
{
    verdict->state = LINK_SKIPPED;
    verdict->skip = reason;
}

static inline bool verdict_is(const struct verdict *verdict, enum kind kind)
{
    return verdict->state == LINK_BROKEN && verdict->fault->kind == kind;
}

static inline bool verdict_lacks_anchor(const struct verdict *verdict)
{
    return verdict_is(verdict, KIND_MISSING_ANCHOR) ||
           verdict_is(verdict, KIND_MISSING_REMOTE_ANCHOR);
}

static inline bool verdict_is_unfinished(const struct verdict *verdict)
{
    return verdict->state == LINK_SKIPPED
               ? verdict->skip == SKIP_NO_NETWORK || verdict->skip == SKIP_INTERRUPTED
               : verdict->state == LINK_BROKEN && (verdict->fault->traits & FAULT_UNFINISHED);
}

#endif
