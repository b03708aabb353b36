/* The scan stops at the first sign of a tag that may hold an id or a link:
 *
 *   - a '<' that does not start an end tag or one of a few harmless elements;
 *   - an '=' that neither follows a '>' nor stands between a name and a double quote, or that may
 *     be id's, role's or that of the class "problematic" (nothing else matters on those elements);
 *   - the end of a "url(", which a style attribute may hold;
 *   - a '>' between such a quote and the next.
 *
 * Before that sign there is no comment, no raw text and no '>' inside a value. So every '>' there
 * is followed by text, and the last of them is a safe place for the lexer to start. */
#include "html/fast_path.h"

#include "html/scan.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum {
    WIDTH = 32,
    LOOKAHEAD = 9
};

typedef signed char bytes __attribute__((vector_size(WIDTH), may_alias));

AVX2 static inline bytes load(const char *at)
{
    return (bytes)_mm256_loadu_si256((const void *)at);
}

AVX2 static inline uint64_t bits(bytes matches)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)matches);
}

AVX2 const char *simd_skip(const char *at, const char *end, const char watched[2])
{
    const bytes first = (bytes)_mm256_set1_epi8(watched[0]),
                second = (bytes)_mm256_set1_epi8(watched[1]);
    const char *safe = at;
    for (uint64_t carry = 0; end - at >= WIDTH + LOOKAHEAD; at += WIDTH) {
        bytes b0 = load(at), b1 = load(at + 1), b2 = load(at + 2), b3 = load(at + 3);
        bytes lower0 = b0 | ALL(0x20), lower2 = b2 | ALL(0x20), lower3 = b3 | ALL(0x20);
        bytes is_end = b1 == ALL('/');
        /* Of the elements with a name of one or two letters, only <a> has a link or raw text. */
        bytes is_short = (b1 > ALL('a')) & ((b2 == ALL('>')) | (b2 == ALL(' ')) | (b3 == ALL('>')) |
                                            (b3 == ALL(' ')));
        bytes harmless =
            is_end | is_short | (b1 == ALL('c')) | (b1 == ALL('d')) |
            ((b1 == ALL('s')) & ((b2 == ALL('p')) | ((b2 == ALL('t')) & (b3 == ALL('r')))));
        bytes is_watched = ((b1 == first) & (lower2 == second)) |
                           (is_end & (lower2 == first) & (lower3 == second));
        bytes names_id = lower2 == ALL('d'),
              names_role = (lower0 == ALL('o')) & (lower2 == ALL('e'));
        bytes problematic = (load(at + 7) == ALL('o')) & (load(at + 8) == ALL('b'));
        bytes dull_value =
            (b2 > ALL(' ')) & (load(at + 4) == ALL('"')) & ~(names_id | names_role | problematic);
        /* Highlighted code has many a ">=", which is text. */
        bytes equals = (b3 == ALL('=')) & ~(b2 == ALL('>'));
        uint64_t stops = bits(((b0 == ALL('<')) & (~harmless | is_watched)) |
                              (equals & ~dull_value) | ((lower0 == ALL('l')) & (b1 == ALL('('))));

        /* Adding a value's first bit to a run of ones carries it to the next quote or '>'. */
        uint64_t closes = bits(b0 == ALL('>')), ends = closes | bits(b0 == ALL('"'));
        uint64_t reached = (bits(equals) << 5) + carry + (ends ^ UINT32_MAX);
        carry = reached >> WIDTH;
        stops |= reached & closes;

        closes &= (stops & -stops) - 1;
        safe = closes ? at + 64 - __builtin_clzll(closes) : safe;
        if (stops)
            break;
    }
    return safe;
}

__attribute__((target("avx2,popcnt"))) uint32_t simd_count_lines(const char *at, const char *end,
                                                                 const char *limit)
{
    if (limit - end < WIDTH)
        return scan_count_lines(at, end, true);
    const __m256i lf = _mm256_set1_epi8('\n'), cr = _mm256_set1_epi8('\r');
    __m256i crs = _mm256_setzero_si256();
    uint32_t count = 0;
    for (const char *block = at;; block += WIDTH) {
        __m256i text = _mm256_loadu_si256((const void *)block);
        uint32_t lfs = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(text, lf));
        crs = _mm256_or_si256(crs, _mm256_cmpeq_epi8(text, cr));
        if (end - block < WIDTH) {
            count += (uint32_t)__builtin_popcount(lfs & ((UINT32_C(1) << (end - block)) - 1));
            break;
        }
        count += (uint32_t)__builtin_popcount(lfs);
    }
    /* Few pages have a CR, which may end a line by itself. */
    return _mm256_movemask_epi8(crs) ? scan_count_lines(at, end, true) : count;
}

#else

const char *simd_skip(const char *at, const char *end, const char watched[2])
{
    (void)end;
    (void)watched;
    return at;
}

uint32_t simd_count_lines(const char *at, const char *end, const char *limit)
{
    (void)limit;
    return scan_count_lines(at, end, false);
}

#endif
