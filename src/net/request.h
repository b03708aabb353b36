/* What is asked of the network, and what comes back. */
#ifndef NET_REQUEST_H
#define NET_REQUEST_H

#include "net/headers.h"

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

static inline bool status_is_success(int status)
{
    return status >= 200 && status < 300;
}

#endif
