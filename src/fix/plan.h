/* The edits while they are planned. An edit changes one written link, and belongs to a set that is
 * made whole or not at all. For the main thread. */
#ifndef FIX_PLAN_H
#define FIX_PLAN_H

#include "check/findings.h"
#include "trace/place.h"
#include "trace/tracer.h"

/* Lines end at LF, as they do for git, and include it. An empty `new` removes the line. */
struct diff_line {
    struct str old, new;
};

typedef ARRAY(struct diff_line) diff_lines;

/* A source file as it is now, and as its edits leave it. */
struct planned_file {
    struct str real_path;
    struct source_file *source; /* NULL if it cannot be read */
    const char *refusal;        /* of all its edits; or NULL */
    bool may_be_formatted;      /* Python may put values into its strings with '%' */
    struct table edits;         /* a link's index and offset -> struct edit */
    size_t budget;              /* how often it may still be read to prove edits */
    struct planned_file *tied;  /* leads to the file that stands for its group; NULL in that one */
    struct {
        diff_lines lines;    /* in UTF-8, without a byte order mark */
        bool lines_are_tied; /* some changed lines are right only together */
        size_t link_count;
    } result;
    struct str path;   /* from the working folder; set only if it has a result */
    bool has_products; /* it is a catalog whose .pot or .mo file git tracks */
};

/* What the text around a set's links asks of their new address. */
struct needs {
    bool in_quotes, in_comment, in_parentheses, in_rst;
    bool has_source; /* one of them is in no catalog */
    char delimiter;
};

struct edit {
    struct planned_file *file;
    const struct source_link *link;
    struct str markup;  /* the bytes to replace, if the link is a block of prose */
    size_t number;      /* in the order in which edits were made */
    bool is_translated; /* its set has both its paragraph and the msgid of that */
    bool was_searched;  /* for the edits that must change with it */
    struct edit *tied;  /* leads to the edit that stands for the set; NULL in that one */

    /* In the edit that stands for a set: */
    struct str old_href, new_href; /* empty if no finding asks for it */
    const char *refusal;
    struct needs needs;
    bool is_of_prefix; /* the hrefs are how a setting's address starts */
    bool has_partners;

    /* Set by spell.c, and the last one by proof.c: */
    struct str value;       /* that the link is to have */
    struct str text;        /* that stands for it in the file */
    struct str caption;     /* for the link's text, if that repeats the address */
    bool is_wrapped;        /* the text puts link markup around the address */
    struct str new_message; /* of its block */
};

typedef ARRAY(struct edit *) edit_array;

/* An occurrence that has a certain fix, and what became of it. */
struct wanted_fix {
    const struct occurrence *occurrence;
    const struct source_place *place; /* NULL if it has none */
    struct edit *edit;                /* NULL if it was refused before one was made */
    const char *refusal;
};

/* A paragraph, and the msgid that must go on matching it. */
struct translated {
    struct edit *source, *msgid;
};

struct plan {
    const struct findings *findings;
    struct checker *checker;
    const struct source_settings *settings;
    struct tracer *tracer;
    struct table files;    /* a real path -> struct planned_file */
    struct table by_path;  /* the same, by any other path that was asked for */
    struct table projects; /* a folder -> struct project_files, for files outside the tracer's */
    ARRAY(struct wanted_fix) fixes;
    edit_array edits;
    ARRAY(struct translated) translated;
    struct arena arena;
};

/* The edit of the link at a span, which is made if it is new. If the file is not as it was when the
 * span was taken, the edit is refused and has no link. */
struct edit *plan_edit(struct plan *plan, struct str path, struct link_span span);
struct edit *plan_edit_use(struct plan *plan, const struct use *use);
/* The project that holds a file, or NULL. */
struct project_files *plan_project(struct plan *plan, const struct planned_file *file);

/* The edit that stands for the set. */
struct edit *edit_set(struct edit *edit);
void edit_tie(struct edit *a, struct edit *b);
/* Each of these is for the edit's whole set. The first reason is kept. */
void edit_ask(struct edit *edit, struct str old_href, struct str new_href);
void edit_refuse(struct edit *edit, const char *reason);

static inline bool edit_is_live(struct edit *edit)
{
    return edit_set(edit)->new_href.size && !edit_set(edit)->refusal;
}

/* In sets.c: ties each edit to all that must change with it. */
void sets_tie(struct plan *plan);
/* Whether a block's text is the msgid, or one is a part of the other. */
bool sets_is_translated_by(struct str message, struct str msgid);

/* In other_pages.c, which guards the links that work: */
/* Refuses to edit a relative link that another page shows too, and that works there. */
void other_pages_guard(struct plan *plan);
/* Why a relative link must stay for those who read its file in the repository; or NULL. */
const char *other_pages_in_repository(struct plan *plan, const struct edit *edit);
/* Whether a setting makes a link in any page whose href is not in the set `moved`. */
bool other_pages_use(struct plan *plan, const struct source_place *setting, struct str prefix,
                     const struct table *moved);

/* Puts `new` in the place of `old`, which is a view of the file's text. */
struct change {
    struct str old, new;
};

typedef ARRAY(struct change) change_array;

/* In layout.c: turns edits into changes, in the order of the text. They include the padding and the
 * longer rules that keep reStructuredText's tables and titles in shape. The caller frees the array.
 */
change_array layout_changes(struct arena *arena, const struct source_file *file,
                            const edit_array *edits);

/* In spell.c, which works out what to write so that only the address changes: */
/* Adds what the text around an edit asks of an address to its set's needs. Call it for each member
 * first, so that all of them get the same address. */
void spell_note_needs(struct edit *edit);
/* Sets the edit's value and text. Gives NULL, or why it cannot be done. */
const char *spell_edit(struct arena *arena, struct edit *edit);

/* The links of a piece of inline markup by itself. The caller frees them. */
struct source_links spell_read(struct str text, bool in_rst);

/* In proof.c: reads the text that a file's edits give. It must have the same blocks and links as
 * the old one, with only the wanted addresses changed. Sets that fail this are refused, and the
 * rest make the file's result. A refusal may concern other files, which must then be proved again.
 * It does nothing, and gives false, if the file's edits are those that it proved last. */
bool proof_make(struct arena *arena, struct planned_file *file);

#endif
