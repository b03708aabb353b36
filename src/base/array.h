/* A growable array of any type. A zeroed one is empty. Growing moves the items. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/arena.h"

#include <stdlib.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)

/* The value is variadic so that a compound literal needs no parentheses. */
#define array_push(array, ...) array_push_in(NULL, array, __VA_ARGS__)
/* The same for an array that lives in an arena, and so is never freed. */
#define array_push_in(arena, array, ...)                                                           \
    ((array)->items = array_make_room(arena, (array)->items, (array)->count, &(array)->capacity,   \
                                      sizeof(*(array)->items)),                                    \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

#define array_sort(array, compare)                                                                 \
    array_sort_items((array)->items, (array)->count, sizeof(*(array)->items), compare)

#define array_free(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

static inline void *array_make_room(struct arena *arena, void *items, size_t count,
                                    size_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    *capacity = *capacity ? *capacity * 2 : 2;
    if (!arena)
        return memory_resize(items, *capacity, size);
    void *room = arena_alloc(arena, *capacity * size);
    return items ? memcpy(room, items, count * size) : room;
}

/* Goes before a local array that is to be freed when its block ends. */
#define SCOPED_ARRAY __attribute__((cleanup(array_free_items)))
static inline void array_free_items(void *array)
{
    void *items; /* the first member */
    memcpy(&items, array, sizeof(items));
    free(items);
}

/* Equal items keep their order. qsort() leaves that to the system, and reports would differ. */
void array_sort_items(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *));

/* How many items of a sorted array come before a key. `compare` gets an item and the key. */
#define array_rank(array, key, compare)                                                            \
    array_rank_items((array)->items, (array)->count, sizeof(*(array)->items), key, compare)
size_t array_rank_items(const void *items, size_t count, size_t size, const void *key,
                        int (*compare)(const void *item, const void *key));

/* The order of two numbers, as array_sort() wants it. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
