/* Finds the links from current pages to leftover ones. They were judged good with all the other
 * links, so a tree without leftovers pays nothing for this.
 *
 * Only links in the content count. Sphinx does not write an unchanged page anew, so its sidebar
 * may still name the old page; but a clean build mends that by itself. */
#include "audit/auditor.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"

/* Whether a link plainly names a file that is there and is no leftover, as nearly all do that have
 * a leftover's name on a site of many versions. */
static bool names_current_file(struct tree *tree, const struct node *file, struct str path)
{
    struct node *folder = file->parent;
    while (folder->parent && str_take_prefix(&path, "../"))
        folder = folder->parent;
    const struct node *node =
        file->page->base || tree->host_rules ? NULL : tree_find(tree, folder, path);
    const struct page *page = node ? node_page_if_read(node) : NULL;
    return page && !node->is_leftover && !page->refresh;
}

static bool may_name_one(struct auditor *auditor, const struct table *names,
                         const struct node *file, struct str href)
{
    struct str path = str_trim(str_head(href, str_find_any(href, "#?")));
    if (!path.size)
        return false;
    struct str name = percent_decode(&auditor->scratch, page_name(path));
    return (table_find(names, name) || str_in_list(name, ". .. index")) &&
           !names_current_file(auditor->tree, file, path);
}

static void check_link(struct auditor *auditor, struct node *file, const struct ref *ref,
                       uint32_t line)
{
    struct stated_link link = {ref_text(ref), ref->role, file, file, line};
    struct target target;
    struct verdict verdict = auditor_judge(auditor, &link, &target);
    if (!verdict_is(&verdict, KIND_STALE_LINK))
        return;
    struct outcomes *outcomes = auditor->outcomes;
    struct outcome *outcome = outcome_new(&outcomes->arena, &auditor->scratch, ref, file, &target);
    outcome->is_in_page = true;
    outcome_set_verdict(outcome, &outcomes->arena, &verdict);
    array_push(&outcomes->all, outcome);
    outcomes_add_place(outcomes, outcome, link_file_of(auditor->tree, file), line);
}

static void check_page(struct auditor *auditor, const struct table *names, struct node *file)
{
    PAGE_EACH_CONTENT_REF (use, ref_at, file->page)
        if (ref_at->ref->type == REF_LINK &&
            may_name_one(auditor, names, file, ref_text(ref_at->ref)))
            check_link(auditor, file, ref_at->ref, use->line + ref_at->line);
}

/* Sphinx writes a listing anew only when its module changes, but a clean build mends its links. */
static bool is_current(struct auditor *auditor, const struct node *file)
{
    const struct build *build = build_of(auditor->builds, auditor->tree, file->parent);
    return file->page && !file->is_leftover && !build_is_auxiliary_page(build_path(build, file));
}

void audit_stale_links(struct auditor *auditor)
{
    struct table names = {0};
    ARRAY_EACH (file, &auditor->tree->pages)
        if ((*file)->is_leftover)
            table_add(&names, page_name((*file)->path), NULL);
    ARRAY_EACH (file, &auditor->tree->pages)
        if (table_count(&names) && !interrupt_requested() && is_current(auditor, *file))
            check_page(auditor, &names, *file);
    table_free(&names);
}
