#include "site/forwards.h"

#include "base/path.h"

void forwards_init(struct forwards *forwards)
{
    *forwards = (struct forwards){0};
    pthread_mutex_init(&forwards->lock, NULL);
}

void forwards_free(struct forwards *forwards)
{
    TABLE_EACH (entry, &forwards->maps)
        json_decref(entry->value);
    table_free(&forwards->maps);
    arena_free(&forwards->arena);
    pthread_mutex_destroy(&forwards->lock);
}

json_t *forwards_parse(struct str contents)
{
    if (!str_contains(contents, FORWARDS_SIGNATURE))
        return NULL;
    contents =
        str_skip(contents, str_find(contents, FORWARDS_MAP_START) + strlen(FORWARDS_MAP_START));
    json_t *map = json_loadb(contents.data, contents.size, JSON_DISABLE_EOF_CHECK, NULL);
    if (json_is_object(map))
        return map;
    json_decref(map);
    return NULL;
}

static json_t *map_of(struct forwards *forwards, const struct tree *tree, const struct node *file)
{
    pthread_mutex_lock(&forwards->lock);
    struct str key = TABLE_KEY(file);
    bool is_new = table_add(&forwards->maps, key, &forwards->arena);
    struct table_entry *entry = table_enter(&forwards->maps, key, NULL);
    struct buffer contents = {0};
    if (is_new && tree_read(tree, file, &contents) == 0)
        entry->value = forwards_parse(buffer_str(&contents));
    buffer_free(&contents);
    json_t *map = entry->value;
    pthread_mutex_unlock(&forwards->lock);
    return map;
}

/* The same folder that the script finds for itself in a browser. */
static const struct node *script_root(const struct node *script)
{
    for (const struct node *folder = script->parent; folder->parent; folder = folder->parent)
        if (str_is(str_skip(folder->path, folder->parent->path.size), "_static/"))
            return folder->parent;
    return script->parent;
}

struct forwarding forwards_of_page(struct forwards *forwards, const struct site *site,
                                   struct arena *arena, const struct mount *mount,
                                   struct node *file)
{
    const struct page *page = file->page;
    if (page->refresh && (page->traits & PAGE_PASSES_FRAGMENT))
        return (struct forwarding){map_of(forwards, mount->tree, file),
                                   site_url_of(arena, mount, file)};
    if (!page->forwarder)
        return (struct forwarding){0};

    struct target script;
    site_resolve_from(site, arena, mount, file, fact_text(page->forwarder), &script);
    if (script.mount != mount || !script.node || script.node->type != NODE_FILE)
        return (struct forwarding){0};
    const struct node *root = script_root(script.node);
    if (!str_has_prefix(file->path, root->path))
        return (struct forwarding){0};
    json_t *pages = map_of(forwards, mount->tree, script.node);
    return (struct forwarding){json_object_get(pages, file->path.data + root->path.size),
                               site_url_of(arena, mount, root)};
}
