#include "check/remote.h"

#include "check/code_host.h"
#include "check/final_url.h"
#include "net/address.h"
#include "net/hosts.h"

static const struct fault bad_request = {KIND_BAD_URL, 0, "{failure}"};
static const struct fault dead_host = {KIND_DEAD_URL, 0, "{failure}"};
static const struct fault no_answer = {KIND_UNVERIFIED, 0, "{failure}"};
static const struct fault other_failure = {KIND_UNVERIFIED, 0, "{failure} ({detail})"};
static const struct fault put_off = {KIND_UNVERIFIED, FAULT_UNFINISHED, "{failure}"};
static const struct fault challenged = {KIND_UNVERIFIED, FAULT_OF_HOST,
                                        "the server answered with a challenge for robots"};
static const struct fault refused = {KIND_DEAD_URL, 0, "the server answered {status}"};
static const struct fault doubtful_status = {KIND_UNVERIFIED, FAULT_OF_HOST,
                                             "the server answered {status}"};
static const struct fault bad_redirect = {
    KIND_BAD_URL, 0, "it redirects to something other than an http or https URL"};
static const struct fault no_anchor = {KIND_MISSING_REMOTE_ANCHOR, FAULT_OF_FRAGMENT,
                                       "the page has no such anchor"};
static const struct fault no_anchor_in_cut_page = {
    KIND_UNVERIFIED, FAULT_OF_FRAGMENT,
    "the anchor is not in the page, which seems to be cut short"};
static const struct fault no_anchor_without_scripts = {
    KIND_UNVERIFIED, FAULT_OF_FRAGMENT,
    "the anchor is not in the page, but its scripts may add it"};
static const struct fault shown_file_gone = {
    KIND_DEAD_URL, 0, "the file that this page opens, {detail}, answered {status}"};
static const struct fault shown_file_doubtful = {
    KIND_UNVERIFIED, 0, "the file that this page opens, {detail}, gave no clear answer"};
static const struct fault moved = {KIND_MOVED, 0, "it has moved permanently"};
static const struct fault moved_to_front_page = {
    KIND_MOVED, 0, "it redirects to a front page, so the page itself may be gone"};
static const struct fault sign_in = {KIND_UNVERIFIED, FAULT_OF_HOST,
                                     "the server asks for a sign-in, so the page cannot be seen"};
static const struct fault loop_through_sign_in = {
    KIND_UNVERIFIED, 0,
    "the redirects go round through a sign-in page, so the page cannot be seen"};
static const struct fault error_title = {
    KIND_UNVERIFIED, 0, "the server answered {status}, but the page's title says it was not found"};
static const struct fault error_page = {
    KIND_UNVERIFIED, 0, "the server answered {status}, but with what seems to be its error page"};
static const struct fault page_as_image = {KIND_UNVERIFIED, 0,
                                           "the image's address gives a web page"};
static const struct fault file_page_as_image = {
    KIND_UNVERIFIED, 0, "the image's address gives a web page; the file itself is {detail}"};
static const struct fault sold_domain = {KIND_INSECURE_ASSET, 0,
                                         "this script's domain was sold, and has served malware"};
static const struct fault silent_too_long = {
    KIND_DEAD_URL, 0, "the request timed out, and has not succeeded for longer than --grace"};

static void judge_failure(struct route *route, const struct answer *answer)
{
    struct verdict *verdict = route->verdict;
    /* Only these statuses show that a page is gone. Sites turn robots away with most others. */
    bool is_gone = answer->status == 404 || answer->status == 410 || answer->status == 414;
    verdict->failure = answer->failure;
    verdict->detail = str_from(answer->detail);
    verdict->was_not_requested = answer->was_not_requested;
    if (answer->is_ours)
        verdict_skip(verdict, SKIP_NO_NETWORK);
    else if (answer->failure == FAILURE_PRIVATE)
        verdict_skip(verdict, SKIP_PRIVATE);
    else if (answer->is_put_off)
        verdict_break(verdict, &put_off);
    else if (answer->failure == FAILURE_BAD_URL)
        verdict_break(verdict, &bad_request);
    else if (answer->failure == FAILURE_OTHER && answer->detail)
        verdict_break(verdict, &other_failure);
    else if (answer->failure)
        verdict_break(verdict, failure_is_definite(answer->failure) ? &dead_host : &no_answer);
    else if (answer->is_challenge)
        verdict_break(verdict, &challenged);
    else
        verdict_break(verdict, is_gone ? &refused : &doubtful_status);
}

/* Finds sign-in pages, and error pages that claim success, at the end of a route with status 200.
 * NULL if there is no doubt. */
