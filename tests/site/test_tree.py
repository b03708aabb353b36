"""The link rules, in the checked tree and in mapped folders."""

import os

import pytest

from support.program import Site, ids, links, stub


def test_one_finding_has_all_occurrences_in_order(site):
    page = '<p>\n<script\nsrc="_static/a.js"></script>'
    site.write({"sub/b.html": page, "sub/a.html": page + links("_static/a.js#x")})
    report = site.check()
    assert report.pairs == {("missing-file", "sub/_static/a.js")}
    assert [(one["page"], one["line"]) for one in report.occurrences] == [
        ("sub/a.html", 2), ("sub/a.html", 3), ("sub/b.html", 2)]


def test_which_files_are_pages(site):
    site.write({name: links(f"/gone{n}") for n, name in enumerate(
        ["a.HTM", "b.xhtml", ".hidden/c.html", ".git/d.html", ".doctrees/e.html", "f.txt"])})
    assert {target for _, target in site.check().pairs} == {"/gone0", "/gone1", "/gone2"}


def test_srcset_urls_may_hold_commas(site):
    site.write({"index.html": '<img srcset="a,b.png 1x, c.png 2x">'})
    assert site.check().pairs == {("missing-file", "a,b.png"), ("missing-file", "c.png")}


def test_templates_are_no_links_under_static_only(site):
    page = links("{{ url }}", "{% x %}")
    report = site.write({"v1/_static/t.html": page, "t.html": links("{{url}}")}).check()
    assert (report.pairs, report.summary["links"]) == ({("missing-file", "{{url}}")}, 1)


def test_links_that_leave_the_tree(site):
    site.write({"a/b.html": ids("x")})
    report = site.link("../html/index.html", "/a//b.html#x", "/a/b.html#y", "/no.html").check()
    assert report.pairs == {("outside-tree", "../html/index.html"), ("outside-tree", "/no.html"),
                            ("missing-anchor", "a/b.html#y")}


def test_no_spelling_reaches_a_file_outside(site):
    (site.top / "secret.html").write_text(ids("x"))
    report = site.link("..%2fsecret.html#x", "%2e%2e/secret.html", "index.html%00.png",
                       "https://m.example/..%2F..%2Fsecret.html").check(
        "--map", "https://m.example/=html")
    assert sorted(report.kinds) == ["missing-file"] * 3 + ["outside-tree"]


def test_a_file_is_no_folder(site):
    site.write({"d/index.html/x": ""})
    assert site.link("index.html/", "d", "d/").check().pairs == {
        ("missing-file", "index.html/index.html"), ("missing-file", "d/index.html")}


def test_names_with_url_signs_resolve_from_their_own_folder(site):
    site.write({"a%20b#?/p.html": links("q.html#x", "./q.html#y"), "a%20b#?/q.html": ids("x")})
    assert site.check().pairs == {("missing-anchor", "a%20b#?/q.html#y")}


def test_bad_urls(site):
    report = site.link("http://", "https://a b/", "file:///x", "mailto:a@b").check()
    assert (report.kinds, report.code) == (["bad-url"] * 3, 0)
    assert report.summary["skipped_by"] == {"other-scheme": 1}
    assert site.check("--strict").code == 1


@pytest.mark.parametrize("files, expected", [
    ({"old.html": stub("new.html", True)}, set()),
    ({"old.html": stub("new.html")}, {("fragment-lost", "old.html#x")}),
    ({"old.html": "<body><meta http-equiv=refresh content=\"0;URL='new.html'\">"},
     {("fragment-lost", "old.html#x")}),
    ({"old.html": stub("new.html") + ids("x")}, set()),
    ({"old.html": stub("new.html#x")}, set()),
    ({"old.html": stub("mid.html", True), "mid.html": stub("new.html")},
     {("fragment-lost", "old.html#x")}),
    ({"old.html": stub("index.html", True)}, {("missing-anchor", "old.html#x")}),
    ({"old.html": stub("mid.html"), "mid.html": stub("gone.html")},
     {("missing-file", "gone.html")}),
    ({"old.html": stub("old.html")}, {("redirect-loop", "old.html")}),
    ({"old.html": stub("z.html"), "z.html": stub("y.html"), "y.html": stub("z.html")},
     {("redirect-loop", "y.html")}),
    ({"old.html": ids("x") + '<meta http-equiv=refresh content="600; url=old.html">'}, set()),
    ({"old.html": stub("ftp://h.example/")}, {("bad-url", "ftp://h.example/")}),
])
def test_stubs(site, files, expected):
    report = site.write({"new.html": ids("x"), **files}).link("old.html", "old.html#x").check()
    assert report.pairs == expected
    if report.kinds == ["fragment-lost"]:
        # The end has another name, so nothing proves that it is the same page.
        assert report.suggestions() == {"old.html#x": ("new.html#x", False)}


@pytest.mark.parametrize("count, expected", [(20, "missing-anchor"), (21, "redirect-loop")])
def test_the_longest_row_of_stubs(site, count, expected):
    site.write({f"{n}.html": stub(f"{n + 1}.html", True) for n in range(count)})
    assert site.write({f"{count}.html": ""}).link("0.html#x").check().kinds == [expected]


def test_versions_and_their_aliases(site):
    site.write({"2.0/index.html": ids("x") + links("gone.html"), "2.0/old.html": stub("no.html")})
    os.symlink("2.0", site.path / "stable")
    os.symlink("nowhere", site.path / "dangling.html")
    report = site.link("stable/#x", "stable/#y", "stable/old.html", "dangling.html").check()
    assert report.summary["pages"] == 3
    assert report.pairs == {("missing-file", "2.0/gone.html"), ("missing-file", "2.0/no.html"),
                            ("missing-anchor", "stable/index.html#y"),
                            ("missing-file", "dangling.html")}


