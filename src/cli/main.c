/* The command line. */
#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/path.h"
#include "cli/config.h"
#include "cli/options.h"
#include "cli/run.h"

#include <errno.h>
#include <getopt.h>

typedef ARRAY(struct assignment) assignment_array;

static const struct provenance command_line = {.folder = {"", 0}};

/* getopt_long's code for an option that has no letter is its row plus this. */
enum {
    FIRST_CODE = 256,
    OPERAND = 1
};

static int code_of(const struct option_spec *spec)
{
    return spec->letter ? spec->letter : FIRST_CODE + (int)(spec - option_specs);
}

static const struct option_spec *spec_of(int code)
{
    for (const struct option_spec *spec = option_specs; spec->name; spec++)
        if (code_of(spec) == code)
            return spec;
    return NULL;
}

/* `word` is the argument that getopt_long has just read. An abbreviation is refused, because a
 * later option could make it ambiguous and so break a script. */
static bool is_understood(struct arena *arena, int code, struct str word)
{
    bool is_long = str_take_prefix(&word, "--");
    struct str name = str_take_until(&word, '=');
    const struct option_spec *spec =
        is_long ? options_find(name) : spec_of(code == '?' || code == ':' ? optopt : code);
    if (!spec && is_long) {
        const char *hint = options_hint(arena, name, "--");
        return log_failure("unknown option '--%.*s'%s", STR_ARG(name),
                           *hint ? hint : "; see --help");
    }
    if (!spec)
        return log_failure("unknown option '-%c'; see --help", optopt);
    if (code == ':')
        return log_failure("--%s needs a value: --%s %s", spec->name, spec->name, spec->argument);
    return code != '?' || log_failure("--%s takes no value", spec->name);
}

static bool add_folder(struct settings *settings, assignment_array *assignments, const char *folder,
                       const char **first)
{
    if (*first)
        return log_failure(
            "one folder at a time: both '%s' and '%s' were given (quote a value that has spaces)",
            *first,
            assignments->items[assignments->count - 1].spec == options_find(STR("header"))
                ? "..."
                : folder);
    *first = folder;
    array_push_in(
        &settings->arena, assignments,
        (struct assignment){settings, options_find(STR("dir")), &command_line, str_from(folder)});
    return true;
}

static bool collect(struct settings *settings, int count, char **arguments,
                    assignment_array *assignments)
{
    ARRAY(struct option) options = {0};
    struct buffer letters = {0};
    /* "-" has operands come in their turn, so that `optind` always names the next argument. */
    buffer_add_text(&letters, "-:");
    for (const struct option_spec *spec = option_specs; spec->name; spec++) {
        array_push_in(&settings->arena, &options,
                      (struct option){spec->name, spec->argument ? required_argument : no_argument,
                                      NULL, code_of(spec)});
        if (spec->letter)
            buffer_format(&letters, "%c%s", spec->letter, spec->argument ? ":" : "");
    }
    array_push_in(&settings->arena, &options, (struct option){0});
    const char *short_options = buffer_finish(&letters, &settings->arena).data, *folder = NULL;

    bool good = true;
    for (int word = optind, code;
         good && (code = getopt_long(count, arguments, short_options, options.items, NULL)) != -1;
         word = optind) {
        if (code == OPERAND)
            good = add_folder(settings, assignments, optarg, &folder);
        else if ((good = is_understood(&settings->arena, code, str_from(arguments[word]))))
            array_push_in(&settings->arena, assignments,
                          (struct assignment){settings, spec_of(code), &command_line,
                                              str_from(optarg ? optarg : "")});
    }
    for (int i = optind; good && i < count; i++)
        good = add_folder(settings, assignments, arguments[i], &folder);
    return good;
}

/* The options that no file may set, and those that say where to look for the file. */
static bool is_early(const struct option_spec *spec)
{
    return spec->trust == TRUST_COMMAND_LINE || str_in_list(str_from(spec->name), "dir source-dir");
}

/* The first `defaults` are applied only before the file, so that it overrides them. */
static bool apply(const assignment_array *assignments, size_t defaults, bool before_file)
{
    ARRAY_EACH (assignment, assignments) {
        bool is_default = (size_t)(assignment - assignments->items) < defaults;
        if (before_file ? !is_default && !is_early(assignment->spec) : is_default)
            continue;
        const char *problem = assignment->spec->set(assignment);
        if (problem)
            return log_failure("--%s: %s", assignment->spec->name, problem);
    }
    return true;
}

/* Applies the configuration file and then the command line, so that the latter wins. It logs why it
 * failed. */
static bool arguments_read(struct settings *settings, int count, char **arguments)
{
    assignment_array assignments = {0};
    bool good = collect(settings, count, arguments, &assignments) &&
                apply(&assignments, settings->default_count, true);
    if (good && settings->config && settings->no_config)
        good = log_failure("--config and --no-config contradict each other");
    if (good && !settings->help && !settings->version)
        good = (settings->no_config || config_load(settings)) &&
               apply(&assignments, settings->default_count, false) && settings_finish(settings);
    return good;
}

/* The program is in bin/, or in a wheel in libexec/anchorwatch/. An installation may have moved. */
static void add_place_of_manuals(struct arena *arena, struct buffer *text)
{
    static const char *const places[] = {"../share/doc/anchorwatch", "../../share/doc/anchorwatch"};
    struct str own = path_folder(arena_take(arena, platform_program_path())), found = STR("");
    for (size_t i = 0; own.size && !found.size && i < COUNT_OF(places); i++)
        found = path_real(arena, path_join(arena, own, str_from(places[i])).data);
    if (found.size)
        buffer_format(text, "The guide and the manuals are in %s\n", found.data);
}

static enum exit_code print_about(struct settings *settings)
{
    SCOPED(buffer) text = {0};
    if (settings->help) {
        options_add_help(&text);
        add_place_of_manuals(&settings->arena, &text);
    } else {
        buffer_add_text(&text, "anchorwatch " PACKAGE_VERSION "\n");
    }
    int error = platform_write(STANDARD_OUTPUT, text.data, text.size);
    if (error && error != EPIPE)
        log_error("cannot write to standard output: %s", file_error(error));
    return error ? EXIT_TROUBLE : EXIT_CLEAN;
}

int main(int count, char **arguments)
{
    platform_start(arguments, interrupt_request);
    SCOPED(settings) settings;
    settings_init(&settings);
    if (!arguments_read(&settings, count, arguments))
        return EXIT_TROUBLE;
    return (int)(settings.help || settings.version ? print_about(&settings) : run_check(&settings));
}
