#include "suggest/search_web.h"

#include "base/path.h"
#include "check/code_host.h"
#include "suggest/former.h"
#include "suggest/search_page.h"
#include "suggest/survey.h"

enum {
    MOST_GUESSED = 4 /* of the versions that have no inventory */
};

static const struct clue new_root = {80, "the same page, where the site's root now redirects"};
static const struct clue other_version = {75, "the same page, in a version that has it"};
static const struct clue last_version = {36, "the last version that has the page"};
static const struct clue site_beside = {30, "the page of that name, in another site on the host"};
static const struct clue default_branch = {60, "the same path, on the default branch"};
static const struct clue other_ending = {35, "the same address, with another ending"};
static const struct clue other_host = {33, "the same address, with or without www."};
static const struct clue with_https = {34, "the same address, with https"};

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

/* Whether the link's site has an inventory that no longer lists the page. */
static bool has_true_index(const struct query *query)
{
    return query->view.index && !str_equal(find_document(&query->view), query->view.path);
}

static void add_in(struct survey *survey, const struct index_view *view, struct clue clue)
{
    ranking_add(survey->ranking, view, (struct evidence){clue, .page = find_document(view)});
}

/* Adds all that an index other than the link's own has to offer. */
static void gather_in(struct survey *survey, struct index_view view)
{
    struct query there = *survey->query;
    there.view = view;
    there.view.is_doubtful = true;
    if (view.index)
        search_gather_pages(&there, survey->ranking);
}

/* Whether an inventory lists the link's page, and its fragment too if only that is missing. */
static bool lists_link(const struct query *query, const struct index_view *view)
{
    const struct place_list *choice = build_index_find_listed(view->index, view->path);
    while (choice && verdict_lacks_anchor(&query->verdict) &&
           !str_equal(choice->place->id, query->id))
        choice = choice->next;
    return choice != NULL;
}

static bool asks_versions(const struct query *query)
{
    return !query->verdict.failure && (query->view.index || query->depth == DEPTH_ALL);
}

bool search_find_former(const struct query *query, struct former_page *former)
{
    struct survey survey = survey_new(query, NULL);
    struct version_path cut = survey.cut;
    if (!verdict_lacks_anchor(&query->verdict) &&
        !(asks_versions(query) && survey_is_for_page(&survey)))
        return true;
    const root_array *versions = survey_versions(&survey);
    ARRAY_EACH (root, versions) {
        struct index_view view = survey_view(&survey, root, cut.below);
        if (!view.index || view.index == query->view.index || !lists_link(query, &view))
            continue;
        /* Only an older version shows where something went. A newer one shows where it will go. */
        struct str own = cut.has_own_index ? query->view.index->inventory.version : STR(""),
                   other = view.index->inventory.version;
        int order = version_compare(other, own);
        bool is_older =
            order ? order < 0 && other.size
                  : root->source == ROOT_NUMBERED && !(version_compare(cut.version, STR("")) > 0);
        *former = former_in_version(&view, query->id);
        former->is_older = cut.has_own_index && is_older;
        break;
    }
    return !survey.is_pending;
}

static void guess_below(struct survey *survey, struct clue clue, const struct root *root,
                        struct str path)
{
    struct url url = root->url;
    url.path = arena_concat(survey->arena, url.path, path);
    url.query = survey->dead->query;
    if (survey->query->depth == DEPTH_ALL)
        ranking_guess(survey->ranking, clue, url_text(survey->arena, &root->url), &url);
}

/* If the link's version still exists, an older one is offered only as a last resort. If it is gone,
 * the first other version that has an inventory is searched in its place. */
static void gather_versions(struct survey *survey)
{
    struct version_path cut = survey->cut;
    const root_array *versions = survey_versions(survey);
    bool has_current = cut.has_own_index && has_true_index(survey->query);

    size_t guessed = 0;
    for (size_t i = 0; i < versions->count && !has_current; i++) {
        const struct root *root = &versions->items[i];
        struct index_view view = survey_view(survey, root, cut.below);
        if (view.index) {
            has_current = true;
            add_in(survey, &view, other_version);
            if (!find_document(&view).size)
                gather_in(survey, view);
        } else if (!survey->query->former.places && guessed++ < MOST_GUESSED) {
            guess_below(survey, other_version, root, cut.below);
        }
    }
    if (survey->query->former.places)
        add_in(survey, &survey->query->former.view, last_version);
}

