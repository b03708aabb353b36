#include "site/host_rules.h"

#include "base/buffer.h"
#include "base/charset.h"
#include "base/percent.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <libxml/xmlstring.h>
#include <pcre2.h>

enum {
    /* Rules with wildcards or conditions are tried one by one. The rest are found in a table. */
    MOST_OTHERS = 2000,
    MOST_WILDCARDS = 16,
    LONGEST_RULE = 4096,
    MATCH_LIMIT = 10 * 1000
};

/* FROM as a regular expression, with a group for each splat and placeholder. */
struct wildcards {
    pcre2_code *code;
    pcre2_match_context *limits;
    struct str start; /* what every path that matches starts with */
    struct str names[MOST_WILDCARDS];
    size_t count;
};

struct str host_rule_spell(struct arena *arena, struct str path)
{
    return percent_encode(arena, percent_decode(arena, path), PERCENT_PATH "%");
}

/* The name of the placeholder that starts at an offset of a path; or nothing. */
static struct str placeholder_at(struct str path, size_t at, enum placeholder_syntax syntax)
{
    if (str_at(path, at) != ':')
        return STR("");
    struct str rest = str_skip(path, at + 1), segment = str_head(rest, str_find(rest, "/"));
    size_t letters = str_span(rest, ASCII_LETTERS);
    if (syntax != PLACEHOLDER_ANYWHERE)
        return str_at(path, at - 1) == '/' &&
                       (syntax == PLACEHOLDER_SEGMENT || letters == segment.size)
                   ? segment
                   : STR("");
    return str_head(rest, letters ? str_span(rest, ASCII_ALNUM "_") : 0);
}

/* Removes a wildcard from the start of *rest, which is a part of `from`, and adds its pattern.
 * Gives its name, or nothing. */
static struct str take_wildcard(struct str from, struct str *rest, const struct hosting *hosting,
                                struct buffer *pattern)
{
    unsigned traits = hosting->traits;
    struct str name = placeholder_at(from, (size_t)(rest->data - from.data), hosting->placeholders);
    if (name.size) {
        *rest = str_skip(*rest, name.size + 1);
        buffer_add_text(pattern, "([^/]+)");
        return name;
    }
    if ((traits & RULES_IGNORE_SLASH) && (str_is(*rest, "/*") || str_starts(*rest, "/*/"))) {
        *rest = str_skip(*rest, 2);
        buffer_add_text(pattern, "(?:/(.*))?");
    } else if (str_take_prefix(rest, "*")) {
        buffer_add_text(pattern, "(.*)");
    } else {
        return STR("");
    }
    return STR("splat");
}

static const char *compile(struct host_rule *rule, struct arena *arena,
                           const struct hosting *hosting)
{
    unsigned traits = hosting->traits;
    struct wildcards found = {0};
    SCOPED(buffer) pattern = {0};
    struct str rest = rule->from;
    if (traits & RULES_IGNORE_SLASH)
        str_take_suffix(&rest, "/");
    while (rest.size && found.count < MOST_WILDCARDS) {
        if (!found.count)
            found.start = str_between(rule->from.data, rest.data);
        struct str name = take_wildcard(rule->from, &rest, hosting, &pattern);
        if (name.size) {
            found.names[found.count++] = name;
        } else {
            buffer_format(&pattern, "\\x%02x", (unsigned char)rest.data[0]);
            rest = str_skip(rest, 1);
        }
    }
    buffer_add_text(&pattern, traits & RULES_IGNORE_SLASH ? "/?\\z" : "\\z");
    int error;
    PCRE2_SIZE offset;
    if (found.count && !rest.size) {
        found.code = memory_checked(pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size,
                                                  PCRE2_ANCHORED, &error, &offset, NULL));
        found.limits = memory_checked(pcre2_match_context_create(NULL));
        pcre2_set_match_limit(found.limits, MATCH_LIMIT);
        rule->wildcards = arena_keep(arena, found);
    }
    return rest.size ? "it is past the limit of 16 wildcards" : NULL;
}

static bool names_host(struct str word)
{
    return str_starts_nocase(word, "http://") || str_starts_nocase(word, "https://");
}

static const char *read_from(struct host_rule *rule, struct arena *arena, unsigned traits,
                             struct str word)
{
    if (names_host(word)) {
        if (!(traits & RULES_MAY_NAME_HOST) || !url_parse_web(arena, word, &rule->origin))
            return "it must start with a path";
        word = rule->origin.path;
    }
    if (!str_starts(word, "/") && (traits & RULES_NEED_SLASH))
        return "its first path must start with a slash";
    if (!str_starts(word, "/"))
        word = arena_concat(arena, STR("/"), word);
    rule->from = host_rule_spell(arena, str_take_until(&word, '#'));
    struct str after_splat = str_skip(rule->from, str_find(rule->from, "*") + 1);
    if ((traits & RULES_SPLAT_IS_LAST) && after_splat.size)
        return "a splat may only stand at the end of the path";
    if (str_contains(after_splat, "*"))
        return "it may have only one splat";
    return NULL;
}

