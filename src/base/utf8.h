/* UTF-8, and conversion from and to other encodings with the system's iconv. As in a browser, each
 * bad sequence reads as one U+FFFD and costs nothing around it. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"

enum {
    UTF8_REPLACEMENT = 0xFFFD
};

#define UTF8_BOM "\xEF\xBB\xBF"

/* Removes one character from a text that is not empty. */
uint32_t utf8_take(struct str *text);
void utf8_add(struct buffer *out, uint32_t code);

/* Adds text as valid UTF-8 without NUL. */
void utf8_add_sanitized(struct buffer *out, struct str text);
/* Adds text that is safe to show on one line: control and direction characters become \x1b or
 * \u202e, and bad bytes U+FFFD. */
void utf8_add_visible(struct buffer *out, struct str text);
/* At most `size` bytes of a text, cut between characters. */
struct str utf8_head(struct str text, size_t size);

#define CHARSET_UTF_16_LE "UTF-16LE"
#define CHARSET_UTF_16_BE "UTF-16BE"
#define CHARSET_WINDOWS_1252 "CP1252"

static inline bool charset_is_utf16(const char *charset)
{
    return str_starts(str_from(charset), "UTF-16");
}

/* Adds text in another encoding; both are iconv names. A bad sequence becomes U+FFFD. If the system
 * lacks one, it warns and adds the bytes as they are. */
void charset_convert(struct buffer *out, struct str bytes, const char *from, const char *to);

/* Removes a byte order mark, and gives the encoding that it stands for; or NULL. */
const char *charset_take_bom(struct str *bytes);

/* The text of a file that a person saved: without its BOM, and converted if that says UTF-16. */
struct str charset_read_saved(struct arena *arena, struct str bytes);
/* The reverse: a text with the BOM and the encoding of the file `model`. */
struct str charset_save_like(struct arena *arena, struct str text, struct str model);

#endif
