#include "suggest/search.h"

#include "base/path.h"
#include "base/percent.h"
#include "base/url.h"
#include "check/judge.h"
#include "input/file_links.h"
#include "net/proxy.h"
#include "site/page_reader.h"

struct query search_query(struct searcher *searcher, struct arena *scratch,
                          const struct outcome *link)
{
    struct query query = {
        .searcher = searcher, .arena = scratch, .href = ref_text(link->ref), .depth = DEPTH_ALL};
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
static struct str write_href(const struct query *query, const struct target *target)
{
    struct arena *arena = query->arena;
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

struct suggestion *search_suggestion(const struct query *query, const struct proposal *proposal,
                                     struct arena *arena)
{
    struct arena *scratch = query->arena;
    const struct target *target = &proposal->target;
    struct str href = proposal->href.size ? proposal->href : write_href(query, target),
               old = whole_url(scratch, &query->start), new = whole_url(scratch, target);
    struct suggestion suggestion = {
        .target = address_new(arena, target->name, fragment_decode(scratch, target->fragment)),
        .href = arena_copy(arena, password_hide(scratch, href)),
        .reason = arena_copy(arena, proposal->reason),
        .certain = proposal->confidence == CONFIDENCE_CERTAIN && !proposal->is_unfetched};
    /* A URL with a mistyped scheme is known only as it is written. */
    if (!old.size && url_list_is_url(query->href) && !str_contains(query->href, "@"))
        old = query->href;
    if (old.size && new.size) {
        suggestion.old_url = arena_copy(arena, old);
        suggestion.new_url = arena_copy(arena, new);
    }
    if (proposal->object)
        suggestion.role = arena_copy(arena, inventory_role(scratch, proposal->object));
    if (proposal->second && !suggestion.certain) {
        struct suggestion *second = search_suggestion(query, proposal->second, arena);
        second->certain = false;
        suggestion.second = second;
        suggestion.reason =
            arena_format(arena, "%.*s; or else %.*s: %.*s", STR_ARG(proposal->reason),
                         STR_ARG(second->href), STR_ARG(second->reason));
    }
    return arena_keep(arena, suggestion);
}

bool search_checks_out(const struct verdict *verdict)
{
    return verdict->state == LINK_GOOD || verdict_is(verdict, KIND_DUPLICATE_ID) ||
           (verdict_is(verdict, KIND_MOVED) && verdict->end_is_certain);
}

struct proposal *search_try(const struct query *query, const struct url *base, struct str href)
{
    struct checker *checker = query->searcher->checker;
    struct proposal *tried = arena_new(query->arena, struct proposal);
    const struct verdict *verdict = &tried->verdict;
    site_resolve(&checker->site, query->arena, base, href, &tried->target);
    judge_link(checker, query->arena, &tried->target, ROLE_PLAIN, &tried->verdict);
    tried->state = PROPOSAL_FOUND;
    tried->confidence = CONFIDENCE_CERTAIN;
    if (verdict->state == LINK_PENDING)
        tried->state = PROPOSAL_PENDING;
    else if (query->host && verdict->was_not_requested && verdict->failure == FAILURE_OTHER)
        tried->is_unfetched = true;
    /* A whole URL that stands in the link itself is worth naming even if it cannot be tried. */
    else if (!base && (verdict->state == LINK_SKIPPED || verdict_is(verdict, KIND_UNVERIFIED)))
        tried->confidence = CONFIDENCE_RELATED;
    else if (!search_checks_out(verdict) ||
             (tried->target.fragment.size && verdict->fragment_unchecked))
        tried->state = PROPOSAL_FAILED;
    return tried;
}

/* Nothing under `root` is certain unless the link lies under it too. A redirect may lead to another
 * version of a site, or to another owner's. */
static struct proposal *try_under(const struct query *query, const struct url *root,
                                  struct str href)
{
    struct proposal *tried = search_try(query, root, href);
    struct str rest;
    if (query->start.type == TARGET_WEB && !url_is_under(&query->start.url, root, &rest))
        tried->confidence = CONFIDENCE_LIKELY;
    return tried;
}

struct proposal *search_try_page(const struct query *query, const struct index_view *view,
                                 struct str page, struct str id)
{
    struct arena *arena = query->arena;
    /* A link to a folder is answered with one, and so is any link into a local dirhtml build. */
    if (str_is(path_name(page), "index.html") &&
        (!path_extension(query->start.url.path).size ||
         (view->index->build && build_index_links_to_folders(view->index))))
        page = path_folder(page);
    struct str href = arena_concat(arena, STR("./"), search_write_place(arena, page, id));
    struct proposal *tried = try_under(query, &view->roots[0], href);
    if (tried->state == PROPOSAL_FAILED && view->root_count > 1)
        tried = try_under(query, &view->roots[1], href);
    if (view->is_doubtful)
        tried->confidence = CONFIDENCE_RELATED;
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

struct proposal *search_claim(struct proposal *tried, enum confidence confidence, struct str reason)
{
    tried->confidence = confidence < tried->confidence ? confidence : tried->confidence;
    tried->reason = reason;
    return tried->state == PROPOSAL_FAILED ? NULL : tried;
}

struct proposal *search_propose_link(const struct query *query, const struct url *base,
                                     struct str href, enum confidence confidence, struct str reason)
{
    return search_claim(search_try(query, base, href), confidence, reason);
}

struct proposal *search_propose(const struct query *query, struct str page, struct str id,
                                enum confidence confidence, struct str reason)
{
    return search_claim(search_try_page(query, &query->view, page, id), confidence, reason);
}

struct proposal *search_propose_id(const struct query *query, struct str id,
                                   enum confidence confidence, struct str reason)
{
    if (!id.size || !page_count_id(query->verdict.page, id))
        return NULL;
    struct str href = search_write_place(query->arena, STR(""), id);
    /* A published address that redirects, such as /stable/, is the one to keep. */
    struct proposal *found =
        query->start.type == TARGET_WEB
            ? search_propose_link(query, &query->start.url, href, confidence, reason)
            : NULL;
    return found
               ? found
               : search_claim(try_under(query, &query->verdict.end.url, href), confidence, reason);
}

struct proposal *search_conclude(const struct query *query, const struct target *target,
                                 enum confidence confidence, struct str reason)
{
    struct proposal found = {PROPOSAL_FOUND, *target, .confidence = confidence, .reason = reason};
    return arena_keep(query->arena, found);
}

struct proposal *search_wait(const struct query *query)
{
    return arena_keep(query->arena, (struct proposal){.state = PROPOSAL_PENDING});
}
