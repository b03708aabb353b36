#include "check/local.h"

#include "base/path.h"
#include "base/percent.h"
#include "check/final_url.h"

const struct fault fault_unreadable_page = {KIND_UNREADABLE_PAGE, 0, "cannot read it ({detail})"},
                   fault_unreadable_folder = {KIND_UNREADABLE_PAGE, 0,
                                              "cannot read the folder ({detail})"};
const struct fault fault_needs_host = {
    KIND_MISSING_FILE, 0, "no such file, but there is one with .html added (--host may serve it)"};
const struct fault fault_dead_symlink = {KIND_MISSING_FILE, 0,
                                         "the file is behind a symlink that leads nowhere"};
const struct fault fault_compressed = {KIND_MISSING_FILE, 0,
                                       "no such file, but there is one with .gz added"};

static const struct fault no_file = {KIND_MISSING_FILE, 0, "no such file"};
static const struct fault no_file_after_hop = {KIND_MISSING_FILE, 0,
                                               "it redirects to a file that does not exist"};
static const struct fault no_anchor = {KIND_MISSING_ANCHOR, FAULT_OF_FRAGMENT,
                                       "the page has no such anchor"};
static const struct fault no_anchor_after_hop = {KIND_MISSING_ANCHOR, FAULT_OF_FRAGMENT,
                                                 "it redirects to {end}, which has no such anchor"};
static const struct fault repeated_id = {KIND_DUPLICATE_ID, FAULT_OF_FRAGMENT,
                                         "the id stands more than once in the page"};
static const struct fault no_anchor_in_graphic = {
    KIND_MISSING_ANCHOR, FAULT_OF_FRAGMENT,
    "the SVG file has no such anchor, and the link does not reach the page around it"};
static const struct fault leftover = {
    KIND_STALE_LINK, 0, "only an earlier build left this page, so a clean build breaks the link"};
static const struct fault lfs_pointer = {KIND_LFS_POINTER, 0,
                                         "this is a Git LFS pointer, and not the file's content"};
static const struct fault not_from_root = {
    KIND_OUTSIDE_TREE, 0,
    "the tree has no such path from its root (--site-url says where the root is)"};
static const struct fault climbs_out = {
    KIND_OUTSIDE_TREE, 0, "the link climbs out of the tree (--site-url lets it be checked)"};
static const struct fault file_url = {KIND_BAD_URL, 0,
                                      "a file: URL works only on its author's machine"};
static const struct fault invalid_url = {KIND_BAD_URL, 0, "not a valid URL"};
static const struct fault long_url = {KIND_BAD_URL, 0,
                                      "the URL is longer than the limit of 64 KiB"};

/* Whether a file's own faults and links are reported when the tree's pages are checked, and
 * so not again for each link to it. */
static bool is_checked_itself(const struct route *route, const struct target *target)
{
    const struct checker *checker = route->checker;
    const struct node *node = target->node;
    if (target->mount != &checker->site.home || (route->question & ASK_OF_EVERY_LINK))
        return false;
    /* A page behind a symlink is checked under its real path, which any --exclude-page may match.
     */
    return node->walked ? !checker_excludes_page(checker, node->path)
                        : node->aliased && !checker->rules->patterns[PATTERNS_EXCLUDE_PAGE].count;
}

static void fail_unreadable(struct route *route)
{
    struct verdict *verdict = route->verdict;
    const struct target *end = &verdict->end;
    if (end->node->error == NODE_INTERRUPTED) {
        verdict_skip(verdict, SKIP_INTERRUPTED);
    } else if (is_checked_itself(route, end)) {
        verdict->state = LINK_REPORTED;
    } else {
        verdict_break(verdict, &fault_unreadable_page);
        verdict->blamed = end->name;
        verdict->detail = str_from(node_error(end->node));
    }
}

/* Where the files of --write-redirects send the fragment. */
static bool find_moved_anchor(struct route *route, struct next_hop *next)
{
    struct checker *checker = route->checker;
    const struct target *end = &route->verdict->end;
    struct anchor_moves moves =
        anchor_redirects_of_page(&checker->site, route->arena, end->mount, end->node);
    struct str id = arena_copy(route->arena, percent_decode(route->arena, end->fragment));
    const json_t *link = json_object_get(moves.links, id.data);
    if (!json_is_string(link))
        return false;
    *next = (struct next_hop){.type = HOP_ANCHOR};
    site_resolve(&checker->site, route->arena, &moves.base, json_to_str(link), &next->target);
    return true;
}

/* Where a page sends the reader on to. False if it keeps them. */
static bool find_next(struct route *route, struct next_hop *next)
{
    const struct target *end = &route->verdict->end;
    const struct page *page = end->node->page;
    if (end->fragment.size && (page->refresh || page->forwarder) && find_moved_anchor(route, next))
        return true;
    if (!page->refresh)
        return false;
    *next = (struct next_hop){.type = HOP_STUB, .stub = page};
    site_resolve_from(&route->checker->site, route->arena, end->mount, end->node,
                      ref_text(page->refresh), &next->target);
    /* A refresh to a fragment of the page only scrolls, and a slow one keeps it up to date. */
    return next->target.node != end->node ||
           !(next->target.url.has_fragment || page->refresh->role == ROLE_SLOW_REFRESH);
}

