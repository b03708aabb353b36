/* Finds the written link that made a link in a page. For one thread. */
#ifndef TRACE_TRACER_H
#define TRACE_TRACER_H

#include "site/page_reader.h"
#include "sphinx/build.h"
#include "trace/project_files.h"
#include "trace/words.h"

/* The source file of a page, with all that it includes. */
struct page_source {
    struct source_file *file; /* NULL if the page has none */
    struct str document;      /* its name, as Sphinx has it */
    struct str name;          /* the file's path from the source folder */
    struct str folder;        /* the source folder; empty for a copy */
    struct uses uses;
    struct arena arena;

    bool is_copy;          /* in _sources */
    bool has_changed;      /* it differs from the copy there */
    bool is_ignored;       /* not one of the project's files, and so never named */
    bool is_script;        /* the gallery script from which the page's source is made */
    bool is_of_project;    /* otherwise there is no project, or the page is of another version */
    bool has_generated;    /* it pulls in docstrings or the like */
    bool has_unknown_text; /* some or all of the page is from a document that was not found */
};

void page_source_read(struct page_source *source, const struct build *build,
                      const struct node *page, struct project_files *files);
void page_source_free(struct page_source *source);

/* Whether the file was generated or copied, so that its links were written elsewhere. */
static inline bool page_source_is_derived(const struct page_source *source)
{
    return source->file && (source->is_copy || source->is_ignored || source->file->is_generated);
}

enum conf_link_type {
    CONF_ROLE,
    CONF_INVENTORY,
    CONF_PROLOG,
};

/* A setting in conf.py that makes many links from one address. */
struct conf_link {
    enum conf_link_type type;
    struct use use;             /* the address, or the entry's key if code makes the address */
    struct str name;            /* "extlinks['issue']" */
    struct str prefix;          /* what all its links start with; "" if that is not known */
    struct source_place *place; /* for the caller to keep its own record in */
};

typedef ARRAY(struct conf_link) conf_link_array;

conf_link_array conf_links_read(struct arena *arena, struct source_file *config);

/* The part of an address before its first placeholder. */
struct str conf_links_prefix(struct str address);
/* The setting that holds a written link, or that defines its role; or NULL. */
struct conf_link *conf_links_of(const conf_link_array *links, const struct use *use);
/* The setting of a type whose prefix an href starts with, the longest if there are several. */
struct conf_link *conf_links_find(const conf_link_array *links, enum conf_link_type type,
                                  struct str href);

/* What stands around a link in a built page. */
struct link_context {
    struct str object; /* the dotted name of the definition or section that it is in; or "" */
    bool has_words;    /* otherwise the link was not found, and the rest is empty */
    struct str text;
    enum link_form form;
    struct str parameter;            /* the one in whose entry of a list it stands; or "" */
    struct words before, own, after; /* outwards from the link */
    size_t near_before, near_after;  /* how many of those are in its paragraph */
};

struct heading {
    uint32_t line;
    struct str id;
};

/* The built page at hand, which is read only as far as it is asked about. */
struct page_context {
    struct page_reader *reader;
    const struct node *page;
    ARRAY(struct heading) headings; /* empty until they are needed */
    struct arena scratch;
};

/* The context of the link with this href on a line; `skip` such links come before it there. That of
 * an unresolved reference is "". With a zeroed href, it has only the object. It is valid until the
 * next call. */
struct link_context page_context_find(struct page_context *context, uint32_t line, struct str href,
                                      size_t skip);
/* Whether intersphinx made the link with this href on a line. */
bool page_context_is_from_inventory(struct page_context *context, uint32_t line, struct str href);
/* The page's language as gettext names it, such as "pt_BR"; or "". */
struct str page_context_language(struct page_context *context, const struct tree *tree);

enum candidate_trait {
    CANDIDATE_IS_OWN = 1 << 0,  /* in the page's source, or in what that includes */
    CANDIDATE_IS_SURE = 1 << 1, /* it gives this very href; otherwise it is only a part of it */
};

/* Chooses the written link that fits a link's context. Set the first three, and zero the rest. */
struct choice {
    const struct link_context *context;
    struct str href;
    struct arena *scratch;

    struct use best;
    unsigned traits;           /* the best one's */
    unsigned score, runner_up; /* 0 if there is none. The runner-up is on another line */
    bool shares_line;          /* with another that fits as well */
};

void choice_consider(struct choice *choice, const struct use *use, unsigned traits);
/* Whether the words around a link allow a place that was found otherwise, as by counting. */
bool choice_may_be(const struct choice *choice, const struct use *use);
enum {
    CLEAR_LEAD = 2 /* in points, since a word far from the link may match by chance */
};

/* Whether `best` is set, and is clearly ahead. */
static inline bool choice_is_clear(const struct choice *choice)
{
    return choice->score >= choice->runner_up + CLEAR_LEAD;
}

/* How many names two dotted names have in common at their ends. */
size_t choice_count_shared_names(struct str a, struct str b);

/* Set `settings`, and leave the rest zeroed. It does no work until it is started. */
struct tracer {
    const struct source_settings *settings;
    bool is_started;
    struct tree *tree;
    struct builds *builds;
    struct project_files files;
    conf_link_array conf;
    struct arena scratch; /* lasts for one group */

    /* The page at hand: */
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
