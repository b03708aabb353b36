#include "suggest/survey.h"

#include "base/charset.h"
#include "base/json.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/code_host.h"
#include "check/final_url.h"
#include "sphinx/sitemap.h"

enum {
    MOST_LISTED = 1000, /* of a switcher's versions */
    MOST_ROOTS = 16,
    MOST_LINKED_FOLDERS = 6,
    MOST_FIRST_FOLDERS = 8,
    MOST_SITEMAPS = 4, /* on a host */
    MOST_SITEMAP_FILES = 5,
};

/* Whether a part of a path is such as "2.3", "v2", "1.x", "latest" or "main". */
static bool is_version(struct str segment)
{
    if (str_in_list(segment, "latest stable dev devel current nightly master main trunk"))
        return true;
    if (str_take_prefix(&segment, "v"))
        return ascii_is_digit(str_at(segment, 0));
    struct str major = str_take_until(&segment, '.');
    return str_is_digits(major) &&
           (segment.size ? ascii_is_digit(segment.data[0]) || segment.data[0] == 'x'
                         : major.size <= 2);
}

static struct version_path cut_path(const struct query *query)
{
    const struct index_view *view = &query->view;
    struct str path = query->verdict.end.url.path,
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
        if (is_version(segment))
            cut = (struct version_path){str_between(path.data, segment.data), segment, rest,
                                        is_in_root};
    }
    return cut;
}

struct survey survey_new(const struct query *query, struct ranking *ranking)
{
    return (struct survey){query,
                           query->arena,
                           &query->searcher->indexes,
                           &query->searcher->checker->site,
                           &query->verdict.end.url,
                           cut_path(query),
                           .ranking = ranking};
}

static struct url resolve(struct survey *survey, const struct url *base, struct str href)
{
    struct url url;
    return url_parse(survey->arena, base, arena_copy(survey->arena, href), &url)
               ? url
               : (struct url){.scheme = URL_OTHER};
}

static struct url on_host(const struct survey *survey, struct str path)
{
    struct url url = *survey->dead;
    url.path = path;
    url.query = url.fragment = STR("");
    url.has_fragment = false;
    return url;
}

static bool may_ask(const struct survey *survey, const struct url *url)
{
    return !survey->is_pending && url_is_web(url) && search_may_ask(survey->query, url);
}

/* The body at a URL, or "". *url becomes the one at which it was found. */
static struct str fetch(struct survey *survey, struct url *url)
{
    struct answer answer = {0};
    if (may_ask(survey, url))
        survey->is_pending =
            !index_set_fetch(survey->indexes, survey->arena, url, NEED_BODY, &answer);
    if (survey->is_pending || !answer_is_good(&answer))
        return STR("");
    *url = site_published_url(survey->site, survey->arena, answer.url);
    return answer.body;
}

bool survey_is_for_page(const struct survey *survey)
{
    return index_set_may_list(&survey->query->verdict.end) && survey->cut.below.size;
}

struct index_view survey_view(struct survey *survey, const struct root *root, struct str path)
{
    struct index_view view = {
        .path = percent_decode(survey->arena, path), .roots = {root->url}, .root_count = 1};
    if ((survey_is_for_page(survey) || verdict_lacks_anchor(&survey->query->verdict)) &&
        may_ask(survey, &root->url))
        survey->is_pending =
            !index_set_find_in(survey->indexes, survey->arena, &root->url, &view.index);
    return view;
}

static struct str name_of(const struct root *root)
{
    return path_name(str_head(root->url.path, root->url.path.size - 1));
}

/* Adds the folder of a URL, unless the dead link lies in it. */
static void add_root(struct survey *survey, struct url url, bool is_redirected)
{
    struct str rest;
    if (!may_ask(survey, &url) || final_url_is_sign_in(&url) || final_url_is_error_page(&url))
        return;
    url.path = path_is_page(url.path) || str_ends(url.path, "/")
                   ? path_folder(url.path)
                   : arena_concat(survey->arena, url.path, STR("/"));
    url.query = url.fragment = STR("");
    struct root root = {url, ROOT_OTHER};
    if (is_redirected)
        root.source = ROOT_REDIRECTED;
    else if (str_in_list(name_of(&root), "stable latest"))
        root.source = ROOT_USUAL;
    else if (version_compare(name_of(&root), STR("")) > 0)
        root.source = ROOT_NUMBERED;
    if (!url_is_under(survey->dead, &url, &rest))
        array_push_in(survey->arena, &survey->found, root);
}

