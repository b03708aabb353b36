/* Reads the values of options into the settings. options.c says which reads which. */
#include "cli/options.h"

#include "base/charset.h"
#include "base/path.h"
#include "base/percent.h"

enum {
    MOST_COUNTED = 1024,
    MOST_RETRIES = 100,
    MOST_UNTRUSTED = 64,
    FIRST_STATUS = 100,
    LAST_STATUS = 999
};

/* Headers that hold no secret. */
#define HEADERS_FOR_ALL "Accept Accept-Encoding Accept-Language Cache-Control DNT Pragma User-Agent"

#define MEMBER(type, assignment)                                                                   \
    (*(type *)(void *)((char *)(assignment)->settings + (assignment)->spec->detail))

static struct arena *arena_of(const struct assignment *assignment)
{
    return &assignment->settings->arena;
}

static const char *expected(const struct assignment *assignment, const char *what)
{
    return arena_format(arena_of(assignment), "expected %s, not '%.*s'", what,
                        STR_ARG(assignment->value))
        .data;
}

static const char *read_switch(const struct assignment *assignment, bool *is_on)
{
    *is_on = !assignment->value.size || str_in_list(assignment->value, "true yes on 1");
    return *is_on || str_in_list(assignment->value, "false no off 0")
               ? NULL
               : expected(assignment, "no value, true or false");
}

const char *set_switch(const struct assignment *assignment)
{
    return read_switch(assignment, &MEMBER(bool, assignment));
}

const char *clear_switch(const struct assignment *assignment)
{
    MEMBER(bool, assignment) = false;
    return NULL;
}

const char *set_quiet(const struct assignment *assignment)
{
    const char *problem = read_switch(assignment, &assignment->settings->quiet);
    assignment->settings->verbose &= !assignment->settings->quiet;
    return problem;
}

const char *set_verbose(const struct assignment *assignment)
{
    const char *problem = read_switch(assignment, &assignment->settings->verbose);
    assignment->settings->quiet &= !assignment->settings->verbose;
    return problem;
}