static bool visit_page(struct route *route, struct next_hop *next)
{
    struct verdict *verdict = route->verdict;
    const struct target *end = &verdict->end;
    const struct page *page = end->node->page;
    int count = end->fragment.size ? page_count_fragment(page, route->arena, end->fragment) : 0;
    if (!count && find_next(route, next)) {
        route->left_checked_stub |= page->refresh && is_checked_itself(route, end);
        return true;
    }
    route->has_arrived = true;
    verdict->page = page;
    if (count > 1 && checker_wants(route->checker, KIND_DUPLICATE_ID)) {
        verdict_break(verdict, &repeated_id);
        verdict->blamed = target_full_name(route->arena, end);
    } else if (!count && end->fragment.size) {
        verdict_break(verdict, verdict->hops ? &no_anchor_after_hop : &no_anchor);
    }
    return false;
}

static const struct fault *fault_of_missing(const struct route *route)
{
    const struct target *end = &route->verdict->end;
    struct tree *tree = end->mount->tree;
    if (route->verdict->hops)
        return &no_file_after_hop;
    struct str path = end->path;
    if (tree_has_dead_symlink(tree, path))
        return &fault_dead_symlink;
    const struct node *packed =
        tree_find(tree, tree->root, arena_concat(route->arena, path, STR(".gz")));
    if (packed && packed->type == NODE_FILE)
        return &fault_compressed;
    if (!str_ends(end->url.path, "/") && !page_is_index(end->url.path))
        str_take_suffix(&path, "/index.html");
    bool needs_host = end->mount == &route->checker->site.home &&
                      !(tree->hosting->traits & HOSTING_ADDS_HTML) &&
                      bare_find_page(tree, route->arena, path);
    return needs_host ? &fault_needs_host : &no_file;
}

/* The many files in _sources are not opened: Sphinx has read them, so they are no pointers. */
static void look_for_pointer(struct route *route)
{
    struct verdict *verdict = route->verdict;
    const struct target *end = &verdict->end;
    if (verdict->state == LINK_GOOD && end->mount == &route->checker->site.home &&
        checker_wants(route->checker, KIND_LFS_POINTER) && !str_contains(end->path, "_sources/") &&
        tree_is_lfs_pointer(end->mount->tree, end->node)) {
        verdict_break(verdict, &lfs_pointer);
        verdict->blamed = verdict->hops ? end->name : STR("");
    }
}

static bool visit_file(struct route *route, struct next_hop *next)
{
    const struct target *end = &route->verdict->end;
    struct node *node = end->node;
    if (!node)
        verdict_break(route->verdict, fault_of_missing(route));
    else if (route_misses(route, node))
        verdict_break(route->verdict, &leftover);
    else if (node->is_page && tree_page(end->mount->tree, node))
        return visit_page(route, next);
    /* An unreadable page is still there, which is all that a link without a fragment needs. */
    else if (node->type == NODE_FOLDER || (node->is_page && end->fragment.size))
        fail_unreadable(route);
    else
        route->has_arrived = true;
    return false;
}

void local_judge_in_graphic(const struct node *file, struct arena *arena, struct verdict *verdict)
{
    struct str fragment = verdict->end.fragment;
    /* Parentheses mean a view, such as svgView(...), and not an id. */
    if (verdict->state == LINK_GOOD && !verdict->hops && verdict->end.node == file &&
        fragment.size && !str_contains(fragment, "(") &&
        !page_count_fragment(file->page, arena, fragment))
        verdict_break(verdict, &no_anchor_in_graphic);
}

/* What the host's redirect rules make of a route that stands in the checked tree. */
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
    bool is_asset = str_in_list(path_extension(from->url.path),
                                ".png .jpg .jpeg .gif .svg .webp .avif .ico .css .js");
    return is_catch_all(route, rule, to, next->type == HOP_PERMANENT) ||
                   (is_asset && to->node && to->node->is_page)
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

/* True if a rule sends the reader on to `next`. Otherwise the verdict is given, or is still
 * LINK_GOOD because no rule applies. */
static bool hosted_visit(struct route *route, struct next_hop *next)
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

/* Browsers refuse to load a script, a style sheet or a frame over http into an https page. */
static const struct fault blocked = {KIND_INSECURE_ASSET, 0,
                                     "browsers do not load this over http into an https page"};

bool insecure_is_sought(const struct checker *checker)
{
    return checker->site.home.prefix.scheme == URL_HTTPS &&
           checker_wants(checker, KIND_INSECURE_ASSET);
}

