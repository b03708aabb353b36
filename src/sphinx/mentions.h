/* The places in a source file that give rise to links, found without running Sphinx.
 * mentions_rst.c and mentions_markdown.c find them; this is what they share. */
#ifndef SPHINX_MENTIONS_H
#define SPHINX_MENTIONS_H

#include "base/table.h"

enum mention_type {
    MENTION_URL = 'u',      /* as it will stand in the page */
    MENTION_DOCUMENT = 'd', /* a document's name from the source root, perhaps with a fragment */
    MENTION_LABEL = 'l',    /* a label or an object's name, in the form of mentions_make_id() */
    MENTION_IMAGE = 'i',    /* a file name, which Sphinx copies to _images or _downloads */
};

/* A zeroed one is ready once `document` is set. */
struct mentions {
    struct str document; /* this file's name, without its suffix */
    bool has_generated;  /* it pulls in docstrings or other files */
    ARRAY(struct mention) all;
    struct table definitions; /* a reference's name -> struct mention */
    struct table lines;       /* a type and its text -> struct mention_lines */
    struct arena arena;
};

void mentions_read_rst(struct mentions *mentions, struct str text, uint32_t first_line);
void mentions_read_markdown(struct mentions *mentions, struct str text);
/* Call after reading, and before mentions_find_line(). */
void mentions_finish(struct mentions *mentions);
void mentions_free(struct mentions *mentions);

/* The line behind link `index` of the page's `count` equal links, or 0 if that is not certain.
 * For a reference to a URL that is defined elsewhere, it is the definition's line. */
uint32_t mentions_find_line(const struct mentions *mentions, struct arena *scratch,
                            enum mention_type type, struct str text, size_t index, size_t count);

/* The id that Docutils makes of a name: lower case, with one dash for each run of other signs. */
struct str mentions_make_id(struct arena *arena, struct str name);

/* For the readers: */
void mentions_add(struct mentions *mentions, enum mention_type type, struct str text,
                  uint32_t line);
void mentions_define(struct mentions *mentions, struct str name, struct str url, uint32_t line);
void mentions_refer(struct mentions *mentions, struct str name);
/* A role such as ref or py:class, with the text between its backquotes. */
void mentions_add_role(struct mentions *mentions, struct str role, struct str text, uint32_t line);
void mentions_add_directive(struct mentions *mentions, struct str name, struct str argument,
                            uint32_t line);
void mentions_add_option(struct mentions *mentions, struct str text, uint32_t line);
/* If a bare URL or an HTML attribute with a link starts at text[at], adds it and gives its size. */
size_t mentions_add_plain(struct mentions *mentions, struct str text, size_t at, bool is_html,
                          uint32_t line);
/* Whether a directive's content gives no links: it is shown as it is, or not in HTML at all. */
bool mentions_is_verbatim(struct str directive, struct str argument);

#endif
