/* What goes to standard error: diagnostics, one line each, and the progress line. Names from a site
 * are safe to pass: control characters are made visible and passwords in URLs are hidden. Any
 * thread may log. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/arena.h"

enum log_level {
    LOG_NOTE,
    LOG_WARNING,
    LOG_ERROR
};

void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

#define log_note(...) log_line(LOG_NOTE, __VA_ARGS__)
#define log_warning(...) log_line(LOG_WARNING, __VA_ARGS__)
#define log_error(...) log_line(LOG_ERROR, __VA_ARGS__)
/* Logs an error and is false, for `return log_failure(...)`. */
#define log_failure(...) (log_error(__VA_ARGS__), false)

/* One line on a terminal that says how far a long run is. It appears only after a while, so a
 * quick run shows nothing. A zeroed one is silent. Only the main thread may use it. */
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
