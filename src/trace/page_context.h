/* What stands around a link in a built page.  For one thread. */
#ifndef TRACE_PAGE_CONTEXT_H
#define TRACE_PAGE_CONTEXT_H

#include "site/page_reader.h"
#include "trace/words.h"

struct link_context {
    struct str object; /* the dotted name of the definition or section that it is in; or "" */
    bool has_words;    /* otherwise the link was not found, and the rest is empty */
    struct str text;
    enum link_form form;
    struct str parameter;            /* the one in whose entry of a list it stands; or "" */
    struct words before, own, after; /* outwards from the link */
    size_t near_before, near_after;  /* how many of those are in its paragraph */
};

struct heading {
    uint32_t line;
    struct str id;
};

/* Set `reader`, which it then owns, and leave the rest zeroed. */
struct page_context {
    struct page_reader *reader;
    const struct node *page;
    ARRAY(struct heading) headings; /* empty until they are needed */
    struct arena scratch;
};

void page_context_free(struct page_context *context);
/* Turns to a page, and reads nothing yet. */
void page_context_open(struct page_context *context, const struct node *page);

/* The context of the link with this href on a line; `skip` such links come before it there. That of
 * an unresolved reference is "". With a zeroed href, it has only the object. It is valid until the
 * next call. */
struct link_context page_context_find(struct page_context *context, uint32_t line, struct str href,
                                      size_t skip);
/* Whether intersphinx made the link with this href on a line. */
bool page_context_is_from_inventory(struct page_context *context, uint32_t line, struct str href);
/* The page's language as gettext names it, such as "pt_BR"; or "". */
struct str page_context_language(struct page_context *context, const struct tree *tree);

#endif
