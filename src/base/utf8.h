/* UTF-8. As in a browser, each bad sequence reads as one U+FFFD and costs nothing around it. */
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

#endif
