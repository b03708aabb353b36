#include "suggest/rules.h"

#include "base/path.h"
#include "base/percent.h"
#include "check/local.h"
#include "sphinx/symbol.h"
#include "suggest/proofs.h"
#include "suggest/search_anchor.h"
#include "suggest/search_page.h"
#include "suggest/search_web.h"

/* Proposes a link, to be written just as it is given. `base` is NULL for a whole URL. */
static struct proposal *propose_text(const struct query *query, const struct url *base,
                                     struct str href, enum grounds grounds, struct str reason)
{
    struct proposal *tried = search_try(query, base, href);
    tried->href = href;
    return search_explain(tried, grounds, reason);
}

static bool is_domain(struct str name)
{
    struct str ending = str_skip(path_extension(name), 1);
    return str_span(name, ASCII_ALNUM ".-") == name.size && ascii_is_alnum(str_at(name, 0)) &&
           ending.size >= 2 && !str_contains(name, "..") &&
           str_find_any(ending, ASCII_DIGITS) == ending.size;
}

/* As opposed to a file such as logo@2x.png. It may have a "?subject=". */
static bool is_mail_address(struct str text)
{
    struct str domain = str_take_until(&text, '?'), user = str_take_until(&domain, '@');
    return user.size && str_find_any(user, "/:#<> ") == user.size && is_domain(domain) &&
           !str_in_list(path_extension(domain),
                        ".html .htm .css .js .json .png .jpg .jpeg .gif .svg .webp .avif .ico .pdf "
                        ".txt .rst .md .py .ipynb .zip .gz .service");
}

static struct proposal *without_scheme(const struct query *query, struct str href)
{
    if (is_mail_address(href))
        return propose_text(query, NULL, arena_concat(query->arena, STR("mailto:"), href),
                            GROUNDS_SEARCH, STR("a mail address needs mailto:"));
    struct str host = str_head(href, str_find_any(href, "/?#"));
    if (!is_domain(str_head(host, str_find(host, ":"))) ||
        !(str_starts_nocase(host, "www.") ||
          str_in_list(path_extension(host),
                      ".com .org .net .edu .gov .io .dev .ai .info .de .uk .fr .eu")))
        return NULL;
    return search_explain(
        search_try(query, NULL, arena_concat(query->arena, STR("https://"), href)),
        GROUNDS_NO_SCHEME, STR("the link lacks https://"));
}

/* Removes a link's last character, which may be percent-encoded. */
static char take_last(struct str *href)
{
    size_t size = href->size;
    int high = ascii_hex(str_at(*href, size - 2)), low = ascii_hex(str_last(*href));
    bool is_encoded = str_at(*href, size - 3) == '%' && high >= 0 && low >= 0;
    char last = (char)(is_encoded ? high << 4 | low : str_last(*href));
    href->size -= is_encoded ? 3 : size > 0;
    return last;
}

/* A link less the markup and punctuation that stuck to its end.  */
static struct str trim_end(struct arena *arena, struct str href)
{
    enum {
        MOST_SIGNS = 6
    };
    for (size_t count = 0; count < MOST_SIGNS; count++) {
        struct str rest = href;
        if (!str_take_suffix(&rest, "__"))
            str_take_suffix(&rest, "_");
        bool had_underscore = rest.size < href.size;
        /* No page's name ends in ".html_", so that is the end of a reference in reST. */
        if (had_underscore && path_is_page(rest) && str_find_any(rest, "?#") == rest.size)
            return rest;
        char last = take_last(&rest);
        if (had_underscore && last != '`')
            break;
        const char *pair = last == ')' ? "()" : last == ']' ? "[]" : last == '>' ? "<>" : NULL;
        if (pair) {
            struct str before = percent_decode(arena, rest);
            if (str_count(before, pair[0]) > str_count(before, pair[1]))
                break;
        } else if (!ascii_is_one_of(last, ".,;:!'*`\" ")) {
            break;
        }
        href = rest;
    }
    return href;
}

/* "<https://h/p>", "(https://h/p)" and the like, which a browser takes for relative links. And a
 * template's pathto() puts "../" or "_static/" before a URL that it takes for a path. */
static struct proposal *text_around_url(const struct query *query, struct str href)
{
    struct str front = str_head(href, str_find(href, "://"));
    if (front.size == href.size ||
        !(str_ends_nocase(front, "http") || str_ends_nocase(front, "https")))
        return NULL;
    front.size -= str_ends_nocase(front, "s") ? strlen("https") : strlen("http");
    struct str url = str_skip(href, front.size),
               reason = STR("the link has stray signs around its URL");
    if (str_ends(front, "/") && str_find_any(front, "?#") == front.size)
        return propose_text(query, NULL, url,
                            str_span(front, "./") == front.size ? GROUNDS_MISTYPED : GROUNDS_SEARCH,
                            STR("the link has a path before its URL"));
    front = percent_decode(query->arena, front);
    if (!front.size || front.size > 3 || str_contains(front, "/"))
        return NULL;
    /* trim_end() takes only the plain closing quotes. */
    str_take_suffix(&url, "\u201d");
    struct proposal *found =
        propose_text(query, NULL, trim_end(query->arena, url), GROUNDS_STRAY_SIGNS, reason);
    return found ? found : propose_text(query, NULL, url, GROUNDS_SEARCH, reason);
}

