"""Pages that an earlier build left behind."""

import pytest

from support.program import Site, inventory, links, sphinx_build

INDEX = "Top\n===\n\n.. toctree::\n\n   {}\n   other\n\n{}\n"
PAGE = "Moving page\n===========\n\n.. py:function:: pkg.run()\n"


def build_and_rename(site, link, builder="html", conf="", new="new"):
    source = Site(site.top / "docs").write({
        "conf.py": conf, "index.rst": INDEX.format("old", link), "old.rst": PAGE,
        "other.rst": "Other\n=====\n"})
    sphinx_build(source.path, site.path, builder=builder)
    sphinx_build(source.path, site.top / "before", builder=builder)
    assert site.check().findings == []
    (source.path / "old.rst").unlink()
    source.write({"index.rst": INDEX.format(new, link), f"{new}.rst": PAGE})
    sphinx_build(source.path, site.path, builder=builder)


@pytest.mark.parametrize("builder, conf, href, target", [
    ("html", "", "old.html", "old.html"), ("dirhtml", "", "old/", "old/index.html"),
    ("html", "html_copy_source = False", "old.html#pkg.run", "old.html")])
def test_a_link_to_a_renamed_page(site, builder, conf, href, target):
    build_and_rename(site, f"See `it <{href}>`_.", builder, conf)
    report = site.check("--source-dir", "docs")
    assert report.pairs == {("stale-link", target)} and report.code == 0
    assert "clean build" in report.findings[0]["message"]
    assert [one["source"] for one in report.occurrences] == [{"file": "index.rst", "line": 9}]
    assert site.check("--severity", "stale-link=off").findings == []


def test_a_leftover_that_no_content_links_to(site):
    build_and_rename(site, "")
    assert 'href="old.html"' in (site.path / "other.html").read_text()  # in its old sidebar
    assert site.check().findings == []
    site.write({"sitemap.xml": "<urlset><url><loc>https://h.org/old.html</loc></url></urlset>"})
    assert site.check("--site-url", "https://h.org/").findings == []
    assert site.check("--against", "before").pairs == {("removed-page", "old.html")}


def test_against_does_not_depend_on_the_severity(site):
    build_and_rename(site, "See `it <old.html>`_.")
    report = site.check("--against=before", "--severity=stale-link=off")
    assert report.pairs == {("removed-page", "old.html")}


def test_a_rule_for_the_old_address_will_take_over(site):
    build_and_rename(site, "See `it <old.html>`_.")
    site.write({"_redirects": "/old.html /new.html"})
    assert site.check("--host", "netlify", "--against", "before").findings == []


def test_pages_that_no_document_ever_made(site):
    source = Site(site.top / "docs").write({
        "conf.py": "templates_path = ['t']\nhtml_extra_path = ['extra']\n"
                   "html_additional_pages = {'download': 'download.html'}",
        "t/download.html": '{% extends "layout.html" %}{% block body %}<h1>Get</h1>{% endblock %}',
        "extra/doxygen/a.html": '<meta name="generator" content="Doxygen 1.9"><h1 id="a">'
                                + links("#a"),
        "index.rst": "Top\n===\n\n`a <download.html>`_ `b <doxygen/a.html>`_ :ref:`genindex`\n"})
    sphinx_build(source.path, site.path)
    assert site.check().findings == []


def test_the_check_after_a_repair_finds_the_same(site):
    build_and_rename(site, "See `it <./old.html?a>`_.")
    before = site.check().findings
    site.write({"deep/a.html": '<img src="_images/math/f.png">', "_images/math/f.png": ""})
    report = site.check("--repair")
    assert report.summary["repaired"] == 1 and report.findings == before != []


def test_pages_that_are_first_read_by_the_audit(site):
    """The inventory's check parses them while the links' check looks at them on another thread."""
    paths = [f"alias/{n}/old.html" for n in range(300)]
    build_and_rename(site, "")
    Site(site.top / "elsewhere").write({path.removeprefix("alias/"): "" for path in paths})
    (site.path / "alias").symlink_to(site.top / "elsewhere")
    site.write({"p.html": links("old.html", *paths),
                "objects.inv": inventory(*(f"{path} std:doc -1 {path} -" for path in paths))})
    assert site.check("-j2", "--exclude-href=^alias/").pairs == {("stale-link", "old.html")}
