#include "net/queue.h"

static const double first_back_off = 0.5, longest_back_off = 8, longest_retry_after = 30;
static const double lookup_interval = 0.01;

static void list_add(struct request_list *list, struct request *request)
{
    request->next = NULL;
    *(list->first ? &list->last->next : &list->first) = request;
    list->last = request;
}

static struct request *list_take(struct request_list *list)
{
    struct request *request = list->first;
    if (request)
        list->first = request->next;
    return request;
}

void queue_add(struct queue *queue, struct request *request)
{
    request->attempts = 0;
    list_add(&queue->fresh, request);
}

bool queue_is_empty(const struct queue *queue)
{
    return !queue->fresh.first && !queue->retries.first;
}

struct request *queue_take_any(struct queue *queue)
{
    return list_take(queue->retries.first ? &queue->retries : &queue->fresh);
}

static double back_off(unsigned attempts)
{
    double wait = first_back_off;
    while (attempts-- > 1 && wait < longest_back_off)
        wait *= 2;
    return wait;
}

static void hold_back(struct queue *queue, double until)
{
    if (until > queue->not_before)
        queue->not_before = until;
}

static void poll_lookup(struct queue *queue, double now)
{
    enum lookup_result result = lookup_poll(queue->lookup);
    if (result == LOOKUP_PENDING) {
        hold_back(queue, now + lookup_interval);
        return;
    }
    lookup_free(queue->lookup);
    queue->lookup = NULL;
    if (result == LOOKUP_NO_SUCH_HOST)
        queue->given_up = FAILURE_NO_SUCH_HOST;
    else if (++queue->lookups > queue->settings->retries)
        queue->given_up = FAILURE_NO_ADDRESS;
    else
        hold_back(queue, now + back_off(queue->lookups));
}

struct request *queue_take_ready(struct queue *queue, double now, double *wake)
{
    if (queue->lookup)
        poll_lookup(queue, now);
    if (queue->given_up || queue_is_empty(queue) ||
        queue->active >= queue->settings->host_connections)
        return NULL;
    double due = queue->not_before;
    if (due <= now) {
        /* A retry goes first: its success shows soonest that the host is well. */
        const struct request *retry = queue->retries.first;
        if (retry && retry->not_before <= now)
            return list_take(&queue->retries);
        if (!retry || queue->fresh.first)
            return list_take(&queue->fresh);
        due = retry->not_before;
    }
    *wake = due < *wake ? due : *wake;
    return NULL;
}

static bool may_pass(const struct response *response)
{
    switch (response->failure) {
    case FAILURE_NONE:
        return !response->is_accepted && !response->is_challenge &&
               (response->status == 408 || response->status == 425 || response->status == 429 ||
                (response->status >= 500 && response->status < 600 && response->status != 501));
    case FAILURE_REFUSED:
    case FAILURE_UNREACHABLE:
    case FAILURE_PROXY:
    case FAILURE_TUNNEL:
    case FAILURE_TIMEOUT:
    case FAILURE_CUT_SHORT:
    case FAILURE_OTHER:
        return true;
    default:
        return false;
    }
}

/* Three rounds of requests in a row, all in vain. */
static void count_strike(struct queue *queue, enum failure verdict)
{
    unsigned at_once = queue->settings->host_connections;
    if (++queue->strikes >= 3 * (at_once > 2 ? at_once : 2))
        queue->given_up = verdict;
}

bool queue_settle(struct queue *queue, struct request *request, const struct response *response,
                  double now)
{
    if (response->failure == FAILURE_NO_ADDRESS) {
        if (!queue->lookup && !queue->given_up)
            queue->lookup = lookup_start(request->url.host);
        list_add(&queue->fresh, request);
        return true;
    }
    double wait = back_off(++request->attempts);
    bool retry = may_pass(response);
    if (response->failure == FAILURE_TIMEOUT) {
        count_strike(queue, FAILURE_SILENT_HOST);
    } else if (retry && (response->status == 429 || response->retry_after > 0)) {
        count_strike(queue, FAILURE_LIMITING_HOST);
        if (response->retry_after > longest_retry_after)
            queue->given_up = FAILURE_LIMITING_HOST;
        else if (response->retry_after > 0)
            wait = response->retry_after;
        hold_back(queue, now + wait);
    } else if (response->status) {
        queue->strikes = 0;
    }
    if (!retry || queue->given_up || request->attempts > queue->settings->retries)
        return false;
    request->not_before = now + wait;
    list_add(&queue->retries, request);
    return true;
}
