#include "base/log.h"

#include "base/password.h"
#include "base/utf8.h"
#include "platform/platform.h"

#include <stdarg.h>
#include <stdio.h>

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
