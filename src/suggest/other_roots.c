#include "suggest/other_roots.h"

#include "base/charset.h"
#include "base/json.h"
#include "base/path.h"
#include "base/percent.h"
#include "base/version.h"
#include "check/code_host.h"
#include "check/final_url.h"
#include "sphinx/sitemap.h"
#include "suggest/web_host.h"

typedef ARRAY(struct root) root_array;

static const struct url *dead_url(const struct search *search)
{
    return &search->verdict.end.url;
}

struct version_path other_roots_cut_path(const struct search *search)
{
    const struct index_view *view = &search->view;
    struct str path = dead_url(search)->path,
               root = view->index ? str_head(path, view->roots[view->root_count - 1].path.size)
                                  : str_head(path, 1);
    struct version_path cut = {root, STR(""), str_skip(path, root.size), view->index};
    for (struct str rest = str_skip(path, 1); str_contains(rest, "/");) {
        struct str segment = str_take_until(&rest, '/'),
                   folder = str_between(path.data, str_end(segment) + 1);
        bool is_in_root = folder.size <= root.size;
        /* A site's own folder may be named after a release too, as whatsnew/2.0/ is. */
        if (!is_in_root &&
            (cut.version.size ||
             (view->index && build_index_has_folder(view->index, str_skip(folder, root.size)))))
            continue;
        if (final_url_is_version(segment))
            cut = (struct version_path){str_between(path.data, segment.data), segment, rest,
                                        is_in_root};
    }
    return cut;
}

static struct url resolve(struct search *search, const struct url *base, struct str href)
{
    struct url url = {.scheme = URL_OTHER};
    if (!url_parse(search->arena, base, href, &url))
        url.scheme = URL_OTHER;
    return url;
}

static struct url on_host(const struct search *search, struct str path)
{
    struct url url = *dead_url(search);
    url.path = path;
    url.query = url.fragment = STR("");
    url.has_fragment = false;
    return url;
}

static bool may_ask(struct search *search, const struct url *url)
{
    struct target target;
    if (search->pending || !url_is_web(url))
        return false;
    site_resolve_url(&search->searcher->checker->site, search->arena, url, &target);
    return search_may_ask(search, &target);
}

/* The body at a URL, or "". *url becomes the one at which it was found. */
static struct str fetch(struct search *search, struct url *url)
{
    struct checker *checker = search->searcher->checker;
    struct answer answer = {0};
    struct request_limit *limit = web_limit(checker->web, &search->host->for_lists);
    if (may_ask(search, url))
        search->pending =
            !index_set_fetch(&search->searcher->indexes, search->arena, url, NEED_BODY, &answer);
    web_limit(checker->web, limit);
    if (search->pending || !answer_is_good(&answer))
        return STR("");
    *url = site_published_url(&checker->site, search->arena, answer.url);
    return answer.body;
}

struct index_view other_roots_view(struct search *search, const struct root *root, struct str path)
{
    struct web *web = search->searcher->checker->web;
    struct index_view view = {
        .path = percent_decode(search->arena, path), .roots = {root->url}, .root_count = 1};
    struct request_limit *limit = web_limit(web, &search->host->for_lists);
    if (may_ask(search, &root->url))
        search->pending =
            !index_set_find_in(&search->searcher->indexes, search->arena, &root->url, &view.index);
    web_limit(web, limit);
    return view;
}

static struct str name_of(const struct root *root)
{
    return path_name(str_head(root->url.path, root->url.path.size - 1));
}

/* Adds the folder of a URL, unless the dead link lies in it. */
static void add_root(struct search *search, root_array *roots, struct url url, struct root root)
{
    struct str rest;
    if (!may_ask(search, &url) || final_url_is_sign_in(&url) || final_url_is_error_page(&url))
        return;
    url.path = path_is_page(url.path) || str_ends(url.path, "/")
                   ? path_folder(url.path)
                   : arena_concat(search->arena, url.path, STR("/"));
    url.query = url.fragment = STR("");
    root.url = url;
    if (root.source != ROOT_REDIRECTED)
        root.source = str_in_list(name_of(&root), "stable latest")   ? ROOT_USUAL
                      : version_compare(name_of(&root), STR("")) > 0 ? ROOT_NUMBERED
                                                                     : ROOT_OTHER;
    if (!url_is_under(dead_url(search), &url, &rest))
        array_push(roots, root);
}

/* Adds where a folder redirects, and gives its page. */
static struct str add_redirect(struct search *search, root_array *roots, struct url *url)
{
    struct url asked = *url;
    struct str body = fetch(search, url);
    if (!url_equal(&asked, url))
        add_root(search, roots, *url, (struct root){.source = ROOT_REDIRECTED});
    return body;
}

