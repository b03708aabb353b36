/* Sphinx never deletes a page. When a document is renamed or removed, the page that it made stays
 * in the built folder until someone cleans that. For the main thread. */
#ifndef SPHINX_LEFTOVERS_H
#define SPHINX_LEFTOVERS_H

#include "sphinx/build.h"

/* Sets `is_leftover` on each page that surely came from a document or a module which is gone, and
 * gives those in order. The tree's pages must have been read. */
node_array leftovers_mark(struct arena *arena, struct tree *tree, struct builds *builds);

#endif
