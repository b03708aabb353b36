/* platform.h for Windows 10 and later. A descriptor is a handle, which fits in an int and is never
 * 0, 1 or 2. The C library's files are not used, so nothing adds a CR or limits a path's length. */
#include "platform/platform.h"

#include "platform/sockets.h"

#include <errno.h>
#include <iphlpapi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>
#include <winioctl.h>

enum {
    LONGEST_PATH = 32768, /* also of a command line */
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

#define NO_FILE "/dev/null"

static int last_error(void)
{
    static const struct {
        DWORD code;
        int error;
    } errors[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INVALID_NAME, PLATFORM_BAD_NAME},
        {ERROR_NO_UNICODE_TRANSLATION, PLATFORM_BAD_NAME},
        {ERROR_SHARING_VIOLATION, PLATFORM_IN_USE},
        {ERROR_LOCK_VIOLATION, PLATFORM_IN_USE},
        {ERROR_USER_MAPPED_FILE, PLATFORM_IN_USE},
        {ERROR_UNABLE_TO_REMOVE_REPLACED, PLATFORM_IN_USE},
    };
    for (size_t i = 0; i < ARRAYSIZE(errors); i++)
        if (errors[i].code == GetLastError())
            return errors[i].error;
    return EIO;
}

static int error_unless(bool succeeded)
{
    return succeeded ? 0 : last_error();
}

static HANDLE handle_of(int descriptor)
{
    static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return (unsigned)descriptor < ARRAYSIZE(standard) ? GetStdHandle(standard[descriptor])
                                                      : LongToHandle(descriptor);
}

static bool widen(const char *text, wchar_t wide[LONGEST_PATH])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, LONGEST_PATH);
}

