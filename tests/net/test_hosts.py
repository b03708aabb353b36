"""What is known of particular hosts. A proxy on loopback answers in their place."""

import socket
import threading

import pytest

from support.proxy import Proxy
from support.server import in_turn, limited, redirect, reply

CHALLENGE = reply(429, "<title>Just a moment...</title>", {"cf-mitigated": "challenge"})


@pytest.fixture
def web(site):
    proxy = Proxy(site.top, "github.com", "*.readthedocs.io", "*.github.io", "p.org", "*.p.org")
    proxy.check = lambda *options: site.online(*options, env=proxy.environment)
    yield proxy
    proxy.stop()


def dead_or_good(handler):
    reply(404 if "dead" in handler.path else 200)(handler)


@pytest.mark.parametrize("link, is_skipped", [
    ("github.com/o/r/edit/main/a.rst", True), ("www.github.com/o/r/discussions/new", True),
    ("github.corp.org/o/r/new/main", True), ("git.corp.org/a/b/c/-/merge_requests/new", True),
    ("codeberg.org/o/r/_edit/main/a.md", True), ("bitbucket.org/o/r/src/m/a?mode=edit", True),
    ("github.com/o/r/editors", False), ("github.com/o/r/issues/newest", False),
    ("github.blog/a/b/edit/c", False), ("o.github.io/a/b/edit/c", False),
    ("p.org/a?mode=edit", False)])
def test_edit_links(site, link, is_skipped):
    assert site.link("https://" + link).check().summary["skipped_by"] == {
        "edit-link" if is_skipped else "offline": 1}


SOURCE = "https://github.com/o/r/blob/main/docs/new.rst"


@pytest.mark.parametrize("classes, href, is_skipped", [
    ("muted-link", SOURCE + "?plain=true", True),
    ("muted-link", "https://gitlab.com/o/r/blob/main/new.rst", True),
    ("muted-link", "https://p.org/view/new.md", True),
    ("btn btn-sm btn-source-file-button dropdown-item", SOURCE + "?plain=1", True),
    ("fa fa-github", SOURCE, True), ("fa fa-book", SOURCE, False),
    ("muted-link", "https://github.com/o/r", False), ("muted-link ", SOURCE, False),
    ("reference external", SOURCE + "?plain=1", False)])
@pytest.mark.parametrize("options", [[], ["--whole-pages"]])
def test_a_themes_button_for_the_source(site, classes, href, is_skipped, options):
    site.write({"index.html": f'<a href="{href}" class="{classes}">x</a>'})
    assert site.check(*options).summary["skipped_by"] == {
        "edit-link" if is_skipped else "offline": 1}


@pytest.mark.parametrize("link, answer, is_wall", [
    ("/a", redirect(302, "/apology_objects/abuse-detection-apology.html"), True),
    ("/a", reply(body="<html><head><title>Request Rejected</title></head><body>The"), True),
    ("/a", reply(202, headers={"X-Amzn-Waf-Action": "challenge"}), True),
    ("/a", reply(headers={"X-Test": "challenge", "cf-mitigated": "no"}), False),
    ("/apology_objects/a.pdf", redirect(302, "/apology_objects/b.pdf"), False)])
def test_walls(site, server, link, answer, is_wall):
    server.routes = {link: answer, "/apology_objects/b.pdf": ""}
    report = site.link(server.url + link).online()
    assert [each["message"] for each in report.findings] == [
        "the server answered with a challenge for robots"] * is_wall
    assert site.online("--accept=.=200..=302").findings == []


def test_read_the_docs_has_one_pace_for_all_its_hosts(site, web):
    """A customer's domain joins in once it has answered."""
    web.default = reply(headers={"X-RTD-Domain": "x"})
    site.link(*[f"https://p{n}.readthedocs.io/" for n in range(5)],
              *[f"https://docs.p.org/{n}" for n in range(5)])
    assert web.check("--host-connections=1").findings == []
    assert web.requests[-1].time - web.requests[0].time > 2


