/* What an earlier build published, and so what other people may have linked to. */
#ifndef COMPARE_SNAPSHOT_H
#define COMPARE_SNAPSHOT_H

#include "check/checker.h"
#include "sphinx/build.h"

struct old_anchor {
    struct str id;
    uint32_t line;                         /* 0 if only the inventory has it */
    const struct inventory_object *object; /* may be NULL */
};

struct old_page {
    struct str path;
    struct str refresh; /* where it led, if it was a stub */
    bool is_unread;     /* so its anchors are not known */
    ARRAY(struct old_anchor) anchors;
    const struct page *page; /* its ids; NULL if only an inventory names it, or it is unread */
};

struct snapshot {
    struct str folder;  /* empty for an inventory */
    bool is_inventory;  /* so ordinary sections are not known */
    struct table pages; /* path -> struct old_page */
    struct table links; /* the set of "path#id" */

    struct arena arena;
    struct tree *tree;
    struct builds builds;
    struct inventory inventory;
};

/* `source` is a folder, or an objects.inv by path or URL. It logs why it failed. Free it either
 * way. */
bool snapshot_load(struct snapshot *snapshot, const char *source, struct checker *checker,
                   struct progress *progress);
bool snapshot_has(const struct snapshot *snapshot, struct arena *scratch, struct str path,
                  struct str id);
void snapshot_free(struct snapshot *snapshot);

#endif
