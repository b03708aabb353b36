"""Links to github.com are confirmed through its API, and what that does not confirm is fetched."""

import socket
import time

import pytest

from support import github as stand_in
from support.github import API, TOKEN, GitHub, json_reply, typed
from support.program import ids
from support.proxy import certify
from support.server import in_turn, redirect, reply, reset, stall

HUB = "https://github.com/"
ODD = 'a "b"){viewer}\\é.py'


@pytest.fixture
def execute():
    return stand_in.execute


@pytest.fixture
def github(site, execute):
    server = GitHub(site.top, execute)
    issues = {str(n): typed("PullRequest" if n % 2 else "Issue") for n in range(1, 251)}
    contents = {
        "issueOrPullRequest": issues,
        "object": {"main:a/b.py": typed("Blob"), f"main:{ODD}": typed("Blob"),
                   "main~1:a/b.py": typed("Blob"), "v1.0:a": typed("Tree"), "main:": typed("Tree"),
                   "main:a//b.py": typed("Blob"), "abc1234": typed("Commit"),
                   "abcd": typed("Commit"), "main~12": typed("Commit"), "bbb1234": typed("Tree")},
        "release": {name: typed("Release", isDraft=name == "v2") for name in ("v1", "v2", "v%31")}}
    server.add("o/r", **contents)
    server.add("O/R", nameWithOwner="o/r")
    server.add("o/old", nameWithOwner="o/r", **contents)
    server.add("o/secret", visibility="PRIVATE", **contents)
    server.add("o/inner", visibility="INTERNAL")
    server.add("o/off", isDisabled=True)
    server.data["repositoryOwner"] = {
        name: typed("User", login=login)
        for name, login in [("o", "o"), ("O", "o"), ("was", "o"), ("me_corp", "me_corp")]}

    def check(*options, **variables):
        return site.online(*options, env={**server.environment, "GITHUB_TOKEN": TOKEN, **variables})

    server.check = check
    yield server
    server.stop()


def issues(count):
    return [f"{HUB}o/r/issues/{n + 1}" for n in range(count)]


def test_each_sort_of_link_is_confirmed_by_one_query(site, github):
    site.link(*[HUB + path for path in (
        "o", "O/", "o/r", "O/R/", "o/r?tab=readme-ov-file#readme", "o/r/issues/1", "o/r/pull/1",
        "o/r/issues/2#issuecomment-5", "o/r/commit/abc1234", "o/r/blob/main/a/b.py?plain=1#L1-L2",
        "o/r/tree/v1.0/a/", "o/r/tree/main", "o/r/releases/tag/v1",
        "o/r/blob/main/a%20%22b%22)%7Bviewer%7D%5C%C3%A9.py")])
    report = github.check()
    assert (report.code, report.findings, report.stderr, github.paths()) == (0, [], "", [API])
    assert "viewer" not in github.queries[0]["query"]


UNCONFIRMED = [HUB + path for path in (
    "nobody", "was", "me_corp", "o/gone", "o/secret", "o/secret/issues/1", "o/inner", "o/off",
    "o/old/issues/1", "o/r/issues/999", "o/r/issues/01", "o/r/issues/2147483648", "o/r/issues/1/x",
    "o/r/issues/1?x=1", "o/r/commit/abcd", "o/r/commit/main~12", "o/r/commit/bbb1234",
    "o/r/blob/main/gone.py", "o/r/blob/v1.0/a", "o/r/tree/main/a/b.py", "o/r/blob/main~1/a/b.py",
    "o/r/blob/main/a%2Fb.py", "o/r/blob/main/a//b.py", "o/r/blob/main/a/b.py%00x",
    "o/r/releases/tag/v2", "o/r/releases/tag/v3", "o/r/releases/tag/v%31", "o/r/wiki",
    "o/r.git")] + [
    "http://github.com/o/r", "https://gist.github.com/o/r", "https://github.com:8443/o/r"]


def test_whatever_a_reader_might_not_see_is_fetched(site, github):
    site.link(*UNCONFIRMED, *issues(3))
    report = github.check()
    assert report.pairs == {("dead-url", url) for url in UNCONFIRMED}
    assert len(github.queries) == 1, "the guesses for the dead ones are fetched"
    assert report.stderr == "" and not set(github.pages()) & set(issues(3))


def test_a_link_with_a_login_is_fetched(site, github):
    site.link("https://me:word@github.com/o/r")
    assert (github.check().kinds, github.queries) == (["dead-url"], [])


def test_the_api_cannot_say_dead(site, github):
    github.default = reply()
    site.link(HUB + "o/r/blob/a/branch/b.py", HUB + "features")
    assert github.check().findings == [] and len(github.pages()) == 2


def test_a_renamed_repository_is_a_move(site, github):
    github.routes[HUB + "o/old/issues/2"] = redirect(301, "/o/r/issues/2")
    site.link(HUB + "o/old/issues/2")
    assert github.check().suggestions() == {HUB + "o/old/issues/2": (HUB + "o/r/issues/2", True)}
    assert github.pages() == [HUB + "o/old/issues/2"]


def test_an_anchor_needs_the_page_even_after_the_api_has_spoken(site, github):
    github.routes.update({HUB + "o/r": ids("user-content-usage"), HUB + "o": ids("x"),
                          "https://other.org/": redirect(302, HUB + "o#y")})
    site.link(HUB + "o/r", HUB + "o/r#usage", HUB + "o/r#gone", HUB + "o", "https://other.org/")
    assert github.check().pairs == {("missing-remote-anchor", HUB + "o/r#gone"),
                                    ("missing-remote-anchor", "https://other.org/")}
    assert [list(each["variables"].values()) for each in github.queries] == [["o"]]


