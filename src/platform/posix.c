/* platform.h for Linux, macOS and the BSDs. */
#include "platform/platform.h"

#include "platform/sockets.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <libgen.h>
#include <limits.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/syscall.h>
#include <sys/xattr.h>
#else
extern char **environ;
#endif
#ifdef __APPLE__
#include <copyfile.h>
#include <mach-o/dyld.h>
#include <sys/sysctl.h>
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#endif

enum {
    MEBIBYTE = 1024 * 1024,
    MEMORY_PAGE = 4096
};

static int error_if(bool failed)
{
    return failed ? errno : 0;
}

/* By default glibc grows and shrinks a thread's heap in small steps, and each stalls the others. */
static void tune_malloc(void)
{
#ifdef __GLIBC__
    mallopt(M_TOP_PAD, 4 * MEBIBYTE);
    mallopt(M_MMAP_THRESHOLD, PLATFORM_LARGE_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 32 * MEBIBYTE);
    /* Each further heap reserves 64 MiB of addresses, too much for many threads under a cap. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 2);
#endif
}

void platform_start(char **arguments, void (*on_interrupt)(int))
{
    (void)arguments;
    /* If a standard descriptor is closed, the next file to be opened would take its number, and a
     * report could end up in the cache. One that cannot be written to keeps the error. */
    for (int descriptor = STANDARD_INPUT; descriptor <= STANDARD_ERROR; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            break;
    tune_malloc();
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* under nohup it stays ignored */
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void platform_hold_signals(bool holds)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &all, NULL);
}

size_t platform_cpu_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
        count = CPU_COUNT(&allowed);
    /* cgroup v2 may allow fewer CPUs' worth of time, as "QUOTA PERIOD". */
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    char line[64], *rest = line;
    long quota = file && fgets(line, sizeof(line), file) ? strtol(line, &rest, 10) : 0;
    long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
    if (period > 0 && (quota - 1) / period < count)
        count = (quota - 1) / period + 1;
    if (file)
        fclose(file);
#endif
    return count > 0 ? (size_t)count : 1;
}

bool platform_has_avx2(void)
{
#if !defined(__x86_64__)
    return false;
#elif defined(__APPLE__)
    int has = 0;
    return sysctlbyname("hw.optional.avx2_0", &has, &(size_t){sizeof(has)}, NULL, 0) == 0 && has;
#else
    return __builtin_cpu_supports("avx2");
#endif
}

size_t platform_descriptor_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? (size_t)limit.rlim_cur : SIZE_MAX;
}

size_t platform_terminal_width(int descriptor)
{
    struct winsize window;
    if (!isatty(descriptor))
        return 0;
    return ioctl(descriptor, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
}

char *platform_program_path(void)
{
#ifdef __APPLE__
    char path[PATH_MAX];
    return _NSGetExecutablePath(path, &(uint32_t){sizeof(path)}) ? NULL : realpath(path, NULL);
#else
    return realpath("/proc/self/exe", NULL);
#endif
}

/* The environment, with `variables` in place of those of the same names. */
static char **environment_with(const char *const *variables)
{
    size_t added = 0, inherited = 0;
    while (variables[added])
        added++;
    while (environ[inherited])
        inherited++;
    char **all = calloc(added + inherited + 1, sizeof(*all));
    if (!all)
        return NULL;
    memcpy(all, variables, added * sizeof(*all));
    for (size_t i = 0, count = added; i < inherited; i++) {
        bool is_replaced = false;
        for (size_t j = 0; j < added; j++)
            is_replaced |= strncmp(environ[i], all[j], strcspn(all[j], "=") + 1) == 0;
        if (!is_replaced)
            all[count++] = environ[i];
    }
    return all;
}

int platform_run(struct program_run *run)
{
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STANDARD_INPUT, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STANDARD_OUTPUT);
    if (run->errors >= 0)
        posix_spawn_file_actions_adddup2(&actions, run->errors, STANDARD_ERROR);
    else
        posix_spawn_file_actions_addopen(&actions, STANDARD_ERROR, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    pid_t child;
    char **words = (char **)run->words, **environment = environment_with(run->variables);
    int error =
        environment ? posix_spawnp(&child, words[0], &actions, NULL, words, environment) : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    close(ends[1]);
    char piece[16 * 1024];
    for (size_t size; size = sizeof(piece), !platform_read(ends[0], -1, piece, &size) && size;)
        run->receive(run->context, piece, size);
    close(ends[0]);
    int status = -1;
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    run->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return error;
}

void *platform_load_library(const char *path, const char **problem)
{
#ifdef __APPLE__
    char renamed[PATH_MAX];
    if (strncmp(path, "$ORIGIN/", strlen("$ORIGIN/")) == 0) {
        snprintf(renamed, sizeof(renamed), "@executable_path%s", strchr(path, '/'));
        path = renamed;
    }
#endif
    void *library = dlopen(path, RTLD_NOW);
    *problem = library ? NULL : dlerror();
    return library;
}

bool platform_find_function(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);
    memcpy(function, &found, sizeof(found));
    return found != NULL;
}

