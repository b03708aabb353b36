#include "explain/catalog.h"

#include "base/path.h"
#include "base/percent.h"
#include "check/audit.h"
#include "sphinx/cpp_id.h"
#include "sphinx/symbol.h"

void catalog_free(struct catalog *catalog)
{
    struct table *tables[] = {&catalog->by_file_name, &catalog->by_hash, &catalog->by_id,
                              &catalog->by_name, &catalog->by_object};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_free(tables[i]);
    spelling_free(&catalog->paths);
    array_free(&catalog->pages);
    inventory_free(&catalog->inventory);
    arena_free(&catalog->arena);
}

static const struct inventory *inventory_of(struct catalog *catalog)
{
    return catalog->build ? build_inventory(catalog->build) : &catalog->inventory;
}

static void add_choice(struct catalog *catalog, struct table *table, struct str key,
                       const struct place *place)
{
    struct table_entry *entry = table_enter(table, key, NULL);
    entry->value = arena_duplicate(&catalog->arena, &(struct choice){place, entry->value},
                                   sizeof(struct choice));
}

static struct str file_name_key(struct str path)
{
    struct str folder = path;
    if (!str_take_suffix(&folder, "/index.html") && !str_take_suffix(&folder, "/"))
        return path_name(path);
    return str_head(str_skip(path, path_folder(folder).size), path_name(folder).size + 1);
}

static void add_file(struct catalog *catalog, struct str path)
{
    struct place *place = arena_new(&catalog->arena, struct place);
    place->page = path;
    array_push(&catalog->paths.words, path);
    /* A source listing is named after a module, and a page of that name is something else. */
    if (!str_starts(path, "_modules/"))
        add_choice(catalog, &catalog->by_file_name, file_name_key(path), place);
    struct str hash = symbol_hash(path_stem(path));
    if (hash.size)
        add_choice(catalog, &catalog->by_hash, hash, place);
}

static void add_folder(struct catalog *catalog, struct node *folder)
{
    struct build *build = catalog->build;
    const struct table *children = tree_children(build->tree, folder);
    TABLE_EACH (entry, children) {
        struct node *node = entry->value;
        if (node->type == NODE_FILE) {
            add_file(catalog, build_path(build, node));
            if (node->is_page)
                array_push(&catalog->pages, node);
        } else if (node->type == NODE_FOLDER && !node->is_symlink && entry->key.data[0] != '.' &&
                   !str_is(entry->key, "_sources") &&
                   build_of(catalog->builds, build->tree, node) == build) {
            add_folder(catalog, node);
        }
    }
}

static void index_files(struct catalog *catalog)
{
    if (catalog->has_files)
        return;
    catalog->has_files = true;
    if (catalog->build)
        add_folder(catalog, catalog->build->root);
    struct table seen = {0};
    ARRAY_EACH (object, &catalog->inventory.objects)
        if (table_add(&seen, object->page, NULL))
            add_file(catalog, percent_decode(&catalog->arena, object->page));
    table_free(&seen);
}

static void add_id(struct catalog *catalog, struct place place)
{
    struct table_entry *entry = table_enter(&catalog->by_id, place.id, NULL);
    struct place *known = entry->value;
    if (!known) {
        entry->value = arena_duplicate(&catalog->arena, &place, sizeof(place));
    } else if (!str_equal(known->page, place.page) &&
               !(known->other && str_equal(known->other->page, place.page))) {
        known->is_ambiguous |= known->is_listed == place.is_listed;
        place.other = known->other;
        known->other = arena_duplicate(&catalog->arena, &place, sizeof(place));
    }
}

static void add_object(struct catalog *catalog, const struct inventory_object *object)
{
    struct place place = {percent_decode(&catalog->arena, object->page),
                          percent_decode(&catalog->arena, object->fragment), true, false, NULL};
    struct build *build = catalog->build;
    if (build) {
        struct node *node = tree_find(build->tree, build->root, place.page);
        if (node && node->type == NODE_FOLDER)
            node = tree_child(build->tree, node, STR("index.html"));
        if (!node || !node->is_page || !tree_page(build->tree, node) ||
            !page_count_id(node->page, place.id))
            return;
        place.page = build_path(build, node);
    }
    add_id(catalog, place);
}

static void index_ids(struct catalog *catalog)
{
    if (catalog->has_ids)
        return;
    catalog->has_ids = true;
    const struct inventory *inventory = inventory_of(catalog);
    ARRAY_EACH (object, &inventory->objects)
        if (object->fragment.size)
            add_object(catalog, object);
    if (!catalog->build)
        return;
    index_files(catalog);
    ARRAY_EACH (file, &catalog->pages) {
        struct str path = build_path(catalog->build, *file);
        const struct page *page =
            audit_is_auxiliary_page(path) ? NULL : tree_page(catalog->build->tree, *file);
        for (size_t i = 0; page && i < page->use_count; i++) {
            const struct block *block = page->uses[i].block;
            for (const struct mark *mark = block->marks;
                 block->id_count && mark < block->marks + block->mark_count; mark++)
                if (mark->fact->type == FACT_ID && !mark->in_graphic && page_is_content(page, mark))
                    add_id(catalog, (struct place){.page = path, .id = fact_text(mark->fact)});
        }
    }
}

const struct place *catalog_find_id(struct catalog *catalog, struct str id)
{
    index_ids(catalog);
    return table_get(&catalog->by_id, id);
}

/* An entity has an id in each version of the mangling. Only the newest is worth linking to. */
static void index_names(struct catalog *catalog)
{
    catalog->has_names = true;
    index_ids(catalog);
    char newest = 0;
    TABLE_EACH (entry, &catalog->by_id)
        if (cpp_id_is_mangled(entry->key) && entry->key.data[5] > newest)
            newest = entry->key.data[5];
    TABLE_EACH (entry, &catalog->by_id) {
        if (!cpp_id_is_mangled(entry->key) || entry->key.data[5] != newest)
            continue;
        struct str name = cpp_id_decode(&catalog->arena, entry->key);
        if (name.size)
            add_choice(catalog, &catalog->by_name, name, entry->value);
    }
}

const struct choice *catalog_find_name(struct catalog *catalog, struct str name)
{
    if (!name.size)
        return NULL;
    if (!catalog->has_names)
        index_names(catalog);
    return table_get(&catalog->by_name, name);
}

const struct choice *catalog_find_hash(struct catalog *catalog, struct str hash)
{
    index_files(catalog);
    return table_get(&catalog->by_hash, hash);
}

const struct choice *catalog_find_file_name(struct catalog *catalog, struct str path)
{
    index_files(catalog);
    return table_get(&catalog->by_file_name, file_name_key(path));
}

static struct str object_key(struct catalog *catalog, const struct inventory_object *object)
{
    return arena_format(&catalog->arena, "%.*s %.*s", STR_ARG(object->role), STR_ARG(object->name));
}

const struct inventory_object *catalog_find_object(struct catalog *catalog,
                                                   const struct inventory_object *object)
{
    const struct inventory *inventory = inventory_of(catalog);
    if (!table_count(&catalog->by_object))
        ARRAY_EACH (each, &inventory->objects)
            table_enter(&catalog->by_object, object_key(catalog, each), NULL)->value = each;
    return table_get(&catalog->by_object, object_key(catalog, object));
}

struct spelling *catalog_paths(struct catalog *catalog)
{
    index_files(catalog);
    return &catalog->paths;
}
