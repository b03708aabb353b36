#include "net/web.h"

#include "net/address.h"
#include "net/github.h"
#include "net/queue.h"
#include "net/recall.h"

enum {
    COOKIE_TRIES = 2,
};

/* A task that has asked for a resource. */
struct waiter {
    size_t task;
    unsigned round;
    struct waiter *next;
};

struct web {
    const struct net_settings *settings;
    struct net_policy policy;
    enum parser_mode mode;
    struct outage outage;
    bool ran_out_of_time;
    struct str limiting_host; /* the first whose limit on the rate left a link unchecked */
    struct request_limit *limit;

    unsigned round;    /* counts the calls of web_settle(), whose tasks are numbered anew */
    size_t running;    /* the task that is asking */
    bool *is_due;      /* for each task */
    ARRAY(size_t) due; /* the tasks to run next */
    struct arena arena, scratch;
    struct table resources; /* URL -> struct resource */
    struct secrets secrets;
    /* For each host that the run need not ask, a URL that can show whether the network works. */
    struct table witnesses; /* url_host_and_port() -> struct resource */
    size_t witnesses_asked;
    struct id_store store;

    bool is_fetching; /* until then, requests gather in `turns` */
    ARRAY(struct resource *) turns;

    struct fetcher fetcher;
    struct github github;
    struct recall recall;
};

static void send_request(struct web *web, struct request *request)
{
    request->goes_first = web->is_fetching;
    if (!github_offer(&web->github, request))
        fetcher_add(&web->fetcher, request);
}

static void submit(struct web *web, struct resource *resource)
{
    resource->pending = true;
    if (web->is_fetching) {
        send_request(web, &resource->request);
        return;
    }
    struct str link =
        web_hide_secrets(web, &web->scratch, password_hide(&web->scratch, resource->request.text));
    resource->last_asked = history_last_asked(&web->recall.history, link);
    array_push_in(&web->arena, &web->turns, resource);
}

/* Requests a resource for a task, unless that is a search and the cache has the answer. */
static void ask(struct web *web, struct resource *resource)
{
    struct request *request = &resource->request;
    struct response earlier;
    request->is_guess = web->limit;
    resource->is_recalled = recall_find_search(&web->recall, &web->scratch, request, &earlier);
    if (resource->is_recalled)
        answer_from_response(&resource->answer, &web->store, request, &earlier, web->mode);
    else
        submit(web, resource);
}

static int compare_turns(const void *left, const void *right)
{
    const struct resource *const *a = left, *const *b = right;
    return COMPARE((*a)->last_asked, (*b)->last_asked);
}

static struct resource *find(struct web *web, const struct url *url)
{
    arena_reset(&web->scratch);
    return table_get(&web->resources, url_text(&web->scratch, url));
}

static void note_signed_url(struct web *web, const struct resource *resource)
{
    if (resource->answer.next_is_web)
        secrets_note_redirect(&web->secrets, &resource->request.url, &resource->answer.next);
}

/* One that is not in the table yet. It has its answer if that needs no request. */
static struct resource *new_resource(struct web *web, const struct url *url)
{
    struct resource *resource = arena_new(&web->arena, struct resource);
    struct request *request = &resource->request;
    *request = (struct request){.url = *url,
                                .text = arena_copy(&web->arena, url_text(&web->scratch, url))};
    url_keep(&web->arena, &request->url);

    struct cached cached;
    if (!web->settings->allow_private && address_host_is_private(url->host)) {
        resource->answer = (struct answer){.failure = FAILURE_PRIVATE, .met = NEED_BODY};
    } else if (recall_find(&web->recall, &web->scratch, request, &cached)) {
        resource->has_stand_in = cached.has_lapsed;
        if (!cached.has_lapsed)
            answer_from_cache(&resource->answer, &web->store, &request->url, &cached);
    }
    note_signed_url(web, resource);
    return resource;
}

