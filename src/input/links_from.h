/* The links that --links-from brings: those of source files, of lists of URLs, and of standard
 * input. A zeroed set is empty. For the main thread. */
#ifndef INPUT_LINKS_FROM_H
#define INPUT_LINKS_FROM_H

#include "check/outcomes.h"
#include "input/file_links.h"
#include "trace/project.h"

struct input_file {
    file_link_array links;
    int error;
    bool is_excluded;
    bool is_page;   /* otherwise it was only searched for the site's own URLs */
    bool is_stream; /* standard input or a pipe, which has other lines next time */
};

struct links_from {
    struct arena arena;
    struct table files;      /* a file's path, as reports name it -> struct input_file */
    struct table real_paths; /* of those files, so that none is read twice */
    path_array given;        /* the real paths of the arguments */
    path_array folders;      /* that were listed, as reports name them */
    struct unchecked_links unchecked;
    bool is_incomplete; /* a folder could not be listed, which has been logged */
};

/* Reads each of the paths: a folder, a source, a list, or "-". It logs why it failed. */
bool links_from_read(struct links_from *links, const char *const *paths, size_t count,
                     const struct checker *checker, const struct source_settings *settings);
void links_from_free(struct links_from *links);

/* Judges the links, and adds the places of those that are not good. The set must outlive the
 * outcomes. */
void links_from_add(const struct links_from *links, struct checker *checker,
                    const struct source_settings *settings, struct outcomes *outcomes);

#endif