static const struct fault *doubt_about_arrival(const struct route *route,
                                               const struct answer *answer)
{
    const struct url *first = &route->requests[0], *end = &route->verdict->end.url;
    if (web_accepts(route->checker->web, &route->requests[route->request_count - 1],
                    answer->status))
        return NULL;
    /* A code host has true statuses, and pages with any title that its users choose. */
    if (answer->notice == NOTICE_NOT_FOUND && !final_url_speaks_of_errors(first) &&
        !code_host_is_known(end))
        return &error_title;
    /* The rest is for a reader whom a server has sent on, and not as the user expects. */
    if (route->request_count <= 1 ||
        checker_allows_redirect(route->checker, route->start->name, url_text(route->arena, end)))
        return NULL;
    if (final_url_is_error_page(end) && !final_url_speaks_of_errors(first))
        return &error_page;
    /* A manual may have a page named "login", and a link to a sign-in form may have moved. */
    bool is_manual = answer->page && (answer->page->traits & PAGE_IS_GENERATED);
    bool has_same_path =
        str_equal(final_url_bare_path(first->path), final_url_bare_path(end->path));
    if (((answer->notice == NOTICE_SIGN_IN && !has_same_path) ||
         (final_url_is_sign_in(end) && !is_manual)) &&
        !final_url_speaks_of_sign_in(first))
        return &sign_in;
    return NULL;
}

static bool wants_anchor(const struct verdict *verdict)
{
    const struct url *url = &verdict->end.url;
    struct str fragment = verdict->end.fragment;
    return fragment.size && !verdict->fragment_unchecked && fragment.data[0] != '!' &&
           fragment.data[0] != '/' && !code_host_owns_fragment(url, fragment);
}

/* Code hosts put "user-content-" before the ids of a rendered README. */
static bool has_anchor(const struct route *route, const struct answer *answer)
{
    struct str fragment = route->verdict->end.fragment,
               id = arena_concat(route->arena, STR("user-content-"), fragment);
    return answer_has_fragment(answer, route->arena, fragment) ||
           answer_has_fragment(answer, route->arena, id) ||
           answer_has_fragment(answer, route->arena, arena_lower(route->arena, id));
}

/* For a host such as Colab, which answers 200 even if the file that it is to show is gone. */
static void judge_shown_file(struct route *route, const struct url *file)
{
    struct verdict *verdict = route->verdict;
    struct web *web = route->checker->web;
    struct url url = site_mapped_url(&route->checker->site, route->arena, file);
    struct target target;
    struct answer answer;
    site_resolve_url(&route->checker->site, route->arena, file, &target);
    if (target.type != TARGET_WEB || checker_matches(route->checker, PATTERNS_EXCLUDE, target.name))
        return;
    if (!web_get_end(web, &url, NEED_STATUS, &answer)) {
        verdict->state = LINK_PENDING;
    } else if (!answer_is_good(&answer) && !answer.is_accepted) {
        judge_failure(route, &answer);
        if (verdict->state != LINK_BROKEN || verdict_is_unfinished(verdict))
            return;
        verdict->status = answer.failure ? 0 : answer.status;
        verdict->detail = target.name;
        verdict_break(verdict,
                      verdict->fault == &refused ? &shown_file_gone : &shown_file_doubtful);
    }
}

static void judge_arrival(struct route *route, const struct answer *answer)
{
    struct verdict *verdict = route->verdict;
    struct url file;
    bool shows_file = final_url_shows_file(route->arena, &verdict->end.url, &file);
    bool checks_anchor = answer->page && wants_anchor(verdict) && !shows_file;
    bool is_found = checks_anchor && has_anchor(route, answer);
    /* A page that has the anchor is the one that was meant, whatever it looks like. */
    bool is_proven = is_found && !verdict->fragment_replaced;
    const struct fault *doubt = is_proven ? NULL : doubt_about_arrival(route, answer);
    if (!doubt && route->role == ROLE_WEB_IMAGE && answer->page) {
        verdict->detail = code_host_raw_url(route->arena, &verdict->end.url);
        doubt = verdict->detail.size ? &file_page_as_image : &page_as_image;
    }
    if (doubt) {
        verdict_break(verdict, doubt);
        return;
    }
    if (shows_file)
        judge_shown_file(route, &file);
    route->has_arrived = verdict->state == LINK_GOOD;
    verdict->fragment_unchecked |= verdict->end.fragment.size && !checks_anchor;
    verdict->page = checks_anchor ? answer->page : NULL;
    if (!checks_anchor || is_found)
        return;
    verdict->page = answer_near_ids(answer, fragment_decode(route->arena, verdict->end.fragment));
    unsigned traits = answer->page->traits;
    if (answer->may_be_cut)
        verdict_break(verdict, &no_anchor_in_cut_page);
    else if (route->may_forward || ((traits & PAGE_HAS_SCRIPT) && !(traits & PAGE_IS_GENERATED)))
        verdict_break(verdict, &no_anchor_without_scripts);
    else
        verdict_break(verdict, &no_anchor);
}

