"""Verdicts on external links, from scripted servers on loopback."""

import gzip
import time

import pytest

from support.program import ids, stub
from support.server import closed_port, in_turn, redirect, reply, reset, stall

SCRIPT = "<script>go()</script>"
CHALLENGE = "<title>Just a moment...</title>"


def test_one_request_serves_all_fragments(site, server):
    server.routes = {"/p": ids(*[f"f{n}" for n in range(999)]), "/old": redirect(302, "/p")}
    site.link(*[f"{server.url}/p#f{n}" for n in range(1000)], server.url + "/old#f1")
    assert site.online().pairs == {("missing-remote-anchor", server.url + "/p#f999")}
    assert sorted(server.paths()) == ["/old", "/p"]
    assert server.requests[0].headers["User-Agent"].startswith("anchorwatch/")


def test_a_dead_page_is_one_finding(site, server):
    report = site.link(server.url + "/p#a", server.url + "/p#b").online()
    finding, = report.findings
    assert (report.code, finding["kind"], finding["status"]) == (1, "dead-url", 404)
    assert (finding["target"], len(finding["occurrences"])) == (server.url + "/p", 2)


def test_offline_sends_nothing(site, server):
    report = site.link(server.url).check("--allow-private")
    assert (server.requests, report.summary["skipped"], report.code) == ([], 1, 0)


@pytest.mark.parametrize("link, routes, kind", [
    ("/a", {"/a": reply(410)}, "dead-url"),
    *[("/a", {"/a": reply(status)}, "unverified") for status in (401, 403, 429, 500, 999, 302)],
    *[("/a#x", {"/a": reply(status, CHALLENGE)}, "unverified") for status in (200, 404, 503)],
    ("/a", {"/a": reply(404, headers={"cf-mitigated": "challenge"})}, "unverified"),
    ("/a#x", {"/a": SCRIPT}, "unverified"),
    ("/a#x", {"/a": SCRIPT + '<meta name=generator content="Doxygen 1">'}, "missing-remote-anchor"),
    ("/a#x", {"/a": '<script src="_static/doctools.js?v=1"></script>'}, "missing-remote-anchor"),
    ("/a#intro", {"/a": ids("user-content-intro")}, None),
    *[(f"/o/r/blob/m/f#{id}", {"/o/r/blob/m/f": ""}, None) for id in ("L10-L20", "issuecomment-1")],
    *[(f"/a#{route}", {"/a": ""}, None) for route in ("!route", "/route", "top", ":~:text=x")],
    ("/gone#!route", {}, "dead-url"),
    ("/a#page=2", {"/a": reply(headers={"Content-Type": "application/pdf"})}, None),
    ("/a#é", {"/a": reply(body=b'<p id="\xe9">',
                          headers={"Content-Type": "text/html; charset=latin1"})}, None),
    ("/a#x", {"/a": redirect(302, "/b"), "/b": ids("y")}, "missing-remote-anchor"),
    ("/a#x", {"/a": redirect(302, "/b#y"), "/b": ids("y")}, None),
    ("/a#x", {"/a": redirect(302, "/b#y"), "/b": ids("x")}, "missing-remote-anchor"),
    ("/a", {"/a": redirect(301, "/b"), "/b": redirect(302, "/c"), "/c": ""}, None),
    ("/a", {"/a": redirect(301, "/b")}, "dead-url"),
    ("/a", {"/a": redirect(302, "/b"), "/b": redirect(302, "/a")}, "redirect-loop"),
    ("/a", {"/a": redirect(302, "/a", **{"Set-Cookie": "a=1"})}, "redirect-loop"),
    ("/a", {"/a": redirect(302, "file:///etc/passwd")}, "bad-url"),
    ("/a#x", {"/a": stub("b", True), "/b": ids("x")}, None),
    ("/a#x", {"/a": stub("b"), "/b": ids("x")}, "fragment-lost"),
    ("/a#x", {"/a": stub("b", True), "/b": ""}, "missing-remote-anchor"),
    ("/a", {"/a": stub("b")}, "dead-url"),
    ("/a#x", {"/a": stub("b#x"), "/b": ids("x")}, None),
    ("/a", {"/a": stub("b#y"), "/b": ids("x")}, "missing-remote-anchor"),
    ("/a", {"/a": reply(headers={"Refresh": "0;url=/b"})}, "dead-url"),
    ("/a", {"/a": f"{SCRIPT}<noscript>{stub('a?nojs')}</noscript>"}, None),
    ("/a", {"/a": '<meta http-equiv=refresh content="1800;url=/logout">'}, None),
    ("/a", {"/a": redirect(302, "/b#x:~:text=t"), "/b": ids("x")}, None),
    ("/a#x", {"/a": reply(202)}, "unverified"),
    ("/a", {"/a": "<title>Checking your browser support</title>"}, None),
    ("/en/1/edit/p", {}, "dead-url"),
    ("/en/1/src/p#file-x", {"/en/1/src/p": ""}, "missing-remote-anchor"),
    ("/a", {"/a": stub("a")}, "redirect-loop"),
])
def test_verdict(site, server, link, routes, kind):
    server.routes = routes
    assert site.link(server.url + link).online("--retries", 0).kinds == [kind] * bool(kind)


