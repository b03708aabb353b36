"""--repair."""

import os
import re

import pytest

from support.generated import definition, diagram, docs_link, formula, shown, tree_view
from support.program import Site, ids, links, sphinx_build, stub


def snapshot(folder):
    return {file: (file.read_bytes(), file.stat().st_mode, file.stat().st_mtime_ns)
            for file in folder.rglob("*") if file.is_file()}


def repaired_href(site, files, href="../a.html#p.m.f", block="f"):
    site.write({"_modules/m.html": docs_link(block, href), "a.html": "", **files}).run("--repair")
    return re.search('href="(.*?)"', (site.path / "_modules/m.html").read_text())[1]


BACK = "_modules/m.html#f"


@pytest.mark.parametrize("files, expected", [
    ({"b.html": definition("p.g", BACK), "a.html": definition("p.x.f", "_modules/x.html#f")},
     "../b.html#p.g"),
    ({"b.html": definition("p.f", BACK), "a.html": definition("p.y.f", BACK)}, "../a.html#p.y.f"),
    ({"b.html": definition("p.f", BACK) + definition("p.g", BACK)}, "../b.html#p.f"),
    ({"b.html": definition("p.f")}, "../b.html#p.f"),
    # Nothing is certain in the rest.
    ({"b.html": definition("p.g", BACK) + definition("p.h", BACK)}, None),
    ({"b.html": definition("p.f") + definition("p.x.f")}, None),
    ({"b.html": definition("p.x.f")}, None),
    ({"v2/objects.inv": "", "v2/b.html": definition("p.f")}, None),
    ({"b.html": definition("p.x.f", "_modules/x.html#f")}, None),
    ({"b.html": definition("p.Thing.f") + definition("other.f")}, None),
    ({"b.html": definition("p.g") + definition(None, BACK)}, None),
    ({"b.html": definition("p.g") + links(BACK)}, None),
])
def test_where_a_docs_link_goes(site, files, expected):
    assert repaired_href(site, files) == (expected or "../a.html#p.m.f")


def test_each_version_is_repaired_within_itself(site):
    for version in ("v1", "v2"):
        site.write({f"{version}/objects.inv": "", f"{version}/a.html": definition("p.api.f"),
                    f"{version}/_modules/p/_m.html": docs_link("f", "../../a.html#p._m.f")})
    assert site.check("--repair").summary["repaired"] == 2
    for version in ("v1", "v2"):
        assert '"../../a.html#p.api.f"' in (site.path / version / "_modules/p/_m.html").read_text()


def test_a_reexported_class_goes_from_red_to_green(site):
    source = Site(site.top / "docs").write({
        "conf.py": "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\n"
                   "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']\n",
        "pkg/__init__.py": "from pkg.impl import Thing\n",
        "pkg/impl.py": 'class Thing:\n    """A."""\n\n\ndef helper():\n    """B."""\n',
        "index.rst": "T\n=\n\n.. autoclass:: pkg.Thing\n\n.. autofunction:: pkg.impl.helper\n"})
    sphinx_build(source.path, site.path)
    assert site.check().code == 1
    report = site.check("--repair")
    assert (report.code, report.summary["repaired"], site.check("--strict").code) == (0, 1, 0)


@pytest.mark.parametrize("encoding, head", [
    ("utf-8", ""), ("utf-8-sig", ""), ("utf-16", ""), ("utf-16-be", "\ufeff"),
    ("cp1251", '<meta charset="windows-1251">'), ("shift_jis", '<meta charset="shift_jis">')])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_the_links_bytes_change(site, encoding, head, newline):
    def page(one, two, three):
        text = (f'{head}<p title="Жж, ж">Ж</p>\n<!-- <a href="a.html#A-1"> -->\n'
                + tree_view(one, gap="\n").replace("</ul>\n", "</ul>") + links("a.html#A-1")
                + f"<IMG class=math alt='Ж' SRC = {two}>\n<img class='math'\nsrc='{three}'>")
        return text.replace("\n", newline).encode(encoding)

    site.write({"a.html": ids("a-1"), "x.png": "", "p.html": page(
        "a.html#A-1", "../x.png", "../x.png?a&amp;b")})
    (site.path / "p.html").chmod(0o640)
    os.utime(site.path / "p.html", ns=(5, 1234567891))
    report = site.check("--repair")
    after = snapshot(site.path)
    assert after[site.path / "p.html"] == (
        page("a.html#a-1", "x.png", "x.png?a&amp;b"), 0o100640, 1234567891)
    assert [one.get("maker") for one in report.occurrences] == [None]
    assert report.summary["repaired"] == 1
    assert "repaired 3 links in 1 file (1 exhale, 2 math)" in report.stderr
    assert site.check("--repair").findings == report.findings and snapshot(site.path) == after


