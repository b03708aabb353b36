/* Proves edits by reading the text that they give. It must have the same blocks and links as the
 * old one, with only the wanted addresses changed. */
#ifndef FIX_PROOF_H
#define FIX_PROOF_H

#include "fix/plan.h"

/* Refuses the sets whose edits in this file cannot be proved, and makes its result from the rest.
 * A refusal may concern other files, which must then be proved again. It does nothing, and gives
 * false, if the file's edits are those that it proved last. */
bool proof_make(struct arena *arena, struct planned_file *file);

#endif
