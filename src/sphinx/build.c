#include "sphinx/build.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/percent.h"

void builds_init(struct builds *builds)
{
    *builds =
        (struct builds){.by_folder.arena = &builds->arena, .inventories.arena = &builds->arena};
    pthread_mutex_init(&builds->lock, NULL);
}

void builds_free(struct builds *builds)
{
    pthread_mutex_destroy(&builds->lock);
    TABLE_EACH (entry, &builds->by_folder)
        arena_free(&((struct build *)entry->value)->search_index.arena);
    TABLE_EACH (entry, &builds->inventories)
        inventory_free(entry->value);
    arena_free(&builds->arena);
}

static struct build *find_build(struct builds *builds, struct tree *tree, struct node *folder)
{
    struct build *build = table_get(&builds->by_folder, TABLE_KEY(folder));
    if (build)
        return build;
    bool has_sources = tree_child(tree, folder, STR("_sources")),
         is_build = has_sources || tree_child(tree, folder, STR(INVENTORY_NAME)) ||
                    tree_child(tree, folder, STR(SEARCH_INDEX_NAME));
    if (is_build || !folder->parent)
        build =
            arena_keep(&builds->arena,
                       (struct build){.set = builds,
                                      .tree = tree,
                                      .root = folder,
                                      .has_sources = has_sources,
                                      .version = {.folder = folder->path, .is_build = is_build}});
    else
        build = find_build(builds, tree, folder->parent);
    return table_enter(&builds->by_folder, TABLE_KEY(folder), &builds->arena)->value = build;
}

struct build *build_of(struct builds *builds, struct tree *tree, struct node *folder)
{
    pthread_mutex_lock(&builds->lock);
    struct build *build = find_build(builds, tree, folder);
    pthread_mutex_unlock(&builds->lock);
    return build;
}

struct node *build_file(const struct build *build, const char *name)
{
    return tree_child(build->tree, build->root, str_from(name));
}

const struct inventory *build_inventory(struct build *build)
{
    if (build->inventory)
        return build->inventory;
    struct builds *builds = build->set;
    const struct node *file = build_file(build, INVENTORY_NAME);
    SCOPED(buffer) bytes = {0};
    int error = file ? tree_read(build->tree, file, &bytes) : 0;
    struct str contents = error ? STR("") : buffer_str(&bytes);
    pthread_mutex_lock(&builds->lock);
    struct inventory *inventory =
        table_obtain(&builds->inventories, contents, &builds->arena, struct inventory);
    pthread_mutex_unlock(&builds->lock);
    const char *problem = error                               ? file_error(error)
                          : file && !inventory->objects.count ? inventory_parse(inventory, contents)
                                                              : NULL;
    if (problem)
        log_warning("cannot use %s/%s: %s; going on without that inventory",
                    build->tree->folder.data, file->path.data, problem);
    return build->inventory = inventory;
}

struct str build_path(const struct build *build, const struct node *file)
{
    return str_skip(file->path, build->root->path.size);
}

bool build_is_auxiliary_page(struct str path)
{
    struct str rest = path, first = str_take_until(&rest, '/');
    if (str_in_list(first, "_modules _static _downloads _images _sources"))
        return true;
    struct str name = rest.size ? first : path_stem(first);
    return str_in_list(name, "search genindex") || str_starts(name, "genindex-") ||
           str_ends(name, "-modindex");
}

size_t build_document_names(struct str path, struct str names[2])
{
    names[0] = names[1] = path_stem(path);
    return str_take_suffix(&names[1], "/index") ? 2 : 1;
}

struct node *build_source_copy(const struct build *build, struct arena *arena,
                               const struct node *file)
{
    static const char *const suffixes[] = {".rst.txt", ".md.txt", ".ipynb.txt", ".txt",
                                           ".rst",     ".md",     ".ipynb"};
    struct str names[2];
    size_t count = build->has_sources ? build_document_names(build_path(build, file), names) : 0;
    for (size_t i = 0; i < count * COUNT_OF(suffixes); i++) {
        struct str path =
            arena_format(arena, "_sources/%.*s%s", STR_ARG(names[i / COUNT_OF(suffixes)]),
                         suffixes[i % COUNT_OF(suffixes)]);
        struct node *copy = tree_find(build->tree, build->root, path);
        if (copy && copy->type == NODE_FILE)
            return copy;
    }
    return NULL;
}

enum {
    TAIL = 256,
    USUAL_HEAD = 256 * 1024, /* of searchindex.js, whose list of documents comes early */
};

#define CALL "Search.setIndex"

