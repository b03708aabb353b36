#include "sphinx/leftovers.h"

#include "base/path.h"
#include "base/percent.h"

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

/* A page that no document lists may also come from a template, or have been copied in. */
static bool came_from_document(struct arena *arena, const struct build *build,
                               const struct node *file)
{
    if (build_source_copy(build, arena, file))
        return true;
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

static bool is_leftover(struct arena *arena, struct contents *contents, const struct node *file)
{
    const struct build *build = contents->build;
    struct str path = build_path(build, file);
    return table_count(&build->search_index.documents) && !build_lists_page(build, arena, path) &&
           !build_is_auxiliary_page(path) && came_from_document(arena, build, file) &&
           !is_in_inventory(arena, contents, path);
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

/* viewcode writes its index anew with all the modules that it has pages for, unless it has none. A
 * listing that a current document links to stays, whatever the index says. */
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
        bool is_generated = file->page->traits & PAGE_IS_GENERATED;
        file->is_leftover = is_generated && is_leftover(arena, contents, file);
        bool is_listing = is_generated && str_starts(build_path(build, file), "_modules/");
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
