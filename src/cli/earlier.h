/* Loads what --since and --against name: a folder, a snapshot or an inventory, by path or URL. For
 * the main thread. */
#ifndef CLI_EARLIER_H
#define CLI_EARLIER_H

#include "cli/settings.h"
#include "compare/snapshot.h"

/* `part` says for which of the two options. `checker` is the run's own. It logs why it failed. Free
 * the snapshot either way. */
bool earlier_load(struct snapshot *snapshot, enum snapshot_part part,
                  const struct settings *settings, struct checker *checker,
                  struct progress *progress);

#endif
