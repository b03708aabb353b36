"""Findings that share a cause are told once, in every report."""

import pytest

from support.generated import definition, diagram, docs_link, formula, shown, tree_view
from support.program import Site, ids, inventory, links, sphinx_build, stub
from support.remedies import told
from support.server import closed_port


def causes(report):
    """(number of findings, maker) of each cause, after checking that each finding is in one."""
    listed = report.data["causes"]
    assert sorted(n for each in listed for n in each["findings"]) == [*range(len(report.findings))]
    return [(len(each["findings"]), each.get("maker")) for each in listed]


def many(count, name, contents):
    return {name.format(n): contents(n) for n in range(count)}


WRONG_MODULE = {"api.html": "".join(definition(f"p.f{n}", f"_modules/p/m.html#f{n}")
                                    for n in range(500)),
                "_modules/p/m.html": "".join(docs_link(f"f{n}", f"../../api.html#p.m.f{n}")
                                             for n in range(500))}


@pytest.mark.parametrize("files, expected, words", [
    (WRONG_MODULE, [(500, "viewcode")], "--repair"),
    ({"a.html": ids("x") + shown("_images/1.svg") + shown("_images/2.svg"), "b.html": "",
      "_images/1.svg": diagram("../../a.html#x", "../../b.html"),
      "_images/2.svg": diagram("../../../a.html")}, [(3, "diagram")], "number of ../"),
    ({**many(6, "d{0}/e/p.html", lambda n: formula(f"../_images/math/{n}.png")),
      **many(6, "_images/math/{}.png", str)}, [(6, "math")], "number of ../"),
    ({**many(20, "p{}.html", lambda n: links(f"pdf/plot{n}.pdf")), **many(20, "plot{}.png", str)},
     [(20, None)], "pdf/"),
    (many(9, "p{}.html", lambda n: definition("a", f"_modules/m/{n}.html#a")),
     [(9, "viewcode")], "_modules/"),
    (many(9, "p{}.html", lambda n: links(f"_sources/{n}.txt") + "<main></main>"),
     [(9, "theme")], "_sources/"),
    ({"p.html": links("/usr/share/doc/x/a.html", "/usr/share/doc/x/html/b.html")},
     [(2, None)], "/usr/share/doc/x/"),
    ({"p.html": links(*[f"_downloads/{n:032x}/{n}.py" for n in range(12)]),
      f"_downloads/{0:032x}/0.py": ""}, [(11, None)], "for download"),
    (many(128, "s{}.html", lambda n: stub(f"d{n % 3}/gone{n}.html")), [(128, "stub")], "redirect"),
    ({"p.html": tree_view("a.html#A-1", "a.html#B-1"), "a.html": ids("a-1", "b-1")},
     [(2, "exhale")], "--repair"),
    ({**many(3, "v{}/p.html", lambda n: tree_view("a.html#A-1", "a.html#B-1")),
      **many(3, "v{}/a.html", lambda n: ids("a-1", "b-1"))}, [(6, "exhale")], "--repair"),
    ({"p.html": links("a.rst", "b.rst"), "a.html": "", "b.html": ""},
     [(2, None)], "'html' in place of 'rst'"),
    ({"g/p.html": links("a.html", "b.html", "c.html") + f"<main>{links('a.html')}</main>",
      "objects.inv": inventory("a std:doc -1 g/a.html -", "d std:doc -1 g/d.html -")},
     [(5, None)], "g/"),
])
def test_one_cause(site, files, expected, words):
    assert causes(site.write(files).check()) == expected
    text = site.run().stdout
    assert words in text and len(text.splitlines()) <= 14 and "from 1 cause" in text


def test_a_host_that_is_down_is_one_cause(site):
    port = closed_port()
    site.link(*[f"http://127.0.0.1:{port}/{n}" for n in range(5)])
    assert causes(site.online("--retries=0")) == [(5, None)]


def test_an_authors_mistakes_are_never_folded_away(site):
    own = [f"picture{n}.png" for n in range(15)]
    site.write(WRONG_MODULE).link(*own)
    assert causes(site.check()) == [(1, None)] * 15 + [(500, "viewcode")]
    for name, nearest in (("text", max), ("markdown", min), ("github", min)):
        text = site.run("-f", name).stdout
        assert nearest(map(text.index, [*own, "viewcode"])) != text.index("viewcode")
        assert len(text.splitlines()) < 70


@pytest.mark.parametrize("name", ["text", "markdown", "github"])
def test_a_large_cause_does_not_crowd_out_a_small_one(site, name):
    site.write({**many(1400, "p{}.html", lambda n: links("gone.html")), "z.html": links("other")})
    lines = site.run("-f", name).stdout.splitlines()
    assert len(lines) < 25
    assert any("other" in line for line in lines[:2 if name == "github" else 25])
    assert any("1,400" in line or "1,397 more" in line for line in lines)
    assert site.run("-f", name, "--verbose").stdout.count(".html") > 1400


