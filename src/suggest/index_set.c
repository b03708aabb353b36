#include "suggest/index_set.h"

#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/code_host.h"

/* A host is asked for the inventory in its root, and in vain in so many folders at each of these
 * levels: the first, the second, and all deeper ones together. */
enum {
    LEVELS = 3,
    MISSES_A_LEVEL = 10,
    DEEPEST_FOLDER = 8,
    MOST_LOCAL_KEPT = 8 /* indexes */
};

static void find_local(struct index_set *index_set, struct arena *scratch,
                       const struct target *target, struct index_view *view)
{
    struct tree *tree = target->mount->tree;
    struct node *folder = tree->root;
    for (struct str rest = path_folder(target->path); rest.size;) {
        struct node *child = tree_child(tree, folder, str_take_until(&rest, '/'));
        if (!child || child->type != NODE_FOLDER)
            break;
        folder = child;
    }
    struct build *build = build_of(&index_set->checker->builds, tree, folder);
    struct build_index *index =
        table_obtain(&index_set->local, TABLE_KEY(build), index_set->arena, struct build_index);
    if (!index->build) {
        *index = (struct build_index){.build = build};
        if (!build_file(build, INVENTORY_NAME) && build_file(build, "searchindex.js"))
            table_add(&index_set->lacking, tree_path(tree, scratch, build->root), index_set->arena);
    }
    *view = (struct index_view){.index = index,
                                .path = str_skip(target->path, build->root->path.size),
                                .roots = {site_url_of(scratch, target->mount, build->root)},
                                .root_count = 1};
}

struct inventory *index_set_add(struct index_set *index_set, struct str name, bool is_there)
{
    struct build_index *index = is_there ? arena_new(index_set->arena, struct build_index) : NULL;
    table_enter(&index_set->remote, name, index_set->arena)->value = index;
    return index ? &index->inventory : NULL;
}

struct build_index *index_set_of_page(struct index_set *index_set, const struct page *page)
{
    if (!table_find(&index_set->remote, TABLE_KEY(page))) {
        struct inventory *ids = index_set_add(index_set, TABLE_KEY(page), true);
        PAGE_EACH_REF (use, ref_at, page)
            if (ref_at->ref->type == REF_ID)
                array_push(&ids->objects, (struct inventory_object){
                                              .role = STR("std:label"),
                                              .fragment = percent_encode(
                                                  &ids->arena, ref_text(ref_at->ref), PERCENT_ID)});
    }
    return table_get(&index_set->remote, TABLE_KEY(page));
}

bool index_set_fetch(struct index_set *index_set, struct arena *scratch, const struct url *url,
                     enum need need, struct answer *answer)
{
    struct target target;
    site_resolve_url(&index_set->checker->site, scratch, url, &target);
    *answer = (struct answer){0};
    if (target.type != TARGET_WEB || !index_set->checker->web)
        return true;
    struct url request = site_request_url(scratch, &target);
    return !web_may_follow(index_set->checker->web, &request) ||
           web_get_end(index_set->checker->web, &request, need, answer);
}

static struct target inventory_in(const struct index_set *index_set, struct arena *scratch,
                                  const struct url *folder)
{
    struct target inventory;
    site_resolve(&index_set->checker->site, scratch, folder, STR(INVENTORY_NAME), &inventory);
    return inventory;
}

bool index_set_find_in(struct index_set *index_set, struct arena *scratch, const struct url *folder,
                       struct build_index **index)
{
    struct target inventory = inventory_in(index_set, scratch, folder);
    if (!table_find(&index_set->remote, inventory.name)) {
        struct answer answer;
        if (!index_set_fetch(index_set, scratch, &inventory.url, NEED_BODY, &answer))
            return false;

        /* Many servers answer 200 with a page of their own for any path. */
        struct inventory *added =
            index_set_add(index_set, inventory.name, str_starts(answer.body, "# Sphinx"));
        const char *problem = added ? inventory_parse(added, answer.body) : NULL;
        if (problem)
            log_warning("cannot use %.*s: %s; going on without that inventory",
                        STR_ARG(inventory.name), problem);
    }
    *index = table_get(&index_set->remote, inventory.name);
    return true;
}

bool index_set_may_list(const struct target *end)
{
    struct str extension = path_extension(end->url.path);
    return end->type == TARGET_WEB && !code_host_is_known(&end->url) &&
           (!extension.size || path_is_page(extension) || str_in_list(extension, ".rst .md"));
}

