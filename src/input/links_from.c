#include "input/links_from.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/path.h"
#include "check/local.h"
#include "input/url_list.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct reader {
    struct links_from *links;
    const struct checker *checker;
    const struct source_settings *settings;
    struct buffer bytes;
};

static int read_descriptor(int descriptor, struct buffer *bytes)
{
    enum {
        PIECE = 64 * 1024
    };
    for (bytes->size = 0; bytes->size <= FILE_SIZE_LIMIT;) {
        ssize_t size = read(descriptor, buffer_reserve(bytes, PIECE), PIECE);
        if (size == 0)
            return 0;
        if (size > 0)
            bytes->size += (size_t)size;
        else if (errno != EINTR || interrupt_requested())
            return errno;
    }
    return FILE_TOO_LARGE;
}

static int read_stream(const char *path, struct buffer *bytes)
{
    if (strcmp(path, "-") == 0)
        return read_descriptor(STDIN_FILENO, bytes);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = read_descriptor(descriptor, bytes);
    close(descriptor);
    return error;
}

/* Enters a file. NULL if it is there already or is excluded, and so is not to be read. */
static struct input_file *enter_file(struct reader *reader, struct str path)
{
    struct links_from *links = reader->links;
    struct str real = str_is(path, "-") ? STR("") : path_real(&links->arena, path.data);
    if (!table_add(&links->real_paths, real.size ? real : path, NULL))
        return NULL;
    struct input_file *file = arena_new(&links->arena, struct input_file);
    table_enter(&links->files, path, NULL)->value = file;
    file->is_excluded = checker_excludes_page(reader->checker, path);
    return file->is_excluded ? NULL : file;
}

/* "./docs//a.rst" is "docs/a.rst" in reports and baselines, unless a symlink makes it another. */
static struct str tidy_path(struct arena *arena, const char *path)
{
    struct str tidy = path_normalize(arena, str_from(path));
    return str_equal(path_real(arena, tidy.size ? tidy.data : "."), path_real(arena, path))
               ? tidy
               : str_from(path);
}

static bool read_folder(struct reader *reader, const char *folder)
{
    struct arena *arena = &reader->links->arena;
    struct str name = tidy_path(arena, folder);
    path_array paths = file_links_list(arena, name.size ? name.data : ".", reader->settings);
    array_push(&reader->links->folders, str_is(name, ".") ? STR("") : name);
    ARRAY_EACH (path, &paths) {
        struct input_file *file = interrupt_requested() ? NULL : enter_file(reader, *path);
        if (!file)
            continue;
        file->error = file_read(path->data, &reader->bytes);
        if (!file->error)
            file->links = file_links_read(arena, *path, buffer_str(&reader->bytes));
    }
    size_t count = paths.count;
    array_free(&paths);
    return count || log_failure("--links-from %s: no source file in it, apart from any that git "
                                "ignores or that lie in a build folder",
                                folder);
}

static bool read_file(struct reader *reader, const char *given)
{
    struct arena *arena = &reader->links->arena;
    struct stat status;
    bool is_stream =
        strcmp(given, "-") == 0 || (stat(given, &status) == 0 && S_ISFIFO(status.st_mode));
    struct str path = is_stream ? str_from(given) : tidy_path(arena, given);
    if (!is_stream && table_find(reader->settings->own_files, path_real(arena, given)))
        return log_failure("%s is named for two things; give each a file of its own", given);
    struct input_file *file = enter_file(reader, path);
    if (!file)
        return true;
    file->is_stream = is_stream;
    int error = is_stream ? read_stream(given, &reader->bytes) : file_read(given, &reader->bytes);
    if (error)
        return log_failure("--links-from %s: %s", given, file_error(error));
    struct str bytes = arena_copy(arena, buffer_str(&reader->bytes));
    if (file_links_is_source(path) && !str_ends_nocase(path, ".txt")) {
        file->links = file_links_read(arena, path, bytes);
        return true;
    }
    size_t line;
    const char *problem = url_list_parse(arena, bytes, &file->links, &line);
    if (!problem && !file->links.count)
        log_warning("--links-from %s: the list has no URL", given);
    return !problem ||
           log_failure("%s:%zu: %s (--links-from reads %s as a list of URLs)", given, line, problem,
                       str_is(path, "-") ? "standard input" : "a file of this type");
}

bool links_from_read(struct links_from *links, const char *const *paths, size_t count,
                     const struct checker *checker, const struct source_settings *settings)
{
    struct reader reader = {links, checker, settings, {0}};
    bool good = true;
    for (size_t i = 0; good && i < count; i++)
        good = strcmp(paths[i], "-") != 0 && file_is_folder(paths[i])
                   ? read_folder(&reader, paths[i])
                   : read_file(&reader, paths[i]);
    buffer_free(&reader.bytes);
    return good;
}

void links_from_free(struct links_from *links)
{
    TABLE_EACH (entry, &links->files)
        array_free(&((struct input_file *)entry->value)->links);
    table_free(&links->files);
    table_free(&links->real_paths);
    array_free(&links->folders);
    arena_free(&links->arena);
}

static struct outcome *add_link(const struct checker *checker, struct outcomes *outcomes,
                                struct str url)
{
    struct outcome *outcome =
        outcomes_add_link(outcomes, &checker->site, checker_tree(checker)->root, url);
    outcome->is_from_file = true;
    if (checker_matches(checker, PATTERNS_EXCLUDE_HREF, url)) {
        struct verdict verdict = {0};
        verdict_skip(&verdict, SKIP_EXCLUDED);
        outcome_set_verdict(outcome, &outcomes->arena, &verdict);
        stats_count(&outcomes->stats, address_text(outcome->start), outcome->target_type, &verdict);
    }
    return outcome;
}

void links_from_add(const struct links_from *links, const struct checker *checker,
                    const struct source_settings *settings, struct outcomes *outcomes)
{
    if (!table_count(&links->files))
        return;
    struct table by_url = {0};
    TABLE_EACH (entry, &links->files) {
        const struct input_file *file = entry->value;
        struct link_file holder = {.path = entry->key};
        outcomes->stats.pages++;
        outcomes->stats.excluded_pages += file->is_excluded;
        outcomes->stats.links += file->links.count;
        if (file->error)
            outcomes_add_fault(outcomes, checker,
                               &(struct other_fault){.fault = &fault_unreadable_page,
                                                     .target.page = entry->key,
                                                     .detail = str_from(file_error(file->error)),
                                                     .file = holder});
        ARRAY_EACH (link, &file->links) {
            struct table_entry *known = table_enter(&by_url, link->url, NULL);
            if (!known->value)
                known->value = add_link(checker, outcomes, link->url);
            if (!file->is_stream)
                holder.source = file_link_place(&outcomes->arena, settings, entry->key, link);
            outcomes_add_place(outcomes, known->value, holder, link->line);
        }
    }
    table_free(&by_url);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds[kind].way == FOUND_IN_LINKS ||
            (kinds[kind].way == FOUND_ON_THE_WEB && checker->web))
            outcomes->was_sought[kind] = checker_wants(checker, kind);
}
