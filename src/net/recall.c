#include "net/recall.h"

#include "base/log.h"

enum {
    LARGEST_KEPT_BODY = 8 * 1024 * 1024,
    /* The statuses of a search's row for a request that had none. */
    NO_ANSWER = 0,
    DEAD_HOST = 1,
};

void recall_open(struct recall *recall, struct arena *arena)
{
    const struct net_settings *settings = recall->settings;
    if (!settings->cache)
        return;
    recall->cache =
        cache_open(settings->cache, settings->cache_age, settings->cache_age + 2 * settings->grace);
    /* --grace counts from a failure's date in the cache. Without one it would never end. */
    if (cache_is_writable(recall->cache))
        recall->history = history_load(recall->cache, arena);
    else if (settings->grace > 0)
        log_warning("--grace does not apply, since the cache cannot be written");
    recall->history.grace = settings->grace;
}

/* A page that opens with a token need not open without, nor the other way round. */
static unsigned header_flag(const struct recall *recall, const struct request *request)
{
    return headers_send_secret(&recall->settings->headers, &request->url) ? CACHED_WITH_HEADERS : 0;
}

bool recall_find(const struct recall *recall, struct arena *arena, const struct request *request,
                 struct cached *cached)
{
    *cached = (struct cached){0};
    return recall->cache && cache_get(recall->cache, arena, request->text, cached) &&
           (cached->flags & CACHED_WITH_HEADERS) == header_flag(recall, request);
}

static bool holds_secret(const struct recall *recall, struct str text)
{
    SCOPED(arena) scratch = {0};
    return !str_equal(text, secrets_hide(recall->secrets, &scratch, password_hide(&scratch, text)));
}

/* What was fetched without verifying the certificate must not vouch for a run that does verify. */
static bool may_store(const struct recall *recall, const struct request *request,
                      struct str location)
{
    return !request->url.userinfo.size && !holds_secret(recall, request->text) &&
           !holds_secret(recall, location) &&
           !recall->policy->is_insecure(recall->policy->context, &request->url);
}

/* A body that needed a header is not for a file that others may read. */
static bool keeps_searches(const struct recall *recall, const struct request *request)
{
    return request->is_guess && recall->history.cache && !header_flag(recall, request);
}

/* A newly broken link is sought afresh, since a cached inventory may be older than its move. */
bool recall_find_search(const struct recall *recall, struct arena *arena,
                        const struct request *request, struct response *response)
{
    struct cached row = {.is_for_search = true};
    if (!keeps_searches(recall, request) || recall->history.has_new_failure ||
        !cache_get(recall->cache, arena, request->text, &row) || row.has_lapsed)
        return false;
    *response = (struct response){.status = row.status,
                                  .met = row.flags & CACHED_IS_WHOLE ? NEED_BODY : NEED_STATUS,
                                  .is_html = row.flags & CACHED_IS_PAGE,
                                  .location = row.location,
                                  .body = row.ids};
    if (row.status <= DEAD_HOST)
        *response =
            (struct response){.failure = row.status ? FAILURE_REFUSED : FAILURE_UNREACHABLE};
    return response->met >= request->need || !status_is_success(row.status);
}

/* Whether asking again would be of little use. Some hosts answer 403 for a file that they lack. */
static bool is_lasting(const struct request *request, const struct response *response)
{
    if (response->failure)
        return failure_is_definite(response->failure) || !request->has_reached_host;
    return (response->status < 405 || response->status == 410) && !response->is_challenge &&
           !response->is_accepted && response->retry_after <= 0 && !response->refresh.size;
}

struct cached *recall_keep_search(const struct recall *recall, struct arena *arena,
                                  const struct request *request, const struct response *response)
{
    struct str body = status_is_success(response->status) ? response->body : STR("");
    if (!keeps_searches(recall, request) || !is_lasting(request, response) ||
        !may_store(recall, request, response->location) || body.size > LARGEST_KEPT_BODY)
        return NULL;
    int lacking = failure_is_definite(response->failure) ? DEAD_HOST : NO_ANSWER;
    return arena_keep(arena,
                      (struct cached){response->failure ? lacking : response->status,
                                      (response->is_html ? CACHED_IS_PAGE : 0) |
                                          (response->met == NEED_BODY ? CACHED_IS_WHOLE : 0),
                                      arena_copy(arena, response->location),
                                      .ids = arena_copy(arena, body), .is_for_search = true});
}

/* A redirect is a good result only if it ends well. */
static bool is_worth_keeping(const struct recall *recall, const struct table *resources,
                             const struct resource *resource)
{
    for (unsigned hops = 0; resource && hops <= REDIRECT_LIMIT &&
                            may_store(recall, &resource->request, resource->answer.location);
         hops++, resource = resource_next(resources, resource))
        if (!resource->answer.hop)
            return answer_is_good(&resource->answer) && !resource->answer.notice;
    return false;
}

void recall_save(struct recall *recall, const struct table *resources)
{
    if (!recall->cache)
        return;
    TABLE_EACH (entry, resources) {
        struct resource *resource = entry->value;
        if (!resource->unsaved || resource->answer.is_ours)
            continue;
        resource->unsaved = false;
        SCOPED(arena) scratch = {0};
        struct cached cached = answer_to_cache(&resource->answer, &scratch);
        cached.flags |= header_flag(recall, &resource->request);
        bool keep =
            is_worth_keeping(recall, resources, resource) && !holds_secret(recall, cached.ids);
        cache_put(recall->cache, entry->key, keep ? &cached : NULL);
        if (resource->for_searches)
            cache_put(recall->cache, entry->key, resource->for_searches);
    }
    history_save(&recall->history);
    cache_commit(recall->cache);
}