static struct proposal *stray_ending(const struct query *query)
{
    struct str href = str_trim(query->href), trimmed = trim_end(query->arena, href);
    /* "https://h/docs/..." is a placeholder, and a bare '#' or ".." is not what was meant. */
    if (trimmed.size == href.size || !trimmed.size || str_ends(href, "..") ||
        str_ends(trimmed, "#"))
        return NULL;
    return propose_text(query, &query->base, trimmed, GROUNDS_STRAY_SIGNS,
                        STR("the link has a stray sign at its end"));
}

static struct str without_slashes(struct str text)
{
    return str_skip(text, str_span(text, ":;/\\"));
}

/* What follows "mailto:", or something like it. */
static struct proposal *after_mailto(const struct query *query, struct str rest)
{
    if (str_starts_nocase(rest, "mailto:"))
        rest = without_slashes(str_skip(rest, strlen("mailto:")));
    if (is_mail_address(rest))
        return propose_text(query, NULL, arena_concat(query->arena, STR("mailto:"), rest),
                            GROUNDS_SEARCH, STR("the scheme is mistyped"));
    bool is_url = str_starts_nocase(rest, "http://") || str_starts_nocase(rest, "https://");
    if (!is_url && !is_domain(str_head(rest, str_find(rest, "/"))))
        return NULL;
    return search_explain(
        search_try(query, NULL, is_url ? rest : arena_concat(query->arena, STR("https://"), rest)),
        GROUNDS_SEARCH, STR("a web address; a mail address would need an @"));
}

/* "htps://h/", "https//h/", "https:/h/", "http://https://h/" and "mailto:proj.org". */
static struct proposal *mistyped_scheme(const struct query *query, struct str href)
{
    struct str scheme = arena_lower(query->arena, str_head(href, str_find_any(href, ":;/"))),
               rest = without_slashes(str_skip(href, scheme.size));
    /* With one slash and no colon, it is a folder's name. */
    if (!rest.size || (str_at(href, scheme.size) == '/' && str_at(href, scheme.size + 1) != '/'))
        return NULL;
    scheme = scheme_meant(scheme);
    if (!scheme.size || str_is(scheme, "mailto"))
        return scheme.size ? after_mailto(query, rest) : NULL;
    struct str second = str_head(rest, str_find_any(rest, ":/"));
    if (str_in_list(second, "http https")) {
        scheme = arena_lower(query->arena, second);
        rest = without_slashes(str_skip(rest, second.size));
    } else if (query->start.url.absolute && url_is_web(&query->start.url)) {
        return NULL;
    }
    return propose_text(query, NULL,
                        arena_format(query->arena, "%.*s://%.*s", STR_ARG(scheme), STR_ARG(rest)),
                        GROUNDS_MISTYPED, STR("the scheme is mistyped"));
}

/* MyST puts '#' before a link that it cannot resolve: "#c.html#x", "#../c.md", "#help@proj.org". */
static struct proposal *link_after_hash(const struct query *query)
{
    struct str fragment = query->id, page = str_take_until(&fragment, '#'),
               reason = STR("the link has a stray # at its start");
    if (str_starts_nocase(page, "http://") || str_starts_nocase(page, "https://"))
        return propose_text(query, NULL, query->start.url.fragment, GROUNDS_MISTYPED, reason);
    if (is_mail_address(query->id) || str_starts_nocase(page, "www."))
        return without_scheme(query, query->start.url.fragment);
    if (str_in_list(path_extension(page), ".rst .md"))
        page = arena_concat(query->arena, path_stem(page), STR(".html"));
    /* A name with no slash or page's ending is more likely an id, whatever file has it too. */
    if (str_starts(page, "/") || !(path_is_page(page) || str_contains(page, "/")))
        return NULL;
    struct str href = search_write_place(query->arena, page, fragment);
    return search_explain(search_try(query, &query->base, href), GROUNDS_MISTYPED, reason);
}

/* singlehtml puts a document's anchor before the one that is meant: "#document-g#term-A". */
static struct proposal *two_fragments(const struct query *query)
{
    size_t hash = str_find_last(query->id, '#');
    struct str first = str_head(query->id, hash), last = str_skip(query->id, hash + 1);
    struct proposal *found = search_propose_id(query, last, STR("a link can have only one #"));
    if (found)
        found->grounds = GROUNDS_TWO_HASHES;
    if (found || !str_starts(first, "document-"))
        return found;
    return search_propose_id(query, first, STR("the anchor is gone; this is its document"));
}

