"""Causes on the web. Each remedy is followed, and the findings must go."""

import re

import pytest

from support.program import Site, ids, inventory, links
from support.remedies import PLAIN_THEME, build, build_clean, only_cause, told
from support.server import in_turn, limited, redirect, reply

CHALLENGE = {"cf-mitigated": "challenge"}


def pages(url, count):
    return [f"{url}/{n}" for n in range(count)]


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
