/* Remembers stretches of HTML that come again, such as a sidebar's, so that meeting one costs a
 * memcmp. Hashes only choose what to keep and where to look: the bytes decide what is equal.
 * Memory is bounded; when it is used up, all is forgotten. A zeroed memo is empty. */
#ifndef HTML_RUNS_H
#define HTML_RUNS_H

#include "html/nesting.h"
#include "html/page.h"

/* A run starts and ends between tags. What it holds depends on its bytes and on `before` alone. */
struct run {
    struct str text;
    struct nesting before, after;
    uint32_t lines;
    bool ends_page; /* otherwise a '<' follows it */
    const struct block *block;
};

struct runs {
    struct runs_index *index;
    struct arena memory;
};

/* A remembered run that `rest`, the unread part of a page, starts with; or NULL. */
const struct run *runs_find(const struct runs *runs, struct str rest,
                            const struct nesting *nesting);
/* Offers the run that `rest` starts with. It is kept when it is offered for the second time. */
void runs_offer(struct runs *runs, struct str rest, const struct run *run);
void runs_forget(struct runs *runs);

#endif
