"""How many requests go out and when, and how a run that cannot finish ends."""

import json
import re
import resource
import signal
import subprocess
import time

import pytest

from support.program import PROGRAM, run_on_terminal
from support.server import Gauge, in_turn, limited, reply, stall


def pages(server, count):
    return [f"{server.url}/{n}" for n in range(count)]


def test_limits_on_requests_in_flight(site, servers):
    total = Gauge()
    hosts = [servers(shared_gauge=total) for _ in range(3)]
    for host in hosts:
        host.default = reply(delay=0.2)
    site.link(*[url for host in hosts for url in pages(host, 6)])
    assert site.online("--connections", 5, "--host-connections", 2).findings == []
    assert (total.most, max(host.in_flight.most for host in hosts)) == (5, 2)


def test_connections_are_reused(site, server):
    server.default = reply(body="x" * 50000)
    site.link(*pages(server, 40)).online()
    assert len(server.requests) == 40 and len({each.port for each in server.requests}) <= 4


def test_retry_after_holds_back_that_host_alone(site, servers):
    busy, other = servers(), servers()
    busy.default = in_turn(reply(429, headers={"Retry-After": 2}), reply())
    other.default = reply()
    site.link(*pages(busy, 2), *pages(other, 5))
    assert site.online("--host-connections", 1, "--connections", 1).findings == []
    first, second, _ = busy.requests
    assert second.time - first.time >= 2 and other.requests[-1].time < second.time


def test_a_host_that_always_refuses_is_given_up_on(site, servers):
    short, long = servers(), servers()
    short.default = reply(429, headers={"Retry-After": 1})
    long.default = reply(429, headers={"Retry-After": 86400})
    report = site.link(*pages(short, 100), *pages(long, 100)).online()
    assert (report.code, report.kinds) == (0, ["unverified"] * 200)
    assert len(short.requests) <= 16 and len(long.requests) <= 4


def last_is_dead(handler):
    reply(404 if handler.path == "/29" else 200)(handler)


@pytest.mark.parametrize("refusal", [
    reply(429), reply(429, headers={"Retry-After": 2}), reply(403, headers={"Retry-After": 2})])
def test_a_host_that_limits_its_rate_is_waited_for(site, servers, refusal):
    busy, other = servers(), servers()
    busy.default, other.default = limited(last_is_dead, 10, 2, refusal), reply(delay=0.01)
    report = site.link(*pages(busy, 30), *pages(other, 30)).online()
    assert report.pairs == {("dead-url", busy.url + "/29")}
    assert len(busy.linked_paths()) < 50
    later = [each.time for each in busy.requests if each.time > busy.requests[0].time + 2]
    assert other.requests[-1].time < later[0]
    assert later[5] - later[0] > 0.3, "it goes on more slowly"


def test_a_wait_uses_up_no_retries(site, server):
    server.default = in_turn(reply(), reply(429), reply(429), reply())
    assert site.link(*pages(server, 2)).online("--retries=0", "--host-connections=1").kinds == []
    assert server.paths() == ["/0", "/1", "/1", "/1"]


@pytest.mark.parametrize("answered, refusal, arguments, asked, code", [
    (0, reply(429), [], 4, 0),
    (0, reply(429, headers={"Retry-After": 3}), [], 2, 0),
    (2, reply(429, headers={"Retry-After": 86400}), [], 1, 2),
    (2, reply(429, headers={"Retry-After": 3}), ["--max-wait=2"], 1, 2),
    (2, reply(429), ["--max-wait=1"], 3, 2),
    (2, reply(429, headers={"Retry-After": 100}), ["--max-time=90"], 1, 2),
])
def test_waiting_ends(site, server, answered, refusal, arguments, asked, code):
    server.default = in_turn(*[reply()] * answered, refusal)
    report = site.link(*pages(server, 20)).online("--host-connections=1", *arguments, timeout=60)
    assert (report.code, report.kinds) == (code, ["unverified"] * (20 - answered))
    assert len(server.requests) == answered + asked
    assert report.summary["not_requested"] == 20 - answered - asked


