/* Gives back to their documents the links that a stray end tag has put outside the main element.
 * For the main thread. */
#ifndef CHECK_STRAY_TAGS_H
#define CHECK_STRAY_TAGS_H

#include "check/findings.h"

/* Sets `in_document` of each such occurrence. A footer's link stands on every page, so only a
 * finding's first few pages are read, and the rest only if one of those has such a tag. */
void stray_tags_find(struct findings *findings, const struct tree *tree, size_t jobs);

#endif
