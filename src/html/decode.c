#include "html/decode.h"

#include "base/utf8.h"
#include "html/lexer.h"

#include <errno.h>
#include <iconv.h>

enum {
    PRESCAN_SIZE = 1024
};

enum method {
    KEEP,
    UTF_16_LE,
    UTF_16_BE,
    WINDOWS_1252,
    ICONV
};

struct encoding {
    enum method method;
    const char *iconv_name;
    const char *labels;
};

/* Browsers read several labels as a larger encoding than the one named: Latin-1 as
 * windows-1252, for one. The first three rows are also found by their BOM. */
static const struct encoding encodings[] = {
    [KEEP] = {KEEP, NULL, "utf-8 utf8 unicode-1-1-utf-8"},
    [UTF_16_LE] = {UTF_16_LE, NULL, "utf-16 utf-16le ucs-2 unicode"},
    [UTF_16_BE] = {UTF_16_BE, NULL, "utf-16be"},
    {WINDOWS_1252, NULL,
     "windows-1252 cp1252 x-cp1252 iso-8859-1 iso8859-1 iso88591 iso_8859-1 latin1 l1 cp819 ascii "
     "us-ascii x-user-defined"},
    {ICONV, "ISO-8859-2", "iso-8859-2 iso8859-2 iso_8859-2 latin2 l2"},
    {ICONV, "ISO-8859-3", "iso-8859-3 iso8859-3 iso_8859-3 latin3 l3"},
    {ICONV, "ISO-8859-4", "iso-8859-4 iso8859-4 iso_8859-4 latin4 l4"},
    {ICONV, "ISO-8859-5", "iso-8859-5 iso8859-5 iso_8859-5 cyrillic"},
    {ICONV, "ISO-8859-6", "iso-8859-6 iso8859-6 iso_8859-6 arabic"},
    {ICONV, "ISO-8859-7", "iso-8859-7 iso8859-7 iso_8859-7 greek"},
    {ICONV, "ISO-8859-8", "iso-8859-8 iso8859-8 iso_8859-8 iso-8859-8-i hebrew"},
    {ICONV, "ISO-8859-10", "iso-8859-10 iso8859-10 latin6 l6"},
    {ICONV, "ISO-8859-13", "iso-8859-13 iso8859-13"},
    {ICONV, "ISO-8859-14", "iso-8859-14 iso8859-14"},
    {ICONV, "ISO-8859-15", "iso-8859-15 iso8859-15 iso_8859-15 l9"},
    {ICONV, "ISO-8859-16", "iso-8859-16"},
    {ICONV, "CP866", "ibm866 cp866 866"},
    {ICONV, "CP874", "windows-874 tis-620 iso-8859-11"},
    {ICONV, "CP1250", "windows-1250 cp1250 x-cp1250"},
    {ICONV, "CP1251", "windows-1251 cp1251 x-cp1251"},
    {ICONV, "CP1253", "windows-1253 cp1253 x-cp1253"},
    {ICONV, "CP1254", "windows-1254 cp1254 x-cp1254 iso-8859-9 iso8859-9 iso_8859-9 latin5 l5"},
    {ICONV, "CP1255", "windows-1255 cp1255 x-cp1255"},
    {ICONV, "CP1256", "windows-1256 cp1256 x-cp1256"},
    {ICONV, "CP1257", "windows-1257 cp1257 x-cp1257"},
    {ICONV, "CP1258", "windows-1258 cp1258 x-cp1258"},
    {ICONV, "KOI8-R", "koi8-r koi8_r koi8 koi"},
    {ICONV, "KOI8-U", "koi8-u koi8-ru"},
    {ICONV, "MACINTOSH", "macintosh mac x-mac-roman"},
    {ICONV, "GB18030", "gb18030 gbk x-gbk gb2312 gb_2312 chinese"},
    {ICONV, "BIG5-HKSCS", "big5 big5-hkscs cn-big5 x-x-big5"},
    {ICONV, "EUC-JP", "euc-jp x-euc-jp"},
    {ICONV, "ISO-2022-JP", "iso-2022-jp"},
    {ICONV, "CP932", "shift_jis shift-jis sjis x-sjis ms932 ms_kanji windows-31j"},
    {ICONV, "CP949", "euc-kr korean ks_c_5601-1987 ksc5601 windows-949"},
};

