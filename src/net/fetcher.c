#include "net/fetcher.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "net/queue.h"
#include "platform/platform.h"

/* A request may hold two sockets while it connects, and two more while its name is looked up. */
enum {
    DESCRIPTORS_PER_REQUEST = 4,
    SPARE_DESCRIPTORS = 12,
    HOSTS_SHOWN = 3
};

static const double longest_sleep = 0.1;

void fetcher_free(struct fetcher *fetcher)
{
    client_free(&fetcher->client);
    TABLE_EACH (entry, &fetcher->queues)
        lookup_free(((struct queue *)entry->value)->lookup);
}

static void set_up(struct fetcher *fetcher)
{
    struct client *client = &fetcher->client;
    fetcher->is_set_up = true;
    if (!client_start(client, fetcher->arena))
        return;
    fetcher->deadline = clock_now() + client->settings->max_time;

    size_t wanted = client->settings->connections, kept_open = 2 * wanted;
    size_t limit = platform_descriptor_limit();
    if (limit < kept_open * DESCRIPTORS_PER_REQUEST + SPARE_DESCRIPTORS) {
        size_t spare = limit > SPARE_DESCRIPTORS ? limit - SPARE_DESCRIPTORS : 0;
        kept_open = spare > DESCRIPTORS_PER_REQUEST ? spare / DESCRIPTORS_PER_REQUEST : 1;
    }
    fetcher->most_active = kept_open < wanted ? kept_open : wanted;
    client->curl.multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)kept_open);
    client->curl.multi_setopt(client->multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, (long)kept_open);
}

static struct pace *pace_of(struct fetcher *fetcher, const struct host *host, struct str name)
{
    struct pace *pace = table_obtain(&fetcher->paces,
                                     host->traits & HOST_LIMITS_RATE ? str_from(host->names) : name,
                                     fetcher->arena, struct pace);
    pace->host = host;
    return pace;
}

struct pace *fetcher_pace(struct fetcher *fetcher, const struct url *url)
{
    struct str name = url_host_and_port(fetcher->arena, url);
    const struct queue *queue = table_get(&fetcher->queues, name);
    return queue ? queue->pace : pace_of(fetcher, hosts_find(name), name);
}

void fetcher_add(struct fetcher *fetcher, struct request *request)
{
    struct pace *pace = fetcher_pace(fetcher, &request->url);
    request->queue =
        table_obtain(&fetcher->queues, url_host_and_port(fetcher->arena, &request->url),
                     fetcher->arena, struct queue);
    request->queue->settings = fetcher->client.settings;
    request->queue->pace = pace;
    queue_add(request);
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
        else if (queue->pace->resume_at >= fetcher->deadline)
            fail_queue(fetcher, queue,
                       queue->pace->has_answered ? FAILURE_OUT_OF_TIME : FAILURE_LIMITING_HOST);
        idle = request ? 0 : idle + 1;
        if (!request)
            continue;
        if (client_lacks_authorities(&fetcher->client, &request->url)) {
            deliver(fetcher, request, &(struct response){.failure = FAILURE_NO_AUTHORITIES});
            continue;
        }
        array_push_in(fetcher->arena, &fetcher->active, transfer_start(&fetcher->client, request));
        queue->active++;
    }
    return wake;
}

static void retire(struct fetcher *fetcher, struct transfer *transfer)
{
    ARRAY_EACH (slot, &fetcher->active)
        if (*slot == transfer)
            *slot = fetcher->active.items[--fetcher->active.count];
    transfer->request->queue->active--;
    transfer_free(transfer);
}

/* True if any transfer ended. */
static bool collect_responses(struct fetcher *fetcher)
{
    bool any = false;
    int count;
    const struct client *client = &fetcher->client;
    client->curl.multi_perform(client->multi, &count);
    for (const CURLMsg *message; (message = client->curl.multi_info_read(client->multi, &count));
         any = true) {
        char *private = NULL;
        client->curl.easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &private);
        struct transfer *transfer = (void *)private;
        transfer_conclude(transfer, message->data.result);
        if (transfer->response.host)
            transfer->request->queue->pace = pace_of(fetcher, transfer->response.host, STR(""));
        if (!queue_settle(transfer->request, &transfer->response, clock_now()))
            deliver(fetcher, transfer->request, &transfer->response);
        retire(fetcher, transfer);
    }
    return any;
}

static void abandon(struct fetcher *fetcher, enum failure failure)
{
    while (fetcher->active.count) {
        struct transfer *transfer = fetcher->active.items[0];
        queue_add(transfer->request);
        retire(fetcher, transfer);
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
        buffer_format(&detail, "%s%.*s", busy == 1 ? ", waiting for " : ", ", STR_ARG(entry->key));
        if (queue->pace->resume_at > now)
            buffer_format(&detail, " (rate limit, %u s)",
                          (unsigned)(queue->pace->resume_at - now) + 1);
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
    if (!fetcher->client.multi)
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
            fetcher->client.curl.multi_poll(fetcher->client.multi, NULL, 0,
                                            (int)((wake - now) * 1000) + 1, NULL);
    }
    return true;
}
