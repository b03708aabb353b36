#include "check/places.h"

static int compare_to(const struct occurrence *occurrence, uint32_t line, struct str href)
{
    return occurrence->line != line ? COMPARE(occurrence->line, line)
                                    : str_compare(ref_text(occurrence->link->ref), href);
}

static int compare_occurrences(const void *left, const void *right)
{
    const struct occurrence *a = *(struct occurrence *const *)left,
                            *b = *(struct occurrence *const *)right;
    int order = compare_to(a, b->line, ref_text(b->link->ref));
    order = order ? order : COMPARE(a->link->kind, b->link->kind);
    return order ? order : COMPARE((uintptr_t)a, (uintptr_t)b);
}

static int compare_files(const void *left, const void *right)
{
    const struct file_places *a = left, *b = right;
    return str_compare(a->file->path, b->file->path);
}

places_by_file places_list(const struct findings *findings,
                           bool (*wanted)(const struct occurrence *occurrence))
{
    places_by_file places = {0};
    struct arena arena = {0};
    struct table by_path = {0};
    ARRAY_EACH (finding, &findings->list) {
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            if (!wanted(occurrence) || !occurrence->link->is_in_page)
                continue;
            struct table_entry *entry = table_enter(&by_path, occurrence->file->path, NULL);
            if (!entry->value)
                entry->value = arena_new(&arena, struct file_places);
            struct file_places *file = entry->value;
            file->file = occurrence->file->node;
            array_push(&file->occurrences, occurrence);
        }
    }
    TABLE_EACH (entry, &by_path) {
        struct file_places *file = entry->value;
        array_sort(&file->occurrences, compare_occurrences);
        array_push(&places, *file);
    }
    array_sort(&places, compare_files);
    table_free(&by_path);
    arena_free(&arena);
    return places;
}

void places_free(places_by_file *places)
{
    ARRAY_EACH (each, places)
        array_free(&each->occurrences);
    array_free(places);
}

/* The index of the first occurrence that compares to the key as `least` or higher. */
static size_t find_bound(const struct file_places *places, uint32_t line, struct str href,
                         int least)
{
    size_t low = 0;
    for (size_t high = places->occurrences.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = compare_to(places->occurrences.items[middle], line, href);
        if (COMPARE(order, 0) < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t places_find(const struct file_places *places, uint32_t line, struct str href, size_t *count)
{
    size_t first = find_bound(places, line, href, 0);
    *count = find_bound(places, line, href, 1) - first;
    return first;
}
