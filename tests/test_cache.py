"""--cache."""

import random
import sqlite3
import subprocess
import time

import pytest

from support.program import PROGRAM, ids, stub
from support.server import in_turn, redirect, reply, reset


def cached(site, *arguments):
    return site.online("--cache", "cache", "--retries", 0, *arguments)


def test_good_results_are_not_asked_for_again(site, server):
    server.routes = {"/p": ids("x", "y"), "/old": redirect(301, "/p"), "/stub": stub("p", True)}
    first = cached(site.link(*[server.url + path for path in ("/p#x", "/old#x", "/stub#x")]))
    assert first.kinds == ["moved"]
    assert cached(site).text == first.text
    assert cached(site.link(server.url + "/p#y")).findings == []
    assert len(server.requests) == 3
    cached(site, "--cache-age", "0")
    assert len(server.requests) == 4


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


def test_format_1_is_read(site, server):
    """Written here as the first release writes it. Later releases must still open it."""
    with sqlite3.connect(site.top / "cache") as database:
        database.executescript("""
            PRAGMA application_id = 1097750369; PRAGMA user_version = 1;
            CREATE TABLE results(url TEXT PRIMARY KEY, checked INTEGER, status INTEGER,
                                 location BLOB, flags INTEGER, ids BLOB)""")
        database.executemany("INSERT INTO results VALUES (?, ?, 200, NULL, 3, ?)", [
            (server.url + "/fresh", int(time.time()), b"a\0b\0"),
            (server.url + "/lapsed", int(time.time()) - 86401, b"")])
    report = cached(site.link(server.url + "/fresh#b", server.url + "/lapsed"))
    assert (report.pairs, server.paths()) == ({("dead-url", server.url + "/lapsed")}, ["/lapsed"])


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
