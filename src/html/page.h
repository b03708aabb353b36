/* What a page holds: its ids and links, with their lines.
 *
 * An id or a link is a `ref`, and a `ref_at` is a ref at a line. A page is cut into chunks, each
 * with its list of those. Pages that have the same chunk of HTML share that list, and equal tags
 * share one ref. All of it lives in the parser's arena and never changes once the page is finished,
 * so any thread may read it. */
#ifndef HTML_PAGE_H
#define HTML_PAGE_H

#include "base/arena.h"

/* How the files that --write-redirects wrote are known: each by its text, the script by name. */
#define REDIRECTS_SIGNATURE "Written by anchorwatch --write-redirects, format 1."
#define FORWARDER_NAME "anchorwatch-redirects.js"

enum ref_type {
    REF_ID,
    REF_LINK,
    REF_BASE,
    REF_GENERATOR,    /* a sign that Sphinx or Doxygen made the page; it may have the name */
    REF_MARKUP_ERROR, /* Docutils' "problematic" span */
    REF_SWITCHER,     /* the version switcher's address, which is from the build's root */
};

enum ref_role {
    ROLE_PLAIN,
    /* Links: */
    ROLE_REFRESH,
    ROLE_SLOW_REFRESH, /* after a delay that is meant for reading the page */
    ROLE_CANONICAL,
    ROLE_EDIT,      /* a theme's "Edit on GitHub" or "View this page" */
    ROLE_FORWARDER, /* the script that --write-redirects writes */
    ROLE_STYLE_SHEET,
    ROLE_EMBEDDED, /* shown as a document of its own, whose links work */
    ROLE_STYLE_ASSET,
    ROLE_STYLE_IMPORT,
    ROLE_EXHALE_TREE, /* href: "..." in the script that holds Exhale's class or file tree */
    ROLE_SCRIPT,
    ROLE_WEB_IMAGE,   /* an <img> that names its host */
    ROLE_POST_ACTION, /* of a form that is not sent with GET */
    /* Addresses that no reader sees as links: */
    ROLE_PREVIEW_IMAGE,
    ROLE_SITEMAP_ENTRY,
    ROLE_SWITCHER,
    ROLE_SWITCHER_ENTRY,
    ROLE_RULE_DESTINATION,
    /* Ids: */
    ROLE_SECTION, /* of a section, a heading or a definition */
    ROLE_WIDGET,  /* of something that nobody links to, such as a button */
};

struct ref {
    uint32_t size;
    uint8_t type; /* enum ref_type */
    uint8_t role; /* enum ref_role */
    char text[];
};

struct ref_at {
    const struct ref *ref;
    uint32_t line; /* counted from the chunk's first, which is 0 */
    bool in_main;
    bool in_graphic;   /* in SVG or MathML */
    bool is_reference; /* outside the main element, and of Docutils' class for links */
};

enum page_trait {
    PAGE_HAS_MAIN = 1 << 0,
    PAGE_HAS_SCRIPT = 1 << 1,
    PAGE_PASSES_FRAGMENT = 1 << 2, /* an inline script mentions location.hash */
    PAGE_IS_GENERATED = 1 << 3,    /* by Sphinx or Doxygen */
    PAGE_HAS_DIRECTIONS = 1 << 4,  /* a <base>, a refresh, a forwarder or a switcher */
    PAGE_IS_DOXYGENS = 1 << 5,
};

struct chunk_refs {
    const struct ref_at *refs_at;
    uint32_t ref_count, id_count, link_count;
    unsigned traits;
};

struct chunk_use {
    const struct chunk_refs *chunk_refs;
    uint32_t line;
    uint32_t offset; /* in the file; 0 throughout a page that was converted to UTF-8 */
};

struct page {
    const struct chunk_use *uses;
    size_t use_count;
    unsigned traits;
    uint32_t main_line;                  /* of the first id or link in the main element, or 0 */
    const struct ref *base;              /* the first <base href>, or NULL */
    const struct ref *refresh;           /* the first meta refresh that names a URL, or NULL */
    const struct ref *forwarder;         /* the first ROLE_FORWARDER link, or NULL */
    const struct ref *switcher;          /* the first REF_SWITCHER, or NULL */
    const struct html_excerpt *excerpts; /* see excerpts.h; NULL if it has none */
    const struct ref **id_slots;
    uint8_t *id_marks; /* beside id_slots; see page.c */
    size_t id_slot_count;
};

/* Visits the refs of those chunks for which a condition on `use` holds. */
#define PAGE_EACH_REF_IF(use, ref_at, page, is_wanted)                                             \
    for (const struct chunk_use *use = (page)->uses; use < (page)->uses + (page)->use_count;       \
         use++)                                                                                    \
        if (is_wanted)                                                                             \
            for (const struct ref_at *ref_at = use->chunk_refs->refs_at;                           \
                 ref_at < use->chunk_refs->refs_at + use->chunk_refs->ref_count; ref_at++)
#define PAGE_EACH_REF(use, ref_at, page) PAGE_EACH_REF_IF(use, ref_at, page, true)
#define PAGE_EACH_CONTENT_REF(use, ref_at, page)                                                   \
    PAGE_EACH_REF_IF(use, ref_at, page,                                                            \
                     !((page)->traits & ~use->chunk_refs->traits & PAGE_HAS_MAIN))                 \
    if (page_is_content(page, ref_at))
#define PAGE_EACH_ID(use, ref_at, page)                                                            \
    PAGE_EACH_REF_IF(use, ref_at, page, use->chunk_refs->id_count)                                 \
    if (ref_at->ref->type == REF_ID)

static inline struct str ref_text(const struct ref *ref)
{
    return (struct str){ref->text, ref->size};
}

static inline bool ref_is_refresh(const struct ref *ref)
{
    return ref->role == ROLE_REFRESH || ref->role == ROLE_SLOW_REFRESH;
}

/* Content is what lies in <main> or role="main", or the whole page where it has neither. */
static inline bool page_is_content(const struct page *page, const struct ref_at *ref_at)
{
    return ref_at->in_main || !(page->traits & PAGE_HAS_MAIN);
}

const struct ref *ref_new(struct arena *arena, enum ref_type type, enum ref_role role,
                          struct str text);

/* Gives a chunk a copy of its refs, and counts its ids and links. */
void chunk_refs_fill(struct chunk_refs *chunk_refs, struct arena *arena,
                     const struct ref_at *refs_at, size_t count);

/* Makes a page of filled chunks. */
struct page *page_new(struct arena *arena, const struct chunk_use *uses, size_t count);
/* Makes a page of one chunk. */
struct page *page_from_refs(struct arena *arena, const struct ref_at *refs_at, size_t count,
                            unsigned traits);

/* How often an id stands in the page: 0, 1, or 2 for more than once. */
int page_count_id(const struct page *page, struct str id);
/* The same for a link's fragment, which is tried in each spelling that a browser tries. */
int page_count_fragment(const struct page *page, struct arena *scratch, struct str fragment);

#endif
