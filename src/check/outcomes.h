/* All that a check leaves behind: its outcomes, the places where they stand, and what it could not
 * look at. A set belongs to one thread; workers fill their own, and those are merged. */
#ifndef CHECK_OUTCOMES_H
#define CHECK_OUTCOMES_H

#include "base/table.h"
#include "check/checker.h"
#include "check/verdict.h"

/* Both parts are decoded. `page` is a path in the tree or a URL, as reports name it. */
struct address {
    struct str page, id;
};

/* Copies the parts so that they stand together, as "page#id". */
struct address address_new(struct arena *arena, struct str page, struct str id);

/* For an address from address_new(): "page#id", or the page alone. */
static inline struct str address_text(struct address address)
{
    return (struct str){address.page.data,
                        address.page.size + (address.id.size ? address.id.size + 1 : 0)};
}

struct suggestion {
    struct address target;
    struct str href; /* what the page should have in place of the link */
    struct str reason;
    /* The link and its new address as whole URLs. Both are empty where one is not known. */
    struct str old_url, new_url;
    struct str role; /* the intersphinx role for that place, such as ":ref:`setup`"; or "" */
    /* If it follows a symbol into another namespace, class or module: the parts of its name that
     * differ, such as "old" and "lib::io". The one or the other may be empty. */
    struct str old_scope, new_scope;
    bool is_verbatim; /* it is the link's own text and address, in the markup of its source */
    /* Only suggest/proofs.c sets these. The proof's name is NULL for a guess. */
    const char *proof;
    bool certain;
    const struct suggestion *second; /* another that is about as likely, or NULL */
};

/* What is kept of one distinct link that is not good: where it starts and ends, its state, and why.
 */
struct outcome {
    struct address start;
    struct str href;         /* as written, with any password hidden; may be empty */
    const struct ref *ref;   /* the link itself; NULL if the fault is a file's own */
    const struct node *base; /* the file or folder that `ref` is resolved against */
    const struct fault *fault;
    /* The rest of the verdict. NULL if there is no more to say: the link ends in the files where it
     * starts, or is not broken. */
    const struct verdict *verdict;
    /* The address at which the link comes to the web, after any stubs and rules; or NULL. */
    const char *web_address;

    uint8_t state;       /* enum link_state */
    uint8_t skip;        /* enum skip */
    uint8_t kind;        /* enum kind; the fault's, unless the link's place makes it another */
    uint8_t target_type; /* enum target_type, of the start */
    bool fragment_unchecked;
    bool is_in_page;   /* `ref` stands in a page of the checked tree */
    bool is_from_file; /* or else in a file of --links-from */

    /* Set when the findings are gathered. Workers may each have a record of the same link. */
    bool is_duplicate;
    union {
        struct finding *finding;
        struct outcome *original; /* of a duplicate: the record that stands for all */
    };
    /* Set by suggest/. */
    struct suggestion *suggestion;
    /* What would have been tried next, had its host's share of requests not been used up. */
    struct suggestion *unfetched;
};

void outcome_set_verdict(struct outcome *outcome, struct arena *arena,
                         const struct verdict *verdict);

/* Unpacks a record that has a `ref`: the URL that it is resolved against, and where it starts. */
struct url outcome_resolve(const struct outcome *outcome, const struct site *site,
                           struct arena *arena, struct target *start);
/* The whole verdict on a broken link, given where it starts. */
struct verdict outcome_verdict(const struct outcome *outcome, const struct target *start);

/* Once the findings are gathered: the record that stands for a broken link. */
static inline struct outcome *outcome_original(struct outcome *outcome)
{
    return outcome->is_duplicate ? outcome->original : outcome;
}

/* The target of the finding that a broken link belongs to. */
static inline struct str outcome_target(const struct outcome *outcome)
{
    if (outcome->verdict && outcome->verdict->blamed.size && !kind_is_removal(outcome->kind))
        return outcome->verdict->blamed;
    bool names_id = kind_is_removal(outcome->kind) ? outcome->kind == KIND_REMOVED_ANCHOR
                                                   : outcome->fault->traits & FAULT_OF_FRAGMENT;
    return names_id ? address_text(outcome->start) : outcome->start.page;
}

static inline int outcome_status(const struct outcome *outcome)
{
    return outcome->verdict && !kind_is_removal(outcome->kind) ? outcome->verdict->status : 0;
}

/* A dead URL in a style sheet or in metadata is only a warning, so --since does not take it for an
 * earlier copy of a link in a page. */
static inline bool outcome_is_minor(const struct outcome *outcome)
{
    enum ref_role role = outcome->ref->role;
    return role == ROLE_STYLE_ASSET || role == ROLE_STYLE_IMPORT ||
           (role >= ROLE_PREVIEW_IMAGE && role < ROLE_SECTION);
}

static inline bool outcome_has_certain_fix(const struct outcome *outcome)
{
    return outcome->suggestion && outcome->suggestion->certain;
}

/* The suggestion, or else the address that could not be tried; or NULL. */
static inline const struct suggestion *outcome_advice(const struct outcome *outcome)
{
    return outcome->suggestion ? outcome->suggestion : outcome->unfetched;
}

/* Counts what was checked and what was not. A link that stands on every page counts once for each
 * in `links`, and once in all in the rest. A zeroed one is empty. */
struct stats {
    size_t pages, links, excluded_pages;
    bool unfinished;
    struct arena arena;
    /* Sets of "target#fragment". */
    struct table external, unchecked_fragments;
    struct table skipped[SKIP_COUNT];
    /* The external pages whose answer came from the cache, and those of them that had lapsed. */
    size_t cached, overdue;
};

