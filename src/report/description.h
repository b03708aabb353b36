/* A cause as the reports tell it: what is wrong, what to do, and a few places that show it. */
#ifndef REPORT_DESCRIPTION_H
#define REPORT_DESCRIPTION_H

#include "base/json.h"
#include "causes/causes.h"

/* The findings of one version of a site. A finding counts in each version that has one of its
 * links. */
struct version_total {
    const struct version *version;
    size_t counts[SEVERITY_COUNT];
    const struct finding *last; /* that was counted */
};

/* The newest comes first. */
struct version_totals {
    struct version_total *items;
    size_t count;
};

/* Of the versions that have a cause; or, if that is NULL, of all, with findings or without. Empty
 * unless the tree has several builds. */
struct version_totals versions_count(struct arena *arena, const struct findings *findings,
                                     const struct cause *cause);

/* "v2.1" or "archive/v1.0"; and "." for the root. */
struct str version_name(const struct version *version);
/* The same for people, with "the root" spelled out. */
struct str version_label(const struct version *version);
/* "main, v2.1 to v2.9 and 3 more", in a line's worth unless `is_whole`. */
struct str versions_list(struct arena *arena, struct version_totals totals, bool is_whole);
json_t *version_as_json(const struct version_total *total);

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
    size_t places, lines; /* of the links in the pages; and less those that repeat a line */
    struct version_totals versions; /* those that have it; none unless the site has several */
    struct example *examples;       /* in the arena; the first is the cause's lead */
    size_t example_count;
};

/* `was_repaired` says that --repair has run, and so is no remedy. With `wants_all`, each line is an
 * example. */
struct description description_of(struct arena *arena, const struct findings *findings,
                                  const struct cause *cause, bool was_repaired, bool wants_all);

/* The sentence as one text. */
struct str description_sentence(struct arena *arena, const struct description *description);
/* Adds "607 errors in 1,213 places". */
void description_add_count(struct buffer *out, const struct description *description);

#endif
