#include "fix/redirects.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "base/template.h"
#include "fix/rules_file.h"
#include "site/anchor_redirects.h"

struct writer {
    struct tree *tree;
    struct str folder;
    struct arena arena;
    struct rules_file rules;
    size_t rule_count, stubs, anchors, unplaced;
    bool failed;
};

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
    struct buffer contents = {0};
    template_fill(&contents, template, values, count);
    int error = file_write(path, buffer_str(&contents));
    buffer_free(&contents);
    writer->failed |= error != 0;
    return !error || log_failure("cannot write %s: %s", path, file_error(error));
}

static struct str script_text(struct writer *writer, json_t *value)
{
    return json_for_script(&writer->arena, value, JSON_INDENT(1) | JSON_SORT_KEYS);
}

static void add_move(struct writer *writer, json_t *map, const struct outcome *link,
                     struct str href)
{
    json_t *id = json_from_str(link->start.id);
    json_put_str(map, json_string_value(id), percent_encode(&writer->arena, href, ""));
    json_decref(id);
}

/* Whether each anchor that has a new place is on the page's own new one, under the same id. */
static bool anchors_go_along(const struct old_address *page, const struct old_address *last)
{
    for (const struct old_address *anchor = page + 1; anchor <= last; anchor++) {
        const struct outcome *link = anchor->outcome;
        if (outcome_has_certain_fix(link) &&
            !(str_equal(link->suggestion->target.page, page->outcome->suggestion->target.page) &&
              str_equal(link->suggestion->target.id, link->start.id)))
            return false;
    }
    return true;
}

/* `page` is a removed page. Its anchors follow it in the list, which ends at `end`. */
static void write_stub(struct writer *writer, const struct old_address *page,
                       const struct old_address *end)
{
    const struct old_address *last = page;
    bool is_known = outcome_has_certain_fix(page->outcome);
    while (last + 1 < end && last[1].page == page->page)
        is_known |= outcome_has_certain_fix((++last)->outcome);
    /* One certain anchor needs a stub, and a stub must send its other readers somewhere. */
    const struct suggestion *home = is_known ? page->outcome->suggestion : NULL;
    const char *path = path_join(&writer->arena, writer->folder, page->page->path).data;
    json_t *old;
    writer->unplaced += !home;
    if (!home)
        return;
    for (const struct old_address *anchor = page + 1; anchor <= last; anchor++)
        writer->unplaced += !outcome_has_certain_fix(anchor->outcome);
    /* A host never sees the fragment, so only a stub can send anchors to different places. */
    enum rule_result rule = anchors_go_along(page, last) && !file_is_regular(path)
                                ? rules_file_add(&writer->rules, page->page->path, home->href)
                                : RULE_IMPOSSIBLE;
    writer->rule_count += rule == RULE_SERVES;
    writer->unplaced += rule == RULE_TAKEN;
    if (rule != RULE_IMPOSSIBLE || !may_write(writer, path, &old))
        return;
    json_t *map = old ? old : json_object();
    for (const struct old_address *anchor = page + 1; anchor <= last; anchor++)
        if (outcome_has_certain_fix(anchor->outcome))
            add_move(writer, map, anchor->outcome, anchor->outcome->suggestion->href);
    /* With these signs encoded, the link is safe in an attribute as it is. */
    struct str href = percent_encode(&writer->arena, home->href, "\"'<>&");
    struct str values[] = {STR(REDIRECTS_SIGNATURE), script_text(writer, map),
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
        writer->unplaced++;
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

/* What an earlier script forwards is no longer a finding, so its map is carried over. */
static void write_script(struct writer *writer, const old_addresses *lost)
{
    const char *path =
        path_join(&writer->arena, writer->folder, STR("_static/" FORWARDER_NAME)).data;
    json_t *pages = json_object(), *old;
    ARRAY_EACH (address, lost)
        if (address->outcome->kind == KIND_REMOVED_ANCHOR)
            add_anchor(writer, pages, address->outcome);
    if (!writer->anchors || !may_write(writer, path, &old)) {
        writer->anchors = 0;
        json_decref(pages);
        return;
    }
    if (old) {
        json_object_update_recursive(old, pages);
        json_decref(pages);
    }
    struct str values[] = {STR(REDIRECTS_SIGNATURE), script_text(writer, old ? old : pages)};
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
    if (!quiet && writer.anchors)
        log_note("in conf.py, add that folder to html_extra_path, and \"" FORWARDER_NAME
                 "\" to html_js_files");
    arena_free(&writer.arena);
    return !writer.failed;
}