uint32_t decode_windows_1252(unsigned char byte)
{
    static const uint16_t from_0x80[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

static const struct encoding *find_by_label(struct str label)
{
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (str_in_list(str_trim(label), encodings[i].labels))
            return &encodings[i];
    return NULL;
}

static const struct encoding *find_by_content_type(struct str type)
{
    while (type.size) {
        type = str_trim_start(str_skip(type, str_find_nocase(type, "charset") + strlen("charset")));
        if (!str_take_prefix(&type, "="))
            continue;
        type = str_trim_start(type);
        if (!str_take_prefix(&type, "\""))
            str_take_prefix(&type, "'");
        return find_by_label(str_head(type, str_find_any(type, "\"'; \t\r\n")));
    }
    return NULL;
}

static const struct encoding *find_by_meta(const struct names *names, struct str bytes)
{
    bytes = str_head(bytes, PRESCAN_SIZE);
    struct lexer lexer = {.names = names, .at = bytes.data, .end = str_end(bytes)};
    for (struct token token; bytes.size && lexer_next(&lexer, &token);) {
        if (token.is_end || token.element->id != ELEMENT_META)
            continue;
        const struct attributes *attributes = &token.attributes;
        const struct encoding *encoding = NULL;
        if (attributes_has(attributes, ATTRIBUTE_CHARSET))
            encoding = find_by_label(attributes->values[ATTRIBUTE_CHARSET]);
        else if (str_is_nocase(attributes_get(attributes, ATTRIBUTE_HTTP_EQUIV), "content-type"))
            encoding = find_by_content_type(attributes_get(attributes, ATTRIBUTE_CONTENT));
        /* A page whose <meta> could be read as ASCII is not UTF-16, whatever it says. */
        if (encoding)
            return encoding->method == UTF_16_LE || encoding->method == UTF_16_BE ? NULL : encoding;
    }
    return NULL;
}

static const struct encoding *take_bom(struct str *bytes)
{
    if (str_take_prefix(bytes, UTF8_BOM))
        return &encodings[KEEP];
    if (str_take_prefix(bytes, "\xFF\xFE"))
        return &encodings[UTF_16_LE];
    return str_take_prefix(bytes, "\xFE\xFF") ? &encodings[UTF_16_BE] : NULL;
}

static bool convert_with_iconv(struct buffer *out, struct str bytes, const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return false;
    char *input = (char *)bytes.data;
    for (size_t left = bytes.size; left;) {
        size_t room = 64 * 1024;
        char *start = buffer_reserve(out, room), *output = start;
        bool stuck =
            iconv(converter, &input, &left, &output, &room) == (size_t)-1 && errno != E2BIG;
        out->size += (size_t)(output - start);
        if (stuck) {
            utf8_add(out, UTF8_REPLACEMENT);
            input += left > 0;
            left -= left > 0;
        }
    }
    iconv_close(converter);
    return true;
}

struct str decode_page(const struct names *names, struct str bytes, struct str content_type,
                       struct buffer *storage)
{
    const struct encoding *encoding = take_bom(&bytes);
    if (!encoding)
        encoding = find_by_content_type(content_type);
    if (!encoding)
        encoding = find_by_meta(names, bytes);

    storage->size = 0;
    switch (encoding ? encoding->method : KEEP) {
    case KEEP:
        return bytes;
    case UTF_16_LE:
    case UTF_16_BE:
        utf8_add_utf16(storage, bytes, encoding->method == UTF_16_BE);
        break;
    case WINDOWS_1252:
        for (size_t i = 0; i < bytes.size; i++)
            utf8_add(storage, decode_windows_1252((unsigned char)bytes.data[i]));
        break;
    case ICONV:
        /* Where the system lacks the encoding, the page's ASCII is still right. */
        if (!convert_with_iconv(storage, bytes, encoding->iconv_name))
            return bytes;
        break;
    }
    return buffer_str(storage);
}
