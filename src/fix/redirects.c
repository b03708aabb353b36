#include "fix/redirects.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "base/template.h"
#include "check/final_url.h"
#include "site/anchor_redirects.h"
#include "site/tree.h"

#include <errno.h>

/* Adds rules to _redirects, for the hosts that read one. */

struct rules_file {
    struct tree *tree;
    struct arena arena;
    const char *path;
    struct host_rules *rules; /* those that it has already; NULL if the host reads none */
    int error;                /* why they could not be read */
    bool is_copy;             /* they are the site's own, as there is no such file yet */
    struct buffer lines;      /* the new ones */
    size_t line_count;
    const char *line_end;
    size_t refused; /* pages whose rules the host would not have used */
};

enum rule_result {
    RULE_SERVES,     /* it was added, or is there already */
    RULE_IMPOSSIBLE, /* or the host would not use it, so a stub must serve */
    RULE_TAKEN,      /* another rule sends the address elsewhere; a warning has said so */
};

/* Reads the _redirects of a folder. */
static struct rules_file rules_file_open(struct tree *tree, const char *folder)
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

static void rules_file_free(struct rules_file *file)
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

/* Adds the lines that send the page at `path` to `href`, which is a link from that page. */
static enum rule_result rules_file_add(struct rules_file *file, struct str path, struct str href)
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

/* Writes the file, which keeps all that it has. It logs what failed. */
static bool rules_file_write(const struct rules_file *file, bool quiet)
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

struct writer {
    struct tree *tree;
    struct str folder;
    struct arena arena;
    struct rules_file rules;
    size_t rule_count, stubs, anchors, unplaced;
    struct str unplaced_names; /* the first few, each after a comma */
    bool failed;
};

static void leave(struct writer *writer, const struct outcome *link)
{
    enum {
        MOST_NAMED = 10
    };
    if (++writer->unplaced <= MOST_NAMED + 1)
        writer->unplaced_names = arena_format(
            &writer->arena, "%.*s, %.*s", STR_ARG(writer->unplaced_names),
            STR_ARG(writer->unplaced <= MOST_NAMED ? address_text(link->start) : STR("...")));
}

/* Whether a path is free or holds a file of ours. *map gets that file's map, or NULL. */
static bool may_write(struct writer *writer, const char *path, json_t **map)
{
    struct str contents;
    *map = NULL;
    if (file_is_absent(path))
        return true;
    if (file_load(&writer->arena, path, &contents) == 0 &&
        (*map = anchor_redirects_parse(contents)))
        return true;
    writer->failed = true;
    return log_failure("not overwriting %s, which anchorwatch did not write", path);
}

static bool write_file(struct writer *writer, const char *path, const unsigned char *template,
                       const struct str *values, size_t count)
{
    SCOPED(buffer) contents = {0};
    template_fill(&contents, template, values, count);
    int error = file_write(path, buffer_str(&contents));
    writer->failed |= error != 0;
    return !error || log_failure("cannot write %s: %s", path, file_error(error));
}

static struct str script_text(struct writer *writer, json_t *value)
{
    return json_for_script(&writer->arena, value, JSON_INDENT(1) | JSON_SORT_KEYS);
}

/* What an earlier run forwarded is no longer a finding, so its map, if any, is carried over. */
static struct str map_text(struct writer *writer, json_t *old, json_t *new)
{
    if (old) {
        json_object_update_recursive(old, new);
        json_decref(new);
    }
    return script_text(writer, old ? old : new);
}

static void add_move(struct writer *writer, json_t *map, const struct outcome *link,
                     struct str href)
{
    json_t *id = json_from_str(link->start.id);
    json_put_str(map, json_string_value(id), percent_encode(&writer->arena, href, ""));
    json_decref(id);
}