/* Adds where a folder redirects, and gives its page. */
static struct str add_redirect(struct survey *survey, struct url *url)
{
    struct url asked = *url;
    struct str body = fetch(survey, url);
    if (!url_equal(&asked, url))
        add_root(survey, *url, true);
    return body;
}

/* Adds the version into which a URL leads, if it lies in the folder of versions. */
static void add_if_version(struct survey *survey, const struct url *above, struct url url)
{
    struct str rest;
    if (!url_is_web(&url) || !url_is_under(&url, above, &rest))
        return;
    struct str name = str_take_until(&rest, '/');
    if (is_version(name) && !path_is_page(name))
        add_root(survey, resolve(survey, above, arena_concat(survey->arena, name, STR("/"))),
                 false);
}

/* A list of objects with a "url", as the pydata theme's switcher is, or only a "version". */
static bool add_switcher(struct survey *survey, const struct url *above, struct url url)
{
    struct str text = charset_read_saved(survey->arena, fetch(survey, &url));
    json_t *list = text.size ? json_loadb(text.data, text.size, 0, NULL) : NULL;
    size_t count = json_array_size(list);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        const json_t *entry = json_array_get(list, i), *href = json_object_get(entry, "url");
        href = href ? href : json_object_get(entry, "version");
        if (json_is_string(href))
            add_root(survey, resolve(survey, above, json_to_str(href)), false);
    }
    json_decref(list);
    return count;
}

