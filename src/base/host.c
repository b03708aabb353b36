#include "base/host.h"

#include "base/buffer.h"
#include "base/percent.h"
#include "base/utf8.h"
#include "platform/sockets.h"

/* Reads a decimal, octal or hexadecimal part. A huge one stays huge without overflowing. */
static bool parse_ipv4_number(struct str text, uint64_t *number)
{
    if (!text.size)
        return false;
    int radix = str_take_prefix(&text, "0x") ? 16 : text.size > 1 && text.data[0] == '0' ? 8 : 10;
    *number = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = ascii_hex(text.data[i]);
        if (digit < 0 || digit >= radix)
            return false;
        if (*number <= UINT32_MAX)
            *number = *number * (uint64_t)radix + (uint64_t)digit;
    }
    return true;
}

static bool ends_in_number(struct str name)
{
    size_t dot = str_find_last(name, '.');
    struct str last = dot < name.size ? str_skip(name, dot + 1) : name;
    uint64_t number;
    return str_is_digits(last) || parse_ipv4_number(last, &number);
}

static bool parse_ipv4(struct arena *arena, struct str text, struct str *host)
{
    uint64_t address = 0;
    for (int shift = 24; text.size; shift -= 8) {
        uint64_t number;
        if (shift < 0 || !parse_ipv4_number(str_take_until(&text, '.'), &number))
            return false;
        /* The last part fills all the bytes that are left. */
        if (number >> (text.size ? 8 : shift + 8))
            return false;
        address |= text.size ? number << shift : number;
    }
    unsigned value = (unsigned)address;
    *host = arena_format(arena, "%u.%u.%u.%u", value >> 24, value >> 16 & 255, value >> 8 & 255,
                         value & 255);
    return true;
}

/* inet_ntop is no help here: it writes some addresses with a dotted tail. */
static bool parse_ipv6(struct arena *arena, struct str text, struct str *host)
{
    unsigned char bytes[16];
    struct str copy = arena_copy(arena, text);
    if (strspn(copy.data, "0123456789abcdefABCDEF:.") != copy.size ||
        inet_pton(AF_INET6, copy.data, bytes) != 1)
        return false;
    unsigned pieces[8];
    size_t gap = 8, gap_size = 1;
    for (size_t i = 0, zeros = 0; i < 8; i++) {
        pieces[i] = (unsigned)bytes[2 * i] << 8 | bytes[2 * i + 1];
        zeros = pieces[i] ? 0 : zeros + 1;
        if (zeros > gap_size) {
            gap_size = zeros;
            gap = i + 1 - zeros;
        }
    }
    struct buffer out = {0};
    buffer_add_char(&out, '[');
    for (size_t i = 0; i < 8; i++) {
        if (i == gap)
            buffer_add_text(&out, i == 0 ? "::" : ":");
        else if (i < gap || i >= gap + gap_size)
            buffer_format(&out, "%x%s", pieces[i], i < 7 ? ":" : "");
    }
    buffer_add_char(&out, ']');
    *host = buffer_finish(&out, arena);
    return true;
}

/* The part of IDNA's mapping that turns other characters into ASCII's digits, letters and dots.
 * Without it an address could pass for a name. */
static struct str fold_name(struct arena *arena, struct str name)
{
    struct buffer folded = {0};
    while (name.size) {
        uint32_t code = utf8_take(&name);
        if (code >= 0xFF01 && code <= 0xFF5E)
            code -= 0xFEE0;
        else if (code == 0x3002 || code == 0xFF61)
            code = '.';
        else if (code == 0xA0 || code == UTF8_REPLACEMENT)
            code = ' ';
        if (code != 0xAD && code != 0x200B && code != 0xFEFF)
            utf8_add(&folded, ascii_is_upper((int)code) ? code | 0x20 : code);
    }
    return buffer_finish(&folded, arena);
}

bool host_parse(struct arena *arena, struct str text, struct str *host)
{
    if (str_take_prefix(&text, "["))
        return str_take_suffix(&text, "]") && parse_ipv6(arena, text, host);
    struct str name = fold_name(arena, percent_decode(arena, text));
    for (size_t i = 0; i < name.size; i++)
        if ((unsigned char)name.data[i] <= ' ' || strchr("#%/:<>?@[\\]^|\x7F", name.data[i]))
            return false;
    *host = name;
    str_take_suffix(&name, ".");
    if (ends_in_number(name))
        return parse_ipv4(arena, name, host);
    return host->size > 0;
}

bool host_is_within(struct str host, struct str domain)
{
    str_take_suffix(&host, ".");
    if (host.size > domain.size && host.data[host.size - domain.size - 1] == '.')
        host = str_skip(host, host.size - domain.size);
    return str_equal_nocase(host, domain);
}

bool host_is_within_any(struct str host, const char *domains)
{
    for (struct str rest = str_from(domains); rest.size;)
        if (host_is_within(host, str_take_word(&rest)))
            return true;
    return false;
}
