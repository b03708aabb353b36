#include "check/hosted.h"

#include "base/path.h"
#include "check/final_url.h"

static const struct fault refused_by_rule = {
    KIND_MISSING_FILE, 0, "no such page: the rule at {detail} answers with an error"};
static const struct fault sent_to_error_page = {
    KIND_MISSING_FILE, 0, "no such file: the rule at {detail} answers with the error page"};
static const struct fault caught_by_rule = {
    KIND_MISSING_FILE, 0,
    "no such file: the rule at {detail} answers with one page for whatever is missing"};

static bool covers(const struct host_rule *rule, struct arena *arena, struct str path)
{
    struct str to;
    return host_rule_match(rule, arena, host_rule_spell(arena, path), &to);
}

/* Whether a rule that sends many addresses to one page is a fallback for the missing ones. If not,
 * a section has moved to that page. */
static bool is_catch_all(const struct route *route, const struct host_rule *rule,
                         const struct target *to, bool is_permanent)
{
    const struct mount *home = &route->checker->site.home;
    return covers(rule, route->arena, site_url_of(route->arena, home, home->tree->root).path) ||
           (!is_permanent && to->mount == home && covers(rule, route->arena, to->url.path));
}

static bool is_asset(struct str path)
{
    return str_in_list(path_extension(path), ".png .jpg .jpeg .gif .svg .webp .avif .ico .css .js");
}

/* The fault of a link whose rule succeeds without giving what was asked for; or NULL. */
static const struct fault *fault_behind_success(const struct route *route,
                                                const struct host_rule *rule,
                                                const struct next_hop *next, bool has_file)
{
    const struct target *from = &route->verdict->end, *to = &next->target;
    if (to->mount == from->mount && final_url_is_error_page(&to->url) &&
        !final_url_speaks_of_errors(&from->url))
        return &sent_to_error_page;
    if (has_file || !rule->wildcards || host_rule_has_open_end(rule))
        return NULL;
    return is_catch_all(route, rule, to, next->type == HOP_PERMANENT) ||
                   (is_asset(from->url.path) && to->node && to->node->is_page)
               ? &caught_by_rule
               : NULL;
}

/* A single-page app is served at addresses that only its script knows. */
static bool may_be_route_of_app(const struct target *from, const struct target *to)
{
    const struct page *page =
        to->node && to->node->is_page ? tree_page(to->mount->tree, to->node) : NULL;
    return page && (page->traits & PAGE_HAS_SCRIPT) && !(page->traits & PAGE_IS_GENERATED) &&
           !path_extension(from->url.path).size;
}

/* Some hosts answer even a rewrite to a.html with a redirect to a, where the rules apply again.
 * Says whether this is such a case, and then moves the target there. */
static bool drop_html(const struct route *route, struct target *to)
{
    const struct site *site = &route->checker->site;
    struct str path = to->url.path;
    if (!(site->home.tree->hosting->traits & HOSTING_DROPS_HTML) || !to->node ||
        !str_take_suffix(&path, ".html"))
        return false;
    if (str_ends(path, "/index"))
        str_take_suffix(&path, "index");
    site_resolve_from(site, route->arena, &site->home, site->home.tree->root, path, to);
    return true;
}

bool hosted_is_hosts_own(const struct site *site, const struct target *target)
{
    const struct url *url = &target->url;
    return (site->home.tree->hosting->traits & HOSTING_HAS_VERSIONS) && !target->node &&
           str_starts(url->path, "/_/") &&
           (url->scheme == URL_LOCAL ? url->rooted : url_same_origin(url, &site->home.prefix));
}

bool hosted_visit(struct route *route, struct next_hop *next)
{
    const struct site *site = &route->checker->site;
    const struct host_rules *rules = site->home.tree->host_rules;
    struct verdict *verdict = route->verdict;
    const struct target *end = &verdict->end;
    bool is_rewritten = route->is_rewritten;
    route->is_rewritten = false;
    if (!rules || is_rewritten || end->mount != &site->home || end->url.climbs)
        return false;

    bool has_file = end->node && !route_misses(route, end->node);
    struct host_answer answer = host_rules_ask(rules, route->arena, &end->url, has_file);
    if (!answer.rule) {
        if (answer.is_in_doubt)
            verdict_skip(verdict, SKIP_HOST_RULE);
        return false;
    }
    int status = answer.rule->status;
    *next = (struct next_hop){
        .type = status == 301 || status == 308 ? HOP_PERMANENT : HOP_TEMPORARY, .is_by_rule = true};
    site_resolve_from(site, route->arena, &site->home, site->home.tree->root,
                      status == 200 ? str_take_until(&answer.to, '#') : answer.to, &next->target);
    const struct fault *fault =
        status >= 400 ? &refused_by_rule : fault_behind_success(route, answer.rule, next, has_file);
    if (!fault) {
        route->is_rewritten = status == 200 && !drop_html(route, &next->target);
        return true;
    }
    if (answer.is_in_doubt ||
        (fault == &caught_by_rule && status == 200 && may_be_route_of_app(end, &next->target))) {
        verdict_skip(verdict, SKIP_HOST_RULE);
    } else {
        verdict_break(verdict, fault);
        verdict->detail =
            arena_format(route->arena, HOST_RULES_NAME ":%u", (unsigned)answer.rule->line);
    }
    return false;
}
