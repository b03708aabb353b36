#include "suggest/rules.h"

#include "base/path.h"
#include "check/local.h"
#include "suggest/search_anchor.h"
#include "suggest/search_href.h"
#include "suggest/search_page.h"
#include "suggest/search_web.h"

static bool lacks_page(const struct verdict *verdict)
{
    return verdict_is(verdict, KIND_MISSING_FILE) || verdict_is(verdict, KIND_STALE_LINK) ||
           (verdict_is(verdict, KIND_DEAD_URL) &&
            (verdict->status == 404 || verdict->status == 410));
}

static struct proposal *follow_stub(const struct query *query)
{
    struct target end = query->verdict.end;
    struct index_view view;
    if (end.type == TARGET_FILE && page_is_index(end.url.path) &&
        index_set_find(&query->searcher->indexes, query->arena, &query->start, &end, &view) &&
        build_index_links_to_folders(view.index))
        end.url.path = path_folder(end.url.path);
    return search_conclude(query, &end, CONFIDENCE_CERTAIN, STR("where the redirect page leads"));
}

static struct proposal *follow_move(const struct query *query)
{
    /* A fragment that was ignored, and so not carried along, is still the link's. */
    struct target end = query->verdict.end;
    if (!end.fragment.size)
        end.fragment = query->start.fragment;
    if (query->verdict.end_is_certain)
        return search_conclude(query, &end, CONFIDENCE_CERTAIN, STR("where it redirects to"));
    if (!query->verdict.end_is_exact)
        return NULL;
    return search_conclude(query, &end, CONFIDENCE_RELATED,
                           STR("where it redirects to; see whether that is the same page"));
}

/* Only for a label on another page can an older version turn a guess into proof. */
static bool is_about_label(const struct query *query)
{
    if (!verdict_lacks_anchor(&query->verdict) || !query->view.index)
        return false;
    const struct place *place = build_index_find_id(query->view.index, query->id);
    return place && place_is_label(place);
}

bool rules_prepare(struct query *query)
{
    struct searcher *searcher = query->searcher;
    const struct verdict *verdict = &query->verdict;
    if (!(verdict_lacks_anchor(verdict) || lacks_page(verdict)) ||
        searcher_sees_secret(searcher, query->arena, &verdict->end))
        return true;
    struct web *web = searcher->checker->web;
    struct request_limit *limit = query->host ? web_limit(web, &query->host->for_lists) : NULL;
    bool is_ready = index_set_find(&searcher->indexes, query->arena, &query->start, &verdict->end,
                                   &query->view);
    if (is_ready && !query->view.index && index_set_may_list(&verdict->end))
        table_add(&searcher->indexes.lacking, verdict->end.url.host, &searcher->arena);
    if (is_ready && query->host && query->depth > DEPTH_INDEX && is_about_label(query))
        is_ready = search_find_former(query, &query->former);
    if (query->host)
        web_limit(web, limit);
    return is_ready;
}

static struct proposal *find_page(struct query query)
{
    /* The link is right, and another file would only hide that its own is amiss. */
    if (query.verdict.fault == &fault_dead_symlink || query.verdict.fault == &fault_compressed)
        return NULL;
    struct ranking ranking = {&query, .candidates.arena = query.arena};
    if (query.host) {
        struct web *web = query.searcher->checker->web;
        struct request_limit *limit = web_limit(web, &query.host->for_lists);
        bool is_ready =
            search_find_former(&query, &query.former) && search_gather_web(&query, &ranking);
        web_limit(web, limit);
        if (!is_ready)
            return search_wait(&query);
    }
    if (query.view.index)
        search_gather_pages(&query, &ranking);
    return ranking_choose(&ranking);
}

struct proposal *rules_find_target(const struct query *query)
{
    const struct verdict *verdict = &query->verdict;
    if (searcher_sees_secret(query->searcher, query->arena, &verdict->end))
        return NULL;
    struct proposal *found =
        query->view.index && query->id.size ? search_moved_anchor(query) : NULL;
    if (found)
        return found;
    if (verdict_is(verdict, KIND_FRAGMENT_LOST))
        return follow_stub(query);
    if (verdict_is(verdict, KIND_MOVED))
        return follow_move(query);
    if (verdict_lacks_anchor(verdict))
        return search_misspelled_anchor(query);
    if (lacks_page(verdict) || (verdict_is(verdict, KIND_DEAD_URL) && verdict->failure))
        return find_page(*query);
    return NULL;
}

struct proposal *rules_apply(const struct query *query)
{
    struct proposal *found = search_href(query);
    if (!found && lacks_page(&query->verdict))
        found = search_stray_ending(query);
    if (found)
        return found;
    struct query prepared = *query;
    found = rules_prepare(&prepared) ? rules_find_target(&prepared) : search_wait(query);
    if (!verdict_lacks_anchor(&query->verdict) || !proposal_is_open(found))
        return found;
    struct proposal *reworded = search_reworded_heading(query);
    return reworded ? reworded : found ? found : search_stray_ending(query);
}