static char *narrow(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = size ? malloc(size) : NULL;
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* One of the system's paths in our form. This overwrites it. */
static char *our_path(wchar_t *path)
{
    for (wchar_t *at = path; (at = wcschr(at, L'\\'));)
        *at = L'/';
    if (wcsncmp(path, L"//?/UNC/", 8) == 0)
        *(path += 6) = L'/';
    else if (wcsncmp(path, L"//?/", 4) == 0)
        path += 4;
    if (path[0] >= L'a' && path[0] <= L'z' && path[1] == L':')
        path[0] -= L'a' - L'A';
    return narrow(path);
}

size_t platform_root_size(const char *path, size_t size)
{
    if (size >= 3 && (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' &&
        !memcmp(path + 1, ":/", 2))
        return 3;
    if (size < 3 || memcmp(path, "//", 2) != 0 || path[2] == '/')
        return size && path[0] == '/';
    size_t end = 2;
    for (int slashes = 0; end < size && slashes < 2; end++)
        slashes += path[end] == '/';
    return end;
}

char *platform_path_from_user(const char *path)
{
    wchar_t wide[LONGEST_PATH], full[LONGEST_PATH];
    if (_stricmp(path, "NUL") == 0 || strcmp(path, NO_FILE) == 0)
        return _strdup(NO_FILE);
    if (!widen(path, wide))
        return _strdup(path);
    /* "\docs" and "C:docs" depend on the working folder in ways that only Windows knows. */
    bool has_root = path[0] && (strchr("/\\", path[0]) || path[1] == ':');
    DWORD size = has_root ? GetFullPathNameW(wide, LONGEST_PATH, full, NULL) : 0;
    return our_path(size && size < LONGEST_PATH ? full : wide);
}

/* Windows takes "." and ".." out of a path before it follows any symlink, and so does this. */
char *platform_absolute_path(const char *path)
{
    wchar_t wide[LONGEST_PATH];
    size_t root = platform_root_size(path, strlen(path));
    char *start = root > 1                                   ? _strdup(path)
                  : GetCurrentDirectoryW(LONGEST_PATH, wide) ? our_path(wide)
                                                             : NULL;
    char *full = start ? malloc(strlen(start) + strlen(path) + 3) : NULL;
    if (full) {
        size_t fixed = platform_root_size(start, strlen(start));
        size_t size = root ? fixed : strlen(start);
        memcpy(full, start, size);
        if (full[size - 1] != '/') {
            fixed += size == fixed;
            full[size++] = '/';
        }
        for (const char *name = path + root; *name;) {
            size_t length = strcspn(name, "/");
            if (length == 2 && !memcmp(name, "..", 2)) {
                while (size > fixed && full[--size - 1] != '/')
                    continue;
            } else if (length > (name[0] == '.')) {
                size += sprintf(full + size, "%.*s/", (int)length, name);
            }
            name += length + (name[length] == '/');
        }
        full[size - (size > fixed)] = '\0';
    }
    free(start);
    return full;
}

/* Every path reaches the system through this. With "\\?\" in front, Windows takes it as it is: of
 * any length, and with no name standing for a device. On failure, last_error() says why. */
static bool system_path(const char *path, wchar_t wide[LONGEST_PATH])
{
    if (strcmp(path, NO_FILE) == 0)
        return widen("\\\\.\\NUL", wide);
    bool has_drive = platform_root_size(path, strlen(path)) == 3 && path[1] == ':';
    if (!*path || strpbrk(path + (has_drive ? 2 : 0), "\\:*?\"<>|") || !strncmp(path, "//./", 4)) {
        SetLastError(*path ? ERROR_INVALID_NAME : ERROR_PATH_NOT_FOUND);
        return false;
    }
    char *full = platform_absolute_path(path);
    bool is_share = full && full[0] == '/';
    int front = (int)wcslen(wcscpy(wide, is_share ? L"\\\\?\\UNC" : L"\\\\?\\"));
    /* A little room is left for a caller's ending. */
    bool fits = full && MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, full + is_share, -1,
                                            wide + front, LONGEST_PATH - front - 8);
    free(full);
    for (wchar_t *at = wide; fits && (at = wcschr(at, L'/'));)
        *at = L'\\';
    return fits;
}

/* The same for a new file, which other programs must be able to open: they take "a." for "a", and
 * "aux.html" for a device. */
static bool new_system_path(const char *path, wchar_t wide[LONGEST_PATH])
{
    static const wchar_t *const devices[] = {L"CON", L"PRN", L"AUX", L"NUL", L"CONIN$", L"CONOUT$"};
    if (!system_path(path, wide))
        return false;
    const wchar_t *name = wcsrchr(wide, L'\\') + 1;
    size_t stem = wcscspn(name, L".");
    bool is_bad = !*name || wcschr(L". ", name[wcslen(name) - 1]) ||
                  (stem == 4 && (!_wcsnicmp(name, L"COM", 3) || !_wcsnicmp(name, L"LPT", 3)) &&
                   name[3] >= L'1' && name[3] <= L'9');
    for (size_t i = 0; i < ARRAYSIZE(devices); i++)
        is_bad |= stem == wcslen(devices[i]) && !_wcsnicmp(name, devices[i], stem);
    SetLastError(ERROR_INVALID_NAME);
    return !is_bad;
}

/* Short paths are left plain, since not every library knows "\\?\". */
char *platform_path_for_library(const char *path)
{
    wchar_t wide[LONGEST_PATH];
    if (!system_path(path, wide))
        return _strdup("\\\\?\\"); /* no file */
    return wcslen(wide) < MAX_PATH - 16 ? our_path(wide) : narrow(wide);
}

/* A file or folder that exists. */
static int open_existing(const char *path, DWORD access, DWORD flags, HANDLE *file)
{
    wchar_t wide[LONGEST_PATH];
    *file = system_path(path, wide) ? CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING,
                                                  flags | FILE_FLAG_BACKUP_SEMANTICS, NULL)
                                    : INVALID_HANDLE_VALUE;
    return error_unless(*file != INVALID_HANDLE_VALUE);
}

char *platform_real_path(const char *path)
{
    HANDLE file;
    wchar_t wide[LONGEST_PATH];
    if (open_existing(path, 0, 0, &file))
        return NULL;
    DWORD size = GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    return size && size < LONGEST_PATH ? our_path(wide) : NULL;
}

char *platform_read_link(const char *path)
{
    /* REPARSE_DATA_BUFFER, which only the headers for drivers have. */
    struct {
        DWORD tag;
        WORD size, reserved, offset, length, shown_offset, shown_length;
        wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
    } link;
    HANDLE file;
    if (open_existing(path, 0, FILE_FLAG_OPEN_REPARSE_POINT, &file))
        return NULL;
    bool is_read = DeviceIoControl(file, FSCTL_GET_REPARSE_POINT, NULL, 0, &link,
                                   MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &(DWORD){0}, NULL);
    CloseHandle(file);
    if (!is_read || (link.tag != IO_REPARSE_TAG_SYMLINK && link.tag != IO_REPARSE_TAG_MOUNT_POINT))
        return NULL;
    /* A symlink has four bytes of flags before its names. */
    wchar_t *name = link.names + (link.tag == IO_REPARSE_TAG_SYMLINK ? 2 : 0) + link.offset / 2;
    name[link.length / 2] = L'\0';
    if (wcsncmp(name, L"\\??\\", 4) == 0)
        name[1] = L'\\';
    return our_path(name);
}

