/* Lists of URLs that a person or a script has written: URLs with white space between them, empty
 * lines, and comments from a word that starts with '#'. */
#ifndef INPUT_URL_LIST_H
#define INPUT_URL_LIST_H

#include "input/file_links.h"

/* Whether a word starts as a whole URL does: with "scheme://", "mailto:" or the like. */
bool url_list_is_url(struct str word);

/* Removes a line from *text, counts its words and stores the first `most` of them. Gives NULL, or
 * what is wrong with it. */
const char *url_list_take_line(struct str *text, struct str *words, size_t most, size_t *count);

/* Adds the links of a list with one URL a line. Gives NULL, or what is wrong and in *line where. */
const char *url_list_parse(struct arena *arena, struct str bytes, file_link_array *links,
                           size_t *line);

#endif
