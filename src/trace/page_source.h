/* Finds the source file of a page, and reads it with all that it includes. */
#ifndef TRACE_PAGE_SOURCE_H
#define TRACE_PAGE_SOURCE_H

#include "sphinx/build.h"
#include "trace/project_files.h"

struct page_source {
    struct source_file *file; /* NULL if the page has none */
    struct str document;      /* its name, as Sphinx has it */
    struct str name;          /* the file's path from the source folder */
    struct str folder;        /* the source folder; empty for a copy */
    struct uses uses;
    struct arena arena;

    bool is_copy;          /* in _sources */
    bool has_changed;      /* it differs from the copy there */
    bool is_ignored;       /* not one of the project's files, and so never named */
    bool is_script;        /* the gallery script from which the page's source is made */
    bool is_of_project;    /* otherwise there is no project, or the page is of another version */
    bool has_generated;    /* it pulls in docstrings or the like */
    bool has_unknown_text; /* some or all of the page is from a document that was not found */
};

void page_source_read(struct page_source *source, const struct build *build,
                      const struct node *page, struct project_files *files);
void page_source_free(struct page_source *source);

/* Whether the file was generated or copied, so that its links were written elsewhere. */
static inline bool page_source_is_derived(const struct page_source *source)
{
    return source->file && (source->is_copy || source->is_ignored || source->file->is_generated);
}

#endif
