#include "html/charref.h"

#include "base/charset.h"
#include "base/utf8.h"

#include <stdlib.h>

struct entity {
    char name[33]; /* not a pointer, which would have to be relocated at every start */
    uint32_t codes[2];
};

static const struct entity entities[] = {
#include "html/entities.inc"
};

static int compare_name(const void *name, const void *entity)
{
    return str_compare(*(const struct str *)name, str_from(((const struct entity *)entity)->name));
}

/* The size of the named reference that follows an '&', or 0. By the rule for attributes, a name
 * without its semicolon counts only where no '=', letter or digit follows. */
static size_t read_named(struct str text, uint32_t codes[2])
{
    size_t size = 0;
    while (size < sizeof(entities[0].name) && ascii_is_alnum(str_at(text, size)))
        size++;
    if (str_at(text, size) == '=')
        return 0;
    struct str name = str_head(text, size + (str_at(text, size) == ';'));
    const struct entity *entity =
        bsearch(&name, entities, COUNT_OF(entities), sizeof(*entity), compare_name);
    if (!entity)
        return 0;
    memcpy(codes, entity->codes, sizeof(entity->codes));
    return name.size;
}

/* The standard reads the references from 128 to 159 as bytes of windows-1252. */
static uint32_t from_windows_1252(uint32_t code)
{
    SCOPED(buffer) converted = {0};
    charset_convert(&converted, (struct str){&(char){(char)code}, 1}, CHARSET_WINDOWS_1252,
                    "UTF-8");
    struct str text = buffer_str(&converted);
    return utf8_take(&text);
}

static size_t read_numeric(struct str text, uint32_t codes[2])
{
    int radix = ascii_lower(str_at(text, 1)) == 'x' ? 16 : 10;
    size_t start = radix == 16 ? 2 : 1, size = start;
    uint32_t code = 0;
    for (int digit; (digit = ascii_hex(str_at(text, size))) >= 0 && digit < radix; size++)
        if (code <= 0x10FFFF)
            code = code * (uint32_t)radix + (uint32_t)digit;
    if (size == start)
        return 0;
    if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        code = UTF8_REPLACEMENT;
    codes[0] = code >= 0x80 && code < 0xA0 ? from_windows_1252(code) : code;
    return size + (str_at(text, size) == ';');
}

/* Copies text. A character that came from a reference is written as a simple numeric one again if
 * it is in `escaped`. So is a literal character in `stops`. */
static void rewrite(struct buffer *out, struct str text, const char *stops, const char *escaped)
{
    for (;;) {
        size_t plain = str_find_any(text, stops);
        utf8_add_sanitized(out, str_head(text, plain));
        if (plain == text.size)
            return;
        uint32_t codes[2] = {(unsigned char)text.data[plain], 0};
        text = str_skip(text, plain + 1);
        if (codes[0] == '\r') {
            str_take_prefix(&text, "\n");
            buffer_add_char(out, '\n');
            continue;
        }
        if (codes[0] == '&')
            text = str_skip(text, str_starts(text, "#") ? read_numeric(text, codes)
                                                        : read_named(text, codes));
        for (size_t i = 0; i < 2 && codes[i]; i++) {
            if (codes[i] < 0x80 && strchr(escaped, (int)codes[i]))
                buffer_add(out, (struct str){(const char[]){'&', '#', (char)('0' + codes[i] / 10),
                                                            (char)('0' + codes[i] % 10), ';'},
                                             5});
            else
                utf8_add(out, codes[i]);
        }
    }
}

/* Whether a value is printable ASCII without '&' or '"', as most are. With no branch in it, the
 * inner loop is one that compilers turn into vector instructions. */
static bool is_plain(struct str value)
{
    enum {
        WIDTH = 16
    };
    char padded[WIDTH];
    if (value.size < WIDTH) {
        memcpy(memset(padded, ' ', WIDTH), value.data, value.size);
        value = (struct str){padded, WIDTH};
    }
    unsigned char odd[WIDTH] = {0};
    for (size_t at = 0; at < value.size; at += WIDTH) {
        const char *piece = value.data + (at + WIDTH < value.size ? at : value.size - WIDTH);
        for (size_t i = 0; i < WIDTH; i++)
            odd[i] |= ((signed char)piece[i] < ' ') | (piece[i] == '&') | (piece[i] == '"');
    }
    return memcmp(odd, (const unsigned char[WIDTH]){0}, WIDTH) == 0;
}

void charref_sanitize_value(struct buffer *out, struct str value)
{
    if (is_plain(value))
        buffer_add(out, value);
    else
        rewrite(out, value, "&\"\r", "&\"\r");
}

void charref_sanitize_page(struct buffer *out, struct str page)
{
    rewrite(out, page, "&\r", "&\"'<>=/!- \t\n\r");
}

void charref_decode(struct buffer *out, struct str text)
{
    rewrite(out, text, "&\r", "");
}