/* The C library documents this, but no header declares it. */
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***variables, int expands, void *start);

void platform_start(char **arguments, void (*on_interrupt)(int))
{
    /* The C library has given both in a code page that lacks most characters. */
    int count = 0;
    wchar_t **words, **variables;
    __wgetmainargs(&count, &words, &variables, 0, &(int){0});
    for (int i = 0; i < count && arguments[i]; i++)
        arguments[i] = narrow(words[i]);
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *wide = block; wide && *wide; wide += wcslen(wide) + 1) {
        char *variable = narrow(wide);
        for (char **entry = _environ; variable && *entry; entry++) {
            if (strncmp(*entry, variable, strcspn(variable, "=") + 1) == 0) {
                *entry = variable;
                variable = NULL;
            }
        }
        free(variable);
    }
    FreeEnvironmentStringsW(block);
    /* No library is to be sought in the working folder, which may be a stranger's branch. */
    SetDllDirectoryW(L"");
    /* The C library restores the default before it calls a handler. */
    signal(SIGINT, on_interrupt);
    signal(SIGBREAK, on_interrupt);
}

void platform_hold_signals(bool holds)
{
    SetConsoleCtrlHandler(NULL, holds);
}

size_t platform_cpu_count(void)
{
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? (size_t)__builtin_popcountll(allowed) : 1;
}

bool platform_has_avx2(void)
{
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE);
}

size_t platform_descriptor_limit(void)
{
    return SIZE_MAX;
}

size_t platform_terminal_width(int descriptor)
{
    HANDLE console = handle_of(descriptor);
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleMode(console, &mode) || !GetConsoleScreenBufferInfo(console, &screen) ||
        !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        return 0;
    return (size_t)screen.dwSize.X;
}

char *platform_program_path(void)
{
    wchar_t wide[LONGEST_PATH];
    return GetModuleFileNameW(NULL, wide, LONGEST_PATH) ? our_path(wide) : NULL;
}

/* Windows itself would look in the working folder first. Here only the PATH's absolute entries
 * count. */
static bool find_program(const char *name, wchar_t found[LONGEST_PATH])
{
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        size_t size = strcspn(rest, ";"), quotes = size > 1 && rest[0] == '"';
        char path[4 * MAX_PATH];
        snprintf(path, sizeof(path), "%.*s\\%s.exe", (int)(size - 2 * quotes), rest + quotes, name);
        bool is_absolute = size > 2 && (!strncmp(path + 1, ":\\", 2) ||
                                        !strncmp(path + 1, ":/", 2) || !strncmp(path, "\\\\", 2));
        if (is_absolute && widen(path, found) &&
            !(GetFileAttributesW(found) & FILE_ATTRIBUTE_DIRECTORY))
            return true;
        rest += size + (rest[size] == ';');
    }
    return false;
}

/* Quotes each word as CommandLineToArgvW() reads it: backslashes double only before a quote. */
static bool join_words(const char *const *words, wchar_t wide[LONGEST_PATH])
{
    char line[LONGEST_PATH], *end = line;
    for (; *words; words++) {
        if (2 * strlen(*words) + 4 > (size_t)(line + sizeof(line) - end))
            return false;
        *end++ = '"';
        for (const char *at = *words; *at; *end++ = *at++) {
            char next = at[strspn(at, "\\")];
            if (*at == '"' || (*at == '\\' && (next == '"' || !next)))
                *end++ = '\\';
        }
        *end++ = '"';
        *end++ = words[1] ? ' ' : '\0';
    }
    return widen(line, wide);
}

