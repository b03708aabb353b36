/* Which addresses and names are not to be contacted. These are pure functions. Hosts are in the
 * form that host_parse() gives. */
#ifndef NET_ADDRESS_H
#define NET_ADDRESS_H

#include "base/str.h"

struct sockaddr;

/* Loopback, private, link-local, and every other address that is not a public unicast one. */
bool address_is_private(const struct sockaddr *address);
/* An address of that kind, or a name that can only mean one, such as localhost. */
bool address_host_is_private(struct str host);
/* A name that is reserved for examples and tests. */
bool address_host_is_example(struct str host);

/* Whether a host is an address within a network such as "10.0.0.0/8" or "::1". */
bool address_host_is_in_network(struct str host, struct str network);

#endif
