#include "base/parallel.h"

#include "base/arena.h"
#include "base/interrupt.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    STACK_SIZE = 1024 * 1024
};

struct share {
    void (*work)(void *, size_t);
    void *context;
    size_t number;
    pthread_t thread;
    bool started;
};

size_t parallel_thread_count(size_t items, size_t per_thread, size_t jobs)
{
    size_t wanted = items / per_thread + 1, most = jobs ? jobs : 1;
    return wanted < most ? wanted : most;
}

static void *run_share(void *argument)
{
    struct share *share = argument;
    share->work(share->context, share->number);
    return NULL;
}

void parallel_run(size_t count, size_t threads, void (*work)(void *context, size_t share),
                  void *context)
{
    struct share *shares = memory_zeroed(count, sizeof(*shares));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (size_t i = 0; i < count; i++) {
        shares[i] = (struct share){.work = work, .context = context, .number = i};
        if (i > 0 && i < threads)
            shares[i].started =
                pthread_create(&shares[i].thread, &attributes, run_share, &shares[i]) == 0;
    }
    pthread_attr_destroy(&attributes);
    for (size_t i = 0; i < count; i++)
        if (!shares[i].started)
            work(context, i);
    for (size_t i = 0; i < count; i++)
        if (shares[i].started)
            pthread_join(shares[i].thread, NULL);
    free(shares);
}

struct turns {
    void (*work)(void *, size_t, size_t);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void take_turns(void *context, size_t thread)
{
    struct turns *turns = context;
    for (size_t i;
         (i = atomic_fetch_add(&turns->next, 1)) < turns->count && !interrupt_requested();)
        turns->work(turns->context, i, thread);
}

void parallel_each(size_t count, size_t threads,
                   void (*work)(void *context, size_t index, size_t thread), void *context)
{
    parallel_run(threads, threads, take_turns, &(struct turns){work, context, count, 0});
}
