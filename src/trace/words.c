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
    while (text->size) {
        size_t size = sign_size(*text);
        if (size) {
            *text = str_skip(*text, size);
            continue;
        }
        for (*word = 0; text->size && !sign_size(*text); *text = str_skip(*text, 1))
            *word = *word * 131 + (unsigned char)ascii_lower(text->data[0]);
        if (!str_starts(*text, "://"))
            return true;
        *text = str_skip(*text, str_find_any(*text, " \t\r\n<>\")"));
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
    text = str_skip(text, text.size > reach ? text.size - reach : 0);
    for (uint32_t word; take_word(&text, &word);)
        latest[seen++ % MOST_WORDS] = word;
    struct words words = {.count = 0};
    while (words.count < most && seen)
        words.items[words.count++] = latest[--seen % MOST_WORDS];
    return words;
}

/* The length of the longest common subsequence. */
size_t words_in_order(const struct words *wanted, size_t count, const struct words *words)
{
    uint8_t lengths[MOST_WORDS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        uint8_t diagonal = 0;
        for (size_t j = 0; j < words->count; j++) {
            uint8_t above = lengths[j + 1];
            if (wanted->items[i] == words->items[j])
                lengths[j + 1] = diagonal + 1;
            else if (lengths[j] > above)
                lengths[j + 1] = lengths[j];
            diagonal = above;
        }
    }
    return lengths[words->count];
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
