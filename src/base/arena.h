/* Memory that is handed out piece by piece and freed all at once. A zeroed arena is ready.
 * One thread at a time may allocate from it. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/memory.h"
#include "base/str.h"

struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t room;
    size_t size; /* all that was handed out */
};

/* Declares a local variable that is freed when its block ends: SCOPED(arena) scratch = {0}. */
#define SCOPED(type) __attribute__((cleanup(type##_free))) struct type

#define arena_new(arena, type) ((type *)arena_zeroed(arena, 1, sizeof(type)))

/* A copy of a struct. The value is variadic so that a compound literal needs no parentheses. */
#define arena_keep(arena, ...)                                                                     \
    ((__typeof__(__VA_ARGS__) *)arena_duplicate(arena, &(__VA_ARGS__), sizeof(__VA_ARGS__)))

/* Not cleared. Aligned for pointers and 64-bit numbers. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_zeroed(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_duplicate(struct arena *arena, const void *data, size_t size)
    __attribute__((returns_nonnull));

/* The strings that these return end in a NUL, which their size leaves out. */
struct str arena_copy(struct arena *arena, struct str text);
/* Copies a string from malloc(), and frees it. NULL gives "". */
struct str arena_take(struct arena *arena, char *text);
struct str arena_concat(struct arena *arena, struct str first, struct str second);
struct str arena_lower(struct arena *arena, struct str text);
struct str arena_replace(struct arena *arena, struct str text, char old, char new);
struct str arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes over all that `other` holds, and leaves it empty. */
void arena_adopt(struct arena *arena, struct arena *other);
/* Frees everything, but keeps one chunk for reuse. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
