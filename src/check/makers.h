/* Finds out who wrote each broken link. For the main thread. */
#ifndef CHECK_MAKERS_H
#define CHECK_MAKERS_H

#include "check/findings.h"
#include "sphinx/build.h"

/* Sets each occurrence's `maker` and `in_theme`, and quotes markup errors. It reads again those
 * pages that have a broken link in their content. */
void makers_find(struct findings *findings, struct checker *checker);

/* Whether a link is an entry of _modules/index.html, and the only link, to a module that viewcode
 * wrote no page for, such as a compiled one. Suggestions must have been made. */
static inline bool maker_lists_module_without_page(const struct occurrence *occurrence)
{
    return occurrence->is_lone_module && !outcome_has_certain_fix(occurrence->link);
}

/* With :noindex:, an object's definition has its [source] link but no id, so the [docs] link in
 * that source has nothing to lead back to. */
bool maker_links_back_to_no_id(struct tree *tree, const struct occurrence *lead);

#endif
