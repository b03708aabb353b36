/* Good results and the dates of failures, kept between runs in an SQLite file. Trouble with the
 * file is never fatal: it gives one warning, and the run goes on without. One thread at a time may
 * use it.
 * anchorwatch-cache(5) gives the format. */
#ifndef NET_CACHE_H
#define NET_CACHE_H

#include "base/table.h"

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
    bool is_for_search; /* it is in the table `searches`, and `ids` is its body */
    bool has_lapsed;    /* set by cache_get() */
};

struct cache;
struct sqlite3_stmt;

/* Results count for `age` seconds. No row is deleted within `kept` seconds of its last check. */
struct cache *cache_open(const char *path, double age, double kept);
void cache_close(struct cache *cache);
/* Whether what is put will be there for the next run, as far as can be told yet. */
bool cache_is_writable(const struct cache *cache);
/* Whether this run has started it. */
bool cache_is_new(const struct cache *cache);

/* Finds a result that has not lapsed, or is at most seven days old. The caller sets
 * `is_for_search`, and only for a cache that is writable. The texts are copied to the arena. */
bool cache_get(struct cache *cache, struct arena *arena, struct str url, struct cached *result);

/* Stores a result, or with NULL forgets the URL's. Nothing is kept before cache_commit(). */
void cache_put(struct cache *cache, struct str url, const struct cached *result);
void cache_commit(struct cache *cache);

/* A column of the row at which a statement stands. */
struct str cache_copy_column(struct sqlite3_stmt *statement, struct arena *arena, int number);

/* How long a URL's result lasts: between half the age and all of it, so that the results of one
 * run do not all lapse in another. */
double cache_lifetime(struct str url, double age);

/* What a run saw of a link. The numbers are part of the cache's format. */
enum health {
    HEALTH_UNKNOWN = 0, /* it was not requested */
    HEALTH_GOOD = 1,
    HEALTH_DOUBTFUL = 2, /* no clear answer, such as a 403 or 503 */
    HEALTH_SILENT = 3,   /* a time-out */
    HEALTH_BROKEN = 4,
};

/* What earlier runs saw of a link. The numbers are part of the cache's format. */
enum past {
    PAST_NEVER_GOOD = 0,
    PAST_GOOD = 1,              /* at some time */
    PAST_BROKEN_FROM_START = 2, /* when the cache was new, so nobody knows for how long */
};

struct link_history {
    double failing_since; /* the Unix time at which the noted failure began, or 0 */
    enum past past;
};

/* When links were last asked for, and since when they have been failing. It never stands in for a
 * request: it only dates a failure that this run has seen for itself. */
struct history {
    struct cache *cache;
    double now;           /* the Unix time at which the run began */
    struct table links;   /* link -> struct record */
    double grace;         /* --grace in seconds, or 0; set by the owner */
    bool has_new_failure; /* a link is broken that was not before */
};

/* For a cache that is writable. That and the arena must outlive the history. */
struct history history_load(struct cache *cache, struct arena *arena);

/* The Unix time of the last run that got to a link, or 0. */
double history_last_asked(const struct history *history, struct str link);

/* Notes what was seen of a link; of several notes in one run, the worst counts. */
struct link_history history_note(struct history *history, struct str link, enum health health,
                                 bool was_asked);
/* Drops the notes that have not been saved. */
void history_take_back(struct history *history);

/* Hands the notes to the cache, for cache_commit(). */
void history_save(struct history *history);

#endif
