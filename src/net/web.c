#include "net/web.h"

#include "base/log.h"
#include "base/url.h"
#include "net/address.h"
#include "net/fetcher.h"

enum {
    COOKIE_TRIES = 2,
    /* One or two hosts may well be gone. This many, while no other answers, are not believed. */
    TOO_MANY_ABSENT_HOSTS = 3,
};

/* A task that has asked for a resource. */
struct waiter {
    size_t task;
    unsigned round;
    struct waiter *next;
};

struct outage {
    bool is_total;      /* no host was reached, so no failure says anything about its link */
    enum failure cause; /* what kept some or all links from being checked, or FAILURE_NONE */
};

struct web {
    const struct net_settings *settings;
    struct net_policy policy;
    enum parser_mode mode;
    struct outage outage;
    bool ran_out_of_time;
    struct request_limit *limit;

    unsigned round;    /* counts the calls of web_settle(), whose tasks are numbered anew */
    size_t running;    /* the task that is asking */
    bool *is_due;      /* for each task */
    ARRAY(size_t) due; /* the tasks to run next */
    struct arena arena, scratch;
    struct table resources;   /* URL -> struct resource */
    struct table signed_urls; /* the set of their signed_part()s */
    struct id_store store;

    struct fetcher fetcher;
    struct cache *cache;
    struct history history; /* zeroed unless the cache can keep it */
};

/* The failures that an outage can be made of. The first that occurs is named as its cause. */
static const struct cause {
    enum failure failure;
    const char *words;
} causes[] = {
    {FAILURE_PROXY_LOGIN, "the proxy wants a user and password that it accepts (407)"},
    {FAILURE_NO_AUTHORITIES, "there are no certificate authorities to verify https links with"},
    {FAILURE_PROXY_CERTIFICATE, "the proxy's certificate could not be verified (see --cacert)"},
    {FAILURE_PROXY, "the proxy is down or cannot be reached"},
    {FAILURE_TUNNEL, "the proxy connected to no host"},
    {FAILURE_UNREACHABLE, "there is no network, or no host can be reached on it"},
    {FAILURE_NO_ADDRESS, "there is no network, or no name server answers"},
    {FAILURE_TIMEOUT, "every connection timed out before it was made"},
    {FAILURE_OTHER, "every connection failed before it was made"},
    {FAILURE_REFUSED, "every host refused the connection, as behind a firewall"},
    {FAILURE_NO_SUCH_HOST, "there is no network, or the name server denies every host"},
};

/* These say nothing about a link even if other hosts answer. */
static bool is_ours_alone(enum failure failure)
{
    return failure == FAILURE_PROXY_LOGIN || failure == FAILURE_NO_AUTHORITIES ||
           failure == FAILURE_PROXY_CERTIFICATE;
}

/* The index of a failure in `causes`, or their count. */
static size_t rank_of(enum failure failure)
{
    size_t rank = 0;
    while (rank < COUNT_OF(causes) && causes[rank].failure != failure)
        rank++;
    return rank;
}

/* Trouble on this side, such as a lost network or a proxy that lets nothing through, shows only in
 * all the answers together. With `doubts_refusals`, it is an outage too if every one of several
 * hosts refuses the connection, as behind some firewalls. */
static struct outage outage_find(const struct table *resources, bool doubts_refusals)
{
    SCOPED(table) absent_hosts = {0};
    bool is_reached = false, is_cut_off = false, has_cached = false;
    size_t rank = COUNT_OF(causes);
    TABLE_EACH (entry, resources) {
        const struct resource *resource = entry->value;
        /* It is only a guess at a dead link's new address, whose host may well be absent. */
        if (resource->is_limited)
            continue;
        const struct answer *answer = &resource->answer;
        /* A status that did not come from the host is the proxy's way to refuse plain http. */
        enum failure failure = answer->failure ? answer->failure : FAILURE_TUNNEL;
        if (answer->from_cache) {
            has_cached = true;
        } else if (resource->request.has_reached_host || answer->is_accepted ||
                   (failure == FAILURE_REFUSED && !doubts_refusals)) {
            is_reached = true;
        } else if (rank_of(failure) < COUNT_OF(causes)) {
            rank = rank_of(failure) < rank ? rank_of(failure) : rank;
            if (!answer->failure || failure == FAILURE_NO_SUCH_HOST || failure == FAILURE_REFUSED)
                table_add(&absent_hosts, resource->request.url.host, NULL);
            else
                is_cut_off |= !is_ours_alone(failure);
        }
    }
    is_cut_off |= !has_cached && table_count(&absent_hosts) >= TOO_MANY_ABSENT_HOSTS;
    struct outage outage = {.is_total = is_cut_off && !is_reached};
    if (rank < COUNT_OF(causes) && (outage.is_total || is_ours_alone(causes[rank].failure)))
        outage.cause = causes[rank].failure;
    return outage;
}

