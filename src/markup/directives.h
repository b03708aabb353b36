/* Sphinx's directives, which reStructuredText and MyST share. */
#ifndef MARKUP_DIRECTIVES_H
#define MARKUP_DIRECTIVES_H

#include "markup/source_links.h"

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

#endif
