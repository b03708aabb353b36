/* What a page holds: its ids and links, with their lines.
 *
 * A page is a list of blocks, and pages that share a stretch of HTML share its block. A block is
 * a list of marks, and marks that come from the same tag share a fact. All of it lives in the
 * parser's arena and never changes once the page is finished, so any thread may read it. */
#ifndef HTML_PAGE_H
#define HTML_PAGE_H

#include "base/arena.h"

/* How the files that --write-redirects wrote are known: each by its text, the script by name. */
#define FORWARDS_SIGNATURE "Written by anchorwatch --write-redirects, format 1."
#define FORWARDER_NAME "anchorwatch-redirects.js"

enum fact_type {
    FACT_ID,
    FACT_LINK,
    FACT_BASE,
    FACT_GENERATOR,    /* a sign that Sphinx or Doxygen made the page */
    FACT_MARKUP_ERROR, /* Docutils' "problematic" span */
};

enum fact_role {
    ROLE_PLAIN,
    /* Links: */
    ROLE_REFRESH,
    ROLE_SLOW_REFRESH, /* after a delay that is meant for reading the page */
    ROLE_CANONICAL,
    ROLE_EDIT,      /* a theme's "Edit on GitHub" */
    ROLE_FORWARDER, /* the script that --write-redirects writes */
    ROLE_STYLE_SHEET,
    ROLE_EMBEDDED, /* shown as a document of its own, whose links work */
    ROLE_STYLE_ASSET,
    ROLE_STYLE_IMPORT,
    /* Ids: */
    ROLE_SECTION, /* of a section, a heading or a definition */
    ROLE_WIDGET,  /* of something that nobody links to, such as a button */
};

struct fact {
    uint32_t size;
    uint8_t type; /* enum fact_type */
    uint8_t role; /* enum fact_role */
    char text[];
};

struct mark {
    const struct fact *fact;
    uint32_t line; /* counted from the block's first, which is 0 */
    bool in_main;
    bool in_graphic; /* in SVG or MathML */
};

enum page_trait {
    PAGE_HAS_MAIN = 1 << 0,
    PAGE_HAS_SCRIPT = 1 << 1,
    PAGE_PASSES_FRAGMENT = 1 << 2, /* an inline script mentions location.hash */
    PAGE_IS_GENERATED = 1 << 3,    /* by Sphinx or Doxygen */
    PAGE_HAS_DIRECTIONS = 1 << 4,  /* a <base>, a refresh or a forwarder */
};

struct block {
    const struct mark *marks;
    uint32_t mark_count, id_count, link_count;
    unsigned traits;
};

struct block_use {
    const struct block *block;
    uint32_t line;
};

struct page {
    const struct block_use *uses;
    size_t use_count;
    unsigned traits;
    const struct fact *base;      /* the first <base href>, or NULL */
    const struct fact *refresh;   /* the first meta refresh that names a URL, or NULL */
    const struct fact *forwarder; /* the first ROLE_FORWARDER link, or NULL */
    const struct fact **id_slots;
    bool *id_repeats; /* beside id_slots */
    size_t id_slot_count;
};

#define PAGE_EACH_MARK(use, mark, page)                                                            \
    for (const struct block_use *use = (page)->uses; use < (page)->uses + (page)->use_count;       \
         use++)                                                                                    \
        for (const struct mark *mark = use->block->marks;                                          \
             mark < use->block->marks + use->block->mark_count; mark++)

static inline struct str fact_text(const struct fact *fact)
{
    return (struct str){fact->text, fact->size};
}

static inline bool fact_is_refresh(const struct fact *fact)
{
    return fact->role == ROLE_REFRESH || fact->role == ROLE_SLOW_REFRESH;
}

/* Content is what lies in <main> or role="main", or the whole page where it has neither. */
static inline bool page_is_content(const struct page *page, const struct mark *mark)
{
    return mark->in_main || !(page->traits & PAGE_HAS_MAIN);
}

const struct fact *fact_new(struct arena *arena, enum fact_type type, enum fact_role role,
                            struct str text);

/* Gives a block a copy of its marks, and sums them up. */
void block_fill(struct block *block, struct arena *arena, const struct mark *marks, size_t count);

/* Makes a page of filled blocks. */
struct page *page_new(struct arena *arena, const struct block_use *uses, size_t count);
/* Makes a page of one block. */
struct page *page_from_marks(struct arena *arena, const struct mark *marks, size_t count,
                             unsigned traits);

/* How often an id stands in the page: 0, 1, or 2 for more than once. */
int page_count_id(const struct page *page, struct str id);
/* The same for a link's fragment, which is tried in each spelling that a browser tries. */
int page_count_fragment(const struct page *page, struct arena *scratch, struct str fragment);

#endif
