#include "suggest/depth.h"

#include "base/interrupt.h"
#include "check/judge.h"
#include "suggest/proofs.h"

#define TEMPLATE_REASON "the link is written for the top folder, so it needs more ../ here"

struct str depth_without_climb(struct str href)
{
    href = str_trim(href);
    while (str_take_prefix(&href, "../") || str_take_prefix(&href, "./"))
        continue;
    return href;
}

bool depth_is_the_mistake(const struct outcome *link)
{
    return link->suggestion &&
           str_equal(depth_without_climb(link->href), depth_without_climb(link->suggestion->href));
}

bool depth_is_fixed_in_template(const struct outcome *link)
{
    return link->suggestion && str_is(link->suggestion->reason, TEMPLATE_REASON);
}

/* Tries a link in the files alone. It is proposed only where it is good there. */
static struct proposal *try_depth(const struct query *query, struct str href, struct str reason)
{
    struct checker *checker = query->searcher->checker;
    struct proposal tried = {.grounds = GROUNDS_MAKER, .reason = reason, .href = href};
    site_resolve(&checker->site, query->arena, &query->base, href, &tried.target);
    judge(checker, query->arena, &tried.target, ROLE_PLAIN, ASK_THE_FILES, &tried.verdict);
    if (tried.verdict.state == LINK_GOOD && !tried.verdict.fragment_unchecked)
        tried.state = PROPOSAL_FOUND;
    return arena_keep(query->arena, tried);
}

/* `root` is the path of the link's own build. Another version's pages are never what was meant. */
static struct proposal *find_depth(const struct query *query, struct str root)
{
    const struct outcome *link = query->link;
    struct str href = depth_without_climb(link->href);
    struct proposal *found = NULL;
    size_t working = 0;
    bool lacks_only_anchor =
        (link->fault->traits & FAULT_OF_FRAGMENT) && str_has_prefix(link->start.page, root);
    if (str_find_any(href, "#/") == 0 || lacks_only_anchor)
        return NULL;
    for (const struct node *folder = link->base->parent; folder; folder = folder->parent) {
        struct proposal *tried = try_depth(query, href, STR("it has the wrong number of ../"));
        if (proposal_is_found(tried) && str_has_prefix(tried->target.name, root) && !working++)
            found = tried;
        href = arena_concat(query->arena, STR("../"), href);
    }
    return working == 1 ? found : NULL;
}

static bool theme_has_link(const struct page *page, struct str href)
{
    PAGE_EACH_REF (use, ref_at, page)
        if (ref_at->ref->type == REF_LINK && !page_is_content(page, ref_at) &&
            str_equal(ref_text(ref_at->ref), href))
            return true;
    return false;
}

/* Whether the theme writes the same link in the build's top folder, but for the page's own name. */
static bool is_on_top_page(struct arena *arena, const struct build *build, const struct node *file,
                           struct str href)
{
    static const char *const names[] = {"index.html", "genindex.html", "search.html"};
    struct str own = build_path(build, file);
    if (str_ends(href, "/"))
        own = page_as_folder(own);
    struct str front = str_head(href, href.size - own.size);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct node *top = build_file(build, names[i]);
        if (top && top->page &&
            (theme_has_link(top->page, href) ||
             (str_has_suffix(href, own) && str_ends(front, "/") &&
              (theme_has_link(top->page, front) ||
               theme_has_link(top->page, arena_concat(arena, front, str_from(names[i])))))))
            return true;
    }
    return false;
}

/* For a template that writes a link as the top folder needs it, as ../2.0/ in a version menu. */
static struct proposal *find_template_depth(const struct query *query, const struct node *file,
                                            const struct build *build)
{
    struct str written = query->href, href = written;
    for (const struct node *folder = file->parent; folder != build->root; folder = folder->parent)
        href = arena_concat(query->arena, STR("../"), href);
    if (href.size == written.size || str_find_any(written, "#?/") == 0 ||
        str_contains(written, ":") || file->page->base)
        return NULL;
    struct proposal *tried = try_depth(query, href, STR(TEMPLATE_REASON));
    if (tried->target.type != TARGET_FILE)
        tried->state = PROPOSAL_FOUND;
    /* If the theme has the longer link too, the shorter one is meant for another page. */
    return proposal_is_found(tried) && is_on_top_page(query->arena, build, file, written) &&
                   !theme_has_link(file->page, href)
               ? tried
               : NULL;
}

void depth_suggest(const struct findings *findings, struct searcher *searcher,
                   struct advice_list *advice)
{
    SCOPED(arena) scratch = {0};
    ARRAY_EACH (finding, &findings->list) {
        const struct outcome *tried = NULL;
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            struct outcome *link = occurrence->link;
            bool is_themes = occurrence->maker == MAKER_THEME && link != tried &&
                             link->kind == KIND_MISSING_FILE && link->is_in_page &&
                             occurrence->file->node->is_page;
            if ((occurrence->maker != MAKER_DIAGRAM && occurrence->maker != MAKER_MATH &&
                 !is_themes) ||
                advice_has(advice, link) || interrupt_requested())
                continue;
            tried = link;
            arena_reset(&scratch);
            const struct build *build = checker_build(searcher->checker, link->base);
            struct query query = search_query(searcher, &scratch, link);
            struct proposal *found =
                is_themes ? find_template_depth(&query, occurrence->file->node, build)
                          : find_depth(&query, build->root->path);
            advice_add(advice, &query, proofs_judge(&query, found), NULL);
        }
    }
}
