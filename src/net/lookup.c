#include "net/lookup.h"

#include "base/memory.h"
#include "net/idn.h"
#include "platform/platform.h"
#include "platform/sockets.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct lookup {
    atomic_int result;
    atomic_int owners; /* the thread and the caller; the last one frees it */
    char host[];
};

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
    atomic_store(&lookup->result, !error      ? LOOKUP_FOUND
                                  : is_absent ? LOOKUP_NO_SUCH_HOST
                                              : LOOKUP_NO_ANSWER);
    lookup_free(lookup);
    return NULL;
}

struct lookup *lookup_start(struct str host)
{
    struct arena scratch = {0};
    host = idn_host(&scratch, host);
    struct lookup *lookup = memory_zeroed(1, sizeof(*lookup) + host.size + 1);
    memcpy(lookup->host, host.data, host.size);
    arena_free(&scratch);
    atomic_init(&lookup->owners, 2);
    pthread_t thread;
    if (pthread_create(&thread, NULL, look_up, lookup) == 0) {
        pthread_detach(thread);
    } else {
        atomic_store(&lookup->owners, 1);
        atomic_store(&lookup->result, LOOKUP_NO_ANSWER);
    }
    return lookup;
}

enum lookup_result lookup_poll(const struct lookup *lookup)
{
    return (enum lookup_result)atomic_load(&lookup->result);
}

void lookup_free(struct lookup *lookup)
{
    if (lookup && atomic_fetch_sub(&lookup->owners, 1) == 1)
        free(lookup);
}
