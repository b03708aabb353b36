#include "base/spelling.h"

/* A word with a slip or two shares its start or its end with the right one, and so sorts near it in
 * one of the two orders. Only this many neighbours on each side are looked at. */
enum {
    NEIGHBOURS = 48
};

void spelling_free(struct spelling *spelling)
{
    array_free(&spelling->words);
    for (size_t i = 0; i < ORDER_COUNT; i++)
        free(spelling->orders[i]);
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

static size_t shared_ending(struct str a, struct str b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[a.size - 1 - size] == b.data[b.size - 1 - size])
        size++;
    return size;
}

/* A word with the number that it is first sorted by, which spares most looks at its text. */
struct keyed_word {
    uint64_t key;
    const struct str *word;
};

static struct keyed_word with_key(struct spelling *spelling, const struct str *word,
                                  enum spelling_order order)
{
    if (order == ORDER_BY_VARIANT)
        return (struct keyed_word){str_hash(spelling_variant(&spelling->variant, *word)), word};
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof(key); i++)
        key = key << 8 |
              (unsigned char)str_at(*word, order == ORDER_BY_ENDING ? word->size - 1 - i : i);
    return (struct keyed_word){key, word};
}

static int compare_starts(const void *left, const void *right)
{
    const struct keyed_word *a = left, *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : str_compare(*a->word, *b->word);
}

static int compare_endings(const void *left, const void *right)
{
    const struct keyed_word *a = left, *b = right;
    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    size_t shared = shared_ending(*a->word, *b->word);
    return COMPARE((unsigned char)str_at(*a->word, a->word->size - 1 - shared),
                   (unsigned char)str_at(*b->word, b->word->size - 1 - shared));
}

static uint32_t *sort_words(struct spelling *spelling, enum spelling_order order)
{
    size_t count = spelling->words.count;
    struct keyed_word *keyed = memory_zeroed(count, sizeof(*keyed));
    for (size_t i = 0; i < count; i++)
        keyed[i] = with_key(spelling, &spelling->words.items[i], order);
    array_sort_items(keyed, count, sizeof(*keyed),
                     order == ORDER_BY_ENDING ? compare_endings : compare_starts);
    uint32_t *indexes = memory_zeroed(count, sizeof(*indexes));
    for (size_t i = 0; i < count; i++)
        indexes[i] = (uint32_t)(keyed[i].word - spelling->words.items);
    free(keyed);
    return indexes;
}

static const struct str *word_at(const struct spelling *spelling, enum spelling_order order,
                                 size_t rank)
{
    return &spelling->words.items[spelling->orders[order][rank]];
}

/* How many words come before this one. */
static size_t find_rank(struct spelling *spelling, enum spelling_order order,
                        struct keyed_word wanted)
{
    if (!spelling->orders[order])
        spelling->orders[order] = sort_words(spelling, order);
    size_t low = 0;
    for (size_t high = spelling->words.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        struct keyed_word other = with_key(spelling, word_at(spelling, order, middle), order);
        if ((order == ORDER_BY_ENDING ? compare_endings : compare_starts)(&other, &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct str spelling_find_variant(struct spelling *spelling, struct str word)
{
    static const struct str none = {"", 0};
    uint64_t key = with_key(spelling, &word, ORDER_BY_VARIANT).key;
    size_t first = find_rank(spelling, ORDER_BY_VARIANT, (struct keyed_word){key, &none});
    if (first == spelling->words.count)
        return none;
    struct str found = *word_at(spelling, ORDER_BY_VARIANT, first);
    struct buffer other = {0};
    struct str variant = spelling_variant(&spelling->variant, word);
    bool fits = variant.size && str_equal(variant, spelling_variant(&other, found));
    buffer_free(&other);
    if (!fits)
        return none;
    size_t end = find_rank(spelling, ORDER_BY_VARIANT, (struct keyed_word){key + 1, &none});
    return end > first && str_equal(found, *word_at(spelling, ORDER_BY_VARIANT, end - 1)) ? found
                                                                                          : none;
}

/* Ranks in one order. */
struct range {
    size_t first, end;
};

static struct range neighbours(struct spelling *spelling, struct str word,
                               enum spelling_order order)
{
    size_t count = spelling->words.count,
           rank = find_rank(spelling, order, with_key(spelling, &word, order));
    return (struct range){rank > NEIGHBOURS ? rank - NEIGHBOURS : 0,
                          count - rank > NEIGHBOURS ? rank + NEIGHBOURS : count};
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
    for (enum spelling_order order = ORDER_BY_START; order <= ORDER_BY_ENDING && edits; order++) {
        struct range range = neighbours(spelling, word, order);
        for (size_t rank = range.first; rank < range.end; rank++) {
            struct str other = *word_at(spelling, order, rank);
            if (other.size + edits >= word.size && word.size + edits >= other.size &&
                have_same_digits(word, other))
                enter(&contest, other, edits + 1 - str_distance(word, other, edits));
        }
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
    struct range range = neighbours(spelling, word, ORDER_BY_ENDING);
    for (size_t rank = range.first; rank < range.end; rank++) {
        struct str other = *word_at(spelling, ORDER_BY_ENDING, rank);
        enter(&contest, other, count_shared_parts(word, other));
    }
    return contest.tied || contest.score < least ? STR("") : contest.word;
}
