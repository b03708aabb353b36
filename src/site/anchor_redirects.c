#include "site/anchor_redirects.h"

json_t *anchor_redirects_parse(struct str contents)
{
    if (!str_contains(contents, REDIRECTS_SIGNATURE))
        return NULL;
    contents = str_skip(contents, str_find(contents, ANCHOR_REDIRECTS_MAP_START) +
                                      strlen(ANCHOR_REDIRECTS_MAP_START));
    json_t *map = json_loadb(contents.data, contents.size, JSON_DISABLE_EOF_CHECK, NULL);
    if (json_is_object(map))
        return map;
    json_decref(map);
    return NULL;
}

static json_t *map_of(struct tree *tree, const struct node *file)
{
    pthread_mutex_lock(&tree->lock);
    SCOPED(buffer) contents = {0};
    if (table_add(&tree->anchor_maps, file->path, NULL) && tree_read(tree, file, &contents) == 0)
        table_find(&tree->anchor_maps, file->path)->value =
            anchor_redirects_parse(buffer_str(&contents));
    json_t *map = table_get(&tree->anchor_maps, file->path);
    pthread_mutex_unlock(&tree->lock);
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

struct anchor_moves anchor_redirects_of_page(const struct site *site, struct arena *arena,
                                             const struct mount *mount, struct node *file)
{
    const struct page *page = file->page;
    if (page->refresh && (page->traits & PAGE_PASSES_FRAGMENT))
        return (struct anchor_moves){map_of(mount->tree, file), site_url_of(arena, mount, file)};
    if (!page->forwarder)
        return (struct anchor_moves){0};

    struct target script;
    site_resolve_from(site, arena, mount, file, ref_text(page->forwarder), &script);
    if (script.mount != mount || !script.node || script.node->type != NODE_FILE)
        return (struct anchor_moves){0};
    const struct node *root = script_root(script.node);
    if (!str_has_prefix(file->path, root->path))
        return (struct anchor_moves){0};
    json_t *pages = map_of(mount->tree, script.node);
    return (struct anchor_moves){json_object_get(pages, file->path.data + root->path.size),
                                 site_url_of(arena, mount, root)};
}
