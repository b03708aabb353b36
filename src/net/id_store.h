/* The ids of fetched pages. A link that is judged later may ask for any of them, so all are kept,
 * but past a few megabytes they go to a temporary file. Each page's ids are a hash table that can
 * be searched where it lies. For one thread.
 *
 * Ids are passed around packed: each is followed by a NUL. */
#ifndef NET_ID_STORE_H
#define NET_ID_STORE_H

#include "base/arena.h"

/* A zeroed one is ready. */
struct id_store {
    struct arena arena;
    bool has_file;
    int file;
    int64_t file_size;
};

/* One page's ids. Its bytes are a table of their hashes, and then the packed ids. */
struct id_set {
    size_t count, slot_count, packed_size;
    const char *bytes; /* NULL if they are in the file */
    int file;
    int64_t offset;
};

/* The set lasts as long as the store. */
const struct id_set *id_store_add(struct id_store *store, struct str packed);
void id_store_free(struct id_store *store);

bool id_set_has(const struct id_set *set, struct str id);
struct str id_set_packed(const struct id_set *set, struct arena *arena);

#endif
