/* Paths with '/' between their parts, on every system. Results in an arena end in a NUL. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/arena.h"

/* Every path that a user gives comes in through this. On Windows "C:\docs" becomes "C:/docs". */
struct str path_from_user(struct arena *arena, struct str path);
/* For a library that opens the file itself. */
const char *path_for_library(struct arena *arena, const char *path);

/* "/" of "/a/b", and "" of "a/b". On Windows, "C:/" of "C:/a". */
struct str path_root(struct str path);
static inline bool path_is_absolute(struct str path)
{
    return path_root(path).size > 0;
}
/* "a/b/" of "a/b/c.html", and "" of "c.html". */
struct str path_folder(struct str path);
/* "a/" of "a/b/", and of "a/b". */
struct str path_parent(struct str path);
/* "c.html" of "a/b/c.html". */
struct str path_name(struct str path);
/* ".html" of "a/b/c.html", or "". */
struct str path_extension(struct str path);
/* "a/b/c" of "a/b/c.html". */
struct str path_stem(struct str path);

/* `path` as seen from `folder`, unless it is absolute. A folder of "" or "." adds nothing. */
struct str path_join(struct arena *arena, struct str folder, struct str path);
/* Without ".", "x/.." and repeated or final slashes. The file system is not consulted. */
struct str path_normalize(struct arena *arena, struct str path);
/* The way from `folder`, which is "" or ends in a slash, to `path`. Both start in one folder, or
 * are absolute. From one drive to another there is no way but `path` itself. */
struct str path_relative(struct arena *arena, struct str folder, struct str path);

/* With symlinks resolved, from the root. Empty if there is no such file. */
struct str path_real(struct arena *arena, const char *path);
/* Whether the real path `path` is the real path `folder` or lies in it. */
bool path_is_inside(struct str path, struct str folder);
/* The same file, written from the working folder. */
struct str path_from_here(struct arena *arena, const char *path);

#endif
