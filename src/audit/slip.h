/* A slip is link markup that reached the reader as text: Markdown's, reStructuredText's or a role.
 * Breathe's error boxes are found with them, since those are text in place of a directive. */
#ifndef AUDIT_SLIP_H
#define AUDIT_SLIP_H

#include "base/table.h"
#include "check/kind.h"
#include "html/prose.h"

enum source_syntax {
    SOURCE_UNKNOWN,
    SOURCE_RST,
    SOURCE_MARKDOWN
};

struct slip {
    const struct fault *fault;
    struct str wrong;   /* as it stands in the source */
    struct str right;   /* empty if that is not known */
    bool is_verbatim;   /* `right` has the same text and address, in the syntax of the source */
    bool may_be_quoted; /* `<address>` with no text and no underscore */
    uint32_t line;
    /* For [text][name], which is a slip only if the page defines the name. */
    struct str text, name;
};

extern const struct fault fault_breathe_box;

/* Gathers the slips of one page. All of it lives in the arena. */
struct slips {
    struct arena *arena;
    enum source_syntax syntax;
    ARRAY(struct slip) found;
    struct table definitions; /* a name in lower case -> its address, ending in a NUL */
    uint32_t line;            /* of the byte at hand */
};

void slips_find(struct slips *slips, const struct prose *prose);
/* Call it after the page's last prose. */
void slips_finish(struct slips *slips);

#endif
