/* Sphinx leaves no trace in a page of a toctree entry that names no document. So the copies in
 * _sources are read. That takes time, so it is done only for a snapshot and for --since. */
#include "compare/compare.h"

#include "audit/audit.h"
#include "base/path.h"

/* `folder` is that of the toctree's document. The entry may have its source's suffix. */
static bool is_lost(const struct table *documents, struct arena *arena, struct str folder,
                    struct str entry)
{
    /* Sphinx's own names, a glob, or a template that the project fills in. */
    if (str_in_list(entry, "self genindex modindex search") ||
        str_find_any(entry, "*?[{") < entry.size)
        return false;
    folder = str_take_prefix(&entry, "/") ? STR("") : folder;
    struct str name = path_normalize(arena, path_join(arena, folder, entry));
    return !table_find(documents, name) && !table_find(documents, path_stem(name));
}

static void check_page(struct checker *checker, struct node *file, struct outcomes *outcomes)
{
    SCOPED(arena) arena = {0};
    SCOPED(buffer) bytes = {0};
    struct build *build = checker_build(checker, file);
    const struct table *documents = &build_search_index(build)->documents;
    const struct node *copy = build_source_copy(build, &arena, file);
    if (!copy || !build_lists_page(build, &arena, build_path(build, file)) ||
        tree_read(build->tree, copy, &bytes) != 0 || !str_contains(buffer_str(&bytes), "toctree"))
        return;
    struct str name = str_skip(build_path(build, copy), strlen("_sources/"));
    str_take_suffix(&name, ".txt");
    /* The copy of a.txt has no second suffix. */
    struct source_file *source =
        source_file_new(name, buffer_str(&bytes), reader_for(name) ? reader_for(name) : read_rst);
    ARRAY_EACH (link, &source->links.all)
        if (link->around.in_toctree && link->type == SOURCE_LINK_DOCUMENT &&
            link->around.showing != HIDDEN &&
            is_lost(documents, &arena, path_folder(name), link->value))
            outcomes_add_fault(outcomes, checker,
                               &(struct other_fault){.fault = &fault_unresolved_reference,
                                                     .target.page = link->value,
                                                     .file = link_file_of(checker, file)});
    source_file_free(source);
}

void toctrees_check(struct checker *checker, struct outcomes *outcomes)
{
    ARRAY_EACH (file, &checker_tree(checker)->pages)
        if (checker_wants(checker, KIND_UNRESOLVED_XREF) && (*file)->page)
            check_page(checker, *file, outcomes);
}
