#include "site/site.h"

#include "base/path.h"
#include "base/percent.h"
#include "base/utf8.h"

enum {
    LONG_NAME_SHOWN = 200
};

struct site site_new(struct tree *tree, const struct url *url)
{
    struct url unknown = {.scheme = URL_LOCAL, .path = STR("/")};
    return (struct site){.home = {.tree = tree, .prefix = url ? *url : unknown}};
}

void site_free(struct site *site)
{
    tree_free(site->home.tree);
    ARRAY_EACH (mount, &site->maps)
        tree_free(mount->tree);
    array_free(&site->maps);
}

struct url site_url_of(struct arena *arena, const struct mount *mount, const struct node *node)
{
    struct url url = mount->prefix;
    url.path = path_join(
        arena, str_ends(url.path, "/") ? url.path : arena_concat(arena, url.path, STR("/")),
        percent_encode(arena, node->path, PERCENT_FILE_NAME));
    return url;
}

struct url site_base(struct arena *arena, const struct url *url, const struct page *page)
{
    struct url base;
    if (page && page->base && url_parse(arena, url, ref_text(page->base), &base) &&
        base.scheme != URL_OTHER)
        return base;
    return *url;
}

struct str fragment_decode(struct arena *arena, struct str fragment)
{
    return percent_unescape(arena, fragment, "%", "%00");
}

static struct str merge_slashes(struct arena *arena, struct str path)
{
    if (!str_starts(path, "/") && !str_contains(path, "//"))
        return path;
    char *merged = arena_alloc(arena, path.size), *out = merged;
    for (size_t i = 0; i < path.size; i++)
        if (path.data[i] != '/' || (out > merged && out[-1] != '/'))
            *out++ = path.data[i];
    return str_between(merged, out);
}

struct node *bare_find_page(struct tree *tree, struct arena *arena, struct str path)
{
    struct node *node = tree_find(tree, tree->root, arena_concat(arena, path, STR(".html")));
    return node && node->is_page ? node : NULL;
}

/* The dirhtml builder's links have no suffix either, but they lead to folders. */
static bool declares_bare_links(struct str options)
{
    return str_contains(options, "LINK_SUFFIX: ''") && !str_contains(options, "'dirhtml'");
}

/* The page that the host serves at a path without .html, which names no file itself; or NULL. Most
 * hosts do that, and a Sphinx build with html_link_suffix = "" is made for one that does. */
static struct node *bare_find_served(struct tree *tree, struct arena *arena, struct str path,
                                     bool is_folder)
{
    unsigned traits = tree->hosting->traits;
    if ((is_folder && (traits & HOSTING_PREFERS_FOLDER)) ||
        (str_take_suffix(&path, "/") && !(traits & HOSTING_DROPS_SLASH)) || !path.size)
        return NULL;
    struct node *page = bare_find_page(tree, arena, path);
    if (!page || (traits & HOSTING_ADDS_HTML))
        return page;
    struct node *options = NULL;
    for (struct node *folder = page->parent; folder && !options; folder = folder->parent)
        options = tree_find(tree, folder, STR("_static/documentation_options.js"));
    return options &&
                   tree_test_head(tree, options, &options->declares_bare_links, declares_bare_links)
               ? page
               : NULL;
}

/* Whether tree_find() gave the folder at `path` itself, and not one above it that cannot be listed.
 */
static bool is_folder_at(const struct node *node, struct str path)
{
    return node && node->type == NODE_FOLDER && node->path.size == path.size + 1;
}