/* Whether stats_count() has anything to note of a link. */
static inline bool stats_concern(enum target_type type, const struct verdict *verdict)
{
    return type == TARGET_WEB || verdict->state == LINK_SKIPPED || verdict->fragment_unchecked;
}

/* Notes a link that has its final verdict. `name` is "target#fragment". */
void stats_count(struct stats *stats, struct str name, enum target_type type,
                 const struct verdict *verdict);

size_t stats_skipped(const struct stats *stats);

/* The file in which links stand. */
struct link_file {
    struct str folder; /* the checked tree or an earlier build, as the user named it; or empty */
    struct str path;   /* from that folder */
    struct node *node; /* NULL unless it is a parsed file of the checked tree */
    const struct source_place *source; /* set by trace/, on a copy for one occurrence */
    const struct version *version;     /* NULL unless the file is in the checked tree */
    bool is_generated; /* likewise: the link is from a docstring, an include or a generator */
    bool is_leftover;  /* only an earlier build made this page */
};

static inline struct str link_file_path_in_build(const struct link_file *file)
{
    return str_skip(file->path, file->version ? file->version->folder.size : 0);
}

static inline bool link_file_is_frozen(const struct link_file *file)
{
    return file->version && file->version->is_frozen;
}

/* Whether a source may still make the file, so that an edit there can mend its links. */
static inline bool link_file_is_current(const struct link_file *file)
{
    return !file->is_leftover && !link_file_is_frozen(file);
}

/* An outcome at a line. */
struct outcome_at {
    struct outcome *outcome;
    uint32_t line; /* from the first of its chunk */
    bool in_main, after_markup_error, is_reference;
};

/* The outcomes in one chunk of a page. Pages that share a chunk share `items`, so a broken sidebar
 * costs little however many pages have it. */
struct chunk_outcomes {
    const struct outcome_at *items;
    uint32_t count, line;
};

struct file_outcomes {
    struct link_file file;
    bool has_main; /* otherwise all of it is content */
    const struct chunk_outcomes *chunks;
    size_t count;
};

/* Visits each place of a set. */
#define OUTCOMES_EACH(holder, chunk_, at, set)                                                     \
    ARRAY_EACH (holder, &(set)->files)                                                             \
        for (const struct chunk_outcomes *chunk_ = holder->chunks;                                 \
             chunk_ < holder->chunks + holder->count; chunk_++)                                    \
            for (const struct outcome_at *at = chunk_->items; at < chunk_->items + chunk_->count;  \
                 at++)

typedef ARRAY(struct outcome *) outcome_array;

struct outcomes {
    /* Skipped links are always counted. They get records only if a later stage will ask. */
    bool keeps_unchecked;
    unsigned question; /* that is asked of each link; of enum question */
    struct arena arena;
    outcome_array all;
    ARRAY(struct file_outcomes) files;
    struct stats stats;
    ARRAY(struct str) unread; /* the pages and folders whose links are not known */
    struct table audited;     /* paths of the sitemaps, rules and the like that were read */
    ARRAY(struct str) listed; /* the real paths of what --links-from names */

    bool was_sought[KIND_COUNT]; /* whether the check for a kind has run */
};

void outcomes_free(struct outcomes *outcomes);
/* Moves all of `other` into `outcomes`. */
void outcomes_merge(struct outcomes *outcomes, struct outcomes *other);

/* Adds a file with the chunks, which are copied. */
void outcomes_add_file(struct outcomes *outcomes, struct link_file file, bool has_main,
                       const struct chunk_outcomes *chunks, size_t count);
/* Adds one place, in a file's content. The line may be 0. */
void outcomes_add_place(struct outcomes *outcomes, struct outcome *outcome, struct link_file file,
                        uint32_t line);

/* A fault that is found by other means than following a link of a page. */
struct other_fault {
    const struct fault *fault; /* NULL if the target could not be checked */
    struct address target;
    struct str href, detail; /* may be empty */
    struct link_file file;
    uint32_t line;
};

/* Adds such a fault and its place. If the user's patterns exclude its target or its file, it is
 * recorded as skipped. The texts are copied, except for those of `file`. */
struct outcome *outcomes_add_fault(struct outcomes *outcomes, const struct checker *checker,
                                   const struct other_fault *found);

/* Judges a link that stands in no page, from the root of the checked tree. NULL if it is good. One
 * from a file of --links-from is counted too. */
struct outcome *outcomes_check_link(struct outcomes *outcomes, struct checker *checker,
                                    struct str href, bool is_excluded, bool is_from_file);

/* Keeps the verdict on a link that has been resolved. */
struct outcome *outcomes_keep(struct outcomes *outcomes, struct arena *scratch,
                              const struct ref *ref, const struct node *base,
                              const struct target *start, const struct verdict *verdict);

/* Notes that the pages' links, or those of --links-from, were followed. */
void outcomes_note_sought(struct outcomes *outcomes, const struct checker *checker);

/* Gives the verdict on each pending outcome, fetching what they need. For the main thread. */
void outcomes_settle(struct outcomes *outcomes, struct checker *checker, struct progress *progress);

/* A file or folder of the checked tree as the holder of links. */
struct link_file link_file_of(struct checker *checker, struct node *file);

static inline bool outcome_at_is_content(const struct file_outcomes *holder,
                                         const struct outcome_at *at)
{
    return at->in_main || !holder->has_main;
}

/* In check_pages.c: goes once through every link of every page in the checked tree, on all workers,
 * and then through those of the style sheets and SVG files that the pages use. The tree's pages
 * must have been read. Links that need the network are left pending. */
void check_pages(struct checker *checker, struct outcomes *outcomes);

#endif
