#include "net/cache.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"

#include <errno.h>
#include <sqlite3.h>
#include <time.h>

#define APPLICATION_ID "AnWa"
#define APPLICATION_NUMBER "1097750369" /* the same four bytes */

#define COLUMNS                                                                                    \
    "url TEXT PRIMARY KEY, checked INTEGER, status INTEGER, location BLOB, flags INTEGER, ids "    \
    "BLOB"
#define ADD_SEARCHES "CREATE TABLE IF NOT EXISTS searches(" COLUMNS "); "

enum {
    FORMAT = 1,
    HEADER_SIZE = 72,
    VERSION_OFFSET = 60,
    APPLICATION_OFFSET = 68,
    BUSY_MILLISECONDS = 10000,
    STAND_IN_SECONDS = 7 * 24 * 3600,
    /* Lapsed rows stay a while: another run may have a longer --cache-age, and a monthly run
     * must find the failures of the one before. */
    LEAST_KEPT_SECONDS = 45 * 24 * 3600,
};

struct cache {
    const char *path;
    double age, kept;
    sqlite3 *database; /* NULL once it has been given up on */
    bool writing, is_new;
};

/* The header is read directly, so that SQLite never touches a file that is not ours.
 * Gives the reason not to use the file, or NULL. */
static const char *find_objection(const char *path)
{
    SCOPED(buffer) head = {0};
    int error = file_read_part(path, 0, HEADER_SIZE, &head);
    if (error)
        return error == ENOENT ? NULL : file_error(error);
    if (!head.size)
        return NULL;
    if (head.size != HEADER_SIZE || memcmp(head.data, "SQLite format 3", 16) != 0 ||
        memcmp(head.data + APPLICATION_OFFSET, APPLICATION_ID, 4) != 0)
        return "it is damaged or is not an anchorwatch cache, and is left as it is (delete it to "
               "start anew)";
    if (memcmp(head.data + VERSION_OFFSET, (const char[]){0, 0, 0, FORMAT}, 4) != 0)
        return "it is in the format of a later version, and is left as it is";
    return NULL;
}

/* Passes on whether a call went well. If not, the cache is given up on. */
static bool succeeded(struct cache *cache, int result)
{
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return true;
    /* SQLITE_ERROR here means that the table is not as it should be. */
    bool damaged = result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR;
    sqlite3_close(cache->database);
    cache->database = NULL;
    cache->writing = cache->is_new = false;
    if (damaged && !find_objection(cache->path) && platform_remove(cache->path) == 0)
        log_warning("the cache %s is damaged; checking every link, and starting it anew",
                    cache->path);
    else
        log_warning("cannot use the cache %s: %s; going on without it", cache->path,
                    sqlite3_errstr(result));
    return false;
}

static bool execute(struct cache *cache, const char *sql)
{
    return cache->database &&
           succeeded(cache, sqlite3_exec(cache->database, sql, NULL, NULL, NULL));
}

/* A statement whose first parameter is `key`. NULL if the cache is given up on. */
static sqlite3_stmt *prepare(struct cache *cache, const char *sql, struct str key)
{
    sqlite3_stmt *statement = NULL;
    if (cache->database &&
        succeeded(cache, sqlite3_prepare_v2(cache->database, sql, -1, &statement, NULL)))
        sqlite3_bind_text(statement, 1, key.data, (int)key.size, SQLITE_STATIC);
    return statement;
}

/* Whether a pragma gives this answer. */
static bool answers(struct cache *cache, const char *pragma, const char *wanted)
{
    sqlite3_stmt *statement = prepare(cache, pragma, STR(""));
    bool matches = statement && sqlite3_step(statement) == SQLITE_ROW &&
                   str_is(str_from((const char *)sqlite3_column_text(statement, 0)), wanted);
    return succeeded(cache, sqlite3_finalize(statement)) && matches;
}

static bool connect_to_file(struct cache *cache)
{
    SCOPED(arena) arena = {0};
    if (!succeeded(cache, sqlite3_open(path_for_library(&arena, cache->path), &cache->database)))
        return false;
    sqlite3_busy_timeout(cache->database, BUSY_MILLISECONDS);
    /* Once a step has failed, the cache is given up on and the others do nothing. */
    execute(cache, "PRAGMA trusted_schema = OFF");
    bool is_new = !answers(cache, "PRAGMA application_id", APPLICATION_NUMBER);
    if (is_new)
        execute(cache, "BEGIN IMMEDIATE; PRAGMA application_id = " APPLICATION_NUMBER "; "
                       "PRAGMA user_version = 1; "
                       "CREATE TABLE IF NOT EXISTS results(" COLUMNS "); COMMIT");
    if (!answers(cache, "PRAGMA quick_check(1)", "ok") && cache->database)
        succeeded(cache, SQLITE_CORRUPT);
    cache->is_new = is_new;
    return execute(cache, "SELECT url, checked, status, location, flags, ids FROM results LIMIT 0");
}