/* An older kernel refuses advice that it does not know, and the pages then come as usual. */
static void advise(void *memory, size_t size, int advice)
{
#ifdef __linux__
    size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)memory - lead, lead + size, advice);
#else
    (void)memory, (void)size, (void)advice;
#endif
}

void platform_prefault(void *memory, size_t size)
{
    advise(memory, size, 23); /* MADV_POPULATE_WRITE, which the wheel's glibc headers predate */
}

void platform_prefer_huge_pages(void *memory, size_t size)
{
    if (size >= PLATFORM_LARGE_BLOCK)
        advise(memory, size, 14); /* MADV_HUGEPAGE */
}

void *platform_allocate_for_reading(size_t size)
{
    void *memory;
    return posix_memalign(&memory, MEMORY_PAGE, size) == 0 ? memory : NULL;
}

const char *platform_find_bytes(const char *text, size_t size, const char *sought, size_t length)
{
    return memmem(text, size, sought, length);
}

size_t platform_root_size(const char *path, size_t size)
{
    return size && path[0] == '/';
}

/* `path` as seen from `folder`, which may be NULL after a failure. */
static char *join(const char *folder, const char *path)
{
    char *joined;
    if (path[0] == '/')
        return strdup(path);
    return folder && asprintf(&joined, "%s/%s", folder, path) >= 0 ? joined : NULL;
}

char *platform_path_from_user(const char *path)
{
    return strdup(path);
}

char *platform_path_for_library(const char *path)
{
    return join(".", path);
}

char *platform_absolute_path(const char *path)
{
    char *here = realpath(".", NULL), *joined = join(here, path);
    free(here);
    return joined;
}

char *platform_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *platform_read_link(const char *path)
{
    char destination[PATH_MAX];
    ssize_t size = readlink(path, destination, sizeof(destination));
    return size < 0 ? NULL : strndup(destination, (size_t)size);
}

static enum file_type type_of(mode_t mode)
{
    return S_ISREG(mode)    ? TYPE_FILE
           : S_ISDIR(mode)  ? TYPE_FOLDER
           : S_ISLNK(mode)  ? TYPE_SYMLINK
           : S_ISFIFO(mode) ? TYPE_PIPE
                            : TYPE_DEVICE;
}

/* `result` is that of the call which filled `found`. */
static int take_status(int result, const struct stat *found, struct file_status *status)
{
    *status = (struct file_status){.type = TYPE_NONE};
    if (result)
        return errno;
    *status = (struct file_status){
        .type = type_of(found->st_mode),
        .size = (uint64_t)found->st_size,
        .modified = (int64_t)((uint64_t)found->st_mtime * 1000000000 + found->st_mtim.tv_nsec),
        .names = (unsigned)found->st_nlink,
    };
    return 0;
}

int platform_status(const char *path, bool follows_symlink, struct file_status *status)
{
    struct stat found;
    return take_status(follows_symlink ? stat(path, &found) : lstat(path, &found), &found, status);
}

int platform_status_of(int descriptor, struct file_status *status)
{
    struct stat found;
    return take_status(fstat(descriptor, &found), &found, status);
}

int platform_list_folder(const char *path,
                         void (*visit)(void *context, const char *name, enum file_type type),
                         void *context)
{
    DIR *listing = opendir(path);
    if (!listing)
        return errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing));) {
        const char *name = entry->d_name;
        struct stat found;
        if (name[0] == '.' && (!name[1] || strcmp(name, "..") == 0))
            continue;
        if (entry->d_type == DT_REG || entry->d_type == DT_DIR)
            visit(context, name, entry->d_type == DT_REG ? TYPE_FILE : TYPE_FOLDER);
        else if (fstatat(dirfd(listing), name, &found, AT_SYMLINK_NOFOLLOW) == 0)
            visit(context, name, type_of(found.st_mode));
        else
            visit(context, name, TYPE_NONE);
    }
    int error = errno;
    closedir(listing);
    return error;
}

int platform_make_folder(const char *path)
{
    return error_if(mkdir(path, 0777));
}

int platform_remove(const char *path)
{
    return error_if(unlink(path));
}

