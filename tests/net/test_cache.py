"""--cache."""

import random
import sqlite3
import subprocess
import time

import pytest

from support.cache import let_pass
from support.program import PROGRAM, TESTS, ids, inventory, stub
from support.server import in_turn, redirect, reply, reset, stall


def cached(site, *arguments):
    return site.online("--cache", "cache", "--retries", 0, *arguments)


def test_good_results_are_not_asked_for_again(site, server):
    server.routes = {"/p": ids("x", "y"), "/old": redirect(301, "/p"), "/stub": stub("p", True)}
    first = cached(site.link(*[server.url + path for path in ("/p#x", "/old#x", "/stub#x")]))
    assert first.kinds == ["moved"]
    second = cached(site)
    assert second.findings == first.findings
    assert (first.summary["cached"], second.summary["cached"]) == (0, 3)
    assert cached(site.link(server.url + "/p#y")).findings == []
    assert len(server.requests) == 3
    cached(site, "--cache-age", "0")
    assert len(server.requests) == 4


def test_the_closing_line_counts_the_pages_from_the_cache(site, server):
    server.routes = {"/p": ids("x", "y"), "/old": redirect(302, "/new"), "/new": "", "/later": ""}
    hrefs = [server.url + path for path in ("/p#x", "/p#y", "/old")]
    arguments = ["--no-offline", "--allow-private", "--cache=cache"]
    assert "cache" not in site.link(*hrefs).run(*arguments).stdout
    closing = site.link(*hrefs, server.url + "/later").run(*arguments).stdout.splitlines()[-1]
    assert ", 2 answers from the cache;" in closing


@pytest.mark.parametrize("failure", [reset, reply(404), reply(403), reply(body="no id yet"),
                                     redirect(301, "/gone")])
def test_failures_are_never_cached(site, server, failure):
    server.routes["/p"] = in_turn(failure, reply(body=ids("x")))
    assert cached(site.link(server.url + "/p#x")).findings != []
    assert cached(site).findings == []


def test_a_result_with_a_header_does_not_stand_for_one_without(site, server):
    server.default = lambda handler: reply(200 if handler.headers["Key"] else 404)(handler)
    assert cached(site.link(server.url + "/p"), "--header", f"{server.url}=Key:k").kinds == []
    assert cached(site).kinds == ["dead-url"]


def lists_pages(*names):
    return reply(body=inventory(*[f"{name} std:doc -1 {name}.html -" for name in names]),
                 headers={"Content-Type": "application/octet-stream"})


def test_a_second_run_asks_only_for_the_dead_pages(site, server):
    """The server is the proxy, and cannot connect to port 443."""
    dead = ["http://a.org/v/install.html", "http://b.org/docs/gone.html", "http://c.org/a/b/"]
    server.routes = {"http://a.org/v/objects.inv": lists_pages("guide/install"),
                     "http://a.org/v/guide/install.html": "", "http://c.org/": "<p>Front page",
                     "http://b.org/objects.inv": reply(403),
                     "http://c.org/a/b": redirect(302, "/x"),
                     "http://c.org/a/b.html": "<title>Page not found</title>"}
    site.link(*dead)

    def asked():
        server.requests.clear()
        report = site.online("--cache=cache", env={"all_proxy": server.url})
        assert report.suggestions() == dict(
            zip(dead, [("http://a.org/v/guide/install.html", False), None, None]))
        return sorted(each.path for each in server.requests)

    first = asked()
    assert len(first) > 20 and asked() == dead
    let_pass(site.top / "cache", 1)
    assert asked() == first


def test_a_page_that_has_only_now_gone_is_sought_afresh(site, server):
    server.routes = {"/objects.inv": lists_pages("install"), "/install.html": ""}
    cached(site.link(server.url + "/gone.html"))
    server.routes = {"/objects.inv": lists_pages("guide/install"), "/guide/install.html": ""}
    report = cached(site.link(server.url + "/gone.html", server.url + "/install.html"))
    assert report.suggestions()[server.url + "/install.html"][0].endswith("/guide/install.html")


def test_what_a_search_met_is_no_links_verdict(site, server):
    cached(site.link(server.url + "/a.html"))
    assert "/a/" in server.paths()
    server.routes["/a/"] = ""
    assert cached(site.link(server.url + "/a/")).findings == []


