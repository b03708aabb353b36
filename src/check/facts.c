/* Works out a tree's versions, its leftover pages and which of them can be deleted, and the rows of
 * its inventories that lead nowhere. */
#include "check/checker.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"
#include "check/judge.h"

static const struct fault inventory_lacks_page = {KIND_STALE_INVENTORY, 0,
                                                  "the inventory names a page that is not there"};
static const struct fault inventory_lacks_anchor = {
    KIND_STALE_INVENTORY, FAULT_OF_FRAGMENT, "the inventory names an anchor that is not there"};

static bool has_number(struct str name)
{
    return str_find_any(name, "0123456789") < name.size;
}

/* The root comes first, then names such as "stable", and then the numbers from high to low. */
static int compare_versions(const void *left, const void *right)
{
    struct str a = (*(struct version *const *)left)->folder,
               b = (*(struct version *const *)right)->folder;
    int order = COMPARE(str_count(a, '/'), str_count(b, '/'));
    order = order ? order : COMPARE(has_number(a), has_number(b));
    order = order ? order : version_compare(path_parent(b), path_parent(a));
    order = order ? order : str_compare(path_parent(a), path_parent(b));
    order =
        order ? order
              : version_compare(str_skip(b, path_parent(b).size), str_skip(a, path_parent(a).size));
    return order ? order : str_compare(a, b);
}

/* A pattern may name a folder with its last slash or without. A build inside a frozen one is frozen
 * too, unless that is the root, which all others are inside. */
static bool is_frozen(struct checker *checker, const struct node *root)
{
    const struct version *outer = root->parent ? &checker_build(checker, root)->version : NULL;
    struct str folder = root->path;
    return (outer && outer->folder.size && outer->is_frozen) ||
           checker_matches(checker, PATTERNS_FROZEN, folder) ||
           (str_take_suffix(&folder, "/") && checker_matches(checker, PATTERNS_FROZEN, folder));
}

/* The singlehtml builder writes no search index, and gives each document the id "document-NAME". */
static bool find_single_page(struct build *build)
{
    if (build_file(build, SEARCH_INDEX_NAME))
        return false;
    ARRAY_EACH (object, &build_inventory(build)->objects)
        if (str_is(object->role, "std:doc") && str_starts(object->fragment, "document-"))
            return true;
    const struct node *front = build_file(build, "index.html");
    if (front && front->page)
        PAGE_EACH_ID (use, ref_at, front->page)
            if (str_starts(ref_text(ref_at->ref), "document-"))
                return true;
    return false;
}

static void check_object(struct checker *checker, struct arena *scratch, const struct build *build,
                         const struct inventory_object *object)
{
    struct facts *facts = &checker->facts;
    struct str href = inventory_link(scratch, object);
    struct target target;
    struct verdict verdict;
    site_resolve_from(&checker->site, scratch, &checker->site.home, build->root, href, &target);
    judge(checker, scratch, &target, ROLE_PLAIN, ASK_THE_FILES, &verdict);
    if (target.type != TARGET_FILE || (verdict.state == LINK_GOOD && !verdict.fragment_unchecked))
        return;
    const struct fault *fault = verdict_is(&verdict, KIND_MISSING_FILE) ? &inventory_lacks_page
                                : verdict_is(&verdict, KIND_MISSING_ANCHOR)
                                    ? &inventory_lacks_anchor
                                    : NULL;
    /* One row is enough to show each target. */
    struct inventory_gap *gap = table_obtain(
        &facts->inventory_gaps,
        fault == &inventory_lacks_page ? target.name : target_full_name(scratch, &target),
        &facts->arena, struct inventory_gap);
    if (!gap->inventory)
        *gap = (struct inventory_gap){
            fault, arena_copy(&facts->arena, target.name),
            arena_copy(&facts->arena, fragment_decode(scratch, target.fragment)),
            arena_copy(&facts->arena, href), build_file(build, INVENTORY_NAME)};
}

static void find_inventory_gaps(struct checker *checker, struct build *build)
{
    SCOPED(arena) scratch = {0};
    const struct node *node = NULL;
    const char *last_path = NULL;
    build->has_listed_ids = true;
    ARRAY_EACH (object, &build_inventory(build)->objects) {
        /* Nearly every row is good, and can be seen to be without resolving it. */
        if (object->page.data != last_path)
            node = tree_find(build->tree, build->root, page_as_file(&scratch, object->page));
        last_path = object->page.data;
        if (interrupt_requested() ||
            (node && node->page &&
             (!object->fragment.size || page_count_id(node->page, object->fragment))))
            continue;
        build->has_listed_ids &= !object->fragment.size;
        arena_reset(&scratch);
        check_object(checker, &scratch, build, object);
    }
}

/* A node's path in the tree once its symlinks are resolved. Empty if that lies outside. */
static struct str real_path_of(struct arena *arena, const struct tree *tree,
                               const struct node *node)
{
    struct str real = path_real(arena, tree_path(tree, arena, node).data),
               path = str_skip(real, tree->real_folder.size);
    str_take_prefix(&path, "/");
    return path_is_inside(real, tree->real_folder) ? path : STR("");
}

static void find_aliased(struct facts *facts, struct tree *tree, struct node *folder)
{
    TABLE_EACH (entry, &folder->children) {
        const struct node *link = entry->value;
        struct str path = link->is_symlink ? real_path_of(&facts->arena, tree, link) : STR("");
        if (path.size && !str_equal(path_folder(path), folder->path))
            table_add(&facts->aliased,
                      link->type == NODE_FOLDER ? arena_concat(&facts->arena, path, STR("/"))
                                                : path,
                      NULL);
    }
}

static bool is_behind_symlink(const struct node *node)
{
    return node->parent && (node->is_symlink || is_behind_symlink(node->parent));
}

