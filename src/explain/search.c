#include "explain/search.h"

#include "base/password.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/judge.h"
#include "input/url_list.h"

struct searcher searcher_new(struct checker *checker, struct builds *builds)
{
    return (struct searcher){.checker = checker,
                             .indexes = index_set_new(&checker->site, checker->web, builds)};
}

void searcher_drop_indexes(struct searcher *searcher)
{
    index_set_free(&searcher->indexes);
    TABLE_EACH (entry, &searcher->spellings)
        spelling_free(entry->value);
    table_free(&searcher->spellings);
}

void searcher_free(struct searcher *searcher)
{
    searcher_drop_indexes(searcher);
    replacements_free(&searcher->replacements);
    table_free(&searcher->source_offers);
    table_free(&searcher->reworded);
    arena_free(&searcher->arena);
}

static bool lacks_anchor(const struct verdict *verdict)
{
    return verdict_is(verdict, KIND_MISSING_ANCHOR) ||
           verdict_is(verdict, KIND_MISSING_REMOTE_ANCHOR);
}

static bool lacks_page(const struct verdict *verdict)
{
    return verdict_is(verdict, KIND_MISSING_FILE) || verdict_is(verdict, KIND_STALE_LINK) ||
           (verdict_is(verdict, KIND_DEAD_URL) &&
            (verdict->status == 404 || verdict->status == 410));
}

struct search search_new(struct searcher *searcher, struct arena *scratch,
                         const struct outcome *link)
{
    struct search search = {.searcher = searcher, .arena = scratch, .href = ref_text(link->ref)};
    search.base = outcome_resolve(link, &searcher->checker->site, scratch, &search.start);
    search.verdict = outcome_verdict(link, &search.start);
    search.id = percent_decode(scratch, search.verdict.end.fragment);
    if (lacks_anchor(&search.verdict) || lacks_page(&search.verdict))
        index_set_reserve(&searcher->indexes, scratch, &search.start, &search.verdict.end);
    return search;
}

