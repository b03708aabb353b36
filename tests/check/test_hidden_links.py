"""Addresses that no <a href> shows, and links that are wrong without being missing."""

import pytest

from support.program import ids, links

SITE = "https://docs.example.org/"
BOTH_READERS = pytest.mark.parametrize("reader", [[], ["--whole-pages"]])


def lines(report):
    return {one["href"]: one["line"] for one in report.occurrences}


@BOTH_READERS
def test_inline_css(site, reader):
    filler = '<span class="n" style="height:1em">x</span>' * 9
    site.write({"ok.png": "", "a.css": "p { background: url(deep.png) }", "index.html": f"""\
{filler}<span style="background:url(gone.png)"></span>{filler}
<style
>@import "a.css";
p {{ background: url(ok.png), URL('lost.png'), url(#f), url(data:,x) }} /* url(no.png) */</style>
<p style="background:url(&quot;ok.png&quot;)">url(no.png)</p>
<template><style>p {{ background: url(no.png) }}</style></template>"""})
    report = site.check(*reader)
    assert (report.code, set(report.kinds)) == (0, {"missing-style-asset"})
    assert lines(report) == {"gone.png": 1, "lost.png": 4, "deep.png": 1}


@BOTH_READERS
@pytest.mark.parametrize("tree", ["Class", "File", "Page"])
def test_exhales_script_held_tree(site, reader, tree):
    site.write({"a.html": ids("x"), "index.html": f"""\
<script type="text/javascript">
  function get{tree}HierarchyTree() {{
    return [{{
      text: "<span class=\\"text-muted\\">Class</span> A",
      href: "a.html#x",
      nodes: [{{
        href: "gone.html#x",
      }}, {{ text: "B", href: "a.html#Y" }}]
    }}]
  }}
</script><script>var other = {{href: "no.html"}};</script>"""})
    report = site.check(*reader)
    assert report.pairs == {("missing-file", "gone.html"), ("missing-anchor", "a.html#Y")}
    assert lines(report) == {"gone.html#x": 7, "a.html#Y": 8}


@BOTH_READERS
def test_preview_images(site, reader):
    site.write({"ok.png": "", "index.html": f"""
        <meta property="og:image" content="{SITE}_images/gone.png">
        <meta name="twitter:image" content="lost.png"><meta property="og:image" content="ok.png">
        <meta property="og:image:alt" content="no.png"><meta property="og:image" content="">"""})
    report = site.check("--site-url", SITE, *reader)
    assert report.code == 0 and "preview image" in report.findings[0]["message"]
    assert report.pairs == {("broken-metadata", "_images/gone.png"),
                            ("broken-metadata", "lost.png")}


def test_a_dead_preview_image_on_the_web(site, server):
    site.write({"index.html": f'<meta property="og:image" content="{server.url}/gone.png">'})
    assert site.online("--severity=broken-metadata=off").findings == [] == server.requests
    report = site.online()
    assert report.kinds == ["broken-metadata"] and "404" in report.findings[0]["message"]


def test_http_assets_on_an_https_site(site):
    site.write({"index.html": """
        <script src="http://h.org/m.js"></script><link rel="stylesheet" href="http://h.org/s.css">
        <iframe src="http://h.org/f"></iframe><style>@import "http://h.org/i.css";</style>
        <img src="http://h.org/a.png"><a href="http://h.org/">x</a>
        <script src="//h.org/ok.js"></script><script src="http://localhost:8/ok.js"></script>"""})
    assert site.check("--site-url", SITE).pairs == {
        ("insecure-asset", f"http://h.org/{name}") for name in ("m.js", "s.css", "f", "i.css")}
    assert len(site.check("--site-url", SITE, "--exclude", "m.js").findings) == 3
    assert site.check().findings == site.check("--site-url", "http://h.org/docs/").findings == []


def test_an_insecure_asset_stays_in_the_baseline_without_the_site_url(site):
    site.write({"index.html": '<script src="http://h.org/m.js"></script>'})
    site.run("--site-url", SITE, "--write-baseline", "known")
    assert "insecure-asset" in (site.top / "known").read_text()
    assert site.check("--baseline", "known").summary["fixed"] == 0


def test_mistyped_schemes_and_addresses(site):
    wrong = ["htps://h.org/", "hhttp://h.org/", "HTPP://h.org", "ttps://h.org", "mailto:proj.org",
             "mailto://a@h.org", "malito:a@h.org", "localhost:8000/a", "www.h.org:8080", "C:/a.pdf"]
    right = ["vscode://a/b", "ftp://h.org", "ftps://h.org", "tel:123", "mailto:a%40h.org", "irc:a",
             "mailto:?subject=x", "javascript:void(0)", "com.example.app://x", "nntp://h.org"]
    report = site.write({"index.html": links(*wrong, *right)}).check()
    assert report.pairs == {("bad-url", each) for each in wrong}
    assert report.summary["skipped_by"] == {"other-scheme": len(right)}


def test_a_form_that_posts_is_not_requested(site, server):
    site.write({"index.html": f'<form method="POST" action="{server.url}/send"></form>'})
    report = site.online()
    assert report.findings == [] == server.requests and report.summary["skipped_by"] == {"form": 1}
    site.write({"index.html": f'<form action="{server.url}/find"></form>'})
    assert site.online().kinds == ["dead-url"]


def test_git_lfs_pointers(site):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"
    site.write({"_images/a.png": pointer, "plot.html": pointer, "unlinked.png": pointer,
                "about.txt": pointer + "is what one looks like. " * 50, "b.png": "",
                "index.html": '<img src="_images/a.png">' +
                links("plot.html", "about.txt", "b.png")})
    report = site.check()
    assert report.pairs == {("lfs-pointer", "_images/a.png"), ("lfs-pointer", "plot.html")}
    assert report.code == 0 and site.check("--severity=lfs-pointer=off").summary["off"] == 0


def test_a_snippet_that_no_page_links_to(site):
    icon = '<svg><use href="#icon"/></svg>'
    report = site.link().write({"_static/menu.html": icon}).check()
    assert report.findings == [] and report.summary["unchecked_fragments"] == 1
    site.link("_static/menu.html").write({"_static/page.html": "<!DOCTYPE html>" + icon})
    assert site.check().pairs == {("missing-anchor", "_static/menu.html#icon"),
                                  ("missing-anchor", "_static/page.html#icon")}


def test_a_diagram_cannot_link_to_an_id_of_its_page(site):
    site.write({"index.html": ids("sec") + '<object data="g.svg"></object>' + links("g.svg#any"),
                "g.svg": '<svg><g id="own"/><a xlink:href="#own"/><a xlink:href="#sec"/></svg>'})
    assert site.check().pairs == {("missing-anchor", "g.svg#sec")}


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_a_diagrams_link_to_itself_is_not_judged_as_its_neighbours_is(site, jobs):
    for n in range(40):
        site.write({f"{n}.html": f'<object data="{n}.svg"></object>',
                    f"{n}.svg": '<svg><a href="30.svg#gone"/></svg>'})
    assert site.check(jobs).pairs == {("missing-anchor", "30.svg#gone")}


def test_a_snippet_that_links_to_itself_and_is_linked_by_its_neighbour(site):
    site.link().write({"_static/a.html": links("a.html", "#icon"),
                       "_static/b.html": links("a.html")})
    assert site.check().pairs == {("missing-anchor", "_static/a.html#icon")}