static void add_witness(struct web *web, const struct url *url, bool is_good)
{
    struct table_entry *entry =
        table_enter(&web->witnesses, url_host_and_port(&web->scratch, url), &web->arena);
    struct resource *witness = entry->value ? entry->value : new_resource(web, url);
    witness->is_good_witness |= is_good || witness->answer.from_cache || witness->has_stand_in;
    fetcher_pace(&web->fetcher, url)->serves_us |= witness->is_good_witness;
    entry->value = witness;
}

void web_add_witness(struct web *web, const struct url *url)
{
    arena_reset(&web->scratch);
    add_witness(web, url, false);
}

/* Each search that wants a URL pays for it, so that the order of the searches does not matter. */
static bool is_within_limit(struct web *web, struct resource *resource, bool needs_request)
{
    struct request_limit *limit = web->limit;
    struct str url = resource->request.text;
    if (!limit || !(needs_request || resource->is_limited))
        return true;
    /* A second request, for more of the body, counts too. Its key is the URL with its NUL. */
    url.size += needs_request && table_find(&limit->asked, url);
    if (table_find(&limit->asked, url))
        return true;
    if (table_count(&limit->asked) >= limit->most) {
        limit->refusals++;
        return false;
    }
    table_add(&limit->asked, url, NULL);
    return resource->is_limited = true;
}

static void make_due(struct web *web, size_t task)
{
    if (!web->is_due[task])
        array_push_in(&web->arena, &web->due, task);
    web->is_due[task] = true;
}

/* A loop of redirects that sets a cookie may end when it is entered again with that cookie. */
static void retry_cookie_loop(struct web *web, struct resource *last)
{
    struct resource *first = resource_next(&web->resources, last), *step = first;
    bool has_cookie = false;
    for (unsigned hops = 0; step && hops < REDIRECT_LIMIT;
         hops++, step = resource_next(&web->resources, step)) {
        has_cookie |= step->answer.sets_cookie;
        if (step == last) {
            if (has_cookie && first->cookie_tries++ < COOKIE_TRIES)
                submit(web, first);
            return;
        }
    }
}

/* Marks a request that the run did not get to, which leaves the run unfinished unless the cache has
 * a recent result. A host that has never served us is left out: its links are only warnings. */
static void put_off(struct web *web, struct resource *resource)
{
    const struct request *request = &resource->request;
    struct answer *answer = &resource->answer;
    bool is_limited = answer->failure == FAILURE_LIMITING_HOST && request->queue->pace->serves_us;
    answer->is_put_off = is_limited || answer->failure == FAILURE_OUT_OF_TIME ||
                         answer->failure == FAILURE_INTERRUPTED;
    if (!answer->is_put_off)
        return;
    struct cached cached;
    if (resource->has_stand_in && recall_find(&web->recall, &web->scratch, request, &cached)) {
        answer_from_cache(answer, &web->store, &request->url, &cached);
        answer->is_overdue = true;
    } else if (!is_limited) {
        web->ran_out_of_time |= answer->failure == FAILURE_OUT_OF_TIME;
    } else if (!web->limiting_host.size) {
        web->limiting_host = web_hide_secrets(web, &web->arena, request->url.host);
    }
}

static void receive(void *context, struct request *request, const struct response *response)
{
    struct web *web = context;
    if (request == &web->github.query) {
        github_receive(&web->github, response);
        return;
    }
    struct resource *resource = (struct resource *)request;
    answer_from_response(&resource->answer, &web->store, request, response, web->mode);
    resource->for_searches = recall_keep_search(&web->recall, &web->arena, request, response);
    put_off(web, resource);
    note_signed_url(web, resource);
    /* A lapsed result stands in only once. If it lacks an anchor, the page is asked for again. */
    resource->pending = resource->has_stand_in = false;
    resource->unsaved = !resource->answer.is_put_off && !resource->answer.is_overdue;
    if (resource->answer.met < request->need) {
        submit(web, resource);
        return;
    }
    for (; resource->waiters; resource->waiters = resource->waiters->next)
        if (resource->waiters->round == web->round)
            make_due(web, resource->waiters->task);
    retry_cookie_loop(web, resource);
}