int platform_run(struct program_run *run)
{
    wchar_t program[LONGEST_PATH], line[LONGEST_PATH];
    if (!find_program(run->words[0], program))
        return ENOENT;
    if (!join_words(run->words, line))
        return E2BIG;
    for (const char *const *variable = run->variables; *variable; variable++) {
        char name[MAX_PATH];
        snprintf(name, sizeof(name), "%.*s", (int)strcspn(*variable, "="), *variable);
        SetEnvironmentVariableA(name, *variable + strlen(name) + 1);
    }
    HANDLE output, nothing;
    STARTUPINFOW start = {.cb = sizeof(start), .dwFlags = STARTF_USESTDHANDLES};
    if (!CreatePipe(&output, &start.hStdOutput, NULL, 0))
        return last_error();
    open_existing(NO_FILE, GENERIC_READ | GENERIC_WRITE, 0, &nothing);
    start.hStdInput = nothing;
    start.hStdError = run->errors < 0 ? nothing : handle_of(run->errors);
    const HANDLE inherited[] = {start.hStdInput, start.hStdOutput, start.hStdError};
    for (size_t i = 0; i < ARRAYSIZE(inherited); i++)
        SetHandleInformation(inherited[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    PROCESS_INFORMATION child;
    int error = error_unless(
        CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child));
    CloseHandle(start.hStdOutput);
    CloseHandle(nothing);
    char piece[16 * 1024];
    for (DWORD size; ReadFile(output, piece, sizeof(piece), &size, NULL);)
        run->receive(run->context, piece, size);
    CloseHandle(output);
    if (error)
        return error;
    DWORD code = MAXDWORD;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
    run->exit_code = (int)code;
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    return 0;
}

/* A library and those that it needs are sought beside the program and in Windows' own folder. */
void *platform_load_library(const char *path, const char **problem)
{
    const char *slash = strrchr(path, '/');
    *problem = "it or one of its libraries is not beside the program";
    return LoadLibraryExA(slash ? slash + 1 : path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

bool platform_find_function(void *library, const char *name, void *function)
{
    FARPROC found = GetProcAddress(library, name);
    memcpy(function, &found, sizeof(found));
    return found != NULL;
}

void platform_prefault(void *memory, size_t size)
{
    (void)memory, (void)size;
}

void platform_prefer_huge_pages(void *memory, size_t size)
{
    (void)memory, (void)size;
}

void *platform_allocate_for_reading(size_t size)
{
    return malloc(size);
}

/* Rabin and Karp's rolling hash. */
const char *platform_find_bytes(const char *text, size_t size, const char *sought, size_t length)
{
    const uint32_t factor = 16777619;
    uint32_t wanted = 0, seen = 0, power = 1;
    if (length > size)
        return NULL;
    for (size_t i = 0; i < length; i++, power *= factor) {
        wanted = wanted * factor + (unsigned char)sought[i];
        seen = seen * factor + (unsigned char)text[i];
    }
    for (size_t at = 0;; at++) {
        if (seen == wanted && memcmp(text + at, sought, length) == 0)
            return text + at;
        if (at + length == size)
            return NULL;
        seen = seen * factor + (unsigned char)text[at + length] - power * (unsigned char)text[at];
    }
}

/* Not every reparse point is a link: OneDrive's files have them too. */
static enum file_type type_of(DWORD attributes, DWORD tag)
{
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(tag))
        return TYPE_SYMLINK;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? TYPE_FOLDER : TYPE_FILE;
}

int platform_status_of(int descriptor, struct file_status *status)
{
    const uint64_t start_of_1970 = 116444736000000000; /* in 100 ns since 1601 */
    HANDLE file = handle_of(descriptor);
    DWORD kind = GetFileType(file);
    *status = (struct file_status){.type = kind == FILE_TYPE_PIPE   ? TYPE_PIPE
                                           : kind == FILE_TYPE_CHAR ? TYPE_DEVICE
                                                                    : TYPE_NONE};
    BY_HANDLE_FILE_INFORMATION found;
    FILE_ATTRIBUTE_TAG_INFO link = {0};
    if (status->type != TYPE_NONE)
        return 0;
    if (!GetFileInformationByHandle(file, &found) ||
        (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
         !GetFileInformationByHandleEx(file, FileAttributeTagInfo, &link, sizeof(link))))
        return last_error();
    FILETIME time = found.ftLastWriteTime;
    uint64_t written = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    *status = (struct file_status){
        .type = type_of(found.dwFileAttributes, link.ReparseTag),
        .size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
        .modified = (int64_t)((written - start_of_1970) * 100),
        .names = found.nNumberOfLinks,
    };
    return 0;
}

int platform_status(const char *path, bool follows_symlink, struct file_status *status)
{
    HANDLE file;
    *status = (struct file_status){.type = TYPE_NONE};
    int error = open_existing(path, FILE_READ_ATTRIBUTES,
                              follows_symlink ? 0 : FILE_FLAG_OPEN_REPARSE_POINT, &file);
    if (!error) {
        error = platform_status_of(HandleToLong(file), status);
        CloseHandle(file);
    }
    return error;
}

int platform_list_folder(const char *path,
                         void (*visit)(void *context, const char *name, enum file_type type),
                         void *context)
{
    wchar_t wide[LONGEST_PATH];
    if (!system_path(path, wide))
        return last_error();
    wcscat(wide, wide[wcslen(wide) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileExW(wide, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL,
                                      FIND_FIRST_EX_LARGE_FETCH);
    if (listing == INVALID_HANDLE_VALUE)
        return error_unless(GetLastError() == ERROR_FILE_NOT_FOUND); /* an empty drive */
    do {
        char name[3 * MAX_PATH];
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof(name), NULL, NULL);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(context, name, type_of(entry.dwFileAttributes, entry.dwReserved0));
    } while (FindNextFileW(listing, &entry));
    int error = error_unless(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(listing);
    return error;
}

int platform_make_folder(const char *path)
{
    wchar_t wide[LONGEST_PATH];
    return error_unless(new_system_path(path, wide) && CreateDirectoryW(wide, NULL));
}

int platform_remove(const char *path)
{
    wchar_t wide[LONGEST_PATH];
    return error_unless(system_path(path, wide) && DeleteFileW(wide));
}

/* A new file has its folder's permissions until platform_replace() gives it the old one's. */
int platform_open(const char *path, enum open_mode mode, int *descriptor)
{
    HANDLE file = INVALID_HANDLE_VALUE;
    wchar_t wide[LONGEST_PATH];
    if (mode != OPEN_CREATE && mode != OPEN_CREATE_PRIVATE)
        open_existing(path,
                      mode == OPEN_APPEND ? FILE_GENERIC_WRITE & ~FILE_WRITE_DATA : GENERIC_READ, 0,
                      &file);
    else if (new_system_path(path, wide))
        file = CreateFileW(wide, GENERIC_WRITE, SHARE_ALL, NULL, CREATE_NEW, 0, NULL);
    *descriptor = HandleToLong(file);
    return error_unless(file != INVALID_HANDLE_VALUE);
}

int platform_open_temporary(int *descriptor)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    HANDLE file = INVALID_HANDLE_VALUE;
    if (GetTempPathW(ARRAYSIZE(folder), folder) && GetTempFileNameW(folder, L"aw", 0, path))
        file =
            CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    *descriptor = HandleToLong(file);
    return error_unless(file != INVALID_HANDLE_VALUE);
}

int platform_read(int descriptor, int64_t offset, void *data, size_t *size)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)((uint64_t)offset >> 32)};
    DWORD got = 0;
    bool is_read =
        ReadFile(handle_of(descriptor), data, (DWORD)*size, &got, offset < 0 ? NULL : &place);
    *size = got;
    return error_unless(is_read || GetLastError() == ERROR_HANDLE_EOF ||
                        GetLastError() == ERROR_BROKEN_PIPE);
}

