#include "suggest/search.h"

#include "base/password.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/judge.h"
#include "html/charref.h"
#include "html/sax.h"
#include "input/url_list.h"
#include "net/proxy.h"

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
    table_free(&searcher->candidates);
    reread_free(&searcher->reread);
    arena_free(&searcher->arena);
}

struct search search_new(struct searcher *searcher, struct arena *scratch,
                         const struct outcome *link)
{
    struct search search = {.searcher = searcher, .arena = scratch, .href = ref_text(link->ref)};
    search.base = outcome_resolve(link, &searcher->checker->site, scratch, &search.start);
    search.verdict = outcome_verdict(link, &search.start);
    search.id = percent_decode(scratch, search.verdict.end.fragment);
    search.depth = DEPTH_ALL;
    return search;
}

struct search search_for(struct searcher *searcher, struct arena *scratch,
                         const struct link_search *link)
{
    struct search search = search_new(searcher, scratch, link->outcome);
    search.link = link;
    search.host = link->host;
    return search;
}

static void skip_element(void *context, const struct token *token, const struct sax *sax)
{
    (void)context, (void)token, (void)sax;
}

static void add_text(void *buffer, struct str text)
{
    buffer_add(buffer, text);
}

struct str search_link_text(struct search *search)
{
    enum {
        LONGEST_LINK = 1024,
        SHORTEST_TEXT = 5 /* "API" and "here" say too little */
    };
    struct searcher *searcher = search->searcher;
    const struct node *page = search->link ? search->link->page : NULL;
    if (!page)
        return STR("");
    if (searcher->reread_file != page)
        reread_page(&searcher->reread, checker_tree(searcher->checker)->folder,
                    searcher->reread_file = page, search->link->line);
    struct str html = searcher->reread.text,
               start = arena_format(search->arena, "href=\"%.*s\"", STR_ARG(search->href));
    html = str_head(str_skip(html, str_find_str(html, start)), LONGEST_LINK);
    if (!str_contains(html, "</a>"))
        return STR("");
    struct buffer link = {0}, text = {0};
    struct names names;
    names_init(&names);
    buffer_add_text(&link, "<p><a ");
    charref_sanitize_page(&link, str_head(html, str_find(html, "</a>")));
    sax_parse(&names, buffer_str(&link), &(struct sax_handler){skip_element, add_text, false},
              &text);
    buffer_free(&link);
    struct str words = str_trim(buffer_finish(&text, search->arena));
    return words.size >= SHORTEST_TEXT ? words : STR("");
}

bool searcher_sees_secret(const struct searcher *searcher, struct arena *scratch,
                          const struct target *target)
{
    const struct web *web = searcher->checker->web;
    struct str text = web && target->type == TARGET_WEB ? url_text(scratch, &target->url) : STR("");
    return text.size && !str_equal(text, web_hide_secrets(web, scratch, text));
}

bool search_may_ask(const struct search *search, const struct target *target)
{
    const struct target *dead = &search->verdict.end;
    if (target->type != TARGET_WEB || searcher_sees_secret(search->searcher, search->arena, target))
        return false;
    return target->mount || (!dead->mount && (proxy_for(&target->url) || !proxy_for(&dead->url)));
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
    if (search->object && search->result.mount != &search->searcher->checker->site.home)
        suggestion->role = arena_copy(arena, inventory_role(search->arena, search->object));
    if (search->second && !suggestion->certain) {
        struct suggestion *second = search_suggestion(search->second, arena);
        second->certain = false;
        suggestion->second = second;
        suggestion->reason =
            arena_format(arena, "%.*s; or else %.*s: %.*s", STR_ARG(search->reason),
                         STR_ARG(second->href), STR_ARG(second->reason));
    }
    return suggestion;
}

void search_keep(const struct search *search, struct arena *arena, struct outcome *link)
{
    if (!search->found || search->pending)
        return;
    struct suggestion *suggestion = search_suggestion(search, arena);
    suggestion->certain &= !search->is_held_back;
    *(search->is_held_back ? &link->unfetched : &link->suggestion) = suggestion;
}

bool search_conclude(struct search *search, const struct target *result, enum confidence confidence,
                     struct str reason)
{
    search->found = true;
    search->result = *result;
    search->object = NULL;
    search->second = NULL;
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
    search->proposed = target;
    search->tried = verdict;
    if (search->host && verdict.was_not_requested && verdict.failure == FAILURE_OTHER) {
        search->is_held_back = true;
        return search_conclude(search, &target, confidence, reason);
    }
    /* A whole URL that stands in the link itself is worth naming even if it cannot be tried. */
    if (!base && (verdict.state == LINK_SKIPPED || verdict_is(&verdict, KIND_UNVERIFIED)))
        return search_conclude(search, &target, CONFIDENCE_RELATED, reason);
    return search_checks_out(&verdict) && !(target.fragment.size && verdict.fragment_unchecked) &&
           search_conclude(search, &target, confidence, reason);
}

/* A link to a folder is answered with one, and so is any link into a local dirhtml build. */
static bool wants_folder(const struct search *search)
{
    return !path_extension(search->start.url.path).size ||
           (search->view.index->build && build_index_links_to_folders(search->view.index));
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
         root < search->view.roots + search->view.root_count; root++) {
        if (!search_propose_link(search, root, href,
                                 search_confidence_under(search, root, confidence), reason))
            continue;
        if (search->proposed.mount != &search->searcher->checker->site.home && !search->pending)
            search->object = build_index_object_at(search->view.index, page, id);
        return true;
    }
    return false;
}
