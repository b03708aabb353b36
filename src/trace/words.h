/* Compares the words around a link in a page with those around a place in a source. Markup adds and
 * drops words, so what counts is how many stand in the same order. */
#ifndef TRACE_WORDS_H
#define TRACE_WORDS_H

#include "base/str.h"

enum {
    MOST_WORDS = 56
};

/* Fingerprints of words, whatever their letter case. URLs are left out. */
struct words {
    uint32_t items[MOST_WORDS];
    size_t count;
};

/* The first words of a text. */
struct words words_from_start(struct str text, size_t most);
/* The last words of a text, the very last one first. */
struct words words_from_end(struct str text, size_t most);

/* How many of the first `count` of `wanted` stand among `words`, in their order. */
size_t words_in_order(const struct words *wanted, size_t count, const struct words *words);
/* Whether a word is among the first `count`. */
bool words_have(const struct words *words, size_t count, uint32_t word);

/* The first name, as Python has them; or "". */
struct str words_first_name(struct str text);

#endif
