/* One line on a terminal that says how far a long run is. It appears only after a while, so a
 * quick run shows nothing. A zeroed one is silent. Only the main thread may use it. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/str.h"

struct progress {
    bool enabled;
    bool shown;
    double due; /* when to draw next */
};

/* Enables the line if standard error is a terminal. */
void progress_start(struct progress *progress);
bool progress_is_due(const struct progress *progress);
/* Draws "12 of 400 pages", and the detail after it. */
void progress_show(struct progress *progress, size_t done, size_t total, const char *noun,
                   struct str detail);
void progress_clear(struct progress *progress);

#endif
