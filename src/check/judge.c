#include "check/judge.h"

#include "base/percent.h"
#include "check/code_host.h"
#include "check/local.h"
#include "check/remote.h"

static const struct fault circle_of_stubs = {KIND_REDIRECT_LOOP, 0,
                                             "the redirect pages lead round in a circle"};
static const struct fault too_many_stubs = {KIND_REDIRECT_LOOP, 0,
                                            "more than 20 redirect pages follow one another"};
static const struct fault endless_redirects = {KIND_REDIRECT_LOOP, 0, "the redirects never end"};
static const struct fault fragment_dropped = {
    KIND_FRAGMENT_LOST, FAULT_OF_FRAGMENT,
    "a redirect page drops the fragment, so the reader lands at the top"};
static const struct fault refresh_to_other_scheme = {
    KIND_BAD_URL, 0, "a redirect to a scheme other than http and https"};

/* True if the route has been here before, or is too long. A circle in the files is named after its
 * first page in the alphabet, so that every way into it gives one finding. */
static bool ends_in_loop(struct route *route, const struct node *node)
{
    struct verdict *verdict = route->verdict;
    const struct stop *stop = route->stops, *end = stop + verdict->hops;
    while (stop < end && (!node || stop->node != node))
        stop++;
    if (stop == end) {
        /* A stub's own link counts one hop more, as it reports for the links that lead to the stub.
         */
        bool is_too_long = verdict->hops + (node && route->is_refresh) >= MOST_HOPS;
        if (is_too_long)
            verdict_break(verdict, node ? &too_many_stubs : &endless_redirects);
        return is_too_long;
    }
    verdict_break(verdict, &circle_of_stubs);
    for (verdict->blamed = stop->name; stop < end; stop++)
        if (str_compare(stop->name, verdict->blamed) < 0)
            verdict->blamed = stop->name;
    return true;
}

/* Gives the fragment that applies after a hop. */
static struct str carry_fragment(struct route *route, const struct next_hop *next, bool from_web)
{
    struct verdict *verdict = route->verdict;
    struct str wanted = verdict->end.fragment, own = next->target.fragment;
    if (next->type == HOP_ANCHOR)
        return own;
    if (next->type == HOP_STUB) {
        if (str_equal(percent_decode(route->arena, wanted), percent_decode(route->arena, own)))
            route->drops_fragment = false;
        else if (wanted.size && !(next->stub->traits & PAGE_PASSES_FRAGMENT))
            route->drops_fragment = true;
        /* The fragment that a local stub names is checked as that stub's own link. */
        if (wanted.size || !from_web)
            return wanted;
    }
    if (!next->target.url.has_fragment || verdict->fragment_unchecked)
        return wanted;
    verdict->fragment_replaced = true;
    route->drops_fragment = false;
    verdict->fragment_unchecked =
        own.size &&
        checker_matches_target(route->checker, PATTERNS_IGNORE_ANCHOR, route->arena, &next->target);
    return verdict->fragment_unchecked && next->target.type != TARGET_WEB ? STR("") : own;
}

/* Moves the route on by one hop, be that a stub, a host's rule or a server's redirect. False if it
 * ends here. */
static bool take_hop(struct route *route, struct next_hop *next)
{
    struct verdict *verdict = route->verdict;
    bool from_web = verdict->end.type == TARGET_WEB;
    const struct node *node = next->is_by_rule ? NULL : verdict->end.node;
    if (ends_in_loop(route, node))
        return false;
    route->stops[verdict->hops++] = (struct stop){verdict->end.name, node};
    route->all_permanent &= next->type == HOP_PERMANENT;
    next->target.fragment = carry_fragment(route, next, from_web);
    if (checker_matches_target(route->checker, PATTERNS_EXCLUDE, route->arena, &next->target) ||
        (from_web && checker_matches(route->checker, PATTERNS_EXCLUDE, next->target.name))) {
        verdict_skip(verdict, SKIP_EXCLUDED);
        return false;
    }
    verdict->end = next->target;
    return true;
}

/* What lies behind a checked stub is reported once, for the stub's own link. Only a fault of the
 * fragment stays with a link that merely leads to the stub. */
static void leave_fault_to_stub(struct route *route)
{
    struct verdict *verdict = route->verdict;
    if (verdict->state == LINK_SKIPPED && !route->start->fragment.size &&
        !verdict_is_unfinished(verdict))
        verdict->state = LINK_GOOD;
    if (verdict->state == LINK_BROKEN && !(verdict->fault->traits & FAULT_OF_FRAGMENT) &&
        !(route->is_refresh && verdict_is(verdict, KIND_REDIRECT_LOOP)))
        verdict->state = verdict_is(verdict, KIND_MOVED) ? LINK_GOOD : LINK_REPORTED;
}

static void follow(struct route *route)
{
    struct verdict *verdict = route->verdict;
    struct next_hop next;
    while ((verdict->end.type == TARGET_WEB ? remote_visit : local_visit)(route, &next) &&
           take_hop(route, &next))
        continue;
    if (verdict->state == LINK_GOOD && verdict->page && route->drops_fragment)
        verdict_break(verdict, &fragment_dropped);
    if (route->request_count)
        remote_conclude(route);
    if (route->left_checked_stub)
        leave_fault_to_stub(route);
}

