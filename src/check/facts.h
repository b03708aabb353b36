/* Works out what is true of a tree that has been read: its versions, its leftover pages and which
 * of them can be deleted, and what its inventories name in vain. Later stages only read these. For
 * the main thread. */
#ifndef CHECK_FACTS_H
#define CHECK_FACTS_H

#include "check/checker.h"

/* Fills checker->facts. Call it again if pages were read again. */
void facts_find(struct checker *checker);

#endif
