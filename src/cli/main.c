#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/run.h"

#include <errno.h>

/* The program is in bin/, or in a wheel in libexec/anchorwatch/. An installation may have moved. */
static void add_place_of_manuals(struct buffer *text)
{
    static const char *const places[] = {"../share/doc/anchorwatch", "../../share/doc/anchorwatch"};
    struct arena arena = {0};
    struct str own = path_folder(arena_take(&arena, platform_program_path())), found = STR("");
    for (size_t i = 0; own.size && !found.size && i < COUNT_OF(places); i++)
        found = path_real(&arena, path_join(&arena, own, str_from(places[i])).data);
    if (found.size)
        buffer_format(text, "The guide and the manuals are in %s\n", found.data);
    arena_free(&arena);
}

static enum exit_code print_about(const struct settings *settings)
{
    struct buffer text = {0};
    if (settings->help) {
        options_add_help(&text);
        add_place_of_manuals(&text);
    } else {
        buffer_add_text(&text, "anchorwatch " PACKAGE_VERSION "\n");
    }
    int error = file_write_descriptor(STANDARD_OUTPUT, buffer_str(&text));
    buffer_free(&text);
    if (error && error != EPIPE)
        log_error("cannot write to standard output: %s", file_error(error));
    return error ? EXIT_TROUBLE : EXIT_CLEAN;
}

int main(int count, char **arguments)
{
    platform_start(arguments, interrupt_request);
    struct settings settings;
    settings_init(&settings);
    enum exit_code code = EXIT_TROUBLE;
    if (arguments_read(&settings, count, arguments))
        code = settings.help || settings.version ? print_about(&settings) : run_check(&settings);
    settings_free(&settings);
    return (int)code;
}
