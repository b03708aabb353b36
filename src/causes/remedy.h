/* What to do about a cause, or who can do something where its authors cannot. */
#ifndef CAUSES_REMEDY_H
#define CAUSES_REMEDY_H

#include "causes/causes.h"

struct remedy {
    struct str text; /* our own words, but for an escaped host name; may be empty */
    bool is_plain;   /* it says no more than the place and its suggestion do */
};

/* `repairable` is how many of the cause's findings --repair would mend. */
struct remedy remedy_of(struct arena *arena, const struct cause *cause, size_t repairable);

#endif
