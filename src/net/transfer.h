/* One attempt at one request, as a libcurl handle.
 *
 * Every request is a GET. A HEAD would have to be repeated whenever it failed, and cannot show a
 * refresh stub or a challenge page. A body that is not needed is dropped once it proves large. */
#ifndef NET_TRANSFER_H
#define NET_TRANSFER_H

#include "base/buffer.h"
#include "net/client.h"

struct transfer {
    struct client *client;
    struct request *request;
    CURL *handle;
    struct curl_slist *headers;
    struct buffer body, location, refresh;
    struct response response;
    uint64_t quota_reset; /* of x-ratelimit-reset, or 0 */
    const char *proxy;    /* NULL for none */
    bool address_refused, socket_opened, has_length, is_compressed;
    bool dropped; /* the rest of the body, on purpose */
};

struct transfer *transfer_new(struct client *client, struct request *request);
/* Completes transfer->response from libcurl's result. */
void transfer_conclude(struct transfer *transfer, CURLcode result);
void transfer_free(struct transfer *transfer);

#endif