/* A console would read bytes in its own code page. */
static int write_to_console(HANDLE console, const char *text, size_t size)
{
    wchar_t *wide = malloc((size + 1) * sizeof(*wide));
    if (!wide)
        return ENOMEM;
    int count = MultiByteToWideChar(CP_UTF8, 0, text, (int)size, wide, (int)size);
    int error = error_unless(!count || WriteConsoleW(console, wide, count, &(DWORD){0}, NULL));
    free(wide);
    return error;
}

int platform_write(int descriptor, const void *data, size_t size)
{
    HANDLE file = handle_of(descriptor);
    if (descriptor <= STANDARD_ERROR && GetConsoleMode(file, &(DWORD){0}))
        return write_to_console(file, data, size);
    for (size_t done = 0; done < size;) {

        DWORD written, wanted = size - done < MAXLONG ? (DWORD)(size - done) : MAXLONG;
        if (!WriteFile(file, (const char *)data + done, wanted, &written, NULL))
            return last_error();
        done += written;
    }
    return 0;
}

int platform_sync(int descriptor)
{
    return error_unless(FlushFileBuffers(handle_of(descriptor)));
}

int platform_close(int descriptor)
{
    return error_unless(CloseHandle(handle_of(descriptor)));
}

/* Another program's hold on the file may be brief, so that is left to platform_replace(). */
int platform_check_editable(const char *path)
{
    HANDLE file;
    int error = open_existing(path, GENERIC_WRITE, 0, &file);
    if (!error)
        CloseHandle(file);
    return error == PLATFORM_IN_USE ? 0 : error;
}

