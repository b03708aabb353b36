#include "explain/explain.h"

#include "base/interrupt.h"
#include "base/password.h"
#include "base/path.h"
#include "check/judge.h"
#include "sphinx/sources.h"
#include "sphinx/symbol.h"

struct entry {
    const struct finding *finding;
    struct occurrence *occurrence;
};

/* What tells one link from another in a page. An unresolved reference has only its text. */
static struct str key_of(const struct entry *entry)
{
    const struct link *link = entry->occurrence->link;
    return link->fact ? fact_text(link->fact) : link->id;
}

static int compare_links(const struct entry *a, const struct entry *b)
{
    int order = str_compare(a->occurrence->page, b->occurrence->page);
    order = order ? order : COMPARE(a->finding->kind, b->finding->kind);
    return order ? order : str_compare(key_of(a), key_of(b));
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = compare_links(a, b);
    return order ? order : COMPARE(a->occurrence->order, b->occurrence->order);
}

/* Places the `count` equal links of one page. */
static void place_links(struct sources *sources, struct arena *scratch, const struct entry *entries,
                        size_t count)
{
    const struct node *page = entries->occurrence->node;
    const struct source *source = sources_of(sources, page);
    if (!source)
        return;
    struct str folder = path_folder(
                   build_path(build_of(sources->builds, sources->tree, page->parent), page)),
               key = key_of(entries);
    for (size_t i = 0; i < count; i++) {
        struct occurrence *occurrence = entries[i].occurrence;
        struct source_place *place = arena_new(sources->arena, struct source_place);
        *place = (struct source_place){source->file, source->path, 0, source->is_copy};
        arena_reset(scratch);
        if (!occurrence->link->fact)
            place->line =
                mentions_find_line(&source->mentions, scratch, MENTION_LABEL, key, i, count);
        else if (!occurrence->after_markup_error)
            place->line = source_find_line(source, scratch, folder, key, i, count);
        occurrence->source = place;
        occurrence->origin =
            !place->line && !occurrence->after_markup_error && source->mentions.has_generated
                ? ORIGIN_GENERATED
                : ORIGIN_SOURCE;
    }
}

void explain_sources(struct findings *findings, struct builds *builds, struct tree *tree,
                     const char *source_folder)
{
    ARRAY(struct entry) entries = {0};
    ARRAY_EACH (each, &findings->list) {
        struct finding *finding = *each;
        ARRAY_EACH (occurrence, &finding->occurrences) {
            if (occurrence->after_markup_error && finding->kind == KIND_MISSING_ANCHOR)
                finding->message = STR("Docutils made this link for a markup error in the source");
            if (!occurrence->node)
                continue;
            if (!occurrence->in_content)
                occurrence->origin = ORIGIN_THEME;
            else if (build_of(builds, tree, occurrence->node->parent)->has_sources || source_folder)
                array_push(&entries, (struct entry){finding, occurrence});
        }
    }
    array_sort(&entries, compare_entries);

    struct sources sources = {
        .builds = builds, .tree = tree, .folder = source_folder, .arena = &findings->arena};
    struct arena scratch = {0};
    for (size_t first = 0, end; first < entries.count; first = end) {
        for (end = first + 1;
             end < entries.count && compare_links(&entries.items[first], &entries.items[end]) == 0;)
            end++;
        place_links(&sources, &scratch, &entries.items[first], end - first);
    }
    sources_free(&sources);
    arena_free(&scratch);
    array_free(&entries);
}

/* The new link, in the style of the old: absolute, from the root, or relative. */
static struct str write_href(struct arena *arena, const struct search *search,
                             const struct url *base)
{
    const struct url *old = &search->start->url, *new = &search->result.url;
    struct str front = url_text(arena, new), href = str_trim(search->href);
    if (str_equal(front, url_text(arena, old)))
        front = str_take_until(&href, '#');
    else if (url_same_origin(base, new) && !old->absolute && !str_starts(href, "//"))
        front = arena_concat(arena,
                             old->rooted ? new->path
                                         : path_relative(arena, path_folder(base->path), new->path),
                             new->query);
    if (!front.size && !str_equal(new->path, base->path))
        front = STR("./");
    /* A text directive is kept along with the fragment that it follows. */
    struct str fragment = str_equal(search->result.fragment, search->start->fragment)
                              ? old->fragment
                              : search->result.fragment;
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(front), fragment.size ? "#" : "",
                        STR_ARG(fragment));
}

struct suggestion *explain_suggestion(struct arena *arena, const struct search *search,
                                      const struct url *base)
{
    struct suggestion *suggestion = arena_new(arena, struct suggestion);
    suggestion->target = arena_copy(arena, target_full_name(search->arena, &search->result));
    suggestion->href =
        arena_copy(arena, password_hide(search->arena, write_href(search->arena, search, base)));
    suggestion->reason = arena_copy(arena, search->reason);
    suggestion->certain = search->confidence == CONFIDENCE_CERTAIN;
    return suggestion;
}

/* False if it must wait for the network. */
static bool explain_link(struct findings *findings, struct searcher *searcher,
                         struct arena *scratch, struct link *link)
{
    struct checker *checker = searcher->library.checker;
    struct url url = site_url_of(scratch, &checker->site.home, link->page),
               base = site_base(scratch, &url, link->page->page);
    struct target target;
    struct verdict verdict;
    site_resolve(&checker->site, scratch, &base, fact_text(link->fact), &target);
    judge_link(checker, scratch, &target, link->fact->role, &verdict);
    struct search search = {.searcher = searcher,
                            .arena = scratch,
                            .href = fact_text(link->fact),
                            .start = &target,
                            .verdict = &verdict};
    if (verdict.state == VERDICT_BROKEN)
        search_run(&search);
    if (search.found)
        link->suggestion = explain_suggestion(&findings->arena, &search, &base);
    return !search.pending && verdict.state != VERDICT_PENDING;
}

void explain_links(struct findings *findings, struct searcher *searcher, struct progress *progress)
{
    struct web *web = searcher->library.checker->web;
    struct arena scratch = {0};
    do {
        ARRAY_EACH (each, &findings->list) {
            ARRAY_EACH (occurrence, &(*each)->occurrences) {
                struct link *link = occurrence->link;
                if (link->is_explained || (*each)->kind == KIND_UNRESOLVED_XREF)
                    continue;
                arena_reset(&scratch);
                struct str symbol = symbol_of_link(&scratch, finding_target_page(*each), link->id);
                link->symbol = symbol.size ? arena_copy(&findings->arena, symbol) : symbol;
                link->is_explained = !link->fact || occurrence->after_markup_error ||
                                     interrupt_requested() ||
                                     explain_link(findings, searcher, &scratch, link);
            }
        }
    } while (web && web_fetch(web, progress));
    arena_free(&scratch);
}