static void find_file(struct arena *arena, struct str encoded, struct target *target)
{
    struct tree *tree = target->mount->tree;
    struct str path = percent_unescape(arena, encoded, "%", "%2F %00");
    /* No file's name holds a slash or a NUL. */
    bool impossible =
        path.data != encoded.data &&
        (str_find_nocase(encoded, "%2F") < encoded.size || str_contains(encoded, "%00"));
    path = merge_slashes(arena, path);
    struct node *node = impossible ? NULL : tree_find(tree, tree->root, path);
    struct str asked = path;
    bool is_folder = is_folder_at(node, path);
    if (is_folder)
        path = node->path;
    if (!path.size || str_ends(path, "/")) {
        path = page_as_file(arena, path);
        node = node ? tree_find(tree, tree->root, path) : NULL;
    }
    if (is_folder_at(node, path))
        node = NULL;
    struct node *bare = !impossible && (!node || is_folder)
                            ? bare_find_served(tree, arena, asked, is_folder)
                            : NULL;
    target->type = TARGET_FILE;
    target->path = bare ? bare->path : path;
    target->node = bare ? bare : node;
}

/* On a host with versions: whether a URL leads to the tree by another way than its own prefix. */
static bool is_under_alias(const struct site *site, const struct url *url, struct str *rest)
{
    const struct url *prefix = &site->home.prefix;
    const struct tree *tree = site->home.tree;
    if (!tree || !(tree->hosting->traits & HOSTING_HAS_VERSIONS) || url->climbs ||
        (url->scheme == URL_LOCAL ? !url->rooted : !url_same_origin(url, prefix)))
        return false;
    /* A subproject's versions are under /projects/NAME/. */
    struct str project = path_parent(path_parent(prefix->path));
    project = project.size ? project : STR("/");
    *rest = str_skip(url->path, project.size);
    if (!str_has_prefix(url->path, project))
        return false;
    if (str_take_prefix(rest, "page/"))
        return true;
    /* Where its path is not given, the tree is taken to be /en/latest/, or that in its language. */
    struct str language = str_take_until(rest, '/');
    return prefix->scheme == URL_LOCAL && str_is(prefix->path, "/") &&
           str_find_any(language, "-_") == 2 && str_take_prefix(rest, "latest/");
}

static void resolve_local(const struct site *site, struct arena *arena, struct target *target)
{
    const struct url *url = &target->url, *prefix = &site->home.prefix;
    /* --site-url may give the tree's path on a host whose name is not known. */
    bool has_prefix = !str_is(prefix->path, "/");
    struct str rest, outside = str_skip(url->path, 1);
    bool is_alias = is_under_alias(site, url, &rest);
    bool is_under = is_alias || url_is_under(url, prefix, &rest);
    target->mount = &site->home;
    find_file(arena, is_under ? rest : outside, target);
    target->name = target->path;
    if (is_under && !url->climbs &&
        (target->node || !url->rooted || has_prefix || is_alias || site->home.tree->is_server_root))
        return;
    if (has_prefix && !url->rooted)
        outside = path_relative(arena, prefix->path, url->path);
    struct buffer name = {0};
    buffer_add_text(&name, url->rooted ? "/" : "");
    for (unsigned i = 0; i < url->climbs; i++)
        buffer_add_text(&name, "../");
    /* What is outside is not known to be a folder, so its name stays as the link has it. */
    buffer_add(&name, merge_slashes(arena, fragment_decode(arena, outside)));
    target->type = TARGET_OUTSIDE;
    target->node = NULL;
    target->name = buffer_finish(&name, arena);
}

static void resolve_web(const struct site *site, struct arena *arena, struct str href,
                        struct target *target)
{
    struct str rest = STR(""), other;
    if (url_is_under(&target->url, &site->home.prefix, &rest) ||
        is_under_alias(site, &target->url, &rest))
        target->mount = &site->home;
    ARRAY_EACH (mount, &site->maps) {
        if (url_is_under(&target->url, &mount->prefix, &other) &&
            (!target->mount || other.size < rest.size ||
             /* The site's own URL may be mapped too, for the links that spell it out. */
             (other.size == rest.size && (target->mount != &site->home || target->url.absolute)))) {
            target->mount = mount;
            rest = other;
        }
    }
    target->type = TARGET_WEB;
    if (target->mount && target->mount->tree)
        find_file(arena, rest, target);
    if (target->mount == &site->home) {
        target->name = target->path;
        return;
    }
    href = url_tidy(arena, href);
    target->name = password_hide(arena, target->url.absolute ? str_take_until(&href, '#')
                                                             : url_text(arena, &target->url));
}

