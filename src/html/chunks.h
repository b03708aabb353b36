/* Remembers spans of HTML that come again, such as a sidebar's, so that meeting one costs a
 * memcmp. Hashes only choose what to keep and where to look: the bytes decide what is equal.
 * Memory is bounded; when it is used up, all is forgotten. A zeroed memo is empty. */
#ifndef HTML_CHUNKS_H
#define HTML_CHUNKS_H

#include "html/lexer.h"
#include "html/page.h"

/* A chunk starts and ends between tags. What it holds depends on its bytes and on `before` alone.
 */
struct chunk {
    struct str text;
    struct nesting before, after;
    uint32_t lines;
    bool ends_page; /* otherwise a '<' follows it */
    const struct chunk_refs *chunk_refs;
    struct chunk *next; /* the one that followed it last time, or NULL */
};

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
