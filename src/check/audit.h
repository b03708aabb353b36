/* The checks of what Sphinx writes besides links: its inventory, leftover pages, references that it
 * could not resolve, and .nojekyll. For the main thread. */
#ifndef CHECK_AUDIT_H
#define CHECK_AUDIT_H

#include "check/checker.h"
#include "check/findings.h"
#include "sphinx/build.h"

void audit_site(struct checker *checker, struct builds *builds, struct findings *findings);

/* Whether a page, given by its path in its build, is one that no source file makes: an index, a
 * source listing or a copied file. */
bool audit_is_auxiliary_page(struct str path);

#endif
