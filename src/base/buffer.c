#include "base/buffer.h"

#include "platform/platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *buffer_grow(struct buffer *buffer, size_t more)
{
    if (more > SIZE_MAX / 4 || buffer->size > SIZE_MAX / 4)
        memory_exhausted();
    size_t needed = buffer->size + more;
    size_t usual = buffer->capacity + buffer->capacity / 2 + 128;
    buffer->capacity = needed > usual ? needed : usual;
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    return buffer->data + buffer->size;
}

char *buffer_reset_aligned(struct buffer *buffer, size_t size)
{
    if (!buffer->data || size > buffer->capacity) {
        free(buffer->data);
        buffer->capacity = size + size / 4 + 1;
        buffer->data = memory_checked(platform_allocate_for_reading(buffer->capacity));
    }
    buffer->size = 0;
    return buffer->data;
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(buffer_reserve(buffer, room), room, format, arguments);
        va_end(arguments);
        if (size < 0)
            memory_exhausted();
        if ((size_t)size < room) {
            buffer->size += (size_t)size;
            return;
        }
        room = (size_t)size + 1;
    }
}

void buffer_add_digits(struct buffer *buffer, size_t number)
{
    char digits[24], *end = digits + sizeof(digits), *first = end;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    buffer_add(buffer, str_between(first, end));
}

void buffer_add_number(struct buffer *buffer, size_t number)
{
    if (number >= 1000)
        buffer_add_number(buffer, number / 1000);
    buffer_format(buffer, number >= 1000 ? ",%03zu" : "%zu", number % 1000);
}

void buffer_add_count(struct buffer *buffer, size_t number, const char *noun)
{
    buffer_add_number(buffer, number);
    buffer_format(buffer, " %s%s", noun, number == 1 ? "" : "s");
}

struct str str_substitute(struct arena *arena, struct str text, const char *old, const char *new)
{
    struct buffer changed = {0};
    for (size_t at; (at = str_find(text, old)) < text.size;
         text = str_skip(text, at + strlen(old))) {
        buffer_add(&changed, str_head(text, at));
        buffer_add_text(&changed, new);
    }
    buffer_add(&changed, text);
    return buffer_finish(&changed, arena);
}

struct str buffer_finish(struct buffer *buffer, struct arena *arena)
{
    struct str text = arena_copy(arena, buffer_str(buffer));
    buffer_free(buffer);
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
