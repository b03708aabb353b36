/* International host names. Some builds of libcurl ask a name server for them as they are, and
 * others follow older rules than browsers do, so libcurl is only ever given ASCII. */
#ifndef NET_IDN_H
#define NET_IDN_H

#include "net/request.h"

/* Makes a host the name to give to libcurl or a name server, or empties it and says why. */
enum failure idn_convert(struct arena *arena, struct str *host);

#endif
