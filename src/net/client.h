/* Turns a request and the user's settings into a libcurl handle, and its result into a response. */
#ifndef NET_CLIENT_H
#define NET_CLIENT_H

#include "base/buffer.h"
#include "net/request.h"

#include <curl/curl.h>

/* clang-format off */
#define LIBCURL_FUNCTIONS(each) \
    each(global_init) each(global_cleanup) each(version_info) \
    each(slist_append) each(slist_free_all) \
    each(share_init) each(share_setopt) each(share_cleanup) \
    each(easy_init) each(easy_setopt) each(easy_getinfo) each(easy_strerror) each(easy_cleanup) \
    each(multi_init) each(multi_setopt) each(multi_add_handle) each(multi_remove_handle) \
    each(multi_perform) each(multi_poll) each(multi_info_read) each(multi_cleanup)
/* clang-format on */

/* libcurl, loaded when the first request is due. With the thirty libraries that it brings along, it
 * takes longer to load than a small site takes to check, and an offline run should not pay for
 * that. `configure --enable-linked-curl` links it in the ordinary way instead.
 * Each member is the function of that name with "curl_" in front. */
struct libcurl {
#define LIBCURL_MEMBER(name) __typeof__(curl_##name) *(name);
    LIBCURL_FUNCTIONS(LIBCURL_MEMBER)
};

/* With OpenSSL, libcurl falls back on its own path for a file that is not given. So there is one,
 * unless there is a problem. Windows has no use for folders. */
struct authorities {
    const char *file;
    const char *folders; /* with colons between them; or NULL */
    bool uses_store;     /* the system's */
    const char *problem; /* why no certificate can be verified, or NULL */
};

/* In authorities.c, which gives the order of the search. `cacert` may be NULL. */
struct authorities authorities_find(struct arena *arena, const char *cacert);

/* What all transfers share. */
struct client {
    const struct net_settings *settings;
    const struct net_policy *policy;
    struct libcurl curl;
    const char *user_agent;
    struct authorities authorities;
    bool gives_folders; /* of authorities, with every request */
    CURLM *multi;       /* NULL until libcurl is loaded */
    CURLSH *share;      /* cookies and TLS sessions */
    size_t buffered;    /* bytes of all bodies in flight */
};

/* For a client that has its settings and policy. It logs why it failed. */
bool client_start(struct client *client, struct arena *arena);
void client_free(struct client *client);

/* Whether a URL cannot be requested for want of certificate authorities. */
bool client_lacks_authorities(const struct client *client, const struct url *url);

/* One attempt at one request. A page is asked for with GET. A HEAD would have to be repeated
 * whenever it failed, and cannot show a refresh stub or a challenge page. A body that is not needed
 * is dropped once it proves large. */
struct transfer {
    struct client *client;
    struct request *request;
    CURL *handle;
    struct curl_slist *headers;
    struct buffer body;
    struct arena arena; /* of the response's other texts */
    struct response response;
    uint64_t quota_reset;      /* of x-ratelimit-reset, or 0 */
    enum failure name_failure; /* why the host has no name in ASCII */
    const char *proxy;         /* NULL for none */
    bool address_refused, socket_opened, has_length, is_compressed, has_folders;
    bool dropped; /* the rest of the body, on purpose */
};

struct transfer *transfer_start(struct client *client, struct request *request);
/* Completes transfer->response from libcurl's result. */
void transfer_conclude(struct transfer *transfer, CURLcode result);
void transfer_free(struct transfer *transfer);

#endif
