"""The links that one line of conf.py makes are one cause, and --fix edits that line."""

import pytest

from support.program import Site, ids, inventory, module, tool
from support.server import redirect
from test_edit_sets import Project, page_with
from test_patch import NEW, OLD, SITE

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
    objects = inventory("int py:class 1 1.html#$ -", "str py:class 1 2.html#$ -")
    (site.top / "p.inv").write_bytes(objects)
    site.write({"new/objects.inv": objects})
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


OBJECTS = inventory("int py:class 1 1.html#$ -")


@pytest.mark.parametrize("slash", ["", "/"])
@pytest.mark.parametrize("answer, is_edited", [
    (OBJECTS, True), (None, False), ("<p>Any path gets this page.</p>", False)])
def test_an_inventorys_entry_is_edited_only_if_the_inventory_has_moved(
        site, server, slash, answer, is_edited):
    server.routes = {"/p/objects.inv": OBJECTS, "/p/sub/1.html": ids("int"),
                     **({"/p/sub/objects.inv": answer} if answer else {})}
    conf = f"intersphinx_mapping = {{'p': ('{server.url}/p{slash}', None)}}\n"
    Site(site.top).write({"docs/conf.py": conf, "docs/index.rst": "An :class:`int`.\n",
                          "moves": f"{server.url}/p/1.html {server.url}/p/sub/1.html\n"})
    site.write({"index.html": f'<main><p>An <a href="{server.url}/p/1.html#int" title="(in p)">'
                              '<code class="xref">int</code></a>.</p></main>'})
    notes = site.online("--source-dir=docs", "--replace=moves", "--fix").stderr
    assert (site.top / "docs/conf.py").read_text() == (
        conf.replace("/p", "/p/sub") if is_edited else conf)
    assert ("no objects.inv was found at the new base" in notes) != is_edited


def test_an_inventory_that_is_not_among_the_files(site):
    (site.top / "p.inv").write_bytes(OBJECTS)
    project = build(site, "A :class:`int`.\n", "extensions += ['sphinx.ext.intersphinx']\n"
                    f"intersphinx_mapping = {{'p': ('{SITE}old/', '../p.inv')}}\n")
    assert "no objects.inv" in project.fix("--replace=moves") and project.changed() == set()


@pytest.mark.parametrize("text", [
    ":page:`1.html`", ":page:`1.html` :page:`1.html#int`",
    f":page:`1.html` `written <{SITE}old/2.html>`__"])
def test_one_page_of_a_role_says_nothing_of_its_prefix(site, text):
    project = build(site, text + "\n", f"extlinks = {{'page': ('{SITE}old/%s', '%s')}}\n")
    assert "no argument would give" in project.fix("--replace=moves")
    assert "docs/conf.py" not in project.changed()


def test_a_role_whose_one_page_has_moved_gets_another_argument(site, server):
    server.routes = {"/wiki/a/b": redirect(301, "/wiki/x/a/b"), "/wiki/x/a/b": ""}
    conf = f"extlinks = {{'wiki': ('{server.url}/wiki/%s', '%s')}}\n"
    Site(site.top).write({"docs/conf.py": conf, "docs/index.rst": "See :wiki:`a/b` now.\n",
                          "moves": f"{server.url}/wiki/a/b {server.url}/wiki/x/a/b\n"})
    site.write({"index.html": f'<main>See <a href="{server.url}/wiki/a/b">a/b</a> now.</main>'})
    site.online("--source-dir=docs", "--replace=moves", "--fix")
    assert (site.top / "docs/conf.py").read_text() == conf
    assert (site.top / "docs/index.rst").read_text() == "See :wiki:`x/a/b` now.\n"


@pytest.mark.parametrize("conf, is_edited", [
    ("REPO = 'U'\nextlinks = {'issue': (REPO + '/issues/%s', '%s')}", False),
    ("html_theme_options = {'repository_url': 'U'}", False),
    ("html_theme_options = dict(source_repository='U')", False),
    ("html_theme_options = {'launch_buttons': {'binderhub_url': 'U'}}", False),
    ("html_context = {'github_url': 'U'}", False), ("mine = {'links': ['U']}", False),
    ("html_theme_options = {'icon_links': [{'name': 'Code', 'url': 'U'}]}", True),
    ("html_theme_options['footer_icons'] = [{'url': 'U'}]", True),
    ("html_theme_options = {'icon_links': [{'url': 'U' + tail}]}", False),
    ("html_css_files = ['U']", True)])
def test_a_value_is_edited_only_if_it_is_one_link_and_no_more(site, conf, is_edited):
    report = page_with(site, {"docs/conf.py": conf.replace("U", OLD), "docs/index.rst": ""},
                       f'</main><nav><a href="{OLD}">Code</a></nav><main>')
    assert (site.top / "docs/conf.py").read_text() == conf.replace("U", NEW if is_edited else OLD)
    assert ("not edited: docs/conf.py:1" in report.stderr) != is_edited


def test_a_substitution_that_is_an_address_is_left(site):
    conf = "myst_substitutions = {'repo': '%s', 'link': '[code](%s)'}"
    Site(site.top).write({"docs/conf.py": conf % (OLD, OLD)})
    notes = site.write({"t.html": ids("x")}).run("--site-url", SITE, "--links-from=docs", "--fix")
    assert "other addresses may be made from this value" in notes.stderr
    assert (site.top / "docs/conf.py").read_text() == conf % (OLD, NEW)


def test_a_setting_is_edited_though_a_page_has_changed(site):
    project = build(site, ROLES, f"extlinks = {{'issue': ('{SITE}old/%s.html', '#%s')}}\n")
    (site.top / "docs/index.rst").write_text(ROLES + "\nMore.\n")
    project.fix("--replace=moves")
    assert "docs/conf.py" in project.changed()
