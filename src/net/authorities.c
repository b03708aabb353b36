/* Finds the certificate authorities to trust. The paths compiled into libcurl are of no use, since
 * the one in a wheel runs on other machines than it was built on. The first of these counts:
 *
 * 1. --cacert: a file, and nothing else.
 * 2. REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE: a file or folder, and nothing else, as in Requests.
 * 3. SSL_CERT_FILE and SSL_CERT_DIR, in place of the system's file and folder, as in OpenSSL.
 * 4. The system's own: its file and folder, or Windows' certificate store. macOS's Keychain counts
 *    too if libcurl can ask it, which conda-forge's cannot. */
#include "net/client.h"

#include "base/file.h"
#include "base/path.h"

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

/* One certificate of a folder, or NULL if it has none. OpenSSL finds a certificate there only by a
 * name such as "5ed36f99.0". */
static const char *find_in_folder(struct arena *arena, const char *folder)
{
    SCOPED(arena) names = {0};
    SCOPED_ARRAY folder_listing entries = {0};
    file_list(&names, folder, &entries);
    ARRAY_EACH (entry, &entries) {
        if (str_span(entry->name, ASCII_DIGITS "abcdefABCDEF") != 8 ||
            !str_is(str_skip(entry->name, 8), ".0"))
            continue;
        const char *path = path_join(arena, str_from(folder), entry->name).data;
        if (!fault_of_file(path))
            return path;
    }
    return NULL;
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
    for (struct str rest = str_from(folders ? folders : system.folders); rest.size;) {
        const char *folder = arena_copy(arena, str_take_until(&rest, ':')).data;
        const char *sample = find_in_folder(arena, folder);
        if (sample)
            return (struct authorities){file ? file : sample, folders ? folders : folder,
                                        uses_store, NULL};
    }
    const char *none = "this system has none (install ca-certificates, or see --cacert)";
    return (struct authorities){file, NULL, file && uses_store, file ? NULL : none};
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
