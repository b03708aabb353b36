/* Runs one function on several threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

/* How many threads are worth starting: one more for each `per_thread` items, up to `jobs`. It is
 * never 0. */
size_t parallel_thread_count(size_t items, size_t per_thread, size_t jobs);

/* Calls work(context, n) for each n below `count`, and waits for all. Share 0 runs on the calling
 * thread, and so does every share beyond the first `threads`, or for which no thread can be had. */
void parallel_run(size_t count, size_t threads, void (*work)(void *context, size_t share),
                  void *context);

/* Calls work(context, index, thread) for each index below `count`, in turn on `threads` threads,
 * which are numbered from 0. After Ctrl-C it starts no further call. */
void parallel_each(size_t count, size_t threads,
                   void (*work)(void *context, size_t index, size_t thread), void *context);

#endif
