/* The services that a site may be published on, as --host names them, and what each serves besides
 * files. */
#ifndef SITE_HOSTING_H
#define SITE_HOSTING_H

#include "base/str.h"

enum hosting_trait {
    HOSTING_ADDS_HTML = 1 << 0,      /* /a serves a.html */
    HOSTING_DROPS_SLASH = 1 << 1,    /* so does /a/, where there is no a/index.html */
    HOSTING_PREFERS_FOLDER = 1 << 2, /* but /a is the folder a, if there is one */
    HOSTING_DROPS_HTML = 1 << 3,     /* /a.html redirects to /a */
    HOSTING_HAS_404 = 1 << 4,        /* /404.html answers for every missing address */
    HOSTING_HAS_NESTED_404 = 1 << 5, /* and a folder's own 404.html for those below it */
    /* The tree is served at /LANGUAGE/VERSION/. /page/ leads there too, and /_/ is the host's. */
    HOSTING_HAS_VERSIONS = 1 << 6,

    /* Of the rules in _redirects: */
    RULES_BEFORE_FILES = 1 << 7, /* they apply even where there is a file */
    RULES_MAY_FORCE = 1 << 8,    /* they do so with a '!' after the status */
    RULES_IGNORE_SLASH = 1 << 9, /* a final slash makes no difference */
    RULES_MAY_NAME_HOST = 1 << 10,
    RULES_MAY_HAVE_CONDITIONS = 1 << 11,
    RULES_MAY_PROXY = 1 << 12, /* with the status 200, to another site */
    RULES_MAY_HAVE_ANY_STATUS = 1 << 13,
    RULES_SPLAT_IS_LAST = 1 << 14,   /* otherwise a rule may have one, anywhere */
    RULES_MAY_HAVE_PREFIX = 1 << 15, /* their paths start with the project's name */
    RULES_NEED_SLASH = 1 << 16,      /* "a.html" is no short form of "/a.html" */
    RULES_NEED_HTTPS = 1 << 17,      /* in a destination on another site */
    RULES_MUST_DIFFER = 1 << 18,     /* a second rule for one path is an error */
    /* The third word is the status, even if it starts a comment. A line that has no number there,
     * or has only one word, makes the host ignore the whole file. */
    RULES_FAIL_TOGETHER = 1 << 19,
};

/* What the host takes for a placeholder in a rule's first path. */
enum placeholder_syntax {
    PLACEHOLDER_LETTERS,  /* a whole segment of letters: /:page/ */
    PLACEHOLDER_SEGMENT,  /* any whole segment: /:my-page/ */
    PLACEHOLDER_ANYWHERE, /* a word in any place: /v:major_1.x/ */
};

struct hosting {
    const char *name;
    unsigned traits;
    const char *statuses; /* of rules, the default first; NULL if it reads no _redirects */
    enum placeholder_syntax placeholders;
    /* What it reads at most; 0 for no limit of its own. */
    unsigned most_rules, longest_rule, largest_file, most_slashes;
    unsigned most_dynamic_rules; /* the first with a wildcard, and all after it; counted apart */
};

/* NULL if there is none of that name. */
const struct hosting *hosting_find(struct str name);

#endif
