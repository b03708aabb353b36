/* What the ways of tracing a page's links share. For one thread. */
#ifndef TRACE_TRACER_H
#define TRACE_TRACER_H

#include "trace/page_context.h"
#include "trace/page_source.h"

struct tracer {
    struct project_files files;
    struct page_source source; /* of the page at hand */
    struct page_context *context;
    struct str page_folder; /* from the root of its build */
    struct arena scratch;   /* lasts for one group */
};

/* One occurrence, and what was found for it. */
struct trace {
    uint32_t page_line;
    struct use use;    /* its `file` is NULL if nothing was found */
    bool is_line_only; /* the line has several links that it could be */
    unsigned score;
};

/* The occurrences of one link in a page, in their order. */
struct trace_group {
    struct str href;
    struct trace *traces;
    size_t count;
    bool is_authors; /* otherwise a maker's, for which only the page's own source is looked at */
};

/* In trace_links.c: */
void trace_links(struct tracer *tracer, const struct trace_group *group);
/* For cross-references that did not resolve. The group's `href` is the name that they give. */
void trace_names(struct tracer *tracer, const struct trace_group *group);

/* In trace_text.c. The group's `href` is the markup that the page shows as text: */
void trace_text(struct tracer *tracer, const struct trace_group *group);
/* For the links that Docutils leaves at markup errors. */
void trace_markup_errors(struct tracer *tracer, const struct trace_group *group);

/* In trace_theme.c: the template, setting or toctree entry that has this href, if only one does.
 * Otherwise the result's `file` is NULL. */
struct use trace_theme(struct tracer *tracer, struct str href);
/* Whether a link is in such a place. */
bool trace_is_for_theme(const struct source_link *link);

#endif
