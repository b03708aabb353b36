"""Each remedy is followed on a real build, and must do what it says."""

import ast
import json
import os
import re
import subprocess

import pytest

from support.generated import markup_error
from support.program import PROGRAM, TESTS, Site, ids, inventory, links, module, tool
from support.remedies import (AUTODOC, all_remedies, build, build_clean, only_cause, remedy_with,
                              told)

VIEWCODE = AUTODOC + "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']\n"
FUNCTION = "def run():\n    pass\n"


NO_STEP_FOR_THE_USER = ["only Sphinx's makers can mend them for good",
                        "only Sphinx's makers can mend them."]


def test_a_test_follows_each_remedy():
    calls = [node for file in (TESTS / "causes").glob("*.py")
             for node in ast.walk(ast.parse(file.read_text()))
             if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "told"]
    words = [each.value for call in calls for each in call.args[1:]]
    assert {*map(remedy_with, words + NO_STEP_FOR_THE_USER)} == all_remedies()


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
@pytest.mark.parametrize("keeps_a_module", [True, False])
def test_leftovers_are_one_cause_and_can_be_deleted(site, builder, keeps_a_module):
    kept = "T\n=\n" + "\n.. autofunction:: kept.run\n" * keeps_a_module
    source = build(site, {
        "conf.py": VIEWCODE, "kept.py": FUNCTION, "lost.py": FUNCTION,
        "index.rst": kept + "\n.. toctree::\n\n   old page\n",
        "old page.rst": "Old\n===\n\n`a <a.png>`_ `b <#b>`_ *c\n\n.. autofunction:: lost.run\n"},
        builder=builder)
    (source.path / "old page.rst").unlink()
    build(site, {"index.rst": kept, "kept.py": FUNCTION}, "-E", builder=builder)
    report = site.check("--source-dir=docs")
    cause = only_cause(report)
    assert told(report, "Publish from a clean folder") == cause
    assert "earlier builds left" in cause["summary"] and report.summary["errors"] >= 3
    assert all(one["leftover"] and "source" not in one for one in report.occurrences)
    pages = ["old page", "_modules/lost"] + ["_modules/index"] * (not keeps_a_module)
    ending = ".html" if builder == "html" else "/index.html"
    assert set(report.data["leftovers"]) == {
        f"html/{name}{ending}".replace("index/index", "index") for name in pages}
    assert all(name in site.run("--verbose").stdout for name in report.data["leftovers"])

    tool("jq")
    command = re.search("anchorwatch DIR.*", cause["remedy"])[0].replace("DIR", "html")
    subprocess.run(command, shell=True, cwd=site.top, check=True,
                   env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    report = site.check()
    assert report.findings == [] and report.data["leftovers"] == []


def test_a_listing_that_a_document_links_to_is_no_leftover(site):
    build(site, {"conf.py": VIEWCODE, "a.py": FUNCTION, "b.py": FUNCTION,
                 "index.rst": "T\n=\n\n.. autofunction:: a.run\n.. autofunction:: b.run\n"})
    index = site.path / "_modules/index.html"
    index.write_text(index.read_text().replace('href="b.html"', ""))
    assert site.check().data["leftovers"] == []


def test_a_compiled_module_loses_its_link(site):
    build(site, {"conf.py": VIEWCODE, "a.py": FUNCTION,
                 "index.rst": "T\n=\n\n.. autofunction:: a.run\n"})
    index = site.path / "_modules/index.html"
    text = index.read_text().replace("</li>\n</ul>", "</li>{}{}\n</ul>", 1)
    index.write_text(text.replace("{}{}", '<li><a href="p/_C.html">p._C</a></li>'
                                          '<li><a href="p/_C/n.html">p._C.né</a></li>'))
    cause = told(site.check(), "Run with --repair", "the built pages.")
    assert cause["remedy"] == "Run with --repair, which mends the built pages."
    report = site.check("--repair", "--verbose")
    assert report.findings == [] and "repaired 2 links" in report.stderr
    assert index.read_text() == text.replace(
        "{}{}", "<li><span>p._C</span></li><li><span>p._C.né</span></li>")


def test_an_object_without_an_anchor(site):
    text = "T\n=\n\n.. autofunction:: a.run\n"
    build(site, {"conf.py": VIEWCODE, "a.py": FUNCTION, "index.rst": text + "   :noindex:\n"})
    told(site.check(), "Remove :noindex:")
    build(site, {"index.rst": text}, "-E", "-a")
    assert site.check().findings == []


def test_a_theme_that_drops_an_id_is_blamed(site):
    build(site, {"conf.py": "", "a.rst": ".. _setup:\n\nSetup\n=====\n\nSetups\n------\n",
                 "index.rst": "T\n=\n\n:ref:`setup`\n\n.. toctree::\n   :hidden:\n\n   a\n"})
    page = site.path / "a.html"
    page.write_text(page.read_text().replace(' id="setup"', ""))
    report = site.check("--source-dir=docs")
    assert told(report, "references are right") == only_cause(report)
    assert not any("suggestion" in one for one in report.occurrences)
    build_clean(site, {})
    assert site.check().findings == []


@pytest.mark.parametrize("html, is_slip", [
    ('<table><tr><td class="needs_content">\n<p>:ref:`x`</p></td>\n</table>', True),
    ('<dl><dt id="m.C"></dt><dd><dl></dl>\n<p><cite>&lt;http://h.org/a&gt;</cite></p></dd></dl>',
     False),
    ('<dl><dt id="m.C"></dt><dd>\n<p><cite>a &lt;http://h.org/a&gt;</cite></p></dd></dl>', True),
    ('<dl><dt id="m.C"></dt></dl><section id="a">\n<p><cite>&lt;http://h.org/a&gt;</cite></p>',
     True)])
def test_markup_that_is_right_is_left_alone(site, html, is_slip):
    assert site.write({"a.html": f"<main>\n{html}\n</main>"}).check().kinds == [
        "link-as-text"] * is_slip


def test_a_header_button_is_the_themes(site):
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": "`a <lost.html>`_\n"})
    report = site.write({"index.html": (
        f'<main>\n<div class="bd-header-article">{links("gone.html")}</div>\n'
        f'<article class="bd-article">\n{links("lost.html")}</article>\n'
        f'<footer>{links("next.html")}</footer></main>')}).check("--source-dir", source.path)
    assert {one["href"]: (one.get("maker"), "source" in one) for one in report.occurrences} == {
        "gone.html": ("theme", False), "lost.html": (None, True), "next.html": ("theme", False)}


def test_a_markup_error_is_quoted(site):
    build(site, {"conf.py": "", "index.rst": "T\n=\n\nSee `the guide`_.\n\nAll *.zip & files.\n"})
    text = site.run("--source-dir=docs").stdout
    assert '"`the guide`_"' in text and '"*.zip & files."' in text and "#id" not in text
    assert all("#id" not in site.run("-f" + name).stdout for name in ("markdown", "github"))


def test_a_markup_error_over_several_lines(site):
    report = site.write({"a.html": markup_error(1).replace("><", ">\n <")}).check()
    assert only_cause(report)["maker"] == "markup"


@pytest.mark.parametrize("files", [
    {"genindex.html": links("a.html#x", "a.html#y"), "a.html": ""},
    {"objects.inv": inventory("x std:label -1 a.html#x -", "y std:label -1 a.html#y -"),
     "a.html": ""}])
def test_the_option_that_accepts_a_makers_links(site, files):
    report = site.write(files).check()
    remedy = told(report, "To accept what stays")["remedy"]
    after = site.check(*re.search(r"--severity \w+=\w+", remedy)[0].split())
    assert after.summary["errors"] == 0 and after.summary["warnings"] == report.summary["errors"]


def test_write_redirects_is_named_only_where_it_writes(site):
    Site(site.top / "old").write({"a/guide.html": ids("pkg.first", "pkg.second"), "gone.html": ""})
    site.write({"b/guide.html": ids("pkg.first", "pkg.second")})
    report = site.check("--against=old", "--write-redirects=out")
    for cause in report.data["causes"]:
        page = report.findings[cause["findings"][0]]["target"]
        assert ("--write-redirects" in cause["remedy"]) == (site.top / "out" / page).exists()
    assert len(report.data["causes"]) == 2


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("search") / "html")
    build(site, {"conf.py": "", "index.rst": "T\n=\n", "a.rst": ":orphan:\n\nA\n=\n"})
    return {str(file.relative_to(site.path)): file.read_bytes()
            for file in site.path.rglob("*") if file.is_file()}


