/* Finds, among many words, the one that another was probably meant to be. A search costs about the
 * logarithm of their number. A zeroed set is empty; it does not own the words. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include "base/buffer.h"
#include "base/table.h"

struct spelling {
    ARRAY(struct str) words; /* all must be added before the first search */
    /* These are made on first need: */
    struct str *by_start, *by_ending; /* the words, sorted */
    struct table by_variant;          /* -> the one word that has it, or NULL if several do */
    bool has_initial[256];            /* whether that has the words that start so */
    struct arena arena;
    struct buffer variant;
};

void spelling_free(struct spelling *spelling);

/* What is left of a word without its letter case and punctuation. It stands in `variant`. */
struct str spelling_variant(struct buffer *variant, struct str word);

/* How many slips to allow in a name. Short names lie too close together for any. */
static inline size_t spelling_edits_allowed(struct str name)
{
    return name.size >= 12 ? 2 : name.size >= 5 ? 1 : 0;
}

/* Each search gives "" unless exactly one word fits best. */

/* Equal but for letter case, dashes, underscores, dots and spaces. */
struct str spelling_find_variant(struct spelling *spelling, struct str word);
/* At most `edits` away, with the same digits: conv2d is no misspelling of conv3d. */
struct str spelling_find_close(struct spelling *spelling, struct str word, size_t edits);
/* "a-b" for "b". */
struct str spelling_find_with_word_before(struct spelling *spelling, struct str word);

#endif
