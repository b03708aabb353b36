#include "check/checker.h"

#include "base/password.h"
#include "net/address.h"

bool checker_matches_target(const struct checker *checker, enum pattern_use use,
                            struct arena *scratch, const struct target *target)
{
    return checker->rules->patterns[use].count &&
           checker_matches(checker, use, target_full_name(scratch, target));
}

/* Users may write a pattern for a mapped URL as it is published or as it is requested. */
static bool matches_either(const struct checker *checker, struct pattern *pattern,
                           const struct url *url)
{
    struct arena arena = {0};
    struct url published = site_published_url(&checker->site, &arena, url);
    bool matches = pattern_matches(pattern, url_text(&arena, url)) ||
                   pattern_matches(pattern, url_text(&arena, &published));
    arena_free(&arena);
    return matches;
}

static bool matches_any(const struct checker *checker, enum pattern_use use, const struct url *url)
{
    ARRAY_EACH (pattern, &checker->rules->patterns[use])
        if (matches_either(checker, *pattern, url))
            return true;
    return false;
}

bool checker_skips_hop(const struct checker *checker, const struct url *url, enum skip *reason)
{
    struct arena arena = {0};
    struct url published = site_published_url(&checker->site, &arena, url);
    bool excluded = checker_matches(checker, PATTERNS_EXCLUDE,
                                    password_hide(&arena, url_text(&arena, &published)));
    arena_free(&arena);
    *reason = excluded ? SKIP_EXCLUDED : SKIP_EXAMPLE;
    return excluded ||
           (address_host_is_example(url->host) && !matches_any(checker, PATTERNS_INCLUDE, url));
}

/* A mapped URL is left for the judge, which asks for the one that it is mapped to. */
static bool may_follow(void *context, const struct url *url)
{
    const struct checker *checker = context;
    struct arena arena = {0};
    struct url mapped = site_mapped_url(&checker->site, &arena, url);
    bool is_mapped = !url_equal(&mapped, url);
    arena_free(&arena);
    enum skip reason;
    return !is_mapped && !checker_skips_hop(checker, url, &reason);
}

static bool is_insecure(void *checker, const struct url *url)
{
    return url->scheme == URL_HTTPS && matches_any(checker, PATTERNS_INSECURE, url);
}

static bool accepts(void *context, const struct url *url, int status)
{
    const struct checker *checker = context;
    ARRAY_EACH (range, &checker->rules->accepted)
        if (status >= range->first && status <= range->last &&
            matches_either(checker, range->pattern, url))
            return true;
    return false;
}

struct net_policy checker_net_policy(struct checker *checker)
{
    return (struct net_policy){checker, may_follow, is_insecure, accepts};
}