def test_markdown_keeps_room_for_shared_causes(site):
    site.write(WRONG_MODULE).link(*[f"gone-{n}.html" for n in range(5000)])
    text = site.run("-f", "markdown").stdout
    assert len(text) < 65536 and "**500 errors**" in text and "Left out" in text


def test_the_place_to_edit_comes_first(site):
    source = Site(site.top / "docs").write({
        "conf.py": "", "a.rst": "A\n=\n", "gone.rst": "Gone\n====\n",
        "index.rst": "T\n=\n" + "\n" * 38 + ".. toctree::\n\n   a\n   gone\n"})
    sphinx_build(source.path, site.path)
    (site.path / "gone.html").unlink()
    assert site.run("--source-dir=docs").stdout.startswith("docs/index.rst:44: error: no such file")
    assert "file=docs/index.rst,line=44," in site.run("--source-dir=docs", "-fgithub").stdout
    assert causes(site.check()) == [(3, None)]  # the link, the inventory and the search index


@pytest.mark.parametrize("hrefs", [["a.js"], ["a.js", "b.js", "lib/c.js"]])
def test_symlinks_that_lead_nowhere(site, hrefs):
    site.write({"p.html": links(*hrefs, "gone.js") + "<main></main>", "A.js": ""})
    for name in ("a.js", "b.js", "lib"):
        (site.path / name).symlink_to("../elsewhere")
    report = site.check("--repair")
    assert causes(report) == [(len(hrefs), "theme"), (1, "theme")]
    dead, gone = report.data["causes"]
    assert "symlink" in dead["summary"] and "symlink" in dead["remedy"]
    assert "symlink" not in str(gone) and set(report.kinds) == {"missing-file"}


def test_files_that_are_there_only_compressed(site):
    site.write({"a/1.pdf.gz": "", "a/2.py.gz": "", "b/1.pdf": ""}).link("a/1.pdf", "a/2.py")
    report = site.check()
    assert causes(report) == [(2, None)] and ".gz added" in report.data["causes"][0]["summary"]
    assert report.suggestions() == {"a/1.pdf": None, "a/2.py": None}


def test_a_few_missing_files_of_a_common_type_are_not_one_cause(site):
    site.write({**many(3, "{}.pdf", str), "a.png": "", "b.png": ""}).link("a.pdf", "b.pdf")
    assert causes(site.check()) == [(1, None)] * 2


def test_another_folders_plot_is_not_suggested(site):
    site.write({"a/index-5.png": "", "b/index-5.pdf": ""}).link("a/index-5.pdf", "index-5.pdf")
    assert site.check().suggestions() == {"a/index-5.pdf": None,
                                          "index-5.pdf": ("b/index-5.pdf", False)}


@pytest.mark.parametrize("name", ["text", "markdown", "github"])
def test_a_mistake_that_a_document_repeats_is_one_cause_with_every_line(site, name):
    hrefs = [f"#part{n}-" for n in range(14, 0, -1)]
    site.write({"a.html": links(*hrefs, "b.html#x", "b.html#y"), "b.html": links("a.html#z")})
    assert causes(site.check()) == [(14, None)] + [(1, None)] * 3
    text = site.run("-f", name).stdout
    assert sorted(hrefs, key=text.index) == hrefs


def test_one_slip_of_markup_throughout_a_document_is_one_cause(site):
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": "T\n=\n\n" + "".join(
        f"See [page {n}](https://h.example/{n}).\n\n" for n in range(12)) + "And :ref: `x`.\n"})
    sphinx_build(source.path, site.path)
    assert causes(site.check()) == [(12, None), (1, None)]
    assert site.run().stdout.count("fix: ") == 12


@pytest.mark.parametrize("page, base, words", [
    ("{}.html", "https://h.example/old/", "Set html_baseurl"),
    ("{}.html", "h.example/", "Set html_baseurl"),
    ("{}/index.html", "https://h.example/", "pageurl"),
])
def test_broken_canonical_links_name_their_setting(site, page, base, words):
    site.write({page.format(name): f'<link rel="canonical" href="{base}{name}.html"><main></main>'
                for name in ("a", "b", "c/d")})
    report = site.check("--site-url=https://h.example/")
    assert causes(report) == [(3, "theme")]
    cause, = report.data["causes"]
    assert "html_baseurl" in cause["summary"] and words in cause["remedy"]


def test_the_remedy_for_a_folder_outside_the_tree_works(site):
    Site(site.top / "other").write({"a.html": ""})
    site.link("/other/a.html", "/other/b.html")
    told(site.check(), "--site-url, and --map")
    report = site.check("--site-url=https://h.example/d/", "--map=https://h.example/other/=other")
    assert report.pairs == {("missing-file", "https://h.example/other/b.html")}


def test_a_source_line_of_several_versions_is_one_example(site):
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": "T\n=\n\n*a\n\n*b\n"})
    for version in ("v1", "v2"):
        sphinx_build(source.path, site.path / version, "-D", "html_theme=classic")
    text = site.run().stdout
    assert "4 errors" in text and (text.count("index.rst:4"), text.count("index.rst:6")) == (1, 1)
