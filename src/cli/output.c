#include "cli/output.h"

#include "base/log.h"
#include "platform/platform.h"

static bool wants_color(const struct settings *settings, const struct output *output)
{
    const char *no_color = getenv("NO_COLOR");
    if (settings->color != COLOR_AUTO)
        return settings->color == COLOR_ALWAYS;
    return !output->file && platform_terminal_width(STANDARD_OUTPUT) && !(no_color && *no_color) &&
           !str_is(str_from(getenv("TERM")), "dumb");
}

bool output_write(const struct settings *settings, const struct source_settings *sources,
                  const struct result *result)
{
    bool written = true;
    ARRAY_EACH (output, &settings->reports) {
        struct report report = {
            .result = result,
            .folder = settings->folder ? settings->folder : ".",
            .sources = sources,
            .site_url = settings->site_url,
            .file = output->file,
            .strict = settings->strict,
            .color = wants_color(settings, output),
            .verbose = settings->verbose,
            .quiet = settings->quiet,
        };
        written = report_write(report, output->format) && written;
    }
    if (settings->output.file && !settings->quiet && platform_terminal_width(STANDARD_ERROR)) {
        struct buffer summary = {0};
        report_add_summary(result, &summary);
        log_note("%.*s", STR_ARG(buffer_str(&summary)));
        buffer_free(&summary);
    }
    return written;
}