int platform_open(const char *path, enum open_mode mode, int *descriptor)
{
    static const int flags[] = {
        [OPEN_READ] = O_RDONLY | O_NONBLOCK,
        [OPEN_STREAM] = O_RDONLY,
        [OPEN_APPEND] = O_WRONLY | O_APPEND,
        [OPEN_CREATE] = O_WRONLY | O_CREAT | O_EXCL,
        [OPEN_CREATE_PRIVATE] = O_WRONLY | O_CREAT | O_EXCL,
    };
    mode_t permissions = mode == OPEN_CREATE_PRIVATE ? 0600 : 0666;
    do
        *descriptor = open(path, flags[mode] | O_NOCTTY | O_CLOEXEC, permissions);
    while (*descriptor < 0 && errno == EINTR);
    return error_if(*descriptor < 0);
}

int platform_open_temporary(int *descriptor)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/anchorwatch-XXXXXX", folder && *folder ? folder : "/tmp");
    if ((*descriptor = mkstemp(path)) < 0)
        return errno;
    unlink(path);
    fcntl(*descriptor, F_SETFD, FD_CLOEXEC);
    return 0;
}

int platform_read(int descriptor, int64_t offset, void *data, size_t *size)
{
    ssize_t got;
    do
        got = offset < 0 ? read(descriptor, data, *size) : pread(descriptor, data, *size, offset);
    while (got < 0 && errno == EINTR);
    *size = got < 0 ? 0 : (size_t)got;
    return error_if(got < 0);
}

int platform_write(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int platform_sync(int descriptor)
{
    return error_if(fsync(descriptor) != 0 && errno != EINVAL);
}

int platform_close(int descriptor)
{
    return error_if(close(descriptor));
}

#if defined(__linux__)

/* Access control lists are among them. */
static bool copy_extended_attributes(const char *path, int descriptor)
{
    /* The new file may have inherited a list from its folder that the old one does not have. */
    fremovexattr(descriptor, "system.posix_acl_access");
    char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
    ssize_t end = llistxattr(path, names, sizeof(names));
    for (const char *name = names; name - names < end; name += strlen(name) + 1) {
        ssize_t size = lgetxattr(path, name, value, sizeof(value));
        bool is_copied = size >= 0 && fsetxattr(descriptor, name, value, (size_t)size, 0) == 0;
        /* The kernel sets these itself, such as SELinux's label, and may let nobody else. */
        if (!is_copied && strncmp(name, "security.", strlen("security.")) != 0)
            return false;
    }
    return end >= 0 || errno == ENOTSUP;
}

static bool exchange(const char *one, const char *other)
{
    enum {
        EXCHANGE = 2 /* RENAME_EXCHANGE; musl has no renameat2() */
    };
    return syscall(SYS_renameat2, AT_FDCWD, one, AT_FDCWD, other, EXCHANGE) == 0;
}

#elif defined(__APPLE__)

static bool copy_extended_attributes(const char *path, int descriptor)
{
    int old = open(path, O_RDONLY | O_CLOEXEC);
    bool is_copied =
        old >= 0 && fcopyfile(old, descriptor, NULL, COPYFILE_ACL | COPYFILE_XATTR) == 0;
    close(old);
    return is_copied;
}

static bool exchange(const char *one, const char *other)
{
    return renamex_np(one, other, RENAME_SWAP) == 0;
}

#else

#define copy_extended_attributes(path, descriptor) true
#define exchange(one, other) false

#endif

int platform_check_editable(const char *path)
{
    struct stat file, folder;
    if (access(path, W_OK) != 0 || stat(path, &file) != 0)
        return errno;
    gid_t groups[1024];
    int count = getgroups(sizeof(groups) / sizeof(*groups), groups);
    bool has_group = count < 0 || geteuid() == 0 || getegid() == file.st_gid;
    for (int i = 0; i < count; i++)
        has_group |= groups[i] == file.st_gid;
    /* A new file may inherit the group from its folder. */
    char copy[PATH_MAX];
    snprintf(copy, sizeof(copy), "%s", path);
    return has_group || (stat(dirname(copy), &folder) == 0 && folder.st_gid == file.st_gid)
               ? 0
               : PLATFORM_GROUP_LOST;
}

int platform_copy_attributes(const char *path, int descriptor)
{
    struct stat old, new;
    if (lstat(path, &old) != 0 || fstat(descriptor, &new) != 0)
        return errno;
    bool has_owner = new.st_uid == old.st_uid || fchown(descriptor, old.st_uid, (gid_t)-1) == 0;
    if (new.st_gid != old.st_gid && fchown(descriptor, (uid_t)-1, old.st_gid) != 0)
        return PLATFORM_GROUP_LOST;
    if (!copy_extended_attributes(path, descriptor))
        return PLATFORM_ATTRIBUTES_LOST;
    /* A file system without permissions, such as FAT, refuses, but gives every file the same. */
    mode_t mode = old.st_mode & (has_owner ? 07777 : 0777);
    return error_if(fchmod(descriptor, mode) != 0 && new.st_mode != old.st_mode);
}

int platform_copy_times(const char *path, int descriptor)
{
    struct stat old;
    return error_if(lstat(path, &old) != 0 ||
                    futimens(descriptor, (struct timespec[]){old.st_atim, old.st_mtim}) != 0);
}

int platform_replace(const char *temporary, const char *path, bool keeps_old)
{
    return keeps_old && exchange(temporary, path) ? 0 : error_if(rename(temporary, path));
}

/* The folder is locked and not the file, because a lock on a file would not outlast its renaming.
 * A file system that has no locks must do without. */
int platform_lock(const char *folder, intptr_t *lock)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    *lock = descriptor;
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return 0;
    close(descriptor);
    return PLATFORM_IN_USE;
}