/* Images, sound and video are not among these: browsers ask for them over https instead. */
static bool is_blockable(enum ref_role role)
{
    return role == ROLE_SCRIPT || role == ROLE_FORWARDER || role == ROLE_STYLE_SHEET ||
           role == ROLE_STYLE_IMPORT || role == ROLE_EMBEDDED;
}

/* Browsers trust the reader's own machine. */
static bool is_loopback(struct str host)
{
    return host_is_within(host, STR("localhost")) || str_is(host, "[::1]") ||
           (str_starts(host, "127.") && ascii_is_digit(str_last(host)));
}

void insecure_judge(const struct checker *checker, const struct target *target, enum ref_role role,
                    struct verdict *verdict)
{
    if (target->url.scheme != URL_HTTP || !is_blockable(role) || !insecure_is_sought(checker) ||
        (target->type != TARGET_WEB && target->type != TARGET_FILE) ||
        is_loopback(target->url.host) || verdict_is(verdict, KIND_INSECURE_ASSET))
        return;
    bool is_worse =
        verdict->state == LINK_BROKEN && kinds[verdict->fault->kind].severity == SEVERITY_ERROR;
    if (!is_worse && verdict->state != LINK_PENDING && !verdict_is_unfinished(verdict))
        *verdict = (struct verdict){.state = LINK_BROKEN, .fault = &blocked, .end = *target};
}

/* Links with a scheme other than http, https and file. Most are for another program, and are
 * skipped. A few can only be slips of the pen. */

static const struct fault mistyped_scheme = {KIND_BAD_URL, 0, "the scheme is mistyped"};
static const struct fault no_mail_address = {KIND_BAD_URL, 0,
                                             "what follows mailto: is no mail address"};
static const struct fault host_as_scheme = {
    KIND_BAD_URL, 0, "without http:// in front, a browser takes the host for a scheme"};
static const struct fault drive_letter = {KIND_BAD_URL, 0,
                                          "a path on a drive works only on its author's machine"};

struct str scheme_meant(struct str scheme)
{
    if (str_distance(scheme, STR("mailto"), 1) <= 1)
        return STR("mailto");
    if (str_in_list(scheme, "httphttp httphttps httpshttp httpshttps"))
        return str_ends(scheme, "s") ? STR("https") : STR("http");
    bool is_near_http = str_distance(scheme, STR("http"), 1) <= 1;
    if (is_near_http && !str_contains(scheme, "s"))
        return STR("http");
    return is_near_http || str_distance(scheme, STR("https"), 1) <= 1 ? STR("https") : STR("");
}

static bool is_mistyped(struct str scheme, struct str rest)
{
    struct str meant = scheme_meant(scheme);
    if (str_is(meant, "mailto"))
        return str_contains(rest, "@");
    return meant.size && str_starts(rest, "/") && !str_in_list(scheme, "shttp httpu");
}

/* "mailto:?subject=..." leaves the address to the reader. */
static bool lacks_mail_address(struct arena *arena, struct str rest)
{
    struct str to = str_trim(percent_decode(arena, str_take_until(&rest, '?')));
    return to.size && (!str_contains(to, "@") || str_starts(to, "//") || str_ends(to, "@") ||
                       str_starts_nocase(to, "mailto:"));
}

static const struct fault *find_fault(struct arena *arena, struct str url)
{
    struct str rest = url, scheme = arena_lower(arena, str_take_until(&rest, ':'));
    if (str_is(scheme, "mailto"))
        return lacks_mail_address(arena, rest) ? &no_mail_address : NULL;
    if (scheme.size == 1 && ascii_is_one_of(str_at(rest, 0), "/\\") && str_at(rest, 1) != '/')
        return &drive_letter;
    if ((str_is(scheme, "localhost") || str_contains(scheme, ".")) &&
        str_is_digits(str_head(rest, str_find_any(rest, "/?#"))))
        return &host_as_scheme;
    return is_mistyped(scheme, rest) ? &mistyped_scheme : NULL;
}

bool local_visit(struct route *route, struct next_hop *next)
{
    struct verdict *verdict = route->verdict;
    if (hosted_visit(route, next))
        return true;
    if (verdict->state != LINK_GOOD)
        return false;
    const struct target *end = &verdict->end;
    if (end->type == TARGET_FILE) {
        if (visit_file(route, next))
            return true;
        look_for_pointer(route);
        return false;
    }
    const struct fault *fault =
        end->type == TARGET_OTHER_SCHEME ? find_fault(route->arena, end->name)
        : end->type == TARGET_OUTSIDE    ? (end->url.rooted ? &not_from_root : &climbs_out)
        : end->type == TARGET_FILE_URL   ? &file_url
        : end->type == TARGET_TOO_LONG   ? &long_url
                                         : &invalid_url;
    if (fault)
        verdict_break(verdict, fault);
    else
        verdict_skip(verdict, SKIP_SCHEME);
    return false;
}
