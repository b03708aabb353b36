#include "audit/audit.h"

#include "audit/auditor.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/percent.h"
#include "html/excerpts.h"

enum {
    MOST_CANONICALS = 8 /* that are tried, since a build has them wrong on all pages or on none */
};

static const struct fault leftover_page = {
    KIND_STALE_PAGE, 0, "no current document makes this page; an earlier build may have left it"};
const struct fault fault_unresolved_reference = {KIND_UNRESOLVED_XREF, 0,
                                                 "Sphinx found nothing to link this reference to"};
static const struct fault no_nojekyll = {KIND_NEEDS_NOJEKYLL, 0,
                                         "without .nojekyll at the root, GitHub Pages hides this "
                                         "folder (sphinx.ext.githubpages adds it)"};

/* Reports a file that should not be there. No link is at fault, so the place gets no node, and is
 * not traced to a source. */
static void report_file(struct auditor *auditor, const struct fault *fault, struct node *node)
{
    struct link_file file = link_file_of(auditor->checker, node);
    str_take_suffix(&file.path, "/");
    file.path = arena_copy(&auditor->outcomes->arena, file.path);
    file.node = NULL;
    outcomes_add_fault(
        auditor->outcomes, auditor->checker,
        &(struct other_fault){.fault = fault, .target.page = file.path, .file = file});
}

static void audit_stale_pages(struct auditor *auditor, struct build *build)
{
    if (!table_count(&build_search_index(build)->documents)) {
        auditor->outcomes->was_sought[KIND_STALE_PAGE] &= !build_file(build, "_static");
        if (build_file(build, "_static"))
            log_warning("cannot look for stale pages in %s: it has no searchindex.js that lists "
                        "its documents",
                        tree_path(auditor->tree, &auditor->scratch, build->root).data);
        return;
    }
    ARRAY_EACH (each, &auditor->tree->pages) {
        struct node *file = *each;
        if (!file->page || !(file->page->traits & PAGE_IS_GENERATED) || file->page->refresh ||
            checker_build(auditor->checker, file) != build)
            continue;
        struct str path = build_path(build, file);
        if (file->is_leftover ||
            (!build_is_auxiliary_page(path) && !build_lists_page(build, &auditor->scratch, path)))
            report_file(auditor, &leftover_page, file);
    }
}

/* :term:`!word` asks for no link, and only the source tells it from a reference that failed. */
static bool is_meant_as_text(struct auditor *auditor, const struct node *file, struct str text)
{
    struct arena *scratch = &auditor->scratch;
    const struct node *copy =
        build_source_copy(checker_build(auditor->checker, file), scratch, file);
    SCOPED(buffer) source = {0};
    if (!copy || tree_read(auditor->tree, copy, &source) != 0)
        return false;
    struct str all = buffer_str(&source), wanted = arena_format(scratch, "`!%.*s`", STR_ARG(text));
    for (size_t at = 1; (at += str_find_str(str_skip(all, at), wanted)) < all.size; at++)
        if (str_in_list(role_ending(str_head(all, at - 1)), MUST_LINK_ROLES " download"))
            return true;
    return false;
}

static void audit_references(struct auditor *auditor, struct node *file)
{
    bool wants_all = auditor->checker->rules->kind_has_severity[KIND_UNRESOLVED_XREF];
    if (!wants_all && !excerpts_show_lost_link(file->page->excerpts))
        return;
    arena_reset(&auditor->scratch);
    unresolved_array found = page_reader_unresolved(auditor->reader, &auditor->scratch, file);
    ARRAY_EACH (each, &found)
        if (each->markup->must_link ? !is_meant_as_text(auditor, file, each->text) : wants_all)
            auditor_blame(auditor, file,
                          (struct other_fault){.fault = &fault_unresolved_reference,
                                               .target.page = each->text,
                                               .line = each->markup->line});
}

