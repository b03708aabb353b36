/* The C or C++ entity that a link is about, from its fragment or from its page's file name.
 * It knows the ids of Sphinx, Breathe and Doxygen, and the file names of Exhale and Doxygen. */
#ifndef SPHINX_SYMBOL_H
#define SPHINX_SYMBOL_H

#include "base/arena.h"

struct symbol {
    struct str name; /* qualified; empty if only the scope is known */
    struct str scope;
    struct str hash;           /* Doxygen's, for a member; it outlives a renaming of the page */
    struct str specialization; /* stands for its template arguments; empty if it has none */
    bool is_sure; /* otherwise the text may only look like a symbol, as class_list.html does */
};

struct symbol symbol_from_id(struct arena *arena, struct str id);
struct symbol symbol_from_page(struct arena *arena, struct str path);
/* The name to show for a link, or "". */
struct str symbol_of_link(struct arena *arena, struct str path, struct str id);

/* "a::b" of "a::b::f", or "". */
struct str symbol_scope(struct str name);
/* Doxygen's hash at the end of an id or of a file's stem, or "". */
struct str symbol_hash(struct str text);
/* Whether an id is one that Docutils, Sphinx or an extension numbers as it goes, such as "id3". */
bool symbol_id_is_generated(struct str id);
/* Whether an id is made of a title that unrelated pages have in common. */
bool symbol_id_is_commonplace(struct str id);

/* Whether an id is one that Sphinx's C++ domain gives to entities: _CPPv2... to _CPPv4... */
static inline bool cpp_id_is_mangled(struct str id)
{
    return str_starts(id, "_CPPv") && str_at(id, 5) >= '2' && str_at(id, 5) <= '4';
}

struct cpp_name {
    struct str name; /* qualified, without template arguments or parameters; empty if not decoded */
    struct str specialization; /* the name as it is mangled, if it has template arguments */
    bool is_function;
};

struct cpp_name cpp_id_decode(struct arena *arena, struct str id);

#endif
