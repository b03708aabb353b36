#include "sphinx/build_index.h"

#include "base/percent.h"
#include "sphinx/symbol.h"

void build_index_free(struct build_index *index)
{
    struct table *tables[] = {&index->by_id, &index->by_object, &index->by_words, &index->by_page,
                              &index->folders};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_free(tables[i]);
    for (size_t i = 0; i < KEY_COUNT; i++)
        table_free(&index->by_key[i]);
    buffer_free(&index->key);
    spelling_free(&index->paths);
    inventory_free(&index->inventory);
    arena_free(&index->arena);
}

static const struct inventory *inventory_of(struct build_index *index)
{
    return index->build ? build_inventory(index->build) : &index->inventory;
}

static void add_choice(struct build_index *index, struct table *table, struct str key,
                       const struct place *place)
{
    struct table_entry *entry = table_enter(table, key, NULL);
    entry->value = arena_keep(&index->arena, (struct place_list){place, entry->value});
}

struct str name_take_word(struct str *name)
{
    struct str word = str_head(*name, str_find_any(*name, "/_-"));
    *name = str_skip(*name, word.size + 1);
    return word;
}

bool name_has_word(struct str name, struct str word)
{
    while (name.size && word.size)
        if (str_equal_nocase(word, name_take_word(&name)))
            return true;
    return false;
}

/* "function_namespacen" of "api/function_namespacen_1a<hash>.html", or "". */
static struct str hash_prefix(struct str path)
{
    struct str name = page_name(path), hash = symbol_hash(name);
    return hash.size ? str_head(name, str_find_last(name, '_')) : STR("");
}

static void add_file(struct build_index *index, struct str path)
{
    array_push(&index->paths.words, path);
    /* Even dirhtml writes a host's error page and copied files under their own names. */
    index->has_page_outside_folder |= path_is_page(path) &&
                                      !str_is(path_name(path), "index.html") &&
                                      !str_is(path, "404.html") && !str_starts(path, "_");
}

static void add_folder(struct build_index *index, struct node *folder)
{
    struct build *build = index->build;
    const struct table *children = tree_children(build->tree, folder);
    TABLE_EACH (entry, children) {
        struct node *node = entry->value;
        if (node->type == NODE_FILE && !node->is_leftover) {
            add_file(index, build_path(build, node));
            if (node->is_page)
                array_push_in(&index->arena, &index->pages, node);
        } else if (node->type == NODE_FOLDER && !node->is_symlink && entry->key.data[0] != '.' &&
                   !str_is(entry->key, "_sources") &&
                   build_of(build->set, build->tree, node) == build) {
            add_folder(index, node);
        }
    }
}

static void index_files(struct build_index *index)
{
    if (index->has_files)
        return;
    index->has_files = true;
    if (index->build)
        add_folder(index, index->build->root);
    struct table seen = {.arena = &index->arena};
    ARRAY_EACH (object, &index->inventory.objects)
        if (table_add(&seen, object->page, NULL))
            add_file(index, percent_decode(&index->arena, object->page));
    ARRAY_EACH (object, &inventory_of(index)->objects)
        index->lists_folders |= str_ends(object->page, "/");
}

static void index_file_names(struct build_index *index)
{
    index->has_file_names = true;
    index_files(index);
    ARRAY_EACH (path, &index->paths.words) {
        struct place *place = arena_keep(&index->arena, (struct place){.page = *path});
        if (!path_is_page(*path))
            add_choice(index, &index->by_key[KEY_FILE_NAME], path_name(*path), place);
        struct str hash = symbol_hash(page_name(*path));
        if (hash.size) {
            add_choice(index, &index->by_key[KEY_HASH], hash, place);
            add_choice(index, &index->by_key[KEY_SIBLINGS], hash_prefix(*path), place);
        }
    }
}

static void add_id(struct build_index *index, struct place place)
{
    struct table_entry *entry = table_enter(&index->by_id, place.id, NULL);
    struct place *known = entry->value;
    if (!known) {
        entry->value = arena_keep(&index->arena, place);
    } else if (str_equal(known->page, place.page)) {
        known->is_object |= place.is_object;
    } else if (!(known->other && str_equal(known->other->page, place.page))) {
        known->is_ambiguous |= known->is_listed == place.is_listed;
        place.other = known->other;
        known->other = arena_keep(&index->arena, place);
    }
}

