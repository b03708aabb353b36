/* A project's files, each read when it is first needed, and an index of which file has which key.
 * For one thread. */
#ifndef TRACE_PROJECT_FILES_H
#define TRACE_PROJECT_FILES_H

#include "trace/project.h"
#include "trace/uses.h"

/* A file by itself, without what it includes. */
struct project_file {
    struct source_file *source;
    struct uses uses;
};

/* A part of a file that documents include, or a setting of conf.py that is added to them all. */
struct shared_part {
    struct uses definitions;
    ARRAY(const struct source_link *) others;
    bool is_listed;
};

typedef ARRAY(const struct project_file *) project_file_array;
typedef ARRAY(struct index_entry) index_entries;

struct project_files {
    struct project project;
    size_t jobs;
    path_array config_folders; /* those with a conf.py; that of --source-dir alone, if it has one */
    path_array template_folders;       /* templates_path, and the project's own themes */
    path_array locale_folders;         /* locale_dirs, and its default */
    const struct project_file *config; /* conf.py of the source folder; or NULL */
    struct table catalogs; /* "de/LC_MESSAGES/index.po" -> its path; "de" -> that of its only one */
    struct table loaded;   /* a reader and a path -> struct project_file */
    struct table shared_parts; /* filled by trace/includes.c */
    struct table checkouts;    /* for git_checkout_of() */
    struct table scripts;      /* the name of a Python file -> path_array */
    bool is_indexed;
    index_entries index; /* sorted */
    int64_t last_saved;  /* of the files in the index that have links */
};

/* Lists the project, and reads its conf.py. */
void project_files_init(struct project_files *files, const struct source_settings *settings);
void project_files_free(struct project_files *files);

/* The file that a path leads to, or NULL if that is none of the project's or cannot be read. */
const struct project_file *project_files_get(struct project_files *files, struct str path,
                                             source_reader *read);
/* The Python files that have this name; NULL if there are none. */
const path_array *project_files_named(struct project_files *files, struct str name);

/* The files that have a key, generated ones aside unless they are catalogs. Where those are too
 * many to look at, the result has only those that also have `second_key`, which may be empty. The
 * first call reads the whole project.  */
project_file_array project_files_with(struct arena *arena, struct project_files *files,
                                      struct str key, struct str second_key);

/* The same, however many they are. */
project_file_array project_files_all_with(struct arena *arena, struct project_files *files,
                                          struct str key);
/* Keys of files, beside those of their links and docstrings. */
#define KEY_OF_INCLUDERS STR("+includes")
#define KEY_OF_URL_NAMES STR("+has a name that holds a URL")
/* The part of a link that names something by a text with a URL in it, such as a title; or "". */
struct str project_files_url_name(const struct source_link *link);

/* The catalog that translates a document, or NULL. */
const struct project_file *project_files_catalog(struct project_files *files, struct str language,
                                                 struct str document);

/* The dotted name of the object whose docstring holds a link, with its file's path in front. */
struct str project_files_owner(struct arena *arena, const struct source_file *file,
                               const struct source_link *link);

#endif