/* Adds the versions that a page links to or that its switcher lists. True if it has a switcher. */
static bool add_from_page(struct survey *survey, const struct url *above, const struct url *url,
                          struct str html)
{
    if (!html.size)
        return false;
    struct parser *parser = parser_new(checker_tree(survey->indexes->checker)->mode);
    const struct page *page = parser_read(parser, html, SYNTAX_HTML, STR(""));
    if (page)
        PAGE_EACH_REF (use, ref_at, page)
            if (ref_at->ref->type == REF_LINK)
                add_if_version(survey, above, resolve(survey, url, ref_text(ref_at->ref)));
    bool has_list = page && page->switcher &&
                    add_switcher(survey, above, resolve(survey, url, ref_text(page->switcher)));
    parser_free(parser);
    return has_list;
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

/* Keeps the first of the roots that were found with the host. While the survey waits, there are
 * none. */
static const root_array *keep(struct survey *survey, struct str key)
{
    if (survey->is_pending)
        return arena_new(survey->arena, root_array);
    struct arena *arena = &survey->query->searcher->arena;
    root_array *kept = table_obtain(&survey->query->host->roots, key, arena, root_array);
    array_sort(&survey->found, compare_roots);
    ARRAY_EACH (root, &survey->found) {
        bool is_new = kept->count < MOST_ROOTS;
        ARRAY_EACH (other, kept)
            is_new &= !url_equal(&other->url, &root->url);
        if (is_new) {
            url_keep(arena, &root->url);
            array_push_in(arena, kept, *root);
        }
    }
    survey->found.count = 0;
    return kept;
}

const root_array *survey_versions(struct survey *survey)
{
    struct version_path cut = survey->cut;
    struct url above = on_host(survey, cut.above), page = above,
               own = on_host(survey, str_between(cut.above.data, cut.below.data));
    struct str key = url_text(survey->arena, &own);
    const root_array *known = table_get(&survey->query->host->roots, key);
    if (known || code_host_is_known(&own) || !(cut.version.size || cut.has_own_index))
        return known ? known : keep(survey, key);

    struct str html = add_redirect(survey, &page);
    bool has_list = add_from_page(survey, &above, &page, html);
    ARRAY_EACH (url, &survey->query->host->working)
        add_if_version(survey, &above, *url);

    /* The switcher is named by any page of a version that is there. */
    struct url living = cut.has_own_index     ? own
                        : survey->found.count ? survey->found.items[0].url
                                              : above;
    page = living;
    html = has_list ? STR("") : fetch(survey, &page);
    if (!has_list && !add_from_page(survey, &above, &page, html) &&
        !add_switcher(survey, &above, resolve(survey, &living, STR("_static/switcher.json"))))
        add_switcher(survey, &above, resolve(survey, &above, STR("versions.json")));
    return keep(survey, key);
}

/* Adds the roots of the inventories that cover the host's good links. */
static void add_linked_sites(struct survey *survey)
{
    struct str covered = STR("");
    size_t asked = 0;
    ARRAY_EACH (url, &survey->query->host->working) {
        if (survey->is_pending || (covered.size > 1 && str_has_prefix(url->path, covered)))
            continue;
        if (!str_equal(covered, path_folder(url->path)) && asked++ == MOST_LINKED_FOLDERS)
            break;
        struct target target;
        struct index_view view;
        site_resolve_url(survey->site, survey->arena, url, &target);
        survey->is_pending =
            !index_set_find(survey->indexes, survey->arena, &target, &target, &view);
        covered = view.index ? view.roots[0].path : path_folder(url->path);
        if (view.index)
            add_root(survey, view.roots[0], false);
    }
}

/* "/a/" of "/a/b/c.html", and "/" of "/c.html". */
static struct str first_folder(struct str path)
{
    return path_folder(str_head(path, 2 + str_find(str_skip(path, 1), "/")));
}

const root_array *survey_nearby(struct survey *survey)
{
    struct url top = on_host(survey, STR("/")),
               first = on_host(survey, first_folder(survey->dead->path));
    struct str key = arena_concat(survey->arena, STR("near "), url_text(survey->arena, &first));
    const root_array *known = table_get(&survey->query->host->roots, key);
    if (known || code_host_is_known(&top))
        return known ? known : keep(survey, key);
    add_redirect(survey, &top);
    if (table_count(&survey->query->host->roots) < MOST_FIRST_FOLDERS)
        add_redirect(survey, &first);
    add_linked_sites(survey);
    return keep(survey, key);
}

struct sitemap {
    struct survey *survey;
    ARRAY(struct url) files;
    ARRAY(struct str) pages;
};

static void add_location(void *context, struct str location, uint32_t line, bool is_sitemap)
{
    (void)line;
    struct sitemap *sitemap = context;
    struct survey *survey = sitemap->survey;
    struct url url = resolve(survey, NULL, location);
    struct str host = url.host, own = survey->dead->host;
    str_take_prefix(&host, "www.");
    str_take_prefix(&own, "www.");
    if (!url_is_web(&url) || !str_equal(host, own) || url.query.size)
        return;
    if (is_sitemap)
        array_push_in(survey->arena, &sitemap->files, url);
    else
        array_push_in(survey->arena, &sitemap->pages, str_skip(url.path, 1));
}

/* Reads a sitemap and the first few that it lists, and adds them to the indexes under a name. */
static void read_sitemap(struct survey *survey, struct url url, struct str name)
{
    struct sitemap sitemap = {.survey = survey};
    bool is_there = false;
    array_push_in(survey->arena, &sitemap.files, url);
    for (size_t i = 0; i < sitemap.files.count && i < MOST_SITEMAP_FILES; i++) {
        url = sitemap.files.items[i];
        struct str xml = fetch(survey, &url);
        uint32_t line;
        is_there |= xml.size && sitemap_read(xml, add_location, &sitemap, &line);
    }
    if (survey->is_pending)
        return;
    survey->query->host->sitemaps++;
    struct inventory *inventory = index_set_add(survey->indexes, name, is_there);
    if (inventory)
        ARRAY_EACH (page, &sitemap.pages)
            array_push(&inventory->objects,
                       (struct inventory_object){.page = arena_copy(&inventory->arena, *page)});
}

struct index_view survey_sitemap(struct survey *survey)
{
    const struct table *remote = &survey->indexes->remote;
    struct str path = survey->dead->path, folders[] = {STR("/"), first_folder(path)};
    struct index_view view = {.path = percent_decode(survey->arena, str_skip(path, 1)),
                              .roots = {on_host(survey, STR("/"))},
                              .root_count = 1};
    for (size_t i = 0; i < COUNT_OF(folders) && !view.index && !code_host_is_known(view.roots);
         i++) {
        struct url url =
            on_host(survey, arena_concat(survey->arena, folders[i], STR("sitemap.xml")));
        struct str name = url_text(survey->arena, &url);
        if (!table_find(remote, name) && survey->query->host->sitemaps < MOST_SITEMAPS)
            read_sitemap(survey, url, name);
        view.index = table_get(remote, name);
    }
    return view;
}