/* Goes down a URL's path, one request at a time, until an inventory has pages in the next folder.
 * The last inventory on the way is the link's. False if one is pending. */
static bool find_remote(struct index_set *index_set, struct arena *scratch,
                        const struct target *target, struct index_view *view)
{
    struct str path = target->url.path;
    struct url folder = target->url;
    folder.query = STR("");
    folder.path = STR("/");
    unsigned *misses = table_obtain_bytes(&index_set->misses, url_text(scratch, &folder),
                                          index_set->arena, LEVELS * sizeof(*misses));
    for (size_t depth = 0, size = 1; size <= path.size;
         depth++, size += str_find(str_skip(path, size), "/") + 1) {
        folder.path = str_head(path, size);
        struct target inventory = inventory_in(index_set, scratch, &folder);
        /* Above a mapped prefix lies the real site, which the user chose not to ask. */
        if (inventory.type != TARGET_WEB || inventory.mount != target->mount)
            continue;
        if (view->index &&
            build_index_has_folder(
                view->index,
                percent_decode(scratch, str_skip(folder.path, view->roots[0].path.size))))
            continue;
        unsigned *count = depth ? &misses[(depth < LEVELS ? depth : LEVELS) - 1] : NULL;
        bool is_new = !table_find(&index_set->remote, inventory.name);
        if (depth > DEEPEST_FOLDER || (is_new && count && *count == MISSES_A_LEVEL)) {
            view->is_doubtful = view->index;
            table_add(&index_set->cut_short, folder.host, index_set->arena);
            break;
        }
        struct build_index *index;
        if (!index_set_find_in(index_set, scratch, &folder, &index))
            return false;
        if (index)
            *view = (struct index_view){.index = index,
                                        .path = percent_decode(scratch, str_skip(path, size)),
                                        .roots = {folder},
                                        .root_count = 1};
        else if (is_new && count)
            ++*count;
    }
    return true;
}

/* If the link has the same path below another root, as /stable/ has for /2.9/, that root is put
 * first. */
static void add_own_root(struct index_view *view, const struct url *start, const struct url *end)
{
    struct str below = str_skip(end->path, view->roots[0].path.size - 1);
    if (!str_has_suffix(start->path, below))
        return;
    view->roots[view->root_count++] = view->roots[0];
    view->roots[0] = *start;
    view->roots[0].path.size -= below.size - 1;
    view->roots[0].query = STR("");
}

bool index_set_find(struct index_set *index_set, struct arena *scratch, const struct target *start,
                    const struct target *end, struct index_view *view)
{
    *view = (struct index_view){0};
    if (end->type == TARGET_FILE) {
        find_local(index_set, scratch, end, view);
        return true;
    }
    if (!index_set_may_list(end))
        return true;
    if (!find_remote(index_set, scratch, end, view))
        return false;
    if (start->type == TARGET_WEB && !url_equal(&start->url, &end->url)) {
        if (view->index)
            add_own_root(view, &start->url, &end->url);
        else if (!find_remote(index_set, scratch, start, view))
            return false;
    }
    return true;
}

/* "what NAME and 2 more, so ..." for a set of names. */
static void note_names(const char *what, struct table *names)
{
    size_t count = table_count(names);
    /* Hosts answer in no set order. */
    table_sort(names);
    struct str first = count ? names->entries.items[0].key : STR("");
    if (count)
        log_note("%s %.*s%s, so there may be fewer suggestions", what, STR_ARG(first),
                 count > 1 ? arena_format(names->arena, " and %zu more", count - 1).data : "");
}

void index_set_note_lacking(struct index_set *index_set)
{
    note_names("no " INVENTORY_NAME " for", &index_set->lacking);
    note_names(INVENTORY_NAME " was asked for in only some of the many folders of",
               &index_set->cut_short);
    note_names("not every new address was fetched (--format replace lists them all) from",
               &index_set->limited);
}

static void free_indexes(struct table *indexes)
{
    TABLE_EACH (entry, indexes)
        if (entry->value)
            build_index_free(entry->value);
    table_clear(indexes);
}

void index_set_trim(struct index_set *index_set)
{
    if (table_count(&index_set->local) > MOST_LOCAL_KEPT)
        free_indexes(&index_set->local);
}

void index_set_free(struct index_set *index_set)
{
    free_indexes(&index_set->local);
    free_indexes(&index_set->remote);
}
