/* Where in the sources a link was written. */
#ifndef TRACE_PLACE_H
#define TRACE_PLACE_H

#include "base/str.h"

struct source_place {
    struct str file;         /* from the source folder, with "../" where it lies outside */
    struct str path;         /* by which the user can open it */
    uint32_t line;           /* 0 if it is not known */
    bool is_copy;            /* in _sources, so not the file to edit */
    const struct spot *spot; /* the link's bytes; NULL if they are not known */
    bool is_in_code;         /* in a string or a comment that no page shows, so only a warning */

    /* The line of conf.py that makes this link and others like it, which may be this very place;
     * or NULL. All the links of one setting have the same pointer. */
    const struct source_place *setting;
    struct str setting_name; /* of such a line: "extlinks['issue']" or "rst_epilog" */

    bool is_editable; /* the verdict of fix/edits.c: --fix makes the link's certain fix */
};

#endif
