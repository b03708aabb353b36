"""--grace, and the date since which a link has been failing."""

import datetime
import re
import shlex
import sqlite3
import time

import pytest

from support.cache import DAY, let_pass
from support.program import TOP, Site, ids, run
from support.server import closed_port, redirect, reply, stall


def night(site, *arguments):
    return site.online("--cache=cache", "--cache-age=0", "--grace=3d", "--retries=0", *arguments)


def start_cache(site):
    night(site.link())
    return site


ANSWERS = {"good": reply(body=ids("x")), "404": reply(404), "no id": reply(), "403": reply(403),
           "silent": stall, "moved": redirect(301, "/new")}


@pytest.mark.parametrize("nights, kind, severity, days", [
    (["404"], "dead-url", "warning", 0),
    (["404", "404"], "dead-url", "warning", 2),
    (["404", "404", "404"], "dead-url", "error", 4),
    (["404", "good", "404"], "dead-url", "warning", 0),
    (["404", "moved", "404"], "dead-url", "warning", 0),
    (["404", "403", "404"], "dead-url", "error", 4),
    (["403", "403", "404"], "dead-url", "warning", 0),
    (["403", "403", "403"], "unverified", "warning", 4),
    (["no id", "no id"], "missing-remote-anchor", "warning", 2),
    (["no id", "no id", "no id"], "missing-remote-anchor", "error", 4),
    (["no id", "good", "no id"], "missing-remote-anchor", "warning", 0),
    (["silent", "silent"], "unverified", "warning", 2),
    (["silent", "silent", "silent"], "unverified", "warning", 4),
    (["good", "silent", "silent"], "unverified", "warning", 2),
    (["good", "silent", "silent", "silent"], "dead-url", "error", 4),
    (["good", "403", "silent", "silent", "silent"], "dead-url", "error", 4),
    (["silent", "403", "silent"], "unverified", "warning", 0),
])
def test_a_run_every_second_night(site, server, nights, kind, severity, days):
    server.routes["/new"] = ids("x")
    start_cache(site).link(server.url + "/p#x")
    for answer in nights:
        server.default = ANSWERS[answer]
        server.requests.clear()
        started = time.time()
        report = night(site, "--timeout", 0.5 if answer == "silent" else 20)
        assert "/p" in server.paths()
        let_pass(site.top / "cache", 2)
    finding, = report.findings
    assert (finding["kind"], finding["severity"]) == (kind, severity)
    assert report.code == (severity == "error")
    assert finding["since"] in [  # the run may have spanned midnight
        str(datetime.datetime.fromtimestamp(now - days * DAY, datetime.timezone.utc).date())
        for now in (started, time.time())]


def test_the_date_is_kept_without_grace_too(site, server):
    site.link(server.url + "/p")
    assert "since" not in site.online().findings[0]
    report = site.online("--cache=cache")
    assert report.code == 1 and "since" in report.findings[0]
    assert site.online("--cache=cache", "--grace=1ms").code == 1


def test_faults_in_the_files_get_no_grace(site, server):
    server.default = redirect(302, "https://docs.org/gone.html")
    assert night(start_cache(site).link(server.url), "--site-url=https://docs.org/").code == 1


def test_a_night_without_network_leaves_no_mark(site, server):
    site.link("http://docs.org/")
    arguments = ["--cache=cache", "--grace=1ms", "--retries=0", "--timeout=0.5"]
    server.default = stall
    assert site.online(*arguments, env={"http_proxy": server.url}).code == 2
    server.routes["http://other.org/"] = ""
    site.link("http://docs.org/", "http://other.org/")
    assert site.online(*arguments, env={"http_proxy": server.url}).kinds == ["unverified"]


def test_no_grace_without_a_cache_that_works(site):
    (site.top / "cache").write_text("my notes")
    report = night(site.link(f"http://127.0.0.1:{closed_port()}/"))
    assert report.code == 1 and "--grace does not apply" in report.stderr


def test_no_grace_with_a_cache_that_opens_but_cannot_be_written(site, server):
    assert night(start_cache(site).link(server.url + "/p")).code == 0
    with sqlite3.connect(site.top / "cache") as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON failures "
                         "BEGIN SELECT RAISE(FAIL, 'no room'); END")
    database.close()
    report = night(site)
    assert report.code == 1 and "--grace does not apply" in report.stderr


@pytest.mark.parametrize("failure", ["404", "no id"])
def test_a_failure_that_a_new_cache_meets_gets_no_grace(site, server, failure):
    server.default = ANSWERS[failure]
    first = night(site.link(server.url + "/p#x"))
    assert first.code == 1 and "the cache is new" in first.stderr
    codes = []
    for answer in (failure, "good", failure):
        server.default = ANSWERS[answer]
        codes.append(night(site).code)
    assert codes == [1, 0, 0]


def test_a_cache_of_the_releases_tells_that_a_link_was_good(site, server):
    server.default = reply()
    night(site.link(server.url + "/p"))
    sqlite3.connect(site.top / "cache").execute("DROP TABLE IF EXISTS links").connection.close()
    server.default = stall
    assert night(site, "--timeout=0.5").kinds == ["unverified"]
    let_pass(site.top / "cache", 4)
    assert night(site, "--timeout=0.5").kinds == ["dead-url"]


def test_without_grace_a_time_out_never_becomes_an_error(site, server):
    server.default = stall
    site.link(server.url + "/p")
    for _ in range(2):
        report = site.online("--cache=cache", "--timeout=0.3", "--retries=0")
        assert (report.code, report.kinds) == (0, ["unverified"])


def test_the_history_holds_no_password(site, server):
    assert "since" in night(site.link(server.url.replace("//", "//me:pa55word@"))).findings[0]
    assert b"pa55word" not in (site.top / "cache").read_bytes()


def test_the_readmes_recipe_for_a_scheduled_run(tmp_path, server):
    """The server is the proxy, so the command needs no further option."""
    recipe = re.search(r"^anchorwatch (.* --grace .*)", (TOP / "README.md").read_text(), re.M)
    arguments = shlex.split(recipe[1])
    Site(tmp_path / arguments[0]).link("http://docs.org/dead", "http://docs.org/flaky")
    outcomes = []
    for dead, flaky in ((200, 200), (404, 404), (404, 200)):
        server.routes = {"http://docs.org/dead": reply(dead), "http://docs.org/flaky": reply(flaky)}
        result = run(*arguments, cwd=tmp_path, env={"http_proxy": server.url})
        outcomes.append((result.returncode, "/dead" in result.stdout, "/flaky" in result.stdout))
        let_pass(tmp_path / arguments[arguments.index("--cache") + 1], 30)
    assert outcomes == [(0, False, False), (0, True, True), (1, True, False)]
