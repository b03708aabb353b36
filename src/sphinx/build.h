/* The Sphinx builds in a tree. A site with several versions has one in each version's folder, with
 * its own inventory and sources. A set belongs to one thread at a time. */
#ifndef SPHINX_BUILD_H
#define SPHINX_BUILD_H

#include "site/tree.h"
#include "sphinx/inventory.h"
#include "sphinx/search_index.h"

struct build {
    struct builds *set;
    struct tree *tree;
    struct node *root;
    bool has_sources; /* a _sources folder */
    bool search_index_is_read, builder_is_known;
    bool is_single_page;
    const struct inventory *inventory; /* NULL until it is read */
    struct search_index search_index;
};

/* A zeroed set is empty. It may hold the builds of several trees. */
struct builds {
    struct arena arena;
    struct table by_folder;   /* a folder's address -> the build that it belongs to */
    struct table inventories; /* a file's bytes -> struct inventory, which equal files share */
};

void builds_free(struct builds *builds);

/* Whether a folder has one of the files that Sphinx writes at the root of a build. */
bool build_has_own_files(struct tree *tree, struct node *folder);
/* Reads the search index of each build in a walked tree, and its inventory if asked, ahead of need.
 */
void builds_read_lists(struct builds *builds, struct tree *tree, bool reads_inventories);

/* The build that a folder belongs to: the nearest one above it, or else the whole tree. */
struct build *build_of(struct builds *builds, struct tree *tree, struct node *folder);

/* A file in the build's root, or NULL. */
struct node *build_file(const struct build *build, const char *name);
/* Empty if there is none, or if it is damaged; that gives one warning. */
const struct inventory *build_inventory(struct build *build);

/* Whether the singlehtml builder made it. The tree's pages must have been read. */
bool build_is_single_page(struct build *build);

/* A page's path from its build's root. */
struct str build_path(const struct build *build, const struct node *file);
/* Whether a page, given by its path in its build, is one that no source file makes: an index, a
 * source listing or a copied file. */
bool build_is_auxiliary_page(struct str path);
/* The names that a page's document may have: as the html builder and as dirhtml would write it.
 * Returns how many. */
size_t build_document_names(struct str path, struct str names[2]);

/* The copy in _sources of the document that made a page, if it has a usual suffix; or NULL. */
struct node *build_source_copy(const struct build *build, struct arena *arena,
                               const struct node *file);

/* Empty if there is none. */
const struct search_index *build_search_index(struct build *build);

#endif
