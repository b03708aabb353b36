/* Sphinx's roles and directives, which reStructuredText and MyST share. */
#ifndef MARKUP_DIRECTIVES_H
#define MARKUP_DIRECTIVES_H

#include "markup/source_links.h"

/* A role such as ref or py:class, with the text between its backquotes. */
void role_read(struct source_links *links, struct str role, struct str text);
/* For text in single backquotes that names no role. */
void role_read_default(struct source_links *links, struct str text);

struct option {
    struct str name, value;
};

struct directive {
    struct str name, argument;
    ARRAY(struct option) options;
};

/* Otherwise the text after the name starts the content, as in "note:: Text". */
bool directive_takes_argument(struct str name);
/* Reads the argument and the options, and gives the reader for the content. It may change
 * links->around for that, which the caller then sets back. */
source_reader *directive_read(struct source_links *links, const struct directive *directive);

/* Adds an image at a path or a URL. */
void directive_add_image(struct source_links *links, struct str value, struct str written);

#endif
