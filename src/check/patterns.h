/* A list of the user's PCRE2 patterns. Once it is made, any thread may match. */
#ifndef CHECK_PATTERNS_H
#define CHECK_PATTERNS_H

#include "base/array.h"

struct pattern;

/* A zeroed list is empty. */
typedef struct {
    struct pattern **items;
    size_t count, capacity;
    /* The patterns that need a certain text, by a hash of three of its bytes; and the others. */
    struct pattern **by_literal, *without_literal;
} pattern_array;

/* Compiles a pattern and adds it. Gives NULL, or what is wrong with it. */
const char *patterns_add(pattern_array *patterns, struct arena *arena, struct str text);
void patterns_free(pattern_array *patterns);

/* For a pattern that compiles: the longest plain text that every match surely contains. It is ""
 * for syntax that is not known here, such as (?i). A text without it need not be tried, so a long
 * list of patterns costs about as much as a short one. */
struct str pattern_literal(struct arena *arena, struct str pattern);

/* A pattern that backtracks past the limit is reported once, and matches nothing from then on. */
bool pattern_matches(struct pattern *pattern, struct str text);
bool patterns_match(const pattern_array *patterns, struct str text);
/* Whether any has met that limit, so that the run's result is not what the user asked for. */
bool patterns_failed(const pattern_array *patterns);

#endif
