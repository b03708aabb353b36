/* The edits of the sources that the certain suggestions call for, as data. patch.h shows them and
 * apply.h makes them. For the main thread. */
#ifndef FIX_EDITS_H
#define FIX_EDITS_H

#include "fix/rewrite.h"
#include "trace/lines.h"

struct edited_file {
    struct str real_path;
    struct str path;       /* from the working folder */
    struct str old_bytes;  /* as they were read */
    struct rewritten text; /* in UTF-8, without a byte order mark */
    size_t link_count;
};

/* A link that has a certain fix, and no edit. */
struct left_link {
    struct str path, href;
    uint32_t line; /* 0 if it is not known */
    const char *reason;
};

struct edits {
    ARRAY(struct edited_file) files; /* by path */
    ARRAY(struct left_link) left;
    size_t made_count; /* occurrences with a certain fix that a generator wrote */
    struct arena arena;
};

/* Reads the files, and changes none. */
struct edits edits_plan(const struct findings *findings, const struct source_settings *settings);
/* Says on standard error what is left, and why. */
void edits_note_left(const struct edits *edits, const struct source_settings *settings);
void edits_free(struct edits *edits);

#endif
