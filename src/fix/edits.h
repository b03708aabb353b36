/* The edits of the sources that the certain suggestions call for, as data. patch.h shows them and
 * apply.h makes them. For the main thread. */
#ifndef FIX_EDITS_H
#define FIX_EDITS_H

#include "check/findings.h"
#include "fix/edited_file.h"
#include "trace/place.h"
#include "trace/tracer.h"

/* A link that has a certain fix, and no edit. */
struct left_link {
    struct str path, href;
    uint32_t line;      /* 0 if it is not known */
    const char *reason; /* what to do follows a semicolon, unless that is to edit by hand */
};

struct edits {
    ARRAY(struct edited_file) files; /* by group, and then by path */
    ARRAY(struct left_link) left;
    struct table places; /* the addresses of those whose links are edited */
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

/* The end of the group that starts at a file. */
static inline const struct edited_file *edits_group_end(const struct edits *edits,
                                                        const struct edited_file *first)
{
    const struct edited_file *end = first;
    while (end < edits->files.items + edits->files.count && end->group == first->group)
        end++;
    return end;
}

#endif