struct web *web_new(const struct net_settings *settings, struct net_policy policy,
                    enum parser_mode mode)
{
    struct web *web = memory_zeroed(1, sizeof(*web));
    *web = (struct web){.settings = settings,
                        .policy = policy,
                        .mode = mode,
                        .resources.arena = &web->arena,
                        .secrets = {&settings->headers, {.arena = &web->arena}},
                        .witnesses.arena = &web->arena};
    web->fetcher = (struct fetcher){.receiver = receive,
                                    .context = web,
                                    .arena = &web->arena,
                                    .client = {.settings = settings, .policy = &web->policy},
                                    .queues.arena = &web->arena,
                                    .paces.arena = &web->arena};
    web->github = github_new(&web->fetcher);
    web->recall =
        (struct recall){.settings = settings, .policy = &web->policy, .secrets = &web->secrets};
    recall_open(&web->recall, &web->arena);
    return web;
}

void web_free(struct web *web)
{
    if (!web)
        return;
    fetcher_free(&web->fetcher);
    buffer_free(&web->github.body);
    cache_close(web->recall.cache);
    id_store_free(&web->store);
    arena_free(&web->arena);
    arena_free(&web->scratch);
    free(web);
}

bool web_get(struct web *web, const struct url *url, enum need need, struct answer *answer)
{
    struct resource *resource = find(web, url);
    bool is_new = !resource;
    if (is_new)
        resource = new_resource(web, url);
    bool needs_request = is_new && !resource->answer.from_cache && !resource->answer.failure;
    needs_request |= !resource->pending &&
                     (resource->answer.met < need || (resource->is_recalled && !web->limit));
    if (!is_within_limit(web, resource, needs_request)) {
        *answer = (struct answer){
            .url = &resource->request.url, .failure = FAILURE_OTHER, .was_not_requested = true};
        return true;
    }
    if (is_new)
        table_enter(&web->resources, resource->request.text, NULL)->value = resource;
    if (is_new && !web->limit && (resource->answer.from_cache || resource->has_stand_in))
        add_witness(web, url, true);
    if (need > resource->request.need)
        resource->request.need = need;
    if (needs_request)
        ask(web, resource);
    /* An answer that is there may be renewed too, as when another link distrusts the cache. */
    struct waiter *last = resource->waiters;
    if (!last || last->task != web->running || last->round != web->round)
        resource->waiters =
            arena_keep(&web->arena, (struct waiter){web->running, web->round, last});
    *answer = resource->answer;
    answer->url = &resource->request.url;
    return !resource->pending;
}

struct request_limit *web_limit(struct web *web, struct request_limit *limit)
{
    struct request_limit *before = web->limit;
    web->limit = limit;
    return before;
}

static int compare_requests(const void *left, const void *right)
{
    return str_compare((*(const struct request *const *)left)->text,
                       (*(const struct request *const *)right)->text);
}

request_array web_list_good(const struct web *web)
{
    request_array good = {0};
    TABLE_EACH (entry, &web->resources) {
        const struct resource *resource = entry->value;
        if (answer_is_good(&resource->answer) && !resource->is_limited)
            array_push(&good, &resource->request);
    }
    array_sort(&good, compare_requests);
    return good;
}

bool web_may_follow(const struct web *web, const struct url *url)
{
    return web->policy.may_follow(web->policy.context, url);
}

bool web_accepts(const struct web *web, const struct url *url, int status)
{
    return web->policy.accepts(web->policy.context, url, status);
}

bool web_get_end(struct web *web, const struct url *url, enum need need, struct answer *answer)
{
    struct url next = *url;
    for (unsigned hops = 0; web_get(web, &next, need, answer); hops++) {
        next = answer->next;
        if (!answer->hop || !answer->next_is_web || hops == REDIRECT_LIMIT ||
            !web_may_follow(web, &next))
            return true;
    }
    return false;
}

bool web_get_file(struct web *web, const struct url *url, struct answer *answer)
{
    return web_get_end(web, url, NEED_BODY, answer);
}

void web_want_image(struct web *web, const struct url *url)
{
    find(web, url)->request.wants_image = true;
}

