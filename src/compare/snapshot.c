#include "compare/snapshot.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "sphinx/symbol.h"

static struct str link_key(struct arena *arena, struct str path, struct str id)
{
    return arena_format(arena, "%.*s#%.*s", STR_ARG(path), STR_ARG(id));
}

bool snapshot_has(const struct snapshot *snapshot, struct arena *scratch, struct str path,
                  struct str id)
{
    return id.size ? table_find(&snapshot->links, link_key(scratch, path, id))
                   : table_find(&snapshot->pages, path);
}

static struct old_page *add_page(struct snapshot *snapshot, struct str path)
{
    struct table_entry *entry = table_enter(&snapshot->pages, path, &snapshot->arena);
    if (!entry->value)
        entry->value = arena_duplicate(&snapshot->arena, &(struct old_page){.path = entry->key},
                                       sizeof(struct old_page));
    return entry->value;
}

static void add_anchor(struct snapshot *snapshot, struct old_page *page, struct old_anchor anchor)
{
    if (anchor.id.size && !symbol_id_is_generated(anchor.id) &&
        table_add(&snapshot->links, link_key(&snapshot->arena, page->path, anchor.id), NULL))
        array_push(&page->anchors, anchor);
}

static struct str page_of(struct arena *arena, struct str root,
                          const struct inventory_object *object)
{
    struct str path = arena_concat(arena, root, percent_decode(arena, object->page));
    return !path.size || str_ends(path, "/") ? arena_concat(arena, path, STR("index.html")) : path;
}

static bool load_inventory(struct snapshot *snapshot, const char *source, struct str bytes)
{
    const char *problem = inventory_parse(&snapshot->inventory, bytes);
    if (problem)
        return log_failure("--against %s: %s; give a built folder or its " INVENTORY_NAME, source,
                           problem);
    snapshot->is_inventory = true;
    struct arena *arena = &snapshot->arena;
    ARRAY_EACH (object, &snapshot->inventory.objects) {
        struct str path = page_of(arena, STR(""), object);
        /* An inventory from elsewhere must not name files outside the folder that stubs go to. */
        if (!build_is_auxiliary_page(path) && !str_starts(path, "../") && !str_starts(path, "/") &&
            str_equal(path, path_normalize(arena, path)))
            add_anchor(snapshot, add_page(snapshot, path),
                       (struct old_anchor){percent_decode(arena, object->fragment), 0, object});
    }
    return true;
}

/* What is needed to tell the anchors that people link to from a theme's or a widget's ids. */
struct survey {
    struct table objects;     /* "path#id" -> struct inventory_object */
    struct table page_counts; /* an id -> on how many pages it stands, as size_t */
};

