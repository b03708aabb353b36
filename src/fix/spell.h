/* Works out what to write in a source, so that it gives a new address and nothing else changes. */
#ifndef FIX_SPELL_H
#define FIX_SPELL_H

#include "fix/plan.h"

/* Adds what an edit's place asks of an address to its set's needs. Call it for each member first,
 * so that all of them get the same address. */
void spell_note_needs(struct edit *edit);
/* Sets the edit's value and text. Gives NULL, or why it cannot be done. */
const char *spell_edit(struct arena *arena, struct edit *edit);

/* The links of a piece of inline markup by itself. The caller frees them. */
struct source_links spell_read(struct str text, bool in_rst);

#endif
