/* The ways in which findings can share a cause. causes.c tries them in turn. */
#ifndef CAUSES_CAUSE_RULES_H
#define CAUSES_CAUSE_RULES_H

#include "check/findings.h"

/* What the findings share. The comments say what the subject is. */
enum cause_type {
    CAUSE_ALONE,        /* the target; one finding, or its like in each of several versions */
    CAUSE_LEFTOVERS,    /* none; only an earlier build made the pages that have the links */
    CAUSE_FAILURE,      /* none; one thing befell many URLs, such as the time running out */
    CAUSE_HOST,         /* a host that cannot be reached */
    CAUSE_SETTING,      /* none; one line of conf.py makes the links */
    CAUSE_LOST_ANCHORS, /* a page that has lost anchors since an earlier build */
    CAUSE_DEPTH,        /* none; a maker wrote the wrong number of "../" */
    CAUSE_DROPPED_IDS,  /* none; pages lack anchors that objects.inv says they have */
    CAUSE_NO_LISTING,   /* none; viewcode lists modules for which it wrote no page */
    CAUSE_NO_INDEX,     /* none; viewcode links to objects that are documented without an id */
    CAUSE_OWN_NAME,     /* a link that has "{page}" for the name of the page that it stands in */
    CAUSE_CANONICAL,    /* none; the links by which pages name their own address */
    CAUSE_HREF,         /* a relative link that fails from many folders or pages */
    CAUSE_FOLDER,       /* a folder that is not there */
    CAUSE_DOWNLOADS,    /* a _downloads folder that lacks some of Sphinx's copies */
    CAUSE_FILE_TYPE,    /* an extension that few files have, or none */
    CAUSE_PAGES,        /* a folder that lacks pages which Sphinx's own lists name */
    CAUSE_DOCS_LINKS,   /* none; viewcode's [docs] links */
    CAUSE_MAKER,        /* none; one maker and one kind of mistake */
    CAUSE_REWRITE,      /* the text that `replacement` should stand for */
    CAUSE_FAULT,        /* none; a fault that one step mends everywhere */
    CAUSE_DOCUMENT,     /* the page that lacks anchors, or none; one document repeats a mistake */
};

/* A finding, as the rules see it. */
struct candidate {
    const struct finding *finding;
    const struct occurrence *lead;
};

/* Findings share a cause if all of this is equal. Paths are from the root of their build, so that
 * each version of a site gives the same key. */
struct cause_key {
    enum cause_type type;
    struct str subject, replacement;
    struct str document; /* the page in which the links stand, where that matters */
    uintptr_t mistake;   /* what else tells causes apart: a kind, a fault or a failure */
    enum maker maker;
    bool is_in_build; /* the subject is such a path */
};

/* What the rules know of the tree. */
struct cause_survey {
    struct tree *tree;
    const struct findings *findings;
    struct table types; /* an extension that the tree has -> its counts; made on first need */
    struct arena arena, scratch;
};

struct cause_rule {
    /* False if the rule says nothing of the finding. The key lasts until the next call. */
    bool (*find_key)(struct cause_survey *survey, const struct candidate *candidate,
                     struct cause_key *key);
    size_t least; /* findings that make a cause */
    enum {
        IN_ONE_BUILD,
        IN_THE_SITE
    } where; /* that many must be */
};

/* In the order in which they are tried. Ends with a row of zeros. */
extern const struct cause_rule cause_rules[];

static inline struct cause_survey cause_survey_new(struct tree *tree,
                                                   const struct findings *findings)
{
    return (struct cause_survey){.tree = tree, .findings = findings};
}

void cause_survey_free(struct cause_survey *survey);

#endif
