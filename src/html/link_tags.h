/* Finds where in a page's text its links are written, so that one can be replaced. */
#ifndef HTML_LINK_TAGS_H
#define HTML_LINK_TAGS_H

#include "base/arena.h"
#include "base/array.h"

struct written_link {
    uint32_t line;      /* as the parser gives it */
    struct str href;    /* likewise */
    struct str written; /* a view of the text */
    bool is_in_script;  /* so character references mean nothing in it */
};

typedef ARRAY(struct written_link) written_links;

/* Lists the links of a page or an SVG file in UTF-8, up to a line. They are in the page's order. */
written_links link_tags_find(struct arena *arena, struct str text, bool is_xml, uint32_t last_line);

#endif