def test_the_closing_line_counts_what_was_never_requested(site, server):
    server.default = reply(429, headers={"Retry-After": 86400})
    text = site.link(*pages(server, 20)).run("--no-offline", "--allow-private").stdout
    assert re.search(r"\b16 (\w+ )*never requested", text.splitlines()[-1])


def test_one_url_that_is_always_refused_does_not_cost_the_others(site, server):
    server.routes["/1"], server.default = reply(429), reply()
    report = site.link(*pages(server, 9)).online("--host-connections=1", "--max-wait=0.5")
    assert (report.code, report.pairs) == (0, {("unverified", server.url + "/1")})


def test_host_rate(site, servers):
    hosts = [servers(), servers()]
    for host in hosts:
        host.default = limited(reply(), 20, 1, reply(403))
    assert "unverified" in site.link(*pages(hosts[0], 99)).online().kinds
    assert site.link(*pages(hosts[1], 25)).online("--host-rate", 10).findings == []
    assert hosts[1].requests[-1].time - hosts[1].requests[0].time > 2.3


def test_progress_says_that_it_waits_for_a_limit(site, server):
    server.default = in_turn(reply(429, headers={"Retry-After": 2}), reply())
    shown = run_on_terminal(site.link(server.url + "/a").path, "--allow-private")
    assert f"waiting for 127.0.0.1:{server.server_port} (rate limit, 1 s)" in shown


def test_a_host_that_keeps_timing_out_is_given_up_on(site, server):
    server.default = stall
    assert site.link(*pages(server, 500)).online("--timeout", 0.2).kinds == ["unverified"] * 500
    assert len(server.requests) <= 16


def test_max_time(site, server):
    server.default = stall
    report = site.link(*pages(server, 9)).online("--max-time", 0.5)
    assert (report.code, report.summary["complete"], report.kinds) == (2, False, ["unverified"] * 9)
    assert "--max-time" in report.stderr
    assert site.link(server.url, "gone").online("--max-time", 0.5).code == 1


def test_links_that_were_never_checked_are_one_cause(site, server):
    server.default = stall
    text = site.link(*pages(server, 9)).run("--no-offline", "--allow-private", "--max-time", 0.5)
    assert text.stdout.count("[unverified]") == 1 and "9 warnings" in text.stdout


@pytest.mark.parametrize("answer, arguments, option", [
    (in_turn(reply(), reply(429, headers={"Retry-After": 86400})), ["--host-connections=1"],
     "--max-wait"),
    (stall, ["--timeout=0.2"], "--timeout"),
    (stall, ["--max-time=0.5"], "--max-time"),
])
def test_the_remedy_names_the_limit_that_was_reached(site, server, answer, arguments, option):
    server.default = answer
    causes = site.link(*pages(server, 50)).online(*arguments).data["causes"]
    remedy = max(causes, key=lambda cause: len(cause["findings"]))["remedy"]
    assert re.findall(r"longer ([\w-]+)", remedy) == [option]


def test_ctrl_c_still_gives_a_report(site, server):
    server.default = stall
    site.link(server.url + "/a")
    with subprocess.Popen([PROGRAM, site.path, "--allow-private", "--format=json"],
                          stdout=subprocess.PIPE) as process:
        while not server.requests and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        report = json.load(process.stdout)
    assert (process.returncode, report["summary"]["complete"]) == (2, False)
    assert [each["kind"] for each in report["findings"]] == ["unverified"]


def test_progress_names_the_host(site, server):
    server.default = reply(delay=1)
    shown = run_on_terminal(site.link(server.url + "/a").path, "--allow-private")
    assert f"0 of 1 URL, waiting for 127.0.0.1:{server.server_port}" in shown


def test_few_descriptors_do_not_change_the_answer(site, servers):
    hosts = [servers() for _ in range(12)]
    for host in hosts:
        host.default = reply(delay=0.02)
    report = site.link(*[url for host in hosts for url in pages(host, 4)]).online(
        "--retries", 0, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)))
    assert (report.code, report.findings) == (0, [])
