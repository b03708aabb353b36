#include "fix/rules_file.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/final_url.h"

#include <errno.h>

struct rules_file rules_file_open(struct tree *tree, const char *folder)
{
    struct rules_file file = {.tree = tree};
    if (!tree->hosting->statuses)
        return file;
    file.path = path_join(&file.arena, str_from(folder), STR(HOST_RULES_NAME)).data;
    struct str text = STR("");
    int error = file_check_way(file.path);
    error = error ? error : file_load(&file.arena, file.path, &text);
    /* Sphinx will copy the new file over the site's own, so it starts with that one's rules. */
    file.is_copy = error == ENOENT && tree->host_rules;
    if (error == ENOENT) {
        text = file.is_copy ? tree->host_rules->text : STR("");
        error = file.is_copy ? tree->host_rules->error : 0;
    }
    file.error = error;
    file.rules = host_rules_new(tree->hosting, &tree->url, error ? STR("") : text);
    file.line_end = str_contains(file.rules->text, "\r\n") ? "\r\n" : "\n";
    return file;
}

void rules_file_free(struct rules_file *file)
{
    host_rules_free(file->rules);
    buffer_free(&file->lines);
    arena_free(&file->arena);
}

/* Signs that a host would take for wildcards are encoded. */
static struct str literal(struct arena *arena, struct str path)
{
    return percent_encode(arena, path, ":*");
}

/* As /a, /a/, /a.html and /a/index.html are to the hosts that have rules. */
static bool is_same_address(struct str a, struct str b)
{
    return str_equal(final_url_bare_path(a), final_url_bare_path(b));
}

/* A rule that would come before a new one for the path, as those without wildcards do; or NULL. */
static const struct host_rule *find_earlier(const struct host_rules *rules, struct arena *arena,
                                            struct str path)
{
    const struct host_rule *rule =
        rules ? host_rules_ask(rules, arena, &(struct url){.path = path}, false).rule : NULL;
    return rule && !rule->wildcards ? rule : NULL;
}

/* False if another rule is in the way. */
static bool add_line(struct rules_file *file, struct str from, struct str to)
{
    const struct host_rule *earlier = find_earlier(file->rules, &file->arena, from);
    if (!earlier) {
        buffer_format(&file->lines, "%.*s %.*s 301%s", STR_ARG(from), STR_ARG(to), file->line_end);
        file->line_count++;
        return true;
    }
    if (earlier->status < 400 && is_same_address(earlier->to, to))
        return true;
    log_warning("not redirecting %.*s to %.*s, since %s has the rule '%.*s'", STR_ARG(from),
                STR_ARG(to), file->is_copy ? "the site's " HOST_RULES_NAME : file->path,
                STR_ARG(earlier->text));
    return false;
}

/* The host has served a page under shorter addresses too: /a for a.html, and /a/ and /a for
 * a/index.html. Those that another page has now are left to that. */
static void add_short_lines(struct rules_file *file, struct str path, struct str old,
                            struct str new)
{
    struct tree *tree = file->tree;
    struct str name = path_stem(path);
    bool is_index = str_take_suffix(&name, "/index") || str_is(name, "index");
    struct str other =
        arena_concat(&file->arena, name, is_index ? STR(".html") : STR("/index.html"));
    if (!str_is(path_extension(path), ".html") || is_same_address(old, new) ||
        tree_find(tree, tree->root, other))
        return;
    add_line(file, is_index ? path_folder(old) : path_stem(old), new);
    if (page_is_index(path) && !(tree->hosting->traits & RULES_IGNORE_SLASH))
        add_line(file, final_url_bare_path(old), new);
}

/* Whether the host would use the new lines from an offset on, and all that it uses now. */
static bool host_takes(struct rules_file *file, size_t start)
{
    const struct hosting *hosting = file->tree->hosting;
    size_t size = file->rules->text.size + strlen(file->line_end) + file->lines.size;
    bool takes =
        (!hosting->largest_file || size <= hosting->largest_file) &&
        (!hosting->most_rules || file->rules->counted + file->line_count <= hosting->most_rules);
    for (struct str rest = str_skip(buffer_str(&file->lines), start); takes && rest.size;) {
        struct host_rule rule = host_rule_parse(&file->arena, hosting, str_take_line(&rest), 0);
        takes = !rule.problem;
        host_rule_free(&rule);
    }
    return takes;
}

enum rule_result rules_file_add(struct rules_file *file, struct str path, struct str href)
{
    const struct tree *tree = file->tree;
    struct arena *arena = &file->arena;
    if (!file->rules || file->rules->is_ignored ||
        ((tree->hosting->traits & RULES_MAY_HAVE_PREFIX) && !url_is_web(&tree->url)))
        return RULE_IMPOSSIBLE;
    struct url from = tree->url, to;
    from.path = path_join(arena, from.path, percent_encode(arena, path, PERCENT_FILE_NAME));
    /* A stub goes before the site's own rule, unless that is forced. */
    const struct host_rule *own = find_earlier(tree->host_rules, arena, from.path);
    if ((own && !own->is_forced) || !url_parse(arena, &from, href, &to) || to.has_fragment ||
        to.climbs || !url_same_origin(&from, &to))
        return RULE_IMPOSSIBLE;
    struct str old = literal(arena, from.path), new = literal(arena, to.path);
    if (tree->hosting->traits & HOSTING_DROPS_HTML)
        new = page_as_folder(new);
    size_t size = file->lines.size, count = file->line_count;
    if (!add_line(file, old, new))
        return RULE_TAKEN;
    add_short_lines(file, path, old, new);
    if (file->line_count == count || host_takes(file, size))
        return RULE_SERVES;
    file->lines.size = size;
    file->line_count = count;
    file->refused++;
    return RULE_IMPOSSIBLE;
}

/* The first rule that matches wins, so new ones go before any that has wildcards. */
static size_t find_place(const struct host_rules *rules)
{
    ARRAY_EACH (rule, &rules->all) {
        if (!rule->wildcards)
            continue;
        size_t start = (size_t)(rule->text.data - rules->text.data);
        while (start && !ascii_is_one_of(rules->text.data[start - 1], "\r\n"))
            start--;
        return start;
    }
    return rules->text.size;
}

bool rules_file_write(const struct rules_file *file, bool quiet)
{
    const char *path = file->path;
    if (file->error)
        return log_failure("cannot add to %s: %s", path, file_error(file->error));
    struct str old = file->rules->text;
    size_t place = find_place(file->rules);
    SCOPED(buffer) text = {0};
    buffer_add(&text, str_head(old, place));
    if (file->line_count && place && !ascii_is_one_of(old.data[place - 1], "\r\n"))
        buffer_add_text(&text, file->line_end);
    buffer_add(&text, buffer_str(&file->lines));
    buffer_add(&text, str_skip(old, place));
    int error = file_write(path, buffer_str(&text));
    if (error)
        return log_failure("cannot write %s: %s", path, file_error(error));
    if (file->is_copy && !quiet)
        log_note("%s also has the site's own rules; keep that one file from now on", path);
    return true;
}
