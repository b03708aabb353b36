"""An error needs evidence that a reader would fail too, and a 200 is no proof of the page."""

import pytest

from support.program import ids
from support.server import redirect, reply

FORM = '<title>Sign in to Our Site</title><form><input name=p type="PASSWORD"></form>'
PROSE = "<p>" + "A server gives this status when it has no such page. " * 40 + "</p>"
SPHINX = '<script src="_static/doctools.js"></script>'


def assert_doubt(report, words):
    assert (report.code, report.kinds) == (0, ["unverified"] * bool(words))
    assert not words or words in report.findings[0]["message"]


@pytest.mark.parametrize("status", [400, 409, 412, 426, 430, 431, 444, 451])
def test_a_refusal_that_may_be_meant_for_robots(site, server, status):
    server.default = reply(status)
    assert_doubt(site.link(server.url + "/a").online(), f"answered {status}")


@pytest.mark.parametrize("link, routes, words", [
    *[("/a", {"/a": redirect(status, end), end: ""}, "sign-in") for status, end in [
        (302, "/login"), (302, "/users/sign_in"), (301, "/login?next=/a"),
        (303, "/wp-login.php?x=1"), (302, "/oauth2/authorize?client_id=1")]],
    ("/a#x", {"/a": redirect(302, "/session/new"), "/session/new": FORM}, "sign-in"),
    ("/a", {"/a": redirect(302, "/login?to=a"), "/login?to=a": redirect(302, "/a")}, "sign-in"),
    ("/login", {"/login": FORM}, None),
    ("/account", {"/account": redirect(302, "/account/"), "/account/": FORM}, None),
    ("/login", {"/login": redirect(302, "/v2/login"), "/v2/login": FORM}, None),
    ("/a", {"/a": redirect(302, "/login.html"), "/login.html": SPHINX}, None),
    ("/a", {"/a": redirect(302, "/b"), "/b": "<title>How to log in</title>"}, None),
    ("/a", {"/a": redirect(302, "/sso"), "/sso": redirect(302, "/b"), "/b": ""}, None),
    *[("/a", {"/a": redirect(status, end), end: ""}, "error page")
      for status, end in [(302, "/404.html"), (301, "/404.html"), (302, "/en/not-found/?u=a")]],
    ("/a#x", {"/a": "<title>Not Found</title>"}, "not found"),
    ("/a#x", {"/a": "<title>Not Found</title>" + ids("x")}, None),
    ("/pull/404", {"/pull/404": redirect(302, "/issues/404"), "/issues/404": ""}, None),
    ("/status/404", {"/status/404": "<title>404 Not Found - HTTP</title>"}, None),
])
def test_where_the_reader_lands(site, server, link, routes, words):
    server.routes = routes
    site.link(server.url + link)
    for _ in range(2):
        assert_doubt(site.online("--cache=cache"), words)


ERROR_TITLES = [
    "404 - Page not found", "404", "Page Not Found | Our Company", "Error 404 (Not Found)",
    "\n  Page not found &mdash; Proj 1.0 documentation\n", "Oops! That page can&#8217;t be found.",
    "Our Site · 404: This page doesn't exist", "Not Found | Docs | Acme",
    "404 Page not found / Acme", "Error 404 (Not Found)!!1", "This page no longer exists"]
OTHER_TITLES = [
    "Understanding 404 errors", "How to fix a 404 Not Found error", "404 Not Found: what it means",
    "HTTP 404 - An encyclopedia", "PEP 404 – Python 2.8 Un-release Schedule", "Find a page",
    "Page not found · Bug 12 · Tracker", "FileNotFoundError", "Lost and found", "Error",
    "Module not found", "404 错误的原因", "NOT EXISTS - SQL Reference", "Not found | Errors | Acme"]


def test_titles(site, server):
    bodies = [f"<title>{title}</title><p>Some text." for title in ERROR_TITLES + OTHER_TITLES]
    bodies += ["<title>404 Not Found</title>" + PROSE,
               "<!-- <title>404</title> --><title>Guide</title>",
               "<title>Guide</title><svg><title>Not found</title></svg>"]
    server.routes = {f"/{n}": body for n, body in enumerate(bodies)}
    assert site.link(*[server.url + path for path in server.routes]).online().pairs == {
        ("unverified", f"{server.url}/{n}") for n in range(len(ERROR_TITLES))}


def test_the_user_may_settle_a_doubt(site, server):
    server.routes = {"/a": redirect(302, "/login"), "/login": "", "/b": "<title>404</title>"}
    site.link(server.url + "/a", server.url + "/b")
    assert site.online("--allow-redirect=/a /login", "--accept=/b=200").findings == []


@pytest.mark.parametrize("body, kinds", [
    (b"%PDF-1.7\n<< >>", []), (b"%PDF-1.7\n" + b"x" * 999999, []),
    (b"\xef\xbb\xbf\n<!doctype html><p>", ["missing-remote-anchor"])], ids=["pdf", "large", "html"])
def test_without_a_content_type_the_body_decides(site, server, body, kinds):
    server.default = reply(body=body, headers={"Content-Type": None})
    assert site.link(server.url + "/a.pdf#page=3").online().kinds == kinds


def test_an_accepted_redirect_is_still_followed(site, server):
    server.routes = {"/a": redirect(301, "/good"), "/b": redirect(301, "/gone"), "/good": ""}
    site.link(server.url + "/a", server.url + "/b")
    for _ in range(2):
        report = site.online("--accept", r"127\.0\.0\.1=301", "--cache=cache")
        assert report.pairs == {("dead-url", server.url + "/b")}
    assert sorted(site.online("--cache=cache").kinds) == ["dead-url", "moved"]


def test_a_colab_link_is_as_good_as_its_notebook(site, servers):
    colab, github = servers(), servers()
    colab.default = reply()
    github.routes = {"/o/r/blob/m/here.ipynb": "", "/o/r/blob/m/hidden.ipynb": reply(403),
                     "/o/r/blob/m/renamed.ipynb": redirect(301, "here.ipynb")}
    base = "https://colab.research.google.com/github/o/r/blob/m/"
    site.link(*[f"{base}{name}.ipynb#scrollTo=1" for name in ("here", "gone", "hidden", "renamed")])
    maps = [f"--map=https://colab.research.google.com/={colab.url}",
            f"--map=https://github.com/={github.url}"]
    report = site.online(*maps)
    assert report.pairs == {("dead-url", base + "gone.ipynb"),
                            ("unverified", base + "hidden.ipynb")}
    assert "https://github.com/o/r/blob/m/gone.ipynb, answered 404" in report.findings[0]["message"]
    github.requests.clear()
    assert (site.online(*maps, "--exclude=//github").findings, github.requests) == ([], [])


def test_only_a_move_to_the_same_page_in_the_same_hands_is_certain(site, server):
    """The server is the proxy. unit/address.c has the table of cases."""
    moves = {"http://a.org/p": ("http://docs.a.org/p", True),
             "http://b.org/": ("http://casino.org/", False),
             "http://a.org/2016/post": ("http://a.org/blog/", False),
             "http://c.org/": ("http://c.org/en/2.3/", False)}
    server.routes = {old: redirect(301, new) for old, (new, _) in moves.items()}
    server.default = reply()
    report = site.link(*moves).online(env={"http_proxy": server.url})
    assert (report.kinds, report.suggestions()) == (["moved"] * 4, moves)
