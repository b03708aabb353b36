/* International host names. Some builds of libcurl cannot convert them to ASCII, so it is done
 * here, where the system has a converter. */
#ifndef NET_IDN_H
#define NET_IDN_H

#include "base/url.h"

/* The name to give to libcurl or a name server. It is empty if the name is not a valid one. */
struct str idn_host(struct arena *arena, struct str host);
/* The URL with that name and no fragment, or NULL if the name is not a valid one. */
const char *idn_url_text(struct arena *arena, const struct url *url);
/* Whether a name needs converting, and the system has nothing to do that with. */
bool idn_lacks_converter(struct str host);

#endif
