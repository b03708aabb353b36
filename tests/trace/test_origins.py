"""Links lead to the file and line where an author wrote them."""

import os
import re
import shutil
import zlib

import pytest

from sphinx_project import ENVIRONMENT
from support.program import (TESTS, Report, Site, check, git, links, module, run, sphinx_build,
                             tool, track)

SITE = "https://docs.acme.org/"
ORIGINS = ["--source-dir", "docs", "--site-url", SITE]


def copy_origins(top):
    for name in ("sphinx_gallery", "breathe", "nbsphinx", "myst_parser"):
        module(name)
    tool("doxygen")
    tool("pandoc")
    if not top.exists():
        shutil.copytree(TESTS / "origins", top)
        track(top)
    for made in ("_build", "docs/auto", "cpp/xml"):
        shutil.rmtree(top / made, ignore_errors=True)


def build_origins(top):
    copy_origins(top)
    sphinx_build(top / "docs", top / "_build/html")
    return check("_build/html", *ORIGINS, cwd=top)


def test_every_kind_of_origin(tmp_path):
    top = tmp_path / "project"
    report = build_origins(top)
    expected = {tuple(row.split("\t")) for row in (top / "expected.tsv").read_text().splitlines()}
    assert len(expected) == 29
    assert {(one["href"].split("#")[1], os.path.normpath("docs/" + one["source"]["file"]),
             str(one["source"]["line"])) for one in report.occurrences} == expected
    shutil.rmtree(top / ".git")
    assert check("_build/html", *ORIGINS, "--project-dir=.", "-j1",
                 cwd=top).findings == report.findings


def test_every_kind_of_origin_with_the_extension(tmp_path):
    top = tmp_path / "project"
    copy_origins(top)
    with open(top / "docs/conf.py", "a") as conf:
        conf.write(f"extensions += ['sphinx_anchorwatch']\nhtml_baseurl = '{SITE}'\n")
    result = sphinx_build(top / "docs", top / "_build/html", env=ENVIRONMENT)
    found = re.findall(r"(\S+):(\d+): (?:WARNING: )?(?:the page has no such anchor|no such file): "
                       r".*?#([\w-]+)", result.stderr)
    assert {f"{name}\t{os.path.relpath(file, top)}\t{line}" for file, line, name in found} == set(
        (top / "expected.tsv").read_text().splitlines())


@pytest.mark.parametrize("href, is_searched", [("index.html", False), ("gone.html", True)])
def test_the_project_is_searched_only_for_findings(site, href, is_searched):
    """The search starts by asking git what it ignores."""
    Site(site.top).write({"docs/index.rst": "", "bin/git": f"#!/bin/sh\n: >'{site.top}/asked'\n"})
    git(site.top, "init", "-q")
    (site.top / "bin/git").chmod(0o755)
    site.link(href).run("--source-dir=docs", "--fix", env={"PATH": str(site.top / "bin")})
    assert (site.top / "asked").exists() == is_searched


def places(report):
    return [(one.get("source", {}).get("file"), one.get("source", {}).get("line"))
            for one in report.occurrences]


def build(site, files, conf=""):
    Site(site.top).write({
        "docs/conf.py": "import os, sys\nsys.path.insert(0, os.path.abspath('..'))\n"
                        "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.extlinks']\n" + conf,
        **files})
    git(site.top, "init", "-q")
    sphinx_build(site.top / "docs", site.path)
    return site.check(*ORIGINS)


@pytest.mark.parametrize("sidebar", [0, 2000])
def test_the_page_chooses_among_equal_links(site, sidebar):
    entries = "".join(f'<li id="s{n}"><a href="#s{n}">x</a></li>\n' for n in range(sidebar))
    same = '    """Is the same.\n\n    See `it <gone.html>`__.\n    """\n'
    files = {
        "lib.py": f"def a():\n{same}def hidden():\n{same}def b():\n{same}",
        "docs/t/layout.html": '{% extends "!layout.html" %}{% block header %}'
                              + entries + "{% endblock %}",
        "docs/index.rst": "T\n=\n\n.. autofunction:: lib.b\n\n.. autofunction:: lib.a\n\n"
                          "Words of the page, and `a link <gone.html>`__.\n"}
    report = build(site, files, "templates_path = ['t']\n")
    assert (site.path / "index.html").read_text().count('<li id="s') == sidebar
    assert places(report) == [("../lib.py", 14), ("../lib.py", 4), ("index.rst", 8)]
    assert [one.get("origin") for one in report.occurrences] == ["generated", "generated", None]


