/* The sieve in front of libxml2. It picks the start tags that may hold an id or a link, and writes
 * them in a form that every version of libxml2 reads as a browser would. */
#ifndef HTML_SIEVE_H
#define HTML_SIEVE_H

#include "base/buffer.h"
#include "html/nesting.h"

struct sieve {
    struct lexer lexer;
    struct nesting nesting;
    bool skims;      /* see skim.h */
    unsigned traits; /* enum page_trait, of what was passed since the caller cleared this */
};

/* Moves past the next start tag that matters. False at the end of the page. The tag has not yet
 * taken effect: call sieve_accept(), or sieve_put_back() to meet it again. */
bool sieve_next(struct sieve *sieve, struct token *token);
void sieve_accept(struct sieve *sieve, const struct token *token);
void sieve_put_back(struct sieve *sieve, const struct token *token);

/* Writes the tag as one empty element, with only the attributes that matter. */
void sieve_write_tag(struct buffer *out, const struct token *token);

#endif
