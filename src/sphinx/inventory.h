/* Reads objects.inv, the list of what a Sphinx build documents and where. */
#ifndef SPHINX_INVENTORY_H
#define SPHINX_INVENTORY_H

#include "base/array.h"
#include "base/buffer.h"

#define INVENTORY_NAME "objects.inv"

struct inventory_object {
    struct str name;
    struct str role;     /* such as "py:class" */
    struct str page;     /* as in a link, from the build's root */
    struct str fragment; /* likewise; may be empty */
    struct str title;    /* of a document or a label; otherwise empty */
};

struct inventory {
    struct str version; /* the project's; may be empty */
    ARRAY(struct inventory_object) objects;
    struct arena arena;
};

/* Gives NULL, or what is wrong; then the inventory is empty. Rows that only repeat their
 * function's anchor, and the index pages that Sphinx lists whether or not it wrote them, are left
 * out. */
const char *inventory_parse(struct inventory *inventory, struct str bytes);
void inventory_free(struct inventory *inventory);

/* "page#fragment". */
struct str inventory_link(struct arena *arena, const struct inventory_object *object);
/* The role by which intersphinx links to an object, such as ":external:py:func:`m.f`". It is "" if
 * the name has other signs than _.:/-, so it is safe to show anywhere. */
struct str inventory_role(struct arena *arena, const struct inventory_object *object);

#endif