/* Old versions leave the keys unquoted, so only the list itself is JSON. */
static json_t *find_document_list(struct str rest)
{
    json_t *list = NULL;
    while (rest.size && !list) {
        rest = str_skip(rest, str_find(rest, "docnames") + strlen("docnames"));
        str_take_prefix(&rest, "\"");
        if (str_take_prefix(&rest, ":") && str_starts(str_trim_start(rest), "["))
            list = json_loadb(rest.data, rest.size, JSON_DISABLE_EOF_CHECK, NULL);
        if (!json_is_string(json_array_get(list, 0))) {
            json_decref(list);
            list = NULL;
        }
    }
    return list;
}

/* The script is one call, with one object. `head` and `tail` may be the same text. */
static const char *find_damage(struct str head, struct str tail)
{
    if (str_starts(head, "<<<<<<<") || str_contains(head, "\n<<<<<<<"))
        return "it has the markers of a merge conflict";
    if (!str_contains(head, CALL))
        return str_trim(head).size ? "it does not call " CALL "()" : "it is empty";
    tail = str_strip_end(tail, "; \t\r\n");
    bool is_closed = str_take_suffix(&tail, ")");
    return is_closed && ascii_is_one_of(str_last(str_strip_end(tail, ", \t\r\n")), "})")
               ? NULL
               : "it is cut short";
}

/* The file may have many megabytes, so as a rule only its start and its end are read. */
const struct search_index *build_search_index(struct build *build)
{
    struct search_index *index = &build->search_index;
    struct tree *tree = build->tree;
    const struct node *file = index->is_read ? NULL : build_file(build, SEARCH_INDEX_NAME);
    index->is_read = true;
    if (!file)
        return index;
    SCOPED(buffer) head = {0}, tail = {0};
    struct file_status status;
    int error = tree_read_part(tree, file, 0, USUAL_HEAD, &head);
    json_t *list = error ? NULL : find_document_list(buffer_str(&head));
    /* Sphinx writes one line. A file with more was edited, and may have a conflict anywhere. */
    bool is_whole = !list || str_contains(buffer_str(&head), "\n") || head.size < USUAL_HEAD;
    if (!is_whole &&
        !(error = platform_status(tree_path(tree, &index->arena, file).data, true, &status)))
        error = tree_read_part(tree, file, status.size - TAIL, SIZE_MAX, &tail);
    else if (head.size == USUAL_HEAD && !error)
        error = tree_read(tree, file, &head);
    list = list || error ? list : find_document_list(buffer_str(&head));
    /* Other generators have a file of this name too. */
    if (str_contains(buffer_str(&head), CALL) ||
        tree_find(tree, file->parent, STR("_static/searchtools.js")))
        index->damage = error
                            ? file_error(error)
                            : find_damage(buffer_str(&head), buffer_str(is_whole ? &head : &tail));
    index->documents.arena = &index->arena;
    for (size_t i = 0; i < json_array_size(list) && !index->damage; i++)
        table_add(&index->documents, json_to_str(json_array_get(list, i)), &index->arena);
    json_decref(list);
    return index;
}

void builds_read_lists(struct builds *builds, struct tree *tree)
{
    ARRAY_EACH (folder, &tree->folders) {
        struct build *build = build_of(builds, tree, *folder);
        build_search_index(build);
        build_inventory(build);
    }
}

bool build_lists_page(const struct build *build, struct arena *arena, struct str path)
{
    const struct table *documents = &build->search_index.documents;
    struct str names[2];
    size_t count = build_document_names(path, names);
    /* The document "a" makes a/index.html only where it does not make a.html. */
    return table_find(documents, names[0]) ||
           (count > 1 && table_find(documents, names[1]) &&
            !tree_find(build->tree, build->root, arena_concat(arena, names[1], STR(".html"))));
}

/* What one build says that it holds. */
struct contents {
    struct build *build;
    node_array listings, others;  /* its pages under _modules/, and the rest */
    struct table inventory_pages; /* filled on first need */
};

static bool has_own_script(struct arena *arena, const struct build *build, const struct node *file)
{
    struct str folder = path_relative(arena, file->parent->path,
                                      arena_concat(arena, build->root->path, STR("_static/x")));
    PAGE_EACH_REF (use, ref_at, file->page)
        if (ref_at->ref->role == ROLE_SCRIPT &&
            str_has_prefix(ref_text(ref_at->ref), path_folder(folder)))
            return true;
    return false;
}

/* Sphinx gives each section's heading a link to itself, which a template's page seldom has. */
static bool has_linked_heading(const struct page *page)
{
    struct str section = STR("");
    PAGE_EACH_REF (use, ref_at, page) {
        struct str text = ref_text(ref_at->ref);
        if (ref_at->ref->role == ROLE_SECTION && page_is_content(page, ref_at))
            section = text;
        else if (section.size && str_take_prefix(&text, "#") && str_equal(text, section))
            return true;
    }
    return false;
}

/* A page that the search index does not list may also come from a template, or have been copied in.
 * Sphinx never deletes the copies in _sources, so if there are any, a document's page has one. */
