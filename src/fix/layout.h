/* Turns edits into changes of a file's text, with the padding and the longer rules that keep
 * reStructuredText's tables and titles in shape. */
#ifndef FIX_LAYOUT_H
#define FIX_LAYOUT_H

#include "fix/plan.h"

/* Puts `new` in the place of `old`, which is a view of the file's text. */
struct change {
    struct str old, new;
};

typedef ARRAY(struct change) change_array;

/* The changes, in the order of the text. The caller frees the array. */
change_array layout_changes(struct arena *arena, const struct source_file *file,
                            const edit_array *edits);

#endif
