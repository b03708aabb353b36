#include "trace/words.h"

enum {
    BYTES_PER_WORD = 24 /* at most, with the markup and the URLs between words */
};

/* The size of the sign that starts the text, or 0 if a letter or a digit does. */
static inline size_t sign_size(struct str text)
{
    unsigned char c = (unsigned char)text.data[0];
    if (c < 0x80)
        return str_starts(text, "\\n") ? 2 : !ascii_is_alnum(c);
    if (c == 0xC2)
        return 2;
    return c == 0xE2 || str_starts(text, "\xE3\x80") || str_starts(text, "\xEF\xBC") ? 3 : 0;
}

/* Removes the next word. False if there is none. */
static bool take_word(struct str *text, uint32_t *word)
{
    for (struct str rest = *text; rest.size;) {
        size_t size = sign_size(rest);
        if (size) {
            rest = str_skip(rest, size);
            continue;
        }
        uint32_t hash = 0;
        for (; rest.size && !sign_size(rest); rest.data++, rest.size--)
            hash = hash * 131 + (unsigned char)ascii_lower(rest.data[0]);
        if (!str_starts(rest, "://")) {
            *text = rest;
            *word = hash;
            return true;
        }
        rest = str_skip(rest, str_find_any(rest, " \t\r\n<>\")"));
    }
    return false;
}

struct words words_from_start(struct str text, size_t most)
{
    struct words words = {.count = 0};
    text = str_head(text, MOST_WORDS * (size_t)BYTES_PER_WORD);
    while (words.count < most && take_word(&text, &words.items[words.count]))
        words.count++;
    return words;
}

struct words words_from_end(struct str text, size_t most)
{
    size_t reach = (most + 8) * BYTES_PER_WORD, seen = 0;
    uint32_t latest[MOST_WORDS];
    text = str_tail(text, reach);
    for (uint32_t word; take_word(&text, &word);)
        latest[seen++ % MOST_WORDS] = word;
    struct words words = {.count = 0};
    while (words.count < most && seen)
        words.items[words.count++] = latest[--seen % MOST_WORDS];
    return words;
}

/* The length of the longest common subsequence, with a row of the usual table held as bits.
 * Each bit stands for one of `words`, and is clear where the length grows by one. */
size_t words_in_order(const struct words *wanted, size_t count, const struct words *words)
{
    _Static_assert(MOST_WORDS <= 64, "a row has a bit for each word");
    uint64_t row = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        uint64_t matches = 0;
        for (size_t j = 0; j < words->count; j++)
            matches |= (uint64_t)(wanted->items[i] == words->items[j]) << j;
        row = (row + (row & matches)) | (row & ~matches);
    }
    return (size_t)__builtin_popcountll(~row);
}

bool words_have(const struct words *words, size_t count, uint32_t word)
{
    for (size_t i = 0; i < count && i < words->count; i++)
        if (words->items[i] == word)
            return true;
    return false;
}

static bool is_name_byte(char c)
{
    return ascii_is_alnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

struct str words_first_name(struct str text)
{
    while (text.size && !is_name_byte(text.data[0]))
        text = str_skip(text, 1);
    size_t size = 0;
    while (is_name_byte(str_at(text, size)))
        size++;
    return str_head(text, size);
}