const char *set_color(const struct assignment *assignment)
{
    static const char *const names[] = {
        [COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never"};
    for (enum color color = 0; color < COUNT_OF(names); color++) {
        if (str_is(assignment->value, names[color])) {
            assignment->settings->color = color;
            return NULL;
        }
    }
    return expected(assignment, "auto, always or never");
}

/* A path that is not there yet is judged by the nearest folder above it that is. */
static bool stays_inside(struct arena *arena, struct str path, struct str folder)
{
    struct str real, real_folder = path_real(arena, arena_copy(arena, folder).data);
    /* Merely to resolve //host/share would make Windows contact that host. */
    if (path_root(path).size > 1 && !str_equal(path_root(path), path_root(real_folder)))
        return false;
    while (!(real = path_real(arena, arena_copy(arena, path).data)).size && path.size) {
        str_take_suffix(&path, "/");
        if (str_is(path_name(path), ".."))
            return false;
        path = path_folder(path);
    }
    return path_is_inside(real, real_folder);
}

static const char *read_path(const struct assignment *assignment, struct str text,
                             const char **path)
{
    const struct provenance *provenance = assignment->provenance;
    if (!text.size)
        return "the path is empty";
    struct str joined = path_join(arena_of(assignment), provenance->folder,
                                  path_from_user(arena_of(assignment), text));
    *path = joined.data;
    if (provenance->is_untrusted &&
        !stays_inside(arena_of(assignment), joined, provenance->folder) &&
        !stays_inside(arena_of(assignment), joined, STR("")))
        return "a configuration that was found by itself may name only paths inside its own "
               "folder or the working folder; name it with --config to trust it";
    return NULL;
}

const char *set_path(const struct assignment *assignment)
{
    return read_path(assignment, assignment->value, &MEMBER(const char *, assignment));
}

const char *set_path_or_url(const struct assignment *assignment)
{
    struct url url;
    if (!url_parse_web(arena_of(assignment), assignment->value, &url))
        return set_path(assignment);
    MEMBER(const char *, assignment) = assignment->value.data;
    return NULL;
}

static bool read_prefix(const struct assignment *assignment, struct str text, struct url *url)
{
    return url_parse_web(arena_of(assignment), text, url) && !url->query.size && !url->has_fragment;
}

const char *set_site_url(const struct assignment *assignment)
{
    struct url *url = arena_new(arena_of(assignment), struct url);
    bool is_path = str_starts(assignment->value, "/") && !str_starts(assignment->value, "//");
    if (is_path)
        *url = (struct url){
            .scheme = URL_LOCAL,
            .path = percent_encode(arena_of(assignment), assignment->value, PERCENT_PATH)};
    else if (!read_prefix(assignment, assignment->value, url))
        return expected(assignment, "a URL such as https://example.org/docs/, or its path");
    url->path = page_as_folder(url->path);
    if (is_path && !str_ends(url->path, "/"))
        url->path = arena_concat(arena_of(assignment), url->path, STR("/"));
    assignment->settings->site_url = url;
    return NULL;
}

const char *set_host(const struct assignment *assignment)
{
    assignment->settings->rules.host = hosting_find(assignment->value);
    return assignment->settings->rules.host
               ? NULL
               : expected(assignment, "static, github, gitlab, netlify, cloudflare or readthedocs");
}

const char *add_link_source(const struct assignment *assignment)
{
    const char *path = "-";
    const char *problem =
        str_is(assignment->value, "-") ? NULL : read_path(assignment, assignment->value, &path);
    array_push_in(arena_of(assignment), &assignment->settings->link_sources, path);
    return problem;
}

const char *add_map(const struct assignment *assignment)
{
    struct map_setting map = {0};
    struct str destination = assignment->value;
    if (!read_prefix(assignment, str_trim(str_take_until(&destination, '=')), &map.prefix) ||
        !destination.size)
        return expected(assignment, "PREFIX=DEST, such as https://example.org/api/=../api/html");
    destination = str_trim(destination);
    const char *problem = read_prefix(assignment, destination, &map.destination)
                              ? NULL
                              : read_path(assignment, destination, &map.folder);
    array_push_in(arena_of(assignment), &assignment->settings->maps, map);
    return problem;
}

const char *add_pattern(const struct assignment *assignment)
{
    /* As a pattern, ["^https://a/"] is a character class, which nearly every link matches. */
    struct str inside = assignment->value;
    if (str_take_prefix(&inside, "[") && str_take_suffix(&inside, "]") &&
        ascii_is_one_of(str_at(str_trim(inside), 0), "\"'"))
        return arena_format(arena_of(assignment),
                            "expected one pattern, not a list; leave out the "
                            "brackets, and give each its own line or option: %s = PATTERN",
                            assignment->spec->name)
            .data;
    return patterns_add(&assignment->settings->rules.patterns[assignment->spec->detail],
                        arena_of(assignment), assignment->value);
}

const char *add_pattern_file(const struct assignment *assignment)
{
    struct arena *arena = arena_of(assignment);
    const char *path, *problem = read_path(assignment, assignment->value, &path);
    struct str text;
    if (problem)
        return problem;
    int error = file_load(arena, path, &text);
    if (error)
        return arena_format(arena, "cannot read %s: %s", path, file_error(error)).data;
    array_push_in(arena_of(assignment), &assignment->settings->pattern_files, path);
    text = charset_read_saved(arena, text);
    for (size_t number = 1; text.size; number++) {
        struct assignment line = *assignment;
        line.value = str_trim(str_take_line(&text));
        if (line.value.size && line.value.data[0] != '#' && (problem = add_pattern(&line)))
            return arena_format(arena, "%s:%zu: %s", path, number, problem).data;
    }
    return NULL;
}

static bool read_status(struct str text, int *status)
{
    uint64_t number = 0;
    bool good = str_to_number(str_trim(text), LAST_STATUS, &number) && number >= FIRST_STATUS;
    *status = (int)number;
    return good;
}

/* "403", "500-599", or as lychee writes ranges: "500..=599", "500..600" without its end, and
 * either of those with one side left open. */
static bool read_status_range(struct str text, struct accepted_range *range)
{
    text = str_trim(text);
    struct str first = str_head(text, str_find_any(text, "-.")), last = str_skip(text, first.size);
    if (!str_take_prefix(&last, "..")) {
        str_take_prefix(&last, "-");
        return read_status(first, &range->first) &&
               read_status(last.size ? last : first, &range->last) && range->first <= range->last;
    }
    range->first = FIRST_STATUS;
    range->last = LAST_STATUS;
    if (first.size && !read_status(first, &range->first))
        return false;
    if (!last.size)
        return first.size > 0;
    bool includes_end = str_take_prefix(&last, "=");
    bool good = read_status(last, &range->last);
    range->last -= !includes_end;
    return good && range->first <= range->last;
}

static bool are_status_ranges(struct str codes)
{
    struct accepted_range range;
    while (read_status_range(str_take_until(&codes, ','), &range))
        if (!codes.size)
            return true;
    return false;
}

/* Whether a pattern ends in what may be the name of a query parameter, as "\?lang" does. */
static bool ends_in_parameter(struct str pattern)
{
    struct str before = str_strip_end(pattern, ASCII_ALNUM "_-");
    return before.size < pattern.size && (!before.size || ascii_is_one_of(str_last(before), "?&]"));
}

/* Where the codes start, or 0. Both a pattern and a range such as "400..=404" may hold an '='. */
static size_t find_codes(struct str text)
{
    if (!str_starts(text, "..") && are_status_ranges(text))
        return 0;
    for (size_t i = 0; i < text.size; i++) {
        struct str codes = str_skip(text, i + 1);
        if (text.data[i] != '=' || !are_status_ranges(codes))
            continue;
        if (!str_starts(codes, "..=") || !ends_in_parameter(str_head(text, i)))
            return i + 1;
        log_warning(
            "--accept %.*s: taking '=..' as the end of the pattern; write '=.{2}' for that, "
            "or '=100..=' for a range",
            STR_ARG(text));
    }
    return 0;
}

const char *add_accepted(const struct assignment *assignment)
{
    struct rules *rules = &assignment->settings->rules;
    pattern_array *patterns = &rules->patterns[PATTERNS_ACCEPT];
    size_t start = find_codes(assignment->value);
    if (!start)
        return expected(assignment, "RE=CODES, such as 'example\\.org=403,500-599'");
    const char *problem =
        patterns_add(patterns, arena_of(assignment), str_head(assignment->value, start - 1));
    for (struct str codes = str_skip(assignment->value, start); !problem && codes.size;) {
        struct accepted_range range = {.pattern = patterns->items[patterns->count - 1]};
        read_status_range(str_take_until(&codes, ','), &range);
        array_push_in(arena_of(assignment), &rules->accepted, range);
    }
    return problem;
}

const char *add_allowed_redirect(const struct assignment *assignment)
{
    pattern_array *patterns = assignment->settings->rules.patterns;
    struct str to = assignment->value, from = str_take_until(&to, ' ');
    if (!from.size || !(to = str_trim(to)).size)
        return expected(assignment, "two patterns with a space between them");
    const char *problem =
        patterns_add(&patterns[PATTERNS_REDIRECT_FROM], arena_of(assignment), from);
    return problem ? problem
                   : patterns_add(&patterns[PATTERNS_REDIRECT_TO], arena_of(assignment), to);
}

static const char *unknown_kind(struct arena *arena, struct str name)
{
    for (size_t i = 0; i < (size_t)KIND_COUNT + MAKER_COUNT; i++) {
        const char *known = i < KIND_COUNT ? kinds[i].name : maker_names[i - KIND_COUNT];
        if (known && str_distance(name, str_from(known), 2) <= 2)
            return arena_format(arena, "unknown kind or maker '%.*s'; did you mean '%s'?",
                                STR_ARG(name), known)
                .data;
    }
    return arena_format(arena, "unknown kind or maker '%.*s'; --help lists them", STR_ARG(name))
        .data;
}

const char *set_severity(const struct assignment *assignment)
{
    struct rules *rules = &assignment->settings->rules;
    struct str level = assignment->value, name = str_trim(str_take_until(&level, '='));
    enum kind kind;
    enum maker maker = maker_find(name);
    if (!kind_find(name, &kind) && !maker)
        return unknown_kind(arena_of(assignment), name);
    enum severity severity = 0;
    while (severity < SEVERITY_COUNT && !str_is(str_trim(level), severity_names[severity]))
        severity++;
    if (severity == SEVERITY_COUNT)
        return expected(assignment, "KIND=error, KIND=warning or KIND=off");
    *(maker ? &rules->maker_has_severity[maker] : &rules->kind_has_severity[kind]) = true;
    *(maker ? &rules->maker_severities[maker] : &rules->severities[kind]) = severity;
    return NULL;
}

static const char *read_format(const struct assignment *assignment, struct str name,
                               const struct format **found)
{
    struct buffer message = {0};
    for (*found = formats; (*found)->name; ++*found)
        if (str_is(name, (*found)->name))
            return NULL;
    buffer_format(&message, "unknown format '%.*s'; there are", STR_ARG(name));
    for (const struct format *format = formats; format->name; format++)
        buffer_format(&message, " %s%s", format->name, format[1].name ? "," : "");
    return buffer_finish(&message, arena_of(assignment)).data;
}

const char *set_format(const struct assignment *assignment)
{
    return read_format(assignment, assignment->value, &assignment->settings->output.format);
}

static const char *read_output(const struct assignment *assignment, struct str text,
                               const char **file)
{
    *file = NULL;
    return str_is(text, "-") ? NULL : read_path(assignment, text, file);
}

const char *set_output(const struct assignment *assignment)
{
    return read_output(assignment, assignment->value, &assignment->settings->output.file);
}

const char *add_report(const struct assignment *assignment)
{
    struct output output = {0};
    struct str file = assignment->value, name = str_take_until(&file, ':');
    const char *problem = file.size ? read_format(assignment, name, &output.format)
                                    : expected(assignment, "FORMAT:FILE, such as html:links.html");
    if (!problem)
        problem = read_output(assignment, file, &output.file);
    array_push_in(arena_of(assignment), &assignment->settings->reports, output);
    return problem;
}

/* A stranger's configuration must not turn the check into a flood. */
static const char *read_number(const struct assignment *assignment, unsigned least, unsigned most)
{
    if (assignment->provenance->is_untrusted)
        most = MOST_UNTRUSTED;
    uint64_t number;
    if (!str_to_number(assignment->value, most, &number) || number < least)
        return expected(
            assignment,
            arena_format(arena_of(assignment), "a whole number from %u to %u", least, most).data);
    MEMBER(unsigned, assignment) = (unsigned)number;
    return NULL;
}

const char *set_count(const struct assignment *assignment)
{
    return read_number(assignment, 1, MOST_COUNTED);
}

const char *set_retries(const struct assignment *assignment)
{
    return read_number(assignment, 0, MOST_RETRIES);
}

/* Reads "12", "1.5" or ".5", whatever the locale. */
static bool read_decimal(struct str text, double *value)
{
    struct str fraction = text, whole = str_take_until(&fraction, '.');
    uint64_t number = 0;
    if ((whole.size ? !str_to_number(whole, 100000000, &number) : !fraction.size) ||
        (fraction.size && !str_is_digits(fraction)))
        return false;
    double part = 0;
    for (size_t i = fraction.size; i > 0; i--)
        part = (part + (fraction.data[i - 1] - '0')) / 10;
    *value = (double)number + part;
    return true;
}

const char *set_rate(const struct assignment *assignment)
{
    double *rate = &MEMBER(double, assignment);
    return read_decimal(assignment->value, rate) && *rate > 0
               ? NULL
               : expected(assignment, "a number above zero, such as 10 or 0.5");
}

const char *set_duration(const struct assignment *assignment)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 0.001}, {"s", 1},      {"m", 60}, {"h", 3600},
                 {"d", 86400},  {"w", 604800}, {"", 1}};
    struct str text = assignment->value;
    size_t unit = 0;
    while (!str_take_suffix(&text, units[unit].name))
        unit++;
    double number;
    if (!read_decimal(text, &number))
        return expected(assignment, "seconds, or a time such as 1.5s, 30m, 12h or 7d");
    MEMBER(double, assignment) = number * units[unit].seconds;
    return NULL;
}

