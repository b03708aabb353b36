#include "trace/project_files.h"

#include "base/parallel.h"
#include "base/path.h"
#include "trace/keys.h"

enum {
    MOST_FILES = 100, /* for one key */
    FILES_PER_THREAD = 200
};

struct index_entry {
    uint64_t hash; /* of a key */
    size_t file;   /* an index of project.listing.files */
};

/* Adds a setting's usual folder, and those that conf.py names. */
static void add_folders(struct project_files *files, path_array *folders, const char *setting,
                        const char *usual)
{
    struct arena *arena = &files->project.arena;
    struct str folder = files->project.source_folder;
    array_push_in(arena, folders, path_join(arena, folder, str_from(usual)));
    if (!files->config)
        return;
    ARRAY_EACH (link, &files->config->source->links.all)
        if (link->type == SOURCE_LINK_SETTING && str_is(link->around.owner, setting))
            array_push_in(arena, folders,
                          path_normalize(arena, path_join(arena, folder, link->value)));
}

static void add_catalog(struct project_files *files, struct str path)
{
    struct str language = path_name(str_head(path, str_find(path, "/LC_MESSAGES/")));
    table_enter(&files->catalogs, str_between(language.data, str_end(path)), NULL)->value =
        (void *)path.data;
    bool is_first = table_add(&files->catalogs, language, NULL);
    table_find(&files->catalogs, language)->value = is_first ? (void *)path.data : NULL;
}

void project_files_init(struct project_files *files, const struct source_settings *settings)
{
    *files = (struct project_files){.project = project_new(settings), .jobs = settings->jobs};
    struct project *project = &files->project;
    struct arena *arena = &project->arena;
    files->checkouts.arena = files->catalogs.arena = files->loaded.arena =
        files->shared_parts.arena = files->scripts.arena = arena;
    ARRAY_EACH (path, &project->listing.files) {
        struct str name = path_name(*path), folder = path_folder(*path);
        str_take_suffix(&folder, "/");
        if (str_is(name, "conf.py") && !settings->source_folder)
            array_push_in(arena, &files->config_folders, arena_copy(arena, folder));
        else if (str_is(name, "theme.conf") || str_is(name, "theme.toml"))
            array_push_in(arena, &files->template_folders, folder);
        else if (str_ends(name, ".po"))
            add_catalog(files, *path);
    }
    if (settings->source_folder)
        array_push_in(arena, &files->config_folders, project->source_folder);
    else if (files->config_folders.count == 1)
        project->source_folder = files->config_folders.items[0];
    if (!project_exists(project))
        return;
    files->config = project_files_get(
        files, path_join(arena, project->source_folder, STR("conf.py")), read_config);
    add_folders(files, &files->template_folders, "templates_path", "_templates");
    add_folders(files, &files->locale_folders, "locale_dirs", "locales");
}

void project_files_free(struct project_files *files)
{
    TABLE_EACH (entry, &files->loaded) {
        struct project_file *file = entry->value;
        uses_free(&file->uses);
        source_file_free(file->source);
    }
    TABLE_EACH (entry, &files->shared_parts)
        uses_free(&((struct shared_part *)entry->value)->definitions);
    array_free(&files->index);
    arena_free(&files->project.arena);
}

/* `path` is one of project.listing.files. */
static const struct project_file *load(struct project_files *files, struct str path,
                                       source_reader *read)
{
    const struct {
        const char *path;
        source_reader *read;
    } key = {path.data, read};
    struct table_entry *entry = table_enter(
        &files->loaded, (struct str){(const char *)&key, sizeof(key)}, &files->project.arena);
    struct project_file *file = entry->value;
    if (!file) {
        entry->value = file = arena_new(&files->project.arena, struct project_file);
        if ((file->source = source_file_load(path, read)))
            ARRAY_EACH (link, &file->source->links.all)
                uses_add(&file->uses, file->source, link);
        uses_finish(&file->uses, STR(""));
    }
    return file->source ? file : NULL;
}

