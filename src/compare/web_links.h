/* The external links of an earlier build, which --since does not fetch again. A link is known by
 * the address at which it comes to the web, after any stubs and rules. For the main thread. */
#ifndef COMPARE_WEB_LINKS_H
#define COMPARE_WEB_LINKS_H

#include "check/outcomes.h"

/* Gives a snapshot's `web_links`, from an offline check that has kept the unchecked links. */
struct table web_links_list(const struct outcomes *outcomes, struct checker *checker,
                            struct arena *arena);

/* Before the outcomes are settled: skips those whose links are in the earlier build's table. */
void web_links_skip(const struct table *old, struct outcomes *outcomes, struct checker *checker);

#endif