def test_a_stub_is_judged_where_its_alias_puts_it(site):
    site.write({"b/2/old.html": stub("../new.html"), "b/new.html": "", "a/x": ""})
    os.symlink("../b/2", site.path / "a/stable")
    assert site.link("a/stable/old.html").check().pairs == {("missing-file", "a/stable/old.html")}


def test_a_prefix_matches_however_it_is_encoded(site):
    site.link("https://h.example/%7eu/%c3%a9/a.html", "https://h.example//~u/é/b.html")
    assert site.check("--site-url", "https://h.example/~u/é/").kinds == ["missing-file"] * 2


def test_a_symlink_to_an_outside_folder_resolves_and_is_mentioned(site):
    Site(site.top / "other").write({"p.html": ids("x")})
    os.symlink("../other", site.path / "api")
    report = site.link("api/p.html#x", "api/p.html#y").check()
    assert report.pairs == {("missing-anchor", "api/p.html#y")}
    assert "api/ is a symlink" in report.stderr


def test_site_url(site):
    site.write({"index.html": '<link rel=canonical href="https://h.example/docs/new.html">' + links(
        "https://h.example/docs", "/docs/#no", "../docs/index.html", "../blog/", "/index.html")})
    report = site.check("--site-url", "https://h.example/docs")
    assert report.pairs == {("missing-file", "new.html"), ("missing-anchor", "index.html#no")}
    assert (report.summary["external"], report.summary["skipped"]) == (2, 2)


def test_the_longest_mapped_prefix_wins(site):
    Site(site.top / "all").write({"a.html": ids("x") + links("not-checked.html"),
                                  "old.html": stub("gone.html")})
    Site(site.top / "api").write({"b.html": ids("y")})
    base = "https://h.example/"
    site.link(*[base + rest for rest in ("a.html#x", "api/b.html#y", "api/b.html?q#%C3%A9",
                                         "api/a.html#x", "old.html")])
    assert site.check("--map", f"{base}api/=api", "--map", f"{base}=all").pairs == {
        ("missing-anchor", base + "api/b.html?q#é"), ("missing-file", base + "api/a.html"),
        ("missing-file", base + "old.html")}


def test_edit_links_can_be_checked_in_the_checkout(site):
    (site.top / "a.rst").touch()
    edit = "https://github.com/o/r/edit/main/"
    site.link(edit + "a.rst", edit + "b.rst")
    assert site.check().summary["skipped_by"] == {"edit-link": 2}
    assert site.check("--map", edit + "=.").pairs == {("missing-file", edit + "b.rst")}


def test_filters(site):
    site.write({"skip.html": ids("x") + links("unseen.html")})
    site.link("skip.html#x", "skip.html#y", "a.html#z", "b.html#js-1", "#js-2")
    report = site.check("--exclude", r"^a\.html#z$", "--exclude-page", "^skip",
                        "--ignore-anchor", "#js-")
    assert report.pairs == {("missing-anchor", "skip.html#y"), ("missing-file", "b.html")}
    assert [report.summary[key] for key in ("skipped", "excluded_pages", "unchecked_fragments")
            ] == [1, 1, 2]


def test_severities(site):
    site.link("gone.html", "#no")
    report = site.check("--severity", "missing-file=off", "--severity", "missing-anchor=warning")
    assert (report.code, report.kinds, report.summary["off"]) == (0, ["missing-anchor"], 1)


def test_shared_html_is_judged_for_each_page_and_folder(site):
    sidebar = links(*[f"p{n}.html" for n in range(6)], "#here", "?q#here") * 40
    site.write({f"{folder}/p{n}.html": sidebar + ids("here") * (n != 4)
                for folder, count in (("a", 6), ("b", 5)) for n in range(count)})
    reports = [site.check("--jobs", jobs) for jobs in (1, 2, 8)]
    assert reports[0].text == reports[1].text == reports[2].text
    assert {each["target"]: len(each["occurrences"]) for each in reports[0].findings} == {
        "a/p4.html#here": 80, "b/p4.html#here": 80, "b/p5.html": 200}


def test_a_wide_tree_is_walked_whole_by_any_number_of_jobs(site):
    pages = [f"f{outer}/g{inner}/p.html" for outer in range(40) for inner in range(5)]
    site.write({page: links("gone.html") for page in pages})
    reports = [site.check("--jobs", jobs) for jobs in (1, 2, 8)]
    assert reports[0].text == reports[1].text == reports[2].text
    assert [each["occurrences"][0]["page"] for each in reports[0].findings] == sorted(pages)


@pytest.mark.parametrize("option, pattern, counts", [
    ("--exclude", r"^d/a\.html#x$", (1, 0)), ("--exclude", r"^d/a\.html", (3, 0)),
    ("--exclude", "#é", (1, 0)), ("--exclude-href", r"^\.\./", (1, 0)),
    ("--ignore-anchor", r"a\.html", (0, 2)), ("--exclude", r"^d/b\.html$", (1, 0))])
def test_patterns_apply_to_good_links_too(site, option, pattern, counts):
    site.write({"d/a.html": ids("x", "%C3%A9") + links("#x", "#%C3%A9"),
                "d/b.html": links("a.html", "../d/a.html#x", "#")})
    summary = site.check(option, pattern).summary
    assert (summary["skipped"], summary["unchecked_fragments"]) == counts
