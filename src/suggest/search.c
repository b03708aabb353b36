#include "suggest/search.h"

#include "base/path.h"
#include "base/percent.h"
#include "base/url.h"
#include "check/judge.h"
#include "input/file_links.h"
#include "net/proxy.h"
#include "site/page_reader.h"

struct query search_query(struct searcher *searcher, struct arena *scratch, struct outcome *link)
{
    struct query query = {searcher, scratch, link, ref_text(link->ref), .depth = DEPTH_ALL};
    query.base = outcome_resolve(link, &searcher->checker->site, scratch, &query.start);
    query.verdict = outcome_verdict(link, &query.start);
    query.id = percent_decode(scratch, query.verdict.end.fragment);
    return query;
}

struct str search_link_text(const struct query *query)
{
    enum {
        SHORTEST_TEXT = 5 /* "API" and "here" say too little */
    };
    if (!query->page)
        return STR("");
    struct str text = str_trim(
        page_reader_find(query->searcher->reader, query->page, query->line, query->href, 0).text);
    return text.size >= SHORTEST_TEXT ? text : STR("");
}

bool searcher_sees_secret(const struct searcher *searcher, struct arena *scratch,
                          const struct target *target)
{
    const struct web *web = searcher->checker->web;
    struct str text = web && target->type == TARGET_WEB ? url_text(scratch, &target->url) : STR("");
    return text.size && !str_equal(text, web_hide_secrets(web, scratch, text));
}

bool search_may_ask(const struct query *query, const struct url *url)
{
    const struct target *dead = &query->verdict.end;
    struct target target;
    site_resolve_url(&query->searcher->checker->site, query->arena, url, &target);
    if (target.type != TARGET_WEB || searcher_sees_secret(query->searcher, query->arena, &target))
        return false;
    return target.mount || (!dead->mount && (proxy_for(&target.url) || !proxy_for(&dead->url)));
}

/* The new link, in the style of the old: absolute, from the root, or relative. */
struct str search_href(const struct query *query, const struct proposal *proposal)
{
    if (proposal->href.size)
        return proposal->href;
    struct arena *arena = query->arena;
    const struct target *target = &proposal->target;
    const struct url *old = &query->start.url, *new = &target->url, *base = &query->base;
    struct str front = url_text(arena, new), href = str_trim(query->href);
    if (url_equal(new, old))
        front = str_take_until(&href, '#');
    else if (url_same_origin(base, new) && !old->absolute && !str_starts(href, "//"))
        front = arena_concat(arena,
                             old->rooted ? new->path
                                         : path_relative(arena, path_folder(base->path), new->path),
                             new->query);
    if (!front.size && !str_equal(new->path, base->path))
        front = STR("./");
    /* A text directive is kept along with the fragment that it follows. */
    struct str fragment =
        str_equal(target->fragment, query->start.fragment) ? old->fragment : target->fragment;
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(front), fragment.size ? "#" : "",
                        STR_ARG(fragment));
}

/* The URL with its fragment, or "" if it is no web address or has a password. */
static struct str whole_url(struct arena *arena, const struct target *target)
{
    if (!url_is_web(&target->url) || target->url.userinfo.size ||
        (target->type != TARGET_WEB && target->type != TARGET_FILE))
        return STR("");
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(url_text(arena, &target->url)),
                        target->fragment.size ? "#" : "",
                        STR_ARG(percent_encode(arena, target->fragment, PERCENT_FRAGMENT)));
}

static struct suggestion *make_suggestion(const struct query *query,
                                          const struct proposal *proposal, struct arena *arena)
{
    struct arena *scratch = query->arena;
    const struct target *target = &proposal->target;
    struct str href = search_href(query, proposal), old = whole_url(scratch, &query->start),
               new = whole_url(scratch, target);
    struct suggestion suggestion = {
        .target = address_new(arena, target->name, fragment_decode(scratch, target->fragment)),
        .href = arena_copy(arena, password_hide(scratch, href)),
        .reason = arena_copy(arena, proposal->reason)};
    /* A URL with a mistyped scheme is known only as it is written. */
    if (!old.size && url_list_is_url(query->href) && !str_contains(query->href, "@"))
        old = query->href;
    if (old.size && new.size) {
        suggestion.old_url = arena_copy(arena, old);
        suggestion.new_url = arena_copy(arena, new);
    }
    if (proposal->successor) {
        suggestion.old_scope = arena_copy(arena, proposal->successor->old_scope);
        suggestion.new_scope = arena_copy(arena, proposal->successor->new_scope);
    }
    if (proposal->object)
        suggestion.role = arena_copy(arena, inventory_role(scratch, proposal->object));
    if (proposal->second) {
        const struct suggestion *second = make_suggestion(query, proposal->second, arena);
        suggestion.second = second;
        suggestion.reason =
            arena_format(arena, "%.*s; or else %.*s: %.*s", STR_ARG(proposal->reason),
                         STR_ARG(second->href), STR_ARG(second->reason));
    }
    return arena_keep(arena, suggestion);
}

