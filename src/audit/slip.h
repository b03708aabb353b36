/* A slip is link markup that reached the reader as text. slip_brackets.c knows those in Markdown's
 * syntax, and slip_backquotes.c those in reStructuredText's and in roles. Both are pure. */
#ifndef AUDIT_SLIP_H
#define AUDIT_SLIP_H

#include "base/table.h"
#include "check/fault.h"
#include "html/prose.h"

enum {
    SLIP_LONGEST_TEXT = 300,
    SLIP_LONGEST_ADDRESS = 2000
};

enum source_syntax {
    SOURCE_UNKNOWN,
    SOURCE_RST,
    SOURCE_MARKDOWN
};

struct slip {
    const struct fault *fault;
    struct str wrong; /* as it stands in the source */
    struct str right; /* empty if that is not known */
    bool is_certain;
    bool may_be_quoted; /* `<address>` with no text and no underscore */
    uint32_t line;
    /* For [text][name], which is a slip only if the page defines the name. */
    struct str text, name;
};

/* Gathers the slips of one page. Their texts are in the arena. */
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
void slips_free(struct slips *slips);

/* The rest is for the two files of rules. Each looks at one byte of the prose, and gives how far it
 * has read, or 0 if there is no slip. */
size_t slip_at_bracket(struct slips *slips, const struct prose *prose, size_t at);
size_t slip_at_backquote(struct slips *slips, const struct prose *prose, size_t at);
size_t slip_at_target(struct slips *slips, const struct prose *prose, size_t at);

/* Adds the slip that `wrong`, a part of the prose that holds the byte `at`, stands for. */
size_t slip_add(struct slips *slips, const struct prose *prose, size_t at, struct slip slip);
/* All the styles that a part of the prose has. */
unsigned slip_styles(const struct prose *prose, struct str part);
/* Whether reStructuredText lets a link start before and end after a part of the prose. */
bool slip_stands_apart(const struct prose *prose, struct str part);
bool slip_is_url(struct str address);
/* Whether it is a URL, or a path or fragment that is hard to take for anything else. */
bool slip_is_address(struct str address);
/* A link in either syntax. */
struct str slip_write_link(struct arena *arena, enum source_syntax syntax, struct str text,
                           struct str address);
/* Whether that link means what the text and address say, without any escaping. */
bool slip_is_plain_link(struct str text, struct str address);

#endif
