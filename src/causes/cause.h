/* A cause is a group of findings that one step mends. */
#ifndef CAUSES_CAUSE_H
#define CAUSES_CAUSE_H

#include "fix/edits.h"

/* The causes that are reported in a way of their own. */
enum cause_type {
    CAUSE_USUAL,
    CAUSE_ALONE,     /* one finding, or its like in each of several versions */
    CAUSE_LEFTOVERS, /* only an earlier build made the pages that have the links */
    CAUSE_OF_RUN,    /* the remedy is another option, and not a new build */
    CAUSE_SETTING,   /* one line of conf.py makes the links */
    CAUSE_DEPTH,     /* a maker wrote the wrong number of "../" */
    CAUSE_OF_BUILD,  /* the links are right, so no author is to blame */
    CAUSE_CANONICAL, /* the links are the pages' canonical addresses */
    CAUSE_FOLDER,    /* a whole folder is missing */
    CAUSE_HREF,      /* the places differ only in their page */
    CAUSE_REWRITE,   /* the sentence has the subject, and what should stand for it */
    CAUSE_DOCUMENT,  /* one document repeats a mistake */
};

/* What the findings of a cause have in common, in words from the site. */
struct cause_text {
    const struct findings *all;
    struct str subject, replacement;
    bool is_in_build; /* the subject is a path from the root of each version that has the cause */
};

/* There may be a million of these, so they are kept small. */
struct cause {
    uint8_t rule;        /* its index in cause_rules */
    uint8_t type;        /* enum cause_type; that of the rule */
    uint8_t maker;       /* enum maker; of all its findings, or MAKER_NONE */
    uint8_t severity;    /* the highest of them */
    bool is_authors : 1; /* an author wrote at least one of its links */
    bool is_edited : 1;  /* --fix changes the line of its setting, or else that of its lead */
    bool was_edited : 1; /* and this run has done so */
    uint32_t count;
    uint32_t *findings;            /* their indexes in `all`, rising */
    const struct occurrence *lead; /* the best place to start from */
    const struct cause_text *text;
};

#define CAUSE_EACH(index, cause)                                                                   \
    for (const uint32_t *index = (cause)->findings; index < (cause)->findings + (cause)->count;    \
         index++)

/* The finding that holds the lead. */
static inline const struct finding *cause_first(const struct cause *cause)
{
    return cause->lead->link->finding;
}

/* The line of conf.py that makes all the links of a cause, or NULL. */
static inline const struct source_place *cause_setting(const struct cause *cause)
{
    return cause->type == CAUSE_SETTING ? cause->lead->file->source->setting : NULL;
}

/* Orders a finding's occurrences by how useful they are to show. The lowest is a line that an
 * author wrote, in the newest version. Generated links come later, and leftover or frozen pages
 * last. */
unsigned occurrence_rank(const struct occurrence *occurrence);
bool occurrence_has_line_to_edit(const struct occurrence *occurrence);
/* A finding's first occurrence of the best rank. */
const struct occurrence *finding_lead(const struct finding *finding);

struct causes {
    struct arena arena;
    /* Errors first. Within a severity the authors' own, and then by file and line. */
    ARRAY(struct cause *) list;
};

/* The findings must be explained, and must outlive the causes. */
struct causes causes_find(const struct findings *findings, const struct edits *edits,
                          struct tree *tree);
/* Says that --fix has made its edits, and so is no remedy any more. */
void causes_note_edited(struct causes *causes);

/* Fills in the fields of a sentence. "{message}" stands for what is wrong with the cause's first
 * finding, and "{links}" for the links of its maker or setting. wording.c has the others. */
struct str wording_fill(struct arena *arena, const char *sentence, const struct cause *cause);

/* What is wrong, such as "no such file". */
struct str message_of_finding(struct arena *arena, const struct finding *finding);
/* The C or C++ name that a link is about, or "". */
struct str message_symbol(struct arena *arena, const struct outcome *link);
/* A broken link as it is written. For a markup error that is the text at fault, in quotes. */
struct str message_link(struct arena *arena, const struct outcome *link);

struct remedy {
    struct str text; /* our own words, but for an escaped host name; may be empty */
    bool is_plain;   /* it says no more than the place and its suggestion do */
};

/* What to do about a cause. `repairable` is how many of its findings --repair would mend. */
struct remedy remedy_of(struct arena *arena, const struct cause *cause, size_t repairable);

#endif