/* Adds the version into which a URL leads, if it lies in the folder of versions. */
static void add_if_version(struct search *search, root_array *roots, const struct url *above,
                           struct url url)
{
    struct str rest;
    if (!url_is_web(&url) || !url_is_under(&url, above, &rest))
        return;
    struct str name = str_take_until(&rest, '/');
    if (final_url_is_version(name) && !path_is_page(name))
        add_root(search, roots, resolve(search, above, arena_concat(search->arena, name, STR("/"))),
                 (struct root){.source = ROOT_OTHER});
}

/* A list of objects with a "url", as the pydata theme's switcher is, or only a "version". */
static bool add_switcher(struct search *search, root_array *roots, const struct url *above,
                         struct url url)
{
    struct str text = charset_read_saved(search->arena, fetch(search, &url));
    json_t *list = text.size ? json_loadb(text.data, text.size, 0, NULL) : NULL;
    size_t count = json_array_size(list);
    for (size_t i = 0; i < count && i < 1000; i++) {
        const json_t *entry = json_array_get(list, i), *href = json_object_get(entry, "url");
        href = href ? href : json_object_get(entry, "version");
        if (json_is_string(href))
            add_root(search, roots,
                     resolve(search, above, arena_copy(search->arena, json_to_str(href))),
                     (struct root){.source = ROOT_OTHER});
    }
    json_decref(list);
    return count;
}

/* Adds the versions that a page links to or that its switcher lists. True if it has a switcher. */
static bool add_from_page(struct search *search, root_array *roots, const struct url *above,
                          const struct url *url, struct str html)
{
    if (!html.size)
        return false;
    struct parser *parser = parser_new(checker_tree(search->searcher->checker)->mode);
    const struct page *page = parser_read(parser, html, SYNTAX_HTML, STR(""));
    struct str switcher =
        page && page->switcher ? arena_copy(search->arena, ref_text(page->switcher)) : STR("");
    if (page)
        PAGE_EACH_REF (use, ref_at, page)
            if (ref_at->ref->type == REF_LINK)
                add_if_version(
                    search, roots, above,
                    resolve(search, url, arena_copy(search->arena, ref_text(ref_at->ref))));
    parser_free(parser);
    return switcher.size && add_switcher(search, roots, above, resolve(search, url, switcher));
}

static int compare_roots(const void *left, const void *right)
{
    const struct root *a = left, *b = right;
    int order = COMPARE(a->source, b->source);

    order = order ? order : version_compare(name_of(b), name_of(a));
    /* So "stable" comes before "latest", and "main" before "dev". */
    order = order ? order : COMPARE(str_starts(name_of(a), "v"), str_starts(name_of(b), "v"));
    order = order ? order : str_compare(name_of(b), name_of(a));
    return order ? order : str_compare(a->url.path, b->url.path);
}

/* Keeps the first of the roots with the host, unless the search is pending. Frees the array. */
static const struct root_list *keep(struct search *search, struct str key, root_array *roots)
{
    struct web_host *host = search->host;
    struct root_list *list =
        arena_new(search->pending ? search->arena : &host->arena, struct root_list);
    array_sort(roots, compare_roots);
    ARRAY_EACH (root, roots) {
        bool is_new = !search->pending && list->count < COUNT_OF(list->items);
        for (size_t i = 0; i < list->count; i++)
            is_new &= !url_equal(&list->items[i].url, &root->url);
        if (is_new) {
            url_keep(&host->arena, &root->url);
            list->items[list->count++] = *root;
        }
    }
    array_free(roots);
    if (!search->pending)
        table_enter(&host->roots, key, &host->arena)->value = list;
    return list;
}

const struct root_list *other_roots_versions(struct search *search)
{
    struct version_path cut = other_roots_cut_path(search);
    struct url above = on_host(search, cut.above), page = above,
               own = on_host(search, str_between(cut.above.data, cut.below.data));
    struct str key = url_text(search->arena, &own);
    const struct root_list *known = table_get(&search->host->roots, key);
    root_array roots = {0};
    if (known || code_host_is_known(&own) || !(cut.version.size || cut.has_own_index))
        return known ? known : keep(search, key, &roots);

    struct str html = add_redirect(search, &roots, &page);
    bool has_list = add_from_page(search, &roots, &above, &page, html);
    ARRAY_EACH (url, &search->host->working)
        add_if_version(search, &roots, &above, *url);

    /* The switcher is named by any page of a version that is there. */
    struct url living = cut.has_own_index ? own : roots.count ? roots.items[0].url : above;
    page = living;
    html = has_list ? STR("") : fetch(search, &page);
    if (!has_list && !add_from_page(search, &roots, &above, &page, html) &&
        !add_switcher(search, &roots, &above,
                      resolve(search, &living, STR("_static/switcher.json"))))
        add_switcher(search, &roots, &above, resolve(search, &above, STR("versions.json")));
    return keep(search, key, &roots);
}

