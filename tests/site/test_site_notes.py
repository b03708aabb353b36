"""What the messages and notes say of the site and its host."""

from support.program import ids, links
from test_stale_links import build_and_rename

SITE = "https://docs.example.org/en/"


def test_a_link_that_fails_under_a_base_names_it(site):
    site.write({"index.html": "", "b.html": links("lost.html"), "d/a.html":
                '<base href="/">' + ids("x") + links("#x", "gone.html", "file:///a")})
    assert {each["target"]: "<base>" in each["message"] for each in site.check().findings} == {
        "index.html#x": True, "/gone.html": True, "file:///a": False, "lost.html": False}


def test_canonical_links_that_end_in_html_on_a_dirhtml_site(site):
    site.write({"a/b/index.html": f'<link rel="canonical" href="{SITE}a/b.html">'})
    assert f"--site-url {SITE} " in site.check().stderr and site.check("-q").stderr == ""
    report = site.check("--site-url", SITE)
    assert report.pairs == {("missing-file", "a/b.html")} and report.stderr == ""
    site.write({"a/b/index.html": f'<link rel="canonical" href="{SITE}a/b/">'})
    assert site.check().stderr == ""


def test_rules_that_cannot_be_judged_are_counted(site):
    site.link().write({"_redirects": "/a /\n/b / 302 Country=nz\n/c id=:id /"})
    assert "2 of the rules in _redirects cannot be judged offline, the first on line 2" in (
        site.check("--host", "netlify").stderr)


def test_a_sitemap_that_is_not_checked(site):
    site.link().write({"sitemap.xml": f"<urlset><url><loc>{SITE}</loc></url></urlset>"})
    assert "--site-url would check 1 more" in site.check().stderr


def test_a_leftover_page_has_its_new_place_suggested(site):
    build_and_rename(site, "See `it <old.html#pkg.run>`_.")
    assert site.check().suggestions() == {"old.html#pkg.run": ("new.html#pkg.run", True)}
    site.run("--against", "before", "--write-redirects", "out")
    assert "new.html" in (site.top / "out/old.html").read_text()
