/* The checks of what Sphinx writes besides links: its inventory, leftover pages, markup and
 * references that did not become links, and the files that are for hosts and scripts. For the main
 * thread. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "check/outcomes.h"

/* `unchanged` is a set of addresses that are not to be fetched, or NULL. */
void audit_site(struct checker *checker, const struct table *unchanged, struct outcomes *outcomes);

/* Whether a document in `source_folder` differs from its copy in the tree's own _sources. It logs
 * the first. */
bool audit_is_out_of_date(struct checker *checker, const char *source_folder);

/* Says what was not checked for want of --site-url, or because only the host can tell. */
void audit_log_notes(const struct checker *checker, const struct outcomes *outcomes);

/* Faults that later stages find too, group or give a remedy for. */
extern const struct fault fault_search_damaged, fault_search_lacks_page, fault_search_lacks_jquery,
    fault_search_lacks_language, fault_search_lacks_root, fault_switcher_lacks_slash,
    fault_unresolved_reference;

#endif
