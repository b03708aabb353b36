/* The findings that a team has accepted for now, as a sorted text file. anchorwatch(1) gives the
 * format. A zeroed baseline is empty. */
#ifndef CHECK_BASELINE_H
#define CHECK_BASELINE_H

#include "check/checker.h"
#include "check/findings.h"

#define BASELINE_SIGNATURE "# anchorwatch baseline, format "

struct baseline_entry {
    enum kind kind;
    bool in_content;
    struct str target;
    struct str place; /* the page, or outside content the href */
    bool is_met;      /* by this run, or else out of its sight */
};

struct baseline {
    struct arena arena;
    ARRAY(struct baseline_entry) entries;
};

/* Gives NULL, or what is wrong and in *line where. */
const char *baseline_parse(struct baseline *baseline, struct str bytes, size_t *line);
/* It logs why it failed. */
bool baseline_load(struct baseline *baseline, const char *path);
void baseline_free(struct baseline *baseline);

/* Adds every finding, as met. */
void baseline_add_findings(struct baseline *baseline, const struct findings *findings);
void baseline_write(const struct baseline *baseline, struct buffer *out);

/* Removes the known occurrences from sorted findings, and marks the entries that they meet.
 * Returns how many findings had no others. */
size_t baseline_apply(struct baseline *baseline, struct findings *findings);

/* Whether a run could have found an entry's fault, so that not finding it means it is fixed. */
bool baseline_was_checked(const struct baseline_entry *entry, const struct checker *checker,
                          bool has_compared);

#endif
