/* searchindex.js: the script that holds a build's search index, and lists its documents. */
#ifndef SPHINX_SEARCH_INDEX_H
#define SPHINX_SEARCH_INDEX_H

#include "site/tree.h"

#define SEARCH_INDEX_NAME "searchindex.js"

/* A zeroed one is empty. */
struct search_index {
    struct arena arena;
    struct table documents; /* their names; none before Sphinx 1.5, or if the file is damaged */
    const char *damage;     /* why a browser cannot use the file, or NULL */
};

/* The file may have many megabytes, so as a rule only its start and its end are read. */
void search_index_read(struct search_index *index, struct tree *tree, const struct node *file);
void search_index_free(struct search_index *index);

#endif
