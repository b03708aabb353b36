/* The little of a page's tree that changes what a tag means: whether it stands in the main
 * content, in a <template>, or in SVG or MathML. These are counters, not a stack, so depth costs
 * nothing. A zeroed one is the start of an HTML page. */
#ifndef HTML_NESTING_H
#define HTML_NESTING_H

#include "html/lexer.h"

struct nesting {
    uint64_t main_key;   /* the name of the element that holds the content */
    uint32_t main_depth; /* open elements of that name, from that one in */
    uint32_t templates;
    uint32_t graphics; /* open <svg> and <math> */
    uint32_t islands;  /* open elements in those that hold HTML again */
    bool is_xml;       /* an XHTML or SVG file, where any element may close itself */
};

/* Whether tags here are read by the rules of SVG and MathML. */
static inline bool nesting_is_foreign(const struct nesting *nesting)
{
    return nesting->graphics > nesting->islands;
}

bool nesting_equal(const struct nesting *a, const struct nesting *b);

/* Takes note of a start tag. True if raw text follows it. */
bool nesting_open(struct nesting *nesting, const struct token *token);
void nesting_close(struct nesting *nesting, const struct token *token);

#endif
