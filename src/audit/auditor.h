/* What the checks in this folder share, and their entry points.
 * An auditor belongs to one thread, and so do its outcomes. */
#ifndef AUDIT_AUDITOR_H
#define AUDIT_AUDITOR_H

#include "check/outcomes.h"
#include "site/page_reader.h"
#include "sphinx/build.h"

struct auditor {
    struct checker *checker;
    const struct table *unchanged; /* see audit_site() */
    struct outcomes *outcomes;
    struct tree *tree;
    struct page_reader *reader; /* only for the checks of what the pages say */
    struct arena scratch;
};

/* An address that is not among the links of a page. */
struct stated_link {
    struct str href;
    enum ref_role role;
    const struct node *base; /* the file or folder that it is resolved against */
    struct node *file;       /* where it stands */
    uint32_t line;
};

/* Resolves and judges it in the files, in the scratch arena, which is reset first. */
struct verdict auditor_judge(struct auditor *auditor, const struct stated_link *link,
                             struct target *target);
/* Counts it, and adds its outcome if it is not good. */
void auditor_record(struct auditor *auditor, const struct stated_link *link,
                    const struct target *target, const struct verdict *verdict);

/* Both of those. */
static inline struct verdict auditor_check(struct auditor *auditor, const struct stated_link *link,
                                           struct target *target)
{
    struct verdict verdict = auditor_judge(auditor, link, target);
    auditor_record(auditor, link, target, &verdict);
    return verdict;
}

/* Notes that the addresses in a file that is no page are checked by this run. */
static inline void auditor_note_read(struct auditor *auditor, const struct node *file)
{
    table_add(&auditor->outcomes->audited, file->path, NULL);
}

/* Adds a fault that stands in a file of the tree. */
struct outcome *auditor_blame(struct auditor *auditor, struct node *file, struct other_fault found);
/* Adds a fault of a file itself, which names the finding. NULL means that it was not judged. */
void auditor_blame_file(struct auditor *auditor, const struct fault *fault, struct node *file,
                        uint32_t line, struct str detail);

void audit_error_pages(struct auditor *auditor);
void audit_host_rules(struct auditor *auditor);
void audit_link_text(struct auditor *auditor);
void audit_search(struct auditor *auditor, struct build *build);
void audit_sitemap(struct auditor *auditor, const struct build *build);
void audit_switchers(struct auditor *auditor);

#endif