static bool came_from_document(struct arena *arena, const struct build *build,
                               const struct node *file)
{
    const struct node *sources = build_file(build, "_sources");
    if (sources && table_count(&sources->children))
        return build_source_copy(build, arena, file);
    return has_linked_heading(file->page) && has_own_script(arena, build, file);
}

/* An extension may keep a document out of the search, but not out of the inventory. */
static bool is_in_inventory(struct arena *arena, struct contents *contents, struct str path)
{
    if (!table_count(&contents->inventory_pages))
        ARRAY_EACH (object, &build_inventory(contents->build)->objects)
            if (str_is(object->role, "std:doc"))
                table_add(&contents->inventory_pages, percent_decode(arena, object->page), NULL);
    const struct table *pages = &contents->inventory_pages;
    return table_find(pages, path) || table_find(pages, path_stem(path)) ||
           (str_take_suffix(&path, "index.html") && table_find(pages, path));
}

/* "pkg/mod" for each way of writing the address of that listing, from _modules/ on. */
static struct str module_of(struct str address)
{
    return document_name(str_take_until(&address, '#'));
}

/* Adds the modules that a page links to. `before` is what stands before their names in its links.
 */
static void add_linked_modules(struct arena *arena, struct table *modules, const struct page *page,
                               const char *before)
{
    PAGE_EACH_CONTENT_REF (use, ref_at, page) {
        struct str href = ref_text(ref_at->ref);
        if (ref_at->ref->type != REF_LINK || str_starts(href, "#") || str_contains(href, "://") ||
            !str_contains(href, before))
            continue;
        href = str_skip(href, str_find(href, before) + strlen(before));
        table_add(modules, percent_decode(arena, module_of(href)), NULL);
    }
}

static bool has_listing(const struct table *modules, const struct build *build,
                        const struct node *file)
{
    return table_find(modules, module_of(str_skip(build_path(build, file), strlen("_modules/"))));
}

/* viewcode rewrites _modules/index.html with all current modules, so a listing that it lacks is
 * left over, unless a current document links to it. If no module remains, the old index stays too.
 */
static void mark_listings(struct arena *arena, const struct contents *contents)
{
    const struct build *build = contents->build;
    const struct node *index = tree_find(build->tree, build->root, STR("_modules/index.html"));
    if (!index || !index->page || !table_count(&build->search_index.documents))
        return;
    struct table indexed = {.arena = arena}, wanted = indexed, once_wanted = indexed;
    add_linked_modules(arena, &indexed, index->page, "");
    bool has_candidates = false;
    ARRAY_EACH (file, &contents->listings)
        has_candidates |= *file != index && !has_listing(&indexed, build, *file);
    ARRAY_EACH (file, &contents->others)
        if ((*file)->is_leftover)
            add_linked_modules(arena, &once_wanted, (*file)->page, "_modules/");
    ARRAY_EACH (file, &contents->others)
        if (!(*file)->is_leftover &&
            (has_candidates || (table_count(&once_wanted) && !table_count(&wanted))))
            add_linked_modules(arena, &wanted, (*file)->page, "_modules/");
    bool is_all_left = table_count(&once_wanted) && !table_count(&wanted);
    ARRAY_EACH (file, &contents->listings)
        (*file)->is_leftover =
            is_all_left || (*file != index && !has_listing(&indexed, build, *file) &&
                            !has_listing(&wanted, build, *file));
}

node_array leftovers_mark(struct arena *arena, struct tree *tree, struct builds *builds)
{
    struct table by_build = {.arena = arena};
    ARRAY_EACH (each, &tree->pages) {
        struct node *file = *each;
        if (!file->page || file->page->refresh)
            continue;
        struct build *build = build_of(builds, tree, file->parent);
        struct contents *contents =
            table_obtain(&by_build, TABLE_KEY(build), arena, struct contents);
        contents->build = build;
        contents->inventory_pages.arena = arena;
        struct str path = build_path(build, file);
        bool is_unlisted = (file->page->traits & PAGE_IS_GENERATED) && !file->is_symlink &&
                           !build_lists_page(build, arena, path);
        file->is_leftover = is_unlisted && table_count(&build->search_index.documents) &&
                            !build_is_auxiliary_page(path) && !str_is(path, "index.html") &&
                            came_from_document(arena, build, file) &&
                            !is_in_inventory(arena, contents, path);
        bool is_listing = is_unlisted && str_starts(path, "_modules/");
        array_push_in(arena, is_listing ? &contents->listings : &contents->others, file);
    }
    TABLE_EACH (entry, &by_build)
        mark_listings(arena, entry->value);
    node_array leftovers = {0};
    ARRAY_EACH (file, &tree->pages)
        if ((*file)->is_leftover)
            array_push_in(arena, &leftovers, *file);
    return leftovers;
}
