"""How many requests go out and when, and how a run that cannot finish ends."""

import json
import resource
import signal
import subprocess
import time

from support.program import PROGRAM, run_on_terminal
from support.server import Gauge, in_turn, reply, stall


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
