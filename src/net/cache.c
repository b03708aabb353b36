#include "net/cache.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <time.h>

#define APPLICATION_ID "AnWa"
#define APPLICATION_NUMBER "1097750369" /* the same four bytes */

enum {
    FORMAT = 1,
    HEADER_SIZE = 72,
    VERSION_OFFSET = 60,
    APPLICATION_OFFSET = 68,
    BUSY_MILLISECONDS = 10000,
    /* Lapsed rows stay a while: another run may have a longer --cache-age, and a monthly run
     * must find the failures of the one before. */
    LEAST_KEPT_SECONDS = 45 * 24 * 3600,
};

struct cache {
    const char *path;
    double age, kept;
    sqlite3 *database; /* NULL once it has been given up on */
    sqlite3_stmt *select, *insert, *remove, *insert_failure, *remove_failure;
    bool writing, is_new;
};

/* The header is read directly, so that SQLite never touches a file that is not ours.
 * Gives the reason not to use the file, or NULL. */
static const char *find_objection(const char *path)
{
    struct buffer head = {0};
    char header[HEADER_SIZE];
    int error = file_read_head(path, sizeof(header), &head);
    size_t size = head.size;
    memcpy(header, buffer_str(&head).data, size);
    buffer_free(&head);
    if (error)
        return error == ENOENT ? NULL : file_error(error);
    if (size == 0)
        return NULL;
    if (size != HEADER_SIZE || memcmp(header, "SQLite format 3", 16) != 0 ||
        memcmp(header + APPLICATION_OFFSET, APPLICATION_ID, 4) != 0)
        return "it is damaged or is not an anchorwatch cache, and is left as it is (delete it to "
               "start anew)";
    if (memcmp(header + VERSION_OFFSET, (const char[]){0, 0, 0, FORMAT}, 4) != 0)
        return "it is in the format of a later version, and is left as it is";
    return NULL;
}

static void disconnect(struct cache *cache)
{
    sqlite3_finalize(cache->select);
    sqlite3_finalize(cache->insert);
    sqlite3_finalize(cache->remove);
    sqlite3_finalize(cache->insert_failure);
    sqlite3_finalize(cache->remove_failure);
    sqlite3_close(cache->database);
    *cache = (struct cache){.path = cache->path, .age = cache->age, .kept = cache->kept};
}

/* Passes on whether a call went well. If not, the cache is given up on. */
static bool succeeded(struct cache *cache, int result)
{
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return true;
    /* SQLITE_ERROR here means that the table is not as it should be. */
    bool damaged = result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR;
    disconnect(cache);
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
    return succeeded(cache, sqlite3_exec(cache->database, sql, NULL, NULL, NULL));
}

static bool prepare(struct cache *cache, const char *sql, sqlite3_stmt **statement)
{
    return succeeded(cache, sqlite3_prepare_v2(cache->database, sql, -1, statement, NULL));
}

static int note_row(void *matched, int columns, char **values, char **names)
{
    (void)names;
    *(bool *)matched = columns == 1 && (str_is(str_from(values[0]), "ok") ||
                                        str_is(str_from(values[0]), APPLICATION_NUMBER));
    return 0;
}

/* Runs a pragma, and finds whether it answers "ok" or with our application's number. */
static bool ask(struct cache *cache, const char *pragma, bool *matched)
{
    *matched = false;
    return succeeded(cache, sqlite3_exec(cache->database, pragma, note_row, matched, NULL));
}

static bool connect_to_file(struct cache *cache)
{
    struct arena arena = {0};
    int result = sqlite3_open(path_for_library(&arena, cache->path), &cache->database);
    arena_free(&arena);
    if (!succeeded(cache, result))
        return false;
    sqlite3_busy_timeout(cache->database, BUSY_MILLISECONDS);
    bool is_marked = false, is_sound;
    bool good =
        execute(cache, "PRAGMA trusted_schema = OFF") &&
        ask(cache, "PRAGMA application_id", &is_marked) &&
        (is_marked ||
         execute(cache, "BEGIN IMMEDIATE; PRAGMA application_id = " APPLICATION_NUMBER "; "
                        "PRAGMA user_version = 1; "
                        "CREATE TABLE IF NOT EXISTS results(url TEXT PRIMARY KEY, checked INTEGER, "
                        "status INTEGER, location BLOB, flags INTEGER, ids BLOB); COMMIT")) &&
        ask(cache, "PRAGMA quick_check(1)", &is_sound) &&
        succeeded(cache, is_sound ? SQLITE_OK : SQLITE_CORRUPT) &&
        prepare(cache, "SELECT checked, status, location, flags, ids FROM results WHERE url = ?",
                &cache->select) &&
        prepare(cache, "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)",
                &cache->insert) &&
        prepare(cache, "DELETE FROM results WHERE url = ?", &cache->remove);
    cache->is_new = !is_marked;
    return good;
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
        disconnect(cache);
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
    if (!cache->database)
        return false;
    sqlite3_stmt *select = cache->select;
    sqlite3_bind_text(select, 1, url.data, (int)url.size, SQLITE_STATIC);
    int step = sqlite3_step(select);
    if (!succeeded(cache, step))
        return false;
    double elapsed =
        step == SQLITE_ROW ? (double)time(NULL) - sqlite3_column_double(select, 0) : -1;
    bool is_fresh = elapsed >= 0 && elapsed < cache_lifetime(url, cache->age);
    if (is_fresh)
        *result = (struct cached){
            .status = sqlite3_column_int(select, 1),
            .location = cache_copy_column(select, arena, 2),
            .flags = (unsigned)sqlite3_column_int(select, 3),
            .ids = cache_copy_column(select, arena, 4),
        };
    sqlite3_reset(select);
    return is_fresh;
}

