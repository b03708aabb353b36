#include "net/outage.h"

enum {
    /* One or two hosts may well be gone. This many, while no other answers, are not believed. */
    TOO_MANY_ABSENT_HOSTS = 3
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

struct outage outage_find(const struct table *resources, bool doubts_refusals)
{
    struct table absent_hosts = {0};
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
    table_free(&absent_hosts);
    struct outage outage = {.is_total = is_cut_off && !is_reached};
    if (rank < COUNT_OF(causes) && (outage.is_total || is_ours_alone(causes[rank].failure)))
        outage.cause = causes[rank].failure;
    return outage;
}

bool outage_explains(const struct outage *outage, enum failure failure)
{
    return outage->is_total || is_ours_alone(failure);
}

struct str outage_describe(const struct outage *outage, struct arena *arena, const char *detail)
{
    size_t rank = rank_of(outage->cause);
    bool has_detail = outage->cause == FAILURE_NO_AUTHORITIES && detail;
    return arena_format(arena, "%s%s%s; %s (--offline checks the rest alone)",
                        rank < COUNT_OF(causes) ? causes[rank].words : "the network failed",
                        has_detail ? ": " : "", has_detail ? detail : "",
                        outage->is_total ? "no host was reached, so external links were skipped"
                                         : "the links concerned were skipped");
}
