/* Writes the files that keep other people's links alive: a stub for each removed page, and one
 * script for the anchors that left pages which still exist. */
#ifndef REPORT_REDIRECTS_H
#define REPORT_REDIRECTS_H

#include "check/findings.h"

/* `tree` is the checked one. It never replaces a file that it did not write, and logs what failed.
 */
bool redirects_write(const struct findings *findings, struct tree *tree, const char *folder,
                     bool quiet);

#endif
