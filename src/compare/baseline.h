/* The findings that a team has accepted for now, as a sorted text file. anchorwatch(1) gives the
 * format. A zeroed baseline is empty. */
#ifndef COMPARE_BASELINE_H
#define COMPARE_BASELINE_H

#include "check/findings.h"

#define BASELINE_SIGNATURE "# anchorwatch baseline, format "

struct baseline_entry {
    enum kind kind;
    bool in_content;
    struct str target;
    struct str place; /* the page, or outside content the href */
    bool is_found;    /* this run has a finding that the entry covers */
    bool is_unproven; /* this run could not show that its link is good or gone */
};

struct baseline {
    struct arena arena;
    ARRAY(struct baseline_entry) entries;
    /* The files that were there, and have the name of one that the theme's links missed. The same
     * href may have led to them from other folders. */
    ARRAY(struct str) present;
};

static inline bool baseline_entry_is_fixed(const struct baseline_entry *entry)
{
    return !entry->is_found && !entry->is_unproven;
}

/* Gives NULL, or what is wrong and in *line where. */
const char *baseline_parse(struct baseline *baseline, struct str bytes, size_t *line);
/* Reads the baseline of a run; either path may be NULL. A file that is about to be renewed is read
 * in place of the other: it must be ours, and what the run does not check is carried over from it.
 * This and the next log why they failed. */
bool baseline_open(struct baseline *baseline, const char *path, const char *path_to_renew);
bool baseline_save(const struct baseline *baseline, const char *path);

/* Keeps the unproven entries, and replaces the others with the findings. `tree` may be NULL. */
void baseline_renew(struct baseline *baseline, const struct findings *findings,
                    const struct tree *tree);
void baseline_write(const struct baseline *baseline, struct buffer *out);

#endif
