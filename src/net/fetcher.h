/* Sends requests through libcurl's multi interface, taking the hosts in turn, within the limits on
 * connections and time. One thread at a time may use it.
 *
 * The queues are ours because libcurl's will not do: its time-out counts the time spent queued, and
 * its limit for a host does not cover HTTP/2 streams. */
#ifndef NET_FETCHER_H
#define NET_FETCHER_H

#include "base/log.h"
#include "base/table.h"
#include "net/client.h"

/* The owner zeroes it, and sets the receiver, the context, the arenas, and the client's settings
 * and policy. */
struct fetcher {
    /* Receives each request's final response. It may add requests. */
    void (*receiver)(void *context, struct request *request, const struct response *response);
    void *context;
    struct arena *arena;
    struct client client;

    struct table queues; /* url_host_and_port() -> struct queue */
    struct table paces;  /* the same, or the names in a row of hosts.c -> struct pace */
    size_t turn;         /* the queue that is asked next */
    ARRAY(struct transfer *) active;
    size_t most_active, added, received;
    bool is_set_up; /* by the first wait, so that a run with nothing to fetch costs nothing */
    double deadline;
};

void fetcher_free(struct fetcher *fetcher);

/* The pace that a URL's queue has, or will start with. */
struct pace *fetcher_pace(struct fetcher *fetcher, const struct url *url);

/* The request must stay where it is until it has been received. */
void fetcher_add(struct fetcher *fetcher, struct request *request);
/* Returns when at least one more request has been received, if only as out of time or interrupted.
 * False if none was under way. */
bool fetcher_wait(struct fetcher *fetcher, struct progress *progress);

#endif
