#include "html/fast_path.h"

#include <stdlib.h>

enum {
    MEMORY_LIMIT = 4 * 1024 * 1024,
    LONGEST_CHUNK = 256 * 1024,
    KEY_SIZE = 128, /* the bytes at a chunk's start by which it is looked up */
    BUCKETS = 2048,
    WAYS = 4,       /* chunks that start alike and go on differently, as with a highlighted entry */
    SIGHTINGS = 16, /* for each bucket */
};

struct chunks_index {
    struct chunk *buckets[BUCKETS][WAYS];
    uint32_t sightings[BUCKETS][SIGHTINGS]; /* hashes of chunks that were offered once */
};

static size_t bucket_of(struct str rest)
{
    return str_hash(str_head(rest, KEY_SIZE)) % BUCKETS;
}

static bool comes_next(const struct chunk *chunk, struct str rest, const struct nesting *nesting)
{
    bool ends_alike =
        chunk->ends_page ? rest.size == chunk->text.size : str_at(rest, chunk->text.size) == '<';
    return ends_alike && nesting_equal(&chunk->before, nesting) &&
           str_has_prefix(rest, chunk->text);
}

static struct chunk *look_up(const struct chunks *chunks, struct str rest,
                             const struct nesting *nesting)
{
    size_t number = bucket_of(rest);
    struct chunk *const *bucket = chunks->index->buckets[number];
    for (size_t way = 0; way < WAYS && bucket[way]; way++)
        if (comes_next(bucket[way], rest, nesting))
            return bucket[way];
    /* The chunk will be read and then offered, and meanwhile its sightings can come from memory. */
    __builtin_prefetch(&chunks->index->sightings[number][0]);
    __builtin_prefetch(&chunks->index->sightings[number][SIGHTINGS - 1]);
    return NULL;
}

const struct chunk *chunks_find(struct chunks *chunks, struct str rest,
                                const struct nesting *nesting)
{
    if (!chunks->index)
        return NULL;
    /* A sidebar's chunks come in the same order on every page, which saves looking them up. */
    struct chunk *last = chunks->last_found, *chunk = last ? last->next : NULL;
    if (!chunk || !comes_next(chunk, rest, nesting))
        chunk = look_up(chunks, rest, nesting);
    if (last && chunk)
        last->next = chunk;
    if (chunk)
        __builtin_prefetch(chunk->next);
    chunks->last_found = chunk;
    return chunk;
}

void chunks_offer(struct chunks *chunks, struct str rest, const struct chunk *chunk)
{
    if (chunk->text.size > LONGEST_CHUNK)
        return;
    if (chunks->memory.size > MEMORY_LIMIT)
        chunks_forget(chunks);
    if (!chunks->index)
        chunks->index = memory_zeroed(1, sizeof(*chunks->index));

    /* Its two ends and its size tell a chunk from the others well enough. */
    size_t size = chunk->text.size, number = bucket_of(rest);
    uint64_t hash =
        (str_hash(str_head(chunk->text, KEY_SIZE)) + size) * UINT64_C(0x9E3779B97F4A7C15) ^
        str_hash(str_tail(chunk->text, KEY_SIZE));
    uint32_t *sighting = &chunks->index->sightings[number][hash % SIGHTINGS];
    if (*sighting != hash >> 32) {
        *sighting = (uint32_t)(hash >> 32);
        return;
    }
    struct chunk *kept = arena_duplicate(&chunks->memory, chunk, sizeof(*chunk));
    kept->text = arena_copy(&chunks->memory, chunk->text);
    struct chunk **bucket = chunks->index->buckets[number];
    for (size_t way = WAYS - 1; way > 0; way--)
        bucket[way] = bucket[way - 1];
    bucket[0] = kept;
}

void chunks_forget(struct chunks *chunks)
{
    free(chunks->index);
    chunks->index = NULL;
    chunks->last_found = NULL;
    arena_free(&chunks->memory);
}
