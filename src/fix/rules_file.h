/* Adds rules to _redirects, for the hosts that read one. */
#ifndef FIX_RULES_FILE_H
#define FIX_RULES_FILE_H

#include "site/tree.h"

struct rules_file {
    struct tree *tree;
    struct arena arena;
    const char *path;
    struct host_rules *rules; /* those that it has already; NULL if the host reads none */
    int error;                /* why they could not be read */
    bool is_copy;             /* they are the site's own, as there is no such file yet */
    struct buffer lines;      /* the new ones */
    size_t line_count;
    const char *line_end;
    size_t refused; /* pages whose rules the host would not have used */
};

enum rule_result {
    RULE_SERVES,     /* it was added, or is there already */
    RULE_IMPOSSIBLE, /* or the host would not use it, so a stub must serve */
    RULE_TAKEN,      /* another rule sends the address elsewhere; a warning has said so */
};

/* Reads the _redirects of a folder. */
struct rules_file rules_file_open(struct tree *tree, const char *folder);
void rules_file_free(struct rules_file *file);

/* Adds the lines that send the page at `path` to `href`, which is a link from that page. */
enum rule_result rules_file_add(struct rules_file *file, struct str path, struct str href);

/* Writes the file, which keeps all that it has. It logs what failed. */
bool rules_file_write(const struct rules_file *file, bool quiet);

#endif
