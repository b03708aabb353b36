#include "check/local.h"

#include "base/percent.h"
#include "check/hosted.h"
#include "check/scheme.h"
#include "site/bare.h"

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
    /* A pattern may leave out the real page that an alias stands for. */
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
    struct anchor_moves moves = anchor_redirects_of_page(&checker->anchor_redirects, &checker->site,
                                                         route->arena, end->mount, end->node);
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

/* Sphinx has read what is in _sources, so that is no pointer; and there is one for each page. */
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
    /* That a page is there is all that a link without a fragment needs. */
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

bool local_visit(struct route *route, struct next_hop *next)
{
    struct verdict *verdict = route->verdict;
    if (hosted_visit(route, next))
        return true;
    if (verdict->state != LINK_GOOD)
        return false;
    switch (verdict->end.type) {
    case TARGET_FILE:
        if (visit_file(route, next))
            return true;
        look_for_pointer(route);
        break;
    case TARGET_OUTSIDE:
        verdict_break(verdict, verdict->end.url.rooted ? &not_from_root : &climbs_out);
        break;
    case TARGET_OTHER_SCHEME:
        scheme_judge(route->arena, verdict->end.name, verdict);
        break;
    case TARGET_FILE_URL:
        verdict_break(verdict, &file_url);
        break;
    case TARGET_TOO_LONG:
        verdict_break(verdict, &long_url);
        break;
    default:
        verdict_break(verdict, &invalid_url);
    }
    return false;
}