@pytest.mark.parametrize("folder", ["ignored", "env", "build/lib"])
def test_what_is_not_the_projects_is_never_named(site, folder):
    report = build(site, {
        ".gitignore": "ignored\n", "env/pyvenv.cfg": "",
        f"{folder}/lib.py": 'def f():\n    """From elsewhere, with `x <gone.html>`__ in it."""\n',
        "other.py": 'def g():\n    """Has nothing to do with `that <gone.html>`__."""\n',
        "docs/index.rst": "T\n=\n\n.. autofunction:: lib.f\n"},
        f"sys.path.insert(0, os.path.abspath('../{folder}'))\n")
    assert places(report) == [("index.rst", None)]


def test_a_symlink_out_of_the_project_is_not_followed(site, tmp_path_factory):
    outside = Site(tmp_path_factory.mktemp("outside")).write({"x.rst": "`x <gone.html>`__\n"}).path
    Site(site.top).write({"docs/index.rst": ".. include:: part.inc\n", "real.rst": "\n`x <b>`__\n"})
    for name, to in (("part.inc", outside / "x.rst"), ("a.rst", outside / "x.rst"),
                     ("b.rst", "../real.rst")):
        (site.top / "docs" / name).symlink_to(to)
    site.write({"index.html": links("gone.html"), "a.html": links("gone.html"),
                "b.html": links("b")})
    assert places(site.check("--source-dir=docs", "--project-dir=.")) == [
        ("../real.rst", 2), (None, None), ("index.rst", None)]


def test_parts_of_an_include_and_markup_errors(site):
    report = build(site, {
        "NEWS": "`a <gone.html>`__\n\nSTART\n\n`a <gone.html>`__\n\nEND\n\n`a <gone.html>`__\n",
        "lib.py": 'def f():\n    """Is *fine*.\n\n    Takes *args too.\n    """\n',
        "docs/index.rst": "T\n=\n\n.. include:: ../NEWS\n   :start-after: START\n"
                          "   :end-before: END\n\nOne *good* line,\nand a *bad one.\n\n"
                          ".. autofunction:: lib.f\n"})
    assert set(places(report)) == {("../NEWS", 5), ("index.rst", 9), ("../lib.py", 4)}


def test_roles_are_traced_from_the_copies_alone(site):
    source = Site(site.top / "elsewhere").write({
        "conf.py": "extensions = ['sphinx.ext.extlinks']\n"
                   f"pep = '{SITE}'\nextlinks = {{'issue': (pep + 'issues/%s', '#%s'), "
                   "'pr': (pep + 'pull/%s/files', 'PR %s')}\n",
        "docutils.conf": f"[restructuredtext parser]\npep_base_url: {SITE}\n",
        "index.rst": "T\n=\n\nFirst :issue:`12`,\n\nthen :pr:`12` and\n:pep:`a title <8>`.\n"})
    sphinx_build(source.path, site.path)
    report = site.check("--site-url", SITE, "--map", "https://peps.python.org/=html")
    assert [line for _, line in places(report)] == [4, 7, 6]


@pytest.mark.parametrize("jobs", [1, 4])
def test_many_pages_each_get_their_own_line(site, jobs):
    for n in range(100):
        site.write({f"p{n:02}.html": links("gone.html"),
                    f"_sources/p{n:02}.rst.txt": "\n" * n + "`x <gone.html>`__\n"})
    assert places(site.check(f"-j{jobs}")) == [(f"p{n:02}.rst", n + 1) for n in range(100)]


def test_a_role_must_name_the_object_in_its_own_letter_case(site):
    site.write({"p.html": "".join(f'<p>One more word <a href="{href}">x</a></p>\n'
                                  for href in ("a#typing.Type", "b#builtins.type", "c/1, 2")),
                "_sources/p.rst.txt": "One more word :class:`type`\n\nOne more word :pr:`1, 2`"})
    assert places(site.check()) == [("p.rst", None), ("p.rst", 1), ("p.rst", 3)]


@pytest.mark.parametrize("language, place", [
    ("de", ("locale/de/LC_MESSAGES/index.po", 6)), ("en", ("index.rst", 4))])
def test_a_translation_has_its_own_line(site, language, place):
    report = build(site, {
        "docs/index.rst": "T\n=\n\nRead `this <gone.html>`__.\n",
        "docs/locale/de/LC_MESSAGES/index.po":
            'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
            'msgid "Read `this <gone.html>`__."\nmsgstr ""\n"Lies `das <gone.html>`__."\n'},
        f"language = '{language}'\nlocale_dirs = ['locale']\n")
    assert places(report) == [place]


