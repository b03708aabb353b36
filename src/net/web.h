/* URLs in, answers out. Each URL is fetched once, however many links and redirects lead to it.
 *
 * Callers ask first and read later: web_get() gives NULL for what is not known yet, web_fetch()
 * gets all that was asked for, and then they ask again. Any thread may ask. Only the main thread
 * may fetch, while no other is asking. */
#ifndef NET_WEB_H
#define NET_WEB_H

#include "base/progress.h"
#include "net/resource.h"

enum {
    REDIRECT_LIMIT = 20
};

struct web;

/* The settings must outlive it. */
struct web *web_new(const struct net_settings *settings, struct net_policy policy,
                    enum parser_mode mode);
void web_free(struct web *web);

/* Gives false if the answer is still to be fetched. `depth` is the redirects that led here. */
bool web_get(struct web *web, const struct url *url, enum need need, unsigned depth,
             struct answer *answer);
/* The same for the whole of a file, at the end of any redirects. */
bool web_get_file(struct web *web, const struct url *url, struct answer *answer);
/* Asks for a URL anew if its answer came from the cache. True if so, or if it is pending anyway. */
bool web_distrust(struct web *web, const struct url *url);

/* Fetches what was asked for, and where that redirects. False if there was nothing to fetch. */
bool web_fetch(struct web *web, struct progress *progress);

/* Whether the requests so far show that the machine has no network at all. */
bool web_is_down(const struct web *web);

/* Text from a server, with any --header value that it echoes hidden. */
struct str web_hide_secrets(const struct web *web, struct arena *arena, struct str text);

#endif
