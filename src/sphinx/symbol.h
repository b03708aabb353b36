/* The C, C++ or Python entity that a link is about, from its fragment or from its page's file name.
 * It knows the ids of Sphinx, Breathe and Doxygen, and the file names of Exhale and Doxygen. */
#ifndef SPHINX_SYMBOL_H
#define SPHINX_SYMBOL_H

#include "base/arena.h"

enum {
    SYMBOL_LONGEST = 1000 /* a longer name is not matched */
};

struct symbol {
    struct str name; /* qualified; empty if only the scope is known */
    struct str scope;
    struct str hash;           /* Doxygen's, for a member; it outlives a renaming of the page */
    struct str specialization; /* stands for its template arguments; empty if it has none */
    struct str signature;      /* the text that tells it from its overloads, in any notation */
    bool is_function, is_python;
    bool is_sure; /* otherwise the text may only look like a symbol, as class_list.html does */
};

/* These two know only C and C++. */
struct symbol symbol_from_id(struct arena *arena, struct str id);
struct symbol symbol_from_page(struct arena *arena, struct str path);
/* Also takes a dotted name, or "module-name", for Python's. */
struct symbol symbol_from_any_id(struct arena *arena, struct str id);
/* For Exhale's page of a member, whose file name has only a hash: "Function n::f(int)". */
struct symbol symbol_from_title(struct arena *arena, struct str path, struct str title);
/* The name to show for a link, or "". */
struct str symbol_of_link(struct arena *arena, struct str path, struct str id);

/* "a::b" of "a::b::f" and "a.b" of "a.b.f", or "". */
struct str symbol_scope(struct str name);
/* "b::f" of "a::b::f" within "a". The scope must be the name's start, and may be "". */
static inline struct str symbol_within(struct str name, struct str scope)
{
    return str_skip(name, !scope.size ? 0 : scope.size + (str_at(name, scope.size) == '.' ? 1 : 2));
}
/* Doxygen's hash at the end of an id or of a file's stem, or "". */
struct str symbol_hash(struct str text);
/* Whether an id is one that Docutils, Sphinx or an extension numbers as it goes, such as "id3". */
bool symbol_id_is_generated(struct str id);
/* The same, or one of Doxygen's for a member or a line, which means something else on another page.
 */
bool symbol_id_is_local(struct str id);
/* Whether an id is made of a title that unrelated pages have in common. */
bool symbol_id_is_commonplace(struct str id);

/* Whether an id is one that Sphinx's C++ domain gives to entities: _CPPv2... to _CPPv4... */
static inline bool cpp_id_is_mangled(struct str id)
{
    return str_starts(id, "_CPPv") && str_at(id, 5) >= '2' && str_at(id, 5) <= '4';
}

#endif
