/* Tells trouble on this side, such as a lost network or a proxy that lets nothing through, from the
 * trouble of single hosts. That shows only in all the answers together. */
#ifndef NET_OUTAGE_H
#define NET_OUTAGE_H

#include "net/resource.h"

struct outage {
    enum failure cause; /* what kept some or all links from being checked, or FAILURE_NONE */
    size_t suspects;    /* the hosts whose failure an answer from further hosts might explain */
    bool is_total;      /* no host was reached */
    bool is_news;       /* an answer's `is_ours` has changed */
};

/* Sets `is_ours` in the answers of `resources`. The witnesses are only evidence. With
 * `doubts_refusals`, it is an outage too if every one of several hosts refuses the connection, as
 * behind some firewalls. */
struct outage outage_find(const struct table *resources, const struct table *witnesses,
                          bool doubts_refusals);

/* For an outage that has a cause. */
const char *outage_describe(const struct outage *outage);

#endif
