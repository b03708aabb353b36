/* Chooses, among the places that could have made a link, the one that fits its context in the page.
 * If none fits, or two on different lines fit alike, none is chosen. */
#ifndef TRACE_CHOICE_H
#define TRACE_CHOICE_H

#include "trace/page_context.h"
#include "trace/uses.h"

enum candidate_trait {
    CANDIDATE_IS_OWN = 1 << 0,  /* in the page's source, or in what that includes */
    CANDIDATE_IS_SURE = 1 << 1, /* it gives this very href; otherwise it is only a part of it */
};

struct choice {
    const struct link_context *context;
    struct str href;
    struct arena *scratch;

    struct use best;
    unsigned traits;           /* the best one's */
    unsigned score, runner_up; /* 0 if there is none. The runner-up is on another line */
    bool shares_line;          /* with another that fits as well */
};

struct choice choice_new(const struct link_context *context, struct str href,
                         struct arena *scratch);
void choice_consider(struct choice *choice, const struct use *use, unsigned traits);
/* Whether the words allow a place that something else speaks for. */
bool choice_may_be(const struct choice *choice, const struct use *use);
/* NULL if there is no clear best. */
const struct use *choice_result(const struct choice *choice);

/* How many names two dotted names have in common at their ends. */
size_t choice_count_shared_names(struct str a, struct str b);

#endif
