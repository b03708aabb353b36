#include "suggest/rules.h"

#include "base/path.h"
#include "base/percent.h"
#include "check/local.h"
#include "sphinx/symbol.h"
#include "suggest/search_anchor.h"
#include "suggest/search_page.h"
#include "suggest/search_web.h"

/* Proposes a whole URL, to be written just as it is given. */
static struct proposal *propose_url(const struct query *query, struct str url,
                                    enum confidence confidence, struct str reason)
{
    struct proposal *tried = search_try(query, NULL, url);
    tried->href = url;
    return search_claim(tried, confidence, reason);
}

static bool is_domain(struct str name)
{
    struct str ending = str_skip(path_extension(name), 1);
    for (size_t i = 0; i < name.size; i++)
        if (!ascii_is_alnum(name.data[i]) && !ascii_is_one_of(name.data[i], ".-"))
            return false;
    return ascii_is_alnum(str_at(name, 0)) && ending.size >= 2 && !str_contains(name, "..") &&
           str_find_any(ending, "0123456789") == ending.size;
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
        return propose_url(query, arena_concat(query->arena, STR("mailto:"), href),
                           CONFIDENCE_RELATED, STR("a mail address needs mailto:"));
    struct str host = str_head(href, str_find_any(href, "/?#")), ending = path_extension(host);
    /* These are also the endings of files and of Python names: logo.ai, scipy.io. */
    bool is_ambiguous = str_in_list(ending, ".io .dev .ai .info .de .uk .fr .eu");
    bool has_www = str_starts_nocase(host, "www.");
    if (!is_domain(str_head(host, str_find(host, ":"))) ||
        !(has_www || is_ambiguous || str_in_list(ending, ".com .org .net .edu .gov")))
        return NULL;
    bool is_doubtful = is_ambiguous && !has_www && str_at(href, host.size) != '/';
    return search_propose_link(query, NULL, arena_concat(query->arena, STR("https://"), href),
                               is_doubtful ? CONFIDENCE_RELATED : CONFIDENCE_CERTAIN,
                               STR("the link lacks https://"));
}

static size_t count_char(struct str text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == c;
    return count;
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

/* A link less the markup and punctuation that stuck to its end. Clears *is_sure if one of those
 * signs may also be part of an address. */
static struct str trim_end(struct arena *arena, struct str href, bool *is_sure)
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
        if (had_underscore && path_is_page(rest) && str_find_any(rest, "?#") == rest.size) {
            *is_sure = false;
            return rest;
        }
        char last = take_last(&rest);
        if (had_underscore && last != '`')
            break;
        const char *pair = last == ')' ? "()" : last == ']' ? "[]" : last == '>' ? "<>" : NULL;
        if (pair) {
            struct str before = percent_decode(arena, rest);
            if (count_char(before, pair[0]) > count_char(before, pair[1]))
                break;
        } else if (ascii_is_one_of(last, ".,;:!'*")) {
            *is_sure = false;
        } else if (!ascii_is_one_of(last, "`\" ")) {
            break;
        }
        href = rest;
    }
    return href;
}

/* "<https://h/p>", "(https://h/p)" and the like, which a browser takes for relative links. */
static struct proposal *signs_around_url(const struct query *query, struct str href)
{
    size_t scheme = str_find_nocase(href, "http");
    struct str front = percent_decode(query->arena, str_head(href, scheme)),
               url = str_skip(href, scheme);
    bool is_sure = true;
    if (!scheme || front.size > 3 || str_contains(front, "/") || !str_contains(url, "://"))
        return NULL;
    /* The quotes may be any pair, or typographic ones. */
    if (str_ends(front, "'"))
        str_take_suffix(&url, "'");
    if (str_ends(front, "\u201c"))
        str_take_suffix(&url, "\u201d");
    struct str trimmed = trim_end(query->arena, url, &is_sure),
               reason = STR("the link has stray signs around its URL");
    struct proposal *found =
        propose_url(query, trimmed, is_sure ? CONFIDENCE_CERTAIN : CONFIDENCE_RELATED, reason);
    return found || is_sure ? found : propose_url(query, url, CONFIDENCE_RELATED, reason);
}

static struct proposal *stray_ending(const struct query *query)
{
    struct str href = str_trim(query->href);
    /* In an id, a sign may be part of the name, as in operator>. */
    bool is_sure = !query->start.fragment.size;
    struct str trimmed = trim_end(query->arena, href, &is_sure);
    /* "https://h/docs/..." is a placeholder, and a bare '#' or ".." is not what was meant. */
    if (trimmed.size == href.size || !trimmed.size || str_ends(href, "..") ||
        str_ends(trimmed, "#"))
        return NULL;
    struct proposal *tried = search_try(query, &query->base, trimmed);
    tried->href = trimmed;
    return search_claim(tried, is_sure ? CONFIDENCE_CERTAIN : CONFIDENCE_RELATED,
                        STR("the link has a stray sign at its end"));
}

