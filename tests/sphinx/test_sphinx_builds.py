"""Real Sphinx builds: a clean project, source lines and C++ ids."""

import re
import shutil

import pytest

from support.program import Site, check, links, module, probe, sphinx_build

PROJECT = {
    "conf.py": "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\n"
               "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']\n",
    "lib.py": 'def work():\n    """Works."""\n',
    "index.rst": "Top\n===\n\n.. toctree::\n\n   guide/api\n   extra\n\n"
                 ":cpp:func:`ns::Box::get`, :func:`lib.work`\n",
    "guide/api.rst": "API\n===\n\n.. autofunction:: lib.work\n\n"
                     ".. cpp:class:: template<class T> ns::Box\n\n"
                     "   .. cpp:function:: T get() const\n",
    "extra.rst": "Extra\n=====\n",
}


@pytest.mark.parametrize("builder, api, extra", [
    ("html", "guide/api.html", "extra.html"),
    ("dirhtml", "guide/api/index.html", "extra/index.html")])
def test_a_project_is_clean_until_it_is_broken(site, builder, api, extra):
    source = Site(site.top / "source").write(PROJECT)
    sphinx_build(source.path, site.path, "-W", builder=builder)
    assert site.check("--strict").findings == []

    (site.path / extra).unlink()
    page = site.path / api
    page.write_text(page.read_text().replace('id="_CPPv4NK2ns3Box3getEv"', ""))
    report = site.check("--severity", "stale-inventory=off")
    assert report.pairs == {("missing-file", extra), ("broken-metadata", extra),
                            ("missing-anchor", f"{api}#_CPPv4NK2ns3Box3getEv")}
    assert {(one["source"]["file"], one["source"]["line"]) for one in report.occurrences
            if "line" in one.get("source", {})} >= {("index.rst", 7)}


# Each link is named after the line where it is to be mended.
RST = """\
Title
=====

`One <L4.html>`_ and `wrapped
text <L5
.html>`__, by name_ and `two words`_, anonymous__, then One_ again.

.. _name: L8.html
.. _Two Words:
   L10.html
__ L11.html

``literal <L14.html>``, then
`the real one <L14.html>`__::

    `code <L19.html>`__

.. a comment with `x <L19.html>`__
`Real <L19.html>`__ and https://m.example/L19.html.

.. raw:: html

   <a href="L23.html?a&amp;b">raw</a>

.. image:: L25.png
   :target: L26.html

.. note:: `In a note <L28.html>`__
"""
MARKDOWN = """\
# Title

[One](https://m.example/L3.html "title"), `[code](https://m.example/L4.html)`,
<https://m.example/L4.html>, [by name][Name] and [name].

[name]: https://m.example/L6.html

```
[fenced](https://m.example/L13.html)
```

```{note}
[inside](https://m.example/L13.html) <a href="L13.html">raw</a>
```
```{eval-rst}
`rst <L16.html>`__
```
"""


@pytest.mark.parametrize("name, text, count", [("index.rst", RST, 13), ("index.md", MARKDOWN, 7)])
@pytest.mark.parametrize("newline, bom", [("\n", ""), ("\r\n", "\ufeff")])
def test_source_lines(site, name, text, count, newline, bom):
    extensions = [module("myst_parser").__name__] if name.endswith(".md") else []
    source = Site(site.top / "elsewhere").write(
        {"conf.py": f"extensions = {extensions}", name: bom + text.replace("\n", newline)})
    sphinx_build(source.path, site.path)
    arguments = ["--map", "https://m.example/=html"]
    from_copies = site.check(*arguments)
    assert len(from_copies.occurrences) == count
    for one in from_copies.occurrences:
        line = int(re.search(r"L(\d+)", one["href"])[1])
        assert one["source"] == {"file": name, "line": line}, one["href"]
    shutil.rmtree(site.path / "_sources")
    arguments += ["--source-dir", "elsewhere", "--exclude", "^_sources/"]
    assert site.check(*arguments).findings == from_copies.findings