/* A staging server may redirect to a published URL, which is mapped like a link. If that only leads
 * back, the server means the published site itself. */
static struct url url_to_request(const struct route *route)
{
    const struct target *end = &route->verdict->end;
    struct url url = site_request_url(route->arena, end);
    for (size_t i = 0; i < route->request_count && route->was_sent_to_published; i++)
        if (url_equal(&url, &route->requests[i]))
            return end->url;
    return url;
}

static bool find_next(struct route *route, const struct answer *answer, struct next_hop *next)
{
    struct checker *checker = route->checker;
    if (!answer->next_is_web) {
        verdict_break(route->verdict, &bad_redirect);
        return false;
    }
    *next = (struct next_hop){.type = answer->hop, .stub = answer->page};
    struct url published = site_published_url(&checker->site, route->arena, &answer->next);
    route->was_sent_to_published = url_equal(&published, &answer->next);
    site_resolve_url(&checker->site, route->arena, &published, &next->target);
    next->target.name = web_hide_secrets(checker->web, route->arena, next->target.name);
    return true;
}

/* Whether the route ends before a request is made. */
static bool stops_short(struct route *route, const struct url *url)
{
    struct checker *checker = route->checker;
    struct verdict *verdict = route->verdict;
    if (route->role == ROLE_SCRIPT && host_has(verdict->end.url.host, HOST_WAS_SOLD) &&
        checker_wants(checker, KIND_INSECURE_ASSET))
        verdict_break(verdict, &sold_domain);
    else if (!checker->web || (route->question & ASK_OFFLINE))
        verdict_skip(verdict, SKIP_OFFLINE);
    else if (address_host_is_example(url->host) &&
             !checker_matches_target(checker, PATTERNS_INCLUDE, route->arena, &verdict->end) &&
             !checker_includes(checker, url))
        verdict_skip(verdict, SKIP_EXAMPLE);
    else if (!(route->question & ASK_THE_WEB))
        verdict->state = LINK_PENDING;
    return verdict->state != LINK_GOOD;
}

bool remote_visit(struct route *route, struct next_hop *next)
{
    struct verdict *verdict = route->verdict;
    struct url url = url_to_request(route);
    if (stops_short(route, &url))
        return false;
    route->requests[route->request_count++] = url;
    bool needs_ids = wants_anchor(verdict);
    struct answer answer;
    if (!web_get(route->checker->web, &url, needs_ids ? NEED_IDS : NEED_STATUS, &answer)) {
        if (route->role == ROLE_WEB_IMAGE)
            web_want_image(route->checker->web, &url);
        verdict->state = LINK_PENDING;
        return false;
    }
    route->may_forward |= answer.may_forward;
    verdict->status = answer.failure ? 0 : answer.status;
    verdict->is_from_cache |= answer.from_cache;
    verdict->is_overdue |= answer.is_overdue;
    if (route->request_count == 1) {
        route->first_status = answer.status;
        route->was_asked = !answer.from_cache;
    }
    if (answer.is_accepted)
        verdict->fragment_unchecked |= verdict->end.fragment.size > 0;
    else if (answer_is_good(&answer) ||
             (answer.hop == HOP_STUB && needs_ids && has_anchor(route, &answer)))
        judge_arrival(route, &answer);
    else if (answer.hop)
        return find_next(route, &answer, next);
    else
        judge_failure(route, &answer);
    return false;
}

/* Whether the end of a route can be written in place of the link without giving a secret away. */
static bool end_can_be_shown(const struct route *route)
{
    const struct target *end = &route->verdict->end;
    struct str text = url_text(route->arena, &end->url);
    if (route->verdict->fragment_replaced)
        text =
            arena_concat(route->arena, arena_concat(route->arena, text, STR("#")), end->fragment);
    return !end->url.userinfo.size && !route->start->url.userinfo.size &&
           str_equal(text, web_hide_secrets(route->checker->web, route->arena,
                                            password_hide(route->arena, text)));
}

/* A project's site, such as owner.github.io/project/, may move to a domain of its own. */
static bool leads_to_front_page(const struct url *from, const struct url *to)
{
    bool is_site = host_has(from->host, HOST_HAS_PROJECT_SITES) && !str_equal(from->host, to->host);
    return (!to->query.size && !final_url_bare_path(to->path).size &&
            str_count(final_url_bare_path(from->path), '/') > is_site) ||
           code_host_leaves_wiki_page(from, to);
}