static const char *read_status(struct host_rule *rule, const struct hosting *hosting,
                               struct str word)
{
    bool has_mark = str_take_suffix(&word, "!");
    uint64_t status;
    if (!str_to_number(word, 599, &status))
        return "what follows the destination is no status";
    if (!str_in_list(word, hosting->statuses) &&
        !(status >= 100 && (hosting->traits & RULES_MAY_HAVE_ANY_STATUS)))
        return "the host does not have that status";
    if (has_mark && !(hosting->traits & RULES_MAY_FORCE))
        return "the host does not know '!'";
    if (status == 200 && names_host(rule->to) && !(hosting->traits & RULES_MAY_PROXY))
        return "the host does not serve another site with the status 200";
    rule->status = (int)status;
    rule->is_forced = has_mark || (hosting->traits & RULES_BEFORE_FILES);
    return NULL;
}

/* The next word before any comment. */
static struct str take_field(struct str *rest)
{
    if (str_starts(str_trim_start(*rest), "#"))
        *rest = STR("");
    return str_take_word(rest);
}

static bool is_condition(struct str word)
{
    return str_contains(word, "=") && !str_starts(word, "/") && !names_host(word);
}

static size_t count_slashes(struct str url)
{
    return str_count(url, '/') - (names_host(url) ? 2 : 0);
}

static const char *check_destination(const struct host_rule *rule, const struct hosting *hosting)
{
    struct str to = rule->to;
    if (!str_starts(to, "/") && !names_host(to))
        return "it needs a destination that starts with a slash or is a URL";
    if ((hosting->traits & RULES_NEED_HTTPS) && names_host(to) && !str_starts(to, "https://"))
        return "a destination on another site must start with https://";
    if (hosting->most_slashes && (count_slashes(rule->from) > hosting->most_slashes ||
                                  count_slashes(to) > hosting->most_slashes))
        return "a path in it has too many slashes";
    str_take_suffix(&to, ".html");
    if ((hosting->traits & HOSTING_DROPS_HTML) && !names_host(to) && str_ends(to, "/index") &&
        (str_ends(rule->from, "/") || str_ends(rule->from, "/*")))
        return "the host takes a rule from a folder to an index.html for a loop; end the "
               "destination with its slash";
    return NULL;
}

/* Reads what follows the first path. */
static const char *read_rest(struct host_rule *rule, struct arena *arena,
                             const struct hosting *hosting, struct str rest)
{
    struct str statuses = str_from(hosting->statuses);
    while (is_condition(rule->to = take_field(&rest)))
        rule->needs_query = true;
    /* A rule with a splat and the status 200 may leave out its destination, which is itself. */
    if ((hosting->traits & RULES_MAY_PROXY) && str_is(rule->to, "200") &&
        str_ends(rule->from, "/*")) {
        rest = str_between(rule->to.data, str_end(rule->text));
        rule->to = arena_concat(arena, str_head(rule->from, rule->from.size - 1), STR(":splat"));
    }
    struct str word = take_field(&rest);
    const char *problem = check_destination(rule, hosting);
    problem =
        problem ? problem : read_status(rule, hosting, word.size ? word : str_take_word(&statuses));
    while (!problem && (word = take_field(&rest)).size) {
        rule->has_conditions = true;
        problem = is_condition(word) ? NULL : "it has a word too many";
    }
    if (!problem && (rule->needs_query || rule->has_conditions) &&
        !(hosting->traits & RULES_MAY_HAVE_CONDITIONS))
        problem = "the host has no conditions or query parameters";
    return problem;
}

/* For RULES_FAIL_TOGETHER, where no comment may follow a rule. */
static const char *check_words(struct host_rule *rule)
{
    struct str rest = rule->text;
    str_take_word(&rest);
    struct str to = str_take_word(&rest), status = str_take_word(&rest), number = status;
    str_take_suffix(&number, "!");
    rule->spoils_file = !to.size || (status.size && !str_is_digits(number));
    if (str_starts(status, "#") || str_starts(str_trim_start(rest), "#"))
        return "a comment must have a line of its own";
    return !to.size            ? "it has no destination"
           : rule->spoils_file ? "what follows the destination is no status"
                               : NULL;
}

