/* Gathers a document's links as Sphinx gathers its text: with the files that it includes, and with
 * what conf.py adds to every document. */
#ifndef TRACE_INCLUDES_H
#define TRACE_INCLUDES_H

#include "trace/project_files.h"

struct inclusion {
    struct uses *uses;           /* where the links go */
    struct project_files *files; /* NULL if no other file may be read */
    struct str source_folder, document;

    /* Results: */
    bool has_generated; /* some file pulls in docstrings or the like */
    bool lacks_file;    /* some of its text is in a file that was not found */
    unsigned count;     /* of the includes that were followed */
};

void includes_add_document(struct inclusion *inclusion, struct source_file *file);

#endif
