/* The absolute links that source files hold, found with no build. */
#ifndef INPUT_FILE_LINKS_H
#define INPUT_FILE_LINKS_H

#include "trace/lines.h"
#include "trace/project.h"

struct file_link {
    struct str url; /* http or https, as a page would have it */
    uint32_t line;
    const struct spot *spot; /* its bytes, for an edit */
};

typedef ARRAY(struct file_link) file_link_array;

/* Whether a file's name is that of a source: reStructuredText, Markdown, a notebook, Python, C,
 * C++ or a translation. */
bool file_links_is_source(struct str path);

/* The links in a file, in order; none from code, data or literal blocks. A file of an unknown type
 * is read as reStructuredText. The caller frees the array, and all else is in the arena. */
file_link_array file_links_read(struct arena *arena, struct str path, struct str bytes);

/* The sources in and below a folder, sorted, each by a path that starts with `folder`. It leaves
 * out what project.h does. The caller frees the array. */
path_array file_links_list(struct arena *arena, const char *folder,
                           const struct source_settings *settings);

/* The place of a link in the file at `path`, which the patch and --fix can then edit. */
const struct source_place *file_link_place(struct arena *arena,
                                           const struct source_settings *settings, struct str path,
                                           const struct file_link *link);

#endif
