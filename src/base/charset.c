#include "base/charset.h"

#include "base/log.h"
#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>

void charset_convert(struct buffer *out, struct str bytes, const char *from, const char *to)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) {
        log_warning("this system's iconv cannot turn %s into %s, so such text stays as it is", from,
                    to);
        buffer_add(out, bytes);
        return;
    }
    size_t unit = charset_is_utf16(from) ? 2 : 1;
    /* Browsers read the five bytes that windows-1252 leaves undefined as control characters. */
    bool keeps_undefined = strcmp(from, CHARSET_WINDOWS_1252) == 0;
    char *input = (char *)bytes.data;
    for (size_t left = bytes.size - bytes.size % unit; left;) {
        size_t room = left < 16 * 1024 ? 4 * left + 16 : 64 * 1024;
        char *start = buffer_reserve(out, room), *output = start;
        bool stuck =
            iconv(converter, &input, &left, &output, &room) == (size_t)-1 && errno != E2BIG;
        out->size += (size_t)(output - start);
        if (stuck && left) {
            utf8_add(out, keeps_undefined ? (unsigned char)*input : UTF8_REPLACEMENT);
            input += unit;
            left -= unit;
        }
    }
    iconv_close(converter);
}

const char *charset_take_bom(struct str *bytes)
{
    if (str_take_prefix(bytes, UTF8_BOM))
        return "UTF-8";
    if (str_take_prefix(bytes, "\xFF\xFE"))
        return CHARSET_UTF_16_LE;
    return str_take_prefix(bytes, "\xFE\xFF") ? CHARSET_UTF_16_BE : NULL;
}

struct str charset_read_saved(struct arena *arena, struct str bytes)
{
    const char *charset = charset_take_bom(&bytes);
    if (!charset_is_utf16(charset))
        return bytes;
    struct buffer text = {0};
    charset_convert(&text, bytes, charset, "UTF-8");
    return buffer_finish(&text, arena);
}

struct str charset_save_like(struct arena *arena, struct str text, struct str model)
{
    struct str body = model;
    const char *charset = charset_take_bom(&body);
    struct buffer bytes = {0};
    buffer_add(&bytes, str_head(model, model.size - body.size));
    if (charset_is_utf16(charset))
        charset_convert(&bytes, text, "UTF-8", charset);
    else
        buffer_add(&bytes, text);
    return buffer_finish(&bytes, arena);
}
