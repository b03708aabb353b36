/* Finds where tags begin and end, by the rules of the HTML standard's tokenizer. It passes over
 * text and comments, and decodes nothing. Tokens are views into the page. */
#ifndef HTML_LEXER_H
#define HTML_LEXER_H

#include "html/names.h"

struct lexer {
    const struct names *names;
    const char *at, *end;
    bool vector;      /* see scan.h */
    bool reads_cdata; /* as in SVG; in HTML, <![CDATA[ ends at the first '>' */
};

struct token {
    struct str text; /* from '<' to '>' */
    struct str name;
    uint64_t key; /* names_key(name) */
    const struct element *element;
    bool is_end, self_closing;
    struct attributes attributes;
};

/* Moves past the next tag. False at the end of the page. */
bool lexer_next(struct lexer *lexer, struct token *token);

/* After the start tag of a raw-text element: moves up to its end tag, and returns the text. */
struct str lexer_take_raw_text(struct lexer *lexer, const struct token *start);

/* The little of a page's tree that changes what a tag means: whether it stands in the main
 * content, in a <template>, or in SVG or MathML. These are counters, not a stack, so depth costs
 * nothing. A zeroed one is the start of an HTML page. */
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
