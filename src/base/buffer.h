/* Growable bytes. A zeroed buffer is empty. Growing moves the bytes. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/arena.h"

struct buffer {
    char *data;
    size_t size, capacity;
};

char *buffer_grow(struct buffer *buffer, size_t more) __attribute__((returns_nonnull));

/* Makes room for `more` bytes and returns where they go. The caller adds to `size`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t more)
{
    if (!buffer->data || more > buffer->capacity - buffer->size)
        return buffer_grow(buffer, more);
    return buffer->data + buffer->size;
}

/* Empties the buffer and makes room for `size` bytes. New room starts at a memory page. The kernel
 * copies a file into such room several times as fast as into malloc's, on some processors. */
char *buffer_reset_aligned(struct buffer *buffer, size_t size) __attribute__((returns_nonnull));

static inline void buffer_add(struct buffer *buffer, struct str text)
{
    if (text.size) {
        memcpy(buffer_reserve(buffer, text.size), text.data, text.size);
        buffer->size += text.size;
    }
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, str_from(text));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->size++;
}

static inline struct str buffer_str(const struct buffer *buffer)
{
    return (struct str){buffer->data ? buffer->data : "", buffer->size};
}

void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds "2213". */
void buffer_add_digits(struct buffer *buffer, size_t number);
/* Adds "2,213". */
void buffer_add_number(struct buffer *buffer, size_t number);
/* Adds "1 page" or "2,213 pages". */
void buffer_add_count(struct buffer *buffer, size_t number, const char *noun);

/* A copy of a text with `new` in the place of each `old`, which is not empty. */
struct str str_substitute(struct arena *arena, struct str text, const char *old, const char *new);

/* Moves the contents to an arena, with a NUL after them, and frees the buffer. */
struct str buffer_finish(struct buffer *buffer, struct arena *arena);
void buffer_free(struct buffer *buffer);

#endif
