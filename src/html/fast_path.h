/* The steps by which parser.c spares libxml2 most of a page. src/README.md has an example. */
#ifndef HTML_FAST_PATH_H
#define HTML_FAST_PATH_H

#include "base/buffer.h"
#include "html/lexer.h"
#include "html/page.h"
#include "platform/platform.h"

/* Picks the start tags that may hold an id or a link, and writes them in a form that every version
 * of libxml2 reads as a browser would. */
struct tag_filter {
    struct lexer lexer;
    struct nesting nesting;
    bool uses_simd_skip;
    unsigned traits; /* enum page_trait, of what was passed since the caller cleared this */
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

/* This and the next may be called only if platform_has_avx2(). It passes over markup that cannot
 * matter, such as a listing's <span>s, 32 bytes at a time. From a position between tags, it gives a
 * later one, where the lexer goes on by the full rules. No tag in between has an id or a link,
 * starts raw text, SVG or a template, or has a name that starts with the two lower-case letters in
 * `watched`.
 */
const char *simd_skip(const char *at, const char *end, const char watched[2]);

/* scan_count_lines(), 32 bytes at a time. It may read on past `end`, up to `limit`. */
uint32_t simd_count_lines(const char *at, const char *end, const char *limit);

/* It starts and ends between tags. What it holds depends on its bytes and on `before` alone. */
struct chunk {
    struct str text;
    struct nesting before, after;
    uint32_t lines;
    bool ends_page; /* otherwise a '<' follows it */
    const struct chunk_refs *chunk_refs;
    struct chunk *next; /* the one that followed it last time, or NULL */
};

/* Remembers spans of HTML that come again, such as a sidebar's, so that meeting one costs a memcmp.
 * Hashes only choose what to keep and where to look: the bytes decide what is equal. Memory is
 * bounded; when it is used up, all is forgotten. A zeroed one is empty. */
struct chunks {
    struct chunks_index *index;
    struct arena memory;
    struct chunk *last_found;
};

/* A remembered chunk that `rest`, the unread part of a page, starts with; or NULL. */
const struct chunk *chunks_find(struct chunks *chunks, struct str rest,
                                const struct nesting *nesting);
/* Offers the chunk that `rest` starts with. It is kept when it is offered for the second time. */
void chunks_offer(struct chunks *chunks, struct str rest, const struct chunk *chunk);
void chunks_forget(struct chunks *chunks);

#endif
