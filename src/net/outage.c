/* Tells trouble on this side, such as a lost network or a proxy that lets nothing through, from the
 * trouble of single hosts. That shows only in all the answers together. */
#include "net/resource.h"

#include "net/address.h"
#include "net/proxy.h"

/* One or two hosts may really be gone. If this many fail and few answer, we suspect our side. */
enum {
    MANY_HOSTS = 3
};

/* What a request needs on our side: the network, and perhaps a proxy or a name server. */
enum means {
    MEANS_NETWORK,
    MEANS_PROXY,
    MEANS_NAME_SERVER,
    MEANS_COUNT
};

/* The hosts for which one of those has worked, and the others. */
struct tally {
    struct table passed, failed;
    bool is_cut_off; /* a host failed otherwise than a dead one would, as by a time-out */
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
    {FAILURE_TUNNEL, "the proxy connected to no host, or to only a few"},
    {FAILURE_UNREACHABLE, "there is no network, or no host can be reached on it"},
    {FAILURE_NO_ADDRESS, "there is no network, or no name server answers"},
    {FAILURE_TIMEOUT, "one connection after another timed out before it was made"},
    {FAILURE_OTHER, "one connection after another failed before it was made"},
    {FAILURE_REFUSED, "every host refused the connection, as behind a firewall"},
    {FAILURE_PRIVATE, "every name resolves to a private address (see --allow-private)"},
    {FAILURE_NO_SUCH_HOST, "there is no network, or the name server denies every host"},
};

/* These say nothing about a link even if other hosts answer. */
static bool is_ours_alone(enum failure failure)
{
    return failure == FAILURE_PROXY_LOGIN || failure == FAILURE_NO_AUTHORITIES ||
           failure == FAILURE_PROXY_CERTIFICATE || failure == FAILURE_PROXY;
}

/* The index of a failure in `causes`, or their count. */
static size_t rank_of(enum failure failure)
{
    size_t rank = 0;
    while (rank < COUNT_OF(causes) && causes[rank].failure != failure)
        rank++;
    return rank;
}

static enum means means_of(const struct url *url)
{
    if (proxy_for(url))
        return MEANS_PROXY;
    bool is_address = address_host_is_in_network(url->host, STR("::/0"));
    return is_address || address_host_is_private(url->host) ? MEANS_NETWORK : MEANS_NAME_SERVER;
}

/* A status that did not come from the host is the proxy's way to refuse plain http. */
static enum failure failure_of(const struct answer *answer)
{
    return answer->failure ? answer->failure : FAILURE_TUNNEL;
}

static void count_host(struct tally tallies[], const struct resource *resource,
                       bool doubts_refusals)
{
    const struct request *request = &resource->request;
    const struct answer *answer = &resource->answer;
    enum failure failure = failure_of(answer);
    bool is_reached = request->has_reached_host || answer->is_accepted ||
                      (failure == FAILURE_REFUSED && !doubts_refusals);
    bool has_failed = !answer->from_cache && rank_of(failure) < COUNT_OF(causes);
    /* A search's guess at a new address does not count, since its host may well not exist. */
    if (!request->queue || resource->is_limited || is_ours_alone(failure) ||
        !(is_reached || has_failed))
        return;
    bool may_be_gone = !answer->failure || failure == FAILURE_NO_SUCH_HOST ||
                       failure == FAILURE_REFUSED || failure == FAILURE_PRIVATE;
    for (enum means means = MEANS_NETWORK; means < MEANS_COUNT; means++) {
        if (means != MEANS_NETWORK && means != means_of(&request->url))
            continue;
        struct tally *tally = &tallies[means];
        bool passes = is_reached || (means == MEANS_NAME_SERVER && failure != FAILURE_NO_ADDRESS);
        table_add(passes ? &tally->passed : &tally->failed, request->url.host, NULL);
        tally->is_cut_off |= !passes && (!may_be_gone || resource->is_good_witness);
    }
}

/* A proxy may let a few hosts through, and a few names may be known without a name server. But one
 * host that answers shows that there is a network. */
static bool is_down(const struct tally tallies[], enum means means)
{
    const struct tally *tally = &tallies[means];
    size_t passed = table_count(&tally->passed), failed = 0;
    TABLE_EACH (host, &tally->failed)
        failed += !table_find(&tally->passed, host->key);
    if (!passed)
        return tally->is_cut_off || failed >= MANY_HOSTS;
    return means != MEANS_NETWORK && failed >= MANY_HOSTS && failed > passed;
}

struct outage outage_find(const struct table *resources, const struct table *witnesses,
                          bool doubts_refusals)
{
    SCOPED(arena) arena = {0};
    struct tally tallies[MEANS_COUNT];
    for (size_t i = 0; i < MEANS_COUNT; i++)
        tallies[i] = (struct tally){.passed.arena = &arena, .failed.arena = &arena};
    TABLE_EACH (entry, resources)
        count_host(tallies, entry->value, doubts_refusals);
    TABLE_EACH (entry, witnesses)
        count_host(tallies, entry->value, doubts_refusals);

    struct outage outage = {.is_total = !table_count(&tallies[MEANS_NETWORK].passed)};
    bool down[MEANS_COUNT];
    for (enum means means = MEANS_NETWORK; means < MEANS_COUNT; means++) {
        down[means] = is_down(tallies, means);
        if (down[means] || outage.is_total)
            outage.suspects = table_count(&tallies[MEANS_NETWORK].failed);
    }
    TABLE_EACH (entry, resources) {
        struct resource *resource = entry->value;
        struct answer *answer = &resource->answer;
        const struct url *url = &resource->request.url;
        enum means means = means_of(url);
        bool is_ours = resource->request.queue && !answer->from_cache &&
                       (is_ours_alone(answer->failure) || down[MEANS_NETWORK] ||
                        (down[means] && !table_find(&tallies[means].passed, url->host)));
        outage.is_news |= answer->is_ours != is_ours;
        answer->is_ours = is_ours;
        if (is_ours && (!outage.cause || rank_of(failure_of(answer)) < rank_of(outage.cause)))
            outage.cause = failure_of(answer);
    }
    size_t rank = rank_of(outage.cause);
    outage.words = rank < COUNT_OF(causes) ? causes[rank].words : "the network failed";
    return outage;
}