def test_its_challenge_is_a_limit_that_is_waited_out(site, web):
    web.default = in_turn(*[CHALLENGE] * 4, dead_or_good)
    links = [f"https://p{n}.readthedocs.io/{'dead' if n == 3 else 'good'}.zip" for n in range(5)]
    report = site.link(*links).online("--exclude=[^p]$", env=web.environment)
    assert report.pairs == {("dead-url", links[3])}


def test_it_is_given_up_on_as_one_host(site, web):
    web.default = in_turn(reply(), CHALLENGE)
    site.link(*[f"https://p{n}.readthedocs.io/" for n in range(30)])
    report = web.check("--max-wait=1")
    assert (report.code, len(report.findings)) == (2, 29) and len(web.requests) < 8


def test_another_hosts_challenge_is_a_wall(site, web):
    web.default = in_turn(reply(), CHALLENGE)
    site.link(*[f"https://p.org/{n}" for n in range(4)])
    report = web.check()
    assert (report.code, report.kinds, len(web.requests)) == (0, ["unverified"] * 3, 4)


def refuse_for_a_while(server, seconds):
    """Answers, and then has no listening socket."""
    def answer(handler):
        server.shutdown()
        server.socket.close()
        reply(headers={"Connection": "close"})(handler)
        handler.wfile.flush()
        if not server.stopping.wait(seconds):
            server.socket = socket.create_server(server.server_address)
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return answer


@pytest.mark.parametrize("count, seconds, code", [(4, 1, 0), (4, 60, 2), (2, 60, 2)])
def test_a_host_that_starts_to_refuse_connections_limits_its_rate(
        site, server, count, seconds, code):
    server.default = in_turn(refuse_for_a_while(server, seconds), reply())
    site.link(*[f"{server.url}/{n}" for n in range(count)])
    report = site.online("--host-connections=1", "--retries=0", f"--max-wait={1 if code else 30}")
    assert (report.code, report.kinds) == (code, ["unverified"] * (count - 1) * bool(code))


def test_a_host_that_answers_only_over_http_is_dead_over_https(site, server):
    server.default = refuse_for_a_while(server, 60)
    secure = server.url.replace("http:", "https:")
    report = site.link(server.url, secure).online("--host-connections=1", "--max-wait=1")
    assert report.pairs == {("dead-url", secure)}


def test_githubs_404_is_not_believed_while_it_limits_requests(site, web):
    """The first sign of the limit is a 404 too."""
    refusal = in_turn(reply(404), reply(429), reply(404))
    web.default = limited(dead_or_good, 6, 2, refusal)
    links = [f"https://github.com/o/r/issues/{n}" for n in [*range(7), "dead", 8, 9]]
    site.link(*links)
    report = site.online("--host-connections=1", "--exclude=/$", env=web.environment, timeout=40)
    assert report.pairs == {("dead-url", links[7])}


def test_it_is_not_believed_when_the_wait_is_given_up_either(site, web):
    web.default = in_turn(reply(), reply(429), reply(404))
    site.link("https://github.com/a", "https://github.com/b")
    report = web.check("--host-connections=1", "--max-wait=1")
    assert (report.code, report.kinds) == (2, ["unverified"])


def test_it_is_believed_once_the_limit_is_over(site, web):
    web.default = in_turn(reply(429, headers={"Retry-After": 1}), reply(404))
    site.link(*[f"https://github.com/dead{n}" for n in range(20)])
    assert web.check().kinds == ["dead-url"] * 20
    assert len([path for path in web.paths() if path[-1].isdigit()]) <= 20 + 8


@pytest.mark.parametrize("page, end, is_gone", [
    ("wiki/Old", "", True), ("wiki/Old", "/wiki", True), ("wiki/Old", "/wiki/New", False),
    ("wiki/Home", "/wiki", False), ("wiki/", "/wiki", False), ("tree/", "", False)])
