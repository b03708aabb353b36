/* What every check needs: the site, the network and the user's rules. Any thread may read it. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "check/kind.h"
#include "check/patterns.h"
#include "net/web.h"
#include "site/anchor_redirects.h"
#include "sphinx/build.h"

enum pattern_use {
    PATTERNS_EXCLUDE,
    PATTERNS_EXCLUDE_HREF,
    PATTERNS_EXCLUDE_PAGE,
    PATTERNS_FROZEN, /* the folders of builds that will not be built again */
    PATTERNS_IGNORE_ANCHOR,
    PATTERNS_INCLUDE,
    PATTERNS_INSECURE,
    PATTERNS_ACCEPT,
    PATTERNS_REDIRECT_FROM, /* these two lists pair up */
    PATTERNS_REDIRECT_TO,
    PATTERNS_COUNT,
};

struct accepted_range {
    struct pattern *pattern;
    int first, last;
};

struct rules {
    pattern_array patterns[PATTERNS_COUNT];
    ARRAY(struct accepted_range) accepted;
    enum severity severities[KIND_COUNT];
    bool kind_has_severity[KIND_COUNT];          /* the user has set it */
    enum severity maker_severities[MAKER_COUNT]; /* where the user has set one */
    bool maker_has_severity[MAKER_COUNT];
    const struct hosting *host;
    bool is_for_sphinx; /* the builder or the extension runs the program */
};

typedef ARRAY(const struct version *) version_array;

/* A row of an inventory that leads to no page or anchor, or that could not be checked. */
struct inventory_gap {
    const struct fault *fault; /* NULL for the latter */
    struct str page, id, href;
    struct node *inventory;
};

/* What is true of the checked tree, whichever kinds are on. check/facts.c finds it after reading.
 */
struct facts {
    struct arena arena;
    version_array versions; /* the newest first */
    node_array leftovers;
    /* The paths of the files and folders that a symlink also serves from another folder. Their
     * relative links start in two places, so a link that is mended for one may break for the other.
     */
    struct table aliased;
    struct table inventory_gaps; /* a target -> struct inventory_gap */
};

struct checker {
    const struct rules *rules;
    struct site site;
    struct builds builds;
    struct facts facts;
    struct web *web; /* NULL when offline */
    size_t jobs;
};

/* The checker takes the site over. `net` is NULL when offline. It and the rules must outlive it. */
struct checker *checker_new(const struct rules *rules, struct site site,
                            const struct net_settings *net, size_t jobs);
void checker_free(struct checker *checker);

static inline struct tree *checker_tree(const struct checker *checker)
{
    return checker->site.home.tree;
}

static inline struct build *checker_build(struct checker *checker, const struct node *file)
{
    return build_of(&checker->builds, checker_tree(checker), file->parent);
}

static inline bool checker_wants(const struct checker *checker, enum kind kind)
{
    return checker->rules->severities[kind] != SEVERITY_OFF;
}

static inline bool checker_matches(const struct checker *checker, enum pattern_use use,
                                   struct str text)
{
    return patterns_match(&checker->rules->patterns[use], text);
}

/* The same for a target's "name#fragment". */
bool checker_matches_target(const struct checker *checker, enum pattern_use use,
                            struct arena *scratch, const struct target *target);

/* Sphinx builds on top of its earlier pages, and no edit can mend those of deleted documents. */
static inline bool checker_skips_leftovers(const struct checker *checker)
{
    return checker->rules->is_for_sphinx && !checker->rules->kind_has_severity[KIND_STALE_PAGE];
}

/* Whether --exclude-page leaves out the links of a page. */
static inline bool checker_excludes_page(const struct checker *checker, struct str path)
{
    return checker_matches(checker, PATTERNS_EXCLUDE_PAGE, path);
}

/* Whether --include names a URL, as it is requested or as it is published. */
bool checker_includes(const struct checker *checker, const struct url *url);

/* Whether --allow-redirect expects a link to end where it does. */
bool checker_allows_redirect(const struct checker *checker, struct str from, struct str to);

/* In facts.c: fills checker->facts once the tree has been read, and again if pages were read again.
 * Later stages only read them. For the main thread. */
void facts_find(struct checker *checker);
/* Sets `can_be_deleted` on the leftovers. That follows every link once more, so it is done only for
 * the reports that list them. */
void facts_mark_deletable(struct checker *checker);

#endif
