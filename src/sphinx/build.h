/* The Sphinx builds in a tree. A site with several versions has one in each version's folder, with
 * its own inventory and sources. Any thread may ask for a build. The lists of those in the checked
 * tree are read ahead, and the others only by the main thread. */
#ifndef SPHINX_BUILD_H
#define SPHINX_BUILD_H

#include "site/tree.h"
#include "sphinx/inventory.h"

/* A build as one of the checked site's versions, which check/facts.c works out. */
struct version {
    struct str folder; /* from the tree's root, with a slash at its end; "" for the root itself */
    uint32_t index;    /* in the list of all, which starts with the newest */
    size_t pages;
    bool is_build;  /* false for a root that only holds the versions */
    bool is_frozen; /* by --frozen */
};

#define SEARCH_INDEX_NAME "searchindex.js"

/* What that script says, besides the index itself. */
struct search_index {
    bool is_read;
    struct arena arena;
    struct table documents; /* their names; none before Sphinx 1.5, or if the file is damaged */
    const char *damage;     /* why a browser cannot use the file, or NULL */
};

struct build {
    struct builds *set;
    struct tree *tree;
    struct node *root;
    bool has_sources;    /* a _sources folder */
    bool is_single_page; /* the singlehtml builder made it; known only in the checked tree */
    bool has_listed_ids; /* each id in its inventory is known to be on its page */
    struct version version;
    const struct inventory *inventory; /* NULL until it is read */
    struct search_index search_index;
};

/* It may hold the builds of several trees. */
struct builds {
    pthread_mutex_t lock;
    struct arena arena;
    struct table by_folder;   /* a folder's address -> the build that it belongs to */
    struct table inventories; /* a file's bytes -> struct inventory, which equal files share */
};

void builds_init(struct builds *builds);
void builds_free(struct builds *builds);

/* Reads the search index and the inventory of each build in a walked tree. */
void builds_read_lists(struct builds *builds, struct tree *tree);

/* The build that a folder belongs to: the nearest one above it, or else the whole tree. */
struct build *build_of(struct builds *builds, struct tree *tree, struct node *folder);

/* A file in the build's root, or NULL. */
struct node *build_file(const struct build *build, const char *name);
/* Empty if there is none, or if it is damaged; that gives one warning. */
const struct inventory *build_inventory(struct build *build);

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
/* Whether that index, once it is read, has the document that makes a page. */
bool build_lists_page(const struct build *build, struct arena *arena, struct str path);

/* Sphinx never deletes the page of a renamed or removed document. This sets `is_leftover` on each
 * page that surely came from a document or a module which is gone, and gives those in order. The
 * tree's pages must have been read. For the main thread. */
node_array leftovers_mark(struct arena *arena, struct tree *tree, struct builds *builds);

#endif
