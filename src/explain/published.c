#include "explain/published.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/audit.h"
#include "sphinx/symbol.h"

static struct str link_key(struct arena *arena, struct str path, struct str id)
{
    return arena_format(arena, "%.*s#%.*s", STR_ARG(path), STR_ARG(id));
}

bool published_has(const struct published *published, struct arena *scratch, struct str path,
                   struct str id)
{
    return id.size ? table_find(&published->links, link_key(scratch, path, id))
                   : table_find(&published->pages, path);
}

static struct published_page *add_page(struct published *published, struct str path)
{
    struct table_entry *entry = table_enter(&published->pages, path, &published->arena);
    if (!entry->value)
        entry->value =
            arena_duplicate(&published->arena, &(struct published_page){.path = entry->key},
                            sizeof(struct published_page));
    return entry->value;
}

static void add_anchor(struct published *published, struct published_page *page,
                       struct published_anchor anchor)
{
    if (anchor.id.size && !symbol_id_is_generated(anchor.id) &&
        table_add(&published->links, link_key(&published->arena, page->path, anchor.id), NULL))
        array_push(&page->anchors, anchor);
}

static struct str page_of(struct arena *arena, struct str root,
                          const struct inventory_object *object)
{
    struct str path = arena_concat(arena, root, percent_decode(arena, object->page));
    return !path.size || str_ends(path, "/") ? arena_concat(arena, path, STR("index.html")) : path;
}

static bool load_inventory(struct published *published, const char *source, struct str bytes)
{
    const char *problem = inventory_parse(&published->inventory, bytes);
    if (problem)
        return log_failure("--against %s: %s; give a built folder or its " INVENTORY_NAME, source,
                           problem);
    struct arena *arena = &published->arena;
    ARRAY_EACH (object, &published->inventory.objects) {
        struct str path = page_of(arena, STR(""), object);
        /* An inventory from elsewhere must not name files outside the folder that stubs go to. */
        if (!audit_is_auxiliary_page(path) && !str_starts(path, "../") && !str_starts(path, "/") &&
            str_equal(path, path_normalize(arena, path)))
            add_anchor(
                published, add_page(published, path),
                (struct published_anchor){percent_decode(arena, object->fragment), 0, object});
    }
    return true;
}

/* What is needed to tell anchors from noise. */
struct survey {
    struct table objects;     /* "path#id" -> struct inventory_object */
    struct table page_counts; /* an id -> on how many pages it stands, as size_t */
};

static void survey_tree(struct published *published, struct survey *survey)
{
    struct tree *tree = published->tree;
    struct arena *arena = &published->arena;
    ARRAY_EACH (folder, &tree->folders) {
        struct build *build = build_of(&published->builds, tree, *folder);
        const struct inventory *inventory = build_inventory(build);
        for (size_t i = 0; build->root == *folder && i < inventory->objects.count; i++) {
            struct inventory_object *object = &inventory->objects.items[i];
            struct str key = link_key(arena, page_of(arena, build->root->path, object),
                                      percent_decode(arena, object->fragment));
            table_enter(&survey->objects, key, NULL)->value = object;
        }
    }
    ARRAY_EACH (file, &tree->pages) {
        if (!(*file)->page)
            continue;
        PAGE_EACH_MARK (use, mark, (*file)->page) {
            if (mark->fact->type != FACT_ID)
                continue;
            struct table_entry *entry =
                table_enter(&survey->page_counts, fact_text(mark->fact), NULL);
            if (!entry->value)
                entry->value = arena_new(arena, size_t);
            ++*(size_t *)entry->value;
        }
    }
}

/* Notebooks and diagrams get a new random id in every build. */
static bool looks_random(struct str id)
{
    size_t longest = 0;
    for (size_t i = 0, digits = 0; i < id.size; i++) {
        digits = ascii_hex(id.data[i]) >= 0 ? digits + 1 : id.data[i] == '-' ? digits : 0;
        longest = digits > longest ? digits : longest;
    }
    return longest >= 10 && str_find_any(id, "0123456789") < id.size;
}

/* For an id that the inventory does not list. */
static bool is_worth_guarding(const struct published *published, const struct survey *survey,
                              struct arena *scratch, const struct page *page,
                              const struct mark *mark)
{
    struct str id = fact_text(mark->fact);
    if (!page_is_content(page, mark) || mark->in_graphic || mark->fact->role == ROLE_WIDGET)
        return false;
    if (mark->fact->role == ROLE_SECTION)
        return true;
    const size_t *pages = table_get(&survey->page_counts, id);
    bool is_theme = pages && *pages > 1 && *pages * 2 > published->tree->pages.count;
    /* A C++ entity's further ids would repeat its one finding. */
    return !is_theme && !looks_random(id) && !symbol_from_id(scratch, id).is_sure;
}

