/* The clues to a dead page on the web that lie outside its own site's inventory. */
#include "base/path.h"
#include "base/percent.h"
#include "base/version.h"
#include "check/code_host.h"
#include "suggest/other_roots.h"
#include "suggest/ranking.h"

/* How the index in view spells the link's document, or "". */
static struct str find_document(const struct index_view *view)
{
    struct str name = document_name(view->path);
    const struct place_list *choice =
        view->index ? build_index_find_named(view->index, NAME_DOCUMENT, name) : NULL;
    while (choice && !str_equal(document_name(choice->place->page), name))
        choice = choice->next;
    return choice ? choice->place->page : STR("");
}

/* Whether the link's own site is there, with an inventory that knows of the page's loss. */
static bool has_true_index(const struct search *search)
{
    return search->view.index && !str_equal(find_document(&search->view), search->view.path);
}

static void add_in(struct search *search, struct index_view view, enum clue clue)
{
    struct index_view own = search->view;
    search->view = view;
    ranking_add(search, (struct evidence){.clue = clue, .page = find_document(&view)});
    search->view = own;
}

/* Adds all that an index other than the link's own has to offer. */
static void gather_in(struct search *search, struct index_view view)
{
    struct index_view own = search->view;
    search->view = view;
    search->view.is_doubtful = true;
    search_gather_pages(search);
    search->view = own;
}

/* The link's fragment as an inventory lists it on the link's page, or with no fragment the page. */
static bool lists_link(const struct search *search, const struct index_view *view)
{
    const struct place_list *choice = build_index_find_listed(view->index, view->path);
    while (choice && verdict_lacks_anchor(&search->verdict) &&
           !str_equal(choice->place->id, search->id))
        choice = choice->next;
    return choice != NULL;
}

void search_find_former(struct search *search)
{
    if (!search->host || search->former.places)
        return;
    struct version_path cut = other_roots_cut_path(search);
    const struct root_list *versions = other_roots_versions(search);
    for (size_t i = 0; i < versions->count && !search->pending; i++) {
        struct index_view view = other_roots_view(search, &versions->items[i], cut.below);
        if (!view.index || view.index == search->view.index || !lists_link(search, &view))
            continue;
        /* Only an older version shows where something went. A newer one shows where it will go. */
        struct str own = cut.has_own_index ? search->view.index->inventory.version : STR(""),
                   other = view.index->inventory.version;
        int order = version_compare(other, own);
        bool is_older = order ? order < 0 && other.size
                              : versions->items[i].source == ROOT_NUMBERED &&
                                    !(version_compare(cut.version, STR("")) > 0);
        search->former = (struct former_page){build_index_find_listed(view.index, view.path), view,
                                              cut.has_own_index && is_older};
        return;
    }
}

static struct url url_below(struct search *search, const struct url *root, struct str path)
{
    struct url url = *root;
    url.path = arena_concat(search->arena, root->path, path);
    url.query = search->verdict.end.url.query;
    return url;
}

static void guess_below(struct search *search, enum clue clue, const struct root *root,
                        struct str path)
{
    struct url url = url_below(search, &root->url, path);
    if (search->depth == DEPTH_ALL)
        ranking_guess(search, clue, url_text(search->arena, &root->url), &url);
}

/* Whether an inventory would list the link. It has no name for a version's own folder. */
static bool is_page_link(const struct search *search)
{
    return index_set_may_list(&search->verdict.end) && other_roots_cut_path(search).below.size;
}

/* If the link's own version is there, another is a last resort. If not, the first that has an
 * inventory stands in for it. */
static void gather_versions(struct search *search)
{
    enum {
        MOST_GUESSED = 4
    };
    struct version_path cut = other_roots_cut_path(search);
    const struct root_list *versions = other_roots_versions(search);
    bool has_current = cut.has_own_index && has_true_index(search);
    if (is_page_link(search))
        search_find_former(search);
    for (size_t i = 0, guessed = 0; i < versions->count && !has_current && !search->pending; i++) {
        const struct root *root = &versions->items[i];
        struct index_view view = is_page_link(search) ? other_roots_view(search, root, cut.below)
                                                      : (struct index_view){0};
        if (view.index) {
            has_current = true;
            add_in(search, view, CLUE_OTHER_VERSION);
            if (!find_document(&view).size)
                gather_in(search, view);
        } else if (!search->former.places && guessed++ < MOST_GUESSED) {
            guess_below(search, CLUE_OTHER_VERSION, root, cut.below);
        }
    }
    if (search->former.places)
        add_in(search, search->former.view, CLUE_LAST_VERSION);
}