struct host_rule host_rule_parse(struct arena *arena, const struct hosting *hosting,
                                 struct str text, uint32_t line)
{
    struct host_rule rule = {.line = line, .text = text};
    for (struct str rest = text; take_field(&rest).size;)
        rule.word_count++;
    const char *problem = hosting->traits & RULES_FAIL_TOGETHER ? check_words(&rule) : NULL;
    if (text.size > (hosting->longest_rule ? hosting->longest_rule : LONGEST_RULE))
        problem = "it is too long";
    problem = problem ? problem : read_from(&rule, arena, hosting->traits, take_field(&text));
    problem = problem ? problem : compile(&rule, arena, hosting);
    rule.problem = problem ? problem : read_rest(&rule, arena, hosting, text);
    return rule;
}

void host_rule_free(struct host_rule *rule)
{
    if (!rule->wildcards)
        return;
    pcre2_code_free(rule->wildcards->code);
    pcre2_match_context_free(rule->wildcards->limits);
    rule->wildcards = NULL;
}

/* Which wildcard a text starts with, as ":name"; `count` if none. The longest name wins. */
static size_t find_name(const struct wildcards *wildcards, struct str text)
{
    size_t best = wildcards->count;
    for (size_t i = 0; i < wildcards->count && str_starts(text, ":"); i++)
        if (str_has_prefix(str_skip(text, 1), wildcards->names[i]) &&
            (best == wildcards->count || wildcards->names[i].size > wildcards->names[best].size))
            best = i;
    return best;
}

bool host_rule_has_open_end(const struct host_rule *rule)
{
    for (size_t at = 0; rule->wildcards && at < rule->to.size; at++)
        if (find_name(rule->wildcards, str_skip(rule->to, at)) < rule->wildcards->count)
            return true;
    return false;
}

static struct str fill_in(const struct host_rule *rule, struct arena *arena, struct str path,
                          const PCRE2_SIZE *groups)
{
    const struct wildcards *wildcards = rule->wildcards;
    struct buffer to = {0};
    for (struct str rest = rule->to; rest.size && to.size <= URL_SIZE_LIMIT;) {
        size_t i = find_name(wildcards, rest);
        if (i == wildcards->count) {
            buffer_add_char(&to, rest.data[0]);
            rest = str_skip(rest, 1);
            continue;
        }
        struct str part = str_skip(str_head(path, groups[2 * i + 3]), groups[2 * i + 2]);
        rest = str_skip(rest, wildcards->names[i].size + 1);
        /* An empty splat between two slashes leaves one. */
        if (!part.size && str_last(buffer_str(&to)) == '/')
            str_take_prefix(&rest, "/");
        buffer_add(&to, part);
    }
    return buffer_finish(&to, arena);
}

bool host_rule_match(const struct host_rule *rule, struct arena *arena, struct str path,
                     struct str *to)
{
    const struct wildcards *wildcards = rule->wildcards;
    if (!str_has_prefix(path, wildcards->start))
        return false;
    pcre2_match_data *match =
        memory_checked(pcre2_match_data_create_from_pattern(wildcards->code, NULL));
    bool matches = pcre2_match(wildcards->code, (PCRE2_SPTR)path.data, path.size, 0, 0, match,
                               wildcards->limits) > 0;
    if (matches)
        *to = fill_in(rule, arena, path, pcre2_get_ovector_pointer(match));
    pcre2_match_data_free(match);
    return matches;
}

static struct str key_of(const struct host_rules *rules, struct str path)
{
    if (rules->hosting->traits & RULES_IGNORE_SLASH)
        str_take_suffix(&path, "/");
    return path;
}

static bool is_for_site(const struct host_rules *rules, const struct host_rule *rule)
{
    return rule->origin.scheme == URL_LOCAL || url_same_origin(&rule->origin, &rules->site);
}

bool host_rules_is_certain(const struct host_rules *rules, const struct host_rule *rule)
{
    return !rule->needs_query && !rule->has_conditions && is_for_site(rules, rule);
}

/* A host counts a rule before it has read all of it, so a bad rule may count towards its limits. */
static void apply_limits(struct host_rules *rules)
{
    const struct hosting *hosting = rules->hosting;
    struct table paths = {.arena = &rules->arena};
    size_t dynamic = 0;
    ARRAY_EACH (rule, &rules->all) {
        rules->is_ignored |= rule->spoils_file;
        if (hosting->most_dynamic_rules && (!rule->to.size || rule->word_count > 3))
            continue;
        const char *problem = NULL;
        if (hosting->most_dynamic_rules && (dynamic || rule->wildcards)) {
            if (++dynamic > hosting->most_dynamic_rules)
                problem = "the host reads only 100 rules from the first wildcard on; move those "
                          "without one to the top";
        } else if (++rules->counted > hosting->most_rules && hosting->most_rules) {
            problem = "the host does not read so many rules";
        }
        rule->problem = rule->problem ? rule->problem : problem;
        if (!rule->problem && (hosting->traits & RULES_MUST_DIFFER) &&
            !table_add(&paths, rule->from, NULL))
            rule->problem = "an earlier rule has the same path";
    }
}

