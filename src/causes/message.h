/* Puts the data of a finding into words. */
#ifndef CAUSES_MESSAGE_H
#define CAUSES_MESSAGE_H

#include "check/findings.h"

/* What is wrong, such as "no such file". */
struct str message_of_finding(struct arena *arena, const struct finding *finding);
/* The C or C++ name that a link is about, or "". */
struct str message_symbol(struct arena *arena, const struct outcome *link);
/* A broken link as it is written. For a markup error that is the text at fault, in quotes. */
struct str message_link(struct arena *arena, const struct outcome *link);

#endif
