#include "unit.h"

#include "base/url.h"

static void resolves_as_a_browser_does(void **state)
{
    static const char *const cases[][2] = {
        {"#x", "https://h.example/a/c.html?q"},
        {"?r", "https://h.example/a/c.html?r"},
        {"d.html", "https://h.example/a/d.html"},
        {"../../../d", "https://h.example/d"},
        {"b/%2E%2e/./e/..", "https://h.example/a/"},
        {"b\\c d\n.html", "https://h.example/a/b/c%20d.html"},
        {"https:d", "https://h.example/a/d"},
        {"http:d", "http://d/"},
        {"\\/O.example:443", "https://o.example/"},
        {"HTTP://u:p@q@0x7F.1:080/", "http://u:p%40q@127.0.0.1/"},
        {"//[0:0:0:0:0:ffff:1.2.3.4]:8", "https://[::ffff:102:304]:8/"},
        {"//\xEF\xBC\x91\xE3\x80\x82\x32", "https://1.0.0.2/"},
    };
    struct url base, url;
    assert_true(url_parse_web(*state, STR("https://h.example/a/c.html?q#f"), &base));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(url_parse(*state, &base, str_from(cases[i][0]), &url));
        assert_str(url_text(*state, &url), cases[i][1]);
    }
}

static void refuses_what_is_no_url(void **state)
{
    static const char *const cases[] = {"http://",         "http://a b/",  "http://a:x/",
                                        "http://a:65536/", "http://[::1/", "http://1.2.3.256/",
                                        "http://a%2Fb/",   "relative"};
    struct url url;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_false(url_parse(*state, NULL, str_from(cases[i]), &url));
}

static void notices_a_climb_out_of_the_tree(void **state)
{
    struct url base = {.path = STR("/a/b.html")}, url;
    assert_true(url_parse(*state, &base, STR("../../../a/b.html"), &url));
    assert_int_equal(url.climbs, 2);
    assert_true(url_parse(*state, &base, STR("/../x"), &url));
    assert_true(url.rooted && !url.climbs);
}

static void prefixes_are_whole_segments_of_one_origin(void **state)
{
    static const char *const outside[] = {
        "https://h.example/docs2/", "http://h.example/docs/", "https://h.example:1/docs/",
        "https://h.example.evil.example/docs/", "https://h.example@evil.example/docs/"};
    struct url prefix, url;
    struct str rest = {0};
    assert_true(url_parse_web(*state, STR("https://h.example/docs"), &prefix));
    assert_true(url_parse_web(*state, STR("https://H.example/docs/a/b"), &url) &&
                url_is_under(&url, &prefix, &rest));
    assert_str(rest, "a/b");
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_true(url_parse_web(*state, str_from(outside[i]), &url));
        assert_false(url_is_under(&url, &prefix, &rest));
    }
}

static void hides_passwords(void **state)
{
    static const char *const cases[][2] = {
        {"https://u:p@w@h/a@b", "https://***@h/a@b"},
        {"//u:p@h", "//***@h"},
        {"http:u:p w@h", "http:***@h"},
        {"ftp://u:p@h", "ftp://***@h"},
        {"(https:/u:p@h", "(https:/***@h"},
        {"https://token@h", "https://***@h"},
        {"https://***@h", "https://***@h"},
        {"mailto:a@b", "mailto:a@b"},
        {"mailto://a@b", "mailto://a@b"},
        {"https://h:80/a:b@c", "https://h:80/a:b@c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(password_hide(*state, str_from(cases[i][0])), cases[i][1]);
}

int test_url(void)
{
    const struct CMUnitTest url[] = {
        UNIT_TEST(resolves_as_a_browser_does),
        UNIT_TEST(refuses_what_is_no_url),
        UNIT_TEST(notices_a_climb_out_of_the_tree),
        UNIT_TEST(prefixes_are_whole_segments_of_one_origin),
        UNIT_TEST(hides_passwords),
    };
    return cmocka_run_group_tests(url, NULL, NULL);
}
