#include "audit/audit.h"

#include "audit/auditor.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/path.h"
#include "check/judge.h"
#include "html/xref.h"
#include "sphinx/leftovers.h"

static const struct fault inventory_lacks_page = {KIND_STALE_INVENTORY, 0,
                                                  "the inventory names a page that is not there"};
static const struct fault inventory_lacks_anchor = {
    KIND_STALE_INVENTORY, FAULT_OF_FRAGMENT, "the inventory names an anchor that is not there"};
static const struct fault leftover_page = {
    KIND_STALE_PAGE, 0, "no current document makes this page; an earlier build may have left it"};
static const struct fault unresolved_reference = {KIND_UNRESOLVED_XREF, 0,
                                                  "Sphinx found nothing to link this reference to"};
static const struct fault no_nojekyll = {KIND_NEEDS_NOJEKYLL, 0,
                                         "without .nojekyll at the root, GitHub Pages hides this "
                                         "folder (sphinx.ext.githubpages adds it)"};

/* `seen` has the targets that were reported, since one row is enough to show each. */
static void check_object(struct auditor *auditor, const struct build *build, struct table *seen,
                         const struct inventory_object *object)
{
    struct arena *scratch = &auditor->scratch;
    const struct site *site = &auditor->checker->site;
    struct str href = inventory_link(scratch, object);
    struct target target;
    struct verdict verdict;
    site_resolve_from(site, scratch, &site->home, build->root, href, &target);
    if (target.type != TARGET_FILE)
        return;
    judge_in_files(auditor->checker, scratch, &target, ROLE_PLAIN, &verdict);
    const struct fault *fault = verdict_is(&verdict, KIND_MISSING_FILE) ? &inventory_lacks_page
                                : verdict_is(&verdict, KIND_MISSING_ANCHOR)
                                    ? &inventory_lacks_anchor
                                    : NULL;
    struct str name =
        fault == &inventory_lacks_page ? target.name : target_full_name(scratch, &target);
    if ((verdict.state == LINK_GOOD && !verdict.fragment_unchecked) ||
        !table_add(seen, name, &auditor->outcomes->arena))
        return;
    outcomes_add_fault(auditor->outcomes, auditor->checker,
                       &(struct other_fault){
                           .fault = fault,
                           .target = {target.name, fragment_decode(scratch, target.fragment)},
                           .href = href,
                           .file = link_file_of(auditor->tree, build_file(build, INVENTORY_NAME)),
                       });
}

static void audit_inventory(struct auditor *auditor, struct build *build)
{
    const struct node *file = build_file(build, INVENTORY_NAME), *node = NULL;
    const struct inventory *inventory = build_inventory(build);
    if (file && !inventory->objects.count)
        array_push(&auditor->outcomes->unread, file->path);
    else if (file)
        auditor_note_read(auditor, file);
    struct table seen = {0};
    const char *last_path = NULL;
    ARRAY_EACH (object, &inventory->objects) {
        /* Nearly every row is good, and can be seen to be without resolving it. */
        if (object->page.data != last_path)
            node = tree_find(auditor->tree, build->root, object->page);
        last_path = object->page.data;
        const struct page *page = node ? node_page_if_read(node) : NULL;
        if (interrupt_requested() ||
            (page && (!object->fragment.size || page_count_id(page, object->fragment))))
            continue;
        arena_reset(&auditor->scratch);
        check_object(auditor, build, &seen, object);
    }
    table_free(&seen);
}

static void report_file(struct auditor *auditor, const struct fault *fault, struct str path)
{
    outcomes_add_fault(
        auditor->outcomes, auditor->checker,
        &(struct other_fault){.fault = fault,
                              .target.page = path,
                              .file = {.folder = auditor->tree->folder, .path = path}});
}

static bool is_listed(const struct table *documents, struct str path)
{
    struct str names[2];
    size_t count = build_document_names(path, names);
    return table_find(documents, names[0]) || table_find(documents, names[count - 1]);
}

static void audit_stale_pages(struct auditor *auditor, struct build *build)
{
    const struct table *documents = &build_search_index(build)->documents;
    if (!table_count(documents)) {
        auditor->outcomes->was_sought[KIND_STALE_PAGE] &= !build_file(build, "_static");
        if (build_file(build, "_static"))
            log_warning("cannot look for stale pages in %s: it has no searchindex.js that lists "
                        "its documents",
                        tree_path(auditor->tree, &auditor->scratch, build->root).data);
        return;
    }
    ARRAY_EACH (each, &auditor->tree->pages) {
        const struct node *file = *each;
        if (!file->page || !(file->page->traits & PAGE_IS_GENERATED) || file->page->refresh ||
            build_of(auditor->builds, auditor->tree, file->parent) != build)
            continue;
        struct str path = build_path(build, file);
        if (file->is_leftover || (!build_is_auxiliary_page(path) && !is_listed(documents, path)))
            report_file(auditor, &leftover_page, file->path);
    }
}

