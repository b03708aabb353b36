/* Which rules apply to a broken link, and in what order. */
#include "base/path.h"
#include "check/local.h"
#include "suggest/ranking.h"
#include "suggest/web_host.h"

static bool lacks_page(const struct verdict *verdict)
{
    return verdict_is(verdict, KIND_MISSING_FILE) || verdict_is(verdict, KIND_STALE_LINK) ||
           (verdict_is(verdict, KIND_DEAD_URL) &&
            (verdict->status == 404 || verdict->status == 410));
}

static void follow_stub(struct search *search)
{
    struct target end = search->verdict.end;
    if (end.type == TARGET_FILE && page_is_index(end.url.path) &&
        index_set_find(&search->searcher->indexes, search->arena, &search->start, &end,
                       &search->view) &&
        build_index_links_to_folders(search->view.index))
        end.url.path = path_folder(end.url.path);
    search_conclude(search, &end, CONFIDENCE_CERTAIN, STR("where the redirect page leads"));
}

static void follow_move(struct search *search)
{
    const struct verdict *verdict = &search->verdict;
    /* A fragment that was ignored, and so not carried along, is still the link's. */
    struct target end = verdict->end;
    if (!end.fragment.size)
        end.fragment = search->start.fragment;
    if (verdict->end_is_certain)
        search_conclude(search, &end, CONFIDENCE_CERTAIN, STR("where it redirects to"));
    else if (verdict->end_is_exact)
        search_conclude(search, &end, CONFIDENCE_RELATED,
                        STR("where it redirects to; see whether that is the same page"));
}

/* False if the search must wait. */
static bool find_view(struct search *search)
{
    struct searcher *searcher = search->searcher;
    struct web *web = searcher->checker->web;
    struct request_limit *limit = search->host ? web_limit(web, &search->host->for_lists) : NULL;
    search->pending = !index_set_find(&searcher->indexes, search->arena, &search->start,
                                      &search->verdict.end, &search->view);
    if (search->host)
        web_limit(web, limit);
    if (!search->pending && !search->view.index)
        index_set_mark_lacking(&searcher->indexes, &search->verdict.end);
    return !search->pending;
}

/* Only for a label on another page can an older version turn a guess into proof. */
static void find_former_of_label(struct search *search)
{
    const struct place *place =
        search->view.index ? build_index_find_id(search->view.index, search->id) : NULL;
    if (place && place_is_label(place))
        search_find_former(search);
}

void search_prepare(struct search *search)
{
    bool lacks_anchor = verdict_lacks_anchor(&search->verdict);
    if ((lacks_anchor || lacks_page(&search->verdict)) && find_view(search) && lacks_anchor &&
        search->depth > DEPTH_INDEX)
        find_former_of_label(search);
}

static void search_page(struct search *search)
{
    /* The link is right, and another file would only hide that its own is amiss. */
    if (search->verdict.fault == &fault_dead_symlink || search->verdict.fault == &fault_compressed)
        return;
    if (search->host)
        search_gather_web(search);
    if (search->view.index && !search->pending)
        search_gather_pages(search);
    ranking_choose(search);
}

void search_target(struct search *search)
{
    const struct verdict *verdict = &search->verdict;
    enum kind kind = verdict->fault->kind;
    if (searcher_sees_secret(search->searcher, search->arena, &verdict->end))
        return;
    search_prepare(search);
    if (search->pending || (search->view.index && search->id.size && search_moved_anchor(search)))
        return;
    if (kind == KIND_FRAGMENT_LOST)
        follow_stub(search);
    else if (kind == KIND_MOVED)
        follow_move(search);
    else if (verdict_lacks_anchor(verdict))
        search_misspelled_anchor(search);
    else if (lacks_page(verdict) || (kind == KIND_DEAD_URL && verdict->failure))
        search_page(search);
}

void search_run(struct search *search)
{
    const struct verdict *verdict = &search->verdict;
    if (search_href(search) || (lacks_page(verdict) && search_stray_ending(search)))
        return;
    search_target(search);
    if (!search->pending && search->confidence != CONFIDENCE_CERTAIN &&
        verdict_lacks_anchor(verdict))
        search_reworded_heading(search);
    if (!search->found && !search->pending && verdict_lacks_anchor(verdict))
        search_stray_ending(search);
}