/* Finds the leftovers that other pages still need. */
struct keeper {
    struct checker *checker;
    struct arena arena, scratch;
    node_array staying;
    struct table folders; /* a chunk or a ref -> the folder from which it was last followed */
};

static void keep_page(struct keeper *keeper, struct node *page)
{
    struct tree *tree = checker_tree(keeper->checker);
    if (page && page->type == NODE_FOLDER)
        page = tree_child(tree, page, STR("index.html"));
    if (page && page->is_page && is_behind_symlink(page))
        page = tree_find(tree, tree->root, real_path_of(&keeper->scratch, tree, page));
    if (page && page->can_be_deleted) {
        page->can_be_deleted = false;
        array_push_in(&keeper->arena, &keeper->staying, page);
    }
}

static bool is_first_in(struct keeper *keeper, const void *subject, const struct node *scope)
{
    const struct node **last =
        table_obtain(&keeper->folders, TABLE_KEY(subject), &keeper->arena, const struct node *);
    bool is_first = *last != scope;
    *last = scope;
    return is_first;
}

static void keep_address(struct keeper *keeper, const struct node *base, struct str href,
                         enum ref_role role)
{
    struct checker *checker = keeper->checker;
    struct tree *tree = checker_tree(checker);
    struct arena *scratch = &keeper->scratch;
    struct target target;
    struct verdict verdict;
    arena_reset(scratch);
    site_resolve_from(&checker->site, scratch, &checker->site.home, base, href, &target);
    struct node *end = target.node;
    if (!end && target.type == TARGET_FILE) {
        judge(checker, scratch, &target, role, ASK_AS_PUBLISHED, &verdict);
        end = verdict.end.node;
    }
    /* Without --site-url, a whole URL may lead into the tree from any of its folders on. */
    for (struct str rest = target.url.path; !end && rest.size; str_take_until(&rest, '/'))
        end = tree_find(tree, tree->root, page_as_file(scratch, percent_decode(scratch, rest)));
    keep_page(keeper, end);
}

/* `scope` is what the link is resolved against: the page if it has a <base>, or else its folder. */
static void keep_target(struct keeper *keeper, struct node *page, struct node *scope,
                        const struct ref *ref)
{
    struct tree *tree = checker_tree(keeper->checker);
    struct str href = ref_text(ref), path = str_head(href, str_find_any(href, "#"));
    struct node *end = page->page->base ? NULL
                       : path.size      ? tree_follow_plain(tree, scope, path)
                                        : page;
    keep_page(keeper, end);
    if (!end && is_first_in(keeper, ref, str_starts(href, "https://") ? tree->root : scope))
        keep_address(keeper, page, href, ref->role);
}

/* A leftover with no copy of its source in _sources may have been copied in by hand, so it stays.
 * So does each that a symlink, a host's rule or a staying page leads to, even by a link that is not
 * checked. */
void facts_mark_deletable(struct checker *checker)
{
    if (!checker->facts.leftovers.count)
        return;
    struct keeper keeper = {checker, .folders.arena = &keeper.arena};
    const struct tree *tree = checker_tree(checker);
    ARRAY_EACH (each, &tree->pages) {
        struct node *page = *each;
        const struct build *build = checker_build(checker, page);
        page->can_be_deleted = page->is_leftover && !is_behind_symlink(page) &&
                               (str_starts(build_path(build, page), "_modules/") ||
                                build_source_copy(build, &keeper.scratch, page));
        if (page->page && !page->can_be_deleted)
            array_push_in(&keeper.arena, &keeper.staying, page);
    }
    for (size_t i = 0; tree->host_rules && i < tree->host_rules->all.count; i++)
        if (!tree->host_rules->all.items[i].problem)
            keep_address(&keeper, tree->root, tree->host_rules->all.items[i].to,
                         ROLE_RULE_DESTINATION);
    for (size_t i = 0; i < keeper.staying.count; i++) {
        struct node *page = keeper.staying.items[i],
                    *scope = page->page->base ? page : page->parent;
        keep_page(&keeper, page);
        for (size_t n = 0; n < page->page->use_count; n++) {
            const struct chunk_refs *chunk = page->page->uses[n].chunk_refs;
            size_t count = is_first_in(&keeper, chunk, scope) ? chunk->ref_count : 0;
            for (const struct ref_at *at = chunk->refs_at; at < chunk->refs_at + count; at++)
                if (at->ref->type == REF_LINK)
                    keep_target(&keeper, page, scope, at->ref);
        }
    }
    arena_free(&keeper.scratch);
    arena_free(&keeper.arena);
}

void facts_find(struct checker *checker)
{
    struct tree *tree = checker_tree(checker);
    struct facts *facts = &checker->facts;
    arena_free(&facts->arena);
    *facts = (struct facts){.aliased.arena = &facts->arena, .inventory_gaps.arena = &facts->arena};
    facts->leftovers = leftovers_mark(&facts->arena, tree, &checker->builds);
    ARRAY(struct version *) versions = {0};
    ARRAY_EACH (folder, &tree->folders) {
        struct build *build = build_of(&checker->builds, tree, *folder);
        find_aliased(facts, tree, *folder);
        if (build->root != *folder)
            continue;
        build->is_single_page = find_single_page(build);
        build->version.is_frozen = is_frozen(checker, build->root);
        build->version.pages = 0;
        array_push_in(&facts->arena, &versions, &build->version);
        find_inventory_gaps(checker, build);
    }
    ARRAY_EACH (page, &tree->pages)
        checker_build(checker, *page)->version.pages++;
    array_sort(&versions, compare_versions);
    ARRAY_EACH (version, &versions) {
        (*version)->index = (uint32_t)facts->versions.count;
        array_push_in(&facts->arena, &facts->versions, *version);
    }
}
