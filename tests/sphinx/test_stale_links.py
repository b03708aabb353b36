"""Pages that an earlier build left behind."""

import shutil

import pytest

from support.program import Site, inventory, links, sphinx_build, stub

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


@pytest.mark.parametrize("conf", ["", "html_copy_source = False"])
def test_pages_that_are_meant_to_be_there_are_no_leftovers(site, conf):
    build_and_rename(Site(site.top / "earlier/html"), "")
    source = Site(site.top / "docs").write({
        "conf.py": "root_doc = 'contents'\nhtml_extra_path = ['extra']\n" + conf,
        "contents.rst": "Top\n===\n", "_modules/index.rst": "Modules\n=======\n",
        "_modules/notes.rst": PAGE,
        "extra/old.html": (site.top / "earlier/html/old.html").read_bytes()})
    sphinx_build(source.path, site.path)
    shutil.copy(site.path / "contents.html", site.path / "index.html")
    (site.path / "home.html").symlink_to("contents.html")
    site.write({"a.html": links("index.html", "home.html", "_modules/notes.html")})
    report = site.check()
    assert report.data["leftovers"] == [] and "stale-link" not in report.kinds
    assert {one["page"] for one in report.occurrences
            if one.get("leftover")} == ({"old.html"} if conf else set())


@pytest.mark.parametrize("files, options", [
    ({"a.html": links("old.html")}, []), ({"a.html": links("old.html")}, ["--exclude-page=^a"]),
    ({"a.html": stub("old.html")}, []), ({"a.html": links("alias/old.html")}, []),
    ({"a.html": links("https://h.org/docs/old.html")}, []),
    ({"a.html": links("old")}, ["--host=github"]), ({}, []),
    ({"_redirects": "/go /old.html 301\n"}, ["--host=netlify"]),
    ({"_redirects": "/go /old.html\n/ignored /unused.html 999\n"}, ["--host=cloudflare"]),
    ({"_redirects": "/go/* /old 301\n"}, ["--host=cloudflare"])])
def test_a_leftover_that_is_still_needed_is_not_listed(site, files, options):
    """old.html is needed, and next.html through it."""
    names = ["old", "next", "unused"]
    source = Site(site.top / "docs").write({
        "conf.py": "html_sidebars = {'**': []}", "index.rst": "Top\n===\n",
        **{f"{name}.rst": ":orphan:\n\nA\n=\n\n:doc:`next`\n" for name in names}})
    sphinx_build(source.path, site.path)
    for name in names:
        (source.path / f"{name}.rst").unlink()
    sphinx_build(source.path, site.path, "-E")
    assert len(site.check().data["leftovers"]) == 3
    (site.path / ("alias" if files else "alias.html")).symlink_to("." if files else "old.html")
    site.write(files)
    assert site.check(*options).data["leftovers"] == ["html/unused.html"]
    with (site.path / "old.html").open("a") as page:
        page.write(links("gone.html"))
    if files:
        assert "can be deleted\n" not in site.run(*options).stdout
        listed = site.run(*options, "--verbose").stdout
        assert "old.html: may still be needed" in listed and "unused.html: can be deleted" in listed


def test_a_page_is_renamed_although_its_leftover_stays(site):
    text = ":orphan:\n\nA\n=\n\n`x <gone.html>`__\n"
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": "T\n=\n", "a.rst": text})
    sphinx_build(source.path, site.path)
    site.check("--write-snapshot=base")
    (source.path / "a.rst").rename(source.path / "b.rst")
    sphinx_build(source.path, site.path)
    assert (site.path / "a.html").exists() and site.check("--since=base").findings == []


def test_a_new_page_does_not_continue_an_old_leftover(site):
    text = ":orphan:\n\nA\n=\n\n`x <gone.html>`__\n"
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": "T\n=\n", "a.rst": text})
    sphinx_build(source.path, site.path)
    (source.path / "a.rst").unlink()
    sphinx_build(source.path, site.path, "-E")
    site.check("--write-snapshot=base", "--write-baseline=known")
    sphinx_build(source.write({"b.rst": text}).path, site.path)
    for option in ("--since=base", "--baseline=known"):
        assert [each["page"] for each in site.check(option).occurrences] == ["b.html"]
