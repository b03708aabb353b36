/* What the user said of the sources. */
#ifndef TRACE_SETTINGS_H
#define TRACE_SETTINGS_H

#include "base/table.h"

struct source_settings {
    const char *source_folder;  /* or NULL */
    const char *project_folder; /* or NULL */
    const char *built_folder;
    struct tree *tree; /* of that folder; or NULL */
    struct builds *builds;
    const struct table *own_files; /* the real paths of the reports and the like */
    size_t jobs;                   /* the most threads to use; at least 1 */
    bool wants_edits;              /* --fix or a patch */
    bool quiet, verbose;
};

#endif
