/* What an earlier build published, and so what other people may have linked to. */
#ifndef EXPLAIN_PUBLISHED_H
#define EXPLAIN_PUBLISHED_H

#include "check/checker.h"
#include "sphinx/build.h"

struct published_anchor {
    struct str id;
    uint32_t line;                         /* 0 if only the inventory has it */
    const struct inventory_object *object; /* may be NULL */
};

struct published_page {
    struct str path;
    struct str refresh; /* where it led, if it was a stub */
    ARRAY(struct published_anchor) anchors;
};

struct published {
    struct str folder;  /* empty for an inventory */
    struct table pages; /* path -> struct published_page */
    struct table links; /* the set of "path#id" */

    struct arena arena;
    struct tree *tree;
    struct builds builds;
    struct inventory inventory;
};

/* `source` is a folder, or an objects.inv by path or URL. It logs why it failed. Free it either
 * way. */
bool published_load(struct published *published, const char *source, struct checker *checker,
                    struct progress *progress);
bool published_has(const struct published *published, struct arena *scratch, struct str path,
                   struct str id);
void published_free(struct published *published);

#endif
