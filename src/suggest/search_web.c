#include "suggest/search_web.h"

#include "base/path.h"
#include "base/version.h"
#include "check/code_host.h"
#include "suggest/other_roots.h"
#include "suggest/search_page.h"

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
static bool has_true_index(const struct survey *survey)
{
    return survey->query->view.index &&
           !str_equal(find_document(&survey->query->view), survey->query->view.path);
}

static void add_in(struct ranking *ranking, const struct index_view *view, enum clue clue)
{
    ranking_add(ranking, view, (struct evidence){.clue = clue, .page = find_document(view)});
}

/* Adds all that an index other than the link's own has to offer. */
static void gather_in(struct ranking *ranking, struct index_view view)
{
    struct query there = *ranking->query;
    there.view = view;
    there.view.is_doubtful = true;
    search_gather_pages(&there, ranking);
}

/* The link's fragment as an inventory lists it on the link's page, or with no fragment the page. */
static bool lists_link(const struct survey *survey, const struct index_view *view)
{
    const struct place_list *choice = build_index_find_listed(view->index, view->path);
    while (choice && verdict_lacks_anchor(&survey->query->verdict) &&
           !str_equal(choice->place->id, survey->query->id))
        choice = choice->next;
    return choice != NULL;
}

/* Whether an inventory would list the link. It has no name for a version's own folder. */
static bool is_page_link(const struct survey *survey)
{
    return index_set_may_list(&survey->query->verdict.end) && survey->cut.below.size;
}

static bool asks_versions(const struct query *query)
{
    return !query->verdict.failure && (query->view.index || query->depth == DEPTH_ALL);
}

bool search_find_former(const struct query *query, struct former_page *former)
{
    struct survey survey = survey_new(query);
    struct version_path cut = survey.cut;
    if (!verdict_lacks_anchor(&query->verdict) && !(asks_versions(query) && is_page_link(&survey)))
        return true;
    const root_array *versions = other_roots_versions(&survey);
    ARRAY_EACH (root, versions) {
        struct index_view view = other_roots_view(&survey, root, cut.below);
        if (!view.index || view.index == query->view.index || !lists_link(&survey, &view))
            continue;
        /* Only an older version shows where something went. A newer one shows where it will go. */
        struct str own = cut.has_own_index ? query->view.index->inventory.version : STR(""),
                   other = view.index->inventory.version;
        int order = version_compare(other, own);
        bool is_older =
            order ? order < 0 && other.size
                  : root->source == ROOT_NUMBERED && !(version_compare(cut.version, STR("")) > 0);
        *former = (struct former_page){build_index_find_listed(view.index, view.path), view,
                                       cut.has_own_index && is_older};
        break;
    }
    return !survey.is_pending;
}

static void guess_below(struct survey *survey, struct ranking *ranking, enum clue clue,
                        const struct root *root, struct str path)
{
    struct url url = root->url;
    url.path = arena_concat(survey->arena, url.path, path);
    url.query = survey->dead->query;
    if (survey->query->depth == DEPTH_ALL)
        ranking_guess(ranking, clue, url_text(survey->arena, &root->url), &url);
}

/* If the link's own version is there, another is a last resort. If not, the first that has an
 * inventory stands in for it. */