/* ReplaceFileW() will carry over the permissions, attributes and named streams. */
int platform_copy_attributes(const char *path, int descriptor)
{
    (void)path, (void)descriptor;
    return 0;
}

int platform_copy_times(const char *path, int descriptor)
{
    HANDLE old;
    FILETIME read, written;
    int error = open_existing(path, FILE_READ_ATTRIBUTES, 0, &old);
    if (!error) {
        error = error_unless(GetFileTime(old, NULL, &read, &written) &&
                             SetFileTime(handle_of(descriptor), NULL, &read, &written));
        CloseHandle(old);
    }
    return error;
}

/* ReplaceFileW() takes several steps. Only with a name for the old file can a failure be undone. */
int platform_replace(const char *temporary, const char *path, bool keeps_old)
{
    wchar_t new[LONGEST_PATH], place[LONGEST_PATH], old[LONGEST_PATH];
    if (!system_path(temporary, new) || !system_path(path, place))
        return last_error();
    if (GetFileAttributesW(place) == INVALID_FILE_ATTRIBUTES)
        return error_unless(new_system_path(path, place) && MoveFileExW(new, place, 0));
    wcscat(wcscpy(old, new), L".old");
    /* A virus scanner or an indexer holds a file for a moment. */
    for (int attempt = 0; !ReplaceFileW(place, new, old, 0, NULL, NULL); attempt++) {
        int error = last_error();
        MoveFileExW(old, place, 0);
        if (error != PLATFORM_IN_USE || attempt == 20)
            return error;
        Sleep(50);
    }
    if (!keeps_old || !MoveFileExW(old, new, 0))
        DeleteFileW(old);
    return 0;
}

/* One lock serves all folders. It is held only for a moment. */
int platform_lock(const char *folder, intptr_t *lock)
{
    (void)folder;
    HANDLE mutex = CreateMutexW(NULL, FALSE, L"Global\\anchorwatch-replace");
    *lock = (intptr_t)mutex;
    if (!mutex || WaitForSingleObject(mutex, 0) != WAIT_TIMEOUT)
        return 0;
    CloseHandle(mutex);
    return PLATFORM_IN_USE;
}

void platform_unlock(intptr_t lock)
{
    if (lock) {
        ReleaseMutex((HANDLE)lock);
        CloseHandle((HANDLE)lock);
    }
}

bool platform_has_interface(void)
{
    ULONG size = 256 * 1024;
    IP_ADAPTER_ADDRESSES *all = malloc(size);
    bool found = !all || GetAdaptersAddresses(AF_UNSPEC, 0, NULL, all, &size) != NO_ERROR;
    for (const IP_ADAPTER_ADDRESSES *one = all; !found && one; one = one->Next)
        found = one->OperStatus == IfOperStatusUp && one->IfType != IF_TYPE_SOFTWARE_LOOPBACK &&
                one->FirstUnicastAddress;
    free(all);
    return found;
}

struct system_authorities platform_authorities(void)
{
    return (struct system_authorities){.has_store = true};
}

int platform_host_to_ascii(const char *host, char *ascii, size_t size)
{
    wchar_t wide[LONGEST_PATH], converted[256];
    if (!widen(host, wide))
        return EINVAL;
    /* Windows replaces the four "deviation" characters of UTS #46, and so names another host. */
    if (wcspbrk(wide, L"\u00DF\u03C2\u200C\u200D"))
        return ENOSYS;
    return IdnToAscii(IDN_ALLOW_UNASSIGNED, wide, -1, converted, ARRAYSIZE(converted)) &&
                   WideCharToMultiByte(CP_UTF8, 0, converted, -1, ascii, (int)size, NULL, NULL)
               ? 0
               : EINVAL;
}
