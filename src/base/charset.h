/* Converts text between UTF-8 and other encodings, with the system's iconv. */
#ifndef BASE_CHARSET_H
#define BASE_CHARSET_H

#include "base/buffer.h"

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