def test_a_removed_wiki_page(site, web, page, end, is_gone):
    web.routes = {f"https://github.com/o/r/{page}": redirect(302, "/o/r" + end),
                  "https://github.com/o/r" + end: ""}
    site.link(f"https://github.com/o/r/{page}")
    assert ["may be gone" in each["message"] for each in web.check().findings] == [True] * is_gone


@pytest.mark.parametrize("link, end, suggestion", [
    ("o.github.io/p/", "p.org/", ("https://p.org/", False)),
    ("o.github.io/p/page.html", "p.org/", None), ("o.github.io/p/", "o.github.io/", None),
    ("old.p.org/p/", "p.org/", None)])
def test_a_projects_site_gets_a_domain_of_its_own(site, web, link, end, suggestion):
    web.routes = {f"https://{link}": redirect(301, f"https://{end}"), f"https://{end}": ""}
    site.link(f"https://{link}")
    report = web.check()
    assert (report.kinds, report.suggestions()) == (["moved"], {f"https://{link}": suggestion})


def test_a_guess_at_https_is_not_tried_again(site, server):
    """The server is the proxy, and cannot connect to port 443."""
    server.routes["p.org:443"] = reply(502)
    report = site.link("http://p.org/a").online(env={"all_proxy": server.url})
    assert (report.kinds, server.paths().count("p.org:443")) == (["dead-url"], 1)


def test_a_guess_at_a_host_that_answers_is_tried_again_only_for_trouble(site, web):
    blob = "https://github.com/o/r/blob/{}.py".format
    web.routes = {"https://github.com/o": "", blob("HEAD/a"): in_turn(reply(503), reply())}
    site.link(blob("old/a"), blob("old/b"), "https://github.com/o")
    assert web.check().suggestions() == {blob("old/a"): (blob("HEAD/a"), False),
                                         blob("old/b"): None}
    assert web.paths().count(blob("HEAD/b")) == 1


def page_or_image(handler):
    """As hosts of pictures do, for a reader who opens one by itself."""
    wants_page = handler.headers["Accept"].startswith("text/html")
    (redirect(302, "/gallery") if wants_page else reply(headers={"Content-Type": "x/y"}))(handler)


def test_an_image_whose_address_gives_a_page(site, web):
    blob = "https://github.com/o/r/blob/main/a.png"
    web.default = reply(body="<!doctype html><p>")
    web.routes = {"https://p.org/typed-wrongly": reply(body=b"\x89PNG"), "https://p.org/empty": "",
                  "https://p.org/either": page_or_image}
    site.write({"index.html": "".join(
        f'<a href="{url}"><img src="{url}"></a>' for url in (blob, *web.routes))
        + '<img srcset="https://p.org/page 2x"><a href="https://p.org/linked">x</a>'})
    for _ in range(2):
        report = web.check("--cache=cache")
        assert report.pairs == {("unverified", blob), ("unverified", "https://p.org/page")}
        assert len(report.occurrences) == 2
        assert report.findings[0]["message"].endswith(" https://github.com/o/r/raw/main/a.png")


@pytest.mark.parametrize("options", [["--offline"], ["--site-url=https://docs.org/"]])
def test_a_script_from_a_domain_that_was_sold(site, web, options):
    web.default = reply()
    sold = ["http://polyfill.io/v2/a.js", "https://cdn.polyfill.io/v3/polyfill.min.js"]
    site.write({"index.html": '<a href="http://polyfill.io/about">x</a>' + "".join(
        f'<script src="{url}"></script>' for url in [*sold, "https://p.org/polyfill.io/a.js"])})
    report = web.check(*options)
    assert report.pairs == {("insecure-asset", url) for url in sold}
    assert all("malware" in each["message"] for each in report.findings)
    assert not set(sold) & set(web.paths())
    assert site.check("--severity=insecure-asset=off").summary["skipped_by"] == {"offline": 4}
