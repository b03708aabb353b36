#include "net/fetcher.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/table.h"
#include "net/client.h"
#include "net/queue.h"
#include "platform/platform.h"

/* A request may hold two sockets while it connects, and two more while its name is looked up. */
enum {
    DESCRIPTORS_PER_REQUEST = 4,
    SPARE_DESCRIPTORS = 12,
    HOSTS_SHOWN = 3
};

static const double longest_sleep = 0.1;

struct fetcher {
    const struct net_settings *settings;
    const struct net_policy *policy;
    fetcher_receiver *receiver;
    void *context;

    struct arena arena;
    struct table queues; /* "host:port" -> struct queue */
    size_t turn;         /* the queue that is asked next */
    ARRAY(struct transfer *) active;
    size_t most_active, added, received;

    /* Set up by the first run, so that a run with nothing to fetch costs nothing. */
    bool is_set_up;
    struct client client;
    CURLM *multi; /* NULL if libcurl could not be loaded */
    double deadline;
};

struct fetcher *fetcher_new(const struct net_settings *settings, const struct net_policy *policy,
                            fetcher_receiver *receiver, void *context)
{
    struct fetcher *fetcher = memory_zeroed(1, sizeof(*fetcher));
    *fetcher = (struct fetcher){.settings = settings,
                                .policy = policy,
                                .receiver = receiver,
                                .context = context,
                                .queues.arena = &fetcher->arena};
    return fetcher;
}

void fetcher_free(struct fetcher *fetcher)
{
    if (fetcher->multi) {
        fetcher->client.curl.multi_cleanup(fetcher->multi);
        client_free(&fetcher->client);
    }
    TABLE_EACH (entry, &fetcher->queues)
        queue_free(entry->value);
    arena_free(&fetcher->arena);
    free(fetcher);
}

static void set_up(struct fetcher *fetcher)
{
    fetcher->is_set_up = true;
    if (!client_init(&fetcher->client, fetcher->settings, fetcher->policy))
        return;
    fetcher->multi = memory_checked(fetcher->client.curl.multi_init());
    fetcher->deadline = clock_now() + fetcher->settings->max_time;

    size_t kept_open = 2 * (size_t)fetcher->settings->connections;
    size_t limit = platform_descriptor_limit();
    if (limit < kept_open * DESCRIPTORS_PER_REQUEST + SPARE_DESCRIPTORS) {
        size_t spare = limit > SPARE_DESCRIPTORS ? limit - SPARE_DESCRIPTORS : 0;
        kept_open = spare > DESCRIPTORS_PER_REQUEST ? spare / DESCRIPTORS_PER_REQUEST : 1;
    }
    fetcher->most_active =
        kept_open < fetcher->settings->connections ? kept_open : fetcher->settings->connections;
    fetcher->client.curl.multi_setopt(fetcher->multi, CURLMOPT_MAXCONNECTS, (long)kept_open);
    fetcher->client.curl.multi_setopt(fetcher->multi, CURLMOPT_MAX_TOTAL_CONNECTIONS,
                                      (long)kept_open);
}

static struct queue *queue_of(struct fetcher *fetcher, const struct request *request)
{
    const struct url *url = &request->url;
    struct str key = url->port
                         ? arena_format(&fetcher->arena, "%.*s:%u", STR_ARG(url->host), url->port)
                         : url->host;
    struct queue *queue = table_obtain(&fetcher->queues, key, &fetcher->arena, struct queue);
    if (!queue->settings)
        *queue = queue_new(fetcher->settings, key);
    return queue;
}

void fetcher_add(struct fetcher *fetcher, struct request *request)
{
    queue_add(queue_of(fetcher, request), request);
    fetcher->added++;
}

static void deliver(struct fetcher *fetcher, struct request *request,
                    const struct response *response)
{
    fetcher->received++;
    fetcher->receiver(fetcher->context, request, response);
}

static void fail_queue(struct fetcher *fetcher, struct queue *queue, enum failure failure)
{
    for (struct request *request; (request = queue_take_any(queue));)
        deliver(fetcher, request, &(struct response){.failure = failure});
}

/* Starts one request a host, round and round, so that all hosts finish at about the same time.
 * Returns when it is next worth trying. */