const struct project_file *project_files_get(struct project_files *files, struct str path,
                                             source_reader *read)
{
    path = project_find(&files->project, path);
    return path.size ? load(files, path, read) : NULL;
}

/* A catalog is named after its document or the top folder that holds that, or is the only one. */
const struct project_file *project_files_catalog(struct project_files *files, struct str language,
                                                 struct str document)
{
    SCOPED(arena) scratch = {0};
    struct str rest = document, names[] = {document, str_take_until(&rest, '/')};
    const char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !path; i++)
        path = table_get(&files->catalogs, arena_format(&scratch, "%.*s/LC_MESSAGES/%.*s.po",
                                                        STR_ARG(language), STR_ARG(names[i])));
    path = path ? path : table_get(&files->catalogs, language);
    return path ? load(files, str_from(path), read_catalog) : NULL;
}

const path_array *project_files_named(struct project_files *files, struct str name)
{
    if (table_count(&files->scripts))
        return table_get(&files->scripts, name);
    ARRAY_EACH (path, &files->project.listing.files) {
        if (!str_ends(*path, ".py"))
            continue;
        path_array *paths =
            table_obtain(&files->scripts, path_name(*path), &files->project.arena, path_array);
        array_push_in(&files->project.arena, paths, *path);
    }
    return table_get(&files->scripts, name);
}

struct str project_files_owner(struct arena *arena, const struct source_file *file,
                               const struct source_link *link)
{
    struct str module = path_stem(file->path), owner = link->around.owner;
    str_take_suffix(&module, "/__init__");
    struct str name =
        arena_format(arena, "%.*s%s%.*s", STR_ARG(module), owner.size ? "." : "", STR_ARG(owner));
    return arena_replace(arena, name, '/', '.');
}

/* The reader for a file that may feed the pages, or NULL. Other sites' templates and settings do
 * not, and data only if it lies among the sources or conf.py names it. */
static source_reader *reader_in_index(const struct project_files *files, struct str path)
{
    source_reader *read = reader_for(path);
    struct str folder = path_folder(path);
    str_take_suffix(&folder, "/");
    if (read == read_config && !str_equal(folder, files->project.source_folder))
        return read_python;
    if (str_in_list(path_extension(path), ".json .yaml .yml") && files->config &&
        (path_is_inside(path, files->project.source_folder) ||
         str_contains(files->config->source->text, path_name(path).data)))
        return read_data_file;
    if (read != read_template)
        return read;
    ARRAY_EACH (templates, &files->template_folders)
        if (path_is_inside(path, *templates))
            return read;
    return NULL;
}

struct str project_files_url_name(const struct source_link *link)
{
    struct str name = link->value;
    if (link->include)
        name = str_contains(link->include->start_after, "://") ? link->include->start_after
                                                               : link->include->end_before;
    else if (link->type == SOURCE_LINK_URL)
        name = str_skip(name, str_find(name, "#"));
    else if (link->type != SOURCE_LINK_REFERENCE && link->type != SOURCE_LINK_LABEL)
        return STR("");
    return str_contains(name, "http") ? name : STR("");
}

static void add_key(index_entries *entries, struct str key, size_t number)
{
    if (key.size)
        array_push(entries, (struct index_entry){str_hash(key), number});
}

/* Gives whether the file has any URL. A catalog has keys of its own kind. */
static bool index_file(index_entries *entries, const struct source_file *file, size_t number,
                       struct arena *scratch)
{
    bool has_url = false;
    uint32_t scope = UINT32_MAX;
    ARRAY_EACH (link, &file->links.all) {
        if (file->read == read_catalog) {
            if (link->type == SOURCE_LINK_TEXT && link->message.size)
                add_key(entries, key_of_message(scratch, link->message), number);
            add_key(entries, key_of_translated(scratch, key_of_link(scratch, link, STR(""))),
                    number);
            continue;
        }
        has_url |= link->type == SOURCE_LINK_URL;
        add_key(entries, key_of_link(scratch, link, STR("")), number);
        add_key(entries, link->include ? KEY_OF_INCLUDERS : STR(""), number);
        add_key(entries, project_files_url_name(link).size ? KEY_OF_URL_NAMES : STR(""), number);
        if (link->around.scope != scope && link->around.holder != HELD_BY_DOCUMENT)
            add_key(entries, key_of_owner(scratch, project_files_owner(scratch, file, link)),
                    number);
        scope = link->around.scope;
    }
    return has_url;
}