static void audit_references(struct auditor *auditor, struct node *file, struct buffer *bytes)
{
    if (!file->page || interrupt_requested() || tree_read(auditor->tree, file, bytes) != 0)
        return;
    arena_reset(&auditor->scratch);
    const struct page *references = xref_read(&auditor->scratch, buffer_str(bytes));
    PAGE_EACH_REF (use, ref_at, references) {
        struct str text = ref_text(ref_at->ref);
        if (text.size && page_is_content(references, ref_at))
            outcomes_add_fault(auditor->outcomes, auditor->checker,
                               &(struct other_fault){.fault = &unresolved_reference,
                                                     .target.page = text,
                                                     .file = link_file_of(auditor->tree, file),
                                                     .line = use->line + ref_at->line});
    }
}

/* GitHub Pages looks for .nojekyll at the root of the site, however many builds lie below. */
static void audit_nojekyll(struct auditor *auditor, const struct build *build)
{
    if (build_file(build, "_static") &&
        !tree_child(auditor->tree, auditor->tree->root, STR(".nojekyll")))
        report_file(auditor, &no_nojekyll,
                    arena_concat(&auditor->outcomes->arena, build->root->path, STR("_static")));
}

/* The checks of the files that list pages or direct readers to them. */
static void audit_lists(struct auditor *auditor)
{
    const struct checker *checker = auditor->checker;
    ARRAY_EACH (folder, &auditor->tree->folders) {
        struct build *build = build_of(auditor->builds, auditor->tree, *folder);
        if (build->root != *folder)
            continue;
        if (checker_wants(checker, KIND_STALE_INVENTORY))
            audit_inventory(auditor, build);
        if (checker_wants(checker, KIND_STALE_PAGE))
            audit_stale_pages(auditor, build);
        if (checker_wants(checker, KIND_NEEDS_NOJEKYLL))
            audit_nojekyll(auditor, build);
        if (checker_wants(checker, KIND_BROKEN_METADATA)) {
            audit_sitemap(auditor, build);
            audit_search_index(auditor, build);
        }
    }
    if (checker_wants(checker, KIND_BROKEN_METADATA)) {
        audit_switchers(auditor);
        audit_host_rules(auditor);
        audit_error_pages(auditor);
    }
}

/* The checks of what the pages say. Their outcomes are merged, which leaves out `audited` and
 * `was_sought`. */
static void audit_contents(struct auditor *auditor)
{
    if (checker_wants(auditor->checker, KIND_STALE_LINK))
        audit_stale_links(auditor);
    if (checker_wants(auditor->checker, KIND_LINK_AS_TEXT))
        audit_link_text(auditor);
    if (checker_wants(auditor->checker, KIND_UNRESOLVED_XREF)) {
        struct buffer bytes = {0};
        ARRAY_EACH (file, &auditor->tree->pages)
            audit_references(auditor, *file, &bytes);
        buffer_free(&bytes);
    }
}

/* The lists stay on the main thread, since a version switcher's may have to be fetched. */
static void audit_share(void *context, size_t share)
{
    struct auditor *auditor = (struct auditor *)context + share;
    if (share == 0)
        audit_lists(auditor);
    else
        audit_contents(auditor);
    arena_free(&auditor->scratch);
}

void audit_site(struct checker *checker, struct builds *builds, const struct table *unchanged,
                struct outcomes *outcomes)
{
    static const enum kind audited[] = {KIND_STALE_INVENTORY, KIND_STALE_PAGE, KIND_NEEDS_NOJEKYLL,
                                        KIND_UNRESOLVED_XREF, KIND_STALE_LINK, KIND_BROKEN_METADATA,
                                        KIND_LINK_AS_TEXT};
    for (size_t i = 0; i < COUNT_OF(audited); i++)
        outcomes->was_sought[audited[i]] = checker_wants(checker, audited[i]);
    struct tree *tree = checker_tree(checker);
    outcomes->leftovers = leftovers_mark(tree, builds);

    struct builds own_builds = {0};
    struct outcomes of_contents = outcomes_new(outcomes->keeps_unchecked);
    struct auditor auditors[] = {{checker, builds, unchanged, outcomes, tree, {0}},
                                 {checker, &own_builds, unchanged, &of_contents, tree, {0}}};
    parallel_run(COUNT_OF(auditors), checker->jobs, audit_share, auditors);
    builds_free(&own_builds);
    outcomes_merge(outcomes, &of_contents);
    audit_versions(auditors);
}
