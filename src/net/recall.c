#include "net/recall.h"

#include "base/log.h"

void recall_open(struct recall *recall, struct arena *arena)
{
    const struct net_settings *settings = recall->settings;
    if (!settings->cache)
        return;
    recall->cache =
        cache_open(settings->cache, settings->cache_age, settings->cache_age + 2 * settings->grace);
    /* With no memory, every failure would be new for ever. */
    if (cache_is_writable(recall->cache))
        recall->history = history_load(recall->cache, arena);
    else if (settings->grace > 0)
        log_warning("--grace does not apply, since the cache cannot be written");
}

/* A page that opens with a token need not open without, nor the other way round. */
static unsigned header_flag(const struct recall *recall, const struct request *request)
{
    return headers_send_secret(&recall->settings->headers, &request->url) ? CACHED_WITH_HEADERS : 0;
}

bool recall_find(const struct recall *recall, struct arena *arena, const struct request *request,
                 struct cached *cached)
{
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
    }
    history_save(&recall->history);
    cache_commit(recall->cache);
}
