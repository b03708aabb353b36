/* All that a check leaves behind: its outcomes, the places where they stand, and what it could not
 * look at. A set belongs to one thread; workers fill their own, and those are merged. */
#ifndef CHECK_OUTCOMES_H
#define CHECK_OUTCOMES_H

#include "base/table.h"
#include "check/checker.h"
#include "check/outcome.h"
#include "check/verdict.h"

/* Counts what was checked and what was not. A link that stands on every page counts once for each
 * in `links`, and once in all in the rest. A zeroed one is empty. */

struct stats {
    size_t pages, links, excluded_pages;
    bool unfinished;
    struct arena arena;
    /* Sets of "target#fragment". */
    struct table external, unchecked_fragments;
    struct table skipped[SKIP_COUNT];
};

/* Whether stats_count() has anything to note of a link. */
static inline bool stats_concern(enum target_type type, const struct verdict *verdict)
{
    return type == TARGET_WEB || verdict->state == LINK_SKIPPED || verdict->fragment_unchecked;
}

/* Notes a link that has its final verdict. `name` is "target#fragment". */
void stats_count(struct stats *stats, struct str name, enum target_type type,
                 const struct verdict *verdict);

/* Moves all of `other` into `stats`. */
void stats_merge(struct stats *stats, struct stats *other);
size_t stats_skipped(const struct stats *stats);
void stats_free(struct stats *stats);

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

#endif
