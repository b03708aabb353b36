/* Passes over markup that cannot matter, such as a listing's <span>s, 32 bytes at a time.
 * It is only a shortcut: wherever it stops, the lexer goes on by the full rules. */
#ifndef HTML_SIMD_SKIP_H
#define HTML_SIMD_SKIP_H

#include "base/str.h"

/* Whether this processor has AVX2. If not, the functions below must not be called. */
bool simd_skip_is_available(void);

/* From a place between tags, gives a later one. No tag in between has an id or a link, starts raw
 * text, SVG or a template, or has a name that starts with the two lower-case letters in `watched`.
 */
const char *simd_skip(const char *at, const char *end, const char watched[2]);

/* scan_count_lines(), 32 bytes at a time. It may read on past `end`, up to `limit`. */
uint32_t simd_count_lines(const char *at, const char *end, const char *limit);

#endif
