#include "trace/project.h"

#include "base/file.h"
#include "base/git.h"
#include "base/interrupt.h"
#include "base/path.h"

struct walk {
    struct arena *arena;
    const struct table *own_files; /* may be NULL */
    struct str built_folder;
    struct table ignored; /* real paths */
    struct listing found;
};

static int compare_paths(const void *left, const void *right)
{
    return str_compare(*(const struct str *)left, *(const struct str *)right);
}

/* In a folder that is itself ignored git names nothing, so a folder that the user names is read. */
static void ask_git(struct walk *walk, struct str folder)
{
    static const char *const arguments[] = {
        "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", NULL};
    static const char *const is_ignored[] = {"check-ignore", "-q", ".", NULL};
    if (!git_is_repository(walk->arena, git_find_top(walk->arena, folder.data)))
        return;
    SCOPED(buffer) output = {0};
    const char *problem = git_ask(walk->arena, folder.data, arguments, &output);
    if (problem && git_ask(walk->arena, folder.data, is_ignored, &output))
        walk->found.git_problem =
            arena_format(walk->arena, "git cannot say which files it ignores in %s: %s",
                         folder.data, problem)
                .data;
    for (struct str rest = buffer_str(&output); rest.size;) {
        struct str path = str_take_until(&rest, '\0');
        str_take_suffix(&path, "/");
        table_add(&walk->ignored, path_join(walk->arena, folder, path), NULL);
    }
}

static bool is_tool_folder(struct str name)
{
    return str_in_list(name, ".git .hg .svn .tox .nox .eggs .venv venv .doctrees _build "
                             "node_modules site-packages __pycache__ .ipynb_checkpoints "
                             ".jupyter_cache jupyter_execute") ||
           str_ends(name, ".egg-info");
}

/* Whether an entry shows that a tool made the folder that holds it. */
static bool marks_tool_folder(struct str folder, struct str name)
{
    if (str_is(path_name(folder), "build") &&
        (str_in_list(name, "lib html doctrees") || str_starts(name, "lib.")))
        return true;
    return str_is(name, ".buildinfo") || str_is(name, "pyvenv.cfg") || str_is(name, "conda-meta") ||
           str_is(name, "CMakeCache.txt") || str_is(name, "CACHEDIR.TAG") ||
           str_ends(name, ".py.md5"); /* sphinx-gallery's */
}

static void walk_folder(struct walk *walk, struct str folder, bool is_top)
{
    SCOPED_ARRAY folder_listing entries = {0};
    int error = file_list(walk->arena, folder.data, &entries);
    if (error && !walk->found.folder_problem)
        walk->found.folder_problem = arena_format(walk->arena, "cannot look for sources in %s: %s",
                                                  folder.data, file_error(error))
                                         .data;
    path_array files = {0}, folders = {0};
    bool is_made = false, has_git = is_top && git_find_top(walk->arena, folder.data).size;
    ARRAY_EACH (entry, &entries) {
        struct str path = path_join(walk->arena, folder, entry->name);
        is_made |= !is_top && marks_tool_folder(folder, entry->name);
        has_git |= str_is(entry->name, ".git");
        if (entry->type == TYPE_FILE && !(walk->own_files && table_find(walk->own_files, path)))
            array_push_in(walk->arena, &files, path);
        else if (entry->type == TYPE_FOLDER && !is_tool_folder(entry->name) &&
                 !str_equal(path, walk->built_folder))
            array_push_in(walk->arena, &folders, path);
    }
    if (has_git && !is_made)
        ask_git(walk, folder);
    ARRAY_EACH (path, &files)
        if (!is_made && !table_find(&walk->ignored, *path))
            array_push_in(walk->arena, &walk->found.files, *path);
    ARRAY_EACH (path, &folders)
        if (!is_made && !table_find(&walk->ignored, *path) && !interrupt_requested())
            walk_folder(walk, *path, false);
}

struct listing project_list_folder(struct arena *arena, const char *folder,
                                   const struct source_settings *settings)
{
    struct walk walk = {.arena = arena, .own_files = settings->own_files, .ignored.arena = arena};
    if (settings->built_folder)
        walk.built_folder = path_real(arena, settings->built_folder);
    walk_folder(&walk, path_real(arena, folder), true);
    array_sort(&walk.found.files, compare_paths);
    return walk.found;
}

struct project project_new(const struct source_settings *settings)
{
    struct project project = {0};
    struct arena *arena = &project.arena;
    const char *sources = settings->source_folder;
    if (!sources && !settings->project_folder)
        return project;
    project.folder = settings->project_folder ? path_real(arena, settings->project_folder)
                                              : git_find_top(arena, sources);
    project.source_folder = sources ? path_real(arena, sources) : project.folder;
    if (!project.folder.size)
        project.folder = project.source_folder;
    project.listing = project_list_folder(arena, project.folder.data, settings);
    path_array *files = &project.listing.files;
    ARRAY_EACH (path, files)
        if (path_is_inside(*path, project.source_folder))
            return project;
    /* --source-dir counts even where it is ignored, or lies outside --project-dir. */
    path_array more = project_list_folder(arena, project.source_folder.data, settings).files;
    ARRAY_EACH (path, &more)
        array_push_in(arena, files, *path);
    array_sort(files, compare_paths);
    return project;
}

struct str project_find(const struct project *project, struct str path)
{
    SCOPED(arena) scratch = {0};
    struct str real = path_real(&scratch, arena_copy(&scratch, path).data);
    const path_array *files = &project->listing.files;
    size_t rank = array_rank(files, &real, compare_paths);
    return rank < files->count && str_equal(files->items[rank], real) ? files->items[rank]
                                                                      : STR("");
}
