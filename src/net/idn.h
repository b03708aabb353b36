/* International host names. Some builds of libcurl ask a name server for them as they are, and
 * others follow older rules than browsers do, so libcurl is only ever given ASCII. */
#ifndef NET_IDN_H
#define NET_IDN_H

#include "base/url.h"

/* The name to give to libcurl or a name server. It is empty if it cannot be converted. */
struct str idn_host(struct arena *arena, struct str host);
/* The URL with that name and no fragment, or NULL if it cannot be converted. */
const char *idn_url_text(struct arena *arena, const struct url *url);
/* Whether that is for want of a converter, and not because the name is invalid. */
bool idn_lacks_converter(struct str host);

#endif