struct cache *cache_open(const char *path, double age, double kept)
{
    const double least = LEAST_KEPT_SECONDS;
    struct cache *cache = memory_zeroed(1, sizeof(*cache));
    *cache = (struct cache){.path = path, .age = age, .kept = kept > least ? kept : least};
    file_make_folders(path);
    const char *objection = find_objection(path);
    bool existed = !file_is_absent(path);
    if (objection)
        log_warning("cannot use the cache %s: %s; checking every link", path, objection);
    else if (!connect_to_file(cache) && existed && file_is_absent(path))
        connect_to_file(cache);
    return cache;
}

void cache_close(struct cache *cache)
{
    if (cache)
        sqlite3_close(cache->database);
    free(cache);
}

bool cache_is_writable(const struct cache *cache)
{
    return cache->database && sqlite3_db_readonly(cache->database, "main") == 0;
}

bool cache_is_new(const struct cache *cache)
{
    return cache->is_new;
}

double cache_lifetime(struct str url, double age)
{
    return age * (0.5 + (double)(str_fingerprint(url) % 1024) / 2048);
}

struct str cache_copy_column(sqlite3_stmt *statement, struct arena *arena, int number)
{
    const char *data = sqlite3_column_blob(statement, number);
    return arena_copy(arena, (struct str){data, (size_t)sqlite3_column_bytes(statement, number)});
}

bool cache_get(struct cache *cache, struct arena *arena, struct str url, struct cached *result)
{
#define SELECT(table) "SELECT checked, status, location, flags, ids FROM " table " WHERE url = ?"
    if (result->is_for_search)
        execute(cache, ADD_SEARCHES);
    sqlite3_stmt *select =
        prepare(cache, result->is_for_search ? SELECT("searches") : SELECT("results"), url);
    if (!select)
        return false;
    double elapsed = sqlite3_step(select) == SQLITE_ROW
                         ? (double)time(NULL) - sqlite3_column_double(select, 0)
                         : -1;
    bool has_lapsed = elapsed >= cache_lifetime(url, cache->age);
    bool is_found = elapsed >= 0 && (!has_lapsed || elapsed < STAND_IN_SECONDS);
    if (is_found)
        *result = (struct cached){
            .status = sqlite3_column_int(select, 1),
            .location = cache_copy_column(select, arena, 2),
            .flags = (unsigned)sqlite3_column_int(select, 3),
            .ids = cache_copy_column(select, arena, 4),
            .has_lapsed = has_lapsed,
        };
    return succeeded(cache, sqlite3_finalize(select)) && is_found;
}

/* Runs a statement within the transaction that cache_commit() ends. Its parameter 1 is the key, 2
 * to 4 are as many numbers as it takes, and 5 and 6 are the location and ids of `result`, if that
 * is given. SQLite stores a whole number as an integer in a column of that type. */
static void change(struct cache *cache, const char *sql, struct str key, const double numbers[],
                   const struct cached *result)
{
    if (!cache->writing)
        cache->writing = execute(
            cache,
            "BEGIN IMMEDIATE; " ADD_SEARCHES
            "CREATE TABLE IF NOT EXISTS failures(link TEXT PRIMARY KEY, "
            "checked INTEGER, since REAL, health INTEGER); "
            "CREATE TABLE IF NOT EXISTS links(link TEXT PRIMARY KEY, checked REAL, past INTEGER)");
    sqlite3_stmt *statement = prepare(cache, sql, key);
    if (!statement)
        return;
    for (int i = 2; numbers && i <= 4 && i <= sqlite3_bind_parameter_count(statement); i++)
        sqlite3_bind_double(statement, i, numbers[i - 2]);
    if (result) {
        sqlite3_bind_blob(statement, 5, result->location.data, (int)result->location.size,
                          SQLITE_STATIC);
        sqlite3_bind_blob(statement, 6, result->ids.data, (int)result->ids.size, SQLITE_STATIC);
    }
    sqlite3_step(statement);
    succeeded(cache, sqlite3_finalize(statement));
}

void cache_put(struct cache *cache, struct str url, const struct cached *result)
{
#define INSERT(table) "INSERT OR REPLACE INTO " table " VALUES (?1, ?2, ?3, ?5, ?4, ?6)"
    if (result)
        change(cache, result->is_for_search ? INSERT("searches") : INSERT("results"), url,
               (double[]){(double)time(NULL), result->status, result->flags}, result);
    else
        change(cache, "DELETE FROM results WHERE url = ?", url, NULL, NULL);
}

void cache_commit(struct cache *cache)
{
    if (!cache->writing)
        return;
    cache->writing = false;
    long long oldest = (long long)((double)time(NULL) - cache->kept);
    SCOPED(buffer) sql = {0};
    buffer_format(&sql,
                  "DELETE FROM results WHERE checked < %lld; "
                  "DELETE FROM links WHERE checked < %lld; "
                  "DELETE FROM failures WHERE checked < %lld; "
                  "DELETE FROM searches WHERE checked < %lld; COMMIT",
                  oldest, oldest, oldest, (long long)((double)time(NULL) - cache->age));
    execute(cache, sql.data);
}

