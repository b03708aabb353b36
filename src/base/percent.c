#include "base/percent.h"

static bool needs_encoding(char c, const char *set, bool encodes_slash)
{
    if (ascii_is_alnum(c) || c == '.' || c == '_' || c == '-' || (c == '/' && !encodes_slash))
        return false;
    return (unsigned char)c <= ' ' || (unsigned char)c >= 0x7F || strchr(set, c);
}

struct str percent_encode(struct arena *arena, struct str text, const char *set)
{
    bool encodes_slash = strchr(set, '/');
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += needs_encoding(text.data[i], set, encodes_slash);
    if (!count)
        return text;

    char *encoded = arena_alloc(arena, text.size + 2 * count), *out = encoded;
    for (size_t i = 0; i < text.size; i++) {
        if (needs_encoding(text.data[i], set, encodes_slash)) {
            *out++ = '%';
            *out++ = "0123456789ABCDEF"[(unsigned char)text.data[i] >> 4];
            *out++ = "0123456789ABCDEF"[text.data[i] & 15];
        } else {
            *out++ = text.data[i];
        }
    }
    return str_between(encoded, out);
}

struct str percent_unescape(struct arena *arena, struct str text, const char *sign,
                            const char *kept)
{
    if (!text.size || !memchr(text.data, sign[0], text.size))
        return text;
    char *decoded = arena_alloc(arena, text.size), *out = decoded;
    for (size_t i = 0, size = strlen(sign) + 2; i < text.size; i++) {
        if ((*out++ = text.data[i]) != sign[0])
            continue;
        struct str escape = str_head(str_skip(text, i), size);
        int high = ascii_hex(str_at(escape, size - 2)), low = ascii_hex(str_at(escape, size - 1));
        if (high >= 0 && low >= 0 && str_starts(escape, sign) && !str_in_list(escape, kept)) {
            out[-1] = (char)(high << 4 | low);
            i += size - 1;
        }
    }
    return str_between(decoded, out);
}

struct str percent_decode(struct arena *arena, struct str text)
{
    return text.size && memchr(text.data, '%', text.size) ? percent_unescape(arena, text, "%", "")
                                                          : text;
}
