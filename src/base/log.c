#include "base/log.h"

#include "base/clock.h"
#include "base/url.h"
#include "base/utf8.h"
#include "platform/platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void log_line(enum log_level level, const char *format, ...)
{
    static const char *const labels[] = {
        [LOG_NOTE] = "", [LOG_WARNING] = "warning: ", [LOG_ERROR] = "error: "};
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);

    SCOPED(arena) arena = {0};
    SCOPED(buffer) line = {0};
    buffer_format(&line, "anchorwatch: %s", labels[level]);
    utf8_add_visible(&line, password_hide_in_text(&arena, str_from(text)));
    buffer_add_char(&line, '\n');
    platform_write(STANDARD_ERROR, line.data, line.size);
}

#define ERASE_LINE "\r\033[K"

static const double first_delay = 0.5, redraw_delay = 0.1;

void progress_start(struct progress *progress)
{
    progress->enabled =
        platform_terminal_width(STANDARD_ERROR) && !str_is(str_from(getenv("TERM")), "dumb");
    progress->due = clock_now() + first_delay;
}

bool progress_is_due(const struct progress *progress)
{
    return progress->enabled && clock_now() >= progress->due;
}

void progress_show(struct progress *progress, size_t done, size_t total, const char *noun,
                   struct str detail)
{
    SCOPED(buffer) line = {0};
    buffer_add_text(&line, ERASE_LINE);
    buffer_add_number(&line, done);
    buffer_add_text(&line, " of ");
    buffer_add_count(&line, total, noun);
    utf8_add_visible(&line, detail);
    size_t width = strlen(ERASE_LINE) + platform_terminal_width(STANDARD_ERROR) - 1;
    platform_write(STANDARD_ERROR, line.data, utf8_head(buffer_str(&line), width).size);
    progress->shown = true;
    progress->due = clock_now() + redraw_delay;
}

void progress_clear(struct progress *progress)
{
    if (progress->shown)
        platform_write(STANDARD_ERROR, ERASE_LINE, strlen(ERASE_LINE));
    progress->shown = false;
}
