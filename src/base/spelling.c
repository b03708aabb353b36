#include "base/spelling.h"

/* A word with a slip or two shares its start or its end with the right one, and so sorts near it in
 * one of the two orders. Only this many neighbours on each side are looked at. */
enum {
    NEIGHBOURS = 48
};

void spelling_free(struct spelling *spelling)
{
    array_free(&spelling->words);
    table_free(&spelling->by_variant);
    arena_free(&spelling->arena);
    buffer_free(&spelling->variant);
    *spelling = (struct spelling){0};
}

struct str spelling_variant(struct buffer *variant, struct str word)
{
    variant->size = 0;
    char *start = buffer_reserve(variant, word.size), *out = start;
    for (size_t i = 0; i < word.size; i++) {
        char c = word.data[i];
        /* Between digits a sign matters: 1.10 is not 11.0. */
        if (c != '-' && c != '_' && c != '.' && c != ' ')
            *out++ = ascii_lower(c);
        else if (ascii_is_digit(str_at(word, i - 1)) && ascii_is_digit(str_at(word, i + 1)))
            *out++ = '-';
    }
    return str_between(start, out);
}

static int compare_starts(const void *a, const void *b)
{
    return str_compare(*(const struct str *)a, *(const struct str *)b);
}

static int compare_endings(const void *left, const void *right)
{
    const struct str *a = left, *b = right;
    size_t shared = 0;
    while (shared < a->size && shared < b->size &&
           a->data[a->size - 1 - shared] == b->data[b->size - 1 - shared])
        shared++;
    return COMPARE((unsigned char)str_at(*a, a->size - 1 - shared),
                   (unsigned char)str_at(*b, b->size - 1 - shared));
}

/* The first letter of a word's variant, or 0. */
static unsigned char initial_of(struct str word)
{
    return (unsigned char)ascii_lower(str_at(word, str_span(word, "-_. ")));
}

/* Words are indexed one initial at a time: most ids of a C++ page have one that is never sought. */
struct str spelling_find_variant(struct spelling *spelling, struct str word)
{
    struct table *variants = &spelling->by_variant;
    unsigned char initial = initial_of(word);
    for (size_t i = spelling->has_initial[initial] ? 0 : spelling->words.count; i--;) {
        struct str *each = &spelling->words.items[i];
        if (initial_of(*each) != initial)
            continue;
        size_t known = table_count(variants);
        struct table_entry *entry =
            table_enter(variants, spelling_variant(&spelling->variant, *each), &spelling->arena);
        const struct str *other = table_count(variants) > known ? each : entry->value;
        entry->value = other && str_equal(*other, *each) ? each : NULL;
    }
    spelling->has_initial[initial] = true;
    struct str variant = spelling_variant(&spelling->variant, word);
    const struct str *found = variant.size ? table_get(variants, variant) : NULL;
    return found ? *found : STR("");
}

struct neighbours {
    const struct str *items;
    size_t count;
};

static struct neighbours neighbours_of(struct spelling *spelling, struct str word, bool by_ending)
{
    int (*compare)(const void *, const void *) = by_ending ? compare_endings : compare_starts;
    struct str **sorted = by_ending ? &spelling->by_ending : &spelling->by_start;
    size_t count = spelling->words.count;
    if (!*sorted) {
        *sorted = arena_duplicate(&spelling->arena, spelling->words.items, count * sizeof(word));
        array_sort_items(*sorted, count, sizeof(word), compare);
    }
    size_t rank = array_rank_items(*sorted, count, sizeof(word), &word, compare),
           first = rank > NEIGHBOURS ? rank - NEIGHBOURS : 0,
           end = count - rank > NEIGHBOURS ? rank + NEIGHBOURS : count;
    return (struct neighbours){*sorted + first, end - first};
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
    for (int by_ending = 0; by_ending <= 1 && edits; by_ending++) {
        struct neighbours others = neighbours_of(spelling, word, by_ending);
        ARRAY_EACH (other, &others)
            if (other->size + edits >= word.size && word.size + edits >= other->size &&
                have_same_digits(word, *other))
                enter(&contest, *other, edits + 1 - str_distance(word, *other, edits));
    }
    return contest.tied ? STR("") : contest.word;
}

struct str spelling_find_with_word_before(struct spelling *spelling, struct str word)
{
    struct contest contest = {STR(""), 0, false};
    struct neighbours others = neighbours_of(spelling, word, true);
    ARRAY_EACH (other, &others)
        if (str_equal(str_skip(*other, str_find(*other, "-") + 1), word))
            enter(&contest, *other, 1);
    return contest.tied ? STR("") : contest.word;
}
