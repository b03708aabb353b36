#include "suggest/explain.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "base/parallel.h"
#include "suggest/depth.h"
#include "suggest/viewcode.h"
#include "suggest/web_host.h"

enum {
    MOST_SEARCHED = 50000,
    MOST_TEXTS_READ = 1000, /* each means reading a page again */
};

struct suggester {
    struct searcher *searcher;
    struct arena *arena;
    struct arena scratch;
    ARRAY(struct link_search) links;
};

static void suggest(void *context, size_t index)
{
    struct suggester *suggester = context;
    const struct link_search *link = &suggester->links.items[index];
    if (interrupt_requested() || link->is_done)
        return;
    arena_reset(&suggester->scratch);
    index_set_trim(&suggester->searcher->indexes);
    struct search search = search_for(suggester->searcher, &suggester->scratch, link);
    search.depth = link->host ? DEPTH_VERSIONS : DEPTH_ALL;
    search_run(&search);
    link->outcome->suggestion = NULL;
    search_keep(&search, suggester->arena, link->outcome);
}

/* Lists the links to search for, each once and in the order of the findings. */
static struct suggester list_links(struct findings *findings, struct searcher *searcher)
{
    struct suggester suggester = {.searcher = searcher, .arena = &findings->arena};
    size_t texts = 0;
    ARRAY_EACH (finding, &findings->list) {
        /* The link is right, and the page has lost an id that Sphinx gave it. */
        if ((*finding)->is_in_inventory && (*finding)->kind == KIND_MISSING_ANCHOR)
            continue;
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            struct outcome *link = occurrence->link;
            bool is_new = !link->is_explained;
            link->is_explained = true;
            if (!is_new || !link->ref || kind_is_removal(link->kind) ||
                occurrence->after_markup_error)
                continue;
            if (suggester.links.count == MOST_SEARCHED) {
                log_warning("only the first %d broken links were searched for suggestions",
                            MOST_SEARCHED);
                return suggester;
            }
            bool has_text = link->is_in_page && !occurrence->maker && texts++ < MOST_TEXTS_READ;
            array_push(&suggester.links,
                       (struct link_search){.outcome = link,
                                            .page = has_text ? occurrence->file->node : NULL,
                                            .line = occurrence->line});
        }
    }
    return suggester;
}

/* These go by where a link stands, and may give an occurrence a record of its own. */
static void suggest_by_place(struct findings *findings, struct searcher *searcher,
                             struct progress *progress)
{
    searcher_replace(searcher, findings, progress);
    viewcode_suggest(findings, searcher);
    depth_suggest(findings, searcher->checker, searcher->indexes.builds);
}

/* This touches no occurrence, so it can run beside the search for source lines. */
static void suggest_by_link(struct suggester *suggester, struct progress *progress)
{
    struct searcher *searcher = suggester->searcher;
    size_t count = suggester->links.count;
    web_hosts_search(searcher, suggester->links.items, count, suggester->arena, progress);
    web_settle(searcher->checker->web, count, suggest, suggester, progress);
    web_hosts_free(&searcher->hosts);
    array_free(&suggester->links);
    arena_free(&suggester->scratch);
}

void explain_suggest(struct findings *findings, struct searcher *searcher,
                     struct progress *progress)
{
    suggest_by_place(findings, searcher, progress);
    struct suggester suggester = list_links(findings, searcher);
    suggest_by_link(&suggester, progress);
}

struct explanation {
    struct findings *findings;
    struct searcher *searcher;
    const struct source_settings *sources;
    struct progress *progress;
    struct arena lines_arena;
    struct suggester suggester;
};

static void explain_share(void *context, size_t share)
{
    struct explanation *work = context;
    if (share == 0)
        suggest_by_link(&work->suggester, work->progress);
    else
        lines_find(work->findings, &work->lines_arena, checker_tree(work->searcher->checker),
                   work->sources);
}

/* The remedy for a leftover page is to delete it, so only --repair needs suggestions for its links.
 */
static void pass_over_leftovers(struct findings *findings)
{
    ARRAY_EACH (finding, &findings->list) {
        bool has_current = false;
        ARRAY_EACH (occurrence, &(*finding)->occurrences)
            if ((has_current = !occurrence->file->is_leftover))
                break;
        if (!has_current)
            ARRAY_EACH (occurrence, &(*finding)->occurrences)
                occurrence->link->is_explained = true;
    }
}

void explain_findings(struct findings *findings, struct searcher *searcher,
                      const struct source_settings *sources, struct progress *progress)
{
    struct explanation work = {
        .findings = findings, .searcher = searcher, .sources = sources, .progress = progress};
    if (!findings->list.count)
        return;
    pass_over_leftovers(findings);
    suggest_by_place(findings, searcher, progress);
    work.suggester = list_links(findings, searcher);
    parallel_run(2, searcher->checker->jobs, explain_share, &work);
    arena_adopt(&findings->arena, &work.lines_arena);
}
