/* The edits of the sources that the certain suggestions call for, as data. patch.c shows them and
 * apply.c makes them. For the main thread. */
#ifndef FIX_EDITS_H
#define FIX_EDITS_H

#include "fix/plan.h"

/* A link that has a certain fix, and no edit. */
struct left_link {
    struct str path, href;
    uint32_t line;      /* 0 if it is not known */
    const char *reason; /* what to do follows a semicolon, unless that is to edit by hand */
};

/* Files whose edits are right only together, in the order of their paths. */
typedef ARRAY(struct planned_file *) file_group;

struct edits {
    struct table files;  /* all that were read: a real path -> struct planned_file */
    struct table groups; /* the values are of file_group */
    ARRAY(struct left_link) left;
    struct table places; /* the set of the source_place pointers whose links are edited */
    size_t made_count;   /* occurrences with a certain fix that a generator wrote */
    struct arena arena;
};

/* Reads the files, and changes none. It may fetch an inventory. */
struct edits edits_plan(const struct findings *findings, struct checker *checker,
                        struct tracer *tracer);

/* Whether --fix makes the certain fix of the link at a place, which may be NULL. */
static inline bool edits_mend(const struct edits *edits, const struct source_place *place)
{
    return table_find(&edits->places, TABLE_KEY(place));
}

/* Says on standard error what is left, and why. */
void edits_note_left(const struct edits *edits, const struct source_settings *settings);
void edits_free(struct edits *edits);

/* --fix. Writes each group of files whole or not at all, and only if they are still as they were
 * read. False if one could not be written; it logs why. */
bool apply_edits(const struct edits *edits, bool quiet);

/* Shows the edits as a diff that git can apply in the working folder. */
void patch_write(const struct edits *edits, const struct source_settings *settings,
                 struct buffer *out);

#endif
