#include "html/decode.h"

#include "base/charset.h"
#include "html/lexer.h"

enum {
    PRESCAN_SIZE = 1024
};

struct encoding {
    const char *iconv_name;
    const char *labels;
};

/* Browsers read several labels as a larger encoding than the one named: Latin-1 as
 * windows-1252, for one. */
static const struct encoding encodings[] = {
    {"UTF-8", "utf-8 utf8 unicode-1-1-utf-8"},
    {CHARSET_UTF_16_LE, "utf-16 utf-16le ucs-2 unicode"},
    {CHARSET_UTF_16_BE, "utf-16be"},
    {CHARSET_WINDOWS_1252,
     "windows-1252 cp1252 x-cp1252 iso-8859-1 iso8859-1 iso88591 iso_8859-1 latin1 l1 cp819 ascii "
     "us-ascii x-user-defined"},
    {"ISO-8859-2", "iso-8859-2 iso8859-2 iso_8859-2 latin2 l2"},
    {"ISO-8859-3", "iso-8859-3 iso8859-3 iso_8859-3 latin3 l3"},
    {"ISO-8859-4", "iso-8859-4 iso8859-4 iso_8859-4 latin4 l4"},
    {"ISO-8859-5", "iso-8859-5 iso8859-5 iso_8859-5 cyrillic"},
    {"ISO-8859-6", "iso-8859-6 iso8859-6 iso_8859-6 arabic"},
    {"ISO-8859-7", "iso-8859-7 iso8859-7 iso_8859-7 greek"},
    {"ISO-8859-8", "iso-8859-8 iso8859-8 iso_8859-8 iso-8859-8-i hebrew"},
    {"ISO-8859-10", "iso-8859-10 iso8859-10 latin6 l6"},
    {"ISO-8859-13", "iso-8859-13 iso8859-13"},
    {"ISO-8859-14", "iso-8859-14 iso8859-14"},
    {"ISO-8859-15", "iso-8859-15 iso8859-15 iso_8859-15 l9"},
    {"ISO-8859-16", "iso-8859-16"},
    {"CP866", "ibm866 cp866 866"},
    {"CP874", "windows-874 tis-620 iso-8859-11"},
    {"CP1250", "windows-1250 cp1250 x-cp1250"},
    {"CP1251", "windows-1251 cp1251 x-cp1251"},
    {"CP1253", "windows-1253 cp1253 x-cp1253"},
    {"CP1254", "windows-1254 cp1254 x-cp1254 iso-8859-9 iso8859-9 iso_8859-9 latin5 l5"},
    {"CP1255", "windows-1255 cp1255 x-cp1255"},
    {"CP1256", "windows-1256 cp1256 x-cp1256"},
    {"CP1257", "windows-1257 cp1257 x-cp1257"},
    {"CP1258", "windows-1258 cp1258 x-cp1258"},
    {"KOI8-R", "koi8-r koi8_r koi8 koi"},
    {"KOI8-U", "koi8-u koi8-ru"},
    {"MACINTOSH", "macintosh mac x-mac-roman"},
    {"GB18030", "gb18030 gbk x-gbk gb2312 gb_2312 chinese"},
    {"BIG5-HKSCS", "big5 big5-hkscs cn-big5 x-x-big5"},
    {"EUC-JP", "euc-jp x-euc-jp"},
    {"ISO-2022-JP", "iso-2022-jp"},
    {"CP932", "shift_jis shift-jis sjis x-sjis ms932 ms_kanji windows-31j"},
    {"CP949", "euc-kr korean ks_c_5601-1987 ksc5601 windows-949"},
};

static const char *find_by_label(struct str label)
{
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (str_in_list(str_trim(label), encodings[i].labels))
            return encodings[i].iconv_name;
    return NULL;
}

static const char *find_by_content_type(struct str type)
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

static const char *find_by_meta(const struct names *names, struct str bytes)
{
    bytes = str_head(bytes, PRESCAN_SIZE);
    struct lexer lexer = {.names = names, .at = bytes.data, .end = str_end(bytes)};
    for (struct token token; bytes.size && lexer_next(&lexer, &token);) {
        if (token.is_end || token.element->id != ELEMENT_META)
            continue;
        const struct attributes *attributes = &token.attributes;
        const char *encoding = NULL;
        if (attributes_has(attributes, ATTRIBUTE_CHARSET))
            encoding = find_by_label(attributes->values[ATTRIBUTE_CHARSET]);
        else if (str_is_nocase(attributes_get(attributes, ATTRIBUTE_HTTP_EQUIV), "content-type"))
            encoding = find_by_content_type(attributes_get(attributes, ATTRIBUTE_CONTENT));
        /* A page whose <meta> could be read as ASCII is not UTF-16, whatever it says. */
        if (encoding)
            return charset_is_utf16(encoding) ? NULL : encoding;
    }
    return NULL;
}

const char *decode_find_charset(const struct names *names, struct str *bytes,
                                struct str content_type)
{
    const char *charset = charset_take_bom(bytes);
    charset = charset ? charset : find_by_content_type(content_type);
    charset = charset ? charset : find_by_meta(names, *bytes);
    return charset ? charset : "UTF-8";
}

struct str decode_page(const struct names *names, struct str bytes, struct str content_type,
                       struct buffer *storage)
{
    const char *charset = decode_find_charset(names, &bytes, content_type);
    if (strcmp(charset, "UTF-8") == 0)
        return bytes;
    storage->size = 0;
    charset_convert(storage, bytes, charset, "UTF-8");
    return buffer_str(storage);
}
