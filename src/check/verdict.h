/* What a reader who follows one link would meet. Its texts live in the arena that was given. */
#ifndef CHECK_VERDICT_H
#define CHECK_VERDICT_H

#include "check/kind.h"
#include "site/site.h"

enum verdict_state {
    VERDICT_GOOD,
    VERDICT_REPORTED, /* not good, but the cause is another link's finding */
    VERDICT_SKIPPED,
    VERDICT_PENDING, /* ask again after web_fetch() */
    VERDICT_BROKEN,
};

struct verdict {
    enum verdict_state state;
    enum skip skip;

    enum kind kind;
    struct str name; /* the finding's target */
    struct str message;
    int status;

    struct target end; /* where stubs and redirects lead, with the fragment that applies there */
    const struct page *page; /* the page at that end, if its ids were looked at */
    bool end_is_exact;       /* for KIND_MOVED: the end is the same page at a new address */
    bool fragment_unchecked;
    bool unfinished; /* the run ended before it could tell */
};

static inline void verdict_break(struct verdict *verdict, enum kind kind, struct str name,
                                 struct str message)
{
    verdict->state = VERDICT_BROKEN;
    verdict->kind = kind;
    verdict->name = name;
    verdict->message = message;
}

static inline void verdict_skip(struct verdict *verdict, enum skip reason)
{
    verdict->state = VERDICT_SKIPPED;
    verdict->skip = reason;
    verdict->unfinished = reason == SKIP_NO_NETWORK || reason == SKIP_INTERRUPTED;
}

#endif
