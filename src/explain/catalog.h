/* What one Sphinx build has and where, indexed for finding things that have moved. A local build
 * is read from its files, a remote one from its inventory. Each index is made on first use.
 * Paths and ids are decoded, and paths are from the build's root. For the main thread. */
#ifndef EXPLAIN_CATALOG_H
#define EXPLAIN_CATALOG_H

#include "explain/spelling.h"
#include "sphinx/build.h"

struct place {
    struct str page, id;
    bool is_listed;      /* in the inventory */
    bool is_ambiguous;   /* other pages have the id too, and the inventory does not choose */
    struct place *other; /* the next page with the id */
};

/* One of the places that share a key. */
struct choice {
    const struct place *place;
    const struct choice *next;
};

struct catalog {
    struct builds *builds;
    struct build *build;        /* of a local one */
    struct inventory inventory; /* of a remote one */

    struct arena arena;
    bool has_files, has_ids, has_names;
    node_array pages;
    struct spelling paths;
    struct table by_file_name, by_hash, by_id, by_name, by_object;
};

void catalog_free(struct catalog *catalog);

/* The place that has an id in its content. The inventory's word counts before that of other pages.
 */
const struct place *catalog_find_id(struct catalog *catalog, struct str id);
/* The overloads of a qualified C++ name. */
const struct choice *catalog_find_name(struct catalog *catalog, struct str name);
/* The pages whose name ends in a Doxygen hash. */
const struct choice *catalog_find_hash(struct catalog *catalog, struct str hash);
/* The files with the same name as `path`; for an index.html, in a folder of the same name too. */
const struct choice *catalog_find_file_name(struct catalog *catalog, struct str path);
/* Where the inventory has an object of the same role and name. */
const struct inventory_object *catalog_find_object(struct catalog *catalog,
                                                   const struct inventory_object *object);
struct spelling *catalog_paths(struct catalog *catalog);

#endif
