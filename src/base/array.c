#include "base/array.h"

static void merge_sort(char *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *), char *spare)
{
    if (count < 2)
        return;
    size_t half = count / 2 * size;
    char *right = items + half, *end = items + count * size;
    merge_sort(items, count / 2, size, compare, spare);
    merge_sort(right, count - count / 2, size, compare, spare);
    if (compare(right - size, right) <= 0)
        return;
    char *left = memcpy(spare, items, half);
    for (; left < spare + half; items += size) {
        char **first = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(items, *first, size);
        *first += size;
    }
}

void array_sort_items(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    char *spare = memory_resize(NULL, count / 2, size);
    merge_sort(items, count, size, compare, spare);
    free(spare);
}

size_t array_rank_items(const void *items, size_t count, size_t size, const void *key,
                        int (*compare)(const void *item, const void *key))
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare((const char *)items + middle * size, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
