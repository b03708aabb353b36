#include "cli/settings.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"

#include <errno.h>

static void report_patch(struct report *report, struct buffer *out)
{
    patch_write(&report->result->edits, report->sources, out);
}

const struct format formats[] = {
    {"text", report_text},
    {"json", report_json},
    {"markdown", report_markdown},
    {"github", report_github},
    {"sarif", report_sarif},
    {"junit", report_junit},
    {"html", report_html},
    {"sphinx", report_sphinx},
    {"patch", report_patch},
    {"replace", report_replace},
    {NULL, NULL},
};

void settings_init(struct settings *settings)
{
    *settings = (struct settings){
        .output.format = formats,
        .own_files.arena = &settings->arena,
        .rules.host = hosting_find(STR("static")),
        .net =
            {
                .timeout = 20,
                .retries = 2,
                .max_time = 900,
                .max_wait = 120,
                .connections = 64,
                .host_connections = 4,
                .cache_age = 24 * 3600,
            },
    };
    for (size_t i = 0; i < KIND_COUNT; i++)
        settings->rules.severities[i] = kinds[i].severity;
    /* "sphinx DEFAULTS WAIT FOLDER", from command.py of the extension. */
    struct str caller = str_from(getenv("ANCHORWATCH_CALLER"));
    settings->rules.is_for_sphinx = str_take_prefix(&caller, "sphinx ");
    if (settings->rules.is_for_sphinx) {
        settings->default_count = strtoul(str_take_until(&caller, ' ').data, NULL, 10);
        settings->net.max_guessed_wait = strtod(str_take_until(&caller, ' ').data, NULL);
        settings->conf_folder = path_from_user(&settings->arena, caller).data;
    }
}

void settings_free(struct settings *settings)
{
    for (size_t i = 0; i < PATTERNS_COUNT; i++)
        patterns_free(&settings->rules.patterns[i]);
    arena_free(&settings->arena);
}

static const char *find_build(struct arena *arena, const char *start)
{
    static const char *const usual[] = {"_build",     "build",      "docs/_build",
                                        "docs/build", "doc/_build", "doc/build"};
    for (size_t i = 0; i < 2 * COUNT_OF(usual); i++) {
        struct str name = arena_format(arena, "%s/%s", usual[i % COUNT_OF(usual)],
                                       i < COUNT_OF(usual) ? "html" : "dirhtml");
        const char *path = path_join(arena, str_from(start), name).data;
        if (file_is_folder(path))
            return path;
    }
    return NULL;
}

void settings_find_conf_folder(struct settings *settings)
{
    static const char *const ways[] = {"../../conf.py", "../../source/conf.py"};
    struct arena *arena = &settings->arena;
    const char *built = settings->folder ? settings->folder : find_build(arena, "");
    if (settings->source_folder && !settings->rules.is_for_sphinx)
        settings->conf_folder = settings->source_folder;
    for (size_t i = 0; built && !settings->conf_folder && i < COUNT_OF(ways); i++) {
        struct str file = path_normalize(arena, arena_format(arena, "%s/%s", built, ways[i]));
        if (file_is_regular(file.data))
            settings->conf_folder = arena_copy(arena, path_folder(file)).data;
    }
}

static bool has_file(struct settings *settings, const char *name)
{
    return file_is_regular(
        path_join(&settings->arena, str_from(settings->folder), str_from(name)).data);
}

static bool finish_folder(struct settings *settings)
{
    if (!settings->folder && settings->link_sources.count)
        return (!settings->against && !settings->since && !settings->new_snapshot &&
                !settings->repair) ||
               log_failure(
                   "--against, --since, --write-snapshot and --repair need the built folder; with "
                   "--links-from, name it too");
    if (!settings->folder) {
        settings->folder = find_build(&settings->arena, "");
        if (!settings->folder)
            return log_failure("found no _build/html or build/html here or under docs/ or doc/; "
                               "run 'make html' first, or name the built folder");
        if (!settings->quiet)
            log_note("checking %s", settings->folder);
        struct str real = path_real(&settings->arena, settings->folder);
        if (!path_is_inside(real, path_real(&settings->arena, ".")))
            log_warning("%s leads out of the working folder, to %s", settings->folder, real.data);
    }
    enum file_type type;
    int error = file_type(settings->folder, &type);
    if (error)
        return log_failure("cannot open the folder %s: %s%s", settings->folder, file_error(error),
                           error == ENOENT ? "; check the path, or run 'make html' first" : "");
    if (type != TYPE_FOLDER)
        return log_failure("%s is not a folder; name the folder that holds the built pages",
                           settings->folder);
    /* Sources may hold templates and a build, which would pass for a site with broken links. */
    if ((has_file(settings, "conf.py") || has_file(settings, "source/conf.py")) &&
        !has_file(settings, "index.html")) {
        const char *build = find_build(&settings->arena, settings->folder);
        return log_failure("%s holds Sphinx sources, not built HTML pages; %s%s", settings->folder,
                           build ? "name the built folder, "
                                 : "run 'make html', and name the folder that it writes",
                           build ? build : "");
    }
    return true;
}

