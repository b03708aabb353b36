#include "sphinx/build.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"

void builds_init(struct builds *builds)
{
    *builds = (struct builds){0};
    pthread_mutex_init(&builds->lock, NULL);
}

void builds_free(struct builds *builds)
{
    pthread_mutex_destroy(&builds->lock);
    TABLE_EACH (entry, &builds->by_folder) {
        struct build *build = entry->value;
        search_index_free(&build->search_index);
    }
    TABLE_EACH (entry, &builds->inventories)
        inventory_free(entry->value);
    table_free(&builds->inventories);
    table_free(&builds->by_folder);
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

static const struct inventory *read_inventory(struct build *build)
{
    struct builds *builds = build->set;
    const struct node *file = build_file(build, INVENTORY_NAME);
    struct buffer bytes = {0};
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
    buffer_free(&bytes);
    return inventory;
}

const struct inventory *build_inventory(struct build *build)
{
    if (!build->inventory)
        build->inventory = read_inventory(build);
    return build->inventory;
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

const struct search_index *build_search_index(struct build *build)
{
    const struct node *file =
        build->search_index_is_read ? NULL : build_file(build, SEARCH_INDEX_NAME);
    build->search_index_is_read = true;
    if (file)
        search_index_read(&build->search_index, build->tree, file);
    return &build->search_index;
}

void builds_read_lists(struct builds *builds, struct tree *tree)
{
    ARRAY_EACH (folder, &tree->folders) {
        struct build *build = build_of(builds, tree, *folder);
        build_search_index(build);

        build_inventory(build);
    }
}