def test_a_search_that_ran_out_of_time_goes_on_in_the_next_run(site, server):
    """The server is the proxy."""
    server.routes["http://www.a.org/p"] = in_turn(stall, reply())
    site.link("http://a.org/p")
    assert [site.online("--cache=cache", *options, env={"all_proxy": server.url}).suggestions()
            for options in (["--max-time=2"], [])] == [
        {"http://a.org/p": each} for each in (None, ("http://www.a.org/p", False))]


@pytest.mark.parametrize("answer, options", [
    (reply(503), []), (reset, []), (reply(403, "<title>Just a moment...</title>"), []),
    (reply(403), ["--accept=inv=403"]), (lists_pages("b"), ["--header={}=Key:value"]),
    (reply(403, headers={"Retry-After": 86400}), []), (reply(body="x" * (9 << 20)), []),
    (reply(headers={"Refresh": "0; url=/b"}), [])])
def test_what_a_search_does_not_keep(site, server, answer, options):
    server.routes["/objects.inv"] = answer
    site.link(server.url + "/a.html")
    for _ in range(2):
        server.requests.clear()
        cached(site, *[each.format(server.url) for each in options])
        assert "/objects.inv" in [each.path for each in server.requests]


def test_the_first_releases_cache_opens_whole_and_stays_its_own(site, server):
    """The server is the proxy."""
    database = sqlite3.connect(site.top / "cache", isolation_level=None)
    database.executescript((TESTS / "released/cache.sql").read_text())
    database.execute("UPDATE results SET checked = ? - 86401 * (url LIKE '%.pdf')",
                     [int(time.time()) - 1])

    def format_as_that_release_knows_it():
        return [database.execute(query).fetchall() for query in (
            "PRAGMA application_id", "PRAGMA user_version", "PRAGMA table_info(results)",
            "SELECT * FROM results WHERE url NOT LIKE '%.pdf'")]

    before = format_as_that_release_knows_it()
    site.link(*["http://docs.org/" + path for path in ("page#y", "old#x", "stub#x", "a.pdf")])
    report = site.online("--cache=cache", "--grace=1d", r"--exclude=www\.|org/$",  # no guesses
                         env={"http_proxy": server.url})
    assert report.pairs == {("moved", "http://docs.org/old"), ("dead-url", "http://docs.org/a.pdf")}
    assert (report.code, report.stderr, server.paths()) == (0, "", ["http://docs.org/a.pdf"])
    assert format_as_that_release_knows_it() == before


@pytest.mark.parametrize("damage", [lambda data: data[:5000],
                                    lambda data: data[:100] + b"\xff" * (len(data) - 100)])
def test_a_damaged_cache_gives_a_warning_and_a_full_check(site, server, damage):
    server.default = reply()
    cached(site.link(server.url + "/p"))
    file = site.top / "cache"
    file.write_bytes(damage(file.read_bytes()))
    report = cached(site)
    assert (report.code, len(server.requests)) == (0, 2) and "damaged" in report.stderr
    assert (cached(site).stderr, len(server.requests)) == ("", 2)


@pytest.mark.parametrize("script", [
    None, "CREATE TABLE mine(a)", "PRAGMA application_id = 1097750369; PRAGMA user_version = 2"])
def test_a_file_that_is_not_ours_is_left_alone(site, server, script):
    server.default = reply()
    file = site.top / "cache"
    if script:
        sqlite3.connect(file).executescript(script).connection.close()
    else:
        file.write_text("my notes")
    before = file.read_bytes()
    report = cached(site.link(server.url + "/p"))
    assert (report.code, file.read_bytes()) == (0, before) and "warning" in report.stderr


def test_kills_and_runs_at_once_leave_it_usable(site, server):
    server.default = reply(body=ids(*map(str, range(300))))
    site.link(*[f"{server.url}/{n}" for n in range(60)])
    command = [PROGRAM, site.path, "--allow-private", "--cache", site.top / "cache", "--quiet"]
    chance = random.Random(1)
    for _ in range(15):
        with subprocess.Popen([*command, "--cache-age=0"]) as victim:
            time.sleep(chance.uniform(0, 0.15))
            victim.kill()
    together = [subprocess.Popen([*command, "--cache-age=0"], stderr=subprocess.PIPE)
                for _ in range(4)]
    assert [(each.communicate()[1], each.returncode) for each in together] == [(b"", 0)] * 4
    server.requests.clear()
    assert (cached(site).stderr, server.requests) == ("", [])