static void add_file(struct published *published, const struct survey *survey,
                     const struct node *file)
{
    struct published_page *page = add_page(published, file->path);
    if (file->page->refresh)
        page->refresh = fact_text(file->page->refresh);
    struct arena scratch = {0};
    PAGE_EACH_MARK (use, mark, file->page) {
        if (mark->fact->type != FACT_ID)
            continue;
        arena_reset(&scratch);
        struct published_anchor anchor = {fact_text(mark->fact), use->line + mark->line, NULL};
        anchor.object = table_get(&survey->objects, link_key(&scratch, file->path, anchor.id));
        if (anchor.object || is_worth_guarding(published, survey, &scratch, file->page, mark))
            add_anchor(published, page, anchor);
    }
    arena_free(&scratch);
}

/* What the earlier build only forwarded, it published all the same. */
static void add_forwarded(struct published *published, const struct site *site,
                          struct forwards *forwards, struct node *file)
{
    struct forwarding forwarding =
        forwards_of_page(forwards, site, &published->arena, &site->home, file);
    for (void *member = json_object_iter(forwarding.links); member;
         member = json_object_iter_next(forwarding.links, member))
        add_anchor(
            published, add_page(published, file->path),
            (struct published_anchor){
                .id = arena_copy(&published->arena, str_from(json_object_iter_key(member)))});
}

static bool load_folder(struct published *published, const char *source,
                        const struct checker *checker, struct progress *progress)
{
    struct tree *tree = published->tree = tree_new(source, checker->site.home.tree->mode);
    published->folder = tree->folder;
    tree_read_pages(tree, checker->jobs, progress);
    if (!tree->pages.count)
        return log_failure(
            "--against %s: no HTML page in it; give an earlier build's output folder", source);
    struct survey survey = {0};
    survey_tree(published, &survey);
    struct site site;
    struct forwards forwards;
    site_init(&site, tree, NULL);
    forwards_init(&forwards);
    ARRAY_EACH (each, &tree->pages) {
        struct node *file = *each;
        if (audit_is_auxiliary_page(
                build_path(build_of(&published->builds, tree, file->parent), file)))
            continue;
        if (file->page) {
            add_file(published, &survey, file);
            add_forwarded(published, &site, &forwards, file);
        } else if (file->error != NODE_INTERRUPTED) {
            add_page(published, file->path);
            log_warning("cannot read %s/%s (%s), so its anchors are not compared", source,
                        file->path.data, node_error(file));
        }
    }
    forwards_free(&forwards);
    table_free(&survey.objects);
    table_free(&survey.page_counts);
    return true;
}

static bool load_url(struct published *published, const char *source, struct url url,
                     struct checker *checker, struct progress *progress)
{
    struct target target;
    if (str_ends(url.path, "/"))
        url.path = arena_concat(&published->arena, url.path, STR(INVENTORY_NAME));
    site_resolve(&checker->site, &published->arena, NULL, url_text(&published->arena, &url),
                 &target);
    /* With --site-url this is the published copy of the tree, and not the tree itself. */
    if (target.type == TARGET_WEB)
        url = site_request_url(&published->arena, &target);
    if (!checker->web)
        return log_failure(
            "--against %s needs the network; download it first, or leave out --offline", source);
    struct answer answer;
    while (!web_get_file(checker->web, &url, &answer))
        web_fetch(checker->web, progress);
    if (answer.failure)
        return log_failure("--against %s: %s", source, failure_describe(answer.failure));
    if (!status_is_success(answer.status))
        return log_failure("--against %s: the server answered %d", source, answer.status);
    return load_inventory(published, source, answer.body);
}

bool published_load(struct published *published, const char *source, struct checker *checker,
                    struct progress *progress)
{
    *published = (struct published){0};
    struct url url;
    if (url_parse_web(&published->arena, str_from(source), &url))
        return load_url(published, source, url, checker, progress);
    if (file_is_folder(source))
        return load_folder(published, source, checker, progress);
    struct str bytes;
    int error = file_load(&published->arena, source, &bytes);
    return error ? log_failure("--against %s: %s", source, file_error(error))
                 : load_inventory(published, source, bytes);
}

void published_free(struct published *published)
{
    TABLE_EACH (entry, &published->pages)
        array_free(&((struct published_page *)entry->value)->anchors);
    table_free(&published->pages);
    table_free(&published->links);
    inventory_free(&published->inventory);
    builds_free(&published->builds);
    tree_free(published->tree);
    arena_free(&published->arena);
}
