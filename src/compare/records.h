/* Describes a build in the records of a snapshot. For the main thread. */
#ifndef COMPARE_RECORDS_H
#define COMPARE_RECORDS_H

#include "compare/snapshot.h"

/* The checker's tree must have been read. Its links are checked anew and offline, so the records
 * depend on the tree and the settings alone. `parts` are of enum snapshot_part. */
void records_write(struct checker *checker, unsigned parts, struct buffer *out);

#endif
