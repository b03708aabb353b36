/* The files that a project's authors edit. Left out are those that git ignores, virtual
 * environments, build folders, this run's own files, and symlinks. For one thread. */
#ifndef TRACE_PROJECT_H
#define TRACE_PROJECT_H

#include "base/table.h"

/* What the user said of the sources. */
struct source_settings {
    const char *source_folder;  /* or NULL */
    const char *project_folder; /* or NULL */
    const char *built_folder;
    struct tree *tree; /* of that folder; or NULL */
    struct builds *builds;
    const struct table *own_files; /* the real paths of the reports and the like */
    size_t jobs;                   /* the most threads to use; at least 1 */
    bool wants_edits;              /* --fix or a patch */
    bool quiet, verbose;
};

typedef ARRAY(struct str) path_array;

struct listing {
    path_array files; /* real paths, sorted */
    /* Each is a whole message, or NULL. If git fails, the files it ignores are listed too. */
    const char *git_problem, *folder_problem;
};

/* Such files in and below a folder. */
struct listing project_list_folder(struct arena *arena, const char *folder,
                                   const struct source_settings *settings);

struct project {
    struct arena arena;
    struct listing listing;
    struct str folder;        /* a real path */
    struct str source_folder; /* the real path of --source-dir, or else `folder` */
};

/* Lists --project-dir, or else the git work tree that holds --source-dir, or else --source-dir.
 * With neither option, the project is empty. */
struct project project_new(const struct source_settings *settings);

static inline bool project_exists(const struct project *project)
{
    return project->folder.size > 0;
}

/* The project's file that a path leads to, through any symlinks; or "". */
struct str project_find(const struct project *project, struct str path);

#endif
