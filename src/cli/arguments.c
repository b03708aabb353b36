#include "cli/arguments.h"

#include "base/log.h"
#include "cli/config.h"

#include <getopt.h>

typedef ARRAY(struct assignment) assignment_array;

static const struct provenance command_line = {{"", 0}, false};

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
    array_push(assignments, (struct assignment){settings, options_find(STR("dir")), &command_line,
                                                str_from(folder)});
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
        array_push(&options,
                   (struct option){spec->name, spec->argument ? required_argument : no_argument,
                                   NULL, code_of(spec)});
        if (spec->letter)
            buffer_format(&letters, "%c%s", spec->letter, spec->argument ? ":" : "");
    }
    array_push(&options, (struct option){0});
    const char *short_options = buffer_finish(&letters, &settings->arena).data, *folder = NULL;

    bool good = true;
    for (int word = optind, code;
         good && (code = getopt_long(count, arguments, short_options, options.items, NULL)) != -1;
         word = optind) {
        if (code == OPERAND)
            good = add_folder(settings, assignments, optarg, &folder);
        else if ((good = is_understood(&settings->arena, code, str_from(arguments[word]))))
            array_push(assignments, (struct assignment){settings, spec_of(code), &command_line,
                                                        str_from(optarg ? optarg : "")});
    }
    for (int i = optind; good && i < count; i++)
        good = add_folder(settings, assignments, arguments[i], &folder);
    array_free(&options);
    return good;
}

static bool apply(const assignment_array *assignments, bool only_early)
{
    ARRAY_EACH (assignment, assignments) {
        if (only_early && assignment->spec->trust != TRUST_COMMAND_LINE)
            continue;
        const char *problem = assignment->spec->set(assignment);
        if (problem)
            return log_failure("--%s: %s", assignment->spec->name, problem);
    }
    return true;
}

bool arguments_read(struct settings *settings, int count, char **arguments)
{
    assignment_array assignments = {0};
    /* The options that no file may set include those that say which file to read. */
    bool good = collect(settings, count, arguments, &assignments) && apply(&assignments, true);
    if (good && settings->config && settings->no_config)
        good = log_failure("--config and --no-config contradict each other");
    if (good && !settings->help && !settings->version)
        good = (settings->no_config || config_load(settings)) && apply(&assignments, false) &&
               settings_finish(settings);
    array_free(&assignments);
    return good;
}
