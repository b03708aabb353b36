#include "suggest/suggest.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "site/page_reader.h"
#include "suggest/depth.h"
#include "suggest/proofs.h"
#include "suggest/rules.h"
#include "suggest/successor.h"
#include "suggest/viewcode.h"

enum {
    MOST_SEARCHED = 50000,
    MOST_TEXTS_READ = 1000, /* each means reading a page again */
    /* A host gets 100 requests, or one for every five links if that is more. A few are kept back
     * for retries. */
    LEAST_SHARE = 96,
    LINKS_A_REQUEST = 5,
    MOST_FOR_LISTS = 48,
    FIXES_FOR_TRUST = 3,
};

/* A link that is to be searched for. */
struct link_search {
    struct outcome *outcome;
    const struct node *page; /* where its text can be read, with `line`; may be NULL */
    uint32_t line;
    struct web_host *host; /* NULL unless it ends on the web */
    bool lacks_page, is_done;
    bool is_left; /* it has a certain fix, which only remains to be fetched */
};

/* The searches for the links into one host. They run one after another, so that what one learns
 * serves the next, the host's share of requests goes to the best clues first, and timing decides
 * nothing. Hosts are searched side by side. */
struct host_queue {
    struct web_host host;
    ARRAY(struct link_search *) links;
    size_t step; /* goes through the links once for each enum search_depth */
    struct request_limit for_candidates;
    unsigned fixes; /* how many certain ones from an inventory have checked out */
};

/* Its tables and arrays live in the searcher's arena. */
struct suggester {
    struct suggest_input input;
    struct searcher searcher;
    struct advice_list advice;
    struct table links;  /* an outcome's address -> struct link_search */
    struct table queues; /* a host's name -> struct host_queue */
    struct arena scratch;
};

/* It lasts until the next is asked. */
static struct query ask(struct suggester *suggester, const struct link_search *link,
                        enum search_depth depth)
{
    arena_reset(&suggester->scratch);
    struct query query = search_query(&suggester->searcher, &suggester->scratch, link->outcome);
    query.page = link->page;
    query.line = link->line;
    query.host = link->host;
    query.depth = depth;
    if (link->host)
        link->host->lessons.count = 0;
    return query;
}

static size_t requests_left(const struct host_queue *queue)
{
    size_t share = queue->links.count / LINKS_A_REQUEST,
           used = table_count(&queue->host.for_lists.asked) +
                  table_count(&queue->for_candidates.asked);
    share = share > LEAST_SHARE + 4 ? share - 4 : LEAST_SHARE;
    return share > used ? share - used : 0;
}

/* One step for one link. Until the last, a lacking anchor only has its inventories fetched. */
static const struct proposal *search_within(struct host_queue *queue,
                                            const struct link_search *link, struct query *query,
                                            struct request_limit *limit)
{
    /* Both limits draw on one share. A search waits for one request at a time. */
    size_t left = requests_left(queue), lists = table_count(&queue->host.for_lists.asked) + left;
    queue->host.for_lists.most = lists < MOST_FOR_LISTS ? lists : MOST_FOR_LISTS;
    queue->for_candidates.most = table_count(&queue->for_candidates.asked) + left;
    struct web *web = query->searcher->checker->web;
    const struct proposal *proposal = NULL;
    web_limit(web, limit);
    if (query->depth > DEPTH_INDEX && link->lacks_page)
        proposal = rules_apply(query);
    else if (!rules_prepare(query))
        proposal = search_wait(query);
    else if (query->depth == DEPTH_INDEX)
        successor_learn(query);
    web_limit(web, NULL);
    return proposal;
}

static bool is_listed_fix(const struct proposal *proposal)
{
    return proposal_is_found(proposal) && proposal->proof && proposal->object;
}

/* False if it must wait. Once a few certain fixes from an inventory have proved right, the rest are
 * left to be fetched side by side, and do not count against the host's share. */
static bool search_in_turn(struct suggester *suggester, struct host_queue *queue,
                           struct link_search *link, enum search_depth depth)
{
    struct query query = ask(suggester, link, depth);
    const struct proposal *proposal;
    if (depth == DEPTH_VERSIONS && link->lacks_page && queue->fixes >= FIXES_FOR_TRUST) {
        proposal = search_within(queue, link, &query, &(struct request_limit){0});
        link->is_left = is_listed_fix(proposal);
        if (link->is_left || (proposal && proposal->state == PROPOSAL_PENDING))
            return link->is_left;
        query = ask(suggester, link, depth);
    }
    proposal = search_within(queue, link, &query, &queue->for_candidates);
    if (proposal && proposal->state == PROPOSAL_PENDING)
        return false;
    /* A search that waits runs again, and must then decide alike. So what it has learnt counts only
     * now that it is over. */
    ARRAY_EACH (count, &queue->host.lessons)
        ++**count;
    queue->fixes += is_listed_fix(proposal) && !proposal->is_unfetched;
    advice_add(&suggester->advice, &query, proposal, NULL);
    link->is_done = link->lacks_page && (proposal || depth == DEPTH_ALL);
    return true;
}

