#include "check/places.h"

/* What occurrences are looked up by. */
struct link_key {
    uint32_t line;
    struct str href;
    int on_equal; /* the result of comparing with an occurrence of this line and href */
};

static int compare_with_key(const void *item, const void *wanted)
{
    const struct occurrence *occurrence = *(struct occurrence *const *)item;
    const struct link_key *key = wanted;
    int order = COMPARE(occurrence->line, key->line);
    order = order ? order : str_compare(ref_text(occurrence->link->ref), key->href);
    return order ? order : key->on_equal;
}

static int compare_occurrences(const void *left, const void *right)
{
    const struct occurrence *a = *(struct occurrence *const *)left,
                            *b = *(struct occurrence *const *)right;
    int order = compare_with_key(left, &(struct link_key){b->line, ref_text(b->link->ref), 0});
    return order ? order : COMPARE(a->link->kind, b->link->kind);
}

places_by_file places_list(struct arena *arena, const struct findings *findings,
                           bool (*wanted)(const struct occurrence *occurrence))
{
    struct table by_path = {.arena = arena};
    ARRAY_EACH (finding, &findings->list) {
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            if (!wanted(occurrence) || !occurrence->link->is_in_page)
                continue;
            struct file_places *file =
                table_obtain(&by_path, occurrence->file->path, arena, struct file_places);
            file->file = occurrence->file->node;
            array_push_in(arena, &file->occurrences, occurrence);
        }
    }
    table_sort(&by_path);
    places_by_file places = {0};
    TABLE_EACH (entry, &by_path) {
        struct file_places *file = entry->value;
        array_sort(&file->occurrences, compare_occurrences);
        array_push_in(arena, &places, *file);
    }
    return places;
}

size_t places_find(const struct file_places *places, uint32_t line, struct str href, size_t *count)
{
    struct link_key start = {line, href, 0}, end = {line, href, -1};
    size_t first = array_rank(&places->occurrences, &start, compare_with_key);
    *count = array_rank(&places->occurrences, &end, compare_with_key) - first;
    return first;
}