static void index_rules(struct host_rules *rules)
{
    ARRAY_EACH (rule, &rules->all) {
        if (rules->is_ignored || rule->problem || !is_for_site(rules, rule))
            continue;
        rules->may_hide_files |= rule->is_forced;
        if (!rule->wildcards && host_rules_is_certain(rules, rule)) {
            struct table_entry *entry =
                table_enter(&rules->by_path, key_of(rules, rule->from), NULL);
            entry->value = entry->value ? entry->value : rule;
        } else if (rules->others.count < MOST_OTHERS) {
            array_push_in(&rules->arena, &rules->others, rule);
        } else {
            rule->problem = "it is past the limit of 2,000 rules with wildcards or conditions";
        }
    }
}

struct host_rules *host_rules_new(const struct hosting *hosting, const struct url *site,
                                  struct str bytes)
{
    struct host_rules *rules = memory_zeroed(1, sizeof(*rules));
    *rules = (struct host_rules){.hosting = hosting, .site = *site, .by_path.arena = &rules->arena};
    rules->text = arena_copy(&rules->arena, charset_read_saved(&rules->arena, bytes));
    struct str rest = rules->text;
    for (uint32_t number = 1; rest.size; number++) {
        struct str line = str_trim(str_take_line(&rest));
        if (!line.size || line.data[0] == '#')
            continue;
        struct host_rule rule = host_rule_parse(&rules->arena, hosting, line, number);
        if (!xmlCheckUTF8(BAD_CAST arena_copy(&rules->arena, line).data))
            rule.problem = "it is not text in UTF-8";
        array_push_in(&rules->arena, &rules->all, rule);
    }
    rules->is_too_large = hosting->largest_file && bytes.size > hosting->largest_file;
    rules->is_ignored = rules->is_too_large;
    apply_limits(rules);
    index_rules(rules);
    return rules;
}

void host_rules_free(struct host_rules *rules)
{
    if (!rules)
        return;
    ARRAY_EACH (rule, &rules->all)
        host_rule_free(rule);
    arena_free(&rules->arena);
    free(rules);
}

struct str host_rules_find_prefix(const struct host_rules *rules)
{
    struct str prefix = STR("");
    ARRAY_EACH (rule, &rules->all) {
        if (rule->problem)
            continue;
        if (!prefix.size) /* "/a/" of "/a/b" */
            prefix = str_head(rule->from, str_find(str_skip(rule->from, 1), "/") + 2);
        if (prefix.size < 2 || !str_ends(prefix, "/") || !str_has_prefix(rule->from, prefix) ||
            (str_starts(rule->to, "/") && !str_has_prefix(rule->to, prefix)))
            return STR("");
    }
    return rules->hosting->traits & RULES_MAY_HAVE_PREFIX ? prefix : STR("");
}

static struct host_answer find_first(const struct host_rules *rules, struct arena *arena,
                                     struct str path, bool has_query)
{
    const struct host_rule *plain = table_get(&rules->by_path, key_of(rules, path));
    struct host_answer answer = {plain, plain ? plain->to : STR(""), false};
    ARRAY_EACH (each, &rules->others) {
        const struct host_rule *rule = *each;
        struct str to = rule->to;
        if (plain && rule->line > plain->line)
            break;
        if ((rule->needs_query && !has_query) ||
            !(rule->wildcards ? host_rule_match(rule, arena, path, &to)
                              : str_equal(key_of(rules, rule->from), key_of(rules, path))))
            continue;
        if (host_rules_is_certain(rules, rule))
            return (struct host_answer){rule, to, answer.is_in_doubt};
        answer.is_in_doubt = true;
    }
    return answer;
}

struct host_answer host_rules_ask(const struct host_rules *rules, struct arena *arena,
                                  const struct url *url, bool has_file)
{
    if (has_file && !rules->may_hide_files)
        return (struct host_answer){0};
    struct str path = host_rule_spell(arena, url->path);
    struct host_answer answer = find_first(rules, arena, path, url->query.size > 0);
    /* The host sends the reader on to the address without .html, where the rules apply again. */
    if (!answer.rule && has_file && (rules->hosting->traits & HOSTING_DROPS_HTML) &&
        str_take_suffix(&path, ".html")) {
        if (str_ends(path, "/index"))
            str_take_suffix(&path, "index");
        answer = find_first(rules, arena, path, url->query.size > 0);
    }
    return has_file && !(answer.rule && answer.rule->is_forced) ? (struct host_answer){0} : answer;
}
