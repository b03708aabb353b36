/* A cause as the reports tell it: what is wrong, what to do, and a few places that show it. */
#ifndef REPORT_DESCRIPTION_H
#define REPORT_DESCRIPTION_H

#include "causes/causes.h"
#include "fix/aliases.h"
#include "report/versions.h"

struct example {
    const struct finding *finding;
    const struct occurrence *occurrence;
};

struct description {
    /* The sentence is `what`, and then `subject` after a colon if there is one. Both may hold text
     * from the site. */
    struct str what, subject;
    struct str remedy;             /* a sentence of our own words; may be empty */
    bool remedy_is_plain;          /* it says no more than the place and its suggestion do */
    size_t counts[SEVERITY_COUNT]; /* of findings */
    size_t places;
    struct version_totals versions; /* those that have it; none unless the site has several */
    struct example *examples;       /* in the arena; the first is the cause's lead */
    size_t example_count;
};

/* `was_repaired` says that --repair has run, and so is no remedy. */
struct description description_of(struct arena *arena, const struct findings *findings,
                                  const struct cause *cause, const struct aliases *aliases,
                                  bool was_repaired);

/* The sentence as one text. */
struct str description_sentence(struct arena *arena, const struct description *description);
/* Adds "607 errors in 1,213 places". */
void description_add_count(struct buffer *out, const struct description *description);

#endif