def test_batches_go_one_at_a_time_and_are_cached(site, github):
    github.delay = 0.1
    site.link(*issues(250))
    assert github.check("--cache=cache").findings == []
    assert (github.paths(), github.in_flight.most) == ([API] * 3, 1)
    assert (github.check("--cache=cache").summary["cached"], len(github.requests)) == (250, 3)


LIMITED = {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}


@pytest.mark.parametrize("answer, words, queries", [
    (json_reply({}, 401), "does not accept the token", 1),
    (json_reply(LIMITED, **{"x-ratelimit-remaining": 0,
                            "x-ratelimit-reset": int(time.time()) + 86400}), "over its limit", 1),
    (json_reply(LIMITED, 429), "429", 1), (json_reply({"data": None}), "no data", 1),
    (json_reply({"data": {"l0": {"nameWithOwner": "o/r"}}}, 403), "403", 1),
    (reply(body="<html>"), "no data", 1), (redirect(307, "https://other.org/"), "307", 1),
    (reply(502), "502", 3), (reset, "failed", 1)])
def test_trouble_with_the_api_costs_only_time(site, github, answer, words, queries):
    github.routes.update({API: answer, HUB + "o/r/issues/150": reply(410)})
    github.default = reply()
    site.link(*issues(150))
    report = github.check("--retries=0")
    assert (report.code, report.pairs) == (1, {("dead-url", HUB + "o/r/issues/150")})
    assert report.stderr.count("\n") == 1 and words in report.stderr
    assert github.paths().count(API) == queries and set(github.pages()) >= set(issues(150))
    assert "https://other.org/" not in github.paths()


def test_the_api_is_not_asked_again_once_it_has_failed(site, github):
    github.routes["https://other.org/"] = reply(302, headers={"Location": HUB + "o/r"}, delay=0.5)
    github.default = reply()
    site.link(HUB + "o", "https://other.org/")
    assert (github.check(GITHUB_TOKEN="expired").findings, github.paths().count(API)) == ([], 1)


@pytest.mark.parametrize("status", [200, 403])
def test_a_limit_that_names_its_end_is_waited_for(site, github, status):
    github.routes[API] = in_turn(json_reply(LIMITED, status, **{"Retry-After": 1}),
                                 github.answer_query)
    site.link(*issues(5))
    assert (github.check().findings, github.paths()) == ([], [API] * 2)
    assert github.requests[1].time - github.requests[0].time >= 1


def test_a_query_that_takes_too_long_is_halved(site, github):
    github.routes[API] = in_turn(reply(504), github.answer_query)
    site.link(*issues(100))
    assert (github.check("--retries=0").findings, github.paths()) == ([], [API] * 3)


def test_the_time_may_run_out_during_a_query(site, github):
    github.routes[API] = stall
    site.link(*issues(150))
    report = github.check("--max-time=1")
    assert (report.code, report.kinds) == (2, ["unverified"] * 150)
    assert report.stderr.count("\n") == 1 and "--max-time" in report.stderr


def test_an_answer_of_the_api_shows_that_there_is_a_network(site, github):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site.link(HUB + "o", f"https://127.0.0.1:{silent.getsockname()[1]}/")
        report = github.check("--timeout=1", "--retries=0", no_proxy="127.0.0.1")
    assert (report.code, report.kinds) == (0, ["unverified"])


@pytest.mark.parametrize("options, variables, is_used", [
    ([], {"GITHUB_SERVER_URL": "https://github.com/", "GH_HOST": "GitHub.com"}, True),
    ([], {"GH_TOKEN": TOKEN + "\n", "GITHUB_TOKEN": "other"}, True),
    ([], {"GH_TOKEN": ""}, True),
    (["--header=https://api.github.com/=Authorization: other"], {}, True),
    ([], {"GITHUB_TOKEN": ""}, False),
    ([], {"GITHUB_TOKEN": "a\r\nX: b"}, False),
    ([], {"GITHUB_SERVER_URL": "https://codeberg.org"}, False),
    ([], {"GH_HOST": "corp.ghe.com"}, False),
    ([r"--exclude=api\.github"], {}, False),
    (["--insecure=."], {"REQUESTS_CA_BUNDLE": "another.pem"}, False)])
def test_where_the_token_goes(site, github, options, variables, is_used):
    certify(site.top, "another", None, "keyUsage=keyCertSign")
    github.default = reply()
    site.link(HUB + "o")
    assert github.check(*options, **variables).findings == []
    assert github.paths() == [API if is_used else HUB + "o"]


@pytest.mark.parametrize("count, options, variables, words", [
    (70, [], {}, "set GITHUB_TOKEN"), (70, [], {"GH_HOST": "corp.org"}, "another server"),
    (70, ["--quiet"], {}, None), (10, [], {}, None)])
def test_a_run_with_many_such_links_and_no_token_says_how_to_give_one(
        site, github, count, options, variables, words):
    github.default = reply()
    site.link(*issues(count))
    said = github.check(*options, GITHUB_TOKEN="", **variables).stderr.splitlines()
    assert [words in line for line in said] == [True] * bool(words)


def test_a_site_with_no_such_link_makes_no_query(site, github):
    github.default = reply()
    site.link("https://other.org/o/r")
    assert (github.check().findings, github.paths()) == ([], ["https://other.org/o/r"])
