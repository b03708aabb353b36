#include "check/facts.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "check/judge.h"
#include "site/page_name.h"
#include "sphinx/build.h"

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

static bool has_document_id(const struct page *page)
{
    PAGE_EACH_REF (use, ref_at, page)
        if (ref_at->ref->type == REF_ID && str_starts(ref_text(ref_at->ref), "document-"))
            return true;
    return false;
}

/* The singlehtml builder writes no search index, and gives each document an anchor "document-NAME".
 */
static bool find_single_page(struct build *build)
{
    if (build_file(build, SEARCH_INDEX_NAME))
        return false;
    ARRAY_EACH (object, &build_inventory(build)->objects)
        if (str_is(object->role, "std:doc") && str_starts(object->fragment, "document-"))
            return true;
    const struct node *front = build_file(build, "index.html");
    return front && front->page && has_document_id(front->page);
}

static void check_object(struct checker *checker, struct arena *scratch, const struct build *build,
                         const struct inventory_object *object)
{
    struct facts *facts = &checker->facts;
    struct str href = inventory_link(scratch, object);
    struct target target;
    struct verdict verdict;
    site_resolve_from(&checker->site, scratch, &checker->site.home, build->root, href, &target);
    judge_in_files(checker, scratch, &target, ROLE_PLAIN, &verdict);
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
    ARRAY_EACH (object, &build_inventory(build)->objects) {
        /* Nearly every row is good, and can be seen to be without resolving it. */
        if (object->page.data != last_path)
            node = tree_find(build->tree, build->root, page_as_file(&scratch, object->page));
        last_path = object->page.data;
        if (interrupt_requested() ||
            (node && node->page &&
             (!object->fragment.size || page_count_id(node->page, object->fragment))))
            continue;
        arena_reset(&scratch);
        check_object(checker, &scratch, build, object);
    }
}

static void find_aliased(struct facts *facts, struct tree *tree, struct node *folder)
{
    TABLE_EACH (entry, &folder->children) {
        const struct node *link = entry->value;
        if (!link->is_symlink || link->leads_outside)
            continue;
        struct str path =
            str_skip(path_real(&facts->arena, tree_path(tree, &facts->arena, link).data),
                     tree->real_folder.size);
        str_take_prefix(&path, "/");
        if (path.size && !str_equal(path_folder(path), folder->path))
            table_add(&facts->aliased,
                      link->type == NODE_FOLDER ? arena_concat(&facts->arena, path, STR("/"))
                                                : path,
                      NULL);
    }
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
