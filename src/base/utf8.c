#include "base/utf8.h"

uint32_t utf8_take(struct str *text)
{
    unsigned lead = (unsigned char)text->data[0];
    size_t size = 1;
    uint32_t code = lead;
    if (lead >= 0xC2 && lead <= 0xF4) {
        size_t needed = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        /* The second byte's range rules out overlong forms, surrogates and codes past U+10FFFF. */
        unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        code &= 0xFFU >> (needed + 1);
        for (; size < needed; size++, low = 0x80, high = 0xBF) {
            unsigned next = (unsigned char)str_at(*text, size);
            if (next < low || next > high) {
                code = UTF8_REPLACEMENT;
                break;
            }
            code = code << 6 | (next & 0x3F);
        }
    } else if (lead >= 0x80) {
        code = UTF8_REPLACEMENT;
    }
    *text = str_skip(*text, size);
    return code;
}

void utf8_add(struct buffer *out, uint32_t code)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int rest = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer_add_char(out, (char)(leads[rest] | code >> (6 * rest)));
    while (rest-- > 0)
        buffer_add_char(out, (char)(0x80 | (code >> (6 * rest) & 0x3F)));
}

/* Moves the leading ASCII from `lowest` to `highest` across. */
static void add_plain(struct buffer *out, struct str *text, unsigned lowest, unsigned highest)
{
    size_t size = 0;
    while (size < text->size && (unsigned char)text->data[size] - lowest <= highest - lowest)
        size++;
    buffer_add(out, str_head(*text, size));
    *text = str_skip(*text, size);
}

void utf8_add_sanitized(struct buffer *out, struct str text)
{
    for (add_plain(out, &text, 1, 0x7F); text.size; add_plain(out, &text, 1, 0x7F)) {
        uint32_t code = utf8_take(&text);
        utf8_add(out, code ? code : UTF8_REPLACEMENT);
    }
}

void utf8_add_visible(struct buffer *out, struct str text)
{
    /* CI runners act on "##[" anywhere in a line of a log. */
    for (size_t at; (at = str_find(text, "##[")) < text.size; text = str_skip(text, at + 3)) {
        utf8_add_visible(out, str_head(text, at + 2));
        buffer_add_text(out, "\\x5b");
    }
    for (add_plain(out, &text, ' ', '~'); text.size; add_plain(out, &text, ' ', '~')) {
        uint32_t code = utf8_take(&text);
        if (code < 0xA0)
            buffer_format(out, "\\x%02x", (unsigned)code);
        else if ((code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
                 code == 0xFFFE || code == 0xFFFF)
            buffer_format(out, "\\u%04x", (unsigned)code);
        else
            utf8_add(out, code);
    }
}

struct str utf8_head(struct str text, size_t size)
{
    while (size > 0 && (str_at(text, size) & 0xC0) == 0x80)
        size--;
    return str_head(text, size);
}
