/* Where in the sources a link was written. */
#ifndef TRACE_PLACE_H
#define TRACE_PLACE_H

#include "markup/source_file.h"

/* The line of a source that a report shows for a link. */
struct quote {
    struct str text;      /* one line, with no password; empty if there is no quote */
    uint16_t start, size; /* of the link in it */
};

/* `link` is a view of `text`. Where a long line is cut, "..." stands for the rest. */
struct quote quote_of(struct arena *arena, struct str text, struct str link);

/* Finds a written link again, once its file has been read anew. */
struct link_span {
    source_reader *read;   /* NULL if the link's bytes are not known */
    uint64_t fingerprint;  /* of the file */
    uint32_t index;        /* among its links */
    uint32_t offset, size; /* in its text */
};

struct source_place {
    struct str file;   /* from the source folder, with "../" where it lies outside */
    struct str path;   /* by which the user can open it */
    uint32_t line;     /* 0 if it is not known */
    bool is_copy;      /* in _sources, so not the file to edit */
    bool is_in_code;   /* in a string or a comment that no page shows, so only a warning */
    bool is_for_theme; /* in a template, a theme option or a toctree */
    struct link_span span;
    struct quote quote;

    /* The line of conf.py that makes this link and others like it, which may be this very place;
     * or NULL. All the links of one setting have the same pointer. */
    const struct source_place *setting;
    struct str setting_name;   /* of such a line: "extlinks['issue']" or "rst_epilog" */
    struct str setting_prefix; /* likewise: what all its links start with, or "" */

    /* Why it must not be edited, or NULL. fix/edits.c may find further reasons. */
    const char *refusal;
};

/* `written` is the link's own, or a part of it if the link is a block of prose. */
static inline struct link_span link_span_of(struct source_file *file,
                                            const struct source_link *link, struct str written)
{
    return (struct link_span){file->read, source_file_fingerprint(file),
                              (uint32_t)(link - file->links.all.items),
                              (uint32_t)(written.data - file->text.data), (uint32_t)written.size};
}

#endif
