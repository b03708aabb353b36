/* Reads the built tree and any earlier build, and says what the user should know of that. For the
 * main thread. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "cli/settings.h"
#include "compare/snapshot.h"

/* A checker for the built folder, if there is one. It has not been read. */
struct checker *reading_new_checker(const struct settings *settings);

/* Parses the checker's pages and inventories. It logs why it failed. */
bool reading_read(struct checker *checker, struct progress *progress);
/* Whether the patterns leave anything of that tree to check. If not, it logs that. */
bool reading_leaves_work(const struct checker *checker);

/* After the check: names the symlinks that lead out of the tree. */
void reading_warn_of_symlinks(const struct checker *checker);

/* Loads what --since or --against names, as `part` says: a folder, or a snapshot or an inventory by
 * path or URL. `checker` is the run's own. It logs why it failed. Free the snapshot either way. */
bool reading_load_earlier(struct snapshot *snapshot, enum snapshot_part part,
                          const struct settings *settings, struct checker *checker,
                          struct progress *progress);

#endif
