/* What one Sphinx build has and where, indexed for finding things that have moved. A local build
 * is read from its files, a remote one from its inventory. Each index is made on first use.
 * Paths and ids are decoded, and paths are from the build's root. For the main thread. */
#ifndef SPHINX_BUILD_INDEX_H
#define SPHINX_BUILD_INDEX_H

#include "base/path.h"
#include "base/spelling.h"
#include "sphinx/build.h"
#include "sphinx/symbol.h"

struct place {
    struct str page, id;
    const struct inventory_object *object; /* its row of the inventory, or NULL */
    bool is_listed;                        /* in the inventory */
    bool is_object;      /* listed as a function, an option or the like, and not as a label */
    bool is_ambiguous;   /* other pages have the id too, and the inventory does not choose */
    struct place *other; /* the next page with the id */
    const struct symbol *symbol; /* set by build_index_find_symbols() */
};

/* Whether it is a label. Any project may have given that name to something else. */
static inline bool place_is_label(const struct place *place)
{
    return place->object && str_is(place->object->role, "std:label");
}

/* The places that share a key. */
struct place_list {
    const struct place *place;
    const struct place_list *next;
};

/* What a place may be looked up by. Letter case and punctuation do not count. */
enum name_type {
    NAME_DOCUMENT, /* "a/b" of a/b.html, a/b/ and a/b/index.html */
    NAME_PAGE,     /* "b" of those */
    NAME_WORD,     /* "a" and "b" of a-b.html and a_b.html */
    NAME_LABEL,
    NAME_TITLE, /* of a document or a label */
    NAME_TYPE_COUNT
};

struct build_index {
    struct build *build;        /* of a local one */
    struct inventory inventory; /* of a remote one */

    struct arena arena;
    bool has_files, has_ids, has_symbols;
    bool has_words[NAME_TYPE_COUNT]; /* the names of that type are in by_words */
    node_array pages;
    struct spelling paths;
    struct table by_file_name, by_id, by_symbol, by_object, by_words, by_page, folders;
    struct buffer key;
    bool has_page_outside_folder, lists_folders;
};

/* The words of a name or a path are parted by slashes, dashes and underscores. */
struct str name_take_word(struct str *name);
bool name_has_word(struct str name, struct str word);

void build_index_free(struct build_index *index);

/* The page that has an id in its content. If several do, the one that the inventory names. */
const struct place *build_index_find_id(struct build_index *index, struct str id);
/* The files of that name, other than pages; or the pages whose name ends in that Doxygen hash. */
const struct place_list *build_index_find_files(struct build_index *index, struct str name);
/* The ids, and the pages of Exhale and Doxygen, whose symbol's name ends in these whole parts.
 * Letter case and inner underscores do not count, so GetSize finds get_size. */
const struct place_list *build_index_find_symbols(struct build_index *index, struct str last_parts);
/* The places that have a name. */
const struct place_list *build_index_find_named(struct build_index *index, enum name_type type,
                                                struct str name);
/* What the inventory lists on a page, in any spelling of its path. They are in its order. */
const struct place_list *build_index_find_listed(struct build_index *index, struct str path);
/* Where the inventory has what another had under the same role and name, or NULL. `former` may be
 * NULL. C++ overloads share their names, and so are not followed. */
const struct inventory_object *build_index_follow(struct build_index *index,
                                                  const struct inventory_object *former);
const struct place *build_index_place_of(const struct build_index *index, struct arena *arena,
                                         const struct inventory_object *object);
/* The row of the inventory for a page, or for an id on it; or NULL. */
const struct inventory_object *build_index_object_at(struct build_index *index, struct str page,
                                                     struct str id);
struct spelling *build_index_paths(struct build_index *index);
/* Whether a remote build has a page in or below a folder, which ends in a slash. */
bool build_index_has_folder(struct build_index *index, struct str folder);
/* Whether pages are linked to as folders, as with the dirhtml builder. */
bool build_index_links_to_folders(struct build_index *index);

#endif
