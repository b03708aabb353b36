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

struct str idn_host(struct arena *arena, struct str host)
{
    if (is_ascii(host))
        return host;
    char ascii[LONGEST_NAME];
    int error = platform_host_to_ascii(arena_copy(arena, host).data, ascii, sizeof(ascii));
    return error == ENOSYS ? host : error ? STR("") : arena_copy(arena, str_from(ascii));
}

const char *idn_url_text(struct arena *arena, const struct url *url)
{
    struct url converted = *url;
    converted.host = idn_host(arena, url->host);
    return converted.host.size ? url_text(arena, &converted).data : NULL;
}

bool idn_lacks_converter(struct str host)
{
    struct arena arena = {0};
    bool lacks = !is_ascii(idn_host(&arena, host));
    arena_free(&arena);
    return lacks;
}
