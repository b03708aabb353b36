/* The external links of a build, of which --since fetches only those that a page has gained. A link
 * is known by the address at which it comes to the web, after any stubs and rules. For the main
 * thread. */
#ifndef COMPARE_WEB_LINKS_H
#define COMPARE_WEB_LINKS_H

#include "check/outcomes.h"
#include "compare/snapshot.h"

struct web_link {
    struct str address;
    bool is_added;        /* to some page, since the earlier build */
    page_ranges pages[2]; /* for records.c: those that have it in their content, and their theme */
};

/* Gives each link that waits for the network, or was kept as skipped for want of it, its
 * `web_link`. The table has them by address, and the caller frees it. */
struct table web_links_list(struct outcomes *outcomes, struct checker *checker);

/* Before the outcomes are settled: skips the listed links whose addresses were not added. */
void web_links_skip(struct outcomes *outcomes, const struct checker *checker);

/* A dead URL in such a place is only a warning, so it is no excuse for a link in a page. */
static inline bool web_link_is_minor(const struct ref *ref)
{
    return ref->role == ROLE_STYLE_ASSET || ref->role == ROLE_STYLE_IMPORT ||
           (ref->role >= ROLE_PREVIEW_IMAGE && ref->role < ROLE_SECTION);
}

#endif