/* Whether two requests are left for each dead page that is still to come in this round. */
static bool has_spare(const struct host_queue *queue)
{
    size_t waiting = 0, count = queue->links.count, left = requests_left(queue);
    for (size_t i = queue->step % count; i < count && 2 * waiting < left; i++) {
        const struct link_search *link = queue->links.items[i];
        waiting += link->lacks_page && !link->is_done && !link->is_left;
    }
    return 2 * waiting < left;
}

static void search_host(void *context, size_t index)
{
    struct suggester *suggester = context;
    const struct table_entry *entry = &suggester->queues.entries.items[index];
    struct host_queue *queue = entry->value;
    size_t count = queue->links.count;
    while (queue->step < count * (DEPTH_ALL + 1) && !interrupt_requested()) {
        struct link_search *link = queue->links.items[queue->step % count];
        enum search_depth depth = (enum search_depth)(queue->step / count);
        if (!link->is_done && !link->is_left && !search_in_turn(suggester, queue, link, depth))
            return;
        queue->step++;
        queue->host.has_spare = has_spare(queue);
    }
    if (queue->for_candidates.refusals)
        table_add(&suggester->searcher.indexes.limited, entry->key, NULL);
    /* From here on, only what is known already is used. */
    queue->host.for_lists.most = 0;
}

static struct str name_of(struct arena *arena, const struct url *url)
{
    return url->port ? arena_format(arena, "%.*s:%u", STR_ARG(url->host), url->port) : url->host;
}

static void queue_link(struct suggester *suggester, struct link_search *link)
{
    struct arena *arena = &suggester->searcher.arena;
    const struct verdict *verdict = link->outcome->verdict;
    if (!verdict || verdict->end.type != TARGET_WEB ||
        !(verdict_is(verdict, KIND_DEAD_URL) || verdict_lacks_anchor(verdict)) ||
        searcher_sees_secret(&suggester->searcher, arena, &verdict->end))
        return;
    struct host_queue *queue = table_obtain(&suggester->queues, name_of(arena, &verdict->end.url),
                                            arena, struct host_queue);
    link->host = &queue->host;
    link->lacks_page = !verdict_lacks_anchor(verdict);
    link->host->guess_ways.arena = link->host->roots.arena = arena;
    link->host->for_lists.asked.arena = queue->for_candidates.asked.arena = arena;
    array_push_in(arena, &queue->links, link);
}

static void list_working_urls(struct suggester *suggester)
{
    const struct checker *checker = suggester->input.checker;
    struct arena *arena = &suggester->searcher.arena;
    SCOPED_ARRAY request_array good = web_list_good(checker->web);
    ARRAY_EACH (request, &good) {
        struct url url = site_published_url(&checker->site, arena, &(*request)->url);
        struct host_queue *queue = table_get(&suggester->queues, name_of(arena, &url));
        if (queue && !url.userinfo.size)
            array_push_in(arena, &queue->host.working, url);
    }
}

static void search_link(void *context, size_t index)
{
    struct suggester *suggester = context;
    const struct link_search *link = suggester->links.entries.items[index].value;
    if (interrupt_requested() || link->is_done)
        return;
    index_set_trim(&suggester->searcher.indexes);
    struct query query = ask(suggester, link, link->host ? DEPTH_VERSIONS : DEPTH_ALL);
    advice_add(&suggester->advice, &query, rules_apply(&query), NULL);
}

static void replace_link(void *context, size_t index)
{
    struct suggester *suggester = context;
    const struct link_search *link = suggester->links.entries.items[index].value;
    if (interrupt_requested())
        return;
    struct query query = ask(suggester, link, DEPTH_ALL);
    advice_add(&suggester->advice, &query,
               replacements_propose(suggester->input.replacements, &query), NULL);
}

/* Lists a link that has no advice, and gives its record if it was not listed before. */
static struct link_search *list_link(struct suggester *suggester, struct outcome *link)
{
    if (!link->ref || kind_is_removal(link->kind) ||
        table_find(&suggester->links, TABLE_KEY(link)) || advice_has(&suggester->advice, link))
        return NULL;
    struct link_search *listed = table_obtain(&suggester->links, TABLE_KEY(link),
                                              &suggester->searcher.arena, struct link_search);
    listed->outcome = link;
    return listed;
}

static void apply_replacements(struct suggester *suggester, const struct findings *findings)
{
    ARRAY_EACH (finding, &findings->list)
        ARRAY_EACH (occurrence, &(*finding)->occurrences)
            list_link(suggester, occurrence->link);
    web_settle(suggester->input.checker->web, table_count(&suggester->links), replace_link,
               suggester, suggester->input.progress);
    table_clear(&suggester->links);
}

