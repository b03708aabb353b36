/* International host names. Some builds of libcurl ask a name server for them as they are, and
 * others follow older rules than browsers do, so libcurl is only ever given ASCII. */
#include "net/request.h"

#include "platform/platform.h"

#include <errno.h>

enum {
    LONGEST_NAME = 256
};

enum failure idn_convert(struct arena *arena, struct str *host)
{
    size_t plain = 0;
    while (plain < host->size && (unsigned char)host->data[plain] <= 0x7F)
        plain++;
    if (plain == host->size)
        return FAILURE_NONE;
    char ascii[LONGEST_NAME];
    int error = platform_host_to_ascii(arena_copy(arena, *host).data, ascii, sizeof(ascii));
    *host = error ? STR("") : arena_copy(arena, str_from(ascii));
    return error == ENOSYS ? FAILURE_NO_CONVERTER : error ? FAILURE_BAD_URL : FAILURE_NONE;
}
