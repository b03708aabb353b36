"""Causes on the web. Each remedy is followed, and the findings must go."""

import os
import re
import subprocess
import sys

import pytest

from support.island import unshare
from support.program import PROGRAM, TESTS, Report, Site, ids, inventory, links, module, tool
from support.remedies import PLAIN_THEME, build, build_clean, only_cause, told
from support.server import in_turn, limited, redirect, reply

CHALLENGE = {"cf-mitigated": "challenge"}


def pages(url, count):
    return [f"{url}/{n}" for n in range(count)]


def accept(site, cause):
    Site(site.top).write({"anchorwatch.conf": cause["remedy"].split("anchorwatch.conf: ")[1]})


@pytest.mark.parametrize("answer, statuses", [
    (lambda: reply(403), "403"), (lambda: reply(429, headers={"Retry-After": 86400}), "429"),
    (lambda: reply(200, headers=CHALLENGE), "200"),
    (lambda: in_turn(reply(999), reply(401), reply(403, headers=CHALLENGE)), "401,403,999")])
@pytest.mark.parametrize("login", ["", "me:secret@"])
def test_all_that_a_host_refused_is_one_cause(site, servers, answer, statuses, login):
    wall, other = servers(), servers()
    wall.default, other.default = answer(), reply(403)
    site.link(*pages(wall.url.replace("//", "//" + login), 12), other.url)
    report = site.online("--retries=0")
    cause = told(report, "add this line to anchorwatch.conf")
    assert len(cause["findings"]) == 12 and len(report.data["causes"]) == 2
    assert cause["remedy"].endswith(f"127[.]0[.]0[.]1:{wall.server_port}/={statuses}")
    assert "secret" not in report.text
    accept(site, cause)
    wall.default = answer()
    assert site.online("--retries=0").pairs == {("unverified", other.url)}


def test_the_host_that_refuses_is_the_one_at_the_end(site, servers):
    resolver, wall = servers(), servers()
    wall.default = reply(403)
    resolver.routes = {f"/{n}": redirect(302, f"{wall.url}/{n}") for n in range(3)}
    accept(site, only_cause(site.link(*pages(resolver.url, 3)).online()))
    assert site.online().findings == []


def test_a_dead_page_is_not_among_what_its_host_refused(site, server):
    server.default, server.routes["/0"] = reply(403), reply(404)
    accept(site, told(site.link(*pages(server.url, 3)).online(), "add this line"))
    assert site.online().pairs == {("dead-url", server.url + "/0")}


def test_a_host_that_is_known_to_limit_is_to_be_waited_for(site, server):
    """The server is the proxy."""
    server.default = reply(429, headers={"Retry-After": 86400})
    site.link(*[url for n in range(6) for url in pages(f"http://p{n}.readthedocs.io", 5)])
    report = site.online("--host-connections=1", env={"http_proxy": server.url})
    assert len(told(report, "a longer --max-wait")["findings"]) > 20


def test_a_url_within_a_url_has_no_path_before_it(site, server):
    report = site.link(server.url + "/web/2020/https://h.example/").online()
    assert report.kinds == ["dead-url"] and "whole URL" not in report.text


def test_a_longer_max_wait(site, server):
    def check(wait):
        server.default = limited(reply(), 5, 1.5, reply(429, headers={"Retry-After": 2}))
        return site.online("--host-connections=1", "--max-wait", wait)

    site.link(*pages(server.url, 9))
    told(check(1), "a longer --max-wait")
    assert check(30).findings == []


def test_a_longer_timeout(site, server):
    server.default = reply(delay=0.4)
    site.link(*pages(server.url, 24))
    told(site.online("--timeout=0.1"), "a longer --timeout")
    assert site.online("--timeout=30").findings == []


def test_a_longer_max_time(site, server):
    server.default = reply(delay=1)
    site.link(*pages(server.url, 2))
    told(site.online("--max-time=0.3"), "a longer --max-time")
    assert site.online("--max-time=60").findings == []


def with_role(site, base, *numbers):
    build_clean(site, {
        "conf.py": f"{PLAIN_THEME}extensions = ['sphinx.ext.extlinks']\n"
                   f"extlinks = {{'issue': ('{base}/%s', '#%s')}}\n",
        "index.rst": "T\n=\n" + "".join(f"\nSee :issue:`{n}`.\n" for n in numbers)})
    return site.online("--source-dir=docs")


