/* A hash table from bytes to pointers. It owns neither. A zeroed table is empty, and must be freed.
 * One that is made as {.arena = a} lives in that arena instead.
 * Entries keep the order in which they came, so no result depends on a hash.
 * Any number of threads may read while none writes. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/array.h"

struct table_entry {
    struct str key;
    void *value;
};

struct table {
    ARRAY(struct table_entry) entries;
    struct table_slot *slots;
    size_t slot_count;
    struct arena *arena;
};

#define TABLE_EACH(entry, table) ARRAY_EACH (entry, &(table)->entries)

/* The entry of a key, or NULL. It is valid until the next one is added. */
struct table_entry *table_find(const struct table *table, struct str key);
/* The value of a key, or NULL. */
void *table_get(const struct table *table, struct str key);

/* The entry of a key, added with a NULL value if it is new. A new key is copied to `keys`;
 * if that is NULL, the key must outlive the table. */
struct table_entry *table_enter(struct table *table, struct str key, struct arena *keys)
    __attribute__((returns_nonnull));
/* The value of a key. A new key is copied to the arena, and gets a zeroed value there. */
#define table_obtain(table, key, arena, type)                                                      \
    ((type *)table_obtain_bytes(table, key, arena, sizeof(type)))
void *table_obtain_bytes(struct table *table, struct str key, struct arena *arena, size_t size)
    __attribute__((returns_nonnull));
/* Uses the table as a set: true if the key is new. */
bool table_add(struct table *table, struct str key, struct arena *keys);

/* Enters all of another table, whose keys must outlive this one. */
void table_merge(struct table *table, const struct table *other);

/* A key for a table of objects: the bytes of a pointer variable. */
#define TABLE_KEY(pointer) ((struct str){(const char *)&(pointer), sizeof(void *)})

static inline size_t table_count(const struct table *table)
{
    return table->entries.count;
}

/* Puts the entries in the order of their keys. After that, the table can only be gone through. */
void table_sort(struct table *table);
/* Empties the table but keeps its memory. */
void table_clear(struct table *table);
void table_free(struct table *table);

#endif
