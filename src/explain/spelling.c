#include "explain/spelling.h"

/* A word with a slip or two shares its start or its end with the right one, and so sorts near it in
 * one of the two orders. Only this many neighbours on each side are looked at. */
enum {
    NEIGHBOURS = 48
};

void spelling_free(struct spelling *spelling)
{
    array_free(&spelling->words);
    table_free(&spelling->variants);
    arena_free(&spelling->arena);
    spelling->by_ending = NULL;
}

static struct str variant_key(struct arena *arena, struct str word)
{
    char *key = arena_alloc(arena, word.size), *out = key;
    for (size_t i = 0; i < word.size; i++) {
        char c = word.data[i];
        /* Between digits a sign matters: 1.10 is not 11.0. */
        if (c != '-' && c != '_' && c != '.' && c != ' ')
            *out++ = ascii_lower(c);
        else if (ascii_is_digit(str_at(word, i - 1)) && ascii_is_digit(str_at(word, i + 1)))
            *out++ = '-';
    }
    return str_between(key, out);
}

struct str spelling_find_variant(struct spelling *spelling, struct str word)
{
    static const struct str ambiguous = {"", 0};
    if (!table_count(&spelling->variants)) {
        ARRAY_EACH (each, &spelling->words) {
            struct table_entry *entry =
                table_enter(&spelling->variants, variant_key(&spelling->arena, *each), NULL);
            if (!entry->value)
                entry->value = arena_duplicate(&spelling->arena, each, sizeof(*each));
            else if (!str_equal(*(const struct str *)entry->value, *each))
                entry->value = (void *)&ambiguous;
        }
    }
    struct str key = variant_key(&spelling->arena, word);
    const struct str *found = key.size ? table_get(&spelling->variants, key) : NULL;
    return found ? *found : ambiguous;
}

static size_t shared_ending(struct str a, struct str b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[a.size - 1 - size] == b.data[b.size - 1 - size])
        size++;
    return size;
}

static int compare_starts(const void *a, const void *b)
{
    return str_compare(*(const struct str *)a, *(const struct str *)b);
}

static int compare_endings(const void *left, const void *right)
{
    struct str a = *(const struct str *)left, b = *(const struct str *)right;
    size_t shared = shared_ending(a, b);
    return COMPARE((unsigned char)str_at(a, a.size - 1 - shared),
                   (unsigned char)str_at(b, b.size - 1 - shared));
}

struct range {
    const struct str *first, *end;
};

static struct range neighbours(struct spelling *spelling, struct str word, bool by_ending)
{
    size_t count = spelling->words.count;
    if (!count)
        return (struct range){NULL, NULL};
    if (!spelling->by_ending) {
        array_sort(&spelling->words, compare_starts);
        spelling->by_ending =
            arena_duplicate(&spelling->arena, spelling->words.items, count * sizeof(word));
        qsort(spelling->by_ending, count, sizeof(word), compare_endings);
    }
    const struct str *words = by_ending ? spelling->by_ending : spelling->words.items;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((by_ending ? compare_endings : compare_starts)(&words[middle], &word) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return (struct range){words + (low > NEIGHBOURS ? low - NEIGHBOURS : 0),
                          words + (count - low > NEIGHBOURS ? low + NEIGHBOURS : count)};
}

/* The word with the highest score so far. */
struct contest {
    struct str word;
    size_t score;
    bool tied;
};

static void enter(struct contest *contest, struct str word, size_t score)
{
    if (score > contest->score)
        *contest = (struct contest){word, score, false};
    else if (score == contest->score && !str_equal(word, contest->word))
        contest->tied = true;
}

static bool have_same_digits(struct str a, struct str b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.size && !ascii_is_digit(a.data[i]))
            i++;
        while (j < b.size && !ascii_is_digit(b.data[j]))
            j++;
        if (i == a.size || j == b.size || a.data[i] != b.data[j])
            return i == a.size && j == b.size;
    }
}

struct str spelling_find_close(struct spelling *spelling, struct str word, size_t edits)
{
    struct contest contest = {STR(""), 0, false};
    for (int order = 0; order < 2 && edits; order++) {
        struct range range = neighbours(spelling, word, order);
        for (const struct str *other = range.first; other != range.end; other++)
            if (other->size + edits >= word.size && word.size + edits >= other->size &&
                have_same_digits(word, *other))
                enter(&contest, *other, edits + 1 - str_distance(word, *other, edits));
    }
    return contest.tied ? STR("") : contest.word;
}

static size_t count_shared_parts(struct str a, struct str b)
{
    size_t shared = shared_ending(a, b), parts = 0;
    for (size_t i = a.size - shared; i < a.size; i++)
        parts += a.data[i] == '.';
    return parts;
}

struct str spelling_find_by_ending(struct spelling *spelling, struct str word, size_t least)
{
    struct contest contest = {STR(""), 0, false};
    struct range range = neighbours(spelling, word, true);
    for (const struct str *other = range.first; other != range.end; other++)
        enter(&contest, *other, count_shared_parts(word, *other));
    return contest.tied || contest.score < least ? STR("") : contest.word;
}