/* Lists the links that are left, in the order of the findings. */
static void list_links(struct suggester *suggester, const struct findings *findings)
{
    size_t texts = 0, count = 0;
    ARRAY_EACH (finding, &findings->list) {
        /* The link is right, and the page has lost an id that Sphinx gave it. */
        if ((*finding)->is_in_inventory && (*finding)->kind == KIND_MISSING_ANCHOR)
            continue;
        const struct outcome *last = NULL;
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            /* Doxygen names the right place, and has not written its anchor. */
            if (occurrence->link == last || advice_has(&suggester->advice, occurrence) ||
                (occurrence->maker == MAKER_DOXYGEN && (*finding)->kind == KIND_MISSING_ANCHOR))
                continue;
            last = occurrence->link;
            struct link_search *link = list_link(suggester, occurrence->link);
            if (!link || (link->is_done = occurrence->after_markup_error))
                continue;
            if ((link->is_done = count++ == MOST_SEARCHED)) {
                log_warning("only the first %d broken links were searched for suggestions",
                            MOST_SEARCHED);
                return;
            }
            if (last->is_in_page && !occurrence->maker && texts++ < MOST_TEXTS_READ)
                link->page = occurrence->file->node;
            link->line = occurrence->line;
            queue_link(suggester, link);
        }
    }
}

/* A leftover page is to be deleted, so only --repair needs suggestions for its links. */
static bool is_wanted(const struct finding *finding, bool is_for_repair)
{
    ARRAY_EACH (each, &finding->occurrences)
        if (is_for_repair ? each->maker || link_file_is_frozen(each->file)
                          : finding->is_on_current_page)
            return true;
    return false;
}

struct suggester *suggester_start(struct suggest_input input)
{
    struct suggester *suggester = memory_zeroed(1, sizeof(*suggester));
    struct searcher *searcher = &suggester->searcher;
    struct advice_list *advice = &suggester->advice;
    struct table empty = {.arena = &searcher->arena};
    suggester->input = input;
    suggester->links = suggester->queues = advice->items = empty;
    searcher->checker = input.checker;
    searcher->against = input.against;
    searcher->reader = page_reader_new(checker_tree(input.checker));
    searcher->indexes = (struct index_set){
        input.checker, &searcher->arena, empty, empty, empty, empty, empty, empty};
    searcher->renames = searcher->old_ids = empty;
    searcher->spellings = searcher->reworded = searcher->source_offers = searcher->failed_lines =
        empty;

    struct findings wanted = {0};
    ARRAY_EACH (finding, &input.findings->list)
        if (is_wanted(*finding, input.is_for_repair))
            array_push_in(&searcher->arena, &wanted.list, *finding);
    if (!input.is_for_repair)
        moves_find(input.lost, input.replacements, searcher, advice, input.progress);
    if (!replacements_are_empty(input.replacements))
        apply_replacements(suggester, &wanted);
    viewcode_suggest(&wanted, searcher, advice);
    depth_suggest(&wanted, searcher, advice);
    list_links(suggester, &wanted);
    return suggester;
}

struct advice_list *suggester_run(struct suggester *suggester)
{
    struct web *web = suggester->input.checker->web;
    if (table_count(&suggester->queues)) {
        list_working_urls(suggester);
        web_settle(web, table_count(&suggester->queues), search_host, suggester,
                   suggester->input.progress);
    }
    web_settle(web, table_count(&suggester->links), search_link, suggester,
               suggester->input.progress);
    return &suggester->advice;
}

void suggester_finish(struct suggester *suggester)
{
    struct searcher *searcher = &suggester->searcher;
    if (!suggester->input.is_for_repair) {
        replacements_warn(suggester->input.replacements, searcher);
        if (!suggester->input.quiet)
            index_set_note_lacking(&searcher->indexes);
    }
    index_set_free(&searcher->indexes);
    TABLE_EACH (entry, &searcher->spellings)
        spelling_free(entry->value);
    page_reader_free(searcher->reader);
    arena_free(&searcher->arena);
    arena_free(&suggester->advice.arena);
    arena_free(&suggester->scratch);
    free(suggester);
}

void advice_attach(struct advice_list *advice, struct findings *findings)
{
    ARRAY_EACH (finding, &findings->list)
        ARRAY_EACH (occurrence, &(*finding)->occurrences)
            if (occurrence->link->ref) /* the others have theirs from the audit */
                occurrence->link->suggestion = occurrence->link->unfetched = NULL;
    TABLE_EACH (entry, &advice->items) {
        const struct advice *each = entry->value;
        struct outcome *link = each->link;
        if (each->occurrence)
            link = each->occurrence->link = arena_keep(&findings->arena, *link);
        link->suggestion = each->is_unfetched ? NULL : each->suggestion;
        link->unfetched = each->is_unfetched ? each->suggestion : NULL;
    }
    proofs_certify(advice, findings);
    arena_adopt(&findings->arena, &advice->arena);
}
