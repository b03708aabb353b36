/* Holds a run against the past: a snapshot or a baseline. For the main thread. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "compare/baseline.h"
#include "compare/snapshot.h"
#include "input/links_from.h"

/* Before the outcomes are settled: skips the external links that no page has gained. */
void known_skip_web_links(const struct snapshot *old, struct outcomes *outcomes,
                          struct checker *checker);

/* Sets `is_known` of the old occurrences. */
void known_mark(const struct snapshot *old, struct findings *findings, struct checker *checker);

/* The same for a baseline. It marks the entries that cover an occurrence as found. */
void known_mark_baseline(struct baseline *baseline, struct findings *findings,
                         struct checker *checker);

/* Describes a build in the records of a snapshot. The checker's tree must have been read. Its links
 * are checked anew and offline, so the records depend on the tree and the settings alone. `parts`
 * are of enum snapshot_part. Of `listed`, only the inventories are recorded. */
void records_write(struct checker *checker, const struct links_from *listed, unsigned parts,
                   struct buffer *out);

/* Adds the toctree entries that name no document of their build. */
void toctrees_check(struct checker *checker, struct outcomes *outcomes);

/* Sets `is_unproven` of the entries whose links this run did not check. The outcomes must have kept
 * the unchecked links, and their findings must have `is_off`. `tree` is NULL if none was checked.
 */
void unproven_mark(struct baseline *baseline, const struct outcomes *outcomes,
                   const struct links_from *links, const struct checker *checker, struct tree *tree,
                   bool complete);

#endif
