#include "compare/field.h"

#include "base/utf8.h"

static bool is_plain(uint32_t code)
{
    return code > ' ' && code != '\\' && code != 0x7F && code != UTF8_REPLACEMENT;
}

void field_add(struct buffer *out, struct str text)
{
    size_t plain = 0;
    while (plain < text.size && (unsigned char)text.data[plain] < 0x80 &&
           is_plain((unsigned char)text.data[plain]))
        plain++;
    buffer_add(out, str_head(text, plain));
    for (struct str rest = str_skip(text, plain); rest.size;) {
        struct str before = rest;
        uint32_t code = utf8_take(&rest);
        struct str bytes = str_head(before, before.size - rest.size);
        if (is_plain(code) || (code == ' ' && rest.size && before.data != text.data)) {
            buffer_add(out, bytes);
            continue;
        }
        for (size_t i = 0; i < bytes.size; i++)
            buffer_format(out, "\\x%02x", (unsigned char)bytes.data[i]);
    }
}

struct str field_take(struct arena *arena, struct str *line)
{
    struct str field = str_trim(str_take_until(line, '\t'));
    if (!str_contains(field, "\\"))
        return field;
    char *text = arena_alloc(arena, field.size), *out = text;
    for (size_t i = 0; i < field.size; i++) {
        int high = ascii_hex(str_at(field, i + 2)), low = ascii_hex(str_at(field, i + 3));
        bool escaped = str_starts(str_skip(field, i), "\\x") && high >= 0 && low >= 0;
        *out++ = (char)(escaped ? high << 4 | low : field.data[i]);
        i += escaped ? 3 : 0;
    }
    return str_between(text, out);
}
