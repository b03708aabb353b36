/* Puts findings and causes into words, where those depend on the data. causes/rules.c has the rest.
 */
#ifndef CAUSES_WORDING_H
#define CAUSES_WORDING_H

#include "causes/cause.h"
#include "check/findings.h"

/* Fills in the fields of a sentence. "{message}" stands for what is wrong with the cause's first
 * finding, and "{links}" for the links of its maker or setting. wording.c has the others. */
struct str wording_fill(struct arena *arena, const char *sentence, const struct cause *cause);

/* What is wrong, such as "no such file". */
struct str message_of_finding(struct arena *arena, const struct finding *finding);
/* The C or C++ name that a link is about, or "". */
struct str message_symbol(struct arena *arena, const struct outcome *link);
/* A broken link as it is written. For a markup error that is the text at fault, in quotes. */
struct str message_link(struct arena *arena, const struct outcome *link);

#endif
