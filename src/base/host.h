/* The host of a URL, as the URL standard reads it. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include "base/arena.h"

/* Gives the one spelling of a host: a name in lower case, dotted-decimal IPv4 (also for 0x7f.1),
 * or IPv6 in brackets. Names outside ASCII stay in UTF-8. False if it is no host. */
bool host_parse(struct arena *arena, struct str text, struct str *host);

/* Whether a host is `domain` or lies under it. A final dot makes no difference. */
bool host_is_within(struct str host, struct str domain);
/* The same for any of a space-separated list of domains. */
bool host_is_within_any(struct str host, const char *domains);

#endif