static struct str without_slashes(struct str text)
{
    while (ascii_is_one_of(str_at(text, 0), ":;/\\"))
        text = str_skip(text, 1);
    return text;
}

/* What follows "mailto:", or something like it. */
static struct proposal *after_mailto(const struct query *query, struct str rest)
{
    if (str_starts_nocase(rest, "mailto:"))
        rest = without_slashes(str_skip(rest, strlen("mailto:")));
    if (is_mail_address(rest))
        return propose_url(query, arena_concat(query->arena, STR("mailto:"), rest),
                           CONFIDENCE_RELATED, STR("the scheme is mistyped"));
    bool is_url = str_starts_nocase(rest, "http://") || str_starts_nocase(rest, "https://");
    if (!is_url && !is_domain(str_head(rest, str_find(rest, "/"))))
        return NULL;
    return search_propose_link(
        query, NULL, is_url ? rest : arena_concat(query->arena, STR("https://"), rest),
        CONFIDENCE_RELATED, STR("a web address; a mail address would need an @"));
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
    return propose_url(query,
                       arena_format(query->arena, "%.*s://%.*s", STR_ARG(scheme), STR_ARG(rest)),
                       CONFIDENCE_CERTAIN, STR("the scheme is mistyped"));
}

/* MyST puts '#' before a link that it cannot resolve: "#c.html#x", "#../c.md", "#help@proj.org". */
static struct proposal *link_after_hash(const struct query *query)
{
    struct str fragment = query->id, page = str_take_until(&fragment, '#'),
               reason = STR("the link has a stray # at its start");
    if (str_starts_nocase(page, "http://") || str_starts_nocase(page, "https://"))
        return propose_url(query, query->start.url.fragment, CONFIDENCE_CERTAIN, reason);
    if (is_mail_address(query->id) || str_starts_nocase(page, "www."))
        return without_scheme(query, query->start.url.fragment);
    if (str_in_list(path_extension(page), ".rst .md"))
        page = arena_concat(query->arena, path_stem(page), STR(".html"));
    /* A name with no slash or page's ending is more likely an id, whatever file has it too. */
    if (str_starts(page, "/") || !(path_is_page(page) || str_contains(page, "/")))
        return NULL;
    struct str href = search_write_place(query->arena, page, fragment);
    return search_propose_link(query, &query->base, href, CONFIDENCE_CERTAIN, reason);
}

/* singlehtml puts a document's anchor before the one that is meant: "#document-g#term-A". */
static struct proposal *two_fragments(const struct query *query)
{
    size_t hash = str_find_last(query->id, '#');
    if (hash == query->id.size)
        return NULL;
    struct str first = str_head(query->id, hash), last = str_skip(query->id, hash + 1);
    bool is_document = str_starts(first, "document-");
    /* Each document has its own id1, and may have its own "usage". */
    bool is_sure = (is_document || !first.size || str_equal(first, last)) &&
                   page_count_id(query->verdict.page, last) == 1 && !symbol_id_is_generated(last);
    struct proposal *found =
        search_propose_id(query, last, is_sure ? CONFIDENCE_CERTAIN : CONFIDENCE_RELATED,
                          STR("a link can have only one #"));
    if (found || !is_document)
        return found;
    return search_propose_id(query, first, CONFIDENCE_RELATED,
                             STR("the anchor is gone; this is its document"));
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
    if (kind != KIND_MISSING_FILE && kind != KIND_BAD_URL && kind != KIND_DEAD_URL)
        return NULL;
    if (query->start.url.absolute)
        return mistyped_scheme(query, href);
    struct proposal *found = signs_around_url(query, href);
    found = found ? found : mistyped_scheme(query, href);
    return found ? found : without_scheme(query, href);
}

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
    struct proposal *found = miswritten(query);
    if (!found && lacks_page(&query->verdict))
        found = stray_ending(query);
    if (found)
        return found;
    struct query prepared = *query;
    found = rules_prepare(&prepared) ? rules_find_target(&prepared) : search_wait(query);
    if (!verdict_lacks_anchor(&query->verdict) || !proposal_is_open(found))
        return found;
    struct proposal *reworded = search_reworded_heading(query);
    return reworded ? reworded : found ? found : stray_ending(query);
}
