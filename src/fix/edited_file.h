/* A source file with its edits made, line by line. */
#ifndef FIX_EDITED_FILE_H
#define FIX_EDITED_FILE_H

#include "base/array.h"
#include "base/str.h"

/* Lines end at LF, as they do for git, and include it. An empty `new` removes the line. */
struct diff_line {
    struct str old, new;
};

typedef ARRAY(struct diff_line) diff_lines;

struct edited_file {
    struct str real_path;
    struct str path;      /* from the working folder */
    struct str old_bytes; /* as they were read */
    diff_lines lines;     /* in UTF-8, without a byte order mark */
    bool lines_are_tied;  /* some changed lines are right only together */
    bool has_products;    /* it is a catalog whose .pot or .mo file git tracks */
    size_t group;         /* the same for files that are right only together */
    size_t link_count;
};

#endif
