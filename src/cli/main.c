#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/run.h"

#include <errno.h>
#include <locale.h>

static enum exit_code print_about(const struct settings *settings)
{
    struct buffer text = {0};
    if (settings->help)
        options_add_help(&text);
    else
        buffer_add_text(&text, "anchorwatch " PACKAGE_VERSION "\n");
    int error = file_write_descriptor(STANDARD_OUTPUT, buffer_str(&text));
    buffer_free(&text);
    if (error && error != EPIPE)
        log_error("cannot write to standard output: %s", file_error(error));
    return error ? EXIT_TROUBLE : EXIT_CLEAN;
}

int main(int count, char **arguments)
{
    platform_start(interrupt_request);
    struct settings settings;
    settings_init(&settings);
    enum exit_code code = EXIT_TROUBLE;
    if (arguments_read(&settings, count, arguments)) {
        /* libcurl converts international host names from the locale's encoding, and ours are UTF-8.
         */
        if (!settings.offline && !setlocale(LC_CTYPE, "C.UTF-8"))
            setlocale(LC_CTYPE, "en_US.UTF-8");
        code = settings.help || settings.version ? print_about(&settings) : run_check(&settings);
    }
    settings_free(&settings);
    return (int)code;
}
