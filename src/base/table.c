#include "base/table.h"

struct table_slot {
    uint32_t hash;
    uint32_t entry; /* its index plus one; 0 in a free slot */
};

static struct table_slot *probe(const struct table *table, struct str key, uint32_t hash)
{
    size_t mask = table->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        struct table_slot *slot = &table->slots[i];
        if (!slot->entry ||
            (slot->hash == hash && str_equal(table->entries.items[slot->entry - 1].key, key)))
            return slot;
    }
}

static void grow(struct table *table)
{
    if (table->entries.count >= UINT32_MAX / 4)
        memory_exhausted();
    size_t count = table->slot_count ? table->slot_count * 2 : 8;
    struct table_slot *slots = table->arena ? arena_zeroed(table->arena, count, sizeof(*slots))
                                            : memory_zeroed(count, sizeof(*slots));
    for (size_t old = 0; old < table->slot_count; old++) {
        if (!table->slots[old].entry)
            continue;
        size_t i = table->slots[old].hash & (count - 1);
        while (slots[i].entry)
            i = (i + 1) & (count - 1);
        slots[i] = table->slots[old];
    }
    if (!table->arena)
        free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

struct table_entry *table_find(const struct table *table, struct str key)
{
    if (!table->entries.count)
        return NULL;
    const struct table_slot *slot = probe(table, key, (uint32_t)str_hash(key));
    return slot->entry ? &table->entries.items[slot->entry - 1] : NULL;
}

void *table_get(const struct table *table, struct str key)
{
    const struct table_entry *entry = table_find(table, key);
    return entry ? entry->value : NULL;
}

struct table_entry *table_enter(struct table *table, struct str key, struct arena *keys)
{
    uint32_t hash = (uint32_t)str_hash(key);
    if (table->entries.count * 3 >= table->slot_count * 2)
        grow(table);
    struct table_slot *slot = probe(table, key, hash);
    if (!slot->entry) {
        array_push_in(table->arena, &table->entries,
                      (struct table_entry){keys ? arena_copy(keys, key) : key, NULL});
        *slot = (struct table_slot){hash, (uint32_t)table->entries.count};
    }
    return &table->entries.items[slot->entry - 1];
}

void *table_obtain_bytes(struct table *table, struct str key, struct arena *arena, size_t size)
{
    struct table_entry *entry = table_enter(table, key, arena);
    return entry->value = entry->value ? entry->value : arena_zeroed(arena, 1, size);
}

static int compare_keys(const void *a, const void *b)
{
    return str_compare(((const struct table_entry *)a)->key, ((const struct table_entry *)b)->key);
}

void table_sort(struct table *table)
{
    array_sort(&table->entries, compare_keys);
}

bool table_add(struct table *table, struct str key, struct arena *keys)
{
    size_t before = table->entries.count;
    table_enter(table, key, keys);
    return table->entries.count > before;
}

void table_merge(struct table *table, const struct table *other)
{
    TABLE_EACH (entry, other)
        table_enter(table, entry->key, NULL)->value = entry->value;
}

void table_clear(struct table *table)
{
    table->entries.count = 0;
    if (table->slots)
        memset(table->slots, 0, table->slot_count * sizeof(*table->slots));
}

void table_free(struct table *table)
{
    array_free(&table->entries);
    free(table->slots);
    *table = (struct table){0};
}