def padded(text):
    """As large as the index of a large project."""
    return text.replace("({", '({"docnames": ["a", "index"], "pad": "' + "x" * 300_000 + '", ', 1)


@pytest.mark.parametrize("size", [str, padded])
@pytest.mark.parametrize("change, words", [
    (lambda text: text[:-40], "cut short"), (lambda text: "", "empty"),
    (lambda text: f"<<<<<<< ours\n{text}\n=======\n{text}\n>>>>>>> theirs\n", "merge"),
    (lambda text: text.replace("({", "({\n")[:-2] + "\n<<<<<<< a\n=======\n>>>>>>> b\n})", "merge"),
    (lambda text: "<h1>Not found</h1>", "does not call"),
    (lambda text: "\ufeff" + text + ";\r\n", None)])
def test_a_damaged_search_index(site, built, size, change, words):
    text = change(size(built["searchindex.js"].decode()))
    report = site.write({**built, "searchindex.js": text}).check()
    assert report.pairs == ({("broken-metadata", "searchindex.js")} if words else set())
    assert not words or words in report.findings[0]["message"]


def test_search_offers_a_page_that_is_not_there(site, built):
    (site.write(built).path / "a.html").unlink()
    assert ("broken-metadata", "a.html") in site.check().pairs
    site.write({"_redirects": "/a.html /index.html"})
    assert site.check("--host=netlify").findings == []


@pytest.mark.parametrize("text", [
    'Search.setIndex({docnames:["index"],envversion:{sphinx:56},terms:{docnames:0}})',
    'Search.setIndex({envversion:46,filenames:["index"],terms:{docnames:0}})',
    'Object.assign(window.search, {"doc_urls": []});'], ids=["2.0", "1.3", "mdBook"])
def test_other_search_indexes_are_no_fault(site, text):
    assert site.write({"index.html": "", "searchindex.js": text}).check().findings == []


def test_a_switchers_url_needs_its_last_slash(site):
    site.write({"1/index.html": "", "2/index.html": "",
                "index.html": "<script>DOCUMENTATION_OPTIONS.theme_switcher_json_url = 'v.json';"
                              "</script>",
                "v.json": json.dumps([{"version": "1", "url": url} for url in ("1", "2/")])})
    report = site.check()
    assert report.pairs == {("broken-metadata", "1")} and told(report, "End the URL with a slash")
    site.write({"v.json": json.dumps([{"version": "1", "url": url} for url in ("1/", "2/")])})
    assert site.check().findings == []


def test_no_remedy_has_what_markdown_would_hide():
    """The Markdown report writes remedies as they are."""
    parser = module("markdown_it").MarkdownIt("commonmark").enable("strikethrough")
    host = "accept = ^https?://([^/]+@)?www[.]a-b[.]org/=403"
    for text in [*all_remedies(), host]:
        tokens = parser.parseInline(text)[0].children
        assert {each.type for each in tokens} <= {"text", "code_inline"}, text