/* A base that holds the checked pages has all their faults, and would let every one pass. */
static bool finish_since(struct settings *settings)
{
    struct arena *arena = &settings->arena;
    return !settings->since || !file_is_folder(settings->since) ||
           !path_is_inside(path_real(arena, settings->folder), path_real(arena, settings->since)) ||
           log_failure("--since %s is or holds the checked folder; name an earlier build, or its "
                       "snapshot",
                       settings->since);
}

/* Replaces $NAME and ${NAME}; $$ is a dollar sign. No message shows the value. */
static bool expand_header(struct arena *arena, struct header *header)
{
    struct buffer value = {0};
    const char *unset = NULL;
    for (struct str rest = header->value; rest.size && !unset;) {
        bool has_sign = str_contains(rest, "$");
        buffer_add(&value, str_take_until(&rest, '$'));
        size_t braces = str_starts(rest, "{"), end = braces;
        if (!ascii_is_digit(str_at(rest, end)))
            end += str_span(str_skip(rest, end), ASCII_ALNUM "_");
        if (end == braces || (braces && str_at(rest, end) != '}')) {
            str_take_prefix(&rest, "$");
            buffer_add_text(&value, has_sign ? "$" : "");
            continue;
        }
        const char *name = arena_copy(arena, str_skip(str_head(rest, end), braces)).data,
                   *found = getenv(name);
        unset = found ? NULL : name;
        buffer_add(&value, str_trim(str_from(found)));
        rest = str_skip(rest, end + braces);
    }
    header->value = buffer_finish(&value, arena);
    if (unset)
        return log_failure(
            "--header %.*s: the environment variable %s is not set (write $$ for a dollar sign)",
            STR_ARG(header->name), unset);
    return str_find_any(header->value, "\r\n") == header->value.size ||
           log_failure("--header %.*s: the value has a line break", STR_ARG(header->name));
}

static bool finish_network(struct settings *settings)
{
    ARRAY_EACH (header, &settings->net.headers)
        if (!expand_header(&settings->arena, header))
            return false;
    settings->net.site_url = settings->site_url;
    settings->net.quiet = settings->quiet;
    const char *cacert = settings->net.cacert;
    struct str contents;
    int error = cacert ? file_load(&settings->arena, cacert, &contents) : 0;
    if (error)
        return log_failure("--cacert %s: %s", cacert, file_error(error));
    return !cacert || str_contains(contents, "CERTIFICATE-----") ||
           log_failure("--cacert %s: it holds no certificate in PEM form", cacert);
}

/* Says so before the check, and before a folder or the cache is made. */
static bool may_write(const char *path)
{
    int error = path ? file_check_way(path) : 0;
    return !error || log_failure("not writing to %s: %s", path, file_error(error));
}

bool settings_want_edits(const struct settings *settings)
{
    ARRAY_EACH (output, &settings->reports)
        if (output->format->write == report_patch)
            return true;
    return settings->fix;
}

/* The same for every name of a file, which need not be there yet. Empty for no file or a device. */
static struct str identify(struct arena *arena, const char *file)
{
    if (!file || str_starts(str_from(file), "/dev/"))
        return STR("");
    struct str real = path_real(arena, file);
    return real.size
               ? real
               : path_normalize(arena, path_join(arena, path_real(arena, "."), str_from(file)));
}

static bool refuse_second_use(const char *file)
{
    return log_failure("%s is named for two things; give each a file of its own", file);
}

/* How each format's reports start, in this release and the earlier ones. */
#define COLOR "(\\e\\[[\\d;]*m)*"
static const char report_starts[] =
    /* text and markdown: the closing line, a cause's headline, or the baseline's fixed lines */
    "(## Link check\n\n)?" COLOR "[\\d,]+ pages?, [\\d,]+ links?: [\\d,]+ errors?, "
    "|.*(error|warning):" COLOR " .* \\[[a-z][a-z, -]*\\]" COLOR "\n"
    "|" COLOR "fixed:" COLOR " [\\d,]+ lines? of the baseline"
    /* github, json, sphinx, sarif, junit, html and replace */
    "|::(error|warning) .*title="
    "|\\{\"version\": 1,\n \"summary\": "
    "|\\{\"filename\": .*\"lineno\": .*\"uri\": "
    "|\\{\n \"\\$schema\": (.*\n){6} *\"name\": \"anchorwatch\""
    "|<\\?xml .*\n<testsuites>\n<testsuite name=\"anchorwatch\""
    "|<!DOCTYPE html>\n(.*\n){4}<meta http-equiv=\"Content-Security-Policy\" .*\n<title>Link check<"
    "|## For --replace: ";

