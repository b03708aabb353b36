#include "base/file.h"

#include "base/clock.h"
#include "base/git.h"
#include "base/log.h"
#include "base/path.h"

#include <errno.h>

enum {
    PIECE_SIZE = 64 * 1024
};

static const double longest_wait = 5;

const char *file_error(int error)
{
    switch (error) {
    case FILE_NOT_REGULAR:
        return "not a regular file";
    case FILE_TOO_LARGE:
        return "larger than the limit of 256 MiB";
    case FILE_SHRANK:
        return "it shrank while it was being read";
    case FILE_FOREIGN_SYMLINK:
        return "the way there is through a symlink that git tracks, or that git cannot be asked "
               "about, so a branch may have brought it; name the real path if that is meant";
    case FILE_CHANGED:
        return "it has changed since it was read";
    case FILE_HARD_LINKED:
        return "it has a hard link, which would keep the old contents";
    case PLATFORM_BAD_NAME:
        return "a file cannot have this name on Windows";
    case PLATFORM_IN_USE:
        return "another program has it open or locked; close that, and try again";
    case PLATFORM_GROUP_LOST:
        return "it would lose its group, of which you are not a member";
    case PLATFORM_ATTRIBUTES_LOST:
        return "it would lose its extended attributes, which cannot be copied";
    default:
        return strerror(error);
    }
}

int file_type(const char *path, enum file_type *type)
{
    struct file_status status;
    int error = platform_status(path, true, &status);
    *type = status.type;
    return error;
}

bool file_is_folder(const char *path)
{
    enum file_type type;
    return !file_type(path, &type) && type == TYPE_FOLDER;
}

bool file_is_regular(const char *path)
{
    enum file_type type;
    return !file_type(path, &type) && type == TYPE_FILE;
}

bool file_is_absent(const char *path)
{
    struct file_status status;
    int error = platform_status(path, false, &status);
    return error == ENOENT || error == PLATFORM_BAD_NAME;
}

int64_t file_modified(const char *path)
{
    struct file_status status;
    return platform_status(path, true, &status) ? 0 : status.modified;
}

/* Waits a moment, unless that has been done for long enough. *since starts at 0. */
static bool wait_again(double *since)
{
    *since = *since > 0 ? *since : clock_now();
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return clock_now() - *since < longest_wait;
}

/* If descriptors ran out, other threads will soon close theirs. */
static bool wait_for_descriptor(int error, double *since)
{
    return (error == EMFILE || error == ENFILE) && wait_again(since);
}

struct lister {
    struct arena *arena;
    folder_listing *entries;
};

static void add_entry(void *context, const char *name, enum file_type type)
{
    const struct lister *lister = context;
    array_push(lister->entries,
               (struct folder_entry){arena_copy(lister->arena, str_from(name)), type});
}

int file_list(struct arena *arena, const char *folder, folder_listing *entries)
{
    for (double since = 0;;) {
        int error = platform_list_folder(folder, add_entry, &(struct lister){arena, entries});
        if (!wait_for_descriptor(error, &since))
            return error;
    }
}

static int read_descriptor(int descriptor, size_t offset, size_t limit, struct buffer *contents)
{
    struct file_status status;
    int error = platform_status_of(descriptor, &status);
    if (error || status.type != TYPE_FILE)
        return error ? error : FILE_NOT_REGULAR;
    size_t end = status.size < limit ? (size_t)status.size : limit;
    if (end > FILE_SIZE_LIMIT)
        return FILE_TOO_LARGE;
    if (end < offset)
        return FILE_SHRANK;
    char *data = buffer_reset_aligned(contents, end - offset);
    for (size_t size; !error && (size = end - offset - contents->size); contents->size += size) {
        error = platform_read(descriptor, (int64_t)(offset + contents->size), data + contents->size,
                              &size);
        error = error || size ? error : FILE_SHRANK;
    }
    return error;
}

int file_read_part(const char *path, size_t offset, size_t limit, struct buffer *contents)
{
    contents->size = 0;
    int descriptor, error;
    for (double since = 0; (error = platform_open(path, OPEN_READ, &descriptor));)
        if (!wait_for_descriptor(error, &since))
            return error;
    error = read_descriptor(descriptor, offset, limit, contents);
    platform_close(descriptor);
    return error;
}

int file_read(const char *path, struct buffer *contents)
{
    return file_read_part(path, 0, SIZE_MAX, contents);
}

int file_read_stream(const char *path, struct buffer *contents)
{
    contents->size = 0;
    int descriptor = STANDARD_INPUT, error;
    if (path && (error = platform_open(path, OPEN_STREAM, &descriptor)))
        return error;
    size_t size;
    do {
        size = PIECE_SIZE;
        error = platform_read(descriptor, -1, buffer_reserve(contents, size), &size);
        contents->size += size;
    } while (size && contents->size <= FILE_SIZE_LIMIT);
    if (path)
        platform_close(descriptor);
    return size ? FILE_TOO_LARGE : error;
}

int file_load(struct arena *arena, const char *path, struct str *contents)
{
    struct buffer bytes = {0};
    int error = file_read(path, &bytes);
    *contents = buffer_finish(&bytes, arena);
    return error;
}

void file_make_folders(const char *path)
{
    SCOPED(arena) arena = {0};
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        platform_make_folder(arena_copy(&arena, str_between(path, slash)).data);
}

