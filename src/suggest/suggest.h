/* Finds what the broken links should be. It changes no finding: the advice is attached afterwards.
 * For the main thread. */
#ifndef SUGGEST_SUGGEST_H
#define SUGGEST_SUGGEST_H

#include "suggest/moves.h"

struct suggest_input {
    const struct findings *findings; /* with their makers known */
    struct checker *checker;
    const struct replacements *replacements;
    const struct snapshot *against;
    const old_addresses *lost;
    struct progress *progress;
    bool is_for_repair; /* then only the links that --repair may rewrite are searched for */
    bool quiet;
};

/* Does all that reads the occurrences. */
struct suggester *suggester_start(struct suggest_input input);
/* Does the rest, while another thread may write to the occurrences. The list is the suggester's. */
struct advice_list *suggester_run(struct suggester *suggester);
/* Logs what may have cost suggestions, unless they were for --repair, and frees the suggester. */
void suggester_finish(struct suggester *suggester);

/* Gives the links these suggestions, in place of any earlier ones. The findings then own them. */
void advice_attach(struct advice_list *advice, struct findings *findings);

#endif
