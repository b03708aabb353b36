/* One host's waiting requests, and the rules for how often it is asked: when to try again, when to
 * hold back, and when to give up. It does no I/O but a name look-up, and is told the time. */
#ifndef NET_QUEUE_H
#define NET_QUEUE_H

#include "net/hosts.h"
#include "net/request.h"

/* How fast the host is asked, in seconds. After a refusal nothing is sent for a while, and then one
 * request at a time until one is answered. From then on requests are spaced out, less and less as
 * the answers keep coming. The names of a host with HOST_LIMITS_RATE share one. */
struct pace {
    const struct host *host;
    double gap; /* between requests, since the host limited its rate */
    double last_start;
    bool has_answered; /* with anything but a refusal */
    bool serves_us;    /* it has given a page or a 404, in this run or lately */
    bool is_given_up;

    /* Since the first request, or the end of the last limit: */
    double counted_from;
    unsigned answers;

    /* While the limit lasts: */
    unsigned refusals; /* those of requests that were in flight together count as one */
    double limited_since, resume_at;
    double lasts_until; /* as far as can be told */
    bool is_probing;    /* a request has been sent since the last refusal */
};

struct request_list {
    struct request *first, *last;
};

/* One with only its settings and pace is empty. */
struct queue {
    const struct net_settings *settings;
    struct request_list fresh, retries;
    unsigned active;
    struct pace *pace;
    bool has_settled;      /* any attempt */
    unsigned schemes;      /* a bit for each with which it has answered */
    unsigned misses;       /* the 404s since any other answer */
    unsigned time_outs;    /* since the last answer */
    double not_before;     /* while its name is looked up again */
    enum failure given_up; /* what all further requests get */
    struct lookup *lookup;
    unsigned lookups;
};

/* For a queue's `lookup`, which may be NULL. It does not wait for one that is pending. */
void lookup_free(struct lookup *lookup);

/* To the queue that the request names. */
void queue_add(struct request *request);
bool queue_is_empty(const struct queue *queue);

/* Removes a request that may be sent now, or gives NULL and lowers *wake to when to ask again. */
struct request *queue_take_ready(struct queue *queue, double now, double *wake);
/* Removes any request, or gives NULL. */
struct request *queue_take_any(struct queue *queue);

/* Takes note of how an attempt ended. True if the request is queued for another. An answer that
 * only means that the host limits its rate becomes FAILURE_LIMITING_HOST. */
bool queue_settle(struct request *request, struct response *response, double now);

#endif