/* Whether a file is absent or empty, or its start matches a pattern. */
static bool may_replace(struct arena *arena, const char *file, const char *start, const char *what)
{
    enum {
        HEAD_SIZE = 256 * 1024
    };
    SCOPED(buffer) head = {0};
    if (!identify(arena, file).size || !file_is_regular(file))
        return true;
    int error = file_read_part(file, 0, HEAD_SIZE, &head);
    pattern_array patterns = {0};
    patterns_add(&patterns, arena, arena_format(arena, "\\A(\\z|%s)", start));
    bool matches = !error && patterns_match(&patterns, buffer_str(&head));
    patterns_free(&patterns);
    return matches || log_failure("not overwriting %s, which is not an earlier %s; delete it "
                                  "first, or name another file",
                                  file, what);
}

/* Only its form tells a patch, so no other report replaces one. */
static bool may_replace_report(struct arena *arena, const struct output *output)
{
    const char *patch = output->format->write == report_patch ? "|--- \"?a/.*\n\\+\\+\\+ " : "";
    return may_replace(arena, output->file, arena_format(arena, "%s%s", report_starts, patch).data,
                       "report");
}

static bool claim_output(struct settings *settings, const char *file)
{
    struct str real = identify(&settings->arena, file);
    return !real.size || table_add(&settings->own_files, real, NULL) || refuse_second_use(file);
}

static bool is_no_output(struct settings *settings, const char *file)
{
    return !table_find(&settings->own_files, identify(&settings->arena, file)) ||
           refuse_second_use(file);
}

static bool finish_outputs(struct settings *settings)
{
    array_push_in(&settings->arena, &settings->reports, settings->output);
    if (settings_want_edits(settings) && !settings->source_folder && !settings->project_folder &&
        !settings->link_sources.count)
        return log_failure("%s needs --source-dir, the folder with conf.py",
                           settings->fix ? "--fix" : "the patch report");
    ARRAY_EACH (output, &settings->reports)
        if (!claim_output(settings, output->file) || !may_write(output->file))
            return false;
    return may_write(settings->new_baseline) && claim_output(settings, settings->new_baseline) &&
           may_write(settings->new_snapshot) && claim_output(settings, settings->new_snapshot) &&
           (settings->offline || may_write(settings->net.cache)) &&
           claim_output(settings, settings->net.cache) && may_write(settings->redirects) &&
           (!settings->repair || may_write(settings->folder));
}

/* No input may be among the outputs, but for a baseline that is renewed. */
static bool finish_inputs(struct settings *settings)
{
    struct arena *arena = &settings->arena;
    bool renews =
        str_equal(identify(arena, settings->baseline), identify(arena, settings->new_baseline));
    const char *const inputs[] = {settings->config,     settings->replacements,
                                  settings->net.cacert, settings->since,
                                  settings->against,    renews ? NULL : settings->baseline};
    bool good = true;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        good = good && is_no_output(settings, inputs[i]);
    ARRAY_EACH (file, &settings->pattern_files)
        good = good && is_no_output(settings, *file);
    ARRAY_EACH (file, &settings->link_sources)
        good = good && (str_is(str_from(*file), "-") || is_no_output(settings, *file));
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (inputs[i])
            table_add(&settings->own_files, identify(arena, inputs[i]), NULL);
    return good;
}

/* A baseline and a cache are recognised as they are opened. */
static bool finish_replacing(struct settings *settings)
{
    ARRAY_EACH (output, &settings->reports)
        if (!may_replace_report(&settings->arena, output))
            return false;
    return may_replace(&settings->arena, settings->new_snapshot, "# anchorwatch snapshot",
                       "snapshot");
}

bool settings_finish(struct settings *settings)
{
    settings_find_conf_folder(settings);
    /* In a clean build, a link to a deleted document's page would find no file. */
    if (settings->rules.is_for_sphinx && !settings->rules.kind_has_severity[KIND_STALE_LINK])
        settings->rules.severities[KIND_STALE_LINK] = settings->rules.severities[KIND_MISSING_FILE];
    if (settings->redirects && !settings->against)
        return log_failure(
            "--write-redirects needs --against, the earlier build whose links are to be kept");
    if (settings->source_folder && !file_is_folder(settings->source_folder))
        return log_failure("--source-dir %s: no such folder; name the one with conf.py",
                           settings->source_folder);
    if (settings->project_folder && !file_is_folder(settings->project_folder))
        return log_failure("--project-dir %s: no such folder", settings->project_folder);
    if (settings->net.grace > 0 && !settings->net.cache && !settings->offline)
        return log_failure("--grace needs --cache, which remembers since when a link has failed");
    ARRAY_EACH (map, &settings->maps)
        if (map->folder && !file_is_folder(map->folder))
            return log_failure("--map: %s is neither a folder nor an http or https URL",
                               map->folder);
    return (settings->offline || finish_network(settings)) && finish_folder(settings) &&
           finish_since(settings) && finish_outputs(settings) && finish_inputs(settings) &&
           finish_replacing(settings);
}
