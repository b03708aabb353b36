/* What particular hosts, and the walls in front of them, are known to do. Pure functions. */
#ifndef NET_HOSTS_H
#define NET_HOSTS_H

#include "base/str.h"

enum host_trait {
    HOST_HAS_CODE = 1 << 0,              /* its paths start with /owner/repository */
    HOST_HAS_PROJECT_SITES = 1 << 1,     /* /project/ is the front page of a site of its own */
    HOST_SIGNS_IN = 1 << 2,              /* all its pages ask for a login */
    HOST_WAS_SOLD = 1 << 3,              /* and then served malware */
    HOST_LIMITS_RATE = 1 << 4,           /* for all its names together; a limit passes */
    HOST_LIMITS_WITH_CHALLENGE = 1 << 5, /* its 429 comes with a challenge page */
    HOST_LIMITS_WITH_404 = 1 << 6,       /* during a limit, pages that exist may be 404 */
};

struct host {
    /* "a.org" is that name, with or without "www."; ".a.org" is also any under it; and "a." is any
     * that starts so. */
    const char *names;
    unsigned traits;
    const char *forms;  /* the paths in a repository that edit or add something, with a login */
    double rate;        /* the requests a second that it allows, or 0 */
    const char *header; /* that its answers have, also under a customer's domain; or NULL */
};

/* An unknown host gets a row with no traits. */
const struct host *hosts_find(struct str name);
/* NULL if the header is no host's. */
const struct host *hosts_find_by_header(struct str name);

static inline bool host_has(struct str name, enum host_trait trait)
{
    return hosts_find(name)->traits & trait;
}

enum wall_sign {
    WALL_IN_HEADER_NAME, /* of a header that says "challenge" or "captcha" */
    WALL_IN_LOCATION,
    WALL_IN_PAGE,
};

/* Whether that part of an answer shows a wall against robots, whatever the status. */
bool hosts_see_wall(enum wall_sign where, struct str text);

#endif
