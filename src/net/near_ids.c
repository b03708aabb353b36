#include "net/near_ids.h"

#include "base/buffer.h"

enum {
    SMALL_PAGE = 256, /* ids */
    MOST_EDITS = 2,
    MOST_OF_A_KIND = 24,
};

/* An id that resembles the missing one. A lower rank is nearer. */
struct near_id {
    struct str id;
    size_t rank;
};

typedef ARRAY(struct near_id) candidate_array;
typedef ARRAY(struct ref_at) ref_at_array;

/* Without letter case, punctuation or a section's number in front. */
static struct str letters_of(struct buffer *room, struct str id)
{
    room->size = 0;
    char *letters = buffer_reserve(room, id.size + 1);
    size_t size = 0;
    for (size_t i = 0; i < id.size; i++)
        if (ascii_is_alpha(id.data[i]) || (size && ascii_is_digit(id.data[i])))
            letters[size++] = ascii_lower(id.data[i]);
    return (struct str){letters, size};
}

/* How many dotted parts two names share at their ends. */
static size_t count_shared_parts(struct str a, struct str b)
{
    size_t parts = 0;
    for (; a.size && b.size && str_last(a) == str_last(b); a.size--, b.size--)
        parts += str_last(a) == '.';
    return parts + ((!a.size || str_last(a) == '.') && (!b.size || str_last(b) == '.'));
}

static int compare_candidates(const void *left, const void *right)
{
    const struct near_id *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->id.data, b->id.data);
}

static void add_id(ref_at_array *refs_at, struct arena *arena, struct str id)
{
    array_push(refs_at, (struct ref_at){.ref = ref_new(arena, REF_ID, ROLE_PLAIN, id)});
}

static void add_nearest(ref_at_array *refs_at, struct arena *arena, candidate_array *candidates)
{
    array_sort(candidates, compare_candidates);
    for (size_t i = 0; i < candidates->count && i < MOST_OF_A_KIND; i++)
        add_id(refs_at, arena, candidates->items[i].id);
    array_free(candidates);
}

static void add_resembling(ref_at_array *refs_at, struct arena *arena, struct str packed,
                           struct str missing)
{
    struct buffer missing_room = {0}, room = {0};
    struct str wanted = letters_of(&missing_room, missing);
    candidate_array by_spelling = {0}, by_ending = {0};
    while (packed.size) {
        struct str id = str_take_until(&packed, '\0'), letters = letters_of(&room, id);
        size_t edits = str_distance(wanted, letters, MOST_EDITS),
               parts = count_shared_parts(missing, id);
        /* A heading may have lost words at its start. */
        if (!parts && str_has_suffix(wanted, letters))
            parts = letters.size;
        if (edits <= MOST_EDITS) {
            /* Of ids with the same letters, those with the same signs come first. */
            size_t rank = edits * (MOST_EDITS + 2) + str_distance(missing, id, MOST_EDITS);
            array_push(&by_spelling, (struct near_id){id, rank});
        } else if (parts) {
            array_push(&by_ending, (struct near_id){id, SIZE_MAX - parts});
        }
    }
    add_nearest(refs_at, arena, &by_spelling);
    add_nearest(refs_at, arena, &by_ending);
    buffer_free(&missing_room);
    buffer_free(&room);
}

const struct page *near_ids_find(struct near_ids *near, const struct id_set *set,
                                 struct str missing, unsigned traits)
{
    bool is_small = set->count <= SMALL_PAGE;
    arena_reset(&near->scratch);
    struct str key = arena_concat(&near->scratch, TABLE_KEY(set), is_small ? STR("") : missing);
    struct table_entry *entry = table_enter(&near->pages, key, &near->arena);
    if (!entry->value) {
        struct str packed = id_set_packed(set, &near->scratch);
        ref_at_array refs_at = {0};
        while (is_small && packed.size)
            add_id(&refs_at, &near->arena, str_take_until(&packed, '\0'));
        if (!is_small)
            add_resembling(&refs_at, &near->arena, packed, missing);
        entry->value = page_from_refs(&near->arena, refs_at.items, refs_at.count, traits);
        array_free(&refs_at);
    }
    return entry->value;
}

void near_ids_free(struct near_ids *near)
{
    table_free(&near->pages);
    arena_free(&near->arena);
    arena_free(&near->scratch);
}
