#include "trace/project.h"

#include "base/file.h"
#include "base/git.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

struct walk {
    struct arena *arena;
    const struct table *own_files; /* may be NULL */
    struct str built_folder;
    struct table ignored; /* real paths */
    path_array files;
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
    struct buffer output = {0};
    if (!git_run(folder.data, arguments, &output) && !git_run(folder.data, is_ignored, &output))
        log_warning("git cannot say which files it ignores in %s, so all of them count as sources",
                    folder.data);
    for (struct str rest = buffer_str(&output); rest.size;) {
        struct str path = str_take_until(&rest, '\0');
        str_take_suffix(&path, "/");
        table_add(&walk->ignored, path_join(walk->arena, folder, path), NULL);
    }
    buffer_free(&output);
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

static unsigned char type_of(const struct dirent *entry, struct str path)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN || lstat(path.data, &status) != 0)
        return entry->d_type;
    return S_ISDIR(status.st_mode) ? DT_DIR : S_ISREG(status.st_mode) ? DT_REG : DT_UNKNOWN;
}

static void walk_folder(struct walk *walk, struct str folder, bool is_top)
{
    DIR *listing = opendir(folder.data);
    if (!listing) {
        log_warning("cannot look for sources in %s: %s", folder.data, strerror(errno));
        return;
    }
    path_array files = {0}, folders = {0};
    bool is_made = false, has_git = is_top && git_find_top(walk->arena, folder.data).size;
    for (struct dirent *entry; !is_made && (entry = readdir(listing));) {
        struct str name = str_from(entry->d_name), path = path_join(walk->arena, folder, name);
        unsigned char type = type_of(entry, path);
        is_made = !is_top && marks_tool_folder(folder, name);
        has_git |= str_is(name, ".git");
        if (type == DT_REG && !(walk->own_files && table_find(walk->own_files, path)))
            array_push(&files, path);
        else if (type == DT_DIR && !str_is(name, ".") && !str_is(name, "..") &&
                 !is_tool_folder(name) && !str_equal(path, walk->built_folder))
            array_push(&folders, path);
    }
    closedir(listing);
    if (has_git && !is_made)
        ask_git(walk, folder);
    ARRAY_EACH (path, &files)
        if (!is_made && !table_find(&walk->ignored, *path))
            array_push(&walk->files, *path);
    ARRAY_EACH (path, &folders)
        if (!is_made && !table_find(&walk->ignored, *path) && !interrupt_requested())
            walk_folder(walk, *path, false);
    array_free(&files);
    array_free(&folders);
}

path_array project_list_folder(struct arena *arena, const char *folder,
                               const struct source_settings *settings)
{
    struct walk walk = {.arena = arena, .own_files = settings->own_files};
    if (settings->built_folder)
        walk.built_folder = path_real(arena, settings->built_folder);
    walk_folder(&walk, path_real(arena, folder), true);
    table_free(&walk.ignored);
    array_sort(&walk.files, compare_paths);
    return walk.files;
}

static bool has_file_in(const path_array *files, struct str folder)
{
    ARRAY_EACH (path, files)
        if (path_is_inside(*path, folder))
            return true;
    return false;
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
    project.files = project_list_folder(arena, project.folder.data, settings);
    /* --source-dir counts even where it is ignored, or lies outside --project-dir. */
    if (!has_file_in(&project.files, project.source_folder)) {
        path_array more = project_list_folder(arena, project.source_folder.data, settings);
        ARRAY_EACH (path, &more)
            array_push(&project.files, *path);
        array_free(&more);
        array_sort(&project.files, compare_paths);
    }
    return project;
}

void project_free(struct project *project)
{
    array_free(&project->files);
    arena_free(&project->arena);
}

struct str project_find(const struct project *project, struct str path)
{
    struct arena scratch = {0};
    struct str real = path_real(&scratch, arena_copy(&scratch, path).data);
    const struct str *found = project->files.count
                                  ? bsearch(&real, project->files.items, project->files.count,
                                            sizeof(real), compare_paths)
                                  : NULL;
    arena_free(&scratch);
    return found ? *found : STR("");
}
