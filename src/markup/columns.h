/* Columns of text as Docutils counts them in tables and titles: an East Asian character takes two,
 * and a combining one none. */
#ifndef MARKUP_COLUMNS_H
#define MARKUP_COLUMNS_H

#include "base/str.h"

size_t columns_of(struct str line);
size_t columns_of_indent(struct str line);
/* The index of the byte at a column, or line.size if the line is shorter. */
size_t columns_find(struct str line, size_t column);

#endif
