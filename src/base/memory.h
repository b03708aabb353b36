/* Allocation that cannot fail: running out of memory ends the program with exit code 2. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* For Windows, gcc takes "printf" to mean an old one that lacks %zu. */
#ifdef __clang__
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#endif

_Noreturn void memory_exhausted(void);

/* Passes on what a library allocated, unless it is NULL. */
void *memory_checked(void *pointer) __attribute__((returns_nonnull));

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *pointer, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
