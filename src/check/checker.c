#include "check/checker.h"

#include "net/address.h"

bool checker_matches_target(const struct checker *checker, enum pattern_use use,
                            struct arena *scratch, const struct target *target)
{
    if (!checker->rules->patterns[use].count)
        return false;
    /* The name hides a login, which a pattern may spell out. */
    return checker_matches(checker, use, target_full_name(scratch, target)) ||
           (target->url.userinfo.size &&
            checker_matches(checker, use, url_text(scratch, &target->url)));
}

/* Users may write a pattern for a mapped URL as it is published or as it is requested. */
static bool matches_either(const struct checker *checker, struct pattern *pattern,
                           const struct url *url)
{
    SCOPED(arena) arena = {0};
    struct url published = site_published_url(&checker->site, &arena, url);
    return pattern_matches(pattern, url_text(&arena, url)) ||
           pattern_matches(pattern, url_text(&arena, &published));
}

static bool matches_any(const struct checker *checker, enum pattern_use use, const struct url *url)
{
    ARRAY_EACH (pattern, &checker->rules->patterns[use])
        if (matches_either(checker, *pattern, url))
            return true;
    return false;
}

bool checker_includes(const struct checker *checker, const struct url *url)
{
    return matches_any(checker, PATTERNS_INCLUDE, url);
}

bool checker_allows_redirect(const struct checker *checker, struct str from, struct str to)
{
    const pattern_array *patterns = checker->rules->patterns;
    for (size_t i = 0; i < patterns[PATTERNS_REDIRECT_TO].count; i++)
        if (pattern_matches(patterns[PATTERNS_REDIRECT_FROM].items[i], from) &&
            pattern_matches(patterns[PATTERNS_REDIRECT_TO].items[i], to))
            return true;
    return false;
}

/* Whether an inventory, or a redirect of one, may be fetched. A URL that --map sends elsewhere may
 * not. */
static bool may_follow(void *context, const struct url *url)
{
    const struct checker *checker = context;
    SCOPED(arena) arena = {0};
    struct url mapped = site_mapped_url(&checker->site, &arena, url),
               published = site_published_url(&checker->site, &arena, url);
    return url_equal(&mapped, url) &&
           !checker_matches(checker, PATTERNS_EXCLUDE,
                            password_hide(&arena, url_text(&arena, &published))) &&
           (!address_host_is_example(url->host) || checker_includes(checker, url));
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

struct checker *checker_new(const struct rules *rules, struct site site,
                            const struct net_settings *net, size_t jobs)
{
    struct checker *checker = memory_zeroed(1, sizeof(*checker));
    *checker = (struct checker){.rules = rules, .site = site, .jobs = jobs};
    site.home.tree->keeps_excerpts =
        checker_wants(checker, KIND_LINK_AS_TEXT) || checker_wants(checker, KIND_UNRESOLVED_XREF);
    tree_set_host(site.home.tree, rules->host, &site.home.prefix);
    builds_init(&checker->builds);
    if (net)
        checker->web = web_new(net, (struct net_policy){checker, may_follow, is_insecure, accepts},
                               site.home.tree->mode);
    return checker;
}

void checker_free(struct checker *checker)
{
    if (!checker)
        return;
    web_free(checker->web);
    arena_free(&checker->facts.arena);
    builds_free(&checker->builds);
    site_free(&checker->site);
    free(checker);
}
