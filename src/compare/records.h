/* Describes a build in the records of a snapshot. For the main thread. */
#ifndef COMPARE_RECORDS_H
#define COMPARE_RECORDS_H

#include "compare/snapshot.h"
#include "input/links_from.h"

/* The checker's tree must have been read. Its links are checked anew and offline, so the records
 * depend on the tree and the settings alone. `parts` are of enum snapshot_part. Of `listed`, only
 * the inventories are recorded. */
void records_write(struct checker *checker, const struct links_from *listed, unsigned parts,
                   struct buffer *out);

#endif
