"""A fault is told at one place, and a place is listed once."""

import json

from support.program import links, stub


def test_a_stubs_own_missing_anchor_is_not_blamed_on_the_links_to_it(site):
    site.link("old.html").write({"old.html": stub("new.html#gone"), "new.html": ""})
    report = site.check()
    assert report.pairs == {("missing-anchor", "new.html#gone")}
    assert [one["page"] for one in report.occurrences] == ["old.html"]


def test_sarif_lists_a_link_of_the_theme_once(site):
    theme, content = links("gone.html") + "<main></main>", f"<main>{links('gone.html')}</main>"
    site.write({"a.html": theme, "b.html": theme, "y.html": content, "z.html": content})
    results = json.loads(site.run("--format=sarif").stdout)["runs"][0]["results"]
    assert sorted(each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
                  for each in results) == ["html/a.html", "html/y.html", "html/z.html"]


def test_markdown_lists_each_place_once(site):
    site.write({f"p{n}.html": links("gone.html") for n in range(3)})
    text = site.run("--format=markdown", "--verbose").stdout
    assert [text.count(f"p{n}.html") for n in range(3)] == [1, 1, 1]