void platform_unlock(intptr_t lock)
{
    if (lock >= 0)
        close((int)lock);
}

bool platform_has_interface(void)
{
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0)
        return true;
    bool found = false;
    for (const struct ifaddrs *one = all; one; one = one->ifa_next)
        found |= one->ifa_addr && (one->ifa_flags & IFF_UP) && !(one->ifa_flags & IFF_LOOPBACK) &&
                 (one->ifa_addr->sa_family == AF_INET || one->ifa_addr->sa_family == AF_INET6);
    freeifaddrs(all);
    return found;
}

struct system_authorities platform_authorities(void)
{
    return (struct system_authorities){
        .files = "/etc/ssl/certs/ca-certificates.crt:"                /* Debian, Arch, NixOS */
                 "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem:" /* Fedora, Red Hat */
                 "/etc/pki/tls/certs/ca-bundle.crt:"                  /* their older releases */
                 "/etc/ssl/ca-bundle.pem:"                            /* SUSE */
                 "/etc/ssl/cert.pem:"                                 /* Alpine, macOS, the BSDs */
                 "/usr/local/share/certs/ca-root-nss.crt",            /* FreeBSD's package */
        .folders = "/etc/ssl/certs:/etc/pki/tls/certs",
#ifdef __APPLE__
        .has_store = true, /* for a libcurl that was built with SecTrust */
#endif
    };
}

#ifdef __APPLE__

/* macOS has ICU, but not its headers. The declarations are those of <unicode/uidna.h>. */
int platform_host_to_ascii(const char *host, char *ascii, size_t size)
{
    enum {
        BROWSER_RULES = 0x4 | 0x8 | 0x10 /* CHECK_BIDI, CHECK_CONTEXTJ, NONTRANSITIONAL_TO_ASCII */
    };
    struct {
        int16_t size;
        int8_t flags[2];
        uint32_t errors;
        int32_t reserved[2];
    } info = {.size = sizeof(info)};
    void *(*open_converter)(uint32_t, int *), (*close_converter)(void *);
    int32_t (*convert)(void *, const char *, int32_t, char *, int32_t, void *, int *);
    void *library = dlopen("/usr/lib/libicucore.A.dylib", RTLD_NOW);
    if (!library || !platform_find_function(library, "uidna_openUTS46", &open_converter) ||
        !platform_find_function(library, "uidna_nameToASCII_UTF8", &convert) ||
        !platform_find_function(library, "uidna_close", &close_converter))
        return ENOSYS;
    int error = 0;
    void *converter = open_converter(BROWSER_RULES, &error);
    if (error > 0)
        return ENOSYS;
    int32_t length = convert(converter, host, -1, ascii, (int32_t)size, &info, &error);
    close_converter(converter);
    return error > 0 || info.errors || (size_t)length >= size ? EINVAL : 0;
}

#else

/* libidn2, which glibc's resolver loads in the same way. The flags are those of <idn2.h>. */
int platform_host_to_ascii(const char *host, char *ascii, size_t size)
{
    enum {
        NFC_INPUT = 1,
        TRANSITIONAL = 4,
        NONTRANSITIONAL = 8
    };
    int (*convert)(const char *, char **, int);
    void *library = dlopen("libidn2-anchorwatch.so.0", RTLD_NOW); /* a wheel's own copy */
    if (!library)
        library = dlopen("libidn2.so.0", RTLD_NOW);
    if (!library || !platform_find_function(library, "idn2_to_ascii_8z", &convert))
        return ENOSYS;
    char *converted = NULL;
    /* The older rules allow some names that browsers still open, such as those with symbols. */
    if (convert(host, &converted, NFC_INPUT | NONTRANSITIONAL) != 0 &&
        convert(host, &converted, NFC_INPUT | TRANSITIONAL) != 0)
        return EINVAL;
    bool fits = (size_t)snprintf(ascii, size, "%s", converted) < size;
    free(converted);
    return fits ? 0 : EINVAL;
}

#endif
