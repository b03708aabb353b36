/* All that differs between systems. posix.c and windows.c each implement the whole of it, and no
 * other folder calls the system. Most code wants base/file.h, which is built on this.
 *
 * Text is UTF-8. Paths have '/' between their parts, and on Windows an absolute one starts with
 * "C:/" or "//server/share/". platform_path_from_user() gives that form. A backslash in any other
 * path therefore came from a site, and is refused, as is every name that Windows would take for
 * something else: "a:b", "a." and "NUL".
 *
 * A function that returns int gives 0, an errno value or one of the errors below. A returned string
 * is the caller's to free, and NULL on failure. Any thread may call all but platform_start(). */
#ifndef PLATFORM_PLATFORM_H
#define PLATFORM_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PLATFORM_BAD_NAME = -20,
    PLATFORM_IN_USE = -21, /* another program has the file open or locked */
    PLATFORM_GROUP_LOST = -22,
    PLATFORM_ATTRIBUTES_LOST = -23,
};

/* The process */

enum {
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR
};

/* Call it first. It turns the arguments and the environment into UTF-8. The first Ctrl-C, SIGTERM
 * or SIGHUP calls `on_interrupt`, and a second ends the program. A closed pipe and a file size
 * limit become errors of the write that meets them. */
void platform_start(char **arguments, void (*on_interrupt)(int));
/* While they are held, no signal that asks the program to end does so, not even a second Ctrl-C. */
void platform_hold_signals(bool holds);
/* The CPUs that this process may use; at least 1. */
size_t platform_cpu_count(void);
bool platform_has_avx2(void);
/* How many files and sockets may be open at once. */
size_t platform_descriptor_limit(void);
/* In columns, or 0 if the descriptor is not a terminal that understands escape sequences. */
size_t platform_terminal_width(int descriptor);
char *platform_program_path(void);

struct program_run {
    const char *const *words;     /* NULL-ended. The first is sought on the PATH alone. */
    const char *const *variables; /* NULL-ended, each as NAME=VALUE */
    int errors;                   /* the descriptor for its standard error, or -1 to drop that */
    void (*receive)(void *context, const char *output, size_t size);
    void *context;
    int exit_code;
};
/* Runs a program with no input, and waits for it. An error means that it could not be started. */
int platform_run(struct program_run *run);

/* `path` may start with "$ORIGIN/" for the program's folder. NULL on failure, with *problem set. */
void *platform_load_library(const char *path, const char **problem);
/* Sets the function pointer at `function`. False if the library has no such function. */
bool platform_find_function(void *library, const char *name, void *function);

/* Memory */

enum {
    PLATFORM_LARGE_BLOCK = 4 * 1024 * 1024 /* a block of this size is not taken from a heap */
};

/* Has the kernel map these bytes in one call, which is cheaper than a fault for each page. */
void platform_prefault(void *memory, size_t size);
/* For a large block that will be filled whole, but not in order. */
void platform_prefer_huge_pages(void *memory, size_t size);
/* Memory for free() that a file is read into fastest, or NULL. */
void *platform_allocate_for_reading(size_t size);
/* memmem(), which takes linear time. */
const char *platform_find_bytes(const char *text, size_t size, const char *sought, size_t length);

/* Paths */

/* The size of the "/", "C:/" or "//server/share/" that a path starts with, or 0. */
size_t platform_root_size(const char *path, size_t size);
/* A path from a command line, a configuration or the environment, in the form described above. */
char *platform_path_from_user(const char *path);
/* The form for a library that opens the file itself. It never looks like a URI or an option. */
char *platform_path_for_library(const char *path);
/* From the root, with the symlinks still in it. */
char *platform_absolute_path(const char *path);
/* From the root, without symlinks. The file must exist. */
char *platform_real_path(const char *path);
/* What a symlink holds. */
char *platform_read_link(const char *path);

/* Files */

enum file_type {
    TYPE_NONE, /* there is no such file, or its type cannot be had */
    TYPE_FILE,
    TYPE_FOLDER,
    TYPE_SYMLINK, /* on Windows, a junction too */
    TYPE_PIPE,
    TYPE_DEVICE /* or a socket */
};

struct file_status {
    enum file_type type;
    uint64_t size;
    int64_t modified; /* in nanoseconds since 1970 */
    unsigned names;   /* more than 1 if it has hard links */
};

enum open_mode {
    OPEN_READ,           /* does not wait for a pipe's writer */
    OPEN_STREAM,         /* to read; waits */
    OPEN_APPEND,         /* a file that exists */
    OPEN_CREATE,         /* to write a file that does not exist */
    OPEN_CREATE_PRIVATE, /* the same, but nobody else may read it yet */
};

int platform_status(const char *path, bool follows_symlink, struct file_status *status);
int platform_status_of(int descriptor, struct file_status *status);
/* Calls `visit` for each entry but "." and "..", in no particular order. */
int platform_list_folder(const char *path,
                         void (*visit)(void *context, const char *name, enum file_type type),
                         void *context);
int platform_make_folder(const char *path);
int platform_remove(const char *path);

int platform_open(const char *path, enum open_mode mode, int *descriptor);
/* A file with no name, to read and write. */
int platform_open_temporary(int *descriptor);
/* One read of at most *size bytes, which is then the number read; 0 at the end. An offset of -1
 * stands for the descriptor's own position. */
int platform_read(int descriptor, int64_t offset, void *data, size_t *size);
/* Writes all of the bytes. */
int platform_write(int descriptor, const void *data, size_t size);
/* Waits until what was written is on the disk. */
int platform_sync(int descriptor);
int platform_close(int descriptor);

/* Whether the user may write to a file, and could give a new one its group. It changes nothing. */
int platform_check_editable(const char *path);
/* Prepares a new file to replace `path`: afterwards it has the same group, permissions and extended
 * attributes, and the same owner where that is allowed. */
int platform_copy_attributes(const char *path, int descriptor);
int platform_copy_times(const char *path, int descriptor);
/* Puts the file `temporary` in the place of `path`, whole or not at all. With `keeps_old`, the file
 * that was there is then at `temporary`, unless the file system cannot do that. */
int platform_replace(const char *temporary, const char *path, bool keeps_old);
/* Shuts other runs out of a folder, or gives PLATFORM_IN_USE at once. The process's end unlocks. */
int platform_lock(const char *folder, intptr_t *lock);
void platform_unlock(intptr_t lock);

/* The network */

/* Whether any interface but loopback is up with an address. */
bool platform_has_interface(void);

struct system_authorities {
    bool has_store;      /* one that libcurl can ask, such as the Keychain */
    const char *files;   /* where a bundle may be, with colons between; NULL if there is none */
    const char *folders; /* the same for OpenSSL's hashed folders; NULL if none can be used */
};
/* Where the system keeps the certificate authorities that it trusts. */
struct system_authorities platform_authorities(void);

/* An international host name in ASCII, by the system's converter: ENOSYS if there is none that
 * treats it as browsers do, and EINVAL if the name is not valid. */
int platform_host_to_ascii(const char *host, char *ascii, size_t size);

#endif
