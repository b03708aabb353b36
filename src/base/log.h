/* Diagnostics on standard error, one line each. Names from a site are safe to pass: control
 * characters are made visible and passwords in URLs are hidden. Any thread may call these. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/memory.h"

#include <stdbool.h>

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

#endif
