/* Asks the git program about a checkout. For the main thread. */
#ifndef BASE_GIT_H
#define BASE_GIT_H

#include "base/buffer.h"

/* The real path of the work tree that holds a folder, or "". This runs no program. */
struct str git_find_top(struct arena *arena, const char *folder);

/* Runs git in a folder with a NULL-ended list of arguments, and adds what it prints to `output`.
 * git fetches nothing, even in a partial clone. Gives NULL, or why it failed: git's own words on
 * one line, where it has any. */
const char *git_ask(struct arena *arena, const char *folder, const char *const *arguments,
                    struct buffer *output);

/* The first symlink on the way to `path` that a branch may have brought, or NULL. A write must not
 * follow it. That is one which git tracks, or which git cannot be asked about, unless it is a
 * folder that stays among the files of the checkout. */
const char *git_find_foreign_symlink(struct arena *arena, const char *path);

#endif
