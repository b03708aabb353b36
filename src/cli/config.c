#include "cli/config.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/utf8.h"

#include <errno.h>

/* A '#' starts a comment only after a space, since patterns and URLs have it too. Quotes keep
 * everything between them. */
static struct str read_value(struct str text)
{
    char quote = str_at(text, 0);
    if (quote == '"' || quote == '\'') {
        for (size_t end = 1; end < text.size; end++) {
            struct str after =
                text.data[end] == quote ? str_trim_start(str_skip(text, end + 1)) : STR("-");
            if (!after.size || after.data[0] == '#')
                return str_skip(str_head(text, end), 1);
        }
    }
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '#' && (i > 0 ? ascii_is_space(text.data[i - 1])
                                          : text.size == 1 || ascii_is_space(text.data[1])))
            return str_trim(str_head(text, i));
    return text;
}

static const char *parse_line(struct settings *settings, const struct provenance *provenance,
                              struct str line)
{
    struct arena *arena = &settings->arena;
    if (memchr(line.data, '\0', line.size))
        return "this is not a text file in UTF-8";
    str_take_prefix(&line, "--");
    struct str name = str_head(line, str_find_any(line, " \t=:")),
               rest = str_trim(str_skip(line, name.size));
    if (!str_take_prefix(&rest, "=") && str_at(line, name.size) == ':')
        rest = str_skip(rest, 1);
    const struct option_spec *spec = options_find(name);
    if (!spec)
        return arena_format(arena, "unknown option '%.*s'%s", STR_ARG(utf8_head(name, 60)),
                            options_hint(arena, name, ""))
            .data;
    if (spec->trust == TRUST_COMMAND_LINE)
        return arena_format(arena, "'%s' is for the command line only", spec->name).data;
    if (spec->trust == TRUST_NAMED_FILE && provenance->is_untrusted)
        return arena_format(arena,
                            "'%s' is not allowed in a configuration that was found by itself, "
                            "since it may come from "
                            "a stranger's branch; name the file with --config to trust it",
                            spec->name)
            .data;

    struct assignment assignment = {settings, spec, provenance,
                                    arena_copy(arena, read_value(str_trim(rest)))};
    if (spec->argument && !assignment.value.size)
        return arena_format(arena, "'%s' needs a value: %s = %s", spec->name, spec->name,
                            spec->argument)
            .data;
    const char *problem = spec->set(&assignment);
    return problem ? arena_format(arena, "%s: %s", spec->name, problem).data : NULL;
}

const char *config_parse(struct settings *settings, const struct provenance *provenance,
                         struct str bytes, size_t *line)
{
    /* Text that is pasted from a web page may have no-break spaces. */
    struct str text = str_substitute(&settings->arena, charset_read_saved(&settings->arena, bytes),
                                     "\xC2\xA0", " ");
    for (*line = 1; text.size; ++*line) {
        struct str row = str_trim(str_take_line(&text));
        const char *problem =
            row.size && row.data[0] != '#' ? parse_line(settings, provenance, row) : NULL;
        if (problem)
            return problem;
    }
    return NULL;
}

/* Sphinx looks beside conf.py first, and the command in the working folder. */
static const char *find(struct settings *settings)
{
    struct arena *arena = &settings->arena;
    settings_find_conf_folder(settings);
    bool is_for_sphinx = settings->rules.is_for_sphinx;
    const char *beside = path_join(arena, str_from(settings->conf_folder), STR(CONFIG_NAME)).data;
    const char *first = is_for_sphinx ? beside : CONFIG_NAME,
               *second = is_for_sphinx ? CONFIG_NAME : beside;
    struct str real_first = path_real(arena, first), real_second = path_real(arena, second);
    if (real_first.size && real_second.size && !str_equal(real_first, real_second))
        log_note("reading %s, and not %s", first, second);
    /* conf.py can already do anything, so the file beside it is trusted when Sphinx runs that. */
    if (is_for_sphinx && real_first.size)
        settings->config = first;
    return real_first.size || !real_second.size ? first : second;
}

bool config_load(struct settings *settings)
{
    struct arena *arena = &settings->arena;
    const char *path = settings->config ? settings->config : find(settings);
    struct provenance provenance = {path_folder(str_from(path)), .is_untrusted = !settings->config};
    struct str bytes;
    int error = file_load(arena, path, &bytes);
    if (error == ENOENT && !settings->config)
        return true;
    if (error)
        return log_failure("cannot read the configuration %s: %s", path, file_error(error));
    /* A symlink could otherwise have any file's first word quoted in an error message. */
    if (provenance.is_untrusted &&
        !path_is_inside(path_real(arena, path),
                        path_real(arena, arena_concat(arena, provenance.folder, STR(".")).data)))
        return log_failure("%s leads outside its folder; name it with --config to trust it", path);
    settings->config = path;
    size_t line;
    const char *problem = config_parse(settings, &provenance, bytes, &line);
    return !problem || log_failure("%s:%zu: %s", path, line, problem);
}