def test_moves(site, server):
    server.routes = {"/a": redirect(301, "/b"), "/b": redirect(308, "/a/"), "/a/": ids("x"),
                     "/2016/post": redirect(301, "/"), "/": ""}
    report = site.link(server.url + "/a#x", server.url + "/2016/post").online()
    assert report.pairs == {("moved", server.url + "/a"), ("moved", server.url + "/2016/post")}
    assert report.suggestions() == {server.url + "/a#x": (server.url + "/a/#x", True),
                                    server.url + "/2016/post": None}


def test_ignored_fragments_are_kept_in_a_move(site, server):
    server.routes = {"/a": redirect(301, "/a/"), "/a/": "", "/c": redirect(302, "/a/#dyn")}
    report = site.link(server.url + "/a#dyn", server.url + "/c").online("--ignore-anchor", "#dyn")
    assert report.suggestions() == {server.url + "/a#dyn": (server.url + "/a/#dyn", True)}


def test_a_staging_servers_redirects_are_mapped_too(site, servers):
    live, staging = servers(), servers()
    staging.routes = {"/old": redirect(302, live.url + "/new"), "/new": "",
                      "/back": redirect(302, live.url + "/back")}
    live.routes["/back"] = ""
    site.link(live.url + "/old", live.url + "/back")
    assert site.online("--map", f"{live.url}={staging.url}").findings == []
    assert live.paths() == ["/back"]


def test_endless_redirects_are_cut_off(site, server):
    server.default = lambda handler: redirect(302, handler.path + "x")(handler)
    assert site.link(server.url + "/").online().kinds == ["redirect-loop"]
    assert len(server.requests) == 21


def test_a_redirect_to_itself_that_sets_a_cookie(site, server):
    server.routes["/a"] = lambda handler: (
        reply() if handler.headers["Cookie"] == "seen=1"
        else redirect(302, "/a", **{"Set-Cookie": "seen=1"}))(handler)
    assert site.link(server.url + "/a").online().findings == []


@pytest.mark.parametrize("answer", [reply(404), reply(405), reply(500), reset, stall])
def test_head_never_decides(site, server, answer):
    server.default = lambda handler: (answer if handler.command == "HEAD" else reply())(handler)
    assert site.link(server.url + "/a").online().findings == []
    assert len(server.requests) == 1


@pytest.mark.parametrize("first", [stall, reset, reply(503), reply(429)])
def test_what_may_pass_is_tried_again(site, server, first):
    server.routes["/a"] = in_turn(first, reply())
    assert site.link(server.url + "/a").online("--timeout", 2).findings == []
    assert server.paths() == ["/a", "/a"]


def test_a_refused_connection_is_dead(site):
    report = site.link(f"http://127.0.0.1:{closed_port()}/").online("--retries", 0)
    assert report.kinds == ["dead-url"] and "refused" in report.findings[0]["message"]


def test_a_local_stub_may_lead_to_the_web(site, server):
    server.routes["/p"] = ids("x")
    site.write({"old.html": stub(server.url + "/p", True)}).link("old.html#x", "old.html#y")
    assert site.online().pairs == {("missing-remote-anchor", "old.html#y")}


def test_accepted_statuses_and_user_agent(site, server):
    server.routes = {"/a": reply(403), "/b": reply(503), "/c": reply(403)}
    site.link(*[server.url + path for path in ("/a#x", "/b", "/c")])
    report = site.online("--accept", "/[ab]$=403,500-599", "--user-agent", "ours")
    assert report.pairs == {("unverified", server.url + "/c")}
    assert [each.headers["User-Agent"] for each in server.requests] == ["ours"] * 3


def test_mapping_to_a_staging_server(site, server):
    server.routes = {"/s/a?q": ids("x"), "/s/old": redirect(301, "a?q")}
    base = "https://github.com/o/"
    site.link(base + "a?q#x", base + "a?q#L1", base + "gone", base + "old")
    report = site.online("--map", f"{base}={server.url}/s/")
    assert report.pairs == {("dead-url", base + "gone"), ("moved", base + "old")}
    assert report.suggestions()[base + "old"] == (base + "a?q", False)


def pour(piece, pause=0, headers=None):
    """A body that never ends."""
    def answer(handler):
        handler.start(200, {"Connection": "close", **(headers or {})})
        handler.server.poured = 0
        while not handler.server.stopping.is_set():
            handler.wfile.write(piece)
            handler.server.poured += len(piece)
            time.sleep(pause)
    return answer


def cut_short(headers, body=b"<html><body><p>the id would come later"):
    def answer(handler):
        handler.start(200, {"Connection": "close", **headers})
        handler.wfile.write(body)
    return answer