/* Adds the roots of the inventories that cover the host's good links. */
static void add_linked_sites(struct search *search, root_array *roots)
{
    enum {
        MOST_FOLDERS = 6
    };
    struct searcher *searcher = search->searcher;
    struct request_limit *limit = web_limit(searcher->checker->web, &search->host->for_lists);
    struct str covered = STR("");
    size_t asked = 0;
    ARRAY_EACH (url, &search->host->working) {
        if (search->pending || (covered.size > 1 && str_has_prefix(url->path, covered)))
            continue;
        if (!str_equal(covered, path_folder(url->path)) && asked++ == MOST_FOLDERS)
            break;
        struct target target;
        struct index_view view;
        site_resolve_url(&searcher->checker->site, search->arena, url, &target);
        search->pending =
            !index_set_find(&searcher->indexes, search->arena, &target, &target, &view);
        covered = view.index ? view.roots[0].path : path_folder(url->path);
        if (view.index)
            add_root(search, roots, view.roots[0], (struct root){.source = ROOT_OTHER});
    }
    web_limit(searcher->checker->web, limit);
}

/* "/a/" of "/a/b/c.html", and "/" of "/c.html". */
static struct str first_folder(struct str path)
{
    return path_folder(str_head(path, 2 + str_find(str_skip(path, 1), "/")));
}

const struct root_list *other_roots_nearby(struct search *search)
{
    enum {
        MOST_FIRST_FOLDERS = 8
    };
    struct url top = on_host(search, STR("/")),
               first = on_host(search, first_folder(dead_url(search)->path));
    struct str key = arena_concat(search->arena, STR("near "), url_text(search->arena, &first));
    const struct root_list *known = table_get(&search->host->roots, key);
    root_array roots = {0};
    if (known || code_host_is_known(&top))
        return known ? known : keep(search, key, &roots);
    add_redirect(search, &roots, &top);
    if (table_count(&search->host->roots) < MOST_FIRST_FOLDERS)
        add_redirect(search, &roots, &first);
    add_linked_sites(search, &roots);
    return keep(search, key, &roots);
}

struct sitemap_reading {
    struct search *search;
    struct inventory *inventory;
    ARRAY(struct url) files;
};

static void add_location(void *context, struct str location, uint32_t line, bool is_sitemap)
{
    (void)line;
    struct sitemap_reading *reading = context;
    struct search *search = reading->search;
    struct url url = resolve(search, NULL, arena_copy(search->arena, location));
    struct str host = url.host, own = dead_url(search)->host;
    str_take_prefix(&host, "www.");
    str_take_prefix(&own, "www.");
    if (!url_is_web(&url) || !str_equal(host, own) || url.query.size)
        return;
    if (is_sitemap)
        array_push(&reading->files, url);
    else if (reading->inventory)
        array_push(&reading->inventory->objects,
                   (struct inventory_object){
                       .page = arena_copy(&reading->inventory->arena, str_skip(url.path, 1))});
}

/* Reads a sitemap and the first few that it lists. False if there is none. */
static bool read_sitemaps(struct search *search, struct url url, struct inventory *inventory)
{
    enum {
        MOST_FILES = 5
    };
    struct sitemap_reading reading = {search, inventory, {0}};
    bool is_there = false;
    array_push(&reading.files, url);
    for (size_t i = 0; i < reading.files.count && i < MOST_FILES; i++) {
        url = reading.files.items[i];
        struct str xml = fetch(search, &url);
        uint32_t line;
        is_there |= xml.size && sitemap_read(xml, add_location, &reading, &line);
    }
    array_free(&reading.files);
    return is_there;
}

struct index_view other_roots_sitemap(struct search *search)
{
    enum {
        MOST_SITEMAPS = 4
    };
    struct index_set *indexes = &search->searcher->indexes;
    struct str path = dead_url(search)->path, folders[] = {STR("/"), first_folder(path)};
    struct index_view view = {.path = percent_decode(search->arena, str_skip(path, 1)),
                              .roots = {on_host(search, STR("/"))},
                              .root_count = 1};
    for (size_t i = 0; i < COUNT_OF(folders) && !view.index && !code_host_is_known(view.roots);
         i++) {
        struct url url =
            on_host(search, arena_concat(search->arena, folders[i], STR("sitemap.xml")));
        struct str name = url_text(search->arena, &url);
        if (!table_find(&indexes->remote, name) && search->host->sitemaps < MOST_SITEMAPS) {
            /* The index is filled only once all its files are there. */
            bool is_there = read_sitemaps(search, url, NULL);
            if (search->pending)
                break;
            search->host->sitemaps++;
            table_add(&indexes->remote, name, &indexes->arena);
            if (is_there)
                read_sitemaps(search, url, &index_set_add(indexes, name)->inventory);
        }
        view.index = table_get(&indexes->remote, name);
    }
    return view;
}