/* A preview image, a sitemap's entry, a version or a redirect rule is followed like a link. Where
 * that would be an error, the finding is broken-metadata, and says whose address it is. */

struct metadata_faults {
    enum ref_role role;
    struct fault no_file, no_anchor, endless, refused, unreachable, invalid;
};

#define FAULTS(role, subject)                                                                      \
    {                                                                                              \
        role, {KIND_BROKEN_METADATA, 0, subject " is not there"},                                  \
            {KIND_BROKEN_METADATA, FAULT_OF_FRAGMENT, subject " has no such anchor"},              \
            {KIND_BROKEN_METADATA, 0, subject " redirects without end"},                           \
            {KIND_BROKEN_METADATA, 0, subject " is dead: the server answered {status}"},           \
            {KIND_BROKEN_METADATA, 0, subject " is dead: {failure}"},                              \
            {KIND_BROKEN_METADATA, 0, subject " has no valid URL"},                                \
    }

static const struct metadata_faults table[] = {
    FAULTS(ROLE_PREVIEW_IMAGE, "the preview image"),
    FAULTS(ROLE_SITEMAP_ENTRY, "a page that the sitemap lists"),
    FAULTS(ROLE_SWITCHER, "the version switcher's list"),
    FAULTS(ROLE_SWITCHER_ENTRY, "a version that the switcher offers"),
    FAULTS(ROLE_RULE_DESTINATION, "the destination of a redirect rule"),
};

static const struct fault *restated(const struct metadata_faults *faults,
                                    const struct verdict *verdict)
{
    switch (verdict->fault->kind) {
    case KIND_MISSING_FILE:
        return &faults->no_file;
    case KIND_MISSING_ANCHOR:
    case KIND_MISSING_REMOTE_ANCHOR:
        return &faults->no_anchor;
    case KIND_REDIRECT_LOOP:
        return &faults->endless;
    case KIND_DEAD_URL:
        return verdict->failure ? &faults->unreachable : &faults->refused;
    case KIND_BAD_URL:
        return &faults->invalid;
    default:
        return verdict->fault;
    }
}

/* Does nothing for the roles of ordinary links. */
static void metadata_restate(enum ref_role role, struct verdict *verdict)
{
    for (size_t i = 0; i < COUNT_OF(table) && verdict->state == LINK_BROKEN; i++) {
        if (table[i].role != role)
            continue;
        /* Other versions of a site lie beside the tree, so such an address is no fault. */
        if (verdict_is(verdict, KIND_OUTSIDE_TREE))
            verdict_skip(verdict, SKIP_NO_SITE_URL);
        /* An earlier build put that entry there too, and a clean one leaves it out. */
        else if (role == ROLE_SITEMAP_ENTRY && verdict_is(verdict, KIND_STALE_LINK))
            verdict->state = LINK_GOOD;
        else
            verdict->fault = restated(&table[i], verdict);
    }
}

/* Whether an external link is one that is not fetched unless --include asks for it. */
static bool is_left_alone(const struct route *route, enum ref_role role, enum skip *reason)
{
    const struct target *target = route->start;
    if (role == ROLE_CANONICAL && url_is_web(&target->url) &&
        target->mount != &route->checker->site.home)
        *reason = SKIP_CANONICAL;
    else if (target->type == TARGET_WEB &&
             (role == ROLE_EDIT || code_host_is_edit_link(&target->url)))
        *reason = SKIP_EDIT;
    /* These are the site's own pages, which the published copy may not have yet. */
    else if (target->type == TARGET_WEB && role == ROLE_SITEMAP_ENTRY && !target->mount &&
             !url_is_web(&route->checker->site.home.prefix))
        *reason = SKIP_NO_SITE_URL;
    else if (target->type == TARGET_WEB && role == ROLE_POST_ACTION)
        *reason = SKIP_FORM;
    else if (hosted_is_hosts_own(&route->checker->site, target))
        *reason = SKIP_HOST_RULE;
    else
        return false;
    return !checker_matches_target(route->checker, PATTERNS_INCLUDE, route->arena, target);
}

void judge(struct checker *checker, struct arena *arena, const struct target *target,
           enum ref_role role, unsigned question, struct verdict *verdict)
{
    *verdict = (struct verdict){.end = *target};
    /* Its two arrays are large and seldom used, so the route is not cleared as a whole. */
    struct route route;
    memset(&route, 0, offsetof(struct route, stops));
    route.checker = checker;
    route.arena = arena;
    route.start = target;
    route.verdict = verdict;
    route.question = question;
    route.role = role;
    route.all_permanent = true;
    route.is_refresh = role == ROLE_REFRESH || role == ROLE_SLOW_REFRESH;

    enum skip reason = SKIP_EXCLUDED;
    if (checker_matches_target(checker, PATTERNS_EXCLUDE, arena, target) ||
        is_left_alone(&route, role, &reason)) {
        verdict_skip(verdict, reason);
        return;
    }
    if (target->fragment.size &&
        checker_matches_target(checker, PATTERNS_IGNORE_ANCHOR, arena, target)) {
        verdict->end.fragment = STR("");
        verdict->fragment_unchecked = true;
    }
    if (route.is_refresh && target->type == TARGET_OTHER_SCHEME)
        verdict_break(verdict, &refresh_to_other_scheme);
    else
        follow(&route);
    metadata_restate(role, verdict);
    insecure_judge(checker, target, role, verdict);
}
