"""A run that does not get to every link is unfinished, and the next one goes on from there."""

import pytest

from support.cache import let_pass
from support.program import ids
from support.server import in_turn, limited, redirect, reply, stall

LIMIT = reply(429, headers={"Retry-After": 7200})


def pages(server, count):
    return [f"{server.url}/{n}" for n in range(count)]


def night(site, server, allowed, *arguments, answer=reply()):
    """The host answers so many requests, and then limits its rate for hours."""
    server.requests.clear()
    server.default = limited(answer, allowed, 7200, LIMIT)
    return site.online("--cache=cache", "--host-connections=1", *arguments)


def test_a_host_that_answers_a_dozen_leaves_the_run_unfinished(site, server):
    server.default = limited(reply(), 12, 7200, LIMIT)
    report = site.link(*pages(server, 50)).online("--write-baseline=known")
    assert (report.code, report.summary["complete"]) == (2, False)
    assert report.kinds == ["unverified"] * 38 and len(report.data["causes"]) == 1
    assert "127.0.0.1 limited its rate" in report.stderr and not (site.top / "known").exists()


def test_a_host_that_only_ever_refuses_stays_a_warning(site, server):
    server.default = in_turn(reply(403), LIMIT)
    for _ in range(2):
        report = site.link(*pages(server, 20)).online("--cache=cache")
        assert (report.code, report.summary["complete"]) == (0, True)


def test_running_again_while_the_limit_lasts_does_not_pass(site, server):
    site.link(*pages(server, 30))
    assert [night(site, server, allowed).code for allowed in (12, 0)] == [2, 2]


def test_each_night_goes_on_where_the_last_one_stopped(site, server):
    site.link(*pages(server, 30))
    seen = []
    for _ in range(5):
        report = night(site, server, 10)
        seen.append((report.code, report.summary["cached"], len(report.findings),
                     sorted(server.paths()[:10])))
        let_pass(site.top / "cache", 1)
    assert [each[:3] for each in seen] == [(2, 0, 20), (2, 10, 10)] + [(0, 20, 0)] * 3
    assert len({path for each in seen[:3] for path in each[3]}) == 30
    assert seen[3][3] == seen[0][3] and seen[4][3] == seen[1][3]


@pytest.mark.parametrize("answer", [
    reply(403),
    lambda handler: (reply() if handler.path.endswith("/") else
                     redirect(302, handler.path + "/"))(handler),
], ids=["never cached", "redirected"])
def test_every_link_gets_its_turn(site, server, answer):
    server.routes["/"] = ""
    site.link(server.url + "/", *pages(server, 12))
    asked = set()
    for _ in range(4):
        report = night(site, server, 6, answer=answer)
        asked.update(server.paths()[:7])
        let_pass(site.top / "cache", 1)
    assert asked >= {f"/{n}" for n in range(12)}
    assert report.kinds == [] or "403" in report.text


@pytest.mark.parametrize("days, code, cached", [(6, 0, 8), (8, 2, 0)])
def test_a_good_result_stands_in_for_seven_days(site, server, days, code, cached):
    night(site.link(*pages(server, 10)), server, 10)
    let_pass(site.top / "cache", days)
    report = night(site, server, 2)
    assert (report.code, report.summary["cached"]) == (code, cached)


def test_it_stands_in_when_the_time_runs_out_and_the_closing_line_says_so(site, server):
    night(site.link(*pages(server, 10)), server, 10)
    let_pass(site.top / "cache", 2)
    server.default = stall
    result = site.run("--no-offline", "--allow-private", "--cache=cache", "--max-time=0.3")
    assert (result.returncode, result.stderr) == (0, "")
    assert "10 answers from the cache (10 overdue" in result.stdout


def test_it_neither_vouches_for_an_anchor_that_it_lacks_nor_denies_it(site, server):
    night(site.link(*pages(server, 5)), server, 5, answer=reply(body=ids("old")))
    let_pass(site.top / "cache", 2)
    report = night(site.link(server.url + "/0#old", server.url + "/1#new"), server, 0)
    assert (report.code, report.pairs) == (2, {("unverified", server.url + "/1")})


def test_it_does_not_stand_in_for_a_link_that_has_failed_since(site, server):
    site.link(*pages(server, 5))
    night(site, server, 5)
    let_pass(site.top / "cache", 1)
    server.routes["/3"] = reply(404)
    assert night(site, server, 99).code == 1
    let_pass(site.top / "cache", 1)
    server.routes.clear()
    assert night(site, server, 0).pairs == {("unverified", server.url + "/3")}