/* The new link, in the style of the old: absolute, from the root, or relative. */
static struct str write_href(const struct search *search)
{
    struct arena *arena = search->arena;
    const struct url *old = &search->start.url, *new = &search->result.url, *base = &search->base;
    struct str front = url_text(arena, new), href = str_trim(search->href);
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
    struct str fragment = str_equal(search->result.fragment, search->start.fragment)
                              ? old->fragment
                              : search->result.fragment;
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

static void add_whole_urls(const struct search *search, struct arena *arena,
                           struct suggestion *suggestion)
{
    struct str old = whole_url(search->arena, &search->start),
               new = whole_url(search->arena, &search->result);
    /* One with a mistyped scheme is known only as it is written. */
    if (!old.size && url_list_is_url(search->href) && !str_contains(search->href, "@"))
        old = search->href;
    if (old.size && new.size) {
        suggestion->old_url = arena_copy(arena, old);
        suggestion->new_url = arena_copy(arena, new);
    }
}

struct suggestion *search_suggestion(const struct search *search, struct arena *arena)
{
    struct suggestion *suggestion = arena_new(arena, struct suggestion);
    suggestion->target = address_new(arena, search->result.name,
                                     fragment_decode(search->arena, search->result.fragment));
    suggestion->href =
        arena_copy(arena, password_hide(search->arena, search->new_href.size ? search->new_href
                                                                             : write_href(search)));
    suggestion->reason = arena_copy(arena, search->reason);
    suggestion->certain = search->confidence == CONFIDENCE_CERTAIN;
    add_whole_urls(search, arena, suggestion);
    return suggestion;
}

bool search_conclude(struct search *search, const struct target *result, enum confidence confidence,
                     struct str reason)
{
    search->found = true;
    search->result = *result;
    search->new_href = STR("");
    search->confidence = confidence;
    search->reason = reason;
    return true;
}

bool search_checks_out(const struct verdict *verdict)
{
    return verdict->state == LINK_GOOD || verdict_is(verdict, KIND_DUPLICATE_ID) ||
           (verdict_is(verdict, KIND_MOVED) && verdict->end_is_certain);
}

bool search_propose_link(struct search *search, const struct url *base, struct str href,
                         enum confidence confidence, struct str reason)
{
    struct checker *checker = search->searcher->checker;
    struct target target;
    struct verdict verdict;
    site_resolve(&checker->site, search->arena, base, href, &target);
    judge_link(checker, search->arena, &target, ROLE_PLAIN, &verdict);
    if (verdict.state == LINK_PENDING)
        return search->pending = true;
    /* A whole URL that stands in the link itself is worth naming even if it cannot be tried. */
    if (!base && (verdict.state == LINK_SKIPPED || verdict_is(&verdict, KIND_UNVERIFIED)))
        return search_conclude(search, &target, CONFIDENCE_RELATED, reason);
    return search_checks_out(&verdict) && !(target.fragment.size && verdict.fragment_unchecked) &&
           search_conclude(search, &target, confidence, reason);
}

/* A link to a folder is answered with one, and so is any link into a dirhtml site. */
static bool wants_folder(const struct search *search)
{
    return !path_extension(search->start.url.path).size ||
           (search->view.index && build_index_links_to_folders(search->view.index));
}

enum confidence search_confidence_under(const struct search *search, const struct url *root,
                                        enum confidence confidence)
{
    struct str rest;
    bool is_own = search->start.type != TARGET_WEB || url_is_under(&search->start.url, root, &rest);
    return is_own || confidence != CONFIDENCE_CERTAIN ? confidence : CONFIDENCE_LIKELY;
}

bool search_propose(struct search *search, struct str page, struct str id,
                    enum confidence confidence, struct str reason)
{
    if (str_is(path_name(page), "index.html") && wants_folder(search))
        page = path_folder(page);
    struct str href =
        arena_format(search->arena, "./%.*s%s%.*s",
                     STR_ARG(percent_encode(search->arena, page, PERCENT_FILE_NAME)),
                     id.size ? "#" : "", STR_ARG(percent_encode(search->arena, id, PERCENT_ID)));
    if (search->view.is_doubtful)
        confidence = CONFIDENCE_RELATED;
    for (const struct url *root = search->view.roots;
         root < search->view.roots + search->view.root_count; root++)
        if (search_propose_link(search, root, href,
                                search_confidence_under(search, root, confidence), reason))
            return true;
    return false;
}

static void follow_stub(struct search *search)
{
    struct target end = search->verdict.end;
    if (end.type == TARGET_FILE && str_ends(end.url.path, "/index.html") &&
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

void search_target(struct search *search)
{
    const struct verdict *verdict = &search->verdict;
    enum kind kind = verdict->fault->kind;
    if (kind == KIND_FRAGMENT_LOST) {
        follow_stub(search);
    } else if (kind == KIND_MOVED) {
        follow_move(search);
    } else if (lacks_anchor(verdict) || lacks_page(verdict)) {
        search->pending = !index_set_find(&search->searcher->indexes, search->arena, &search->start,
                                          &verdict->end, &search->view);
        if (search->pending ||
            (search->view.index && search->id.size && search_moved_anchor(search)))
            return;
        if (lacks_anchor(verdict))
            search_misspelled_anchor(search);
        else if (search->view.index)
            search_page(search);
    }
}

void search_run(struct search *search)
{
    const struct verdict *verdict = &search->verdict;
    if (search_href(search) || (lacks_page(verdict) && search_stray_ending(search)))
        return;
    search_target(search);
    if (!search->pending && search->confidence != CONFIDENCE_CERTAIN && lacks_anchor(verdict))
        search_reworded_heading(search);
    if (!search->found && !search->pending && lacks_anchor(verdict))
        search_stray_ending(search);
}
