/* The links that a run of source text puts in a page, in the page's order and by key. References
 * and substitutions are resolved, so one written link may have several uses, or none. */
#ifndef TRACE_USES_H
#define TRACE_USES_H

#include "markup/source_file.h"

struct use {
    struct source_file *file; /* where the link is written, and so where to edit it */
    const struct source_link *link;
    struct source_file *user; /* where it is used: the same place, or a reference's */
    struct str at;            /* in the user's text; empty for a definition by itself */
    uint8_t showing;          /* enum showing, of the latter */
};

static inline struct use use_of(struct source_file *file, const struct source_link *link)
{
    return (struct use){file, link, file, link->written, link->around.showing};
}

/* The bytes to edit. Markup that a page shows as text is a part of a block of prose. */
static inline struct str use_written(const struct use *use)
{
    return use->link->type == SOURCE_LINK_TEXT ? use->at : use->link->written;
}

typedef ARRAY(struct use) use_array;

/* A zeroed set is ready, and must not be moved once it is added to. The files must outlive it. */
struct uses {
    use_array written;  /* as they were added */
    struct table lists; /* a key -> struct use_list */
    struct table names; /* a reference's name -> use_array of its definitions */
    /* The definitions of the files that a page includes. Thousands of pages may include one file of
     * thousands of targets, so those are looked up there, and not added here. */
    ARRAY(const struct uses *) borrowed;
    struct arena arena;
};

struct use_list {
    use_array used;
    use_array definitions; /* whether or not anything uses them */
    use_array written;     /* all, whether or not a page shows them */
    bool has_borrowed;
};

void uses_add(struct uses *uses, struct source_file *file, const struct source_link *link);

/* Call after adding, with the name of the document or "". */
void uses_finish(struct uses *uses, struct str document);
/* Adds the borrowed definitions that have a key to its list. */
void uses_borrow(struct uses *uses, struct str key);
void uses_free(struct uses *uses);

/* NULL if no link has that key. */
static inline const struct use_list *uses_find(const struct uses *uses, struct str key)
{
    return table_get(&uses->lists, key);
}

#endif
