/* Finding a byte and counting lines, each with a vector and a portable path.
 * SSE2 is part of every x86-64 processor. `vector` is false elsewhere, and in the test that
 * compares the paths. Neither path reads outside the range that it is given. */
#ifndef HTML_SCAN_H
#define HTML_SCAN_H

#include "base/str.h"

#ifdef __SSE2__
#include <emmintrin.h>

static inline __m128i scan_compare(const char *at, char c)
{
    return _mm_cmpeq_epi8(_mm_loadu_si128((const void *)at), _mm_set1_epi8(c));
}

static inline __m128i scan_line_ends(const char *at)
{
    __m128i lone_cr = _mm_andnot_si128(scan_compare(at + 1, '\n'), scan_compare(at, '\r'));
    return _mm_or_si128(scan_compare(at, '\n'), lone_cr);
}
#endif

/* The first `c` from `at` on, or `end`. Most are a few bytes away, where a call costs more than
 * the search. */
static inline const char *scan_find(const char *at, const char *end, char c, bool vector)
{
#ifdef __SSE2__
    for (int round = 0; vector && round < 4 && end - at >= 16; round++, at += 16) {
        unsigned hits = (unsigned)_mm_movemask_epi8(scan_compare(at, c));
        if (hits)
            return at + __builtin_ctz(hits);
    }
#endif
    (void)vector;
    const char *found = memchr(at, c, (size_t)(end - at));
    return found ? found : end;
}

/* Whether a line ends at this byte: at LF, or at a CR that no LF follows. */
static inline bool scan_ends_line(const char *at, const char *end)
{
    return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

static inline uint32_t scan_count_lines(const char *at, const char *end, bool vector)
{
    uint32_t count = 0;
#ifdef __SSE2__
    const char *start = at;
    while (vector && end - at > 16) {
        /* Each byte of `sums` counts one column, and so can take 255 rounds. */
        __m128i sums = _mm_setzero_si128();
        for (int round = 0; round < 255 && end - at > 16; round++, at += 16) {
            sums = _mm_sub_epi8(sums, scan_line_ends(at));
        }
        sums = _mm_sad_epu8(sums, _mm_setzero_si128());
        count += (uint32_t)(_mm_cvtsi128_si32(sums) + _mm_extract_epi16(sums, 4));
    }
    if (at > start) {
        /* All of the rest but its last byte, by a load that overlaps what has been counted. */
        unsigned hits = (unsigned)_mm_movemask_epi8(scan_line_ends(end - 17)) >> (17 - (end - at));
        for (at = end - 1; hits; hits &= hits - 1)
            count++;
    }
#endif
    (void)vector;
    for (; at < end; at++)
        count += scan_ends_line(at, end);
    return count;
}

/* Each ASCII character repeated across a vector, for the vector scans to compare with.
 *
 * The scans need more constants than there are registers. Given literals, GCC 12 builds them anew
 * in every round, with three instructions each. From a table that it cannot see into, each is an
 * operand of the comparison and costs nothing. */
extern const uint64_t repeated_characters[128][4];

/* As the vector type `bytes` of the code that uses it, which must be declared `may_alias`. */
#define ALL(c) (*(const bytes *)repeated_characters[c])

#endif