static int compare_entries(const void *left, const void *right)
{
    const struct index_entry *a = left, *b = right;
    return a->hash != b->hash ? COMPARE(a->hash, b->hash) : COMPARE(a->file, b->file);
}

struct indexing {
    const struct project_files *files;
    struct share {
        index_entries entries;
        int64_t last_saved;
        struct arena scratch;
    } * shares;
};

static void index_next(void *context, size_t number, size_t thread)
{
    const struct indexing *work = context;
    struct share *share = &work->shares[thread];
    struct str path = work->files->project.listing.files.items[number];
    source_reader *read = reader_in_index(work->files, path);
    struct source_file *file = read ? source_file_load(path, read) : NULL;
    if (file && (!file->is_generated || read == read_catalog) &&
        index_file(&share->entries, file, number, &share->scratch) &&
        file->saved > share->last_saved)
        share->last_saved = file->saved;
    source_file_free(file);
    arena_reset(&share->scratch);
}

static void make_index(struct project_files *files)
{
    if (files->is_indexed)
        return;
    size_t count =
        parallel_thread_count(files->project.listing.files.count, FILES_PER_THREAD, files->jobs);
    struct indexing work = {.files = files, .shares = memory_zeroed(count, sizeof(struct share))};
    parallel_each(files->project.listing.files.count, count, index_next, &work);
    for (struct share *share = work.shares; share < work.shares + count; share++) {
        ARRAY_EACH (entry, &share->entries)
            array_push(&files->index, *entry);
        array_free(&share->entries);
        arena_free(&share->scratch);
        if (share->last_saved > files->last_saved)
            files->last_saved = share->last_saved;
    }
    free(work.shares);
    array_sort(&files->index, compare_entries);
    size_t kept = 0;
    ARRAY_EACH (entry, &files->index)
        if (!kept || compare_entries(entry, &files->index.items[kept - 1]) != 0)
            files->index.items[kept++] = *entry;
    files->index.count = kept;
    files->is_indexed = true;
}

/* The index of the first entry that is not less than this one. */
static size_t position_of(const struct project_files *files, uint64_t hash, size_t file)
{
    struct index_entry wanted = {hash, file};
    return array_rank(&files->index, &wanted, compare_entries);
}

static size_t count_files(const struct project_files *files, uint64_t hash)
{
    return position_of(files, hash, SIZE_MAX) - position_of(files, hash, 0);
}

/* The files that have both keys. */
static project_file_array list_files(struct arena *arena, struct project_files *files,
                                     uint64_t listed, uint64_t wanted)
{
    project_file_array found = {0};
    for (size_t i = position_of(files, listed, 0);
         i < files->index.count && files->index.items[i].hash == listed; i++) {
        size_t number = files->index.items[i].file;
        if (position_of(files, wanted, number) == position_of(files, wanted, number + 1))
            continue;
        struct str path = files->project.listing.files.items[number];
        const struct project_file *file = load(files, path, reader_in_index(files, path));
        if (file)
            array_push_in(arena, &found, file);
    }
    return found;
}

project_file_array project_files_all_with(struct arena *arena, struct project_files *files,
                                          struct str key)
{
    make_index(files);
    return list_files(arena, files, str_hash(key), str_hash(key));
}

project_file_array project_files_with(struct arena *arena, struct project_files *files,
                                      struct str key, struct str second_key)
{
    make_index(files);
    uint64_t wanted = str_hash(key),
             listed = count_files(files, wanted) > MOST_FILES ? str_hash(second_key) : wanted;
    return count_files(files, listed) > MOST_FILES ? (project_file_array){0}
                                                   : list_files(arena, files, listed, wanted);
}
