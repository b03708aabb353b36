/* Whole files in and out. The functions that return int give 0 or an error for file_error().
 *
 * A file that is replaced keeps its group, permissions and extended attributes, or is left as it
 * is. One with hard links is left too, since its other names would keep the old contents. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/array.h"
#include "base/buffer.h"
#include "platform/platform.h"

enum {
    FILE_SIZE_LIMIT = 256 * 1024 * 1024,
    /* Errors of our own, beside errno's and platform.h's. */
    FILE_NOT_REGULAR = -1,
    FILE_TOO_LARGE = -2,
    FILE_SHRANK = -3,
    FILE_FOREIGN_SYMLINK = -4,
    FILE_CHANGED = -5,
    FILE_HARD_LINKED = -6,
};

const char *file_error(int error);

/* What a path leads to, through any symlinks. On an error, such as ENOENT, it is TYPE_NONE. */
int file_type(const char *path, enum file_type *type);
bool file_is_folder(const char *path);
bool file_is_regular(const char *path);
/* Whether there is surely nothing at a path, not even a symlink to nothing. */
bool file_is_absent(const char *path);
/* When a file was last written, in nanoseconds since 1970, or 0. */
int64_t file_modified(const char *path);

struct folder_entry {
    struct str name;     /* ends in a NUL */
    enum file_type type; /* of the entry itself, so it may be TYPE_SYMLINK */
};
typedef ARRAY(struct folder_entry) folder_listing;

/* Adds a folder's entries but "." and "..", in no particular order. The names go into the arena. */
int file_list(struct arena *arena, const char *folder, folder_listing *entries);

/* Replaces the buffer's contents with a regular file's. It never waits for a FIFO's writer. */
int file_read(const char *path, struct buffer *contents);
/* The same for the bytes from `offset` up to `limit` or the end, of a file of any size. */
int file_read_part(const char *path, size_t offset, size_t limit, struct buffer *contents);
/* The same for a pipe, or for standard input if the path is NULL. It waits for the end. */
int file_read_stream(const char *path, struct buffer *contents);
/* A whole file into an arena, with a NUL after the contents. */
int file_load(struct arena *arena, const char *path, struct str *contents);

/* Makes the folders that a file needs. A failure shows when the file is created. */
void file_make_folders(const char *path);
/* 0, or FILE_FOREIGN_SYMLINK if `path` goes through a symlink that a stranger's git branch may have
 * added. */
int file_check_way(const char *path);
/* Writes the whole file or leaves the old one as it was. Missing folders are made, and a symlink of
 * the user's own is followed. A device or a pipe is simply written to. */
int file_write(const char *path, struct str contents);
/* Edits a user's file: replaces it only if it may be written to and still holds `old`, or else
 * gives FILE_CHANGED. Other runs wait their turn, and what an editor saves meanwhile is kept. */
int file_replace(const char *path, struct str old, struct str contents);
/* Why file_replace() would refuse a file, as far as that shows without writing anything. */
int file_check_replace(const char *path);
/* Replaces a regular file that is not a symlink, whole or not at all, and keeps its times too. */
int file_rewrite(const char *path, struct str contents);

/* file_write() in pieces. The file takes the old one's place only when it is finished. */
struct draft {
    struct arena arena;
    const char *path, *temporary; /* the latter is NULL for a device or a pipe */
    int descriptor;
    int error; /* the first; after it, nothing more is written */
};

/* A NULL path is standard output. */
struct draft draft_open(const char *path);
void draft_write(struct draft *draft, struct str piece);
int draft_finish(struct draft *draft);

#endif
