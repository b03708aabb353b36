#include "net/authorities.h"

#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>

static const char *variable(struct arena *arena, const char *name)
{
    struct str value = str_from(getenv(name));
    return value.size ? path_from_user(arena, value).data : NULL;
}

/* Why a file is of no use, or NULL. */
static const char *fault_of_file(const char *path)
{
    SCOPED(buffer) contents = {0};
    int error = file_read(path, &contents);
    if (error)
        return file_error(error);
    return str_contains(buffer_str(&contents), "CERTIFICATE-----")
               ? NULL
               : "it holds no certificate in PEM form";
}

/* OpenSSL finds a certificate in a folder only by a name such as "5ed36f99.0". */
static bool is_hashed_name(struct str name)
{
    return str_span(name, "0123456789abcdefABCDEF") == 8 && str_is(str_skip(name, 8), ".0");
}

/* One certificate of a folder, or NULL if it has none. */
static const char *find_in_folder(struct arena *arena, const char *folder)
{
    SCOPED(arena) names = {0};
    SCOPED_ARRAY folder_listing entries = {0};
    file_list(&names, folder, &entries);
    ARRAY_EACH (entry, &entries) {
        if (!is_hashed_name(entry->name))
            continue;
        const char *path = path_join(arena, str_from(folder), entry->name).data;
        if (!fault_of_file(path))
            return path;
    }
    return NULL;
}

/* The first of the folders that holds certificates, with one of those as the file. */
static struct authorities first_in_folders(struct arena *arena, const char *folders)
{
    for (struct str rest = str_from(folders); rest.size;) {
        const char *folder = arena_copy(arena, str_take_until(&rest, ':')).data;
        const char *file = find_in_folder(arena, folder);
        if (file)
            return (struct authorities){.file = file, .folders = folder};
    }
    return (struct authorities){0};
}

static struct authorities unusable(struct arena *arena, const char *setting, const char *path,
                                   const char *fault)
{
    return (struct authorities){.problem =
                                    arena_format(arena, "%s is %s: %s", setting, path, fault).data};
}

static struct authorities only(struct arena *arena, const char *setting, const char *path)
{
    bool is_folder = file_is_folder(path);
    if (is_folder && !platform_authorities().folders)
        return unusable(arena, setting, path, "on this system, that must be a file");
    const char *file = is_folder ? find_in_folder(arena, path) : path;
    const char *fault = file ? fault_of_file(file) : "it holds no certificate (see openssl rehash)";
    return fault ? unusable(arena, setting, path, fault)
                 : (struct authorities){.file = file, .folders = is_folder ? path : NULL};
}

static struct authorities as_openssl_does(struct arena *arena)
{
    struct system_authorities system = platform_authorities();
    const char *file = variable(arena, "SSL_CERT_FILE"), *folders = variable(arena, "SSL_CERT_DIR");
    const char *fault = file ? fault_of_file(file) : NULL;
    if (fault)
        return unusable(arena, "SSL_CERT_FILE", file, fault);
    bool uses_store = system.has_store && !file;
    if (!system.folders)
        return (struct authorities){.file = file, .uses_store = uses_store};
    for (struct str rest = str_from(system.files); !file && rest.size;) {
        const char *path = arena_copy(arena, str_take_until(&rest, ':')).data;
        file = fault_of_file(path) ? NULL : path;
    }
    struct authorities found = first_in_folders(arena, folders ? folders : system.folders);
    if (!found.file && !file)
        return (struct authorities){
            .problem = "this system has none (install ca-certificates, or see --cacert)"};
    return (struct authorities){.file = file ? file : found.file,
                                .folders = !found.file ? NULL
                                           : folders   ? folders
                                                       : found.folders,
                                .uses_store = uses_store};
}

struct authorities authorities_find(struct arena *arena, const char *cacert)
{
    static const char *const bundles[] = {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"};
    if (cacert)
        return only(arena, "--cacert", cacert);
    for (size_t i = 0; i < COUNT_OF(bundles); i++)
        if (variable(arena, bundles[i]))
            return only(arena, bundles[i], variable(arena, bundles[i]));
    return as_openssl_does(arena);
}
