/* Finds the toctree entries that name a document which the earlier build had and the checked one
 * lacks. Sphinx leaves no trace of such an entry in a page, so the copies in _sources are read, and
 * only if a document is gone. For the main thread. */
#ifndef COMPARE_TOCTREES_H
#define COMPARE_TOCTREES_H

#include "check/outcomes.h"
#include "compare/snapshot.h"

void toctrees_check(const struct snapshot *old, struct checker *checker, struct outcomes *outcomes);

#endif
