"""What is never contacted, and what is never shown."""

import base64
import os
import subprocess
import sys
from urllib.parse import quote

import pytest

from support.island import unshare
from support.program import PROGRAM, TESTS, Report, ids, links, tool
from support.server import closed_port, redirect, reply


def test_private_addresses_are_not_contacted(site, server):
    hosts = ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]
    site.link(*[f"http://{host}:{server.server_port}/" for host in hosts])
    report = site.online(private=False)
    assert (server.requests, report.code, report.summary["skipped_by"]) == ([], 0, {"private": 5})


def through(proxy):
    """With a proxy on loopback, public names can be used and nothing leaves the machine."""
    return {"private": False, "env": {"http_proxy": proxy.url, "https_proxy": proxy.url}}


def test_what_is_skipped_unless_included(site, server):
    server.default = reply()
    site.write({"index.html": '<link rel="canonical" href="http://docs.org/new">' + links(
        "http://example.com/x", "http://my.host.test", "http://localhost:6006",
        "http://github.com/o/r/edit/main/a.rst", "http://github.com/o/r/issues/new?title=x")})
    assert site.online(**through(server)).summary["skipped_by"] == {
        "example": 2, "private": 1, "canonical": 1, "edit-link": 2}
    assert server.requests == []
    assert site.online("--include", ".", **through(server)).summary["skipped_by"] == {"private": 1}
    assert len(server.requests) == 5


def test_a_redirect_is_judged_before_it_goes_to_the_proxy(site, servers):
    proxy, inner = servers(), servers()
    proxy.routes = {"http://docs.org/a": redirect(302, inner.url),
                    "http://docs.org/b": redirect(302, "http://docs.org/excluded")}
    report = site.link(*proxy.routes).online("--exclude", "excluded", **through(proxy))
    assert report.summary["skipped_by"] == {"private": 1, "excluded": 1}
    assert (sorted(proxy.paths()), inner.requests) == (list(proxy.routes), [])


def test_no_proxy(site, servers):
    proxy, direct = servers(), servers()
    site.link(direct.url + "/a").online(env={"http_proxy": proxy.url, "no_proxy": "127.0.0.0/8"})
    assert (proxy.requests, direct.linked_paths()) == ([], ["/a"])


def test_a_proxy_that_is_down_kills_no_link(site):
    report = site.link("http://docs.org/a").online(
        "--retries", 0, env={"http_proxy": f"http://127.0.0.1:{closed_port()}"})
    assert (report.code, report.findings) == (2, [])


def test_secrets_stay_with_their_origin_and_out_of_sight(site, servers):
    own, other = servers(), servers()
    own.routes = {"/in/a": redirect(302, other.url + "/b"), "/in/ok": ids("x"),
                  "/in/echo": redirect(301, "/gone?t=a%2Bt0ps3cr3t"),
                  "/in/moved": redirect(301, "ok?a%2Bt0ps3cr3t#a+t0ps3cr3t"),
                  "/in/ok?a%2Bt0ps3cr3t": ids("a+t0ps3cr3t")}
    address = own.url.replace("//", "//me:pa55word@")
    site.link(*[own.url + path for path in own.routes], own.url + "/out", address + "/dead",
              address + "/in/ok#x", "http://me:pa55word@bad host/", "http://me:a/pa55word@h/")
    formats = ["text", "markdown", "github", "sarif", "junit", "html", "sphinx"]
    report = site.online("--header", f"{own.url}/in/=X-Token: Bearer ${{TOKEN}}", "--cache=out/c",
                         *[f"--report={name}:out/{name}" for name in formats],
                         env={"TOKEN": "a+t0ps3cr3t"})
    for each in own.requests + other.requests:
        assert each.headers["X-Token"] == ("Bearer a+t0ps3cr3t" if "/in/" in each.path else None)
    basic = "Basic " + base64.b64encode(b"me:pa55word").decode()
    assert basic in [each.headers["Authorization"] for each in own.requests]
    written = [file.read_bytes() for file in (site.top / "out").iterdir()]
    assert len(written) == 8 and "//***@" in report.text
    for data in written + [report.text.encode(), report.stderr.encode()]:
        assert b"t0ps3cr3t" not in data and b"pa55word" not in data


@pytest.mark.parametrize("times", [2, 3, 40])
@pytest.mark.parametrize("status, end", [(301, reply()), (302, reply()), (302, reply(404))])
def test_a_secret_stays_hidden_however_often_it_is_encoded(site, server, times, status, end):
    echo = secret = "t0p/s3cr3t+%41"
    for _ in range(times):
        echo = quote(echo, safe="")
    server.routes["/a"], server.default = redirect(status, "/b?t=" + echo), end
    report = site.link(server.url + "/a").online(
        "--header", f"{server.url}=Key:{secret}", "--cache=cache")
    assert server.paths() == ["/a", "/b?t=" + echo]
    assert "s3cr3t" not in report.text + report.stderr
    assert b"s3cr3t" not in (site.top / "cache").read_bytes()


