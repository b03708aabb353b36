/* Works out the bytes that turn a link in a source into another. */
#ifndef FIX_CHANGE_H
#define FIX_CHANGE_H

#include "trace/spot.h"

/* Puts `text` in the place of a span. */
struct change {
    struct span span;
    struct str text;
    bool in_rst; /* so tables and titles must keep their shape */
};

typedef ARRAY(struct change) change_array;

/* Adds the changes that make the link at a spot of `text` give `new_href` where it gave `old_href`.
 * Returns NULL, or else adds nothing and says why it cannot be done. */
const char *change_link(change_array *changes, struct arena *arena, struct str text,
                        const struct spot *spot, struct str old_href, struct str new_href);

#endif
