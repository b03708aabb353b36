#include "site/host_rules.h"

#include "base/charset.h"

#include <libxml/xmlstring.h>

enum {
    /* These are tried one by one, and all the rest in one step. */
    MOST_OTHERS = 2000
};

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

/* A host counts a rule before it has read all of it, so one with a problem may take up room too. */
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

/* "/a/" of "/a/b"; empty for "/a". */
static struct str first_folder(struct str path)
{
    size_t size = str_find(str_skip(path, 1), "/") + 2;
    return size <= path.size ? str_head(path, size) : STR("");
}

struct str host_rules_find_prefix(const struct host_rules *rules)
{
    struct str prefix = STR("");
    ARRAY_EACH (rule, &rules->all) {
        if (rule->problem)
            continue;
        prefix = prefix.size ? prefix : first_folder(rule->from);
        if (!prefix.size || !str_has_prefix(rule->from, prefix) ||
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
