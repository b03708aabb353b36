/* The user's --header rules: which of them go with a request, and keeping secret their values and
 * the signed URLs that they lead to. */
#ifndef NET_HEADERS_H
#define NET_HEADERS_H

#include "base/table.h"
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

struct secrets {
    const header_array *headers;
    struct table signed_urls; /* it lives in an arena */
};

/* A server may answer a login by redirecting to a URL whose query admits whoever has it. */
void secrets_note_redirect(struct secrets *secrets, const struct url *from, const struct url *to);

/* Text from a server, with any secret that it echoes hidden, even if it is percent-encoded. */
struct str secrets_hide(const struct secrets *secrets, struct arena *arena, struct str text);

#endif