def test_mistyped_arguments_of_a_role_are_their_lines_fault(site, server):
    server.routes = {f"/issues/{n}": "" for n in range(200)}
    base = server.url + "/issues"
    report = with_role(site, base, 7777, *range(200), 8888)
    assert [(each["findings"], each["remedy"]) for each in report.data["causes"]] == [
        ([0], "Edit the source line."), ([1], "Edit the source line.")]
    text = site.run("--no-offline", "--allow-private", "--source-dir=docs").stdout
    assert re.findall(r"^(\S+): error", text, re.M) == ["docs/index.rst:4", "docs/index.rst:406"]
    told(with_role(site, base, 1, 7777), "Edit the source line.")
    assert with_role(site, base, 1, 7).findings == []


def test_a_role_none_of_whose_links_works_is_its_settings_fault(site, server):
    server.routes = {f"/issues/{n}": ids("a", "b") for n in range(3)}
    report = with_role(site, server.url + "/bugs", 0, "1#a", "1#b", 2)
    assert told(report, "Change the address on this line") == only_cause(report)
    assert with_role(site, server.url + "/issues", 0, "1#a", "1#b", 2).findings == []


def test_a_role_whose_address_is_computed_is_blamed_though_other_links_work(site, server):
    server.routes = {"/": ""}
    with_role(site, server.url + "/bugs", 1, 2)
    (site.top / "docs/conf.py").write_text(
        (site.top / "docs/conf.py").read_text().replace("://", ":' + '//"))
    report = site.write({"ok.html": links(server.url)}).online("--source-dir=docs")
    assert told(report, "Change the address on this line") == only_cause(report)


def test_a_setting_that_fix_edits(site, server):
    server.routes = {f"/new/issues/{n}": "" for n in range(3)}
    Site(site.top).write({"moves": f"{server.url}/old/ {server.url}/new/\n"})
    with_role(site, server.url + "/old/issues", 0, 1, 2)
    told(site.online("--source-dir=docs", "--replace=moves"), "Run with --fix")
    report = site.online("--source-dir=docs", "--replace=moves", "--fix")
    assert told(report, "Build again") == only_cause(report) and "--fix" not in report.text
    build_clean(site, {})
    assert site.online().findings == []


def linkified(site, text, conf=""):
    """Checks where only inside.org exists."""
    module("myst_parser"), module("linkify_it")
    build_clean(site, {
        "conf.py": f"{PLAIN_THEME}extensions = ['myst_parser']\n"
                   f"myst_enable_extensions = ['linkify']\n{conf}",
        "index.md": f"# T\n\nSee http://inside.org:8000/ first.\n\n{text}\n"})
    path = os.path.dirname(tool("ip")) + os.pathsep + os.environ["PATH"]
    return Report(subprocess.run(
        [*unshare("--net", "--mount"), sys.executable, TESTS / "support/island.py", "dns", site.top,
         PROGRAM, site.path, "--format=json", "--allow-private", "--retries=0",
         "--source-dir", site.top / "docs"],
        capture_output=True, text=True, env={**os.environ, "PATH": path}))


def test_words_that_linkify_took_for_addresses(site):
    text = "Run train.py, and then setup.sh."
    report = linkified(site, text + " See http://gone.org/, www.lost.org and:\n\n"
                       "```{eval-rst}\n:web:`left.org`\n```",
                       "extensions += ['sphinx.ext.extlinks']\n"
                       "extlinks = {'web': ('http://%s', '%s')}")
    assert len(told(report, "myst_linkify_fuzzy_links")["findings"]) == 2
    assert linkified(site, text, "myst_linkify_fuzzy_links = False").findings == []
    assert linkified(site, "Run `train.py`.").findings == []


def test_a_role_survives_the_next_move(site, server):
    def publish(page):
        server.routes = {f"/{page}": ids("pkg.run"), "/objects.inv": reply(
            body=inventory(f"pkg.run py:function 1 {page}#$ -"))}

    publish("b.html")
    conf = (f"{PLAIN_THEME}extensions = ['sphinx.ext.intersphinx']\n"
            f"intersphinx_mapping = {{'p': ('{server.url}/', None)}}\n")
    build(site, {"conf.py": conf, "index.rst": f"T\n=\n\n`run <{server.url}/a.html#pkg.run>`_\n"})
    remedy = told(site.online("--source-dir=docs"), "would survive the next move")["remedy"]
    publish("c.html")
    build_clean(site, {"index.rst": "T\n=\n\n" + re.search(":[a-z:]+`.*`", remedy)[0]})
    assert "/c.html#pkg.run" in (site.path / "index.html").read_text()
    assert site.online().findings == []


def test_repair_adds_https_once_it_is_online(site, server):
    server.default = reply()
    site.write({"a.html": links("www.policies.org/terms/") + "<main></main>"})
    told(site.check(), "Without --offline, --repair")
    assert site.online("--repair", f"--map=https://www.policies.org/={server.url}/").findings == []