/* The longest end of the link's path that a site lists as a document; or else the whole path. */
static struct index_view fit_path(struct index_view view)
{
    struct index_view fitted = view;
    while (fitted.path.size && !find_document(&fitted).size)
        str_take_until(&fitted.path, '/');
    return fitted.path.size ? fitted : view;
}

/* Whether a link's folders contain another site's name, as docs/torchvision/ contains vision. */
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

static void gather_nearby(struct survey *survey)
{
    struct version_path cut = survey->cut;
    struct str path = survey->dead->path;
    const root_array *roots = survey_nearby(survey);
    ARRAY_EACH (root, roots) {
        bool is_redirected = root->source == ROOT_REDIRECTED;
        /* gather_versions() has dealt with the link's own site. */
        if (!is_redirected && root->source != ROOT_OTHER && cut.has_own_index &&
            str_equal(path_parent(root->url.path), cut.above))
            continue;
        struct index_view view = survey_view(survey, root, str_skip(path, 1));
        if (view.index && view.index != survey->query->view.index) {
            view = fit_path(view);
            if (is_redirected)
                add_in(survey, &view, new_root);
            /* A page at the top, such as install.html, is likely to be another project's own. */
            if (is_redirected || !cut.has_own_index || mentions(survey->query->view.path, root) ||
                str_contains(document_name(view.path), "/") == (find_document(&view).size > 0))
                gather_in(survey, view);
            else if (!symbol_id_is_commonplace(document_name(view.path)))
                add_in(survey, &view, site_beside);
        } else if (is_redirected) {
            struct str rest = str_skip(path, 1);
            guess_below(survey, new_root, root, cut.below);
            str_take_until(&rest, '/');
            if (rest.size && !cut.version.size)
                guess_below(survey, new_root, root, rest);
        }
    }
}

static void guess_path(struct survey *survey, struct clue clue, const char *way, struct str path)
{
    struct url dead = *survey->dead, url = dead;
    url.path = path;
    if (path.size > 1 && !url_equal(&url, &dead))
        ranking_guess(survey->ranking, clue, str_from(way), &url);
}

/* Tries a.html, a/ and a for one another, on a site that has no inventory to list them. */
static void guess_endings(struct survey *survey)
{
    struct str path = survey->dead->path, name = document_name(path);
    guess_path(survey, other_ending, "bare", name);
    guess_path(survey, other_ending, "folder", arena_concat(survey->arena, name, STR("/")));
    if (name.size > 1)
        guess_path(survey, other_ending, "page", arena_concat(survey->arena, name, STR(".html")));
}

static void guess_origins(struct survey *survey)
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
        ranking_guess(survey->ranking, other_host, STR(""), &url);
    url = *dead;
    url.scheme = URL_HTTPS;
    if (dead->scheme == URL_HTTP && !dead->port)
        ranking_guess(survey->ranking, with_https, STR(""), &url);
}

bool search_gather_web(const struct query *query, struct ranking *ranking)
{
    struct survey survey = survey_new(query, ranking);
    if (asks_versions(query))
        gather_versions(&survey);
    if (query->depth == DEPTH_ALL)
        guess_origins(&survey);
    if (query->depth != DEPTH_ALL || query->verdict.failure)
        return !survey.is_pending;
    guess_path(&survey, default_branch, "", code_host_on_default_branch(survey.arena, survey.dead));
    gather_nearby(&survey);
    if (survey_is_for_page(&survey) && !has_true_index(query)) {
        guess_endings(&survey);
        if (!query->view.index)
            gather_in(&survey, survey_sitemap(&survey));
    }
    return !survey.is_pending;
}