void site_resolve(const struct site *site, struct arena *arena, const struct url *base,
                  struct str href, struct target *target)
{
    *target = (struct target){.type = TARGET_INVALID};
    bool valid = url_parse(arena, base, href, &target->url);
    enum url_scheme scheme = target->url.scheme;
    if (scheme == URL_OTHER) {
        target->type = TARGET_OTHER_SCHEME;
    } else if (href.size > URL_SIZE_LIMIT) {
        target->type = TARGET_TOO_LONG;
        href =
            arena_concat(arena, utf8_head(password_hide(arena, href), LONG_NAME_SHOWN), STR("..."));
    } else if (scheme == URL_FILE) {
        target->type = TARGET_FILE_URL;
    } else if (valid) {
        target->fragment = url_anchor(&target->url);
        if (scheme == URL_LOCAL)
            resolve_local(site, arena, target);
        else
            resolve_web(site, arena, href, target);
        return;
    }
    target->name = password_hide(arena, url_tidy(arena, href));
}

void site_resolve_url(const struct site *site, struct arena *arena, const struct url *url,
                      struct target *target)
{
    *target = (struct target){.url = *url, .fragment = url_anchor(url)};
    target->url.absolute = true;
    resolve_web(site, arena, url_text(arena, url), target);
}

struct url site_resolve_from(const struct site *site, struct arena *arena,
                             const struct mount *mount, const struct node *file, struct str href,
                             struct target *target)
{
    struct url url = site_url_of(arena, mount, file);
    struct url base = site_base(arena, &url, file->page);
    site_resolve(site, arena, &base, href, target);
    return base;
}

static bool move_url(struct arena *arena, struct url *url, const struct url *from,
                     const struct url *to)
{
    struct str rest;
    if (!url_is_under(url, from, &rest))
        return false;
    /* A prefix stands for a folder with or without its last slash. */
    struct url moved = *to;
    if (rest.size)
        moved.path = path_join(arena, to->path, str_starts(rest, "/") ? str_skip(rest, 1) : rest);
    if (str_ends(url->path, "/") && !str_ends(moved.path, "/"))
        moved.path = arena_concat(arena, moved.path, STR("/"));
    moved.query = url->query;
    moved.fragment = url->fragment;
    moved.has_fragment = url->has_fragment;
    *url = moved;
    return true;
}

struct url site_request_url(struct arena *arena, const struct target *target)
{
    struct url url = target->url;
    if (target->mount)
        move_url(arena, &url, &target->mount->prefix, &target->mount->destination);
    return url;
}

struct url site_mapped_url(const struct site *site, struct arena *arena, const struct url *url)
{
    struct target target = {.url = *url};
    struct url published = site_published_url(site, arena, url);
    if (!url_equal(&published, url))
        return *url;
    resolve_web(site, arena, STR(""), &target);
    return target.type == TARGET_WEB ? site_request_url(arena, &target) : *url;
}

struct url site_published_url(const struct site *site, struct arena *arena, const struct url *url)
{
    const struct mount *best = NULL;
    struct str rest;
    ARRAY_EACH (mount, &site->maps)
        if (!mount->tree && url_is_under(url, &mount->destination, &rest) &&
            (!best || mount->destination.path.size > best->destination.path.size))
            best = mount;
    struct url published = *url;
    if (best)
        move_url(arena, &published, &best->destination, &best->prefix);
    return published;
}

void target_keep(struct arena *arena, struct target *target)
{
    url_keep(arena, &target->url);
    target->name = arena_copy(arena, target->name);
    target->fragment = arena_copy(arena, target->fragment);
    target->path = arena_copy(arena, target->path);
}

struct str target_full_name(struct arena *arena, const struct target *target)
{
    if (!target->fragment.size)
        return target->name;
    return arena_concat(arena, arena_concat(arena, target->name, STR("#")),
                        fragment_decode(arena, target->fragment));
}
