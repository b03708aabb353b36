/* Good results, kept between runs in an SQLite file. Trouble with the file is never fatal: it
 * gives one warning, and the run goes on without. One thread at a time may use it.
 *
 * Format 1 is marked by the application_id "AnWa" and user_version 1, and has one table:
 *   results(url TEXT PRIMARY KEY, checked INTEGER, status INTEGER, location BLOB, flags INTEGER,
 * ids BLOB) `checked` is a Unix time, `flags` are enum cached_flag, and each id is followed by a
 * NUL. */
#ifndef NET_CACHE_H
#define NET_CACHE_H

#include "base/arena.h"

/* These numbers are part of the format. */
enum cached_flag {
    CACHED_IS_PAGE = 1,
    CACHED_IS_WHOLE = 2,
    CACHED_IS_STUB = 4,
    CACHED_PASSES_FRAGMENT = 8,
    CACHED_WITH_HEADERS = 16,
};

struct cached {
    int status;
    unsigned flags;
    struct str location, ids;
};

struct cache;

/* `age` is in seconds. */
struct cache *cache_open(const char *path, double age);
void cache_close(struct cache *cache);

/* Finds a result that has not lapsed. Its texts are copied to the arena. */
bool cache_get(struct cache *cache, struct arena *arena, struct str url, struct cached *result);

/* Stores a result, or with NULL forgets the URL's. Nothing is kept before cache_commit(). */
void cache_put(struct cache *cache, struct str url, const struct cached *result);
void cache_commit(struct cache *cache);

/* How long a URL's result lasts: between half the age and all of it, so that the results of one
 * run do not all lapse in another. */
double cache_lifetime(struct str url, double age);

#endif
