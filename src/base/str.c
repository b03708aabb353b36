#include "base/str.h"

#include "platform/platform.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

int str_compare(struct str a, struct str b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

bool str_equal_nocase(struct str a, struct str b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    return true;
}

/* Skips ahead by comparing the needle's first, middle and last bytes at 16 offsets at once. Gives
 * an offset before which there is no match. For short words in whole pages, memmem alone is several
 * times slower. */
static size_t skip_to_candidate(struct str text, struct str needle)
{
    size_t at = 0;
#ifdef __SSE2__
    enum {
        WIDTH = 16,
        MOST_MISSES = 64
    };
    size_t middle = needle.size / 2, last = needle.size - 1;
    const __m128i bytes[] = {_mm_set1_epi8(needle.data[0]), _mm_set1_epi8(needle.data[middle]),
                             _mm_set1_epi8(needle.data[last])};
    /* A text that is full of near misses is left to memmem, whose time stays linear. */
    for (size_t misses = 0; at + last + WIDTH <= text.size && misses < MOST_MISSES + at / 64;
         at += WIDTH) {
        const char *here = text.data + at;
        __m128i ends =
            _mm_and_si128(_mm_cmpeq_epi8(_mm_loadu_si128((const void *)here), bytes[0]),
                          _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(here + last)), bytes[2]));
        unsigned hits = (unsigned)_mm_movemask_epi8(_mm_and_si128(
            ends, _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(here + middle)), bytes[1])));
        for (; hits; hits &= hits - 1, misses += 1 + needle.size / WIDTH)
            if (memcmp(here + __builtin_ctz(hits), needle.data, needle.size) == 0)
                return at + (size_t)__builtin_ctz(hits);
    }
#endif
    (void)text;
    (void)needle;
    return at;
}

size_t str_find_str(struct str text, struct str needle)
{
    enum {
        SHORT_TEXT = 32 /* searched before memmem would have set up its table */
    };
    if (needle.size > text.size || !needle.size)
        return needle.size ? text.size : 0;
    size_t at = needle.size > 1 && text.size > SHORT_TEXT ? skip_to_candidate(text, needle) : 0;
    for (size_t end = needle.size > 1 ? at + SHORT_TEXT : 0; at < end; at++) {
        if (at + needle.size > text.size)
            return text.size;
        if (text.data[at] == needle.data[0] &&
            memcmp(text.data + at, needle.data, needle.size) == 0)
            return at;
    }
    const char *found =
        platform_find_bytes(text.data + at, text.size - at, needle.data, needle.size);
    return found ? (size_t)(found - text.data) : text.size;
}

size_t str_find_nocase(struct str text, const char *needle)
{
    for (size_t i = 0; i < text.size; i++)
        if (ascii_lower(text.data[i]) == ascii_lower(needle[0]) &&
            str_starts_nocase(str_skip(text, i), needle))
            return i;
    return text.size;
}

size_t str_find_last(struct str text, char c)
{
    size_t end = text.size;
    while (end >= STR_BLOCK_SIZE && !memchr(text.data + end - STR_BLOCK_SIZE, c, STR_BLOCK_SIZE))
        end -= STR_BLOCK_SIZE;
    for (size_t i = end; i > 0; i--)
        if (text.data[i - 1] == c)
            return i - 1;
    return text.size;
}

bool str_has_word(struct str list, struct str word)
{
    for (struct str next = str_take_word(&list); next.size; next = str_take_word(&list))
        if (str_equal_nocase(next, word))
            return true;
    return false;
}

bool str_in_list(struct str word, const char *list)
{
    if (!word.size)
        return false;
    char first = ascii_lower(word.data[0]);
    for (const char *start = list, *end;; start = end + 1) {
        end = strchr(start, ' ');
        if (ascii_lower(*start) == first &&
            str_equal_nocase(end ? str_between(start, end) : str_from(start), word))
            return true;
        if (!end)
            return false;
    }
}

struct str str_take_until(struct str *text, char separator)
{
    const char *found = text->size ? memchr(text->data, separator, text->size) : NULL;
    struct str taken = found ? str_between(text->data, found) : *text;
    *text = str_skip(*text, taken.size + 1);
    return taken;
}

struct str str_take_line(struct str *text)
{
    struct str line = str_head(*text, str_find_any(*text, "\r\n"));
    *text = str_skip(*text, line.size);
    if (!str_take_prefix(text, "\r\n"))
        *text = str_skip(*text, 1);
    return line;
}