/* The longest end of the link's path that a site lists as a document; or else the whole path. */
static struct index_view fit_path(struct index_view view)
{
    struct index_view fitted = view;
    while (fitted.path.size && !find_document(&fitted).size)
        str_take_until(&fitted.path, '/');
    return fitted.path.size ? fitted : view;
}

/* Whether a link's folders speak of another site, as docs/torchvision/ does of vision/. */
static bool mentions(struct str path, const struct root *root)
{
    for (struct str rest = root->url.path; rest.size;) {
        struct str name = str_take_until(&rest, '/');
        if (name.size > 3 && !str_in_list(name, "docs html stable latest") &&
            str_find_str(path_folder(path), name) < path_folder(path).size)
            return true;
    }
    return false;
}

static void gather_nearby(struct search *search)
{
    struct version_path cut = other_roots_cut_path(search);
    struct str path = search->verdict.end.url.path;
    const struct root_list *roots = other_roots_nearby(search);
    for (size_t i = 0; i < roots->count && !search->pending; i++) {
        const struct root *root = &roots->items[i];
        bool is_redirected = root->source == ROOT_REDIRECTED;
        struct index_view view = is_page_link(search)
                                     ? other_roots_view(search, root, str_skip(path, 1))
                                     : (struct index_view){0};
        if (view.index && view.index != search->view.index) {
            view = fit_path(view);
            if (is_redirected)
                add_in(search, view, CLUE_NEW_ROOT);
            /* Any two projects have an install.html. */
            if (is_redirected || !cut.has_own_index || mentions(search->view.path, root) ||
                str_contains(document_name(view.path), "/") == (find_document(&view).size > 0))
                gather_in(search, view);
        } else if (is_redirected) {
            struct str rest = str_skip(path, 1);
            guess_below(search, CLUE_NEW_ROOT, root, cut.below);
            str_take_until(&rest, '/');
            if (rest.size && !cut.version.size)
                guess_below(search, CLUE_NEW_ROOT, root, rest);
        }
    }
}

static void guess_path(struct search *search, enum clue clue, const char *way, struct str path)
{
    struct url url = search->verdict.end.url;
    url.path = path;
    if (path.size > 1 && !url_equal(&url, &search->verdict.end.url))
        ranking_guess(search, clue, str_from(way), &url);
}

/* An inventory would have listed these, so they are for a site that has none. */
static void guess_endings(struct search *search)
{
    struct str path = search->verdict.end.url.path, name = document_name(path);
    guess_path(search, CLUE_OTHER_ENDING, "bare", name);
    guess_path(search, CLUE_OTHER_ENDING, "folder", arena_concat(search->arena, name, STR("/")));
    if (name.size > 1)
        guess_path(search, CLUE_OTHER_ENDING, "page",
                   arena_concat(search->arena, name, STR(".html")));
}

static void guess_origins(struct search *search)
{
    const struct url *dead = &search->verdict.end.url;
    struct url url = *dead;
    if (dead->userinfo.size || code_host_is_known(dead))
        return;
    /* Of hosts without www., only one such as example.org is likely to have a twin with it. */
    if (!str_take_prefix(&url.host, "www.") &&
        str_find(url.host, ".") == str_find_last(url.host, '.') && str_contains(url.host, ".") &&
        !str_starts(url.host, "["))
        url.host = arena_concat(search->arena, STR("www."), url.host);
    if (!url_equal(&url, dead))
        ranking_guess(search, CLUE_OTHER_HOST, STR(""), &url);
    url = *dead;
    url.scheme = URL_HTTPS;
    if (dead->scheme == URL_HTTP && !dead->port)
        ranking_guess(search, CLUE_HTTPS, STR(""), &url);
}

void search_gather_web(struct search *search)
{
    bool is_answered = !search->verdict.failure, has_index = search->view.index;
    if (is_answered && (has_index || search->depth == DEPTH_ALL))
        gather_versions(search);
    if (search->depth != DEPTH_ALL)
        return;
    guess_origins(search);
    if (!is_answered)
        return;
    guess_path(search, CLUE_DEFAULT_BRANCH, "",
               code_host_on_default_branch(search->arena, &search->verdict.end.url));
    gather_nearby(search);
    if (!is_page_link(search) || has_true_index(search))
        return;
    guess_endings(search);
    struct index_view sitemap = has_index ? (struct index_view){0} : other_roots_sitemap(search);
    if (sitemap.index)
        gather_in(search, sitemap);
}