def test_a_bare_scheme_has_a_line_but_is_no_link_to_check(site):
    """Docutils makes a link of it."""
    report = build(site, {"docs/index.rst": "T\n=\n\nIt starts with\nhttps:// as a rule.\n"})
    assert (report.kinds, places(report)) == (["bad-url"], [("index.rst", 5)])
    assert Report(run("--offline", "-fjson", "--links-from=docs", cwd=site.top)).findings == []


@pytest.mark.parametrize("text", ["<p>Gives</p><p>Return type</p>", "Gives the other return type"])
def test_a_type_is_not_traced_to_another_objects_docstring(site, text):
    Site(site.top).write({
        "docs/index.rst": ".. autofunction:: lib.f\n",
        "lib.py": 'def g():\n    """Gives the return type, a :class:`dict`."""\n'})
    site.write({"index.html": f'<dl><dt id="lib.f">f</dt><dd>{text}\n'
                              '<a href="types.html#dict">dict</a></dd></dl>'})
    assert places(site.check("--source-dir=docs", "--project-dir=.")) == [("index.rst", None)]


def test_a_role_may_name_an_inventory(site):
    site.write({"p.html": '<p>Call it by <a href="g.html#term-keyword">keyword</a>.</p>\n'
                          '<p>Each has a <a href="c.html#tut-scopes">scope</a>.</p>',
                "_sources/p.rst.txt": "Call it by :term:`python:keyword`.\n\n"
                                      "Each has a :ref:`scope <python:tut-scopes>`."})
    assert sorted(places(site.check())) == [("p.rst", 1), ("p.rst", 3)]


def lines_of_python_links(site, files, names, conf=""):
    """Builds with an inventory of these classes. Gives each name's places, in the page's order."""
    entries = "".join(f"{name} py:class 1 {name}.html#$ -\n" for name in names.split())
    (site.top / "python.inv").write_bytes(
        b"# Sphinx inventory version 2\n# Project: P\n# Version: 1\n# zlib\n"
        + zlib.compress(entries.encode()))
    report = build(site, files, "extensions += ['sphinx.ext.intersphinx', 'sphinx.ext.napoleon']\n"
                   f"intersphinx_mapping = {{'p': ('{SITE}python/', '../python.inv')}}\n{conf}")
    found = {}
    for one, (_, line) in zip(report.occurrences, places(report)):
        found.setdefault(one["href"].split("#")[1], []).append(line)
    return found


def test_a_type_is_not_traced_to_a_role_beside_it(site):
    assert lines_of_python_links(site, {
        "docs/index.rst": ".. autofunction:: lib.f\n",
        "lib.py": 'Time = int\ndef f(wait: Time):\n    """\n'
                  '    :param wait: May be an :class:`int` of seconds.\n    """\n'},
        "int", "autodoc_typehints = 'description'") == {"int": [5, 4]}  # 5 is in conf.py


@pytest.mark.parametrize("role, lines", [("any", [2, 4]), ("emphasis", [4])])
def test_the_default_role(site, role, lines):
    assert lines_of_python_links(site, {
        "docs/index.rst": ".. autofunction:: lib.f\n",
        "lib.py": 'def f():\n    """Gives a `dict` of names.\n\n    Takes no :class:`dict`."""\n'},
        "dict", f"default_role = '{role}'") == {"dict": lines}


def test_parameters_that_read_alike_keep_their_own_lines(site):
    fields = "".join(f"    :param {name}: Include it in the generated methods.\n"
                     f"    :type {name}: a :class:`bool` or a function.\n" for name in "abc")
    assert lines_of_python_links(site, {
        "docs/index.rst": ".. autofunction:: lib.f\n",
        "lib.py": f'def f(a, b, c):\n    """\n{fields}    """\n'}, "bool") == {"bool": [4, 6, 8]}


def test_code_that_writes_a_gallerys_signature_is_not_generated(site):
    assert lines_of_python_links(site, {
        "docs/index.rst": ".. autofunction:: lib.f\n",
        "lib.py": 'def f():\n    "An :class:`int`."\nEND = ".. rst-class:: sphx-glr-signature"\n'},
        "int") == {"int": [2]}


def test_a_copied_changelog_leads_to_its_original(site):
    text = "News\n====\n\n`. <gone.html>`__\n\n`. <gone.html>`__\n"
    report = build(site, {".gitignore": "docs/news.rst\n", "NEWS.rst": text, "docs/news.rst": text,
                          "docs/index.rst": ".. toctree::\n\n   news\n"})
    assert places(report) == [("../NEWS.rst", 4), ("../NEWS.rst", 6)]
