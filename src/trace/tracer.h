/* Finds the written link that made a link in a page. For one thread. */
#ifndef TRACE_TRACER_H
#define TRACE_TRACER_H

#include "trace/choice.h"
#include "trace/conf_links.h"
#include "trace/page_source.h"

/* Set `settings`, and leave the rest zeroed. It does no work until it is started. */
struct tracer {
    const struct source_settings *settings;
    bool is_started;
    struct tree *tree;
    struct builds *builds;
    struct project_files files;
    struct conf_links conf;
    struct arena scratch; /* lasts for one group */

    /* The page at hand: */
    const struct node *page;
    struct page_source source;
    struct page_context context;
    const struct project_file *catalog; /* that translates it; or NULL */
    struct str page_folder;             /* from the root of its build */
    int64_t built;                      /* when, as file_modified() has it; 0 without a project */
};

/* One occurrence, and what was found for it. */
struct trace {
    uint32_t page_line;  /* 0 for a setting or a link of the theme, which is of no one page */
    struct use use;      /* its `file` is NULL if nothing was found */
    const char *refusal; /* why that is good enough for a line, but not for an edit; or NULL */
    unsigned score;
    struct conf_link *setting; /* that made the link; or NULL */
};

/* The occurrences of one link in a page, in their order. */
struct trace_group {
    struct str href;
    struct trace *traces;
    size_t count;
    bool is_authors; /* otherwise a maker's, for which only the page's own source is looked at */
};

/* Lists the project and reads its conf.py, unless that has been done. */
void tracer_start(struct tracer *tracer);
void tracer_free(struct tracer *tracer);
/* Turns to a page, and reads its source. */
void tracer_open(struct tracer *tracer, const struct node *page);
/* Traces each link with this href in the page's content. The result lasts until the next call. */
struct trace_group tracer_find(struct tracer *tracer, struct str href);

/* In trace_links.c: */
void trace_links(struct tracer *tracer, const struct trace_group *group);
/* Why the place that was chosen must not be edited, or NULL. */
const char *trace_refusal(struct tracer *tracer, const struct choice *choice);
/* For cross-references that did not resolve. The group's `href` is the name that they give. */
void trace_names(struct tracer *tracer, const struct trace_group *group);

/* In trace_text.c. The group's `href` is the markup that the page shows as text: */
void trace_text(struct tracer *tracer, const struct trace_group *group);
/* For those still without a place, if MyST's linkify made them of a word such as train.py. */
void trace_bare_names(struct tracer *tracer, const struct trace_group *group);
/* For Breathe's error boxes. The `href` is the directive's argument, perhaps without parameters. */
void trace_directives(struct tracer *tracer, const struct trace_group *group);
/* For the links that Docutils leaves at markup errors. */
void trace_markup_errors(struct tracer *tracer, const struct trace_group *group);

/* In trace_theme.c: the template, setting, toctree entry or data file that has this href, if only
 * one does. Otherwise the result's `file` is NULL. */
struct use trace_theme(struct tracer *tracer, struct str href);
/* Whether a link is in such a place. */
bool trace_is_for_theme(const struct source_link *link);

#endif