static double start_requests(struct fetcher *fetcher, double now)
{
    double wake = now + longest_sleep;
    for (size_t idle = 0;
         idle < table_count(&fetcher->queues) && fetcher->active.count < fetcher->most_active;) {
        struct queue *queue =
            fetcher->queues.entries.items[fetcher->turn++ % table_count(&fetcher->queues)].value;
        struct request *request = queue_take_ready(queue, now, &wake);
        if (queue->given_up)
            fail_queue(fetcher, queue, queue->given_up);
        else if (queue->pace.resume_at >= fetcher->deadline)
            fail_queue(fetcher, queue,
                       queue->pace.has_answered ? FAILURE_OUT_OF_TIME : FAILURE_LIMITING_HOST);
        idle = request ? 0 : idle + 1;
        if (!request)
            continue;
        if (client_lacks_authorities(&fetcher->client, &request->url)) {
            deliver(fetcher, request, &(struct response){.failure = FAILURE_NO_AUTHORITIES});
            continue;
        }
        struct transfer *transfer = transfer_new(&fetcher->client, request);
        if (fetcher->client.curl.multi_add_handle(fetcher->multi, transfer->handle) != CURLM_OK)
            memory_exhausted();
        array_push_in(&fetcher->arena, &fetcher->active, transfer);
        queue->active++;
    }
    return wake;
}

/* Takes a transfer out of libcurl's hands, and gives its queue. */
static struct queue *detach(struct fetcher *fetcher, const struct transfer *transfer)
{
    fetcher->client.curl.multi_remove_handle(fetcher->multi, transfer->handle);
    ARRAY_EACH (slot, &fetcher->active)
        if (*slot == transfer)
            *slot = fetcher->active.items[--fetcher->active.count];
    struct queue *queue = queue_of(fetcher, transfer->request);
    queue->active--;
    return queue;
}

/* True if any transfer ended. */
static bool collect_responses(struct fetcher *fetcher)
{
    bool any = false;
    int count;
    fetcher->client.curl.multi_perform(fetcher->multi, &count);
    for (const CURLMsg *message;
         (message = fetcher->client.curl.multi_info_read(fetcher->multi, &count)); any = true) {
        char *private = NULL;
        fetcher->client.curl.easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &private);
        struct transfer *transfer = (void *)private;
        transfer_conclude(transfer, message->data.result);
        if (!queue_settle(detach(fetcher, transfer), transfer->request, &transfer->response,
                          clock_now()))
            deliver(fetcher, transfer->request, &transfer->response);
        transfer_free(transfer);
    }
    return any;
}

static void abandon(struct fetcher *fetcher, enum failure failure)
{
    while (fetcher->active.count) {
        struct transfer *transfer = fetcher->active.items[0];
        queue_add(detach(fetcher, transfer), transfer->request);
        transfer_free(transfer);
    }
    for (size_t i = 0; i < table_count(&fetcher->queues); i++)
        fail_queue(fetcher, fetcher->queues.entries.items[i].value, failure);
}

static void show_progress(const struct fetcher *fetcher, struct progress *progress, double now)
{
    SCOPED(buffer) detail = {0};
    size_t busy = 0;
    TABLE_EACH (entry, &fetcher->queues) {
        const struct queue *queue = entry->value;
        if ((!queue->active && queue_is_empty(queue)) || ++busy > HOSTS_SHOWN)
            continue;
        buffer_format(&detail, "%s%.*s", busy == 1 ? ", waiting for " : ", ", STR_ARG(queue->host));
        if (queue->pace.resume_at > now)
            buffer_format(&detail, " (rate limit, %u s)",
                          (unsigned)(queue->pace.resume_at - now) + 1);
    }
    if (busy > HOSTS_SHOWN)
        buffer_format(&detail, " and %zu more", busy - HOSTS_SHOWN);
    progress_show(progress, fetcher->received, fetcher->added, "URL", buffer_str(&detail));
}

bool fetcher_wait(struct fetcher *fetcher, struct progress *progress)
{
    if (fetcher->received == fetcher->added)
        return false;
    size_t received = fetcher->received;
    if (!fetcher->is_set_up)
        set_up(fetcher);
    if (!fetcher->multi)
        abandon(fetcher, FAILURE_UNREACHABLE);
    while (fetcher->received == received) {
        double now = clock_now();
        if (interrupt_requested() || now >= fetcher->deadline) {
            abandon(fetcher, interrupt_requested() ? FAILURE_INTERRUPTED : FAILURE_OUT_OF_TIME);
            continue;
        }
        double wake = start_requests(fetcher, now);
        if (progress_is_due(progress))
            show_progress(fetcher, progress, now);
        if (!collect_responses(fetcher) && fetcher->received == received)
            fetcher->client.curl.multi_poll(fetcher->multi, NULL, 0, (int)((wake - now) * 1000) + 1,
                                            NULL);
    }
    return true;
}

const char *fetcher_authorities_problem(const struct fetcher *fetcher)
{
    const struct authorities *authorities = &fetcher->client.authorities;
    return authorities->problem ? authorities->problem : "their file is damaged";
}
