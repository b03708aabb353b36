"""The links that one line of conf.py makes are one cause, and --fix edits that line."""

import pytest

from support.program import Site, ids, inventory, module, tool
from test_edit_sets import Project, page_with
from test_patch import SITE

MOVED = f"{SITE}old/ {SITE}new/\n"
PAGES = {"new/1.html": ids("int"), "new/2.html": ids("str")}
ROLES = "One :issue:`1`,\n\nand two :issue:`2`.\n"


def build(site, text, conf, name="docs/index.rst", files=None):
    project = Project(site, {name: text, "moves": MOVED, **(files or {})}, conf)
    project.build()
    site.write(PAGES)
    return project


def text_report(site):
    return site.run("--site-url", SITE, "--source-dir=docs", "--replace=moves").stdout


def assert_one_cause_is_fixed(project):
    before = project.read("docs/conf.py")
    assert "--fix" in text_report(project.site)
    [cause] = project.check("--replace=moves", "--fix").data["causes"]
    assert cause["source"] == {"file": "conf.py", "line": before.split("old/")[0].count("\n") + 1}
    assert project.read("docs/conf.py") == before.replace("old/", "new/")
    assert project.changed() == {"docs/conf.py"}
    project.build()
    assert project.check().findings == []


@pytest.mark.parametrize("conf", [
    f"extlinks = {{\n    'pr': ('{SITE}pr/%s', '%s'),\n"
    f"    'issue': (\n        '{SITE}old/%s.html',  # theirs\n        '#%s'),\n}}\n",
    f"extlinks = {{}}\nextlinks['issue'] = ('{SITE}old/%s.html', None)\n"])
def test_a_role_whose_base_has_moved(site, conf):
    assert_one_cause_is_fixed(build(site, ":issue:`1`\n\n:issue:`2`\n", conf))


def test_an_inventory_whose_site_has_moved(site):
    (site.top / "p.inv").write_bytes(
        inventory("int py:class 1 1.html#$ -", "str py:class 1 2.html#$ -"))
    assert_one_cause_is_fixed(build(
        site, "A :class:`int`.\n\n.. function:: f(a: str)\n",
        "extensions += ['sphinx.ext.intersphinx']\n"
        f"intersphinx_mapping = {{'p': ('{SITE}old/', '../p.inv')}}\n"))


def test_a_link_in_the_epilog(site):
    assert_one_cause_is_fixed(build(
        site, "|a| and |a|\n",
        f'rst_epilog = """\n.. |a| replace:: `a <{SITE}old/1.html>`__\n"""\n'))


@pytest.mark.parametrize("address, text, reason", [
    (f"'{SITE}' + 'old/%s.html'", ROLES, "no argument would give"),
    (f"f'{SITE}old/%s.html'", ROLES, "no argument would give"),
    (f"'{SITE}old/%s.html'", ROLES + "\nThis :issue:`3` has stayed.\n", "no argument would give")])
def test_a_setting_that_cannot_be_edited(site, address, text, reason):
    project = build(site, text, f"extlinks = {{'issue': ({address}, '#%s')}}\n")
    site.write({"old/3.html": ""})
    assert "--fix" not in text_report(site)
    report = project.check("--replace=moves", "--fix")
    assert [cause["source"]["line"] for cause in report.data["causes"]] == [6]
    assert reason in report.stderr and project.changed() == set()


def test_one_wrong_argument_is_its_own_lines_fault(site):
    project = build(site, "See :page:`Index`, and :page:`t`.\n",
                    f"extlinks = {{'page': ('{SITE}%s.html', '%s')}}\n")
    [cause] = project.check("--fix").data["causes"]
    assert "source" not in cause and project.changed() == {"docs/index.rst"}
    assert ":page:`index`" in project.read("docs/index.rst")


def test_a_prolog_that_puts_a_dead_link_in_each_notebook(site):
    module("nbsphinx")
    tool("pandoc")
    notebook = ('{"cells": [{"cell_type": "markdown", "metadata": {}, "source": ["# N"]}], '
                '"metadata": {}, "nbformat": 4, "nbformat_minor": 2}')
    project = build(
        site, ".. toctree::\n\n   a\n   b\n",
        "extensions += ['nbsphinx']\nnbsphinx_execute = 'never'\nnbsphinx_prolog = '''\n"
        f'.. raw:: html\n\n    <a href="{SITE}run/{{{{ env.docname }}}}.html">Run</a>\n\'\'\'\n',
        files={"docs/a.ipynb": notebook, "docs/b.ipynb": notebook})
    report = project.check()
    assert len(report.findings) == 2
    assert [cause["source"] for cause in report.data["causes"]] == [{"file": "conf.py", "line": 11}]


def test_a_scheme_of_myst(site):
    """The MyST of Debian 12 has no such schemes, so the page is written here."""
    site.write(PAGES)
    conf = 'myst_url_schemes = {"http": None,\n "wiki": {"url": "%sold/{{path}}"}}\n' % SITE
    Site(site.top).write({"anchorwatch.conf": "replace = moves\n", "moves": MOVED})
    report = page_with(
        site, {"docs/conf.py": conf,
               "docs/index.md": "One [a](wiki:1.html).\n\nTwo <wiki:2.html>\n"},
        f'<p>One <a href="{SITE}old/1.html">a</a>.</p>\n'
        f'<p>Two <a href="{SITE}old/2.html">b</a></p>')
    assert [one["source"]["line"] for one in report.occurrences] == [1, 3]
    assert [cause["source"]["line"] for cause in report.data["causes"]] == [2]
    assert (site.top / "docs/conf.py").read_text() == conf.replace("old/", "new/")