bool web_distrust(struct web *web, const struct url *url)
{
    struct resource *resource = find(web, url);
    if (resource && !resource->pending && resource->answer.from_cache)
        ask(web, resource);
    return resource && resource->pending;
}

struct str web_hide_secrets(const struct web *web, struct arena *arena, struct str text)
{
    return secrets_hide(&web->secrets, arena, text);
}

static void run_all_tasks(struct web *web, size_t count, web_task *task, void *context,
                          struct progress *progress)
{
    for (size_t i = 0; i < count; i++)
        make_due(web, i);
    do {
        ARRAY_EACH (index, &web->due) {
            web->is_due[*index] = false;
            web->running = *index;
            task(context, *index);
        }
        web->due.count = 0;
        /* What has waited longest goes first, so a job too long for one run goes on in the next. */
        array_sort(&web->turns, compare_turns);
        ARRAY_EACH (turn, &web->turns)
            send_request(web, &(*turn)->request);
        web->turns.count = 0;
        web->is_fetching = true;
        github_send(&web->github);
    } while (fetcher_wait(&web->fetcher, progress));
    web->is_fetching = false;
}

/* True if that changes what any failure means. */
static bool find_outage(struct web *web, struct progress *progress)
{
    /* Without --grace, refused connections fail the run as they are. */
    bool doubts_refusals = web->settings->grace > 0;
    web->outage = outage_find(&web->resources, &web->witnesses, doubts_refusals);
    if (!web->outage.suspects || web->witnesses_asked)
        return web->outage.is_news;
    /* Hosts whose links are cached or unchanged are asked, once each. If more of them answer than
     * others have failed, the network works. */
    TABLE_EACH (entry, &web->witnesses) {
        struct resource *witness = entry->value;
        if (web->witnesses_asked > 2 * web->outage.suspects || witness->answer.failure ||
            table_find(&web->fetcher.queues, entry->key))
            continue;
        web->witnesses_asked++;
        fetcher_add(&web->fetcher, &witness->request);
        witness->request.attempts = web->settings->retries;
    }
    while (fetcher_wait(&web->fetcher, progress))
        continue;
    if (web->witnesses_asked)
        web->outage = outage_find(&web->resources, &web->witnesses, doubts_refusals);
    return web->witnesses_asked || web->outage.is_news;
}

void web_settle(struct web *web, size_t count, web_task *task, void *context,
                struct progress *progress)
{
    if (!web) {
        for (size_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    web->round++;
    web->is_due = arena_zeroed(&web->arena, count, sizeof(bool));
    run_all_tasks(web, count, task, context, progress);
    if (find_outage(web, progress)) {
        history_take_back(&web->recall.history);
        run_all_tasks(web, count, task, context, progress);
    }
    progress_clear(progress);
    recall_save(&web->recall, &web->resources);
}

struct history *web_history(struct web *web)
{
    /* The history is of links, so the guesses of a search stay out of it. */
    return web->recall.history.cache && !web->limit ? &web->recall.history : NULL;
}

bool web_ran_out_of_time(const struct web *web)
{
    return web->ran_out_of_time;
}

const char *web_describe_trouble(struct web *web)
{
    if (!web->outage.cause && !web->limiting_host.size)
        return "--max-time ran out before every external link was checked";
    if (!web->outage.cause)
        return arena_format(&web->arena,
                            "%.*s limited its rate before all its links were checked; %s",
                            STR_ARG(web->limiting_host),
                            web->recall.history.cache
                                ? "the next run with this cache asks for those first"
                                : "with --cache, each run goes on where the last one stopped")
            .data;
    const char *problem = web->fetcher.client.authorities.problem;
    const char *detail = web->outage.cause != FAILURE_NO_AUTHORITIES ? ""
                         : problem                                   ? problem
                                                                     : "their file is damaged";
    return arena_format(&web->arena, "%s%s%s; %s (--offline checks the rest alone)",
                        web->outage.words, *detail ? ": " : "", detail,
                        web->outage.is_total ? "no host was reached, so external links were skipped"
                                             : "the links concerned were skipped")
        .data;
}
