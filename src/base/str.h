/* A view of bytes that someone else owns. It need not end in NUL. Letter case is ASCII's,
 * whatever the locale. A zeroed view is empty. */
#ifndef BASE_STR_H
#define BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct str {
    const char *data;
    size_t size;
};

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})
/* The arguments for "%.*s". */
#define STR_ARG(text) (int)(text).size, (text).data ? (text).data : ""

/* For str_span(). */
#define ASCII_DIGITS "0123456789"
#define ASCII_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define ASCII_ALNUM ASCII_LETTERS ASCII_DIGITS

static inline bool ascii_is_digit(int c)
{
    return c >= '0' && c <= '9';
}
static inline bool ascii_is_upper(int c)
{
    return c >= 'A' && c <= 'Z';
}
static inline bool ascii_is_alpha(int c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}
static inline bool ascii_is_alnum(int c)
{
    return ascii_is_alpha(c) || ascii_is_digit(c);
}
static inline bool ascii_is_space(int c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}
__attribute__((always_inline)) static inline bool ascii_is_one_of(int c, const char *set)
{
    bool found = false;
#pragma GCC unroll 16
    for (size_t i = 0; i < strlen(set); i++)
        found |= c == set[i];
    return found;
}
static inline char ascii_lower(int c)
{
    return (char)(ascii_is_upper(c) ? c | 0x20 : c);
}

/* The value of a hexadecimal digit, or -1. */
static inline int ascii_hex(int c)
{
    if (ascii_is_digit(c))
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static inline struct str str_from(const char *text)
{
    return (struct str){text, text ? strlen(text) : 0};
}

static inline struct str str_between(const char *start, const char *end)
{
    return (struct str){start, (size_t)(end - start)};
}

static inline const char *str_end(struct str text)
{
    return text.size ? text.data + text.size : text.data;
}

/* The byte at an index, or NUL past the end. */
static inline char str_at(struct str text, size_t index)
{
    if (index >= text.size)
        return '\0';
    return text.data[index];
}

static inline char str_last(struct str text)
{
    return str_at(text, text.size - 1);
}

static inline struct str str_head(struct str text, size_t size)
{
    return (struct str){text.data, size < text.size ? size : text.size};
}

static inline struct str str_skip(struct str text, size_t size)
{
    return size < text.size ? (struct str){text.data + size, text.size - size}
                            : (struct str){str_end(text), 0};
}

/* At most `size` bytes from the end. */
static inline struct str str_tail(struct str text, size_t size)
{
    return str_skip(text, text.size > size ? text.size - size : 0);
}

static inline bool str_equal(struct str a, struct str b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool str_is(struct str text, const char *other)
{
    return str_equal(text, str_from(other));
}

static inline bool str_has_prefix(struct str text, struct str prefix)
{
    return str_equal(str_head(text, prefix.size), prefix);
}

static inline bool str_has_suffix(struct str text, struct str suffix)
{
    return text.size >= suffix.size && str_equal(str_tail(text, suffix.size), suffix);
}

static inline bool str_starts(struct str text, const char *prefix)
{
    return str_has_prefix(text, str_from(prefix));
}

static inline bool str_ends(struct str text, const char *suffix)
{
    return str_has_suffix(text, str_from(suffix));
}

int str_compare(struct str a, struct str b);
bool str_equal_nocase(struct str a, struct str b);

static inline bool str_is_nocase(struct str text, const char *other)
{
    return text.size == strlen(other) && str_equal_nocase(text, str_from(other));
}

static inline bool str_starts_nocase(struct str text, const char *prefix)
{
    return str_is_nocase(str_head(text, strlen(prefix)), prefix);
}

static inline bool str_ends_nocase(struct str text, const char *suffix)
{
    return str_is_nocase(str_tail(text, strlen(suffix)), suffix);
}

/* The searches return text.size where there is no match. */
size_t str_find_str(struct str text, struct str needle);
size_t str_find_nocase(struct str text, const char *needle);
size_t str_find_last(struct str text, char c);

static inline size_t str_find(struct str text, const char *needle)
{
    return str_find_str(text, str_from(needle));
}

static inline bool str_contains(struct str text, const char *needle)
{
    return str_find(text, needle) < text.size;
}

enum {
    STR_BLOCK_SIZE = 16
};

/* Whether the STR_BLOCK_SIZE bytes at `data` hold one of the set. */
__attribute__((always_inline)) static inline bool str_block_has_any(const char *data,
                                                                    const char *set)
{
    signed char __attribute__((vector_size(STR_BLOCK_SIZE))) block, hits = {0};
    memcpy(&block, data, sizeof(block));
#pragma GCC unroll 16
    for (size_t i = 0; i < strlen(set); i++)
        hits |= block == (signed char)set[i];
    uint64_t halves[2];
    memcpy(halves, &hits, sizeof(halves));
    return halves[0] | halves[1];
}

/* Inline, so that a literal set becomes a constant. */
__attribute__((always_inline)) static inline size_t str_find_any(struct str text, const char *set)
{
    size_t start = 0;
    while (start + STR_BLOCK_SIZE <= text.size && !str_block_has_any(text.data + start, set))
        start += STR_BLOCK_SIZE;
    uint64_t members[2] = {0}; /* of ASCII */
#pragma GCC unroll 16
    for (size_t i = 0; i < strlen(set); i++)
        members[set[i] / 64 % 2] |= UINT64_C(1) << set[i] % 64;
    for (size_t i = start; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c < 64 ? members[0] >> c & 1 : members[1] && c < 128 && members[1] >> (c - 64) & 1)
            return i;
    }
    return text.size;
}

/* Whether `word` is one of the white-space-separated words of `list`, in any letter case. */
bool str_has_word(struct str list, struct str word);
/* The same, for a list that is written out in the program, with spaces between its words. */
bool str_in_list(struct str word, const char *list);

/* These remove something from *text and say whether it was there. */
static inline bool str_take_prefix(struct str *text, const char *prefix)
{
    if (!str_starts(*text, prefix))
        return false;
    *text = str_skip(*text, strlen(prefix));
    return true;
}

static inline bool str_take_suffix(struct str *text, const char *suffix)
{
    if (!str_ends(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

/* Removes and returns what stands before the first `separator`, which is removed too. */
struct str str_take_until(struct str *text, char separator);
/* Removes and returns a line, less its LF, CRLF or CR. */
struct str str_take_line(struct str *text);
/* Removes and returns the next white-space-separated word. */
struct str str_take_word(struct str *text);

struct str str_trim_start(struct str text);
struct str str_trim_end(struct str text);
struct str str_trim(struct str text);

/* How many bytes at the start of a text are of the set. */
size_t str_span(struct str text, const char *set);
/* A text without those at its end. */
struct str str_strip_end(struct str text, const char *set);
/* Whether a text has only bytes of the set, and at least one. */
bool str_is_made_of(struct str text, const char *set);
size_t str_count(struct str text, char c);
bool str_is_digits(struct str text);
/* Reads a whole decimal number of at most `most`. */
bool str_to_number(struct str text, uint64_t most, uint64_t *number);

/* The edits (insert, delete, replace, swap) from a to b, or most + 1 if it takes more. */
size_t str_distance(struct str a, struct str b, size_t most);

/* For tables. It differs from run to run, so that no page can be written to collide. */
uint64_t str_hash(struct str text);
/* For what is stored or reported: the same in every run and release. */
uint64_t str_fingerprint(struct str text);

/* Compares names such as "1.26" and "v2.0" by their numbers. "2.1rc1" comes before "2.1", and a
 * name with no number before all others. */
int version_compare(struct str a, struct str b);

#endif
