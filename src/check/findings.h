/* A finding is one broken target with all the places that link to it. Findings are gathered from
 * the outcomes once those are settled. For the main thread. */
#ifndef CHECK_FINDINGS_H
#define CHECK_FINDINGS_H

#include "check/outcomes.h"

/* A site may have millions of these, so they are kept small. */
struct occurrence {
    struct outcome *link;
    const struct link_file *file;
    uint32_t line; /* 0 if it has none */
    uint8_t maker; /* enum maker; set by check/makers.c */
    /* It stands in what the theme puts around the document. Every stage goes by this. It is
     * !in_content, but where check/makers.c finds that the page's own marking errs. */
    bool in_theme : 1;
    bool is_known : 1; /* the baseline or --since has it; set by compare/known.c */
    /* What the page's markup says: */
    bool in_content : 1, after_markup_error : 1, is_reference : 1;
    bool is_lone_module : 1; /* an entry of _modules/index.html, and no other page links there */
};

struct finding {
    enum kind kind;
    uint8_t severity;        /* enum severity, of its new places; set by compare/severity.c */
    bool is_off;             /* in all its places, known ones too; likewise */
    bool is_markup_error;    /* Docutils made one of its links, for an error in the source */
    bool is_in_inventory;    /* objects.inv names the target too, so Sphinx meant it to be there */
    bool is_on_current_page; /* and not only on leftovers */
    struct str target;
    const char *quote;             /* the text at a markup error, or NULL */
    const struct outcome *outcome; /* the one whose fault and status the finding goes by */
    struct {
        struct occurrence *items; /* by page and line */
        size_t count;
    } occurrences;
};

struct findings {
    struct arena arena;
    ARRAY(struct finding *) list;    /* by target and kind */
    const struct outcomes *outcomes; /* that they were gathered from */
    const struct facts *facts;
};

/* The outcomes must outlive the findings, and get no more places. The result does not depend on the
 * order in which workers found things. */
struct findings findings_gather(struct outcomes *outcomes, const struct facts *facts);

/* How many findings of one list another lacks. */
size_t findings_count_gone(const struct findings *before, const struct findings *after);

void findings_free(struct findings *findings);

#endif
