/* --fix: makes the edits in the sources. */
#ifndef FIX_APPLY_H
#define FIX_APPLY_H

#include "fix/edits.h"

/* Writes each group of files whole or not at all, and only if they are still as they were read.
 * False if one could not be written; it logs why. */
bool apply_edits(const struct edits *edits, bool quiet);

#endif
