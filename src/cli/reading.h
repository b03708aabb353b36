/* Reads a built tree, and says what the user should know of that. For the main thread. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "cli/settings.h"
#include "sphinx/build.h"

/* A checker for the build in `folder`, which has not been read. `folder` is that of the
 * settings, which may be NULL, or an earlier build. */
struct checker *reading_new_checker(const struct settings *settings, const char *folder,
                                    bool is_online);

/* Parses the checker's pages and inventories. It logs why it failed. */
bool reading_read(struct checker *checker, struct builds *builds, struct progress *progress);

/* After the check: names the symlinks that lead out of the tree. */
void reading_warn_of_symlinks(const struct checker *checker);

#endif
