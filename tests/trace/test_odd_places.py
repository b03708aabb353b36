"""Links that no link markup in a document made still get their file and line."""

import pytest

from support.program import Site, check, module, run, sphinx_build, track

SITE = "https://h.org/d/"
ROLES = (f"extensions = ['sphinx.ext.extlinks']\nextlinks = {{'t': ('{SITE}t/%s', '#%s'), "
         f"'v': ('{SITE}v/%s/view', 'ticket %s')}}\n")


def build(site, files):
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": "T\n=\n", **files})
    track(site.top)
    sphinx_build(source.path, site.path)


def places(site, *arguments):
    report = check("html", "--site-url", SITE, *arguments, cwd=site.top)
    return {each["target"]: [f"{one['source']['file']}:{one['source'].get('line')}"
                             for one in each["occurrences"] if "source" in one]
            for each in report.findings}


@pytest.mark.parametrize("arguments", [[], ["--source-dir=docs"]])
def test_a_line_that_has_only_roles(site, arguments):
    build(site, {"conf.py": ROLES, "index.rst": "T\n=\n\n:t:`1` :t:`2`\n\n:v:`3`, :v:`4`\n\n"
                                                ":t:`1` :v:`5`\n"})
    assert places(site, *arguments) == {
        "t/1": ["index.rst:4", "index.rst:8"], "t/2": ["index.rst:4"], "v/3/view": ["index.rst:6"],
        "v/4/view": ["index.rst:6"], "v/5/view": ["index.rst:8"]}


def test_conf_py_tells_two_roles_with_one_argument_apart(site):
    build(site, {"conf.py": ROLES, "index.rst": "T\n=\n\n:v:`1` :v:`2`\n\n:v:`2` :t:`1`\n"})
    found = places(site, "--source-dir=docs")
    assert (found["v/1/view"], found["t/1"]) == (["index.rst:4"], ["index.rst:6"])


@pytest.mark.parametrize("label", ["modindex", "py-modindex"])
def test_a_label_of_sphinxs_own(site, label):
    build(site, {"index.rst": f"T\n=\n\n* :ref:`genindex`\n* :ref:`{label}`\n"})
    assert places(site) == {"py-modindex.html": ["index.rst:5"]}


def test_a_word_that_linkify_took_for_a_host(site):
    module("myst_parser"), module("linkify_it")
    build(site, {"conf.py": "extensions = ['myst_parser']\nmyst_enable_extensions = ['linkify']\n",
                 "a.md": "# A\n\nNot `train.py` here.\n\nRun train.py now.\n\nOr train.py too.\n"})
    (site.top / "empty").mkdir()
    assert places(site, "--map=http://train.py=empty") == {"http://train.py": ["a.md:5", "a.md:7"]}


def test_broken_markup_in_a_translation(site):
    catalog = ('msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
               'msgid "Read the `guide <index.html>`__ now."\n'
               'msgstr "Lies die `Anleitung <index.html>` jetzt."\n\n'
               'msgid "Use *this* one."\nmsgstr "Nimm *dieses hier."\n')
    build(site, {"conf.py": "language = 'de'\n", "locales/de/LC_MESSAGES/index.po": catalog,
                 "index.rst": "T\n=\n\nRead the `guide <index.html>`__ now.\n\nUse *this* one.\n"})
    assert sorted(places(site, "--source-dir=docs", "--fix").values()) == [
        ["locales/de/LC_MESSAGES/index.po:5"], ["locales/de/LC_MESSAGES/index.po:8"]]
    assert (site.top / "docs/locales/de/LC_MESSAGES/index.po").read_text() == catalog


LISTS = """\
import os, re
from docutils import nodes
from docutils.parsers.rst import Directive
class Links(Directive):
    def run(self):
        text = open(os.path.join(os.path.dirname(__file__), {!r})).read()
        return [nodes.paragraph("", "", nodes.reference("", "a", refuri=url))
                for url in re.findall(r'url: "?([^"\\s]+)', text)]
def setup(app):
    app.add_directive("links", Links)
"""


@pytest.mark.parametrize("name", ["data.yml", "../web/data.yaml"])
def test_links_that_a_directive_makes_of_yaml(site, name):
    data = f'# see {SITE}gone.html\n- url: {SITE}gone.html\n- url: "Index.html"\n'
    build(site, {"conf.py": LISTS.format(name), name: data, "index.rst": "T\n=\n\n.. links::\n",
                 "../recipe/meta.yml": f"home: {SITE}gone.html\n"})
    assert places(site, "--source-dir=docs", "--fix") == {
        "gone.html": [f"{name}:2"], "Index.html": [f"{name}:3"]}
    assert (site.top / "docs" / name).read_text() == data


def test_the_list_of_the_version_switcher(site):
    build(site, {
        "conf.py": "html_static_path = ['_static']\ntemplates_path = ['_templates']\n",
        "_templates/layout.html": '{% extends "!layout.html" %}{% block extrahead %}<script>'
        "DOCUMENTATION_OPTIONS.theme_switcher_json_url = '_static/switcher.json';"
        "</script>{% endblock %}",
        "_static/switcher.json": f'[{{"version": "1",\n"url": "{SITE}v1/"}},\n'
                                 '{"version": "2", "url": "https://h.org/v2"}]'})
    assert places(site, "--source-dir=docs") == {
        "v1/index.html": ["_static/switcher.json:2"],
        "https://h.org/v2": ["_static/switcher.json:3"]}


@pytest.mark.parametrize("verbose", [[], ["--verbose"]])
@pytest.mark.parametrize("name, place", [("text", "index.rst:8"), ("markdown", "Line 8"),
                                         ("github", "line=8")])
def test_a_target_that_is_used_twice_has_its_line_once(site, name, place, verbose):
    build(site, {"index.rst": "T\n=\n\nSee `a`_.\n\nAnd `a`_.\n\n.. _a: gone.html\n"})
    text = run("html", "--offline", "-f", name, *verbose, cwd=site.top).stdout
    assert text.count(place) == 1
    assert " more" not in text and text.count("index.rst") == 1


@pytest.mark.parametrize("count, wrapper, traced", [
    (21, "div", 0), (20, "div", 20), (21, "main", 21)])
def test_a_script_of_many_pages_is_not_laid_to_their_sources(site, count, wrapper, traced):
    for n in range(count):
        site.write({f"{n}.html": f'<{wrapper}><script src="gone.js"></script></{wrapper}>',
                    f"_sources/{n}.rst.txt": "T\n=\n"})
    assert len(places(site)["gone.js"]) == traced
