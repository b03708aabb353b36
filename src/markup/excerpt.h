/* Text that is put together from pieces of another: a docstring without its indentation, a table's
 * cell, a notebook's cell without its quotes. Links that are found in it end up pointing into the
 * original. A zeroed excerpt is empty. */
#ifndef MARKUP_EXCERPT_H
#define MARKUP_EXCERPT_H

#include "base/buffer.h"
#include "markup/readers.h"

struct excerpt {
    struct buffer text;
    ARRAY(struct excerpt_piece) pieces;
};

void excerpt_add(struct excerpt *excerpt, struct str original);
/* Adds a line, and a line feed after it. */
void excerpt_add_line(struct excerpt *excerpt, struct str original);
/* Adds the inside of a string of Python, JSON or gettext, with its escapes undone. */
void excerpt_add_string(struct excerpt *excerpt, struct str original);

/* Finds the links in the excerpt, and frees it. */
void excerpt_read(struct excerpt *excerpt, struct source_links *links, source_reader *read);
void excerpt_free(struct excerpt *excerpt);

/* Reads a text without the indentation that its lines share. That of the first does not count, as
 * it may follow the opening of a docstring or a comment. */
void excerpt_read_dedented(struct source_links *links, struct str text, source_reader *read);
/* Reads a text with spaces for its tabs, up to each multiple of `width`, which is at most 8. */
void excerpt_read_without_tabs(struct source_links *links, struct str text, size_t width,
                               source_reader *read);

#endif
