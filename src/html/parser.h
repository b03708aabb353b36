/* Bytes of one page in, ids and links out. It serves local and fetched pages alike.
 * A parser belongs to one thread at a time, and its pages live as long as it does. */
#ifndef HTML_PARSER_H
#define HTML_PARSER_H

#include "html/page.h"

enum parser_mode {
    PARSER_FILTERED,
    PARSER_PORTABLE, /* filtered, without vector instructions */
    PARSER_WHOLE,
};

enum syntax {
    SYNTAX_HTML,
    SYNTAX_XML,
    SYNTAX_CSS
};

struct parser;

/* sax_init() must have been called. */
struct parser *parser_new(enum parser_mode mode);
/* Whether the pages that are read from now on get their excerpts. At first they do not. */
void parser_keep_excerpts(struct parser *parser, bool keeps);
/* `content_type` is the HTTP header's value, or empty. NULL if libxml2 gave up on the page. */
const struct page *parser_read(struct parser *parser, struct str bytes, enum syntax syntax,
                               struct str content_type);
/* How many tags the tag filter has handed to libxml2. */
size_t parser_tags_parsed(const struct parser *parser);
/* Frees what the parser remembers of tags and chunks. Its pages stay, and it can still be used. */
void parser_trim(struct parser *parser);
void parser_free(struct parser *parser);

#endif
