/* Sphinx leaves no trace in a page of a toctree entry whose document is gone. So the copies in
 * _sources are read, but only if the earlier build had a document that the checked one lacks. */
#include "compare/compare.h"

#include "audit/audit.h"
#include "base/path.h"

/* The set of their names, each after the folder of its build. */
static struct table list_gone_documents(const struct snapshot *old, struct checker *checker,
                                        struct arena *arena)
{
    struct tree *tree = checker_tree(checker);
    struct table gone = {.arena = arena};
    TABLE_EACH (entry, &old->pages) {
        const struct old_page *page = entry->value;
        struct node *root = tree_find(tree, tree->root, page->build);
        struct build *build =
            root && page->has_document ? build_of(&checker->builds, tree, root) : NULL;
        if (!build || !table_count(&build_search_index(build)->documents) ||
            build_lists_page(build, arena, str_skip(page->path, page->build.size)))
            continue;
        struct str names[2];
        for (size_t i = build_document_names(page->path, names); i-- > 0;)
            table_add(&gone, names[i], NULL);
    }
    return gone;
}

static void check_page(const struct table *gone, struct checker *checker, struct node *file,
                       struct outcomes *outcomes)
{
    SCOPED(arena) arena = {0};
    const struct build *build = checker_build(checker, file);
    const struct node *copy = build_source_copy(build, &arena, file);
    struct str name = copy ? str_skip(build_path(build, copy), strlen("_sources/")) : STR("");
    str_take_suffix(&name, ".txt");
    /* The copy of a.txt has no second suffix. */
    source_reader *read = reader_for(name) ? reader_for(name) : read_rst;
    struct source_file *source =
        copy ? source_file_load(tree_path(build->tree, &arena, copy), read) : NULL;
    for (size_t i = 0; source && i < source->links.all.count; i++) {
        const struct source_link *link = &source->links.all.items[i];
        if (!link->around.in_toctree || link->around.showing == HIDDEN)
            continue;
        struct str entry = link->value,
                   folder = str_take_prefix(&entry, "/") ? STR("") : path_folder(name);
        entry = reader_for(entry) ? path_stem(entry) : entry;
        if (table_find(gone,
                       arena_concat(&arena, build->root->path,
                                    path_normalize(&arena, path_join(&arena, folder, entry)))))
            outcomes_add_fault(outcomes, checker,
                               &(struct other_fault){.fault = &fault_unresolved_reference,
                                                     .target.page = link->value,
                                                     .file = link_file_of(checker, file)});
    }
    source_file_free(source);
}

void toctrees_check(const struct snapshot *old, struct checker *checker, struct outcomes *outcomes)
{
    SCOPED(arena) arena = {0};
    struct table gone = list_gone_documents(old, checker, &arena);
    ARRAY_EACH (file, &checker_tree(checker)->pages)
        if (table_count(&gone) && (*file)->page && !(*file)->is_leftover)
            check_page(&gone, checker, *file, outcomes);
}