/* Opens a new file beside the draft's path. `old` is the status of what is there. */
static void open_temporary(struct draft *draft, struct file_status old)
{
    bool exists = old.type != TYPE_NONE;
    if (exists && (old.type != TYPE_FILE || old.names > 1)) {
        draft->error = old.type != TYPE_FILE ? FILE_NOT_REGULAR : FILE_HARD_LINKED;
        return;
    }
    unsigned attempt = 0;
    do {
        draft->temporary =
            arena_format(&draft->arena, "%.*s.anchorwatch-%.0f.tmp",
                         STR_ARG(path_folder(str_from(draft->path))), clock_now() * 1e6 + attempt)
                .data;
        draft->error = platform_open(draft->temporary, exists ? OPEN_CREATE_PRIVATE : OPEN_CREATE,
                                     &draft->descriptor);
    } while (draft->error == EEXIST && ++attempt < 100);
    if (!draft->error && exists)
        draft->error = platform_copy_attributes(draft->path, draft->descriptor);
}

/* Names such as /dev/stdout stand for an open file, which a rename would cut loose. */
static bool names_a_descriptor(const char *path)
{
    return str_starts(str_from(path), "/dev/std") || str_starts(str_from(path), "/dev/fd/");
}

int file_check_way(const char *path)
{
    SCOPED(arena) arena = {0};
    bool is_foreign = !names_a_descriptor(path) && git_find_foreign_symlink(&arena, path);
    return is_foreign ? FILE_FOREIGN_SYMLINK : 0;
}

struct draft draft_open(const char *path)
{
    struct draft draft = {.path = path, .descriptor = path ? -1 : STANDARD_OUTPUT};
    if (!path || (draft.error = file_check_way(path)))
        return draft;
    struct file_status status;
    int error = platform_status(path, true, &status);
    if (error == PLATFORM_BAD_NAME) {
        draft.error = error;
    } else if (!error && (status.type != TYPE_FILE || names_a_descriptor(path))) {
        draft.error = platform_open(path, OPEN_APPEND, &draft.descriptor);
    } else {
        draft.path = error ? path : path_real(&draft.arena, path).data;
        file_make_folders(draft.path);
        open_temporary(&draft, status);
    }
    return draft;
}

void draft_write(struct draft *draft, struct str piece)
{
    if (!draft->error)
        draft->error = platform_write(draft->descriptor, piece.data, piece.size);
}

static int check_contents(const char *path, struct str expected)
{
    SCOPED(buffer) now = {0};
    int error = file_read(path, &now);
    if (error == FILE_SHRANK || (!error && !str_equal(buffer_str(&now), expected)))
        error = FILE_CHANGED;
    return error;
}

/* An editor takes no lock, and may save between the check and the replacement. So the file that was
 * replaced is checked once more, and is put back if it is not the one that was expected. */
static int replace_if_unchanged(const struct draft *draft, struct str old)
{
    int error = check_contents(draft->path, old);
    if (error || (error = platform_replace(draft->temporary, draft->path, true))) {
        platform_remove(draft->temporary);
        return error;
    }
    if (file_is_absent(draft->temporary) || !(error = check_contents(draft->temporary, old)))
        platform_remove(draft->temporary);
    else if (platform_replace(draft->temporary, draft->path, false))
        log_error("%s was saved while it was being edited, and what was saved is now in %s",
                  draft->path, draft->temporary);
    return error;
}

/* `old` is what the file must still hold, or NULL for anything. */
static int close_draft(struct draft *draft, const struct str *old)
{
    bool is_open = draft->path && draft->descriptor >= 0;
    int error = is_open ? platform_close(draft->descriptor) : 0;
    error = draft->error ? draft->error : error;
    if (is_open && draft->temporary) {
        if (!error && old)
            error = replace_if_unchanged(draft, *old);
        else if (error || (error = platform_replace(draft->temporary, draft->path, false)))
            platform_remove(draft->temporary);
    }
    arena_free(&draft->arena);
    return error;
}

int draft_finish(struct draft *draft)
{
    if (!draft->error && draft->temporary)
        draft->error = platform_sync(draft->descriptor);
    return close_draft(draft, NULL);
}

int file_write(const char *path, struct str contents)
{
    struct draft draft = draft_open(path);
    draft_write(&draft, contents);
    return draft_finish(&draft);
}

int file_check_replace(const char *path)
{
    struct file_status status;
    int error = platform_status(path, true, &status);
    return error                      ? error
           : status.type != TYPE_FILE ? FILE_NOT_REGULAR
           : status.names > 1         ? FILE_HARD_LINKED
                                      : platform_check_editable(path);
}

int file_replace(const char *path, struct str old, struct str contents)
{
    int error = file_check_replace(path);
    if (error)
        return error;
    struct draft draft = draft_open(path);
    draft_write(&draft, contents);
    if (!draft.error)
        draft.error = draft.temporary ? platform_sync(draft.descriptor) : FILE_NOT_REGULAR;
    if (draft.error)
        return close_draft(&draft, NULL);
    const char *folder = arena_copy(&draft.arena, path_folder(str_from(draft.path))).data;
    intptr_t lock;
    for (double since = 0; (draft.error = platform_lock(folder, &lock));)
        if (!wait_again(&since))
            return close_draft(&draft, NULL);
    error = close_draft(&draft, &old);
    platform_unlock(lock);
    return error;
}

/* This is for a build's output, which can be made again, so it does not wait for the disk. */
int file_rewrite(const char *path, struct str contents)
{
    struct file_status old;
    struct draft draft = {.path = path, .descriptor = -1};
    if (!(draft.error = platform_status(path, false, &old)))
        open_temporary(&draft, old);
    draft_write(&draft, contents);
    if (!draft.error)
        draft.error = platform_copy_times(path, draft.descriptor);
    return close_draft(&draft, NULL);
}