/* Zeroed for a link that is not failing. */
struct failure_row {
    double since;
    enum health health;
};

struct record {
    struct failure_row earlier;
    double asked; /* the start of the last run that asked for it, or 0 */
    enum past past;
    enum health seen; /* in this run */
    bool is_unsaved;
};

/* Reads the rows of a link, a time and a number. There may be no such table yet. Any other trouble
 * shows again on writing. */
static void load_rows(struct history *history, const char *sql, bool are_failures)
{
    sqlite3_stmt *select;
    if (sqlite3_prepare_v2(history->cache->database, sql, -1, &select, NULL) != SQLITE_OK)
        return;
    sqlite3_bind_double(select, 1, history->now - history->cache->kept);
    while (sqlite3_step(select) == SQLITE_ROW) {
        struct str link = str_from((const char *)sqlite3_column_text(select, 0));
        struct record *record =
            table_obtain(&history->links, link, history->links.arena, struct record);
        double when = sqlite3_column_double(select, 1);
        /* A clock that was once wrong must not keep a link in grace for years. */
        if (when <= 0 || when > history->now)
            continue;
        if (are_failures) {
            record->earlier =
                (struct failure_row){when, (enum health)sqlite3_column_int(select, 2)};
        } else {
            record->asked = when;
            record->past = (enum past)sqlite3_column_int(select, 2);
        }
    }
    sqlite3_finalize(select);
}

struct history history_load(struct cache *cache, struct arena *arena)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    struct history history = {cache, (double)now.tv_sec + (double)now.tv_nsec / 1e9,
                              .links.arena = arena};
    /* A cache may have no table of links yet. Its results were good, and its count of time-outs
     * goes on as if those links had been. */
    load_rows(&history, "SELECT link, checked, 1 FROM failures WHERE checked >= ? AND health = 3",
              false);
    load_rows(&history, "SELECT url, checked, 1 FROM results WHERE checked >= ?", false);
    load_rows(&history, "SELECT link, checked, past FROM links WHERE checked >= ?", false);
    load_rows(&history, "SELECT link, since, health FROM failures WHERE checked >= ?", true);
    return history;
}

/* Only a good answer ends the failure of a broken link. Any other failure is dated anew when it
 * changes to or from an unclear answer, so that a first 404 after months of 403 gets its grace. */
static struct failure_row carry_on(struct failure_row earlier, enum health seen, double now)
{
    if (seen == HEALTH_GOOD)
        return (struct failure_row){0};
    if (seen == HEALTH_UNKNOWN || earlier.health == HEALTH_BROKEN)
        return earlier;
    bool goes_on =
        earlier.since > 0 && (earlier.health == HEALTH_DOUBTFUL) == (seen == HEALTH_DOUBTFUL);
    return (struct failure_row){.since = goes_on ? earlier.since : now, .health = seen};
}

double history_last_asked(const struct history *history, struct str link)
{
    const struct record *record = table_get(&history->links, link);
    return record ? record->asked : 0;
}

struct link_history history_note(struct history *history, struct str link, enum health health,
                                 bool was_asked)
{
    struct record *record =
        table_obtain(&history->links, link, history->links.arena, struct record);
    if (health > record->seen)
        record->seen = health;
    history->has_new_failure |= health == HEALTH_BROKEN && record->earlier.health != HEALTH_BROKEN;
    record->is_unsaved |=
        health && (was_asked || health != HEALTH_GOOD || record->earlier.since > 0);
    return (struct link_history){carry_on(record->earlier, health, history->now).since,
                                 record->past};
}

void history_take_back(struct history *history)
{
    TABLE_EACH (entry, &history->links) {
        struct record *record = entry->value;
        if (record->is_unsaved)
            record->seen = HEALTH_UNKNOWN;
        record->is_unsaved = false;
    }
}

void history_save(struct history *history)
{
    struct cache *cache = history->cache;
    TABLE_EACH (entry, &history->links) {
        struct record *record = entry->value;
        if (!record->is_unsaved)
            continue;
        record->is_unsaved = false;
        enum past past = record->seen == HEALTH_GOOD ? PAST_GOOD : record->past;
        if (record->seen == HEALTH_BROKEN && cache->is_new)
            past = PAST_BROKEN_FROM_START;
        change(cache, "INSERT OR REPLACE INTO links VALUES (?, ?, ?)", entry->key,
               (double[3]){history->now, past}, NULL);
        struct failure_row failure = carry_on(record->earlier, record->seen, history->now);
        if (failure.since > 0)
            change(cache, "INSERT OR REPLACE INTO failures VALUES (?, ?, ?, ?)", entry->key,
                   (double[]){(double)time(NULL), failure.since, failure.health}, NULL);
        else if (record->earlier.since > 0)
            change(cache, "DELETE FROM failures WHERE link = ?", entry->key, NULL, NULL);
    }
}
