/* The fields of a line in a baseline or a snapshot, which have tabs between them. */
#ifndef COMPARE_FIELD_H
#define COMPARE_FIELD_H

#include "base/buffer.h"

/* Writes \xNN for each byte that would end the field, is not UTF-8, or is a space that an editor
 * might trim. */
void field_add(struct buffer *out, struct str text);
/* Removes the first field from a line. The result is a part of the line, or lies in the arena. */
struct str field_take(struct arena *arena, struct str *line);

#endif