void cache_read_failures(struct cache *cache, cache_failure_reader *reader, void *context)
{
    sqlite3_stmt *select = NULL;
    /* There may be no such table yet. Any other trouble shows again on writing. */
    if (!cache->database ||
        sqlite3_prepare_v2(cache->database,
                           "SELECT link, since, health FROM failures WHERE checked >= ?", -1,
                           &select, NULL) != SQLITE_OK)
        return;
    sqlite3_bind_double(select, 1, (double)time(NULL) - cache->kept);
    while (sqlite3_step(select) == SQLITE_ROW) {
        const char *link = sqlite3_column_blob(select, 0);
        reader(context, (struct str){link, (size_t)sqlite3_column_bytes(select, 0)},
               (struct cached_failure){sqlite3_column_double(select, 1),
                                       sqlite3_column_int(select, 2)});
    }
    sqlite3_finalize(select);
}

static bool start_writing(struct cache *cache)
{
    if (!cache->database || cache->writing)
        return cache->writing;
    cache->writing =
        execute(cache,
                "BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS failures(link TEXT PRIMARY KEY, "
                "checked INTEGER, since REAL, health INTEGER)") &&
        (cache->insert_failure ||
         (prepare(cache, "INSERT OR REPLACE INTO failures VALUES (?, ?, ?, ?)",
                  &cache->insert_failure) &&
          prepare(cache, "DELETE FROM failures WHERE link = ?", &cache->remove_failure)));
    return cache->writing;
}

void cache_put_failure(struct cache *cache, struct str link, const struct cached_failure *failure)
{
    if (!start_writing(cache))
        return;
    sqlite3_stmt *statement = failure ? cache->insert_failure : cache->remove_failure;
    sqlite3_bind_text(statement, 1, link.data, (int)link.size, SQLITE_STATIC);
    if (failure) {
        sqlite3_bind_int64(statement, 2, time(NULL));
        sqlite3_bind_double(statement, 3, failure->since);
        sqlite3_bind_int(statement, 4, failure->health);
    }
    if (succeeded(cache, sqlite3_step(statement)))
        sqlite3_reset(statement);
}

void cache_put(struct cache *cache, struct str url, const struct cached *result)
{
    if (!start_writing(cache))
        return;
    sqlite3_stmt *statement = result ? cache->insert : cache->remove;
    sqlite3_bind_text(statement, 1, url.data, (int)url.size, SQLITE_STATIC);
    if (result) {
        sqlite3_bind_int64(statement, 2, time(NULL));
        sqlite3_bind_int(statement, 3, result->status);
        sqlite3_bind_blob(statement, 4, result->location.data, (int)result->location.size,
                          SQLITE_STATIC);
        sqlite3_bind_int(statement, 5, (int)result->flags);
        sqlite3_bind_blob(statement, 6, result->ids.data, (int)result->ids.size, SQLITE_STATIC);
    }
    if (succeeded(cache, sqlite3_step(statement)))
        sqlite3_reset(statement);
}

void cache_commit(struct cache *cache)
{
    if (!cache->writing)
        return;
    cache->writing = false;
    long long oldest = (long long)((double)time(NULL) - cache->kept);
    char *sql = memory_checked(sqlite3_mprintf("DELETE FROM results WHERE checked < %lld; "
                                               "DELETE FROM failures WHERE checked < %lld; COMMIT",
                                               oldest, oldest));
    execute(cache, sql);
    sqlite3_free(sql);
}
