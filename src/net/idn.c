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

static int convert(struct str host, char ascii[LONGEST_NAME])
{
    SCOPED(arena) scratch = {0};
    return platform_host_to_ascii(arena_copy(&scratch, host).data, ascii, LONGEST_NAME);
}

struct str idn_host(struct arena *arena, struct str host)
{
    if (is_ascii(host))
        return host;
    char ascii[LONGEST_NAME];
    return convert(host, ascii) ? STR("") : arena_copy(arena, str_from(ascii));
}

const char *idn_url_text(struct arena *arena, const struct url *url)
{
    struct url converted = *url;
    converted.host = idn_host(arena, url->host);
    return converted.host.size ? url_text(arena, &converted).data : NULL;
}

bool idn_lacks_converter(struct str host)
{
    char ascii[LONGEST_NAME];
    return !is_ascii(host) && convert(host, ascii) == ENOSYS;
}