def test_a_line_is_never_guessed(site):
    source = Site(site.top / "source").write({
        **PROJECT, "lib.py": 'def work():\n    """`A <doc.html>`__ `B <both.html>`__"""\n',
        "guide/api.rst": "API\n===\n\n.. autofunction:: lib.work\n\n`B <both.html>`__\n",
        "conf.py": PROJECT["conf.py"] + "templates_path = ['t']\n",
        "t/layout.html": '{% extends "!layout.html" %}'
                         '{% block footer %}<a href="/theme.html">x</a>{% endblock %}'})
    sphinx_build(source.path, site.path)
    assert {(one["href"], one.get("origin"), str(one.get("source")))
            for one in check(site.path).occurrences} == {
        ("doc.html", "generated", "{'file': 'guide/api.rst'}"),
        ("both.html", None, "{'file': 'guide/api.rst', 'line': 6}"),
        ("both.html", "generated", "{'file': 'guide/api.rst'}"), ("/theme.html", "theme", "None")}


@pytest.mark.parametrize("name, text", [
    ("p.rst", ".. only:: latex\n\n   `x <a>`__\n"), ("p.rst", 'Write <a href="a">.\n'),
    ("p.rst", ".. _unused: a\n\n.. include:: x\n"), ("p.md", "Text\n\n    [code](a)\n"),
    ("p.rst", '.. raw:: html\n\n   <!--\n   <a href="a"> -->\n')])
def test_what_makes_no_link_gives_no_line(site, name, text):
    site.write({"p.html": links("a"), f"_sources/{name}.txt": text})
    assert site.check().occurrences[0]["source"] == {"file": name}


def test_equal_links_get_their_own_lines_in_their_own_version(site):
    for version, gap in (("1", ""), ("2", "\n")):
        site.write({f"{version}/p.html": links("a", "a"),
                    f"{version}/_sources/p.rst.txt": gap + "`x <a>`__\n\n`y <a>`__\n"})
    assert [one["source"]["line"] for one in site.check().occurrences] == [1, 3, 2, 4]


def test_builds_of_one_source_get_the_lines_that_each_shows(site):
    shown = {"de": "Deutsche Leser finden im {} weitere Hinweise",
             "en": "English readers should see the {} for more help"}
    source = "".join(f".. only:: {tag}\n\n   {text.format('`x <a>`__')}\n\n"
                     for tag, text in shown.items())
    for folder in ("de/1", "de/2", "en/1", "en/2"):
        text = shown[folder[:2]].format('<a href="a">x</a>')
        site.write({f"{folder}/p.html": f"<p>{text}</p>", f"{folder}/_sources/p.rst.txt": source})
    assert [one["source"]["line"] for one in site.check().occurrences] == [3, 3, 7, 7]


DECLARATIONS = [
    ("function", "n::A::A(int)", "n::A::A"),
    ("function", "n::A::~A()", "n::A::~A"),
    ("function", "bool n::A::operator<=(const A &) const &&", "n::A::operator<="),
    ("function", "void *n::A::operator new[](size_t)", "n::A::operator new[]"),
    ("function", "n::A::operator std::vector<int>() const", "n::A::operator std::vector"),
    ("function", 'int operator""_km(long double)', 'operator""_km'),
    ("function", "template<class... T, int N = 3> auto n::f(T... t) -> int", "n::f"),
    ("function", "template<class T> template<class U> void n::B<T>::g(U)", "n::B::g"),
    ("function", "template<class T, std::enable_if_t<(sizeof(T) > 4) && !is<T>::value, int> = 0>"
                 " void n::h(T)", "n::h"),
    ("function", "template<class T> requires Small<T> || Big<T> void n::r(T)", "n::r"),
    ("class", "template<template<class> class C, void (*F)(int[3])> n::D", "n::D"),
    ("class", "template<> n::E<int, 2 * 3, decltype(f(1))>::Inner", "n::E::Inner"),
    ("member", "int n::@anon::x", "n::@anon::x"),
    ("type", "std::string", "std::string"),
]


def test_cpp_ids_that_sphinx_makes(site):
    text = "".join(f".. cpp:{kind}:: {code}\n\n" for kind, code, _ in DECLARATIONS)
    sphinx_build(Site(site.top / "s").write({"conf.py": "", "index.rst": text}).path, site.path)
    found = re.findall(r'<dt [^>]*id="(_CPPv4[^"]*)"', (site.path / "index.html").read_text())
    assert probe([["symbol", id] for id in found]) == [name for _, _, name in DECLARATIONS]
