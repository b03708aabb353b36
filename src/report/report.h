/* The formats, and what they share. Each is one file that reads the same result and adds to a
 * buffer. cli/settings.c lists them. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/file.h"
#include "base/json.h"
#include "causes/cause.h"
#include "compare/baseline.h"
#include "fix/repair.h"
#include "site/page_reader.h"

struct result {
    struct findings findings; /* sorted */
    struct causes causes;

    struct edits edits; /* only for --fix and the patch report */
    const struct stats *stats;
    size_t counts[SEVERITY_COUNT]; /* of findings; those that are off are not among `findings` */
    size_t known;                  /* findings in the baseline, which are not among them either */
    ARRAY(const struct baseline_entry *) fixed;
    size_t repaired;      /* findings that --repair removed */
    size_t not_requested; /* external pages that were never asked for */
    bool complete, was_repaired;

    bool is_out_of_date; /* a source has changed since the build */
    double seconds;
};

struct report {
    const struct result *result;
    const char *folder;         /* that was checked */
    const struct url *site_url; /* NULL if it is not known */
    const struct source_settings *sources;
    const char *file; /* where this report goes; NULL for standard output */
    bool strict, color, verbose, quiet, is_for_sphinx;
    struct draft draft;
    struct arena arena;                                 /* lasts until report_pass_on() */
    struct arena described;                             /* for report_cause() */
    struct arena lasting;                               /* lasts until the report is written */
    struct table paths;                                 /* for report_location() */
    struct table checkouts, repositories, source_pages; /* for report_source_page() */
    struct page_reader *reader;                         /* for report_link_text() */
};

typedef void report_writer(struct report *report, struct buffer *out);

struct format {
    const char *name;
    report_writer *write;
};

report_writer report_text, report_json, report_markdown, report_github, report_sarif, report_junit,
    report_html, report_sphinx, report_replace;

/* Writes a report whole or not at all. It logs why it failed. */
bool report_write(struct report report, const struct format *format);

/* Says on standard error what --repair did and what it left. */
void repairs_log(const struct repairs *repairs, bool verbose);

/* What the formats share: */

/* Sends on what has gathered in `out` if that is much, and frees the arena. So a long report needs
 * little memory. */
void report_pass_on(struct report *report, struct buffer *out);

/* The findings of one version of a site. A finding counts in each version that has one of its
 * links. */
struct version_total {
    const struct version *version;
    size_t counts[SEVERITY_COUNT];
    const struct finding *last; /* that was counted */
};

/* The newest comes first. */
struct version_totals {
    struct version_total *items;
    size_t count;
};

/* Of the versions that have a cause; or, if that is NULL, of all, with findings or without. Empty
 * unless the tree has several builds. */
struct version_totals versions_count(struct arena *arena, const struct findings *findings,
                                     const struct cause *cause);

/* "v2.1" or "archive/v1.0"; and "." for the root. */
struct str version_name(const struct version *version);
/* The same for people, with "the root" spelled out. */
struct str version_label(const struct version *version);
/* "main, v2.1 to v2.9 and 3 more", in a line's worth unless `is_whole`. */
struct str versions_list(struct arena *arena, struct version_totals totals, bool is_whole);
json_t *version_as_json(const struct version_total *total);

typedef ARRAY(const struct occurrence *) example_array;

/* A cause as the reports tell it: what is wrong, what to do, and a few places that show it. */
struct description {
    /* The sentence is `what`, and then `subject` after a colon if there is one. Both may hold text
     * from the site. */
    struct str what, subject;
    struct str remedy; /* a sentence of our own words; may be empty */
    struct str to_do;  /* the same, but empty if it says no more than the place and suggestion */
    size_t counts[SEVERITY_COUNT]; /* of findings */
    size_t places, lines; /* of the links in the pages; and less those that repeat a line */
    struct version_totals versions; /* those that have it; none unless the site has several */
    example_array examples;         /* the first is the cause's lead */
};

/* With `wants_all`, each line is an example. The result lasts until the next call. */
struct description report_cause(struct report *report, const struct cause *cause, bool wants_all);

/* The sentence as one text. */
struct str description_sentence(struct arena *arena, const struct description *description);
/* Adds "607 errors in 1,213 places". */
void description_add_count(struct buffer *out, const struct description *description);

/* The day since which a finding's link has been failing, or "". */
struct str report_first_failure(struct report *report, const struct finding *finding);
/* The same for people, who learn nothing from today's date. */
struct str report_since(struct report *report, const struct finding *finding);

/* The Internet Archive's page for a dead URL that has no suggestion; or "". */
struct str report_archive(struct report *report, const struct outcome *link);

/* The page of a code host that shows a source file at the commit that is checked out, to which
 * "#L12" can be added. "" unless "origin" is a known host's and the file is as committed. */
struct str report_source_page(struct report *report, struct str path);

/* A copy of a text as utf8_add_visible() writes it. */
struct str report_visible(struct report *report, struct str text);

/* Adds a text, with each of the signs written by a format that takes its code. */
void report_add_escaped(struct buffer *out, struct str text, const char *signs, const char *format);

struct location {
    struct str path;
    uint32_t line; /* 0 if it is not known */
};

/* The file to mend, from the working folder: the source if there is one, or else the built page. */
struct location report_location(struct report *report, const struct occurrence *occurrence);

/* The same for a cause: the line of its setting if it has one, or else that of its lead. */
struct location report_cause_location(struct report *report, const struct cause *cause);

/* The source to show for a cause: that of its setting, or else of its lead. NULL if it has no
 * quote. */
const struct source_place *report_quoted_place(const struct cause *cause);
/* Failing that, the lead's text in its page, if that says more than its href; or "". */
struct str report_link_text(struct report *report, const struct cause *cause);

/* A fault in the theme has one cause, however many pages show it, so lists of places name it once.
 * Start with *theme_listed false for each finding. */
bool report_lists(const struct occurrence *occurrence, bool *theme_listed);

/* Whether the line of its source is known. */
bool report_has_line(const struct occurrence *occurrence);
/* In a page that does not mark its content, only a link's source can tell. */
bool report_is_from_theme(const struct occurrence *occurrence);
/* Where a link comes from if that is not plain, such as "from the theme"; or NULL. */
const char *report_origin(const struct occurrence *occurrence);
/* One line on an occurrence, with its symbol and suggestion and with nothing but visible text. */
struct str report_describe(struct report *report, const struct occurrence *occurrence);
/* "704 pages, 151,000 links: 1 error, ..." */
void report_add_summary(const struct result *result, struct buffer *out);

#endif
