#include "base/progress.h"

#include "base/clock.h"
#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static const double first_delay = 0.5, redraw_delay = 0.1;

void progress_start(struct progress *progress)
{
    progress->enabled = isatty(STDERR_FILENO) && !str_is(str_from(getenv("TERM")), "dumb");
    progress->due = clock_now() + first_delay;
}

bool progress_is_due(const struct progress *progress)
{
    return progress->enabled && clock_now() >= progress->due;
}

static size_t terminal_width(void)
{
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
}

void progress_show(struct progress *progress, size_t done, size_t total, const char *noun,
                   struct str detail)
{
    struct buffer line = {0};
    buffer_add_number(&line, done);
    buffer_add_text(&line, " of ");
    buffer_add_count(&line, total, noun);
    utf8_add_visible(&line, detail);
    struct str fitting = utf8_head(buffer_str(&line), terminal_width() - 1);
    fprintf(stderr, ERASE_LINE "%.*s", STR_ARG(fitting));
    buffer_free(&line);
    progress->shown = true;
    progress->due = clock_now() + redraw_delay;
}

void progress_clear(struct progress *progress)
{
    if (progress->shown)
        fputs(ERASE_LINE, stderr);
    progress->shown = false;
}
