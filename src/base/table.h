/* A hash table from bytes to pointers. It owns neither. A zeroed table is empty.
 * Entries keep the order in which they came, so no result depends on a hash.
 * Any number of threads may read while none writes. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/arena.h"
#include "base/array.h"

struct table_entry {
    struct str key;
    void *value;
};

struct table {
    ARRAY(struct table_entry) entries;
    struct table_slot *slots;
    size_t slot_count;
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
/* Uses the table as a set: true if the key is new. */
bool table_add(struct table *table, struct str key, struct arena *keys);

/* A key for a table of objects: the bytes of a pointer variable. */
#define TABLE_KEY(pointer) ((struct str){(const char *)&(pointer), sizeof(void *)})

static inline size_t table_count(const struct table *table)
{
    return table->entries.count;
}

/* Empties the table but keeps its memory. */
void table_clear(struct table *table);
void table_free(struct table *table);

#endif
