"""Who wrote each broken link, and --severity for makers."""

import pytest

from support.generated import (definition, diagram, docs_link, formula, markup_error, shown,
                               tree_view)
from support.program import Site, inventory, links, sphinx_build, stub


def makers(report):
    return {one["href"]: one.get("maker") for one in report.occurrences}


@pytest.mark.parametrize("files, expected", [
    ({"src/m.html": docs_link("A", "x") + links("y")}, {"x": "viewcode", "y": None}),
    ({"p.html": definition("m.A", "_modules/x") + links("_modules/y")},
     {"_modules/x": "viewcode", "_modules/y": None}),
    ({"_modules/index.html": links("x", "../y")}, {"x": "viewcode", "../y": None}),
    *[({"p.html": links("w") + tree_view("x", "y", gap=gap) + links("z")},
       {"w": None, "x": "exhale", "y": "exhale", "z": None}) for gap in ("", "\r\n")],
    *[({"p.html": (tree_view("#", gap="\n") + links("w") + tree_view("#", "#", "x", gap="\n")
                   + links("y") + tree_view("z", gap="\n")).replace("\n", gap)},
       {"w": None, "x": "exhale", "y": None, "z": "exhale"}) for gap in ("", "\n", "\n\n\n")],
    ({"genindex.html": links("x"), "py-modindex/index.html": links("y"), "a/genindex.html":
      links("z"), "objects.inv": inventory("o py:class 1 o.html -")},
     {"x": "index", "y": "index", "z": None, "o.html": "index"}),
    ({"p.html": markup_error(1) + '<a class="fn-backref" href="#a">1</a>\n'
      '<a role="doc-backlink" href="#b">1</a>' + links("#c")},
     {"#id1": "markup", "#a": "markup", "#b": "markup", "#c": None}),
    ({"p.html": shown("a.svg") + shown("b.svg") + '<area id="node1" href="z"><area href="w">',
      "a.svg": diagram("x"), "b.svg": '<svg><a href="y"/></svg>'},
     {"x": "diagram", "y": None, "z": "diagram", "w": None}),
    ({"p.html": formula("x") + '<img src="_images/math/y"><img src="z" alt="math">'},
     {"x": "math", "_images/math/y": "math", "z": None}),
    ({"p.html": stub("x") + links("x", "y")}, {"x": "stub", "y": None}),
    ({"p.html": '<link rel="stylesheet" href="s.css">' + links("x") + f"<main>{links('y')}</main>",
      "s.css": "a { background: url(z) }"}, {"x": "theme", "y": None, "z": "theme"}),
])
def test_makers(site, files, expected):
    assert makers(site.write(files).check()) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", ""])
def test_makers_behind_a_long_sidebar(site, encoding, line_end):
    sidebar = "".join(f'<li id="s{n}"><a href="#s{n}">ééé</a></li>\n' for n in range(2000))
    content = tree_view("x", gap="\n" * 40) + links("é") + docs_link("A", "äb") + formula("z")
    page = f'<meta charset="{encoding.replace("-1", "1")}">{sidebar}<main>{content}</main>'
    site.write({"p.html": page.replace("\n", line_end).encode(encoding)})
    assert makers(site.check()) == {"x": "exhale", "é": None, "äb": "viewcode", "z": "math"}


def test_equal_links_on_one_line_have_their_own_makers(site):
    site.write({"p.html": (links("x") + docs_link("A", "x") + links("x")).replace("\n", "")})
    assert [one.get("maker") for one in site.check().occurrences] == [None, "viewcode", None]


@pytest.mark.parametrize("before", [tree_view("t", "#", gap="\n"), formula("f") + "\n",
                                    formula("f") + "\n\n", tree_view("t", "#", "u", gap="\n")])
def test_a_link_after_generated_lines_does_not_pass_its_maker_on(site, before):
    line = (docs_link("A", "x") + links("x")).replace("\n", "")
    found = site.write({"p.html": before + line[line.index("<a"):]}).check().occurrences
    assert [one.get("maker") for one in found if one["href"] == "x"] == ["viewcode", None]


def test_singlehtml(site):
    source = Site(site.top / "docs").write({
        "conf.py": "", "index.rst": "T\n=\n\n.. toctree::\n\n   b\n\n`x <gone.html>`__\n",
        "b.rst": ".. _label:\n\nB\n=\n\n.. glossary::\n\n   A\n      Text.\n"})
    sphinx_build(source.path, site.path, builder="singlehtml")
    found = makers(site.check())
    assert found.pop("gone.html") is None and set(found.values()) == {"singlehtml"}


def test_a_makers_level_yields_to_other_occurrences(site):
    site.write({"p.html": docs_link("A", "own") + docs_link("B", "shared") + links("shared")})

    def levels(*arguments):
        return {each["target"]: each["severity"] for each in site.check(*arguments).findings}

    assert levels() == {"own": "error", "shared": "error"}
    assert levels("--severity=viewcode=warning") == {"own": "warning", "shared": "error"}
    (site.top / "anchorwatch.conf").write_text("severity viewcode=off")
    assert levels() == {"shared": "error"} and site.check().summary["off"] == 1


def reference(href):
    return f'<p><a class="reference external" href="{href}">x</a></p>\n'


SIDEBAR = '<li class="toctree-l1"><a class="reference internal" href="side">x</a></li>\n'


@pytest.mark.parametrize("body, expected", [
    (f'<section id="a"></div>\n{reference("own")}</section>'
     f'<section id="b">\n{reference("next")}</section>', {"own": None, "next": None}),
    (f'<section id="a"></div>\n{reference("own")}<div></section>', {"own": None}),
    (f'<div class="section" id="a"></div></div>\n{reference("own")}</div>', {"own": None}),
    (f'<section id="a"></section></div>\n{links("footer")}<div>', {"footer": "theme"}),
])
def test_a_stray_end_tag_does_not_make_links_the_themes(site, body, expected):
    page = f'<section><div role="main">\n{body}</div>\n{SIDEBAR}</section>'
    report = site.write({f"p{n}.html": page for n in range(20)}).check()
    assert {(one["href"], one.get("maker")) for one in report.occurrences} == {
        ("side", "theme"), *expected.items()}


def test_a_link_after_a_stray_end_tag_has_its_line_and_is_left_to_its_author(site):
    source = Site(site.top / "docs").write({
        "conf.py": "", "guide.rst": ":orphan:\n\nG\n=\n",
        "index.rst": "T\n=\n\n.. raw:: html\n\n   </div>\n\nSee `g <Guide.html>`_.\n"})
    sphinx_build(source.path, site.path)
    site.run("--repair", "--write-baseline=b")
    assert "\tGuide.html\tpage\tindex.html" in (site.top / "b").read_text()
    result = site.run("--source-dir=docs", "--severity=theme=off")
    assert result.stdout.startswith("docs/index.rst:8: error") and "theme" not in result.stdout


def test_repair_tells_an_authors_link_from_the_same_link_of_the_theme(site):
    def page(content, footer):
        return f'<div role="main"><section id="a">\n{content}</section></div>\n{links(footer)}'

    own = "</div>" + reference("A.html")
    site.write({"a.html": "", "z.html": page(own, "A.html"),
                **{f"p{n}.html": page("", "A.html") for n in range(20)}}).run("--repair")
    assert (site.path / "z.html").read_text() == page(own, "a.html")
