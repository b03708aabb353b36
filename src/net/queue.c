#include "net/queue.h"

#include "platform/platform.h"
#include "platform/sockets.h"

#include <pthread.h>
#include <stdatomic.h>

static const double first_wait = 0.5, longest_back_off = 8, longest_guessed_wait = 15;
/* For a host that has only ever refused, all further waits must fit into this time. */
static const double short_patience = 5;
static const double longest_first_gap = 1, longest_gap = 2, gap_decay = 0.98;
/* Requests do not arrive quite as evenly as they leave. */
static const double rate_margin = 1.05;
/* GitHub's docs name this as the least wait for a limit that names none. */
static const double usual_limit = 60;
static const double lookup_interval = 0.01;

struct lookup {
    atomic_int failure; /* FAILURE_NONE while it is pending */
    atomic_int owners;  /* the thread and the caller; the last one frees it */
    char host[];
};

void lookup_free(struct lookup *lookup)
{
    if (lookup && atomic_fetch_sub(&lookup->owners, 1) == 1)
        free(lookup);
}

static void *look_up(void *argument)
{
    struct lookup *lookup = argument;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found = NULL;
    int error = getaddrinfo(lookup->host, NULL, &hints, &found);
    if (!error)
        freeaddrinfo(found);
    bool means_absent = error == EAI_NONAME;
    means_absent |= error == EAI_NODATA;
    /* Some systems say "no such host" when they have nobody to ask. */
    bool is_absent = means_absent && platform_has_interface();
    atomic_store(&lookup->failure, is_absent ? FAILURE_NO_SUCH_HOST : FAILURE_NO_ADDRESS);
    lookup_free(lookup);
    return NULL;
}

/* Finds out, on a thread of its own, why a name did not resolve. libcurl gives one error both for
 * "there is no such host", which is a dead link, and for "no name server answered", which proves
 * nothing. */
