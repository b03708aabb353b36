/* The address rules, as pure functions: nothing here opens a socket. */
#include "unit.h"

#include "base/url.h"
#include "net/address.h"
#include "net/proxy.h"

#include <arpa/inet.h>
#include <netinet/in.h>

static void expect(struct arena *arena, bool (*rule)(struct str), bool expected, const char *hosts)
{
    for (struct str rest = str_from(hosts), host; rest.size;) {
        struct str word = str_take_word(&rest);
        if (!host_parse(arena, word, &host) || rule(host) != expected)
            fail_msg("wrong for %.*s", STR_ARG(word));
    }
}

static void knows_private_hosts_in_any_spelling(void **state)
{
    expect(*state, address_host_is_private, true,
           "127.0.0.1 2130706433 0x7f.1 0177.0.0.1 0 10.1.2.3 172.16.0.0 172.31.255.255 "
           "192.168.0.1 169.254.169.254 "
           "100.64.0.1 224.0.0.1 255.255.255.255 [::] [::1] [fe80::1] [fd00::1] [ff02::1] "
           "[::ffff:10.0.0.1] [::10.0.0.1] "
           "[64:ff9b::7f00:1] [2002:a9fe:a9fe::] localhost LOCALHOST. a.localhost printer.local "
           "db.internal");
    expect(*state, address_host_is_private, false,
           "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.128.0.0 169.255.0.0 "
           "[2606:4700::1] [::ffff:9.9.9.9] "
           "[64:ff9b::909:909] localhost.org notlocalhost 10.0.0.1.org");
}

static void knows_example_hosts(void **state)
{
    expect(*state, address_host_is_example, true,
           "example.com www.example.org. example.net my.host.test a.invalid a.example");
    expect(*state, address_host_is_example, false,
           "notexample.com example.com.au test.org contest");
}

static void judges_socket_addresses(void **state)
{
    (void)state;
    struct sockaddr_in ipv4 = {.sin_family = AF_INET};
    struct sockaddr_in6 ipv6 = {.sin6_family = AF_INET6};
    inet_pton(AF_INET, "192.168.1.1", &ipv4.sin_addr);
    inet_pton(AF_INET6, "::ffff:127.0.0.1", &ipv6.sin6_addr);
    assert_true(address_is_private((struct sockaddr *)&ipv4) &&
                address_is_private((struct sockaddr *)&ipv6));
    inet_pton(AF_INET, "192.169.1.1", &ipv4.sin_addr);
    inet_pton(AF_INET6, "2a00::1", &ipv6.sin6_addr);
    assert_false(address_is_private((struct sockaddr *)&ipv4) ||
                 address_is_private((struct sockaddr *)&ipv6));
}

static void reads_no_proxy_lists(void **state)
{
    struct url name, address;
    assert_true(url_parse_web(*state, STR("https://docs.corp.example/"), &name));
    assert_true(url_parse_web(*state, STR("http://10.1.2.3:81/"), &address));
    assert_true(proxy_is_bypassed(&name, STR("a, .CORP.example")) &&
                proxy_is_bypassed(&name, STR("*")));
    assert_true(proxy_is_bypassed(&name, STR("corp.example:443")) &&
                proxy_is_bypassed(&address, STR("::1,10.0.0.0/8")));
    assert_false(proxy_is_bypassed(&name, STR("orp.example,corp.example:80,,")) ||
                 proxy_is_bypassed(&address, STR("10.2.0.0/16")));
}

int test_address(void)
{
    const struct CMUnitTest address[] = {
        UNIT_TEST(knows_private_hosts_in_any_spelling),
        UNIT_TEST(knows_example_hosts),
        UNIT_TEST(judges_socket_addresses),
        UNIT_TEST(reads_no_proxy_lists),
    };
    return cmocka_run_group_tests(address, NULL, NULL);
}