static void gather_versions(struct survey *survey, struct ranking *ranking)
{
    enum {
        MOST_GUESSED = 4
    };
    struct version_path cut = survey->cut;
    const root_array *versions = other_roots_versions(survey);
    bool has_current = cut.has_own_index && has_true_index(survey);

    for (size_t i = 0, guessed = 0; i < versions->count && !has_current && !survey->is_pending;
         i++) {
        const struct root *root = &versions->items[i];
        struct index_view view = is_page_link(survey) ? other_roots_view(survey, root, cut.below)
                                                      : (struct index_view){0};
        if (view.index) {
            has_current = true;
            add_in(ranking, &view, CLUE_OTHER_VERSION);
            if (!find_document(&view).size)
                gather_in(ranking, view);
        } else if (!survey->query->former.places && guessed++ < MOST_GUESSED) {
            guess_below(survey, ranking, CLUE_OTHER_VERSION, root, cut.below);
        }
    }
    if (survey->query->former.places)
        add_in(ranking, &survey->query->former.view, CLUE_LAST_VERSION);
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

static void gather_nearby(struct survey *survey, struct ranking *ranking)
{
    struct version_path cut = survey->cut;
    struct str path = survey->dead->path;
    const root_array *roots = other_roots_nearby(survey);
    for (size_t i = 0; i < roots->count && !survey->is_pending; i++) {
        const struct root *root = &roots->items[i];
        bool is_redirected = root->source == ROOT_REDIRECTED;
        struct index_view view = is_page_link(survey)
                                     ? other_roots_view(survey, root, str_skip(path, 1))
                                     : (struct index_view){0};
        if (view.index && view.index != survey->query->view.index) {
            view = fit_path(view);
            if (is_redirected)
                add_in(ranking, &view, CLUE_NEW_ROOT);
            /* Any two projects have an install.html. */
            if (is_redirected || !cut.has_own_index || mentions(survey->query->view.path, root) ||
                str_contains(document_name(view.path), "/") == (find_document(&view).size > 0))
                gather_in(ranking, view);
        } else if (is_redirected) {
            struct str rest = str_skip(path, 1);
            guess_below(survey, ranking, CLUE_NEW_ROOT, root, cut.below);
            str_take_until(&rest, '/');
            if (rest.size && !cut.version.size)
                guess_below(survey, ranking, CLUE_NEW_ROOT, root, rest);
        }
    }
}

static void guess_path(struct ranking *ranking, enum clue clue, const char *way, struct str path)
{
    struct url dead = ranking->query->verdict.end.url, url = dead;
    url.path = path;
    if (path.size > 1 && !url_equal(&url, &dead))
        ranking_guess(ranking, clue, str_from(way), &url);
}

/* An inventory would have listed these, so they are for a site that has none. */
static void guess_endings(struct survey *survey, struct ranking *ranking)
{
    struct str path = survey->dead->path, name = document_name(path);
    guess_path(ranking, CLUE_OTHER_ENDING, "bare", name);
    guess_path(ranking, CLUE_OTHER_ENDING, "folder", arena_concat(survey->arena, name, STR("/")));
    if (name.size > 1)
        guess_path(ranking, CLUE_OTHER_ENDING, "page",
                   arena_concat(survey->arena, name, STR(".html")));
}

static void guess_origins(struct survey *survey, struct ranking *ranking)
{
    const struct url *dead = survey->dead;
    struct url url = *dead;
    if (dead->userinfo.size || code_host_is_known(dead))
        return;
    /* Of hosts without www., only one such as example.org is likely to have a twin with it. */
    if (!str_take_prefix(&url.host, "www.") &&
        str_find(url.host, ".") == str_find_last(url.host, '.') && str_contains(url.host, ".") &&
        !str_starts(url.host, "["))
        url.host = arena_concat(survey->arena, STR("www."), url.host);
    if (!url_equal(&url, dead))
        ranking_guess(ranking, CLUE_OTHER_HOST, STR(""), &url);
    url = *dead;
    url.scheme = URL_HTTPS;
    if (dead->scheme == URL_HTTP && !dead->port)
        ranking_guess(ranking, CLUE_HTTPS, STR(""), &url);
}

static void gather_elsewhere(struct survey *survey, struct ranking *ranking)
{
    guess_path(ranking, CLUE_DEFAULT_BRANCH, "",
               code_host_on_default_branch(survey->arena, survey->dead));
    gather_nearby(survey, ranking);
    if (!is_page_link(survey) || has_true_index(survey))
        return;
    guess_endings(survey, ranking);
    struct index_view sitemap =
        survey->query->view.index ? (struct index_view){0} : other_roots_sitemap(survey);
    if (sitemap.index)
        gather_in(ranking, sitemap);
}

bool search_gather_web(const struct query *query, struct ranking *ranking)
{
    struct survey survey = survey_new(query);
    if (asks_versions(query))
        gather_versions(&survey, ranking);
    if (query->depth == DEPTH_ALL)
        guess_origins(&survey, ranking);
    if (query->depth == DEPTH_ALL && !query->verdict.failure)
        gather_elsewhere(&survey, ranking);
    return !survey.is_pending;
}
