#include "net/address.h"

#include "base/url.h"
#include "platform/sockets.h"

/* An IPv6 address, or an IPv4 address as ::ffff:a.b.c.d. */
struct ip_address {
    unsigned char bytes[16];
};

static struct ip_address from_ipv4(const void *bytes)
{
    struct ip_address address = {{[10] = 0xFF, [11] = 0xFF}};
    memcpy(address.bytes + 12, bytes, 4);
    return address;
}

static bool parse_address(struct str text, struct ip_address *address)
{
    char copy[INET6_ADDRSTRLEN] = {0};
    if (str_take_prefix(&text, "["))
        str_take_suffix(&text, "]");
    if (!text.size || text.size >= sizeof(copy))
        return false;
    memcpy(copy, text.data, text.size);
    unsigned char ipv4[4];
    if (inet_pton(AF_INET, copy, ipv4) != 1)
        return inet_pton(AF_INET6, copy, address->bytes) == 1;
    *address = from_ipv4(ipv4);
    return true;
}

static bool is_in_network(const struct ip_address *address, struct str network)
{
    struct str start = str_take_until(&network, '/');
    uint64_t most = str_contains(start, ":") ? 128 : 32, bits = most;
    struct ip_address first;
    if (!parse_address(start, &first) || (network.size && !str_to_number(network, most, &bits)))
        return false;
    bits += 128 - most;
    for (size_t bit = 0; bit < bits; bit++)
        if ((address->bytes[bit / 8] ^ first.bytes[bit / 8]) & 0x80 >> bit % 8)
            return false;
    return true;
}

static bool is_in_any(const struct ip_address *address, const char *networks)
{
    for (struct str rest = str_from(networks); rest.size;)
        if (is_in_network(address, str_take_word(&rest)))
            return true;
    return false;
}

static bool is_private(struct ip_address address)
{
    /* NAT64 and 6to4 addresses stand for the IPv4 address inside them. */
    if (is_in_any(&address, "64:ff9b::/96"))
        address = from_ipv4(address.bytes + 12);
    else if (is_in_any(&address, "2002::/16"))
        address = from_ipv4(address.bytes + 2);

    if (is_in_any(&address, "0.0.0.0/0"))
        return is_in_any(&address,
                         "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 "
                         "172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 "
                         "198.51.100.0/24 203.0.113.0/24 224.0.0.0/3");
    return !is_in_any(&address, "2000::/3") ||
           is_in_any(&address, "2001::/32 2001:db8::/32 3fff::/20");
}

bool address_is_private(const struct sockaddr *address)
{
    const void *any = address;
    if (address->sa_family == AF_INET)
        return is_private(from_ipv4(&((const struct sockaddr_in *)any)->sin_addr));
    if (address->sa_family != AF_INET6)
        return true;
    struct ip_address ipv6;
    memcpy(ipv6.bytes, &((const struct sockaddr_in6 *)any)->sin6_addr, sizeof(ipv6.bytes));
    return is_private(ipv6);
}

static bool is_within_any(struct str host, const char *domains)
{
    for (struct str rest = str_from(domains); rest.size;)
        if (host_is_within(host, str_take_word(&rest)))
            return true;
    return false;
}

bool address_host_is_private(struct str host)
{
    struct ip_address address;
    if (parse_address(host, &address))
        return is_private(address);
    return is_within_any(host, "localhost localdomain local internal home.arpa");
}

bool address_host_is_example(struct str host)
{
    return is_within_any(host, "example.com example.net example.org example test invalid");
}

bool address_host_is_in_network(struct str host, struct str network)
{
    struct ip_address address;
    return parse_address(host, &address) && is_in_network(&address, network);
}
