/* A docstring or an included file may be shown by pages in several folders. A relative link in it
 * can then be broken in one page and work in another, where an edit would break it. This finds such
 * links. For one thread. */
#ifndef FIX_WORKING_LINKS_H
#define FIX_WORKING_LINKS_H

#include "check/findings.h"

struct working_links {
    const struct findings *findings;
    struct page_context *context; /* NULL until the first question */
    struct table hrefs;           /* a broken relative link -> the set of its pages */
    struct table texts;           /* the set of working links, each with the words around it */
    struct arena arena;
};

struct working_links working_links_new(const struct findings *findings);
void working_links_free(struct working_links *links);

/* Whether another page has this relative link, amid the same words, and it is no finding there. */
bool working_links_have(struct working_links *links, const struct occurrence *occurrence);

#endif