const char *set_time_limit(const struct assignment *assignment)
{
    const char *problem = set_duration(assignment);
    double seconds = MEMBER(double, assignment);
    return problem || (seconds > 0 && seconds <= 604800)
               ? problem
               : expected(assignment, "a time above zero and up to a week");
}

const char *set_user_agent(const struct assignment *assignment)
{
    assignment->settings->net.user_agent = assignment->value.data;
    return str_find_any(assignment->value, "\r\n") < assignment->value.size ? "it has a line break"
                                                                            : NULL;
}

/* The value may be a secret, so no message quotes it. */
const char *add_header(const struct assignment *assignment)
{
    struct header header = {.value = assignment->value};
    /* "URL#=" is that URL alone. Its query may hold an equals sign. */
    size_t end = str_find(header.value, "#=");
    header.is_exact =
        end < header.value.size && str_at(header.value, str_find_any(header.value, "=?#")) != '=';
    struct str prefix =
        str_trim(str_head(header.value, header.is_exact ? end : str_find(header.value, "=")));
    header.value =
        str_skip(header.value, header.is_exact ? end + 2 : str_find(header.value, "=") + 1);
    header.is_for_all = str_is(prefix, "*") && !header.is_exact;
    bool valid = header.is_exact
                     ? url_parse_web(arena_of(assignment), prefix, &header.prefix) &&
                           !header.prefix.has_fragment
                     : header.is_for_all || read_prefix(assignment, prefix, &header.prefix);
    header.name = str_trim(str_take_until(&header.value, ':'));
    header.value = str_trim(header.value);
    valid &= str_span(header.name, ASCII_ALNUM "-_.") == header.name.size;
    if (!valid || !header.name.size || !header.value.size)
        return "expected PREFIX=NAME:VALUE, such as 'https://example.org/=Authorization:Bearer "
               "$TOKEN'";
    if (header.is_for_all && !str_in_list(header.name, HEADERS_FOR_ALL))
        return "only these may go to every host: " HEADERS_FOR_ALL;
    header_array *headers = &assignment->settings->net.headers;
    ARRAY_EACH (other, headers) {
        if (str_equal_nocase(other->name, header.name) && other->is_exact == header.is_exact &&
            url_equal(&other->prefix, &header.prefix)) {
            *other = header;
            return NULL;
        }
    }
    array_push_in(arena_of(assignment), headers, header);
    return NULL;
}
