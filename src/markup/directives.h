/* Sphinx's roles and directives, which reStructuredText and MyST share. */
#ifndef MARKUP_DIRECTIVES_H
#define MARKUP_DIRECTIVES_H

#include "markup/source_links.h"

/* A role such as ref or py:class, with the text between its backquotes. */
void role_read(struct source_links *links, struct str role, struct str text);
/* For text in single backquotes that names no role. */
void role_read_default(struct source_links *links, struct str text);

/* Whether a directive's content is code, or is left out of the page. */
bool directive_holds_code(struct str name, struct str argument);
/* Whether a directive's content is more text in the language around it. */
bool directive_holds_prose(struct str name, struct str argument);
/* Whether a directive describes an object, so that its argument is code. */
bool directive_has_signature(struct str name);
/* Of those that hold prose: whether that is known, and not just taken to be so. */
bool directive_is_known(struct str name);
/* Reads a directive's argument and, unless it holds prose, its `body`: the options and content. */
void directive_read(struct source_links *links, struct str name, struct str argument,
                    struct str body);
/* If a line is an option that holds a link, such as an image's ":target:", adds that. */
bool directive_read_option(struct source_links *links, struct str line);

/* Finds an option, such as "file", among the first lines of a body. `value` may be NULL. */
bool directive_find_option(struct str body, const char *name, struct str *value);

#endif