static void submit(struct web *web, struct resource *resource)
{
    resource->pending = true;
    fetcher_add(&web->fetcher, &resource->request);
}

static struct resource *find(struct web *web, const struct url *url)
{
    arena_reset(&web->scratch);
    return table_get(&web->resources, url_text(&web->scratch, url));
}

/* A page that opens with a token need not open without, nor the other way round. */
static unsigned header_flag(const struct web *web, const struct url *url)
{
    return headers_send_secret(&web->settings->headers, url) ? CACHED_WITH_HEADERS : 0;
}

/* A URL's last segment and query, which stay the same if it is mapped. Empty without a query. */
static struct str signed_part(struct str url)
{
    url = str_take_until(&url, '#');
    size_t sign = str_find(url, "?");
    return sign < url.size ? str_skip(url, str_find_last(str_head(url, sign), '/')) : STR("");
}

/* A server may answer a login by redirecting to a URL whose query admits whoever has it. */
static void note_signed_url(struct web *web, const struct resource *resource)
{
    const struct url *from = &resource->request.url, *to = &resource->answer.next;
    if (resource->answer.next_is_web && to->query.size &&
        (table_find(&web->signed_urls, signed_part(resource->request.text)) ||
         ((from->userinfo.size || header_flag(web, from)) && !str_equal(to->query, from->query))))
        table_add(&web->signed_urls, signed_part(url_text(&web->arena, to)), NULL);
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
    if (!web->settings->allow_private && address_host_is_private(url->host))
        resource->answer = (struct answer){.failure = FAILURE_PRIVATE, .met = NEED_BODY};
    else if (web->cache && cache_get(web->cache, &web->scratch, request->text, &cached) &&
             (cached.flags & CACHED_WITH_HEADERS) == header_flag(web, url))
        answer_from_cache(&resource->answer, &web->store, &request->url, &cached);
    note_signed_url(web, resource);
    return resource;
}

