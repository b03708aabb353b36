/* The absolute links that files hold, found with no build. */
#ifndef INPUT_FILE_LINKS_H
#define INPUT_FILE_LINKS_H

#include "base/url.h"
#include "trace/place.h"

struct file_link {
    struct str url; /* http or https, as a page would have it */
    uint32_t line;
    struct source_place place; /* without the file's names, unless a list names another file */
};

typedef ARRAY(struct file_link) file_link_array;

/* The sets of links that cannot be checked. Both live in an arena. */
struct unchecked_links {
    struct table relative;      /* they have no meaning without a page */
    struct table made_of_parts; /* the site's URLs in code that adds to them */
};

/* Whether a file's name is that of a source: reStructuredText, Markdown, a notebook, Python, C,
 * C++ or a translation. */
bool file_links_is_source(struct str path);

/* Finds the links of a source's prose, with `read`, which may be NULL. With a `site`, it then finds
 * the URLs under that which stand anywhere else in the text. */
file_link_array file_links_read(struct arena *arena, struct str path, struct str bytes,
                                source_reader *read, const struct url *site,
                                struct unchecked_links *unchecked);

/* A written link of a file that has been read. */
struct file_link file_link_of(struct arena *arena, struct source_file *file,
                              const struct source_link *link);

/* Lists of URLs that a person or a script has written: URLs with white space between them, empty
 * lines, and comments from a word that starts with '#'. */

/* Whether a word starts as a whole URL does: with "scheme://", "mailto:" or the like. */
bool url_list_is_url(struct str word);

/* Removes a line from *text, counts its words and stores the first `most` of them. Gives NULL, or
 * what is wrong with it. */
const char *url_list_take_line(struct str *text, struct str *words, size_t most, size_t *count);

/* Adds the links of a list with one URL a line. Gives NULL, or what is wrong and in *line where. */
const char *url_list_parse(struct arena *arena, struct str bytes, file_link_array *links,
                           size_t *line);

#endif
