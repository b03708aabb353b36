"""A run with trouble of its own says why, once, and never exits 0."""

import socket

import pytest

from support.server import closed_port, reply, reset, stall

SECURE = ["https://one.org/", "https://two.org/#x"]
PLAIN = ["http://one.org/", "http://two.org/", "http://three.org/"]


def through(proxy, site, *arguments, **variables):
    return site.online("--retries=0", *arguments, env={"all_proxy": proxy.url, **variables})


def assert_outage(report, skipped, words):
    assert (report.code, report.findings, report.summary["complete"]) == (2, [], False)
    assert report.summary["skipped_by"] == {"no-network": skipped}
    assert report.stderr.count("\n") == 1 and words in report.stderr


@pytest.mark.parametrize("links, answer, words", [
    (SECURE, reply(407), "(407)"),
    (PLAIN[:1], reply(407), "(407)"),
    (SECURE, reply(403), "the proxy connected to no host"),
    (SECURE + PLAIN[:1], reply(502), "the proxy connected to no host"),
    (PLAIN, reply(503), "the proxy connected to no host"),
    (SECURE + PLAIN, stall, "timed out before it was made"),
    (SECURE + PLAIN, reset, "failed before it was made"),
])
def test_a_proxy_that_lets_nothing_through(site, server, links, answer, words):
    server.default = answer
    report = through(server, site.link(*links), "--timeout", 0.3 if answer is stall else 20)
    assert_outage(report, len(links), words)


def test_a_proxy_that_wants_a_login_is_named_though_other_hosts_answer(site, servers):
    proxy, direct = servers(), servers()
    proxy.default, direct.default = reply(407), reply()
    assert_outage(through(proxy, site.link(*SECURE, direct.url), no_proxy="127.0.0.1"), 2, "407")


MANY = [f"https://host-{n}.org/" for n in range(50)]


@pytest.mark.parametrize("links", [MANY, MANY[:1]])
@pytest.mark.parametrize("answer", [None, reply(403), reset], ids=["down", "refuses", "resets"])
def test_a_proxy_that_fails_is_named_though_one_host_answers(site, servers, links, answer):
    proxy, direct = servers(), servers()
    proxy.default, direct.default = answer, reply()
    if not answer:
        proxy.url = f"http://127.0.0.1:{closed_port()}"
    report = through(proxy, site.link(*links, direct.url), no_proxy="127.0.0.1")
    assert_outage(report, len(links), "before it was made" if answer is reset else "the proxy")


def test_a_proxy_that_lets_one_host_through_fails_each_run(site, server):
    server.routes, server.default = {PLAIN[0]: ""}, reply(403)
    site.link(PLAIN[0], *MANY)
    for _ in range(2):
        assert_outage(through(server, site, "--cache=cache"), 50, "the proxy")


def test_a_few_dead_hosts_behind_a_proxy_fail_no_run(site, server):
    server.routes = {f"http://good-{n}.org/": "" for n in range(20)}
    server.default = reply(502)
    site.link(*server.routes, *MANY[:4])
    for _ in range(2):
        report = through(server, site, "--cache=cache")
        assert (report.code, report.kinds) == (0, ["unverified"] * 4)


def test_an_outage_costs_the_cache_nothing(site, server):
    server.default = reply()
    through(server, site.link(*PLAIN), "--cache=cache")
    server.default = reset
    assert through(server, site, "--cache=cache", "--cache-age=0").code == 2
    assert through(server, site, "--cache=cache").summary["cached"] == 3


def test_one_refused_tunnel_among_answers_is_only_that_links_matter(site, server):
    server.routes, server.default = {PLAIN[0]: ""}, reply(502)
    report = through(server, site.link(PLAIN[0], SECURE[0]))
    assert (report.code, report.pairs) == (0, {("unverified", SECURE[0])})


@pytest.fixture
def black_hole():
    """The kernel drops new connections to a port whose queue is full."""
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener:
        with socket.create_connection(listener.getsockname()):
            yield f"127.0.0.1:{listener.getsockname()[1]}"


def test_every_connection_times_out(site, server, black_hole):
    links = [f"{scheme}://{black_hole}/{n}" for scheme in ("http", "https") for n in range(10)]
    assert_outage(site.link(*links).online("--timeout=0.2"), 20, "timed out before it was made")
    server.default = reply()
    report = site.link(links[0], server.url).online("--timeout=1", "--retries=0")
    assert (report.code, report.kinds) == (0, ["unverified"])


@pytest.mark.parametrize("option", ["--cache=cache", "--since=saved"])
def test_another_host_is_asked_before_the_network_is_blamed(site, servers, black_hole, option):
    hosts = [servers() for _ in range(6)]
    for host in hosts:
        host.default = reply()
    known = [host.url + path for host in hosts for path in ("/a", "/b")]
    site.link(*known).online("--cache=cache", "--write-snapshot=saved")
    site.link(*known, f"http://{black_hole}/")
    report = site.online(option, "--timeout=1", "--retries=0")
    assert (report.code, report.kinds, report.stderr) == (0, ["unverified"], "")
    assert sorted(len(host.requests) for host in hosts) == [2, 2, 2, 3, 3, 3]


def test_the_network_is_blamed_if_the_other_hosts_fail_too(site, server):
    server.default = reply()
    through(server, site.link(*PLAIN[:2]), "--cache=cache")
    server.default = reset
    assert_outage(through(server, site.link(*PLAIN), "--cache=cache"), 1, "before it was made")


def test_grace_does_not_pass_a_run_in_which_every_host_refuses(site):
    site.link(*[f"http://127.0.0.{n}:{closed_port()}/" for n in (1, 2, 3)])
    assert site.online("--retries=0").kinds == ["dead-url"] * 3
    assert_outage(site.online("--retries=0", "--cache=cache", "--grace=1w"), 3, "refused")
