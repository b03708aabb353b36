/* What the host's redirect rules make of a route that stands in the checked tree. */
#ifndef CHECK_HOSTED_H
#define CHECK_HOSTED_H

#include "check/route.h"

/* True if a rule sends the reader on to `next`. Otherwise the verdict is given, or is still
 * LINK_GOOD because no rule applies. */
bool hosted_visit(struct route *route, struct next_hop *next);

/* Whether the host itself serves a target, as Read the Docs does /_/downloads/. */
bool hosted_is_hosts_own(const struct site *site, const struct target *target);

#endif