static struct lookup *lookup_start(struct str host)
{
    SCOPED(arena) scratch = {0};
    idn_convert(&scratch, &host);
    struct lookup *lookup = memory_zeroed(1, sizeof(*lookup) + host.size + 1);
    memcpy(lookup->host, host.data, host.size);
    atomic_init(&lookup->owners, 2);
    pthread_t thread;
    if (pthread_create(&thread, NULL, look_up, lookup) == 0) {
        pthread_detach(thread);
    } else {
        atomic_store(&lookup->owners, 1);
        atomic_store(&lookup->failure, FAILURE_NO_ADDRESS);
    }
    return lookup;
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double pace_next_start(const struct pace *pace, double host_rate)
{
    if (pace->last_start <= 0)
        return 0;
    double least_gap = greater(host_rate > 0 ? rate_margin / host_rate : 0,
                               pace->host->rate > 0 ? rate_margin / pace->host->rate : 0);
    return greater(pace->resume_at, pace->last_start + greater(pace->gap, least_gap));
}

/* The answers before a limit, spread over the time until it ended, show what the host allows. The
 * gap starts at half of that, as the limit may not come back, and doubles each time it does. */
static void slow_down(struct pace *pace, double now)
{
    double allowed = (now - pace->counted_from) / pace->answers;
    double gap = greater(2 * pace->gap, lesser(allowed / 2, longest_first_gap));
    pace->gap = lesser(gap, lesser(allowed, longest_gap));
}

static void pace_note_answer(struct pace *pace, double now)
{
    if (pace->is_probing) {
        if (pace->answers)
            slow_down(pace, now);
        pace->is_probing = false;
        pace->refusals = pace->answers = 0;
        pace->counted_from = now;
        pace->lasts_until = 0;
    }
    pace->has_answered = true;
    pace->answers++;
    pace->gap *= gap_decay;
}

/* The wait before a further try: `first_wait`, doubled for each failure after the first. */
static double back_off(unsigned failures, double longest)
{
    double wait = first_wait;
    while (failures-- > 1 && wait < longest)
        wait *= 2;
    return lesser(wait, longest);
}

/* Whether a host's refusals are likely to end, as opposed to being meant for all robots. */
static bool may_relent(const struct pace *pace)
{
    return pace->has_answered || (pace->host->traits & HOST_LIMITS_RATE);
}

/* `retry_after` is 0 if the host named no time. False if it is not worth waiting any more. */
static bool pace_note_refusal(struct pace *pace, double retry_after, double max_wait, double now)
{
    if (!pace->refusals)
        pace->limited_since = now;
    if (!pace->refusals || pace->is_probing)
        pace->refusals++;
    pace->is_probing = false;
    double wait = retry_after > 0
                      ? retry_after
                      : back_off(pace->refusals, lesser(longest_guessed_wait, max_wait));
    pace->resume_at = greater(pace->resume_at, now + wait);
    double waited = now - pace->limited_since;
    if (wait > max_wait)
        return false;
    if (may_relent(pace))
        return pace->refusals <= 2 || waited < max_wait;
    return pace->refusals == 1 ||
           (pace->refusals <= 3 && waited + wait <= lesser(short_patience, max_wait));
}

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

void queue_add(struct request *request)
{
    struct queue *queue = request->queue;
    request->attempts = 0;
    list_add(request->goes_first && queue->fresh.first ? &queue->retries : &queue->fresh, request);
}

bool queue_is_empty(const struct queue *queue)
{
    return !queue->fresh.first && !queue->retries.first;
}

struct request *queue_take_any(struct queue *queue)
{
    return list_take(queue->retries.first ? &queue->retries : &queue->fresh);
}

static void poll_lookup(struct queue *queue, double now)
{
    enum failure failure = (enum failure)atomic_load(&queue->lookup->failure);
    if (!failure) {
        queue->not_before = greater(queue->not_before, now + lookup_interval);
        return;
    }
    lookup_free(queue->lookup);
    queue->lookup = NULL;
    bool is_last = ++queue->lookups > queue->settings->retries;
    /* A name server that is starting up may deny a name, so it is asked a second time. */
    if (is_last || (failure == FAILURE_NO_SUCH_HOST && queue->lookups > 1))
        queue->given_up = failure;
    else
        queue->not_before =
            greater(queue->not_before, now + back_off(queue->lookups, longest_back_off));
}

struct request *queue_take_ready(struct queue *queue, double now, double *wake)
{
    struct pace *pace = queue->pace;
    if (queue->lookup)
        poll_lookup(queue, now);
    if (pace->is_given_up)
        queue->given_up = FAILURE_LIMITING_HOST;
    /* Requests that wait for the first connection would all arrive at once when it is made. */
    bool must_connect_first = queue->settings->host_rate > 0 && !queue->has_settled;
    unsigned most = pace->refusals || must_connect_first ? 1 : queue->settings->host_connections;
    if (queue->given_up || queue_is_empty(queue) || queue->active >= most)
        return NULL;
    const struct request *retry = queue->retries.first;
    double due = greater(pace_next_start(pace, queue->settings->host_rate), queue->not_before);
    if (!queue->fresh.first)
        due = greater(due, retry->not_before);
    if (due > now) {
        *wake = lesser(due, *wake);
        return NULL;
    }
    if (pace->last_start <= 0)
        pace->counted_from = now;
    pace->last_start = now;
    pace->is_probing = pace->refusals > 0;
    /* A retry goes first: its success shows soonest that the host is well. */
    struct request *request =
        list_take(retry && retry->not_before <= now ? &queue->retries : &queue->fresh);
    request->was_sent = true;
    request->lookups = queue->lookups;
    return request;
}

/* Whether the trouble may be gone at the next try. */
static bool may_pass(const struct response *response)
{
    enum failure failure = response->failure;
    if (failure)
        return failure == FAILURE_REFUSED || failure == FAILURE_UNREACHABLE ||
               failure == FAILURE_PROXY || failure == FAILURE_TUNNEL ||
               failure == FAILURE_TIMEOUT || failure == FAILURE_CUT_SHORT ||
               failure == FAILURE_OTHER;
    return !response->is_accepted && !response->is_challenge &&
           (response->status == 408 || response->status == 425 ||
            (response->status >= 500 && response->status < 600 && response->status != 501));
}

static bool has_answered_before(const struct request *request)
{
    return request->queue->schemes >> request->url.scheme & 1;
}

/* Some hosts, GitHub among them, limit the rate with a 403 that says when to come back. A firewall
 * may do it by refusing connections. */
static bool asks_to_wait(const struct request *request, const struct response *response)
{
    if (response->failure || response->is_accepted)
        return response->failure == FAILURE_REFUSED && has_answered_before(request);
    /* GitHub's API may report a limit with status 200. It is asked again only if it says when. */
    if (request->post.size)
        return response->retry_after > 0;
    if (response->is_challenge)
        return response->status == 429 &&
               (request->queue->pace->host->traits & HOST_LIMITS_WITH_CHALLENGE);
    return response->status == 429 || (response->status == 403 && response->is_out_of_quota) ||
           (response->retry_after > 0 && (response->status == 403 || may_pass(response)));
}

static bool settle_refusal(struct request *request, struct response *response, double now)
{
    struct queue *queue = request->queue;
    struct pace *pace = queue->pace;
    bool is_only_refusal = !queue->given_up && queue->active == 1 && queue_is_empty(queue);
    double max_wait = queue->settings->max_wait, guessed = queue->settings->max_guessed_wait;
    max_wait = response->retry_after <= 0 && guessed > 0 ? lesser(max_wait, guessed) : max_wait;
    if (!pace_note_refusal(pace, response->retry_after, max_wait, now)) {
        pace->is_given_up = true;
        queue->given_up = FAILURE_LIMITING_HOST;
    }
    if (response->status != 404)
        pace->lasts_until = greater(
            pace->resume_at, response->retry_after > 0 ? 0 : pace->limited_since + usual_limit);
    /* Passed on as a 404 or a refused connection, this would make the link a dead one. */
    if (response->status == 404 || response->failure)
        *response = (struct response){.failure = FAILURE_LIMITING_HOST};
    /* Waiting for a host that has been answering uses up no retries. If it limits more than this
     * one URL for too long, the request shares the fate of those that were never sent. */
    if (queue->given_up ? is_only_refusal || !pace->serves_us
                        : !may_relent(pace) && ++request->attempts > queue->settings->retries)
        return false;
    /* Another URL is tried next, in case it is only this one that is refused. */
    list_add(&queue->fresh, request);
    return true;
}

static bool try_again(struct request *request, double now)
{
    struct queue *queue = request->queue;
    if (queue->given_up || ++request->attempts > queue->settings->retries)
        return false;
    request->not_before = now + back_off(request->attempts, longest_back_off);
    list_add(&queue->retries, request);
    return true;
}

bool queue_settle(struct request *request, struct response *response, double now)
{
    struct queue *queue = request->queue;
    if (response->failure == FAILURE_NO_ADDRESS) {
        /* Requests that were sent together use up one retry, however far apart they fail. */
        if (!queue->lookup && !queue->given_up && request->lookups == queue->lookups)
            queue->lookup = lookup_start(request->url.host);
        list_add(&queue->fresh, request);
        return true;
    }
    queue->has_settled = true;
    /* These count as no retry: a browser falls back on HTTP/1.1 too, and trusts every authority. */
    if (((response->blames_http2 && !request->avoids_http2) || response->blames_authorities) &&
        !queue->given_up) {
        request->avoids_http2 |= response->blames_http2;
        request->tries_folders |= response->blames_authorities;
        list_add(&queue->retries, request);
        return true;
    }
    if (response->status && response->failure != FAILURE_TIMEOUT)
        queue->time_outs = 0;
    bool is_doubtful_miss =
        response->status == 404 && (queue->pace->host->traits & HOST_LIMITS_WITH_404);
    if (asks_to_wait(request, response) || (is_doubtful_miss && now < queue->pace->lasts_until))
        return settle_refusal(request, response, now);
    /* A limit may start with 404s, before any 429. So the first few in a row are asked twice. */
    queue->misses = is_doubtful_miss ? queue->misses + 1 : 0;
    if (is_doubtful_miss && queue->misses <= queue->settings->host_connections &&
        !request->is_guess && !request->attempts && try_again(request, now))
        return true;
    if (response->status) {
        pace_note_answer(queue->pace, now);
        queue->schemes |= 1U << request->url.scheme;
    }
    queue->pace->serves_us |= response->status && !response->is_challenge &&
                              (response->status < 400 || response->status == 404);
    /* Three rounds of requests in a row have timed out. */
    if (response->failure == FAILURE_TIMEOUT &&
        ++queue->time_outs >= 3 * greater(queue->settings->host_connections, 2))
        queue->given_up = FAILURE_SILENT_HOST;
    /* Most guesses at another host or scheme find no server. */
    return may_pass(response) && (!request->is_guess || has_answered_before(request)) &&
           try_again(request, now);
}
