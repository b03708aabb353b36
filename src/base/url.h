/* URLs as the WHATWG URL standard resolves them, for http and https. Other schemes are only
 * recognised. A URL's parts live in the arena given, in its base or in the text that was parsed. */
#ifndef BASE_URL_H
#define BASE_URL_H

#include "base/arena.h"

enum {
    URL_SIZE_LIMIT = 64 * 1024
};

enum url_scheme {
    URL_LOCAL, /* a path in a tree whose address is not known */
    URL_HTTP,
    URL_HTTPS,
    URL_FILE,
    URL_OTHER,
};

struct url {
    enum url_scheme scheme;
    unsigned port;       /* 0 for the scheme's own */
    struct str userinfo; /* with its '@' */
    struct str host;
    struct str path;     /* encoded; starts with '/' */
    struct str query;    /* encoded; with its '?' */
    struct str fragment; /* as written; without its '#' */
    bool has_fragment;
    bool absolute; /* the text named its own scheme and host */

    /* A browser stops ".." at the root. With URL_LOCAL the root may not be the server's. */
    bool rooted;     /* the path was given from the server's root */
    unsigned climbs; /* how often ".." went above the tree's root */
};

/* Resolves `text` against `base`, which may be NULL. False if it is not a URL. */
bool url_parse(struct arena *arena, const struct url *base, struct str text, struct url *url);
/* Parses a URL that must be absolute, and http or https. */
bool url_parse_web(struct arena *arena, struct str text, struct url *url);

static inline bool url_is_web(const struct url *url)
{
    return url->scheme == URL_HTTP || url->scheme == URL_HTTPS;
}

/* The fragment, less any text directive. */
static inline struct str url_anchor(const struct url *url)
{
    return str_head(url->fragment, str_find(url->fragment, ":~:"));
}

/* The URL without its fragment. It ends in a NUL. */
struct str url_text(struct arena *arena, const struct url *url);
/* "a.org:8080", or "a.org" with the scheme's own port. */
struct str url_host_and_port(struct arena *arena, const struct url *url);
bool url_same_origin(const struct url *a, const struct url *b);
/* Apart from user, password and fragment. */
bool url_equal(const struct url *a, const struct url *b);

/* Whether `url` is `prefix` or lies below it, taking the prefix's path as whole segments.
 * If so, *rest is the remaining path, with no slash in front. */
bool url_is_under(const struct url *url, const struct url *prefix, struct str *rest);

/* A link as a browser first tidies it: without the space around it, tabs or line breaks. */
struct str url_tidy(struct arena *arena, struct str text);
/* Moves all the parts into an arena. */
void url_keep(struct arena *arena, struct url *url);

/* Gives the one spelling of a host: a name in lower case, dotted-decimal IPv4 (also for 0x7f.1),
 * or IPv6 in brackets. Names outside ASCII stay in UTF-8. False if it is no host. */
bool host_parse(struct arena *arena, struct str text, struct str *host);

/* Whether a host is `domain` or lies under it. A final dot makes no difference. */
bool host_is_within(struct str host, struct str domain);

/* Keeps a password, which is all that stands before the host's '@', out of what is shown or stored,
 * however the link is spelled and whether or not it is a valid URL. A link that has none is
 * returned itself. */
struct str password_hide(struct arena *arena, struct str link);
/* The same for running text, in which URLs are known by their "://". */
struct str password_hide_in_text(struct arena *arena, struct str text);
/* Whether a link has a password, in the clear or already hidden. */
bool password_is_in(struct str link);

#endif
