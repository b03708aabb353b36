#include "input/links_from.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/path.h"
#include "check/local.h"

struct reader {
    struct links_from *links;
    const struct checker *checker;
    const struct source_settings *settings;
    const struct url *site; /* whose URLs are sought in code too; or NULL */
    struct buffer bytes;
};

/* Enters a file. NULL if it is there already or is excluded, and so is not to be read. */
static struct input_file *enter_file(struct reader *reader, struct str path)
{
    struct links_from *links = reader->links;
    struct str real = str_is(path, "-") ? STR("") : path_real(&links->arena, path.data);
    if (!table_add(&links->real_paths, real.size ? real : path, NULL))
        return NULL;
    struct input_file *file = arena_new(&links->arena, struct input_file);
    table_enter(&links->files, path, NULL)->value = file;
    file->is_page = true;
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

struct listed_file {
    struct input_file *file;
    struct str path;
    bool is_source;
};

/* The files of one folder, and what each thread has made of them. */
struct folder {
    const struct url *site;
    ARRAY(struct listed_file) files;
    struct folder_share {
        struct arena arena;
        struct buffer bytes;
        struct unchecked_links unchecked;
    } * shares;
};

static void read_listed(void *context, size_t index, size_t thread)
{
    const struct folder *folder = context;
    struct folder_share *own = &folder->shares[thread];
    const struct listed_file *listed = &folder->files.items[index];
    struct input_file *file = listed->file;
    own->unchecked.relative.arena = own->unchecked.made_of_parts.arena = &own->arena;
    file->error = file_read(listed->path.data, &own->bytes);
    if (!file->error)
        file->links = file_links_read(&own->arena, listed->path, buffer_str(&own->bytes),
                                      listed->is_source ? reader_for(listed->path) : NULL,
                                      folder->site, &own->unchecked);
    /* A file that is too large to read, and is no source, is taken for data and passed over. */
    file->error = listed->is_source || file->error != FILE_TOO_LARGE ? file->error : 0;
    file->is_page = listed->is_source || file->links.count || file->error;
}

static void read_all_listed(struct links_from *links, struct folder *folder, size_t jobs)
{
    enum {
        FILES_PER_THREAD = 16
    };
    size_t threads = parallel_thread_count(folder->files.count, FILES_PER_THREAD, jobs);
    folder->shares = arena_zeroed(&links->arena, threads, sizeof(*folder->shares));
    parallel_each(folder->files.count, threads, read_listed, folder);
    for (struct folder_share *each = folder->shares; each < folder->shares + threads; each++) {
        table_merge(&links->unchecked.relative, &each->unchecked.relative);
        table_merge(&links->unchecked.made_of_parts, &each->unchecked.made_of_parts);
        arena_adopt(&links->arena, &each->arena);
        buffer_free(&each->bytes);
    }
}

static bool read_folder(struct reader *reader, const char *folder)
{
    struct arena *arena = &reader->links->arena;
    struct str name = tidy_path(arena, folder), real = path_real(arena, folder);
    struct listing found = project_list_folder(arena, folder, reader->settings);
    array_push_in(arena, &reader->links->folders, str_is(name, ".") ? STR("") : name);
    if (found.git_problem)
        log_warning("%s", found.git_problem);
    if (found.folder_problem)
        log_error("%s", found.folder_problem);
    reader->links->is_incomplete |= found.folder_problem != NULL;
    /* A project whose front page is index.txt writes its other pages so too. */
    bool uses_txt = file_is_regular(path_join(arena, real, STR("index.txt")).data), has_any = false;
    struct folder listed = {.site = reader->site};
    ARRAY_EACH (path, &found.files) {
        bool is_source = file_links_is_source(*path) || (uses_txt && str_ends(*path, ".txt"));
        struct str rest = str_skip(*path, real.size);
        str_take_prefix(&rest, "/");
        has_any |= is_source || reader->site;
        rest = path_join(arena, name, rest);
        struct input_file *file = is_source || reader->site ? enter_file(reader, rest) : NULL;
        if (file)
            array_push_in(arena, &listed.files, (struct listed_file){file, rest, is_source});
    }
    read_all_listed(reader->links, &listed, reader->checker->jobs);
    return has_any || log_failure("--links-from %s: no source file in it, apart from any that git "
                                  "ignores or that lie in a build folder",
                                  folder);
}

static bool read_file(struct reader *reader, const char *given)
{
    struct arena *arena = &reader->links->arena;
    enum file_type type;
    bool is_input = strcmp(given, "-") == 0,
         is_stream = is_input || (file_type(given, &type) == 0 && type == TYPE_PIPE);
    struct str path = is_stream ? str_from(given) : tidy_path(arena, given);
    struct input_file *file = enter_file(reader, path);
    if (!file)
        return true;
    file->is_stream = is_stream;
    int error = is_stream ? file_read_stream(is_input ? NULL : given, &reader->bytes)
                          : file_read(given, &reader->bytes);
    if (error)
        return log_failure("--links-from %s: %s", given, file_error(error));
    if (file_links_is_source(path) && !str_ends_nocase(path, ".txt")) {
        file->links = file_links_read(arena, path, buffer_str(&reader->bytes), reader_for(path),
                                      reader->site, &reader->links->unchecked);
        return true;
    }
    size_t line;
    const char *problem = url_list_parse(arena, buffer_str(&reader->bytes), &file->links, &line);
    if (!problem && !file->links.count)
        log_warning("--links-from %s: the list has no URL", given);
    return !problem ||
           log_failure("%s:%zu: %s (--links-from reads %s as a list of URLs)", given, line, problem,
                       str_is(path, "-") ? "standard input" : "a file of this type");
}

bool links_from_read(struct links_from *links, const char *const *paths, size_t count,
                     const struct checker *checker, const struct source_settings *settings)
{
    const struct url *site = &checker->site.home.prefix;
    links->files.arena = links->real_paths.arena = links->unchecked.relative.arena =
        links->unchecked.made_of_parts.arena = &links->arena;
    struct reader reader = {
        links, checker, settings, settings->built_folder && url_is_web(site) ? site : NULL, {0}};
    bool good = true;
    for (size_t i = 0; good && i < count; i++) {
        array_push_in(&links->arena, &links->given, path_real(&links->arena, paths[i]));
        good = strcmp(paths[i], "-") != 0 && file_is_folder(paths[i])
                   ? read_folder(&reader, paths[i])
                   : read_file(&reader, paths[i]);
    }
    buffer_free(&reader.bytes);
    return good;
}

void links_from_free(struct links_from *links)
{

    arena_free(&links->arena);
}

static const struct source_place *place_of(struct arena *arena,
                                           const struct source_settings *settings, struct str path,
                                           const struct file_link *link)
{
    struct source_place *place = arena_duplicate(arena, &link->place, sizeof(*place));
    place->file = place->path = place->path.size ? place->path : path;
    if (settings->source_folder)
        place->file = path_relative(
            arena, arena_concat(arena, path_real(arena, settings->source_folder), STR("/")),
            path_real(arena, place->path.data));
    return place;
}

void links_from_add(const struct links_from *links, struct checker *checker,
                    const struct source_settings *settings, struct outcomes *outcomes)
{
    if (!table_count(&links->files))
        return;
    ARRAY_EACH (path, &links->given)
        if (path->size)
            array_push_in(&outcomes->arena, &outcomes->listed, *path);
    struct table by_url = {.arena = &outcomes->arena};
    TABLE_EACH (entry, &links->files) {
        const struct input_file *file = entry->value;
        struct link_file holder = {.path = entry->key};
        outcomes->stats.pages += file->is_page;
        outcomes->stats.excluded_pages += file->is_excluded;
        outcomes->stats.links += file->links.count;
        if (file->error)
            outcomes_add_fault(outcomes, checker,
                               &(struct other_fault){.fault = &fault_unreadable_page,
                                                     .target.page = entry->key,
                                                     .detail = str_from(file_error(file->error)),
                                                     .file = holder});
        ARRAY_EACH (link, &file->links) {
            if (table_add(&by_url, link->url, NULL))
                table_find(&by_url, link->url)->value = outcomes_check_link(
                    outcomes, checker, link->url,
                    checker_matches(checker, PATTERNS_EXCLUDE_HREF, link->url), true);
            struct outcome *outcome = table_get(&by_url, link->url);
            if (!outcome)
                continue;
            holder.source = file->is_stream && !link->place.path.size
                                ? NULL
                                : place_of(&outcomes->arena, settings, entry->key, link);
            outcomes_add_place(outcomes, outcome, holder, link->line);
        }
    }

    table_merge(&outcomes->stats.skipped[SKIP_RELATIVE], &links->unchecked.relative);
    table_merge(&outcomes->stats.skipped[SKIP_EXAMPLE], &links->unchecked.made_of_parts);
    outcomes_note_sought(outcomes, checker);
}