void advice_add(struct advice_list *list, const struct query *query,
                const struct proposal *proposal, struct occurrence *occurrence)
{
    if (!proposal_is_found(proposal))
        return;
    struct str key = occurrence ? TABLE_KEY(occurrence) : TABLE_KEY(query->link);
    *table_obtain(&list->items, key, list->items.arena, struct advice) = (struct advice){
        query->link,       occurrence,      make_suggestion(query, proposal, &list->arena),
        proposal->grounds, proposal->proof, proposal->is_unfetched};
}

bool search_checks_out(const struct verdict *verdict)
{
    return verdict->state == LINK_GOOD || verdict_is(verdict, KIND_DUPLICATE_ID) ||
           (verdict_is(verdict, KIND_MOVED) && verdict->end_is_exact);
}

struct proposal *search_try(const struct query *query, const struct url *base, struct str href)
{
    struct checker *checker = query->searcher->checker;
    struct proposal *tried = arena_new(query->arena, struct proposal);
    const struct verdict *verdict = &tried->verdict;
    site_resolve(&checker->site, query->arena, base, href, &tried->target);
    judge(checker, query->arena, &tried->target, ROLE_PLAIN, ASK_THE_WEB, &tried->verdict);
    tried->state = PROPOSAL_FOUND;

    if (verdict->state == LINK_PENDING)
        tried->state = PROPOSAL_PENDING;
    else if (query->host && verdict->was_not_requested && verdict->failure == FAILURE_OTHER)
        tried->is_unfetched = true;
    /* A whole URL that stands in the link itself is worth naming even if it cannot be tried. */
    else if (!base && (verdict->state == LINK_SKIPPED || verdict_is(verdict, KIND_UNVERIFIED)))
        return tried;
    else if (!search_checks_out(verdict) ||
             (tried->target.fragment.size && verdict->fragment_unchecked))
        tried->state = PROPOSAL_FAILED;
    return tried;
}

struct proposal *search_try_place(const struct query *query, const struct url *base,
                                  struct str path, struct str id)
{
    struct arena *arena = query->arena;
    const struct url *old = &query->start.url;
    struct str href = arena_concat(arena, search_write_place(arena, path, STR("")),
                                   url_same_origin(old, base) ? old->query : STR(""));
    return search_try(query, base,
                      arena_concat(arena, href, search_write_place(arena, STR(""), id)));
}

struct proposal *search_try_page(const struct query *query, const struct index_view *view,
                                 struct str page, struct str id)
{
    struct str rest;
    /* A link to a folder is answered with one, and so is any link into a local dirhtml build. */
    bool is_folder = str_is(path_name(page), "index.html") &&
                     (!path_extension(query->start.url.path).size ||
                      (view->index->build && build_index_links_to_folders(view->index)));
    struct str path = arena_concat(query->arena, STR("./"), is_folder ? path_folder(page) : page);
    const struct url *root = view->roots;
    struct proposal *tried = search_try_place(query, root, path, id);
    if (tried->state == PROPOSAL_FAILED && view->root_count > 1)
        tried = search_try_place(query, ++root, path, id);
    /* A redirect may have led to another version of a site, or to another owner's. */
    if (view->index == query->view.index && !view->is_doubtful &&
        (query->start.type != TARGET_WEB || url_is_under(&query->start.url, root, &rest)))
        tried->page = page;
    if (proposal_is_found(tried) && tried->target.mount != &query->searcher->checker->site.home)
        tried->object = build_index_object_at(view->index, page, id);
    return tried;
}

struct str search_write_place(struct arena *arena, struct str page, struct str id)
{
    return arena_format(arena, "%.*s%s%.*s",
                        STR_ARG(percent_encode(arena, page, PERCENT_FILE_NAME)), id.size ? "#" : "",
                        STR_ARG(percent_encode(arena, id, PERCENT_ID)));
}

struct proposal *search_explain(struct proposal *tried, enum grounds grounds, struct str reason)
{
    tried->grounds = grounds;
    tried->reason = reason;
    return tried->state == PROPOSAL_FAILED ? NULL : tried;
}

struct proposal *search_propose(const struct query *query, const struct place *place,
                                struct str reason)
{
    if (!place)
        return NULL;
    return search_explain(search_try_page(query, &query->view, place->page, place->id),
                          GROUNDS_SEARCH, reason);
}

struct proposal *search_propose_id(const struct query *query, struct str id, struct str reason)
{
    if (!id.size || !page_count_id(query->verdict.page, id))
        return NULL;
    /* A published address that redirects, such as /stable/, is the one to keep. */
    struct proposal *tried = query->start.type == TARGET_WEB
                                 ? search_try_place(query, &query->start.url, STR(""), id)
                                 : NULL;
    if (!tried || tried->state == PROPOSAL_FAILED)
        tried = search_try_place(query, &query->verdict.end.url, STR(""), id);
    return search_explain(tried, GROUNDS_SEARCH, reason);
}

struct target search_end(const struct target *start, const struct verdict *verdict)
{
    struct target end = verdict->end;
    /* A fragment that was ignored, and so not carried along, is still the link's. */
    end.fragment = end.fragment.size ? end.fragment : start->fragment;
    return end;
}

struct proposal *search_wait(const struct query *query)
{
    return arena_keep(query->arena, (struct proposal){.state = PROPOSAL_PENDING});
}
