/* The bytes of a source file that a link came from: all that an edit needs to know of them. */
#ifndef TRACE_SPOT_H
#define TRACE_SPOT_H

#include "markup/source_file.h"

/* In the file's text, which is UTF-8 without a byte order mark. */
struct span {
    uint32_t offset, size;
};

enum spot_type {
    SPOT_URL,
    SPOT_ARGUMENT,  /* of a role, which makes it a part of the URL */
    SPOT_MARKUP,    /* link markup that reached the reader as text */
    SPOT_REFERENCE, /* a name from which Sphinx makes the URL */
    SPOT_PREFIX,    /* a constant from which other URLs may be built */
};

struct spot {
    uint64_t fingerprint; /* of the file's bytes when they were read */
    uint8_t type;         /* enum spot_type */
    uint8_t syntax;       /* enum link_syntax */
    bool in_rst, in_grid_table, in_csv, in_string, in_generated_file, in_misread_file;
    bool may_be_code;   /* see source_link_may_be_code(); no page has shown it as a link */
    bool may_be_shared; /* it is not in the page's own source, so other pages may show it too */
    struct str value;   /* the URL or the argument */
    struct span caption;
    size_t part_count;
    struct span parts[]; /* one, or one for each line of a wrapped URL */
};

struct spot *spot_new(struct arena *arena, struct source_file *file,
                      const struct source_link *link);
/* The spot of a URL that stands by itself in a file's text, as in a list. */
struct spot *spot_of_word(struct arena *arena, uint64_t fingerprint, struct str text,
                          struct str url);

#endif
