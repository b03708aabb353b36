#include "explain/library.h"

#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/code_host.h"

enum {
    MOST_FOLDERS_TRIED = 8
};

static void find_local(struct library *library, struct arena *scratch, const struct target *target,
                       struct shelf *shelf)
{
    struct tree *tree = target->mount->tree;
    struct node *folder = tree->root;
    for (struct str rest = path_folder(target->path); rest.size;) {
        struct node *child = tree_child(tree, folder, str_take_until(&rest, '/'));
        if (!child || child->type != NODE_FOLDER)
            break;
        folder = child;
    }
    struct build *build = build_of(library->builds, tree, folder);
    struct table_entry *entry = table_enter(&library->local, TABLE_KEY(build), &library->arena);
    if (!entry->value) {
        entry->value = arena_duplicate(&library->arena,
                                       &(struct catalog){.builds = library->builds, .build = build},
                                       sizeof(struct catalog));
        if (!build_file(build, INVENTORY_NAME) && build_file(build, "searchindex.js"))
            table_add(&library->lacking, tree_path(tree, scratch, build->root), &library->arena);
    }
    *shelf = (struct shelf){entry->value,
                            str_skip(target->path, build->root->path.size),
                            {site_url_of(scratch, target->mount, build->root)},
                            1};
}

static struct catalog *read_remote(struct library *library, struct str name, struct str body)
{
    /* Many servers answer 200 with a page of their own for any path. */
    if (!str_starts(body, "# Sphinx"))
        return NULL;
    struct catalog *catalog = arena_new(&library->arena, struct catalog);
    const char *problem = inventory_parse(&catalog->inventory, body);
    if (problem)
        log_warning("cannot use %.*s: %s; going on without that inventory", STR_ARG(name), problem);
    return catalog;
}

/* Goes up a URL's path, one request at a time, to the first inventory. False if that is pending. */
static bool find_remote(struct library *library, struct arena *scratch, const struct url *url,
                        struct shelf *shelf)
{
    struct url folder = *url;
    folder.query = STR("");
    const struct mount *mount = NULL;
    struct str rest = url->path;
    for (unsigned tried = 0; rest.size && tried < MOST_FOLDERS_TRIED && !shelf->catalog; tried++) {
        rest = folder.path = path_folder(rest);
        rest.size--;
        struct target inventory;
        site_resolve(&library->checker->site, scratch, &folder, STR(INVENTORY_NAME), &inventory);
        /* Above a mapped prefix lies the real site, which the user chose not to ask. */
        if (inventory.type != TARGET_WEB || (tried && inventory.mount != mount))
            break;
        mount = inventory.mount;
        struct table_entry *entry = table_find(&library->remote, inventory.name);
        if (!entry) {
            struct url request = site_request_url(scratch, &inventory);
            struct answer answer = {0};
            enum skip reason;
            if (!checker_skips_hop(library->checker, &request, &reason) &&
                !web_get_file(library->checker->web, &request, &answer))
                return false;
            entry = table_enter(&library->remote, inventory.name, &library->arena);
            entry->value = read_remote(library, inventory.name, answer.body);
        }
        *shelf = (struct shelf){entry->value,
                                percent_decode(scratch, str_skip(url->path, folder.path.size)),
                                {folder},
                                1};
    }
    return true;
}

/* If the link has the same path below another root, as /stable/ has for /2.9/, that root is put
 * first. */
static void add_own_root(struct shelf *shelf, const struct url *start, const struct url *end)
{
    struct str below = str_skip(end->path, shelf->roots[0].path.size - 1);
    if (!str_has_suffix(start->path, below))
        return;
    shelf->roots[shelf->root_count++] = shelf->roots[0];
    shelf->roots[0] = *start;
    shelf->roots[0].path.size -= below.size - 1;
    shelf->roots[0].query = STR("");
}

bool library_find(struct library *library, struct arena *scratch, const struct target *start,
                  const struct target *end, struct shelf *shelf)
{
    *shelf = (struct shelf){0};
    if (end->type == TARGET_FILE) {
        find_local(library, scratch, end, shelf);
        return true;
    }
    struct str extension = path_extension(end->url.path);
    if (code_host_is_known(&end->url) ||
        (extension.size && !path_is_page(extension) && !str_in_list(extension, ".rst .md")))
        return true;
    if (!find_remote(library, scratch, &end->url, shelf))
        return false;
    if (start->type == TARGET_WEB && !url_equal(&start->url, &end->url)) {
        if (shelf->catalog)
            add_own_root(shelf, &start->url, &end->url);
        else if (!find_remote(library, scratch, &start->url, shelf))
            return false;
    }
    if (!shelf->catalog)
        table_add(&library->lacking, end->url.host, &library->arena);
    return true;
}

void library_note_lacking(const struct library *library)
{
    size_t count = table_count(&library->lacking);
    if (count == 1)
        log_note("no " INVENTORY_NAME " for %.*s, so there may be fewer suggestions",
                 STR_ARG(library->lacking.entries.items[0].key));
    else if (count)
        log_note("no " INVENTORY_NAME " for %.*s and %zu more, so there may be fewer suggestions",
                 STR_ARG(library->lacking.entries.items[0].key), count - 1);
}

static void free_catalogs(struct table *catalogs)
{
    TABLE_EACH (entry, catalogs)
        if (entry->value)
            catalog_free(entry->value);
    table_free(catalogs);
}

void library_free(struct library *library)
{
    free_catalogs(&library->local);
    free_catalogs(&library->remote);
    table_free(&library->lacking);
    arena_free(&library->arena);
}