/* For a link that was written wrongly, so that it does not name what its author meant. */
static struct proposal *miswritten(const struct query *query)
{
    struct str href = str_trim(query->href);
    enum kind kind = query->verdict.fault->kind;
    if (verdict_lacks_anchor(&query->verdict)) {
        struct proposal *found = str_starts(href, "#") ? link_after_hash(query) : NULL;
        return found ? found : two_fragments(query);
    }
    if (kind == KIND_OUTSIDE_TREE)
        return text_around_url(query, href);
    if (kind != KIND_MISSING_FILE && kind != KIND_BAD_URL && kind != KIND_DEAD_URL)
        return NULL;
    if (query->start.url.absolute)
        return mistyped_scheme(query, href);
    struct proposal *found = text_around_url(query, href);
    found = found ? found : mistyped_scheme(query, href);
    return found ? found : without_scheme(query, href);
}

static bool lacks_page(const struct verdict *verdict)
{
    return verdict_is(verdict, KIND_MISSING_FILE) || verdict_is(verdict, KIND_STALE_LINK) ||
           (verdict_is(verdict, KIND_DEAD_URL) &&
            (verdict->status == 404 || verdict->status == 410));
}

/* For a permanent redirect, and for a redirect page that drops the fragment. */
static struct proposal *follow_redirect(const struct query *query)
{
    struct target end = search_end(&query->start, &query->verdict);
    struct index_view view;
    if (end.type == TARGET_FILE && query->start.type == TARGET_FILE &&
        page_is_index(end.url.path) &&
        index_set_find(&query->searcher->indexes, query->arena, &query->start, &end, &view) &&
        build_index_links_to_folders(view.index))
        end.url.path = path_folder(end.url.path);
    struct proposal found = {PROPOSAL_FOUND, end, .grounds = GROUNDS_REDIRECT,
                             .reason = STR("where it redirects to")};
    return arena_keep(query->arena, found);
}

/* Whether the anchor is a label on another page. Only then is an older version worth asking, since
 * it can make that guess certain. */
static bool is_about_label(const struct query *query)
{
    bool asks = verdict_lacks_anchor(&query->verdict) && query->view.index;
    const struct place *place = asks ? build_index_find_id(query->view.index, query->id) : NULL;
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

/* Doxygen 1.9.8 calls its modules topics. Since 1.9.7, the name of a Markdown page has "_2" for
 * each slash and "__" for each underscore, where both were "_". */
static struct proposal *renamed_by_doxygen(const struct query *query)
{
    enum {
        MOST_WORDS = 6
    };
    const struct url *old = &query->verdict.end.url;
    struct str name = path_name(old->path), folders = STR("md_");
    bool is_markdown = str_take_prefix(&name, "md_") && str_count(name, '_') < MOST_WORDS;
    for (bool more = is_markdown || str_is(name, "modules.html"); more;) {
        struct str new = is_markdown ? arena_concat(query->arena, folders,
                                                    str_substitute(query->arena, name, "_", "__"))
                                     : STR("topics.html");
        struct proposal *tried = search_try_place(query, old, new, query->id);
        if (tried->state != PROPOSAL_FAILED && !tried->is_unfetched)
            return search_explain(tried, GROUNDS_SEARCH, STR("a newer Doxygen names the page so"));
        folders = arena_format(query->arena, "%.*s%.*s_2", STR_ARG(folders),
                               STR_ARG(str_head(name, str_find(name, "_"))));
        str_take_until(&name, '_');
        more = name.size;
    }
    return NULL;
}

static struct proposal *find_page(struct query query)
{
    /* The file is a dead symlink or compressed. The link is right, so no other file is offered. */
    if (query.verdict.fault == &fault_dead_symlink || query.verdict.fault == &fault_compressed)
        return NULL;
    struct ranking ranking = {&query, .candidates.arena = query.arena,
                              .counted.arena = query.arena};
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
        return proofs_judge(query, found);
    if (verdict_is(verdict, KIND_FRAGMENT_LOST) || verdict->end_is_exact)
        return proofs_judge(query, follow_redirect(query));
    if (verdict_lacks_anchor(verdict))
        return proofs_judge(query, search_misspelled_anchor(query));
    bool is_dead = lacks_page(verdict) || (verdict_is(verdict, KIND_DEAD_URL) && verdict->failure);
    found = is_dead ? find_page(*query) : NULL;
    struct proposal *renamed =
        lacks_page(verdict) && proposal_is_open(found) ? renamed_by_doxygen(query) : NULL;
    return renamed ? proofs_judge(query, renamed) : found;
}

struct proposal *rules_apply(const struct query *query)
{
    struct proposal *found = miswritten(query);
    if (!found && lacks_page(&query->verdict))
        found = stray_ending(query);
    if (found)
        return proofs_judge(query, found);
    struct query prepared = *query;
    found = rules_prepare(&prepared) ? rules_find_target(&prepared) : search_wait(query);
    if (!verdict_lacks_anchor(&query->verdict) || !proposal_is_open(found))
        return found;
    struct proposal *reworded = search_reworded_heading(query);
    return reworded ? reworded : found ? found : stray_ending(query);
}