static void judge_move(struct route *route)
{
    struct verdict *verdict = route->verdict;
    const struct url *from = &route->start->url, *to = &verdict->end.url;
    if (!verdict->hops || route->start->type != TARGET_WEB || url_equal(from, to) ||
        checker_allows_redirect(route->checker, route->start->name, url_text(route->arena, to)) ||
        web_accepts(route->checker->web, &route->requests[0], route->first_status))
        return;
    if (leads_to_front_page(from, to)) {
        verdict_break(verdict, &moved_to_front_page);
    } else if (route->all_permanent && verdict->state == LINK_GOOD) {
        verdict_break(verdict, &moved);
        verdict->end_is_exact = end_can_be_shown(route);
    }
}

static void conclude_failure(struct route *route)
{
    struct verdict *verdict = route->verdict;
    struct web *web = route->checker->web;
    /* A reader who is signed in might not meet the loop. */
    for (size_t i = 0; i < route->request_count; i++)
        if (verdict_is(verdict, KIND_REDIRECT_LOOP) && final_url_is_sign_in(&route->requests[i]))
            verdict_break(verdict, &loop_through_sign_in);
    if (verdict->fragment_replaced)
        verdict->end.fragment = web_hide_secrets(web, route->arena, verdict->end.fragment);
    /* A failure is never taken from the cache: the page may have gained the anchor since. */
    for (size_t i = 0; i < route->request_count && !verdict_is_unfinished(verdict); i++)
        if (web_distrust(web, &route->requests[i]))
            verdict->state = LINK_PENDING;
}

static enum health health_of(const struct verdict *verdict)
{
    if (verdict->state == LINK_GOOD)
        return HEALTH_GOOD;
    if (verdict->state != LINK_BROKEN || verdict->was_not_requested ||
        verdict_is_unfinished(verdict))
        return HEALTH_UNKNOWN;
    if (verdict_is(verdict, KIND_MOVED) || verdict_is(verdict, KIND_FRAGMENT_LOST))
        return HEALTH_GOOD;
    if (!verdict_is(verdict, KIND_UNVERIFIED))
        return HEALTH_BROKEN;
    return verdict->failure == FAILURE_TIMEOUT || verdict->failure == FAILURE_SILENT_HOST
               ? HEALTH_SILENT
               : HEALTH_DOUBTFUL;
}

static struct link_history note(const struct route *route, struct str fragment, enum health health)
{
    struct web *web = route->checker->web;
    struct str link = password_hide(route->arena, url_text(route->arena, &route->requests[0]));
    if (fragment.size)
        link = arena_format(route->arena, "%.*s#%.*s", STR_ARG(link),
                            STR_ARG(fragment_decode(route->arena, fragment)));
    return history_note(web_history(web), web_hide_secrets(web, route->arena, link), health,
                        route->was_asked);
}

/* Dates the failure of a link, and applies --grace. Without a cache it does nothing. */
static void grace_apply(struct route *route)
{
    struct verdict *verdict = route->verdict;
    const struct history *history = web_history(route->checker->web);
    /* A fault that a redirect leads to in the site's own files gets no grace. */
    if (!history || (verdict->state == LINK_BROKEN && verdict->end.type != TARGET_WEB) ||
        verdict->state == LINK_PENDING || verdict->state == LINK_SKIPPED)
        return;
    enum health health = health_of(verdict);
    /* A page and each of its anchors have a history of their own, as they have findings. */
    struct str fragment = route->start->fragment;
    bool blames_fragment = fragment.size && verdict->state == LINK_BROKEN &&
                           (verdict->fault->traits & FAULT_OF_FRAGMENT);
    struct link_history noted = note(route, STR(""), blames_fragment ? HEALTH_GOOD : health);
    if (blames_fragment || (fragment.size && health == HEALTH_GOOD))
        noted = note(route, fragment, health);
    verdict->failing_since = (int64_t)noted.failing_since;
    if (history->grace <= 0)
        return;
    bool is_recent = history->now - noted.failing_since < history->grace;
    verdict->is_in_grace =
        health == HEALTH_BROKEN && is_recent && noted.past != PAST_BROKEN_FROM_START;
    /* Some hosts never answer a robot. */
    if (health == HEALTH_SILENT && !is_recent && noted.past == PAST_GOOD) {
        verdict->failure = FAILURE_TIMEOUT;
        verdict_break(verdict, &silent_too_long);
    }
}

void remote_conclude(struct route *route)
{
    struct verdict *verdict = route->verdict;
    if (route->has_arrived)
        judge_move(route);
    if (verdict_is(verdict, KIND_MOVED))
        verdict->status = route->first_status;
    else if (verdict->state == LINK_BROKEN)
        conclude_failure(route);
    grace_apply(route);
}