/* `page` is a removed page. Its anchors follow it in the list, which ends at `end`. */
static void write_stub(struct writer *writer, const struct old_address *page,
                       const struct old_address *end)
{
    if (!outcome_has_certain_fix(page->outcome)) {
        leave(writer, page->outcome);
        return;
    }
    const struct suggestion *home = page->outcome->suggestion;
    const char *path = path_join(&writer->arena, writer->folder, page->page->path).data;
    json_t *map = json_object(), *old;
    /* A host never sees the fragment, so only a stub can send anchors to other ids or pages. */
    bool needs_stub = file_is_regular(path);
    for (const struct old_address *anchor = page + 1; anchor < end && anchor->page == page->page;
         anchor++) {
        const struct outcome *link = anchor->outcome;
        if (!outcome_has_certain_fix(link)) {
            leave(writer, link);
            continue;
        }
        add_move(writer, map, link, link->suggestion->href);
        needs_stub |= !str_equal(link->suggestion->target.page, home->target.page) ||
                      !str_equal(link->suggestion->target.id, link->start.id);
    }
    enum rule_result rule =
        needs_stub ? RULE_IMPOSSIBLE : rules_file_add(&writer->rules, page->page->path, home->href);
    writer->rule_count += rule == RULE_SERVES;
    if (rule == RULE_TAKEN)
        leave(writer, page->outcome);
    if (rule != RULE_IMPOSSIBLE || !may_write(writer, path, &old)) {
        json_decref(map);
        return;
    }
    /* With these signs encoded, the link is safe in an attribute as it is. */
    struct str href = percent_encode(&writer->arena, home->href, "\"'<>&");
    struct str values[] = {STR(REDIRECTS_SIGNATURE), map_text(writer, old, map),
                           script_text(writer, json_from_str(href)), href, href};
    writer->stubs += write_file(writer, path, template_stub, values, COUNT_OF(values));
}

/* Adds an anchor to the script's map, whose links are from the root. */
static void add_anchor(struct writer *writer, json_t *pages, const struct outcome *link)
{
    const struct suggestion *suggestion = link->suggestion;
    const struct node *page = tree_find(writer->tree, writer->tree->root, link->start.page);
    /* A stub that someone else wrote would not load the script. */
    if (!outcome_has_certain_fix(link) || !page || !page->page || page->page->refresh) {
        leave(writer, link);
        return;
    }
    struct url base = {.path = arena_concat(
                           &writer->arena, STR("/"),
                           percent_encode(&writer->arena, page->path, PERCENT_FILE_NAME))},
               url;
    struct str href = suggestion->href;
    if (url_parse(&writer->arena, &base, href, &url) && url.scheme == URL_LOCAL)
        href = arena_format(&writer->arena, ".%.*s%s%.*s", STR_ARG(url.path),
                            url.has_fragment ? "#" : "", STR_ARG(url.fragment));
    json_t *name = json_from_str(page->path);
    if (!json_is_object(json_object_get(pages, json_string_value(name))))
        json_put(pages, json_string_value(name), json_object());
    writer->anchors++;
    add_move(writer, json_object_get(pages, json_string_value(name)), link, href);
    json_decref(name);
}

/* A folder of redirects always has the script, even if empty, as conf.py makes each page load it.
 */
static void write_script(struct writer *writer, const old_addresses *lost)
{
    const char *path =
        path_join(&writer->arena, writer->folder, STR("_static/" FORWARDER_NAME)).data;
    json_t *pages = json_object(), *old;
    ARRAY_EACH (address, lost)
        if (address->outcome->kind == KIND_REMOVED_ANCHOR)
            add_anchor(writer, pages, address->outcome);
    bool is_needed =
        writer->anchors || (writer->stubs + writer->rule_count && file_is_absent(path));
    if (!is_needed || !may_write(writer, path, &old)) {
        writer->anchors = 0;
        json_decref(pages);
        return;
    }
    struct str values[] = {STR(REDIRECTS_SIGNATURE), map_text(writer, old, pages)};
    if (!write_file(writer, path, template_forwarder, values, COUNT_OF(values)))
        writer->anchors = 0;
}

bool redirects_write(const old_addresses *lost, struct tree *tree, const char *folder, bool quiet)
{
    struct writer writer = {
        .tree = tree, .folder = str_from(folder), .rules = rules_file_open(tree, folder)};
    ARRAY_EACH (address, lost)
        if (!address->anchor)
            write_stub(&writer, address, lost->items + lost->count);
    write_script(&writer, lost);
    if (writer.rule_count && !rules_file_write(&writer.rules, quiet)) {
        writer.failed = true;
        writer.rule_count = 0;
    }
    if (writer.rules.refused && !quiet)
        log_note("%zu of the pages got a stub, since their rules would pass the host's limits",
                 writer.rules.refused);
    rules_file_free(&writer.rules);
    if (!quiet)
        log_note("redirects in %s: pages %zu, anchors %zu; left without one: %zu", folder,
                 writer.stubs + writer.rule_count, writer.anchors, writer.unplaced);
    if (!quiet && writer.unplaced)
        log_note("no redirect for %s", writer.unplaced_names.data + strlen(", "));
    if (!quiet && writer.anchors)
        log_note("in conf.py, add that folder to html_extra_path, and \"" FORWARDER_NAME
                 "\" to html_js_files");
    arena_free(&writer.arena);
    return !writer.failed;
}