/* The checks of the files that list pages or direct readers to them. */
static void audit_lists(struct auditor *auditor)
{
    const struct checker *checker = auditor->checker;
    ARRAY_EACH (folder, &auditor->tree->folders) {
        struct build *build = build_of(&auditor->checker->builds, auditor->tree, *folder);
        if (build->root != *folder)
            continue;
        const struct node *inventory = build_file(build, INVENTORY_NAME);
        if (inventory && build_inventory(build)->objects.count)
            auditor_note_read(auditor, inventory);
        else if (inventory)
            array_push(&auditor->outcomes->unread, inventory->path);
        if (checker_wants(checker, KIND_STALE_PAGE))
            audit_stale_pages(auditor, build);
        /* GitHub Pages looks for .nojekyll only at the site's root, and not in each build. */
        if (checker_wants(checker, KIND_NEEDS_NOJEKYLL) && build_file(build, "_static") &&
            !tree_child(auditor->tree, auditor->tree->root, STR(".nojekyll")))
            report_file(auditor, &no_nojekyll, build_file(build, "_static"));
        if (checker_wants(checker, KIND_BROKEN_METADATA)) {
            audit_sitemap(auditor, build);
            audit_search(auditor, build);
        }
    }
    TABLE_EACH (entry, &checker->facts.inventory_gaps) {
        const struct inventory_gap *gap = entry->value;
        if (checker_wants(checker, KIND_STALE_INVENTORY))
            auditor_blame(auditor, gap->inventory,
                          (struct other_fault){.fault = gap->fault,
                                               .target = {gap->page, gap->id},
                                               .href = gap->href});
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
    audit_link_text(auditor);
    ARRAY_EACH (file, &auditor->tree->pages)
        if (checker_wants(auditor->checker, KIND_UNRESOLVED_XREF) && (*file)->page &&
            !interrupt_requested())
            audit_references(auditor, *file);
}

/* The lists stay on the main thread, since a version switcher's may have to be fetched. */
static void audit_share(void *context, size_t share)
{
    struct auditor *auditor = (struct auditor *)context + share;
    if (share == 0)
        audit_lists(auditor);
    else
        audit_contents(auditor);
    page_reader_free(auditor->reader);
    arena_free(&auditor->scratch);
}

void audit_site(struct checker *checker, const struct table *unchanged, struct outcomes *outcomes)
{
    static const enum kind audited[] = {KIND_STALE_INVENTORY, KIND_STALE_PAGE, KIND_NEEDS_NOJEKYLL,
                                        KIND_UNRESOLVED_XREF, KIND_STALE_LINK, KIND_BROKEN_METADATA,
                                        KIND_LINK_AS_TEXT};
    for (size_t i = 0; i < COUNT_OF(audited); i++)
        outcomes->was_sought[audited[i]] = checker_wants(checker, audited[i]);
    struct tree *tree = checker_tree(checker);
    struct outcomes of_contents = {.keeps_unchecked = outcomes->keeps_unchecked};
    struct auditor auditors[] = {
        {checker, unchanged, outcomes, tree, NULL, {0}},
        {checker, unchanged, &of_contents, tree, page_reader_new(tree), {0}}};
    parallel_run(COUNT_OF(auditors), checker->jobs, audit_share, auditors);
    outcomes_merge(outcomes, &of_contents);
}

bool audit_is_out_of_date(struct checker *checker, const char *source_folder)
{
    struct tree *tree = checker_tree(checker);
    const struct build *build = build_of(&checker->builds, tree, tree->root);
    SCOPED(arena) scratch = {0};
    SCOPED(buffer) built = {0}, written = {0};
    ARRAY_EACH (file, &tree->pages) {
        arena_reset(&scratch);
        const struct node *copy =
            (*file)->is_leftover ? NULL : build_source_copy(build, &scratch, *file);
        if (!copy)
            continue;
        struct str name = str_skip(copy->path, strlen("_sources/"));
        if (str_in_list(path_extension(path_stem(name)), ".rst .md .ipynb"))
            str_take_suffix(&name, ".txt");
        /* A source that is absent may be one that the build generates. */
        const char *path = path_join(&scratch, str_from(source_folder), name).data;
        if (file_is_regular(path) && file_read(path, &written) == 0 &&
            tree_read(tree, copy, &built) == 0 &&
            !str_equal(buffer_str(&written), buffer_str(&built))) {
            log_warning("the build is out of date: %s has changed since; build again", path);
            return true;
        }
    }
    return false;
}

/* The dirhtml builder writes a/index.html, and some versions name a.html as its canonical address.
 * If a page has that fault, this says so and gives true. */
static bool note_wrong_canonical(const struct node *file)
{
    SCOPED(arena) arena = {0};
    struct str document = file->path;
    if (!file->page || file->page->refresh || !str_take_suffix(&document, "/index.html"))
        return false;
    struct str wrong =
        arena_concat(&arena, percent_encode(&arena, document, PERCENT_FILE_NAME), STR(".html"));
    PAGE_EACH_REF (use, ref_at, file->page) {
        if (ref_at->ref->role != ROLE_CANONICAL)
            continue;
        struct str site = ref_text(ref_at->ref);
        struct url url;
        if (!str_take_suffix(&site, wrong.data) || !str_ends(site, "/") ||
            !url_parse_web(&arena, site, &url))
            return false;
        log_note("the canonical link of %s ends in .html, which this build does not write; "
                 "--site-url %.*s checks such links",
                 file->path.data, STR_ARG(site));
        return true;
    }
    return false;
}

static void note_rules(const struct host_rules *rules)
{
    const struct host_rule *first = NULL;
    size_t count = 0;
    ARRAY_EACH (rule, &rules->all)
        if (!rule->problem && !host_rules_is_certain(rules, rule))
            first = count++ ? first : rule;
    if (first)
        log_note("%zu of the rules in " HOST_RULES_NAME " cannot be judged offline, the first on "
                 "line %u: they depend on the reader, the query or the host's name",
                 count, (unsigned)first->line);
}

void audit_log_notes(const struct checker *checker, const struct outcomes *outcomes)
{
    struct tree *tree = checker_tree(checker);
    bool has_frozen = false;
    ARRAY_EACH (version, &checker->facts.versions)
        has_frozen |= (*version)->is_frozen;
    if (checker->rules->patterns[PATTERNS_FROZEN].count && !has_frozen)
        log_warning("--frozen matches no build; a build is a folder with objects.inv, "
                    "searchindex.js or _sources, and is named from the root of the tree");
    if (tree->host_rules)
        note_rules(tree->host_rules);
    if (url_is_web(&checker->site.home.prefix))
        return;
    for (size_t i = 0, tried = 0; i < tree->pages.count && tried < MOST_CANONICALS &&
                                  !note_wrong_canonical(tree->pages.items[i]);
         i++)
        tried += page_is_index(tree->pages.items[i]->path);
    size_t count = table_count(&outcomes->stats.skipped[SKIP_NO_SITE_URL]);
    if (count)
        log_note("--site-url would check %zu more of the addresses in the sitemap, the version "
                 "switcher or the redirect rules",
                 count);
}