/* The parsed page at a path that the inventory gives, or NULL. */
static const struct node *find_page(const struct build *build, struct str path)
{
    struct node *node = tree_find(build->tree, build->root, path);
    if (node && node->type == NODE_FOLDER)
        node = tree_child(build->tree, node, STR("index.html"));
    return node && node->is_page && tree_page(build->tree, node) ? node : NULL;
}

/* Adds the inventory's ids; in a local build, only those that their page has. Rows in a run share
 * the text of their page and of their role, so each is looked at once. */
static void add_objects(struct build_index *index)
{
    const struct node *file = NULL;
    struct place place = {.is_listed = true};
    ARRAY_EACH (object, &inventory_of(index)->objects) {
        if (!object->fragment.size)
            continue;
        if (!place.object || object->role.data != place.object->role.data)
            place.is_object = !str_in_list(object->role, "std:label std:term std:doc");
        if (!place.object || object->page.data != place.object->page.data) {
            place.page = percent_decode(&index->arena, object->page);
            file = index->build ? find_page(index->build, place.page) : NULL;
            place.page = file ? build_path(index->build, file) : place.page;
        }
        place.object = object;
        place.id = percent_decode(&index->arena, object->fragment);
        if (!index->build || (file && page_count_id(file->page, place.id)))
            add_id(index, place);
    }
}

static void index_ids(struct build_index *index)
{
    if (index->has_ids)
        return;
    index->has_ids = true;
    add_objects(index);
    if (!index->build)
        return;
    index_files(index);
    ARRAY_EACH (file, &index->pages) {
        struct str path = build_path(index->build, *file);
        const struct page *page =
            build_is_auxiliary_page(path) ? NULL : tree_page(index->build->tree, *file);
        if (!page)
            continue;
        PAGE_EACH_CONTENT_REF (use, ref_at, page)
            if (!ref_at->in_graphic && ref_at->ref->type == REF_ID)
                add_id(index, (struct place){.page = path, .id = ref_text(ref_at->ref)});
    }
}

const struct place *build_index_find_id(struct build_index *index, struct str id)
{
    index_ids(index);
    return table_get(&index->by_id, id);
}

/* An entity has an id in each version of the mangling. Only the newest is worth linking to. */
static void index_names(struct build_index *index)
{
    index->has_names = true;
    index_ids(index);
    char newest = 0;
    TABLE_EACH (entry, &index->by_id)
        if (cpp_id_is_mangled(entry->key) && entry->key.data[5] > newest)
            newest = entry->key.data[5];
    TABLE_EACH (entry, &index->by_id) {
        if (!cpp_id_is_mangled(entry->key) || entry->key.data[5] != newest)
            continue;
        struct cpp_name decoded = cpp_id_decode(&index->arena, entry->key);
        if (!decoded.name.size)
            continue;
        struct str scope = symbol_scope(decoded.name);
        if (decoded.is_function && scope.size &&
            !table_find(&index->by_key[KEY_CPP_NAME], decoded.name))
            add_choice(index, &index->by_key[KEY_CPP_SCOPE], scope, entry->value);
        add_choice(index, &index->by_key[KEY_CPP_NAME], decoded.name, entry->value);
    }
}

const struct place_list *build_index_find(struct build_index *index, enum index_key key,
                                          struct str text)
{
    if (!text.size)
        return NULL;
    bool is_cpp = key == KEY_CPP_NAME || key == KEY_CPP_SCOPE;
    if (is_cpp && !index->has_names)
        index_names(index);
    if (!is_cpp && !index->has_file_names)
        index_file_names(index);
    return table_get(&index->by_key[key], key == KEY_SIBLINGS ? hash_prefix(text) : text);
}

/* It lasts until the next key is made. */
static struct str object_key(struct build_index *index, const struct inventory_object *object)
{
    index->key.size = 0;
    buffer_add(&index->key, object->role);
    buffer_add_char(&index->key, ' ');
    buffer_add(&index->key, object->name);
    return buffer_str(&index->key);
}

const struct inventory_object *build_index_follow(struct build_index *index,
                                                  const struct inventory_object *former)
{
    if (!former || str_starts(former->role, "cpp:"))
        return NULL;
    const struct inventory *inventory = inventory_of(index);
    if (!table_count(&index->by_object))
        ARRAY_EACH (each, &inventory->objects)
            table_enter(&index->by_object, object_key(index, each), &index->arena)->value = each;
    return table_get(&index->by_object, object_key(index, former));
}

const struct inventory_object *build_index_follow_id(struct build_index *index,
                                                     const struct place_list *former, struct str id)
{
    const struct inventory_object *found = NULL;
    for (; former && id.size && !found; former = former->next)
        if (str_equal(former->place->id, id))
            found = build_index_follow(index, former->place->object);
    return found;
}

