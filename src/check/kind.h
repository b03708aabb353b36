/* The kinds of finding, the makers and the reasons for skipping a link. Their names are public. */
#ifndef CHECK_KIND_H
#define CHECK_KIND_H

#include "base/str.h"

enum severity {
    SEVERITY_OFF,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
    SEVERITY_COUNT
};

enum kind {
    KIND_MISSING_FILE,
    KIND_MISSING_ANCHOR,
    KIND_REDIRECT_LOOP,
    KIND_UNREADABLE_PAGE,
    KIND_OUTSIDE_TREE,
    KIND_BAD_URL,
    KIND_FRAGMENT_LOST,
    KIND_DEAD_URL,
    KIND_MISSING_REMOTE_ANCHOR,
    KIND_UNVERIFIED,
    KIND_MOVED,
    KIND_REMOVED_PAGE,
    KIND_REMOVED_ANCHOR,
    KIND_STALE_INVENTORY,
    KIND_MISSING_STYLE_ASSET,
    KIND_STALE_PAGE,
    KIND_DUPLICATE_ID,
    KIND_UNRESOLVED_XREF,
    KIND_NEEDS_NOJEKYLL,
    KIND_STALE_LINK,
    KIND_LINK_AS_TEXT,
    KIND_BROKEN_METADATA,
    KIND_LFS_POINTER,
    KIND_INSECURE_ASSET,
    KIND_COUNT,
};

/* A maker is whatever wrote a link that no author typed. */
enum maker {
    MAKER_NONE, /* an author, as far as can be told */
    MAKER_VIEWCODE,
    MAKER_LINKCODE,
    MAKER_EXHALE,
    MAKER_DOXYGEN,
    MAKER_INDEX,
    MAKER_MARKUP,
    MAKER_DIAGRAM,
    MAKER_MATH,
    MAKER_SINGLEHTML,
    MAKER_STUB,
    MAKER_THEME,
    MAKER_COUNT,
};

/* That of MAKER_NONE is NULL. */
extern const char *const maker_names[MAKER_COUNT];

/* MAKER_NONE if there is none of that name. */
enum maker maker_find(struct str name);

/* What a run must do to find a kind. */
enum finding_way {
    FOUND_IN_LINKS,   /* follow the pages' links */
    FOUND_ON_THE_WEB, /* follow them over the network */
    FOUND_OTHERWISE,  /* make a check of the kind's own */
};

struct kind_info {
    const char *name;
    enum severity severity; /* by default */
    enum finding_way way;
    const char *summary;
    const char *remedy; /* one imperative sentence; NULL where it depends on the link */
};

enum skip {
    SKIP_OFFLINE,
    SKIP_EXCLUDED,
    SKIP_SCHEME,
    SKIP_EXAMPLE,
    SKIP_PRIVATE,
    SKIP_CANONICAL,
    SKIP_EDIT,
    SKIP_NO_NETWORK,
    SKIP_INTERRUPTED,
    SKIP_FORM,
    SKIP_HOST_RULE,
    SKIP_NO_SITE_URL,
    SKIP_UNCHANGED,
    SKIP_RELATIVE,
    SKIP_COUNT,
};

extern const struct kind_info kinds[KIND_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];
extern const char *const skip_names[SKIP_COUNT];

bool kind_find(struct str name, enum kind *kind);

static inline bool kind_is_removal(enum kind kind)
{
    return kind == KIND_REMOVED_PAGE || kind == KIND_REMOVED_ANCHOR;
}

enum fault_trait {
    /* The page is there, so the finding is named "page#id" and not after the page alone. */
    FAULT_OF_FRAGMENT = 1 << 0,
    /* The run ended, or lost the network, before it could tell. */
    FAULT_UNFINISHED = 1 << 1,
    /* The host would not show the page, and --accept with its status takes that as good. */
    FAULT_OF_HOST = 1 << 2,
};

/* A fault is one way in which a link or a file can be wrong. Each is a constant beside the check
 * that finds it, and is known by its address. Several faults may share a kind. */
struct fault {
    enum kind kind;
    unsigned traits;
    /* causes/wording.c fills in {detail}, {end}, {status} and {failure} from the outcome. */
    const char *message;
};

#endif