struct str str_take_word(struct str *text)
{
    *text = str_trim_start(*text);
    size_t size = 0;
    while (size < text->size && !ascii_is_space(text->data[size]))
        size++;
    struct str word = str_head(*text, size);
    *text = str_skip(*text, size);
    return word;
}

struct str str_trim_start(struct str text)
{
    size_t start = 0;
    while (ascii_is_space(str_at(text, start)))
        start++;
    return str_skip(text, start);
}

struct str str_trim_end(struct str text)
{
    while (ascii_is_space(str_last(text)))
        text.size--;
    return text;
}

struct str str_trim(struct str text)
{
    return str_trim_end(str_trim_start(text));
}

size_t str_span(struct str text, const char *set)
{
    size_t size = 0;
    while (size < text.size && text.data[size] && strchr(set, text.data[size]))
        size++;
    return size;
}

size_t str_count(struct str text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == c;
    return count;
}

struct str str_strip_end(struct str text, const char *set)
{
    while (str_last(text) && strchr(set, str_last(text)))
        text.size--;
    return text;
}

bool str_is_made_of(struct str text, const char *set)
{
    return text.size && str_span(text, set) == text.size;
}

bool str_is_digits(struct str text)
{
    return str_is_made_of(text, ASCII_DIGITS);
}

bool str_to_number(struct str text, uint64_t most, uint64_t *number)
{
    if (!str_is_digits(text))
        return false;
    uint64_t value = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint64_t digit = (uint64_t)(text.data[i] - '0');
        if (digit > most || value > (most - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    *number = value;
    return true;
}

/* Tries each kind of edit at the first difference. That suits the small bounds in use. */
size_t str_distance(struct str a, struct str b, size_t most)
{
    size_t same = 0;
    while (same < a.size && same < b.size && a.data[same] == b.data[same])
        same++;
    a = str_skip(a, same);
    b = str_skip(b, same);
    size_t gap = a.size > b.size ? a.size - b.size : b.size - a.size;
    if (gap > most)
        return most + 1;
    if (a.size == 0 || b.size == 0)
        return gap;
    if (most == 0)
        return 1;

    static const size_t edits[][2] = {{1, 1}, {1, 0}, {0, 1}, {2, 2}};
    bool swapped = a.size > 1 && b.size > 1 && a.data[0] == b.data[1] && a.data[1] == b.data[0];
    size_t best = most;
    for (size_t i = 0; i < (swapped ? 4U : 3U); i++) {
        size_t rest = str_distance(str_skip(a, edits[i][0]), str_skip(b, edits[i][1]), most - 1);
        best = rest < best ? rest : best;
    }
    return best + 1;
}

uint64_t str_hash(struct str text)
{
    /* Address-space randomisation gives a seed without any state to set up or share. */
    static const char seed = 0;
    return XXH3_64bits_withSeed(text.data ? text.data : "", text.data ? text.size : 0,
                                (uintptr_t)&seed);
}

uint64_t str_fingerprint(struct str text)
{
    return XXH64(text.data ? text.data : "", text.data ? text.size : 0, 0);
}

/* Removes the next part of a name. A number counts as itself, the end of the name as 0, and the
 * mark of a release candidate, an alpha or the like as less. */
static int64_t take_part(struct str *name)
{
    while (name->size && !ascii_is_digit(name->data[0])) {
        struct str word = str_head(*name, str_find_any(*name, "0123456789.-_/"));
        *name = str_skip(*name, word.size ? word.size : 1);
        if (word.size && str_in_list(word, "dev a alpha b beta pre rc"))
            return str_is_nocase(word, "dev") ? -'z' : ascii_lower(word.data[0]) - 'z';
    }
    int64_t number = 0;
    for (; ascii_is_digit(str_at(*name, 0)); *name = str_skip(*name, 1))
        number = number % (INT64_MAX / 16) * 10 + (name->data[0] - '0');
    return number;
}

int version_compare(struct str a, struct str b)
{
    a = str_skip(a, str_find_any(a, "0123456789"));
    b = str_skip(b, str_find_any(b, "0123456789"));
    int order = (a.size > 0) - (b.size > 0);
    while (!order && (a.size || b.size)) {
        int64_t left = take_part(&a), right = take_part(&b);
        order = (left > right) - (left < right);
    }
    return order;
}
