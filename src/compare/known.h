/* Decides which occurrences are old faults, for --since and the baseline alike.
 *
 * A fault is a kind and a target, in the content or the theme of a page. An occurrence is known if
 * its page, or a page that it continues, had that fault. Only a page with no past in its folder
 * takes over the faults that the theme had on any page. For the main thread. */
#ifndef COMPARE_KNOWN_H
#define COMPARE_KNOWN_H

#include "compare/baseline.h"
#include "compare/snapshot.h"

/* Before the outcomes are settled: skips the external links that no page has gained. */
void known_skip_web_links(const struct snapshot *old, struct outcomes *outcomes,
                          struct checker *checker);

/* Sets `is_known` of the old occurrences. */
void known_mark(const struct snapshot *old, struct findings *findings, struct checker *checker);

/* The same for a baseline. It marks the entries that cover an occurrence as found. */
void known_mark_baseline(struct baseline *baseline, struct findings *findings,
                         struct checker *checker);

#endif
