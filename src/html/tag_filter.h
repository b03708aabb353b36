/* The tag filter in front of libxml2. It picks the start tags that may hold an id or a link, and
 * writes them in a form that every version of libxml2 reads as a browser would. */
#ifndef HTML_TAG_FILTER_H
#define HTML_TAG_FILTER_H

#include "base/buffer.h"
#include "html/lexer.h"

struct tag_filter {
    struct lexer lexer;
    struct nesting nesting;
    bool uses_simd_skip; /* see simd_skip.h */
    unsigned traits;     /* enum page_trait, of what was passed since the caller cleared this */
};

struct tag_filter tag_filter_new(const struct names *names, struct str text, bool is_xml,
                                 bool vector);
/* Moves past the next start tag that matters. False at the end of the page. The tag has not yet
 * taken effect: call tag_filter_accept(), or move the lexer back to meet it again. */
bool tag_filter_next(struct tag_filter *tag_filter, struct token *token);
/* Gives the raw text that follows the tag, as in a script, and moves past it. */
struct str tag_filter_accept(struct tag_filter *tag_filter, const struct token *token);

/* Writes the tag as one empty element, with only the attributes that matter. */
void tag_filter_write_tag(struct buffer *out, const struct token *token);

#endif
