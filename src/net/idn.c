#include "net/idn.h"

#include "platform/platform.h"

#include <errno.h>

enum {
    LONGEST_NAME = 256
};

static bool is_ascii(struct str text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] > 0x7F)
            return false;
    return true;
}

enum failure idn_convert(struct arena *arena, struct str *host)
{
    if (is_ascii(*host))
        return FAILURE_NONE;
    char ascii[LONGEST_NAME];
    int error = platform_host_to_ascii(arena_copy(arena, *host).data, ascii, sizeof(ascii));
    *host = error ? STR("") : arena_copy(arena, str_from(ascii));
    return error == ENOSYS ? FAILURE_NO_CONVERTER : error ? FAILURE_BAD_URL : FAILURE_NONE;
}