/* A URL counts against each limit that wants it, so that it does not matter which came first. */
static bool is_within_limit(struct web *web, struct resource *resource, bool needs_request)
{
    struct request_limit *limit = web->limit;
    struct str url = resource->request.text;
    if (!limit || !(needs_request || resource->is_limited))
        return true;
    /* To ask again, for more of the body, counts again: under the URL with its NUL. */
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

/* Where a resource redirects, if that has been answered. */
static struct resource *next_of(struct web *web, const struct resource *resource)
{
    const struct answer *answer = &resource->answer;
    struct resource *next = answer->hop && answer->next_is_web ? find(web, &answer->next) : NULL;
    return next && !next->pending ? next : NULL;
}

/* A loop of redirects that sets a cookie may end when it is entered again with that cookie. */
static void retry_cookie_loop(struct web *web, struct resource *last)
{
    struct resource *first = next_of(web, last), *step = first;
    bool has_cookie = false;
    for (unsigned hops = 0; step && hops < REDIRECT_LIMIT; hops++, step = next_of(web, step)) {
        has_cookie |= step->answer.sets_cookie;
        if (step == last) {
            if (has_cookie && first->cookie_tries++ < COOKIE_TRIES)
                submit(web, first);
            return;
        }
    }
}

static void receive(void *context, struct request *request, const struct response *response)
{
    struct web *web = context;
    struct resource *resource = (struct resource *)request;
    answer_from_response(&resource->answer, &web->store, request, response, web->mode);
    note_signed_url(web, resource);
    resource->pending = false;
    resource->unsaved = true;
    web->ran_out_of_time |= response->failure == FAILURE_OUT_OF_TIME;
    if (resource->answer.met < request->need) {
        submit(web, resource);
        return;
    }
    for (; resource->waiters; resource->waiters = resource->waiters->next)
        if (resource->waiters->round == web->round)
            make_due(web, resource->waiters->task);
    retry_cookie_loop(web, resource);
}

static void open_cache(struct web *web)
{
    const struct net_settings *settings = web->settings;
    web->cache =
        cache_open(settings->cache, settings->cache_age, settings->cache_age + 2 * settings->grace);
    /* With no memory, every failure would be new for ever. */
    if (cache_is_writable(web->cache))
        web->history = history_load(web->cache, &web->arena);
    else if (settings->grace > 0)
        log_warning("--grace does not apply, since the cache cannot be written");
}

struct web *web_new(const struct net_settings *settings, struct net_policy policy,
                    enum parser_mode mode)
{
    struct web *web = memory_zeroed(1, sizeof(*web));
    *web = (struct web){.settings = settings,
                        .policy = policy,
                        .mode = mode,
                        .resources.arena = &web->arena,
                        .signed_urls.arena = &web->arena};
    web->fetcher = (struct fetcher){.receiver = receive,
                                    .context = web,
                                    .arena = &web->arena,
                                    .client = {.settings = settings, .policy = &web->policy},
                                    .queues.arena = &web->arena};
    if (settings->cache)
        open_cache(web);
    return web;
}

void web_free(struct web *web)
{
    if (!web)
        return;
    fetcher_free(&web->fetcher);
    cache_close(web->cache);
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
    needs_request |= !resource->pending && resource->answer.met < need;
    if (!is_within_limit(web, resource, needs_request)) {
        *answer = (struct answer){
            .url = &resource->request.url, .failure = FAILURE_OTHER, .was_not_requested = true};
        return true;
    }
    if (is_new)
        table_enter(&web->resources, resource->request.text, NULL)->value = resource;
    if (need > resource->request.need)
        resource->request.need = need;
    if (needs_request)
        submit(web, resource);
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

bool web_distrust(struct web *web, const struct url *url)
{
    struct resource *resource = find(web, url);
    if (resource && !resource->pending && resource->answer.from_cache)
        submit(web, resource);
    return resource && resource->pending;
}

struct str web_hide_secrets(const struct web *web, struct arena *arena, struct str text)
{
    if (table_find(&web->signed_urls, signed_part(text)))
        text = arena_concat(arena, str_take_until(&text, '?'), STR("?***"));
    return headers_hide_secrets(&web->settings->headers, arena, text);
}

static bool holds_secret(struct web *web, struct str text)
{
    return !str_equal(text,
                      web_hide_secrets(web, &web->scratch, password_hide(&web->scratch, text)));
}

/* A redirect is a good result only if it ends well. What was fetched without verifying the
 * certificate must not vouch for a later run that does verify. */
static bool is_worth_keeping(struct web *web, const struct resource *resource)
{
    for (unsigned hops = 0; resource && hops <= REDIRECT_LIMIT;
         hops++, resource = next_of(web, resource)) {
        const struct request *request = &resource->request;
        if (request->url.userinfo.size || holds_secret(web, request->text) ||
            holds_secret(web, resource->answer.location) ||
            web->policy.is_insecure(web->policy.context, &request->url))
            return false;
        if (!resource->answer.hop)
            return answer_is_good(&resource->answer) && !resource->answer.notice;
    }
    return false;
}

static void save(struct web *web)
{
    TABLE_EACH (entry, &web->resources) {
        struct resource *resource = entry->value;
        if (!resource->unsaved)
            continue;
        resource->unsaved = false;
        arena_reset(&web->scratch);
        bool keep = is_worth_keeping(web, resource);
        struct cached cached = answer_to_cache(&resource->answer, &web->scratch);
        cached.flags |= header_flag(web, &resource->request.url);
        cache_put(web->cache, entry->key, keep && !holds_secret(web, cached.ids) ? &cached : NULL);
    }
    if (!web->outage.is_total)
        history_save(&web->history);
    cache_commit(web->cache);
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
    } while (fetcher_wait(&web->fetcher, progress));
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
    /* That there is no network shows only at the end, and changes what each failure means. */
    bool was_total = web->outage.is_total;
    /* Without --grace, refused connections fail the run as they are. */
    web->outage = outage_find(&web->resources, web->settings->grace > 0);
    if (web->outage.is_total != was_total)
        run_all_tasks(web, count, task, context, progress);
    progress_clear(progress);
    if (web->cache)
        save(web);
}

struct history *web_history(struct web *web)
{
    /* A guess that fails is no link that has started to fail. */
    return web->history.cache && !web->limit ? &web->history : NULL;
}

double web_grace(const struct web *web)
{
    return web->settings->grace;
}

bool web_ran_out_of_time(const struct web *web)
{
    return web->ran_out_of_time;
}

bool web_is_to_blame(const struct web *web, const struct answer *answer)
{
    return web->outage.is_total || is_ours_alone(answer->failure);
}

const char *web_describe_outage(struct web *web)
{
    size_t rank = rank_of(web->outage.cause);
    const char *problem = web->fetcher.client.authorities.problem;
    const char *detail = web->outage.cause != FAILURE_NO_AUTHORITIES ? ""
                         : problem                                   ? problem
                                                                     : "their file is damaged";
    return arena_format(&web->arena, "%s%s%s; %s (--offline checks the rest alone)",
                        rank < COUNT_OF(causes) ? causes[rank].words : "the network failed",
                        *detail ? ": " : "", detail,
                        web->outage.is_total ? "no host was reached, so external links were skipped"
                                             : "the links concerned were skipped")
        .data;
}
