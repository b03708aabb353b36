#include "base/arena.h"

#include "platform/platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED 1
#endif
#endif

/* AddressSanitizer is told where each piece ends, or it would see only whole chunks. */
#ifdef SANITIZED
#include <sanitizer/asan_interface.h>
#define GAP 8
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define GAP 0
#endif

enum {
    ALIGNMENT = 8,
    CHUNK_SIZE = 64 * 1024 - 64,
    FIRST_CHUNK_SIZE = 4 * 1024 /* each source file has an arena, and most need little */
};

struct arena_chunk {
    struct arena_chunk *older;
    size_t size;
    char data[];
};

static char *add_chunk(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk = memory_resize(NULL, sizeof(*chunk) + size, 1);
    chunk->older = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    ASAN_POISON_MEMORY_REGION(chunk->data, size);
    return chunk->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        memory_exhausted();
    size_t taken = (size + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    char *piece;
    if (taken > CHUNK_SIZE / 4) {
        piece = add_chunk(arena, taken);
    } else {
        if (!arena->next || taken > arena->room) {
            arena->room = arena->size + taken < FIRST_CHUNK_SIZE ? FIRST_CHUNK_SIZE : CHUNK_SIZE;
            arena->next = add_chunk(arena, arena->room);
            /* An arena that has come this far is likely to fill the chunk. */
            if (arena->size > 2 * CHUNK_SIZE)
                platform_prefault(arena->next, CHUNK_SIZE);
        }
        piece = arena->next;
        arena->next += taken;
        arena->room -= taken;
    }
    arena->size += taken;
    ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        memory_exhausted();
    return memset(arena_alloc(arena, count * size), 0, count * size);
}

void *arena_duplicate(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

struct str arena_copy(struct arena *arena, struct str text)
{
    return arena_concat(arena, text, STR(""));
}

struct str arena_take(struct arena *arena, char *text)
{
    struct str copy = arena_copy(arena, str_from(text));
    free(text);
    return copy;
}

struct str arena_concat(struct arena *arena, struct str first, struct str second)
{
    size_t size = first.size + second.size;
    char *text = arena_alloc(arena, size + 1);
    if (first.size)
        memcpy(text, first.data, first.size);
    if (second.size)
        memcpy(text + first.size, second.data, second.size);
    text[size] = '\0';
    return (struct str){text, size};
}

struct str arena_replace(struct arena *arena, struct str text, char old, char new)
{
    struct str copy = arena_copy(arena, text);
    for (char *at = (char *)copy.data; at < str_end(copy); at++)
        if (*at == old)
            *at = new;
    return copy;
}

struct str arena_lower(struct arena *arena, struct str text)
{
    struct str copy = arena_copy(arena, text);
    for (char *at = (char *)copy.data; at < str_end(copy); at++)
        *at = ascii_lower(*at);
    return copy;
}

struct str arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char first_try[256];
    int size = vsnprintf(first_try, sizeof(first_try), format, arguments);
    va_end(arguments);
    if (size < 0)
        memory_exhausted();
    if ((size_t)size < sizeof(first_try))
        return arena_copy(arena, (struct str){first_try, (size_t)size});
    char *text = arena_alloc(arena, (size_t)size + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
    return (struct str){text, (size_t)size};
}

void arena_adopt(struct arena *arena, struct arena *other)
{
    struct arena_chunk **end = &other->chunks;
    while (*end)
        end = &(*end)->older;
    *end = arena->chunks;
    arena->chunks = other->chunks;
    arena->size += other->size;
    *other = (struct arena){0};
}

void arena_reset(struct arena *arena)
{
    struct arena_chunk *kept = arena->chunks;
    if (kept && kept->size <= CHUNK_SIZE)
        arena->chunks = kept->older;
    else
        kept = NULL;
    arena_free(arena);
    if (kept) {
        kept->older = NULL;
        ASAN_POISON_MEMORY_REGION(kept->data, kept->size);
        *arena = (struct arena){.chunks = kept, .next = kept->data, .room = kept->size};
    }
}

void arena_free(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *older = arena->chunks->older;
        free(arena->chunks);
        arena->chunks = older;
    }
    *arena = (struct arena){0};
}

void memory_exhausted(void)
{
    static const char message[] = "anchorwatch: error: out of memory\n";
    platform_write(STANDARD_ERROR, message, sizeof(message) - 1);
    _Exit(2);
}

void *memory_checked(void *pointer)
{
    if (!pointer)
        memory_exhausted();
    return pointer;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *pointer, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        memory_exhausted();
    return memory_checked(realloc(pointer, (count ? count : 1) * size));
}