def test_diagrams_formulas_and_stubs(site):
    site.write({"a.html": ids("x") + shown("_images/1.svg"), "_images/math/1.png": "",
                "_images/1.svg": diagram("../../a.html#x", "../../../a.html"),
                "d/e/p.html": formula("../_images/math/1.png"),
                "old.html": stub("A.html") + links("A.html")})
    report = site.check("--repair", "--strict")
    assert (report.code, report.summary["repaired"], site.check("--strict").code) == (0, 4, 0)
    assert (site.path / "_images/1.svg").read_text() == diagram("../a.html#x", "../a.html")


@pytest.mark.parametrize("files", [
    {"p.html": links("A.html")}, {"p.html": tree_view("A.html#gone")},
    {"p.html": stub("A.html", passes_fragment=True)},
    {"p.html": stub("A.html") + "<body onLoad = \"location='A.html'\">"},
    {"p.html": links("a-1.pdf", "b-1.pdf"), "a-1.png": "", "b-1.png": ""},
    {"_modules/index.html": links("pkg/m.html"),
     "p.html": definition("f", "_modules/pkg/m.html#f")},
    {"d/e/p.html": formula("x.png"), "d/x.png": "", "x.png": ""},
    {"d/e/p.html": shown("1.svg"), "d/e/1.svg": diagram("../b.html#x"), "d/b.html": "",
     "b.html": ids("x") + ids("y"), "c.html": ids("x")},
    {"v1/searchindex.js": "", "v1/d/p.html": formula("../_images/math/1.png"),
     "_images/math/1.png": ""},
    {"v1/searchindex.js": "", "v1/b.html": shown("_images/1.svg"), "b.html": ids("x"),
     "v1/_images/1.svg": diagram("../b.html#x")}])
def test_what_is_left(site, files):
    before = snapshot(site.write({"a.html": "", **files}).path)
    report = site.check("--repair")
    assert (report.code, report.summary["repaired"], snapshot(site.path)) == (1, 0, before)


def test_a_diagram_that_climbs_into_another_build_comes_back(site):
    site.write({"v1/searchindex.js": "", "v1/b.html": ids("x") + shown("_images/1.svg"),
                "b.html": "", "v1/_images/1.svg": diagram("../../b.html#x")})
    assert site.check("--repair").code == 0
    assert (site.path / "v1/_images/1.svg").read_text() == diagram("../b.html#x")


def test_nothing_is_repaired_through_a_symlink(site):
    outside = Site(site.top / "outside").write(
        {"p.html": tree_view("a.html#A-1") + shown("d/1.svg"), "1.svg": diagram("../../a.html")})
    site.write({"a.html": ids("a-1")})
    (site.path / "p.html").symlink_to("../outside/p.html")
    (site.path / "d").symlink_to("../outside")
    before = snapshot(outside.path)
    assert "--repair" not in site.run().stdout
    report = site.check("--repair")
    assert (len(report.findings), snapshot(outside.path)) == (2, before)
    assert (site.path / "p.html").is_symlink()
    assert "left 2 generated links (1 exhale, 1 diagram)" in report.stderr


@pytest.mark.parametrize("alias, real, is_repaired", [
    ("d/q.html", "e/p.html", False), ("f", "d/e", False),
    ("d/e/q.html", "p.html", True), ("d/f", "e", True)])
def test_a_page_that_is_served_from_two_folders_is_left(site, alias, real, is_repaired):
    page = formula("../_images/math/1.png")
    site.write({"d/e/p.html": page, "_images/math/1.png": ""})
    (site.path / alias).symlink_to(real)
    assert ("--repair" in site.run().stdout) == is_repaired
    said = "also serves it" in site.run("--repair").stderr
    assert ((site.path / "d/e/p.html").read_text() != page, not said) == (is_repaired, is_repaired)


def test_verbose_lists_each_repair(site):
    site.write({"a.html": ids("a-1"), "p.html": "\n" + tree_view("a.html#A-1")})
    assert "html/p.html:2: a.html#A-1 is now a.html#a-1" in site.run("--repair", "-v").stderr


def test_a_found_configuration_may_repair(site):
    (site.top / "anchorwatch.conf").write_text("repair")
    assert site.link().check().summary["repaired"] == 0
