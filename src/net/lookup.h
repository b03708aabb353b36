/* Finds out why a host's name did not resolve. libcurl gives one error both for "there is no such
 * host", which is a dead link, and for "no name server answered", which proves nothing. */
#ifndef NET_LOOKUP_H
#define NET_LOOKUP_H

#include "base/str.h"

enum lookup_result {
    LOOKUP_PENDING,
    LOOKUP_FOUND,
    LOOKUP_NO_SUCH_HOST,
    LOOKUP_NO_ANSWER
};

struct lookup;

/* Looks the name up on a thread of its own. */
struct lookup *lookup_start(struct str host);
enum lookup_result lookup_poll(const struct lookup *lookup);
/* Does not wait for one that is pending. */
void lookup_free(struct lookup *lookup);

#endif
