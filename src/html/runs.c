#include "html/runs.h"

#include <stdlib.h>

enum {
    MEMORY_LIMIT = 4 * 1024 * 1024,
    LONGEST_RUN = 256 * 1024,
    KEY_SIZE = 128, /* the bytes at a run's start by which it is looked up */
    BUCKETS = 2048,
    WAYS = 4, /* runs that start alike and go on differently, as with a highlighted entry */
    SIGHTINGS = 32768,
};

struct runs_index {
    const struct run *buckets[BUCKETS][WAYS];
    uint32_t sightings[SIGHTINGS]; /* hashes of runs that were offered once */
};

static size_t bucket_of(struct str rest)
{
    return str_hash(str_head(rest, KEY_SIZE)) % BUCKETS;
}

const struct run *runs_find(const struct runs *runs, struct str rest, const struct nesting *nesting)
{
    if (!runs->index)
        return NULL;
    const struct run *const *bucket = runs->index->buckets[bucket_of(rest)];
    for (size_t way = 0; way < WAYS && bucket[way]; way++) {
        const struct run *run = bucket[way];
        bool ends_alike =
            run->ends_page ? rest.size == run->text.size : str_at(rest, run->text.size) == '<';
        if (ends_alike && nesting_equal(&run->before, nesting) && str_has_prefix(rest, run->text))
            return run;
    }
    return NULL;
}

void runs_offer(struct runs *runs, struct str rest, const struct run *run)
{
    if (run->text.size > LONGEST_RUN)
        return;
    if (runs->memory.size > MEMORY_LIMIT)
        runs_forget(runs);
    if (!runs->index)
        runs->index = memory_zeroed(1, sizeof(*runs->index));

    /* Its two ends and its size tell a run from the others well enough. */
    size_t size = run->text.size;
    uint64_t hash =
        (str_hash(str_head(run->text, KEY_SIZE)) + size) * UINT64_C(0x9E3779B97F4A7C15) ^
        str_hash(str_skip(run->text, size > KEY_SIZE ? size - KEY_SIZE : 0));
    uint32_t *sighting = &runs->index->sightings[hash % SIGHTINGS];
    if (*sighting != hash >> 32) {
        *sighting = (uint32_t)(hash >> 32);
        return;
    }
    struct run *kept = arena_duplicate(&runs->memory, run, sizeof(*run));
    kept->text = arena_copy(&runs->memory, run->text);
    const struct run **bucket = runs->index->buckets[bucket_of(rest)];
    for (size_t way = WAYS - 1; way > 0; way--)
        bucket[way] = bucket[way - 1];
    bucket[0] = kept;
}

void runs_forget(struct runs *runs)
{
    free(runs->index);
    runs->index = NULL;
    arena_free(&runs->memory);
}