def test_each_header_is_sent_once_from_the_longest_prefix(site, servers):
    own, other = servers(), servers()
    own.default = other.default = reply()
    site.link(own.url + "/in/a", own.url + "/out", other.url).online(
        f"--header={own.url}/in=accept:inner", f"--header={own.url}=Accept:outer",
        "--header=*=Accept:all", "--header=*=User-Agent:ours")
    seen = {each.path: each.headers.get_all("Accept") + each.headers.get_all("User-Agent")
            for each in own.requests + other.requests}
    assert seen == {"/in/a": ["inner", "ours"], "/out": ["outer", "ours"], "/": ["all", "ours"]}


def test_a_header_for_all_hosts_is_no_secret(site, server):
    server.routes = {"/english/a": redirect(301, "b"), "/english/b": ""}
    site.link(server.url + "/english/a")
    report = site.online("--header=*=Accept-Language:english", "--cache=cache")
    assert report.occurrences[0]["suggestion"]["target"] == server.url + "/english/b"
    assert site.online("--cache=cache").findings == report.findings and len(server.requests) == 2


def test_a_password_follows_redirects_within_its_origin_only(site, servers):
    own, other = servers(), servers()
    own.routes = {"/a": redirect(302, own.url + "/b"), "/b": redirect(302, other.url + "/c")}
    other.default = reply()
    site.link(own.url.replace("//", "//me:word@") + "/a").online()
    assert [bool(each.headers["Authorization"]) for each in own.requests + other.requests] == [
        True, True, False]


def on_island(site, mode, *arguments, prefix=(), **variables):
    command = unshare("--net", "--mount")
    path = os.path.dirname(tool("ip")) + os.pathsep + os.environ["PATH"]
    return Report(subprocess.run(
        [*command, sys.executable, TESTS / "support/island.py", mode, site.top, *prefix, PROGRAM,
         site.path, "--format=json", "--retries=1", *arguments],
        capture_output=True, text=True, env={**os.environ, "PATH": path, **variables}))


def test_no_network_is_one_message(site):
    report = on_island(site.link("https://one.org/", "https://two.org/#x"), "none")
    assert (report.code, report.findings, report.summary["complete"]) == (2, [], False)
    assert report.stderr.count("\n") == 1 and "no network" in report.stderr


def test_names_that_all_resolve_to_private_addresses_leave_the_run_unfinished(site):
    report = on_island(site.link(*[f"http://inside-{n}.org/" for n in range(3)]), "dns")
    assert (report.code, report.summary["complete"]) == (2, False)
    assert report.stderr.count("\n") == 1 and "--allow-private" in report.stderr
    assert on_island(site.link(*[f"http://127.0.0.{n}/" for n in (1, 2, 3)]), "dns").code == 0


@pytest.mark.parametrize("reached, count", [("127.0.0.1", 1), ("inside.org", 50)])
def test_a_name_server_that_fails_is_named_though_one_host_answers(site, reached, count):
    site.link(f"http://{reached}:8000/", *[f"http://flaky-{n}.org/" for n in range(count)])
    report = on_island(site, "dns", "--allow-private")
    assert (report.code, report.findings) == (2, [])
    assert report.summary["skipped_by"] == {"no-network": count}
    assert report.stderr.count("\n") == 1 and "no name server" in report.stderr


def test_a_name_is_not_dead_if_those_that_the_cache_knows_are_denied_too(site, server):
    """Without a network, macOS denies every name. The server is the proxy of the first run."""
    server.default = reply()
    site.link("http://good.org/").online("--cache=cache", env={"http_proxy": server.url})
    site.link("http://good.org/", "http://new.org/")
    report = on_island(site, "dns", "--cache", site.top / "cache")
    assert (report.code, report.findings) == (2, [])


def test_a_name_is_judged_by_the_address_that_it_resolves_to(site):
    site.link("http://inside.org/")
    assert on_island(site, "dns").summary["skipped_by"] == {"private": 1}
    assert "refused" in on_island(site, "dns", "--allow-private").findings[0]["message"]


def test_only_a_denied_name_is_dead(site):
    assert on_island(site.link("http://gone.org/"), "dns").kinds == ["dead-url"]
    site.link("http://flaky.org/", "http://gone.org/", "http://inside.org/")
    assert on_island(site, "dns", "--allow-private").kinds == ["unverified", "dead-url", "dead-url"]


def test_a_look_up_that_fails_for_a_moment_is_made_again(site):
    """Only an address that was found can be known as a private one."""
    site.link(*[f"http://inside-{how}.org/{n}" for how in ("fails", "denied") for n in range(9)])
    report = on_island(site, "dns")
    assert (report.findings, report.summary["skipped_by"]) == ([], {"private": 18})


@pytest.mark.parametrize("signal, options", [([], ["--max-time=0.5"]), (["-sINT", "1"], [])])
def test_a_look_up_that_hangs_does_not_hold_up_the_end(site, signal, options):
    """The resolver would wait for a minute. The first `timeout` kills a run that waits for it.
    Without --foreground the second would signal twice, and a second Ctrl-C gives no report."""
    prefix = ["timeout", "-sKILL", "20",
              *["timeout", "--preserve-status", "--foreground"] * bool(signal), *signal]
    report = on_island(site.link("http://hangs.org/"), "dns", *options, prefix=prefix,
                       RES_OPTIONS="timeout:30 attempts:2")
    assert (report.code, report.kinds) == (2, ["unverified"])
