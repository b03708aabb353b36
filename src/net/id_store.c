#include "net/id_store.h"

#include "base/log.h"
#include "platform/platform.h"

#include <stdlib.h>

enum {
    MOST_IN_MEMORY = 8 * 1024 * 1024
};

/* A free slot holds 0. With 63 bits, a missing id is not going to be taken for another. */
static uint64_t hash_of(struct str id)
{
    return str_hash(id) | 1;
}

static size_t first_slot(const struct id_set *set, uint64_t hash)
{
    return (size_t)((hash >> 1) % set->slot_count);
}

/* Where there is no room for a file, the ids stay in memory. */
static bool move_to_file(struct id_store *store, struct id_set *set, struct str bytes)
{
    if (store->arena.size + bytes.size <= MOST_IN_MEMORY)
        return false;
    store->has_file = store->has_file || !platform_open_temporary(&store->file);
    if (!store->has_file || platform_write(store->file, store->file_size, bytes.data, bytes.size))
        return false;
    set->file = store->file;
    set->offset = store->file_size;
    store->file_size += (int64_t)bytes.size;
    return true;
}

const struct id_set *id_store_add(struct id_store *store, struct str packed)
{
    struct id_set *set = arena_new(&store->arena, struct id_set);
    for (struct str rest = packed; rest.size; set->count++)
        str_take_until(&rest, '\0');
    set->slot_count = set->count + set->count / 2 + 1;
    set->packed_size = packed.size;
    size_t size = set->slot_count * sizeof(uint64_t) + packed.size;
    uint64_t *slots = memory_zeroed(size, 1);
    for (struct str rest = packed; rest.size;) {
        uint64_t hash = hash_of(str_take_until(&rest, '\0'));
        size_t slot = first_slot(set, hash);
        while (slots[slot] && slots[slot] != hash)
            slot = (slot + 1) % set->slot_count;
        slots[slot] = hash;
    }
    if (packed.size)
        memcpy(slots + set->slot_count, packed.data, packed.size);
    if (!move_to_file(store, set, (struct str){(const char *)slots, size}))
        set->bytes = arena_duplicate(&store->arena, slots, size);
    free(slots);
    return set;
}

void id_store_free(struct id_store *store)
{
    if (store->has_file)
        platform_close(store->file);
    arena_free(&store->arena);
}

static void read_bytes(const struct id_set *set, size_t at, void *into, size_t size)
{
    size_t got = size;
    if (set->bytes) {
        memcpy(into, set->bytes + at, size);
    } else if (platform_read(set->file, set->offset + (int64_t)at, into, &got) || got != size) {
        log_error("cannot read back the temporary file that stands in for memory");
        memory_exhausted();
    }
}

bool id_set_has(const struct id_set *set, struct str id)
{
    uint64_t hash = hash_of(id), found;
    for (size_t slot = first_slot(set, hash);; slot = (slot + 1) % set->slot_count) {
        read_bytes(set, slot * sizeof(found), &found, sizeof(found));
        if (!found || found == hash)
            return found != 0;
    }
}

struct str id_set_packed(const struct id_set *set, struct arena *arena)
{
    char *packed = arena_alloc(arena, set->packed_size + 1);
    read_bytes(set, set->slot_count * sizeof(uint64_t), packed, set->packed_size);
    packed[set->packed_size] = '\0';
    return (struct str){packed, set->packed_size};
}
