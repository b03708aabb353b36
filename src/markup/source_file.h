/* A source file that has been read, with its links. For one thread. */
#ifndef MARKUP_SOURCE_FILE_H
#define MARKUP_SOURCE_FILE_H

#include "markup/readers.h"

struct source_file {
    struct str path;
    struct str bytes; /* as saved */
    struct str text;  /* in UTF-8, without a byte order mark */
    source_reader *read;
    struct source_links links;
    int64_t saved;     /* when, as file_modified() has it; 0 where that does not matter */
    bool is_generated; /* it says so itself */
    bool is_misread;   /* Markdown that is included as reStructuredText */

    ARRAY(uint32_t) line_starts; /* made on first need */
    uint64_t fingerprint;        /* likewise */
};

/* The reader for a file of this name, or NULL. */
source_reader *reader_for(struct str path);

/* The path and the bytes are copied. With no reader, the file has no links. */
struct source_file *source_file_new(struct str path, struct str bytes, source_reader *read);
/* NULL if it cannot be read. `path` ends in a NUL. */
struct source_file *source_file_load(struct str path, source_reader *read);
void source_file_free(struct source_file *file);

/* The line, counted from 1, of a byte of the file's text. */
uint32_t source_file_line(struct source_file *file, const char *at);
/* Stands for the file's bytes. */
uint64_t source_file_fingerprint(struct source_file *file);

#endif
