/* Memory from the heap, and arenas. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/str.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* For Windows, gcc takes "printf" to mean an old one that lacks %zu. */
#ifdef __clang__
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#endif

/* No allocation fails: running out of memory ends the program with exit code 2, through this. */
_Noreturn void memory_exhausted(void);

/* Passes on what a library allocated, unless it is NULL. */
void *memory_checked(void *pointer) __attribute__((returns_nonnull));

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *pointer, size_t count, size_t size) __attribute__((returns_nonnull));

/* Memory that is handed out piece by piece and freed all at once. A zeroed arena is ready.
 * One thread at a time may allocate from it. */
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
