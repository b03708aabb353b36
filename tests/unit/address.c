/* The address rules, as pure functions: nothing here opens a socket. */
#include "unit.h"

#include "base/url.h"
#include "check/final_url.h"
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

static void judges_moves(void **state)
{
    static const struct {
        enum move move;
        const char *from, *to;
    } cases[] = {
        {MOVE_CERTAIN, "http://h.org/p", "https://h.org/p"},
        {MOVE_CERTAIN, "http://h.org/", "https://www.h.org/"},
        {MOVE_CERTAIN, "https://www.h.org/a/p.html", "https://docs.h.org/a/p.html"},
        {MOVE_CERTAIN, "https://h.org/guide", "https://h.org/guide/"},
        {MOVE_CERTAIN, "https://h.org/guide/index.html", "https://h.org/guide/"},
        {MOVE_CERTAIN, "https://h.org/2016/post.html", "https://h.org/blog/post/"},
        {MOVE_CERTAIN, "https://h.org/old.html", "https://h.org/new.html"},
        {MOVE_CERTAIN, "https://h.org/a/old/", "https://h.org/a/new/"},
        {MOVE_CERTAIN, "http://h.org/en/2.3/p?q=1", "https://h.org/en/2.3/p?q=1"},
        {MOVE_CERTAIN, "http://h.org/login", "https://h.org/login"},
        {MOVE_CERTAIN, "https://p.readthedocs.org/en/latest/",
         "https://p.readthedocs.io/en/latest/"},
        {MOVE_DOUBTFUL, "https://h.org/", "https://other.org/"},
        {MOVE_DOUBTFUL, "https://h.org/p", "https://h.com/p"},
        {MOVE_DOUBTFUL, "https://h.org/p", "https://h.org.other.org/p"},
        {MOVE_DOUBTFUL, "https://one.github.io/p", "https://two.github.io/p"},
        {MOVE_DOUBTFUL, "https://docs.rs/p", "https://www.rs/p"},
        {MOVE_DOUBTFUL, "https://p.readthedocs.org/", "https://q.readthedocs.io/"},
        {MOVE_DOUBTFUL, "https://h.org/p", "http://h.org/p"},
        {MOVE_DOUBTFUL, "https://h.org/2016/post", "https://h.org/blog/"},
        {MOVE_DOUBTFUL, "https://h.org/2016/post", "https://h.org/articles"},
        {MOVE_DOUBTFUL, "https://h.org/post", "https://h.org/blog"},
        {MOVE_DOUBTFUL, "https://h.org/a/p.html", "https://h.org/b/c/index.html"},
        {MOVE_DOUBTFUL, "https://h.org/a/b/", "https://h.org/a/"},
        {MOVE_DOUBTFUL, "https://h.org/", "https://h.org/en/2.3/"},
        {MOVE_DOUBTFUL, "https://h.org/", "https://h.org/start"},
        {MOVE_DOUBTFUL, "https://h.org/p", "https://h.org/de-DE/p"},
        {MOVE_DOUBTFUL, "https://h.org/stable/p", "https://h.org/v2/p"},
        {MOVE_DOUBTFUL, "https://h.org/1.0/p", "https://h.org/p"},
        {MOVE_DOUBTFUL, "https://h.org/view?id=3", "https://h.org/view"},
        {MOVE_DOUBTFUL, "https://h.org/p", "https://h.org/p?session=1"},
        {MOVE_USELESS, "https://h.org/2016/post", "https://h.org/"},
        {MOVE_USELESS, "https://h.org/2016/post", "https://h.org/404.html"},
        {MOVE_USELESS, "https://h.org/settings", "https://h.org/login?next=/settings"},
        {MOVE_USELESS, "https://h.org/d/1", "https://accounts.google.com/v3/x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct url from, to;
        assert_true(url_parse_web(*state, str_from(cases[i].from), &from));
        assert_true(url_parse_web(*state, str_from(cases[i].to), &to));
        if (move_judge(&from, &to) != cases[i].move)
            fail_msg("wrong for %s to %s", cases[i].from, cases[i].to);
    }
}

int test_address(void)
{
    const struct CMUnitTest address[] = {
        UNIT_TEST(knows_private_hosts_in_any_spelling),
        UNIT_TEST(knows_example_hosts),
        UNIT_TEST(judges_socket_addresses),
        UNIT_TEST(reads_no_proxy_lists),
        UNIT_TEST(judges_moves),
    };
    return cmocka_run_group_tests(address, NULL, NULL);
}
