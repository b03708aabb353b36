/* Asks the git program about a checkout. For the main thread. */
#ifndef BASE_GIT_H
#define BASE_GIT_H

#include "base/buffer.h"
#include "base/table.h"

/* The real path of the work tree that holds a folder, or "". This runs no program. */
struct str git_find_top(struct arena *arena, const char *folder);

/* Whether a result of git_find_top() is a repository. A folder named .git alone makes none. */
bool git_is_repository(struct arena *arena, struct str top);

/* What git says of the files of one work tree. Paths are from its top. */
struct checkout {
    struct str top;
    struct table tracked;
    struct table marked; /* those of them that are linguist-vendored or linguist-generated */
    const char *problem; /* why git could not say; or NULL */
};

/* The checkout that holds a real path, or NULL. git is asked only if that is not yet in `known`, a
 * table that lives in an arena. */
const struct checkout *git_checkout_of(struct table *known, struct str path);
/* Whether one of a checkout's tables has a real path in that checkout. */
bool git_lists(const struct checkout *checkout, const struct table *paths, struct str path);

/* Runs git in a folder with a NULL-ended list of arguments, and adds what it prints to `output`.
 * git fetches nothing, even in a partial clone. Gives NULL, or why it failed: git's own words on
 * one line, where it has any. */
const char *git_ask(struct arena *arena, const char *folder, const char *const *arguments,
                    struct buffer *output);

/* The same for a list of paths that end in NULs, which are added to a table in an arena. */
const char *git_list(struct table *paths, struct str top, const char *const *arguments);

/* The first symlink on the way to `path` that a branch may have brought, or NULL. A write must not
 * follow it. That is one which git tracks, or which git cannot be asked about, unless it is a
 * folder that stays among the files of the checkout. */
const char *git_find_foreign_symlink(struct arena *arena, const char *path);

#endif
