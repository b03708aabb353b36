#include "net/proxy.h"

#include "net/address.h"

#include <stdlib.h>

static const char *variable(const char *lower, const char *upper)
{
    const char *value = getenv(lower);
    if (!value || !*value)
        value = getenv(upper);
    return value && *value ? value : NULL;
}

static bool entry_matches(const struct url *url, struct str entry)
{
    if (str_is(entry, "*") || address_host_is_in_network(url->host, entry))
        return true;
    size_t colon = str_find_last(entry, ':');
    uint64_t port;
    if (str_to_number(str_skip(entry, colon + 1), 65535, &port)) {
        if (port != (url->port ? url->port : url->scheme == URL_HTTP ? 80 : 443))
            return false;
        entry = str_head(entry, colon);
    }
    str_take_prefix(&entry, "*");
    str_take_prefix(&entry, ".");
    str_take_suffix(&entry, ".");
    return entry.size && host_is_within(url->host, entry);
}

bool proxy_is_bypassed(const struct url *url, struct str list)
{
    while (list.size) {
        struct str entry = str_head(list, str_find_any(list, ", "));
        if (entry_matches(url, entry))
            return true;
        list = str_skip(list, entry.size + 1);
    }
    return false;
}

const char *proxy_for(const struct url *url)
{
    if (proxy_is_bypassed(url, str_from(variable("no_proxy", "NO_PROXY"))))
        return NULL;
    const char *proxy = url->scheme == URL_HTTP ? variable("http_proxy", "HTTP_PROXY")
                                                : variable("https_proxy", "HTTPS_PROXY");
    return proxy ? proxy : variable("all_proxy", "ALL_PROXY");
}

bool proxy_has_tls(const char *proxy)
{
    return str_starts_nocase(str_from(proxy), "https://");
}
