"""The sitemap and the version switcher."""

import json

import pytest

from support.server import reply

SITE = "https://docs.example.org/"


def sitemap(*paths, entry="url"):
    return ('<?xml version="1.0"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
            + "".join(f"<{entry}><loc> {SITE}{path} </loc></{entry}>\n" for path in paths)
            + "</urlset>")


def switcher(url):
    return ("<script>\nDOCUMENTATION_OPTIONS.theme_version = '0.15.4';\n"
            f"DOCUMENTATION_OPTIONS.theme_switcher_json_url = '{url}';\n</script>")


def versions(*urls):
    return json.dumps([{"version": "1", "url": url} for url in urls], indent=1)


def places(report):
    return [(one["page"], one["line"]) for one in report.occurrences]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sitemap_with_a_dead_entry(site, encoding):
    site.link().write({"a&b.html": "", "sitemap.xml":
                       sitemap("", "en/index.html", "a&amp;b.html").encode(encoding)})
    report = site.check("--site-url", SITE)
    assert report.pairs == {("broken-metadata", "en/index.html")} and report.code == 0
    assert places(report) == [("sitemap.xml", 4)]
    assert site.check("--site-url", SITE, "--exclude", "^en/").findings == []


def test_a_sitemap_is_not_fetched_without_the_site_url(site, server):
    site.link().write({"sitemap.xml": sitemap("a", "b").replace(SITE, server.url + "/")})
    report = site.online()
    assert report.summary["skipped_by"] == {"no-site-url": 2} and server.requests == []


def test_an_index_of_sitemaps(site):
    site.link().write({"sitemap.xml": sitemap("one.xml", "two.xml", "sitemap.xml", entry="sitemap"),
                       "one.xml": sitemap("gone.html")})
    assert site.check("--site-url", SITE).pairs == {("broken-metadata", "gone.html"),
                                                    ("broken-metadata", "two.xml")}


@pytest.mark.parametrize("text", ["", sitemap("a&b")])
def test_a_malformed_sitemap(site, text):
    report = site.link().write({"sitemap.xml": text}).check()
    assert report.pairs == {("broken-metadata", "sitemap.xml")}
    assert "XML" in report.findings[0]["message"]


def test_a_sitemap_opens_no_other_file(site):
    site.link().write({"private": "private-words", "sitemap.xml": sitemap("x&e;").replace(
        "<urlset", f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{site.path}/private">]><urlset')})
    assert site.check("--site-url", SITE).pairs == {("broken-metadata", "x")}


@pytest.mark.parametrize("reader", [[], ["--whole-pages"]])
def test_a_switcher_that_names_no_file(site, reader):
    page = switcher("_static/versions.json")
    site.write({"index.html": page, "deep/a.html": page, "unset.html": switcher("")})
    report = site.check(*reader)
    assert report.pairs == {("broken-metadata", "_static/versions.json")}
    assert places(report) == [("index.html", 3)]
    assert site.write({"_static/versions.json": "\ufeff" + versions("./")}).check().findings == []


@pytest.mark.parametrize("text, reason", [
    ('[{"version": "1", "url": "./"},]', "not valid JSON"), ("{}", "not a JSON array"),
    ('[{"version": "1"}]', "lacks"), ('[{"url": "./"}]', "lacks")])
def test_a_malformed_switcher(site, text, reason):
    report = site.write({"index.html": switcher("v.json"), "v.json": text}).check()
    assert report.pairs == {("broken-metadata", "v.json")}
    assert reason in report.findings[0]["message"]


def test_a_switcher_with_a_dead_entry(site):
    site.write({"index.html": switcher("v.json"), "1/index.html": "",
                "v.json": versions(SITE + "1/", SITE + "2/", "/3/")})
    assert site.check().findings == []
    assert places(site.check("--site-url", SITE)) == [("v.json", 8), ("v.json", 12)]


def test_a_switcher_on_the_web(site, server):
    server.routes = {"/v.json": reply(200, versions(server.url + "/1/", server.url + "/2/")),
                     "/1/": reply()}
    site.write({"index.html": switcher(server.url + "/v.json")})
    assert site.online().pairs == {("broken-metadata", server.url + "/2/")}
    assert sorted(server.paths()) == ["/1/", "/2/", "/v.json"]
    site.online("--write-baseline", "known")
    assert site.check("--baseline", "known").summary["fixed"] == 0
