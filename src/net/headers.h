/* The user's --header rules: which of them go with a request, and keeping their values secret. */
#ifndef NET_HEADERS_H
#define NET_HEADERS_H

#include "base/array.h"
#include "base/url.h"

struct header {
    struct url prefix;
    struct str name, value;
    bool is_exact;   /* it is for the URL in `prefix` alone, query included */
    bool is_for_all; /* it has no prefix, and holds no secret */
};

typedef ARRAY(struct header) header_array;

/* Of the rules for a header's name that apply to a URL, the one with the longest prefix, or NULL.
 */
const struct header *headers_choose(const header_array *headers, struct str name,
                                    const struct url *url);

/* Whether a request for the URL carries a header that may hold a secret. */
bool headers_send_secret(const header_array *headers, const struct url *url);

/* Text from a server, with any secret that it echoes hidden, however often it is percent-encoded.
 */
struct str headers_hide_secrets(const header_array *headers, struct arena *arena, struct str text);

#endif