@pytest.mark.parametrize("kind", ["text/html", "application/zip"])
def test_large_bodies_are_not_downloaded_without_a_fragment(site, server, kind):
    server.default = pour(b"x" * 65536, headers={"Content-Type": kind})
    assert site.link(server.url + "/big").online().findings == []
    assert server.poured < 32 << 20


@pytest.mark.parametrize("answer, words", [
    (pour(b"x", 0.05), "timed out"),
    (pour(b"x" * 65536), "64 MiB"),
    (lambda handler: reply(body=gzip.compress(b" " * (80 << 20), 1),
                           headers={"Content-Encoding": "gzip"})(handler), "64 MiB"),
    (cut_short({"Content-Length": 1000}), "cut short"),
    (cut_short({"Transfer-Encoding": "chunked"}, b"3\r\n<p>\r\n"), "cut short"),
    (cut_short({}), "cut short"),
    (cut_short({}, b""), "cut short"),
    (cut_short({}, b"<p>text <a i"), "cut short"),
    (reply(body=gzip.compress(b"<html>" + str(list(range(999))).encode() + b"</html>")[:-200],
           headers={"Content-Encoding": "gzip"}), "cut short"),
])
def test_a_body_that_is_not_whole_proves_nothing(site, server, answer, words):
    server.default = answer
    report = site.link(server.url + "/p#x").online(
        "--retries", 0, "--timeout", 1 if words == "timed out" else 60)
    assert report.kinds == ["unverified"] and words in report.findings[0]["message"]


@pytest.mark.parametrize("codes, kinds", [
    ("400..=404", []), ("200,400..405", []), ("400..404", ["dead-url"]), ("401..=403,404", []),
    ("..=404", []), ("..404", ["dead-url"]), ("404..", []), ("405..", ["dead-url"]),
    ("500.., ..=404", []), ("404-", [])])
def test_ranges_as_lychee_writes_them(site, server, codes, kinds):
    assert site.link(server.url).online("--accept", ".=" + codes).kinds == kinds


@pytest.mark.parametrize("pattern, warns", [
    (r"\?lang=..", True), ("lang=..", True), ("/v1..", False), ("/..", False)])
def test_a_pattern_that_ends_like_a_range(site, server, pattern, warns):
    report = site.link(server.url + "/v1.2?lang=de").online(f"--accept={pattern}=404")
    assert report.kinds == [] and ("end of the pattern" in report.stderr) == warns


def test_allowed_redirects(site, server):
    server.routes = {"/a": redirect(301, "/new"), "/b": redirect(301, "/other"), "/new": "",
                     "/other": ""}
    site.link(server.url + "/a", server.url + "/b")
    assert site.online("--allow-redirect", "/[ab]$ /new$").pairs == {("moved", server.url + "/b")}


def test_the_sites_own_url_may_be_mapped(site, server):
    site.write({"a.html": ""}).link("a.html", "https://docs.org/a.html")
    report = site.online("--site-url=https://docs.org/", f"--map=https://docs.org/={server.url}")
    assert report.pairs == {("dead-url", "https://docs.org/a.html")}
    assert server.paths()[0] == "/a.html" and server.paths().count("/a.html") == 1


@pytest.mark.parametrize("temporary", [".", "absent"])
def test_ids_beyond_what_stays_in_memory(site, server, temporary):
    """Together these pages have 12 MB of ids. Each is asked about again after a redirect."""
    names = [f"{n}-{'long-' * 200}" for n in range(1000)]
    names += ["Getting_Started", "installation", "pkg.core.Table.join", "é"]
    server.default = reply(body=ids(*names))
    server.routes = {f"/old{n}": redirect(302, f"/{n}") for n in range(12)}
    meant = {"getting-started": "Getting_Started", "instalation": "installation",
             "pkg.Table.join": "pkg.core.Table.join"}
    site.link(*[f"{server.url}/{path}{n}#{id}" for path in ("", "old") for n in range(12)
                for id in (names[n], "%C3%A9", *meant)])
    for _ in range(2):
        report = site.online("--cache=cache", env={"TMPDIR": temporary})
        assert len(report.findings) == 2 * 12 * len(meant)
        for href, (target, _) in report.suggestions().items():
            assert target.partition("#")[2] == meant[href.partition("#")[2]]
    assert sorted(each.name for each in site.top.iterdir()) == ["cache", "html"]


@pytest.mark.parametrize("options, contact", [
    ([], ""), (["--site-url=/docs/"], ""), (["--site-url=http://localhost:8000/"], ""),
    (["--site-url=https://me:word@docs.org/en/"], "; +https://docs.org/en/")])
def test_the_user_agent_names_the_site_as_a_contact(site, server, options, contact):
    site.link(server.url).online(*options)
    assert server.requests[0].headers["User-Agent"].endswith(f" (link checker{contact})")
