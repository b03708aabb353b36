#include "net/queue.h"

static const double first_back_off = 0.5, longest_back_off = 8;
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

struct queue queue_new(const struct net_settings *settings, struct str host)
{
    return (struct queue){.settings = settings,
                          .host = host,
                          .pace = pace_new(settings->host_rate, settings->max_wait)};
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
    bool is_last = ++queue->lookups > queue->settings->retries;
    /* A name server that is starting up may deny a name, so it is asked a second time. */
    if (result == LOOKUP_NO_SUCH_HOST && (is_last || queue->lookups > 1))
        queue->given_up = FAILURE_NO_SUCH_HOST;
    else if (is_last)
        queue->given_up = FAILURE_NO_ADDRESS;
    else
        hold_back(queue, now + back_off(queue->lookups));
}

static unsigned most_in_flight(const struct queue *queue)
{
    /* Requests that wait for the first connection would all arrive at once when it is made. */
    bool must_connect_first = queue->settings->host_rate > 0 && !queue->has_settled;
    return queue->pace.refusals || must_connect_first ? 1 : queue->settings->host_connections;
}

struct request *queue_take_ready(struct queue *queue, double now, double *wake)
{
    if (queue->lookup)
        poll_lookup(queue, now);
    if (queue->given_up || queue_is_empty(queue) || queue->active >= most_in_flight(queue))
        return NULL;
    const struct request *retry = queue->retries.first;
    double due = pace_next_start(&queue->pace);
    if (due < queue->not_before)
        due = queue->not_before;
    if (!queue->fresh.first && due < retry->not_before)
        due = retry->not_before;
    if (due > now) {
        *wake = due < *wake ? due : *wake;
        return NULL;
    }
    pace_note_start(&queue->pace, now);
    /* A retry goes first: its success shows soonest that the host is well. */
    struct request *request =
        list_take(retry && retry->not_before <= now ? &queue->retries : &queue->fresh);
    request->was_sent = true;
    request->lookups = queue->lookups;
    return request;
}

static bool may_pass(const struct response *response)
{
    switch (response->failure) {
    case FAILURE_NONE:
        return !response->is_accepted && !response->is_challenge &&
               (response->status == 408 || response->status == 425 ||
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

/* Some hosts, GitHub among them, limit the rate with a 403 that says when to come back. */
static bool asks_to_wait(const struct response *response)
{
    if (response->failure || response->is_accepted || response->is_challenge)
        return false;
    return response->status == 429 || (response->status == 403 && response->is_out_of_quota) ||
           (response->retry_after > 0 && (response->status == 403 || may_pass(response)));
}

static bool settle_refusal(struct queue *queue, struct request *request, double retry_after,
                           double now)
{
    if (!pace_note_refusal(&queue->pace, retry_after, now))
        queue->given_up = FAILURE_LIMITING_HOST;
    /* Waiting for a host that has been answering uses up no retries. */
    if (queue->given_up ||
        (!queue->pace.has_answered && ++request->attempts > queue->settings->retries))
        return false;
    /* Another URL is tried next, in case it is only this one that is refused. */
    list_add(&queue->fresh, request);
    return true;
}

/* Three rounds of requests in a row, all in vain. */
static void count_time_out(struct queue *queue)
{
    unsigned at_once = queue->settings->host_connections;
    if (++queue->time_outs >= 3 * (at_once > 2 ? at_once : 2))
        queue->given_up = FAILURE_SILENT_HOST;
}

bool queue_settle(struct queue *queue, struct request *request, const struct response *response,
                  double now)
{
    if (response->failure == FAILURE_NO_ADDRESS) {
        /* Requests that were sent together use up one retry, however far apart they fail. */
        if (!queue->lookup && !queue->given_up && request->lookups == queue->lookups)
            queue->lookup = lookup_start(request->url.host);
        list_add(&queue->fresh, request);
        return true;
    }
    queue->has_settled = true;
    /* Browsers fall back on HTTP/1.1 too, so this counts as no retry. */
    if (response->blames_http2 && !request->avoids_http2 && !queue->given_up) {
        request->avoids_http2 = true;
        list_add(&queue->retries, request);
        return true;
    }
    if (response->status && response->failure != FAILURE_TIMEOUT)
        queue->time_outs = 0;
    if (asks_to_wait(response))
        return settle_refusal(queue, request, response->retry_after, now);
    if (response->status)
        pace_note_answer(&queue->pace, now);
    if (response->failure == FAILURE_TIMEOUT)
        count_time_out(queue);
    if (!may_pass(response) || queue->given_up || ++request->attempts > queue->settings->retries)
        return false;
    request->not_before = now + back_off(request->attempts);
    list_add(&queue->retries, request);
    return true;
}
