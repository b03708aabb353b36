/* Percent-encoding. Both directions return their argument itself if nothing changes. */
#ifndef BASE_PERCENT_H
#define BASE_PERCENT_H

#include "base/arena.h"

/* What is encoded besides controls, space and non-ASCII bytes. The first four are the URL
 * standard's sets, and leave '%' alone. The last two are for plain names. */
#define PERCENT_FRAGMENT "\"<>`"
#define PERCENT_QUERY "\"#<>'"
#define PERCENT_PATH "\"#<>?`{}"
#define PERCENT_USERINFO PERCENT_PATH "/:;=@[\\]^|"
#define PERCENT_FILE_NAME PERCENT_PATH "%\\:"
#define PERCENT_ID PERCENT_FRAGMENT "%"

struct str percent_encode(struct arena *arena, struct str text, const char *set);
struct str percent_decode(struct arena *arena, struct str text);
/* The same for escapes that start with any sign, such as "\x". Those in the space-separated list
 * `kept` stay as they are. */
struct str percent_unescape(struct arena *arena, struct str text, const char *sign,
                            const char *kept);

#endif
