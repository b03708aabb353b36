/* What is asked of the network, and what comes back. */
#ifndef NET_REQUEST_H
#define NET_REQUEST_H

#include "base/table.h"
#include "base/url.h"

/* A rule of --header. */
struct header {
    struct url prefix;
    struct str name, value;
    bool is_exact;   /* it is for the URL in `prefix` alone, query included */
    bool is_for_all; /* it has no prefix, and holds no secret */
};

typedef ARRAY(struct header) header_array;

/* Of the rules for a name that apply to a URL, the one with the longest prefix; or NULL. */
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

struct net_settings {
    double timeout, max_time, max_wait, cache_age;
    double host_rate, grace; /* 0 for none */
    double max_guessed_wait; /* a lower max_wait for a host that names no time; 0 for none */
    unsigned retries, connections, host_connections;
    const char *user_agent, *cacert, *cache; /* each may be NULL */
    const struct url *site_url;              /* likewise */
    bool allow_private, quiet;
    header_array headers;
};

/* Decisions that rest on the user's patterns. */
struct net_policy {
    void *context;
    bool (*may_follow)(void *context, const struct url *url);
    bool (*is_insecure)(void *context, const struct url *url);
    bool (*accepts)(void *context, const struct url *url, int status);
};

/* How much of an answer is wanted. Each includes those before it. */
enum need {
    NEED_STATUS,
    NEED_IDS,
    NEED_BODY
};

struct request {
    struct url url;
    struct str text;                 /* url_text(url) */
    struct str post, token;          /* JSON and its bearer's token; empty for a GET */
    enum need need;                  /* may be raised while the request is under way */
    bool was_sent, has_reached_host; /* in any attempt */
    bool avoids_http2;               /* because an earlier attempt failed that way */
    bool tries_folders; /* of authorities, because their file alone did not verify the host */
    bool goes_first;    /* it carries on a link that is under way, as after a redirect */
    bool wants_image;
    bool is_guess;    /* no link names it: it is asked in the search for a dead page */
    unsigned lookups; /* how often its host had been looked up anew when it was sent */
    unsigned attempts;
    double not_before;
    struct queue *queue;  /* its host's */
    struct request *next; /* in that queue */
};

enum failure {
    FAILURE_NONE,
    FAILURE_PRIVATE, /* not contacted */
    FAILURE_BAD_URL,
    FAILURE_NO_CONVERTER,
    FAILURE_NO_SUCH_HOST,
    FAILURE_REFUSED,
    FAILURE_CERTIFICATE,
    FAILURE_UNKNOWN_ISSUER,
    FAILURE_NO_AUTHORITIES, /* none to verify a certificate with */
    FAILURE_NO_ADDRESS,     /* the look-up failed, which need not mean that there is no such host */
    FAILURE_UNREACHABLE,
    FAILURE_PROXY, /* the proxy could not be reached */
    FAILURE_PROXY_LOGIN,
    FAILURE_PROXY_CERTIFICATE,
    FAILURE_TUNNEL, /* the proxy would not or could not connect to the host */
    FAILURE_TIMEOUT,
    FAILURE_CUT_SHORT,
    FAILURE_TOO_LARGE,
    FAILURE_OTHER,
    FAILURE_SILENT_HOST,   /* not asked: its host kept timing out */
    FAILURE_LIMITING_HOST, /* not asked: its host kept turning requests away */
    FAILURE_OUT_OF_TIME,
    FAILURE_INTERRUPTED,
};

/* Its texts last only while the receiver is being called. */
struct response {
    enum failure failure;
    const char *detail; /* libcurl's words for a failure, or NULL */
    int status;         /* 0 if none came */
    struct str location, refresh, content_type, body;
    enum need met; /* NEED_BODY if the body is whole; otherwise the need for which it was cut */
    double retry_after;
    const struct host *host; /* that a header names, or NULL */
    bool is_html, sets_cookie, is_challenge;
    bool is_out_of_quota;    /* it says x-ratelimit-remaining: 0 */
    bool blames_http2;       /* for the failure */
    bool blames_authorities; /* their folders, which were left out, may have the issuer */
    bool is_accepted;        /* by --accept */
    bool end_is_unmarked;    /* a body that was cut short would look whole */
};

const char *failure_describe(enum failure failure);
/* What to say after a status's number; may be "". */
const char *status_describe(int status);
/* Whether a reader would fail too. */
bool failure_is_definite(enum failure failure);
/* Whether a failure befalls many URLs at once, through no fault of theirs. */
bool failure_is_wholesale(enum failure failure);

/* Makes a host the name to give to libcurl or a name server, or empties it and says why. */
enum failure idn_convert(struct arena *arena, struct str *host);

static inline bool status_is_success(int status)
{
    return status >= 200 && status < 300;
}

#endif
