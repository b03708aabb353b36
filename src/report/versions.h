/* How the findings are spread over the versions of a site. */
#ifndef REPORT_VERSIONS_H
#define REPORT_VERSIONS_H

#include "base/json.h"
#include "causes/causes.h"

/* A finding counts in each version that has one of its links. */
struct version_total {
    const struct version *version;
    size_t counts[SEVERITY_COUNT];
};

/* The newest comes first. */
struct version_totals {
    struct version_total *items;
    size_t count;
};

/* Of all versions, with findings or without. Empty unless the tree has several builds. */
struct version_totals versions_of_site(struct arena *arena, const struct findings *findings);
/* Of those versions that have a cause. Likewise empty. */
struct version_totals versions_of_cause(struct arena *arena, const struct findings *findings,
                                        const struct cause *cause);

/* "v2.1" or "archive/v1.0"; and "." for the root. */
struct str version_name(const struct version *version);
/* The same for people, with "the root" spelled out. */
struct str version_label(const struct version *version);
/* "main, v2.1 to v2.9 and 3 more", in a line's worth unless `is_whole`. */
struct str versions_list(struct arena *arena, struct version_totals totals, bool is_whole);
json_t *version_as_json(const struct version_total *total);

#endif
