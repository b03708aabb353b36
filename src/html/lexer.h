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

#endif
