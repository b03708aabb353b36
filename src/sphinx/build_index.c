#include "sphinx/build_index.h"

#include "base/percent.h"

void build_index_free(struct build_index *index)
{
    struct table *tables[] = {&index->by_file_name, &index->by_id,    &index->by_symbol,
                              &index->by_object,    &index->by_words, &index->by_page,
                              &index->folders};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_free(tables[i]);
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

struct spelling *build_index_paths(struct build_index *index)
{
    if (index->has_files)
        return &index->paths;
    index->has_files = true;
    if (index->build)
        add_folder(index, index->build->root);
    struct table seen = {.arena = &index->arena};
    ARRAY_EACH (object, &index->inventory.objects)
        if (table_add(&seen, object->page, NULL))
            add_file(index, percent_decode(&index->arena, object->page));
    ARRAY_EACH (object, &inventory_of(index)->objects)
        index->lists_folders |= str_ends(object->page, "/");
    return &index->paths;
}

const struct place_list *build_index_find_files(struct build_index *index, struct str name)
{
    if (table_add(&index->by_file_name, STR(""), NULL))
        ARRAY_EACH (path, &build_index_paths(index)->words) {
            struct str key = symbol_hash(page_name(*path));
            if (key.size || (path_name(*path).size && !path_is_page(*path)))
                add_choice(index, &index->by_file_name, key.size ? key : path_name(*path),
                           arena_keep(&index->arena, (struct place){.page = *path}));
        }
    return table_get(&index->by_file_name, name);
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

/* Adds the inventory's ids; in a local build, only those that their page has. Neighbouring rows
 * point to one text for their page or their role, which is then looked at only once. */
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
        if (!index->build ||
            (file && (index->build->has_listed_ids || page_count_id(file->page, place.id))))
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
    build_index_paths(index);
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

/* It lasts until the next key is made. */
static struct str symbol_key(struct build_index *index, struct str name)
{
    index->key.size = 0;
    char *key = buffer_reserve(&index->key, name.size), *end = key;
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] != '_' || !ascii_is_alnum(str_at(name, i - 1)) ||
            !ascii_is_alpha(str_at(name, i + 1)))
            *end++ = ascii_lower(name.data[i]);
    return str_between(key, end);
}

static void add_symbol(struct build_index *index, struct place *place, struct symbol symbol)
{
    if (!symbol.name.size || symbol.name.size > SYMBOL_LONGEST)
        return;
    place->symbol = arena_keep(&index->arena, symbol);
    struct str key = arena_copy(&index->arena, symbol_key(index, symbol.name));
    for (struct str scope = key; scope.size;)
        add_choice(index, &index->by_symbol, symbol_within(key, scope = symbol_scope(scope)),
                   place);
}

static void index_symbols(struct build_index *index)
{
    struct arena *arena = &index->arena;
    index->has_symbols = true;
    index_ids(index);
    /* An entity has several ids. Sphinx writes the newest first, and only that is worth a link. */
    char newest = 0;
    TABLE_EACH (entry, &index->by_id) {
        struct str id = entry->key;
        if (cpp_id_is_mangled(id) && id.data[5] > newest)
            newest = id.data[5];
        if (cpp_id_is_mangled(id) ? id.data[5] == newest
                                  : str_find_any(id, ":") == id.size &&
                                        (str_contains(id, ".") || str_starts(id, "module-")))
            add_symbol(index, entry->value, symbol_from_any_id(arena, id));
    }
    ARRAY_EACH (path, &build_index_paths(index)->words) {
        struct symbol symbol = symbol_from_page(arena, *path);
        const struct inventory_object *document =
            symbol.hash.size ? build_index_object_at(index, *path, STR("")) : NULL;
        if ((!index->build || path_is_page(*path)) && !str_ends(page_name(*path), "-members"))
            add_symbol(index, arena_keep(arena, (struct place){.page = *path}),
                       document ? symbol_from_title(arena, *path, document->title) : symbol);
    }
}

const struct place_list *build_index_find_symbols(struct build_index *index, struct str last_parts)
{
    if (!index->has_symbols)
        index_symbols(index);
    return table_get(&index->by_symbol, symbol_key(index, last_parts));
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
        add_name(index, type, type == NAME_DOCUMENT ? document : name, place);
}

static void index_words(struct build_index *index, enum name_type type)
{
    index->has_words[type] = true;
    if (type == NAME_TITLE || type == NAME_LABEL) {
        ARRAY_EACH (object, &inventory_of(index)->objects)
            /* Breathe has a label for each member, with only a hash for its name and title. */
            if (object->title.size && !symbol_hash(object->title).size &&
                (type == NAME_TITLE || str_is(object->role, "std:label")))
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

bool build_index_links_to_folders(struct build_index *index)
{
    build_index_paths(index);
    return index->lists_folders || !index->has_page_outside_folder;
}

bool build_index_has_folder(struct build_index *index, struct str folder)
{
    if (table_add(&index->folders, STR(""), NULL))
        ARRAY_EACH (path, &build_index_paths(index)->words)
            for (struct str above = path_folder(*path); table_add(&index->folders, above, NULL);)
                above = path_parent(above);
    return table_find(&index->folders, folder) != NULL;
}