static void survey_tree(struct snapshot *snapshot, struct survey *survey)
{
    struct tree *tree = snapshot->tree;
    struct arena *arena = &snapshot->arena;
    ARRAY_EACH (folder, &tree->folders) {
        struct build *build = build_of(&snapshot->builds, tree, *folder);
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
        PAGE_EACH_REF (use, ref_at, (*file)->page) {
            if (ref_at->ref->type != REF_ID)
                continue;
            struct table_entry *entry =
                table_enter(&survey->page_counts, ref_text(ref_at->ref), NULL);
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
static bool is_worth_guarding(const struct snapshot *snapshot, const struct survey *survey,
                              struct arena *scratch, const struct page *page,
                              const struct ref_at *ref_at)
{
    struct str id = ref_text(ref_at->ref);
    if (!page_is_content(page, ref_at) || ref_at->in_graphic || ref_at->ref->role == ROLE_WIDGET)
        return false;
    if (ref_at->ref->role == ROLE_SECTION)
        return true;
    const size_t *pages = table_get(&survey->page_counts, id);
    bool is_theme = pages && *pages > 1 && *pages * 2 > snapshot->tree->pages.count;
    /* A C++ entity's further ids would repeat its one finding. */
    return !is_theme && !looks_random(id) && !symbol_from_id(scratch, id).is_sure;
}

static void add_file(struct snapshot *snapshot, const struct survey *survey,
                     const struct node *file)
{
    struct old_page *page = add_page(snapshot, file->path);
    page->page = file->page;
    if (file->page->refresh)
        page->refresh = ref_text(file->page->refresh);
    struct arena scratch = {0};
    PAGE_EACH_REF (use, ref_at, file->page) {
        if (ref_at->ref->type != REF_ID)
            continue;
        arena_reset(&scratch);
        struct old_anchor anchor = {ref_text(ref_at->ref), use->line + ref_at->line, NULL};
        anchor.object = table_get(&survey->objects, link_key(&scratch, file->path, anchor.id));
        if (anchor.object || is_worth_guarding(snapshot, survey, &scratch, file->page, ref_at))
            add_anchor(snapshot, page, anchor);
    }
    arena_free(&scratch);
}

/* An anchor that the earlier build's redirects sent on counts as one that it published. */
static void add_forwarded(struct snapshot *snapshot, const struct site *site,
                          struct anchor_redirects *anchor_redirects, struct node *file)
{
    struct anchor_moves anchor_moves =
        anchor_redirects_of_page(anchor_redirects, site, &snapshot->arena, &site->home, file);
    for (void *member = json_object_iter(anchor_moves.links); member;
         member = json_object_iter_next(anchor_moves.links, member))
        add_anchor(snapshot, add_page(snapshot, file->path),
                   (struct old_anchor){
                       .id = arena_copy(&snapshot->arena, str_from(json_object_iter_key(member)))});
}

static bool load_folder(struct snapshot *snapshot, const char *source,
                        const struct checker *checker, struct progress *progress)
{
    struct tree *tree = snapshot->tree = tree_new(source, checker_tree(checker)->mode);
    snapshot->folder = tree->folder;
    tree_read_pages(tree, checker->jobs, progress);
    if (!tree->pages.count)
        return log_failure(
            "--against %s: no HTML page in it; give an earlier build's output folder", source);
    struct survey survey = {0};
    survey_tree(snapshot, &survey);
    struct site site = site_new(tree, NULL);
    struct anchor_redirects anchor_redirects;
    anchor_redirects_init(&anchor_redirects);
    ARRAY_EACH (each, &tree->pages) {
        struct node *file = *each;
        if (build_is_auxiliary_page(
                build_path(build_of(&snapshot->builds, tree, file->parent), file)))
            continue;
        if (file->page) {
            add_file(snapshot, &survey, file);
            add_forwarded(snapshot, &site, &anchor_redirects, file);
        } else if (file->error != NODE_INTERRUPTED) {
            add_page(snapshot, file->path)->is_unread = true;
            log_warning("cannot read %s/%s (%s), so its anchors are not compared", source,
                        file->path.data, node_error(file));
        }
    }
    anchor_redirects_free(&anchor_redirects);
    table_free(&survey.objects);
    table_free(&survey.page_counts);
    return true;
}

struct download {
    struct web *web;
    const struct url *url;
    struct answer answer;
};

static void download_file(void *context, size_t index)
{
    (void)index;
    struct download *download = context;
    web_get_file(download->web, download->url, &download->answer);
}

static bool load_url(struct snapshot *snapshot, const char *source, struct url url,
                     struct checker *checker, struct progress *progress)
{
    struct target target;
    if (str_ends(url.path, "/"))
        url.path = arena_concat(&snapshot->arena, url.path, STR(INVENTORY_NAME));
    site_resolve(&checker->site, &snapshot->arena, NULL, url_text(&snapshot->arena, &url), &target);
    /* With --site-url this is the published copy of the tree, and not the tree itself. */
    if (target.type == TARGET_WEB)
        url = site_request_url(&snapshot->arena, &target);
    if (!checker->web)
        return log_failure(
            "--against %s needs the network; download it first, or leave out --offline", source);
    struct download download = {.web = checker->web, .url = &url};
    web_settle(checker->web, 1, download_file, &download, progress);
    struct answer answer = download.answer;
    if (answer.failure)
        return log_failure("--against %s: %s", source, failure_describe(answer.failure));
    if (!status_is_success(answer.status))
        return log_failure("--against %s: the server answered %d", source, answer.status);
    return load_inventory(snapshot, source, answer.body);
}

bool snapshot_load(struct snapshot *snapshot, const char *source, struct checker *checker,
                   struct progress *progress)
{
    *snapshot = (struct snapshot){0};
    struct url url;
    if (url_parse_web(&snapshot->arena, str_from(source), &url))
        return load_url(snapshot, source, url, checker, progress);
    if (file_is_folder(source))
        return load_folder(snapshot, source, checker, progress);
    struct str bytes;
    int error = file_load(&snapshot->arena, source, &bytes);
    return error ? log_failure("--against %s: %s", source, file_error(error))
                 : load_inventory(snapshot, source, bytes);
}

void snapshot_free(struct snapshot *snapshot)
{
    TABLE_EACH (entry, &snapshot->pages)
        array_free(&((struct old_page *)entry->value)->anchors);
    table_free(&snapshot->pages);
    table_free(&snapshot->links);
    inventory_free(&snapshot->inventory);
    builds_free(&snapshot->builds);
    tree_free(snapshot->tree);
    arena_free(&snapshot->arena);
}