/* It lasts until the next key is made. */
static struct str words_key(struct build_index *index, enum name_type type, struct str name)
{
    struct buffer *key = &index->key;
    struct str variant = spelling_variant(key, name);
    for (size_t i = 0; i < variant.size; i++)
        if (!ascii_is_one_of(variant.data[i], "/:,?!()'"))
            key->data[key->size++] = variant.data[i];
    /* add_ is another function than add. */
    buffer_add_text(key, str_ends(name, "_") ? "_" : "");
    buffer_add_char(key, (char)type);
    return buffer_str(key);
}

static void add_name(struct build_index *index, enum name_type type, struct str name,
                     const struct place *place)
{
    struct str key = words_key(index, type, name);
    if (key.size > 1)
        add_choice(index, &index->by_words, arena_copy(&index->arena, key), place);
}

const struct place *build_index_place_of(const struct build_index *index, struct arena *arena,
                                         const struct inventory_object *object)
{
    struct place place = {.page = percent_decode(arena, object->page),
                          .id = percent_decode(arena, object->fragment),
                          .object = object};
    /* A local page is known by its file. */
    if (index->build)
        place.page = page_as_file(arena, place.page);
    return arena_keep(arena, place);
}

static void add_page_names(struct build_index *index, enum name_type type, struct str path)
{
    struct str document = document_name(path), name = path_name(document);
    /* A source listing is named after a module, and a page of that name is something else. */
    if (type != NAME_DOCUMENT && str_starts(document, "_modules/"))
        return;
    struct place *place = arena_keep(&index->arena, (struct place){.page = path});
    if (type == NAME_WORD)
        for (struct str rest = str_contains(name, ".") ? STR("") : name; rest.size;)
            add_name(index, type, name_take_word(&rest), place);
    else
        add_name(index, type,
                 type == NAME_DOCUMENT ? document
                 : type == NAME_PAGE   ? name
                                       : path_extension(name),
                 place);
}

static void index_words(struct build_index *index, enum name_type type)
{
    index->has_words[type] = true;
    if (type == NAME_TITLE || type == NAME_LABEL) {
        ARRAY_EACH (object, &inventory_of(index)->objects)
            if (object->title.size && (type == NAME_TITLE || str_is(object->role, "std:label")))
                add_name(index, type, type == NAME_TITLE ? object->title : object->name,
                         build_index_place_of(index, &index->arena, object));
        return;
    }
    ARRAY_EACH (path, &build_index_paths(index)->words)
        if (!index->build || path_is_page(*path))
            add_page_names(index, type, *path);
}

const struct place_list *build_index_find_named(struct build_index *index, enum name_type type,
                                                struct str name)
{
    if (name.size && !index->has_words[type])
        index_words(index, type);
    return table_get(&index->by_words, words_key(index, type, name));
}

const struct place_list *build_index_find_listed(struct build_index *index, struct str path)
{
    const struct inventory *inventory = inventory_of(index);
    for (size_t i = table_count(&index->by_page) ? 0 : inventory->objects.count; i--;) {
        const struct place *place =
            build_index_place_of(index, &index->arena, &inventory->objects.items[i]);
        add_choice(index, &index->by_page, document_name(place->page), place);
    }
    return table_get(&index->by_page, document_name(path));
}

const struct inventory_object *build_index_object_at(struct build_index *index, struct str page,
                                                     struct str id)
{
    if (id.size) {
        const struct place *place = build_index_find_id(index, id);
        return place && str_equal(document_name(place->page), document_name(page)) ? place->object
                                                                                   : NULL;
    }
    for (const struct place_list *each = build_index_find_listed(index, page); each;
         each = each->next)
        if (str_is(each->place->object->role, "std:doc"))
            return each->place->object;
    return NULL;
}

struct spelling *build_index_paths(struct build_index *index)
{
    index_files(index);
    return &index->paths;
}

bool build_index_links_to_folders(struct build_index *index)
{
    index_files(index);
    return index->lists_folders || !index->has_page_outside_folder;
}

bool build_index_has_folder(struct build_index *index, struct str folder)
{
    index_files(index);
    if (table_add(&index->folders, STR(""), NULL))
        ARRAY_EACH (path, &index->paths.words)
            for (struct str above = path_folder(*path); table_add(&index->folders, above, NULL);)
                above = path_parent(above);
    return table_find(&index->folders, folder) != NULL;
}
