/* Judges every link of every page in the checked tree, on all workers, and then those of the style
 * sheets and SVG files that the pages use. */
#ifndef CHECK_SWEEP_H
#define CHECK_SWEEP_H

#include "check/checker.h"
#include "check/findings.h"
#include "check/tally.h"

/* The tree's pages must have been read. Links that wait for the network add nothing. */
void sweep_site(struct checker *checker, struct findings *findings, struct tally *tally);

#endif
