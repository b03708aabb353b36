/* The sentences and remedies of causes/rules.c that depend on the findings. */
#ifndef CAUSES_WORDING_H
#define CAUSES_WORDING_H

#include "causes/cause.h"

/* What is wrong. It may hold text from the site. */
typedef struct str cause_teller(struct arena *arena, const struct cause *cause,
                                const struct findings *all);
cause_teller tell_failure, tell_leftovers, tell_lost_anchors, tell_maker, tell_rewrite,
    tell_setting;

/* What to do, or NULL. */
typedef const char *cause_adviser(const struct cause *cause);
cause_adviser advise_on_canonical, advise_on_depth, advise_on_failure, advise_on_folder,
    advise_on_setting;

/* In a sentence, "{message}" stands for what is wrong with the cause's first finding, and "{links}"
 * for the links of its maker. */
struct str wording_fill(struct arena *arena, const char *sentence, const struct cause *cause);

#endif
