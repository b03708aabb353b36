#include "suggest/web_host.h"

#include "base/interrupt.h"

enum {
    /* A host gets 100 requests, or one for every five links if that is more. A few are kept back
     * for retries. */
    LEAST_SHARE = 96,
    LINKS_A_REQUEST = 5,
    MOST_FOR_LISTS = 48,
    FREE_MISSES = 2,
    FIXES_FOR_TRUST = 3,
};

static size_t requests_left(const struct web_host *host)
{
    size_t share = host->links.count / LINKS_A_REQUEST,
           used = table_count(&host->for_lists.asked) + table_count(&host->for_candidates.asked);
    share = share > LEAST_SHARE + 4 ? share - 4 : LEAST_SHARE;
    return share > used ? share - used : 0;
}

/* Both limits draw on one share. A search waits for one request at a time. */
static void share_out(struct web_host *host)
{
    size_t left = requests_left(host), lists = table_count(&host->for_lists.asked) + left;
    host->for_lists.most = lists < MOST_FOR_LISTS ? lists : MOST_FOR_LISTS;
    host->for_candidates.most = table_count(&host->for_candidates.asked) + left;
}

struct guess_way *web_host_guess_way(struct web_host *host, struct str key)
{
    struct table_entry *entry = table_enter(&host->guess_ways, key, &host->arena);
    return entry->value = entry->value ? entry->value : arena_new(&host->arena, struct guess_way);
}

bool web_host_allows_guess(const struct web_host *host, const struct guess_way *way)
{
    return host->has_spare || way->misses < FREE_MISSES * (way->hits + 1);
}

void web_host_note_guess(struct web_host *host, struct guess_way *way, bool is_hit)
{
    array_push(&host->guesses, (struct guess_result){way, is_hit});
}

/* A search that waits runs again, and must then decide alike. So what it has learnt counts only
 * once it is over. */
static void finish_step(struct web_host *host)
{
    ARRAY_EACH (guess, &host->guesses)
        ++*(guess->is_hit ? &guess->way->hits : &guess->way->misses);
    size_t waiting = 0, count = host->links.count;
    host->step++;
    for (size_t i = host->step % count; i < count && 2 * waiting < requests_left(host); i++)
        waiting += !host->links.items[i]->is_done && !host->links.items[i]->is_left &&
                   host->links.items[i]->lacks_page;
    host->has_spare = 2 * waiting < requests_left(host);
}

struct host_searches {
    struct searcher *searcher;
    struct arena *arena;
    struct arena scratch;
};

static struct search run_within(struct host_searches *searches, const struct link_search *link,
                                enum search_depth depth, struct request_limit *limit)
{
    struct web *web = searches->searcher->checker->web;
    arena_reset(&searches->scratch);
    link->host->guesses.count = 0;
    struct search search = search_for(searches->searcher, &searches->scratch, link);
    search.depth = depth;
    web_limit(web, limit);
    if (depth == DEPTH_INDEX || !link->lacks_page)
        search_prepare(&search);
    else
        search_run(&search);
    web_limit(web, NULL);
    return search;
}

static bool is_listed_fix(const struct search *search)
{
    return search->found && search->confidence == CONFIDENCE_CERTAIN && search->object;
}

/* False if it must wait. A certain fix that an inventory lists is no guess: once a few of those
 * have proved right, the rest are left to be fetched side by side, outside the host's share. */
static bool search_link(struct host_searches *searches, struct link_search *link,
                        enum search_depth depth)
{
    struct web_host *host = link->host;
    share_out(host);
    if (depth == DEPTH_VERSIONS && link->lacks_page && host->fixes >= FIXES_FOR_TRUST) {
        struct search unfetched = run_within(searches, link, depth, &(struct request_limit){0});
        if (unfetched.pending || is_listed_fix(&unfetched))
            return link->is_left = !unfetched.pending;
        share_out(host);
    }
    struct search search = run_within(searches, link, depth, &host->for_candidates);
    host->fixes += is_listed_fix(&search) && !search.pending && !search.is_held_back;
    search_keep(&search, searches->arena, link->outcome);
    link->is_done = link->lacks_page && !search.pending && (search.found || depth == DEPTH_ALL);
    return !search.pending;
}

static void search_host(void *context, size_t index)
{
    struct host_searches *searches = context;
    struct web_host *host = searches->searcher->hosts.entries.items[index].value;
    size_t count = host->links.count;
    for (; host->step < count * (DEPTH_ALL + 1) && !interrupt_requested(); finish_step(host)) {
        struct link_search *link = host->links.items[host->step % count];
        host->guesses.count = 0;
        enum search_depth depth = (enum search_depth)(host->step / count);
        if (!link->is_done && !link->is_left && !search_link(searches, link, depth))
            return;
    }
    if (host->for_candidates.refusals)
        index_set_mark_limited(&searches->searcher->indexes,
                               searches->searcher->hosts.entries.items[index].key);
    /* From here on, only what is known already is used. */
    host->for_lists.most = 0;
}

static struct str name_of(struct arena *arena, const struct url *url)
{
    return url->port ? arena_format(arena, "%.*s:%u", STR_ARG(url->host), url->port) : url->host;
}

static void assign_host(struct searcher *searcher, struct link_search *link)
{
    const struct verdict *verdict = link->outcome->verdict;
    if (!verdict || verdict->end.type != TARGET_WEB ||
        !(verdict_is(verdict, KIND_DEAD_URL) || verdict_lacks_anchor(verdict)) ||
        searcher_sees_secret(searcher, &searcher->arena, &verdict->end))
        return;
    struct table_entry *entry = table_enter(
        &searcher->hosts, name_of(&searcher->arena, &verdict->end.url), &searcher->arena);
    if (!entry->value)
        entry->value = arena_new(&searcher->arena, struct web_host);
    link->host = entry->value;
    link->lacks_page = !verdict_lacks_anchor(verdict);
    array_push(&link->host->links, link);
}

static void list_working_urls(struct searcher *searcher)
{
    request_array good = web_list_good(searcher->checker->web);
    ARRAY_EACH (request, &good) {
        struct url url =
            site_published_url(&searcher->checker->site, &searcher->arena, &(*request)->url);
        struct web_host *host = table_get(&searcher->hosts, name_of(&searcher->arena, &url));
        if (host && !url.userinfo.size)
            array_push(&host->working, url);
    }
    array_free(&good);
}

void web_hosts_search(struct searcher *searcher, struct link_search *links, size_t count,
                      struct arena *arena, struct progress *progress)
{
    for (size_t i = 0; i < count; i++)
        assign_host(searcher, &links[i]);
    if (!table_count(&searcher->hosts))
        return;
    list_working_urls(searcher);
    struct host_searches searches = {searcher, arena, {0}};
    web_settle(searcher->checker->web, table_count(&searcher->hosts), search_host, &searches,
               progress);
    arena_free(&searches.scratch);
}

void web_hosts_free(struct table *hosts)
{
    TABLE_EACH (entry, hosts) {
        struct web_host *host = entry->value;
        array_free(&host->links);
        array_free(&host->working);
        array_free(&host->guesses);
        table_free(&host->for_lists.asked);
        table_free(&host->for_candidates.asked);
        table_free(&host->guess_ways);
        table_free(&host->roots);
        arena_free(&host->arena);
    }
    table_free(hosts);
}
