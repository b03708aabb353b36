"""The edges of --since, --against and the baseline: what is known, fixed or refused, and what is
only nearly so."""

import re
import subprocess
import zlib

import pytest

from support.generated import diagram, markup_error
from support.program import PROGRAM, Report, Site, ids, inventory, links, run, stub
from support.server import reply, stall
from test_limits import without

SITE = "https://docs.org/"
SIGNATURE = "# anchorwatch baseline, format 1\n"
BUILD = inventory()


def page(content="", theme=""):
    return f"{theme}<main>\n{content}</main>\n"


def snapshot(*records):
    text = "".join(f"{record}\n" for record in records).encode()
    return b"# anchorwatch snapshot, format 1\n%d\n" % len(text) + zlib.compress(text)


def records_of(site, *arguments):
    site.run("--write-snapshot=saved", *arguments)
    return zlib.decompress((site.top / "saved").read_bytes().split(b"\n", 2)[2]).decode()


def write_baseline(site, *lines):
    """The lines have spaces for tabs."""
    (site.top / "known").write_text(SIGNATURE + "".join(
        line.replace(" ", "\t") + "\n" for line in lines))


def read_baseline(site, name="known"):
    return (site.top / name).read_text().replace("\t", " ").splitlines()[1:]


def new_links(site, gate, old, new, *arguments):
    """The links of the site `new` that count as new after the site `old`."""
    Site(site.top / "old").write(old)
    if gate == "--baseline":
        run("old", "--offline", "--write-baseline=known", *arguments, cwd=site.top)
    report = site.write(new).check(gate, "known" if gate == "--baseline" else "old", *arguments)
    return sorted(f"{one['page']} {one['href']}" for one in report.occurrences)


# The baseline's file.

@pytest.mark.parametrize("line, words", [
    ("=======", "a merge conflict"), (">>>>>>> main", "a merge conflict"),
    ("missing-file a.html page", "expected a kind"), ("lost a.html page b.html", "unknown kind"),
    ("missing-file a.html page b.html more", "expected a kind")])
def test_a_bad_line_of_a_baseline(site, line, words):
    write_baseline(site, line)
    result = site.link().run("--baseline=known")
    assert result.returncode == 2 and f"known:2: {words}" in result.stderr


def test_a_line_of_the_theme_needs_no_href(site):
    write_baseline(site, "missing-file a.html theme")
    assert site.write({"index.html": page(theme=links("a.html"))}).run(
        "--baseline=known").returncode == 0


@pytest.mark.parametrize("option, words", [
    ("--baseline=none", "cannot read the baseline none"),
    ("--write-baseline=html/index.html/x", "cannot write the baseline")])
def test_a_baseline_that_cannot_be_opened(site, option, words):
    result = site.link().run(option)
    assert result.returncode == 2 and words in result.stderr


def test_a_new_baseline_takes_over_what_the_old_one_could_not_prove(site):
    line = "dead-url https://h.org/ page index.html"
    options = ["--baseline=known", "--write-baseline=new"]
    assert site.link("https://h.org/").run(*options).returncode == 0
    assert read_baseline(site, "new") == []
    (site.top / "new").unlink()
    write_baseline(site, "nonsense")
    assert site.run(*options).returncode == 2 and not (site.top / "new").exists()
    write_baseline(site, line)
    assert site.run(*options).returncode == 0 and read_baseline(site, "new") == [line]


def test_each_spelling_and_place_of_a_link_gets_its_line(site):
    themed, written = page(theme=links("gone.html")), page(links("gone.html"))
    site.write({"a.html": written, "b.html": themed, "c.html": written,
                "d.html": page(theme=links("./gone.html", "././gone.html"))})
    site.run("--write-baseline=known", "-j1")
    assert read_baseline(site) == [f"missing-file gone.html {place}" for place in (
        "page a.html", "page c.html", "theme ././gone.html", "theme ./gone.html",
        "theme gone.html")]


def test_a_finding_that_is_off_is_not_written_dropped_or_counted(site):
    site.write({"a.html": page(theme=links("old.html"))}).run("--write-baseline=known")
    site.write({"a.html": page(theme=links("old.html", "new.html"))})
    report = site.check("--write-baseline=known", "--severity=theme=off")
    assert read_baseline(site) == ["missing-file old.html theme old.html"]
    assert report.summary["known"] == 0


def test_odd_bytes_are_escaped(site):
    site.link("%20a%20b%7F.html", "a%FF%C3%A9.html").run("--write-baseline=known")
    assert read_baseline(site) == [r"missing-file \x20a b\x7f.html page index.html",
                                   "missing-file a\\xff\u00e9.html page index.html"]


def test_a_backslash_that_starts_no_escape_stands_for_itself(site):
    write_baseline(site, r"missing-anchor index.html#\xg1\x1g page index.html")
    assert site.link("#%5Cxg1%5Cx1g").check("--baseline=known").findings == []


# Which entries are fixed.

def sheet(href):
    return f'<link rel="stylesheet" href="{href}">'


ASSET = "missing-style-asset no.png theme no.png"
LOOP = {"b.html": stub("c.html"), "c.html": stub("b.html")}
STRAY = ('<div role="main">\n<section id="a">\n</div>\n<p><a class="reference external" '
         'href="gone.html">x</a></p>\n</section>\n</div>\n')


@pytest.mark.parametrize("line, files, arguments, is_fixed", [
    # Another broken link has the same file name.
    ("missing-file a/x.html page index.html", {"index.html": links("b/x.html")}, [], True),
    # The page is there now, whatever is known of the anchor.
    ("missing-file a.html page index.html", {"index.html": links("a.html#x"), "a.html": ""},
     [], True),
    ("missing-file a.html page index.html", {"index.html": links("a.html#x"), "a.html": ""},
     ["--ignore-anchor=x"], True),
    ("missing-file a.html page index.html", {"index.html": links("a.html#x")},
     ["--exclude-href=x"], False),
    # The link still stands, unchecked, but in another place.
    ("missing-file gone.html page index.html", {"b.html": links("gone.html")},
     ["--exclude-href=gone"], True),
    ("missing-file gone.html page index.html", {"index.html": page(theme=links("gone.html"))},
     ["--exclude-href=gone"], True),
    ("missing-file gone.html page index.html", {"index.html": STRAY},
     ["--exclude-href=gone"], False),
    ("missing-file gone.html page index.html", {"index.html": links("gone.html")},
     ["--exclude-page=index"], False),
    # Only a link into the files can lead to a loop of stubs.
    ("redirect-loop b.html page index.html", {"index.html": links("https://h.org/")}, [], True),
    ("unreadable-page b.html page index.html", {"index.html": links("c.html"), **LOOP}, [], False),
    # A style sheet that was not read may still have the fault.
    (ASSET, {"index.html": links(SITE + "s.css"), "s.css": ""}, [], True),
    (ASSET, {"index.html": sheet(SITE + "other.css"), "s.css": ""}, [], True),
    (ASSET, {"index.html": sheet(SITE + "s.css"), "s.css": ""}, [], False),
    (ASSET, {"index.html": sheet("a.css"), "a.css": f'@import "{SITE}s.css";', "s.css": ""},
     [], False),
    ("missing-file x.html theme x.html", {"index.html": sheet(SITE + "s.css"), "s.css": ""},
     [], True),
    # The place was a part of the tree, and is sound or gone.
    ("unreadable-page sub page sub", {"sub/a.html": ""}, [], True),
    ("unreadable-page sub page sub", {}, [], True),
    ("missing-file x.html page old.html", {}, [], True),
    ("missing-file x.html page old.svg", {}, [], True),
    ("missing-file x.html page _redirects", {"_redirects": ""}, ["--host=netlify"], True),
    ("broken-metadata x.html page sitemap.xml", {}, ["--site-url", SITE], True),
    # The place is a file of --links-from.
    ("missing-file x.html page urls", {}, [], False),
    ("unreadable-page a.md page a.md", {}, [], False),
])
def test_whether_an_entry_is_fixed(site, line, files, arguments, is_fixed):
    write_baseline(site, line)
    report = site.link().write({"other.htm": "", **files}).check("--baseline=known", *arguments)
    assert report.summary["fixed"] == is_fixed


def test_a_run_that_did_not_finish_fixes_nothing(site, server):
    server.default = stall
    write_baseline(site.link(server.url), "missing-file gone.html page index.html")
    assert site.online("--baseline=known", "--max-time=0.1").summary["fixed"] == 0


@pytest.mark.parametrize("line", [
    "missing-file x.html page d/e/p.html", "unresolved-xref x page big.html"])
def test_a_page_that_is_out_of_reach_fixes_nothing(site, line):
    write_baseline(site.link().write({"d/e/p.html": ""}), line)
    with open(site.path / "big.html", "wb") as file:
        file.truncate(300 << 20)
    (site.path / "d").chmod(0)
    result = subprocess.run([*without("dac_override", "dac_read_search"), PROGRAM, "html",
                             "--offline", "--baseline=known", "--format=json"],
                            cwd=site.top, capture_output=True, text=True)
    (site.path / "d").chmod(0o700)
    assert Report(result).summary["fixed"] == 0


@pytest.mark.parametrize("gate", ["--baseline", "--since"])
def test_a_line_break_in_an_id_is_kept(site, gate):
    files = {"a.html": links("#a%0Ab")}
    assert new_links(site, gate, files, files) == []


def test_a_remote_anchor_that_is_ignored_is_not_fixed(site, server):
    server.default = ids("other")
    site.link(server.url + "/a#x").online("--write-baseline=known")
    assert site.online("--baseline=known", "--ignore-anchor=x").summary["fixed"] == 0


@pytest.mark.parametrize("line, arguments, is_fixed", [
    ("bad-url x page docs/gone.md", ["--links-from=docs"], True),
    ("bad-url x page docs/gone.md", ["--links-from=."], True),
    ("bad-url x page other/gone.md", ["--links-from=docs"], False),
    ("bad-url x page ../gone.md", ["--links-from=."], False),
    ("bad-url x page /gone.md", ["--links-from=."], False),
    ("bad-url x page docs/gone", ["--links-from=docs"], False),
    ("bad-url x page docs/venv/a.md", ["--links-from=docs"], False),
    ("bad-url x page docs/a.md", ["--links-from=docs"], True),
    ("bad-url x theme docs/a.md", ["--links-from=docs"], False),
    ("bad-url x page gone.html", ["--links-from=docs"], False),
    ("unreadable-page docs/a.md page docs/a.md", ["--links-from=docs"], True),
    ("unreadable-page docs/gone.md page docs/gone.md", ["--links-from=docs"], True),
    ("missing-file x.html page docs/a.md", ["html", "--links-from=docs"], False),
    ("missing-file x.html page docs/a.md", ["html", "--links-from=docs", "--site-url", SITE], True),
    ("redirect-loop b.html page urls", ["html", "--links-from=urls", "--site-url", SITE], True),
    ("redirect-loop b.html page urls",
     ["html", "--links-from=urls", "--site-url", SITE, "--exclude-href=index"], False),
])
def test_whether_an_entry_of_a_source_is_fixed(site, line, arguments, is_fixed):
    write_baseline(site.link(), line)
    Site(site.top).write({"docs/a.md": "", "docs/venv/a.md": "", "urls": SITE + "index.html"})
    report = Report(run("--offline", "--format=json", "--baseline=known", *arguments, cwd=site.top))
    assert report.summary["fixed"] == is_fixed


def test_a_source_that_cannot_be_read_fixes_nothing(site):
    write_baseline(site.link(), "bad-url x page docs/a.md")
    with open(Site(site.top / "docs").path / "a.md", "wb") as file:
        file.truncate(300 << 20)
    assert site.check("--baseline=known", "--links-from=docs").summary["fixed"] == 0


def test_a_list_on_standard_input_vouches_only_for_its_own_urls(site, server):
    server.default = ids("x")
    write_baseline(site.link(), f"dead-url {server.url}/a page -")
    (site.top / "urls").write_text(server.url + "/a")
    options = ["--baseline=known", "--links-from=urls", "--links-from=-"]
    assert site.online(*options, input=server.url + "/b").summary["fixed"] == 0
    assert site.online(*options, input=server.url + "/a#x").summary["fixed"] == 1


@pytest.mark.parametrize("error, fixed", [("", 1), ("\t\tit is too large", 0)])
def test_an_old_page_that_was_not_read_fixes_no_removed_anchor(site, error, fixed):
    (site.top / "saved").write_bytes(snapshot("file\tindex.html\t\tpage" + error))
    write_baseline(site, "removed-anchor index.html#x page index.html")
    assert site.link().check("--against=saved", "--baseline=known").summary["fixed"] == fixed


# Which links are known.

PROBLEM = '<a href="gone.html"><span class="problematic" id="x1">*</span></a>\n'
TWO_ERRORS = markup_error(2) + markup_error(3)


@pytest.mark.parametrize("gate", ["--baseline", "--since"])
@pytest.mark.parametrize("old, new, expected", [
    (page(markup_error(1)), page(markup_error(2)), []),
    (page(theme=markup_error(1)), page(theme=markup_error(2)), []),
    (page(links("no.html")), page(markup_error(1)), ["#id1"]),
    (page(theme=links("no.html")), page(theme=markup_error(1)), ["#id1"]),
    (page(links("#lost")), page(markup_error(1)), ["#id1"]),
    (page(ids("id5", "id5") + links("#id5")), page(markup_error(1)), ["#id1"]),
    (page(markup_error(1)), page(links("#id2")), ["#id2"]),
    (page(theme=markup_error(1)), page(theme=links("#id2")), ["#id2"]),
    (page(markup_error(1)), page(PROBLEM), ["gone.html"]),
    (page(markup_error(1), links("a.html#id1")), page(TWO_ERRORS), ["#id2", "#id3"]),
    (page(theme=links("a.html#id1")), page(TWO_ERRORS), ["#id2", "#id3"]),
])
def test_only_a_markup_error_may_change_its_number(site, gate, old, new, expected):
    assert new_links(site, gate, {"a.html": old}, {"a.html": new},
                     "--severity=duplicate-id=error") == [f"a.html {href}" for href in expected]


PARTS = ids("one", "two", "three")


@pytest.mark.parametrize("old, new, is_known", [
    ("src/a.txt", "src/b_.txt", True), ("src/a/", "src/b/", True),
    ("a.txt", "b.txt.gz", False), ("a.txt.gz", "b.txt", False),
    ("a-\u00e9.txt", "b-\u00fc.txt", False), ("a.html/x", "b_.html#x", False)])
def test_the_theme_may_change_only_the_name_in_a_renamed_pages_link(site, old, new, is_known):
    assert new_links(site, "--since", {"a.html": page(PARTS, links(old))},
                     {"b_.html": page(PARTS, links(new))}) == [f"b_.html {new}"] * (not is_known)


@pytest.mark.parametrize("old, name", [
    ({"m.html": page(PARTS + links("m.txt"))}, "b.html"),
    ({"a.html": page(theme=links("m.txt")), "m.html": page(PARTS)}, "b.html"),
    ({"b.html": page(PARTS, links("txt"))}, "b.html"),
], ids=["in the content", "on another page", "not renamed"])
def test_a_link_with_the_pages_name_is_new_unless_its_theme_had_it(site, old, name):
    assert new_links(site, "--since", old, {name: page(PARTS, links("b.txt"))}) == ["b.html b.txt"]


def test_a_snapshot_may_count_more_files_than_it_lists(site):
    (site.top / "saved").write_bytes(snapshot(
        "host\tstatic", "file\ta.html\t\tpage", "fault\tmissing-file\ttheme\ta.txt\t0-4000000000",
        "fault\ta-later-kind\tpage\tx\tits own"))
    site.write({"b.html": page(theme=links("b.txt"))})
    assert site.check("--since=saved").findings == []


def test_the_themes_old_link_is_new_in_a_pages_text(site):
    assert new_links(site, "--baseline", {"a.html": page(theme=links("gone.html"))},
                     {"a.html": page(links("gone.html"))}) == ["a.html gone.html"]


def test_a_baseline_does_not_know_the_themes_href_where_its_page_was_removed(site):
    kept = {"a.html": page(theme=links("b.html")), "sub/a.html": page(theme=links("b.html"))}
    assert new_links(site, "--baseline", {**kept, "b.html": links("gone.html")}, kept) == [
        "a.html b.html"]


def test_a_new_style_sheet_does_not_take_over_the_themes_faults(site):
    old = {"index.html": sheet("a.css"), "a.css": "p { background: url(no.png) }"}
    new = {**old, "index.html": sheet("a.css") + sheet("b.css"), "b.css": old["a.css"]}
    assert new_links(site, "--since", old, new) == ["b.css no.png"]


def test_a_new_page_has_the_themes_link_to_a_renamed_page(site):
    assert new_links(
        site, "--since", {"a.html": page(PARTS, links("a.html#no"))},
        {"b.html": page(PARTS), "new.html": page(ids("new"), links("b.html#no"))}) == []


def test_a_renamed_target_may_have_a_number_sign_in_its_path(site):
    assert new_links(site, "--since", {"c#/a.html": PARTS, "index.html": links("c%23/a.html#no")},
                     {"c#/b.html": PARTS, "index.html": links("c%23/b.html#no")}) == []


def in_build(folder, files):
    return {f"{folder}/{name}": text for name, text in {**files, "objects.inv": BUILD}.items()}


@pytest.mark.parametrize("gate", ["--baseline", "--since"])
def test_a_new_version_keeps_the_faults_of_its_stubs_sheets_and_diagrams(site, gate):
    files = {"index.html": links("c.html") + sheet("s.css") + '<object data="g.svg"></object>',
             "s.css": "p { background: url(no.png) }", "g.svg": diagram("no.html"), **LOOP}
    old = in_build("dev", files)
    edited = {**files, "g.svg": diagram("no.html").replace("node1", "x").replace("graph0", "y")}
    assert new_links(site, gate, old, {**old, **in_build("2.0", edited)}) == []


def test_a_renamed_page_may_link_to_the_new_version(site):
    dev, release = (in_build(each, {"a.html": ids("a", "b")}) for each in ("dev", "2.0"))
    assert new_links(site, "--since", {**dev, "index.html": PARTS + links("dev/a.html#no")},
                     {**dev, **release, "home.html": PARTS + links("2.0/a.html#no")}) == []


# Which old pages a new one continues.

GONE = links("gone.html")
MANY = ids(*"abcdefghij")


@pytest.mark.parametrize("old, new, is_known", [
    (ids("a", "b") + GONE, MANY + GONE, True), (MANY + GONE, ids("a", "b") + GONE, True),
    (MANY + GONE, ids("a", *"klmnopqrs") + GONE, False)], ids=["grown", "cut", "little in common"])
def test_a_renamed_page_shares_half_of_the_smaller_ones_terms(site, old, new, is_known):
    assert (new_links(site, "--since", {"a.html": old}, {"b.html": new}) == []) == is_known


def test_a_stub_may_stay_where_a_renamed_page_was(site):
    assert new_links(site, "--since", {"a.html": PARTS + GONE},
                     {"a.html": stub("b.html"), "b.html": PARTS + GONE}) == []


def test_a_page_may_be_made_of_two(site):
    first, second = MANY + GONE, PARTS + links("lost.html")
    assert new_links(site, "--since", {"a.html": first, "b.html": second},
                     {"c.html": first + second}) == []


def test_a_renamed_page_is_found_beside_its_twin(site):
    twins = {"a.html": PARTS + GONE, "c.html": PARTS + GONE}
    assert new_links(site, "--since", {**twins, "b.html": PARTS + GONE},
                     {**twins, "new.html": PARTS + GONE}) == []


def test_a_renamed_page_is_found_though_many_have_each_of_its_terms(site):
    others = {f"p{n}.html": PARTS + GONE + ids(f"own{n}") for n in range(40)}
    assert new_links(site, "--since", {**others, "z.html": PARTS + GONE},
                     {**others, "new.html": PARTS + GONE}) == []


def test_a_rare_term_counts_for_more_than_common_ones(site):
    others = {f"p{n}.html": PARTS for n in range(5)}
    assert new_links(site, "--since", {**others, "z.html": ids("rare") + GONE},
                     {"new.html": PARTS + ids("rare") + GONE}) == []


def test_a_page_continues_the_first_four_of_equal_pages(site):
    old = {f"p{n}.html": page(PARTS, links(f"no{n}.html")) for n in range(5)}
    new = {"new.html": page(PARTS, links(*(f"no{n}.html" for n in range(5))))}
    assert new_links(site, "--since", old, new) == ["new.html no4.html"]


@pytest.mark.parametrize("old, build, new, is_known", [
    ("dev/sub/a.html", "2.0", "sub/a.html", True), ("sub/a.html", "2.0", "sub/a.html", True),
    ("dev/sub/a.html", "2.0", "top/a.html", False), ("dev/sub/a.html", ".", "sub/a.html", False),
    ("dev/hubsub/a.html", "2.0", "sub/a.html", False)])
def test_a_baselines_lost_page_is_continued_only_by_its_path_in_a_new_build(
        site, old, build, new, is_known):
    write_baseline(site, f"missing-anchor {old}#no page {old}")
    report = site.write(in_build(build, {new: links("#no")})).check("--baseline=known")
    assert report.code == (not is_known)


def test_a_baseline_knows_an_exact_copy_of_a_page(site):
    old = {"a/use.html": PARTS + links("#no")}
    assert new_links(site, "--baseline", old, {**old, "b/use.html": old["a/use.html"]}) == []


def test_a_page_may_be_copied_to_a_version_that_was_there(site):
    files = {"a.html": PARTS + GONE}
    old = {**in_build("dev", files), **in_build("2.0", {"index.html": ""})}
    assert new_links(site, "--since", old, {**old, **in_build("2.0", files)}) == []


# Which external links --since fetches.

def preview(url):
    return f'<meta property="og:image" content="{url}">'


def test_a_new_preview_image_is_fetched(site, server):
    Site(site.top / "old").link()
    site.write({"index.html": preview(server.url + "/a.png")})
    assert site.online("--since=old").kinds == ["broken-metadata"]


def test_a_listed_url_that_was_only_a_preview_image_is_fetched(site, server):
    Site(site.top / "old").write({"index.html": preview(server.url + "/a.png")})
    report = site.link().online("--since=old", "--links-from=-", input=server.url + "/a.png")
    assert report.kinds == ["dead-url"]


def test_an_excluded_new_link_does_not_have_an_old_one_fetched(site, server):
    Site(site.top / "old").link(server.url + "/dead")
    site.link(server.url + "/dead").write({"new.html": links(server.url + "/./dead")})
    site.online("--since=old", r"--exclude-href=/\./", "--write-baseline=known")
    assert server.requests == []


# What --against counts as lost.

def test_what_a_stub_loses(site, server):
    server.routes = {"/far": ids("kept")}
    Site(site.top / "old").write({"far.html": ids("kept", "lost"), "near.html": ids("dropped"),
                                  "b.html": ids("looped")})
    site.write({"far.html": stub(server.url + "/far", True), "near.html": stub("a.html"),
                "a.html": ids("dropped"), **LOOP})
    report = site.online("--against=old")
    assert report.pairs == {("removed-anchor", "far.html#lost"), ("redirect-loop", "b.html"),
                            ("removed-anchor", "near.html#dropped")}
    loop, = (each for each in report.findings if each["kind"] == "redirect-loop")
    assert loop["occurrences"] == site.check().findings[0]["occurrences"]


def test_another_fault_at_an_old_address_is_no_loss(site):
    Site(site.top / "old").write({"a.html": ids("twice")})
    site.write({"a.html": ids("twice", "twice")})
    assert site.check("--against=old", "--severity=duplicate-id=error").findings == []


def test_what_a_snapshot_does_not_publish(site):
    (site.top / "saved").write_bytes(snapshot(
        "file\ta\\x00.html\t\tpage", "file\t/a.html\t\tpage", "file\ts.css",
        "file\tindex.html\t\tpage", "id\t\t1", "id\ttwice\t2", "id\ttwice\t3"))
    report = site.link().check("--against=saved")
    assert [(one["href"], one["line"]) for one in report.occurrences] == [("index.html#twice", 2)]


# Severities.

@pytest.mark.parametrize("arguments, expected", [
    (["--severity=missing-style-asset=off", "--severity=theme=error"], ["error"]),
    (["--severity=theme=off"], ["error"]), (["--severity=theme=off", "--frozen=1.0"], ["warning"]),
    (["--severity=theme=off", "--severity=missing-file=warning"], ["warning"]),
    (["--severity=theme=error", "--severity=missing-file=off",
      "--severity=missing-style-asset=off"], [])])
def test_a_finding_has_the_highest_level_of_its_places(site, arguments, expected):
    site.write(in_build("1.0", {"a.html": page(GONE), "b.html": page(theme=GONE),
                                "c.html": page(theme=GONE)}))
    assert [each["severity"] for each in site.check(*arguments).findings] == expected


def test_a_level_that_is_off_stays_off_in_a_frozen_build(site):
    site.write(in_build("1.0", {"a.html": page(theme=GONE)}))
    assert site.check("--severity=theme=off", "--frozen=1.0").findings == []


def test_a_link_in_a_listed_source_is_an_error(site):
    Site(site.top).write({"a.md": f"[x]({SITE}gone.html)\n"})
    assert site.link().check("--links-from=a.md", "--site-url", SITE).code == 1


def test_grace_lowers_only_an_error_on_the_web(site, server):
    site.link().online("--cache=cache")  # a new cache gives no grace
    server.default = reply(404)
    site.write({"a.html": page(GONE + links(server.url + "/a"), links(server.url + "/b"))})
    report = site.online("--cache=cache", "--grace=7d", "--severity=theme=off")
    assert [(each["kind"], each["severity"]) for each in report.findings] == [
        ("missing-file", "error"), ("dead-url", "warning")]


# The snapshot's file.

def test_the_records_of_a_snapshot(site):
    theme = ids("bar", "listed") + links("side.html", "https://h.org/")
    spans = "".join(f'<span id="{id}"></span>\n' for id in (
        "0123-456789-x", "facade-decade", "a1b2c3d4e5zzzz", "long-name-with-1", "12345z67890",
        "pair", "f"))
    site.write({
        "a.html": page(spans + '<svg><g id="node"></g></svg>\n' + ids("a") + GONE, theme),
        "b.html": page('<span id="pair"></span>\n' + GONE, theme),
        "c.html": preview("https://h.org/c.png") + sheet("s.css") + page(theme=links("side.html")),
        "s.css": "p { background: url(no.png) }", "sub/d.html": links("../gone.html"),
        "_modules/m.html": ids("m"), "big.html": "",
        "objects.inv": inventory("f py:function 1 a.html#$ -",
                                 "label std:label -1 a.html#listed -")})
    with open(site.path / "big.html", "wb") as file:
        file.truncate(300 << 20)
    assert re.sub("terms.*\n", "", records_of(site, "--site-url", SITE)) == """\
host\tstatic\t\tunresolved-xref
file\t_modules/m.html\t\tpage
file\ta.html\t\tpage
id\tlisted\t2\t\tstd:label\tlabel
id\tfacade-decade\t7
id\tlong-name-with-1\t9
id\t12345z67890\t10
id\tpair\t11
id\tf\t12\t\tpy:function
id\ta\t14\tsection
file\tb.html\t\tpage
id\tpair\t6
file\tbig.html\t\tpage\t\tlarger than the limit of 256 MiB
file\tc.html\t\tpage
file\ts.css
file\tsub/d.html\t\tpage
web\thttps://h.org/\t\t1-2
web\thttps://h.org/c.png
fault\tunreadable-page\tpage\tbig.html\t3
fault\tmissing-file\tpage\tgone.html\t1-2,6
fault\tmissing-style-asset\ttheme\tno.png\t5
fault\tmissing-style-asset\thref\tno.png
fault\tmissing-file\ttheme\tside.html\t1-2,4
fault\tmissing-file\thref\tside.html
"""


def test_each_builds_inventory_and_each_href_is_recorded_once(site):
    files = {"a.html": page(theme=ids("f") + links("/no", "/no")),
             "b.html": page(theme=links("/no")),
             "objects.inv": inventory("f py:function 1 a.html#$ -")}
    site.write({f"{folder}/{name}": files[name] for folder in ("1", "2") for name in files})
    records = records_of(site)
    assert (records.count("py:function"), records.count("\thref\t")) == (2, 1)


def test_terms_ignore_repeats_and_depth(site):
    site.write({"x/a.html": ids("a") + links("../gone.html", "../../gone.html", "gone.html")})
    assert "terms\ta98c6e5bdf4db9ff\n" in records_of(site)


@pytest.mark.parametrize("old, new, is_known", [("a", "a", True), ("a", "b", False)])
def test_faults_under_a_hosts_rules_hold_only_for_the_same_path(site, old, new, is_known):
    site.link("gone.html").write({"_redirects": "/x /y"})
    site.run("--host=netlify", "--write-snapshot=saved", f"--site-url={SITE}{old}/")
    report = site.check("--host=netlify", "--since=saved", f"--site-url={SITE}{new}/")
    assert ("missing-file" in report.kinds) != is_known


def test_a_fault_of_the_tree_itself_does_not_depend_on_a_map(site):
    Site(site.top / "api").link()
    site.link("gone.html", "http://[bad").write({"objects.inv": inventory(
        "f py:function 1 index.html#$ -")})
    site.run("--write-snapshot=saved", "--map=https://h.org/=api")
    assert site.check("--since=saved").findings == []


FILE = "file\ta.html\t\tpage"


@pytest.mark.parametrize("option, records", [
    ("--since", ["file"]), ("--since", ["file\ta.html\tdev/"]), ("--since", ["terms\t00000000"]),
    ("--against", ["id\ta\t1"]), ("--against", [FILE, "id\ta\tone"]),
    ("--since", [FILE, "fault\tmissing-file\tnowhere\ta\t0"]),
    *(("--since", [FILE, "web\thttps://h.org/\t" + pages])
      for pages in ("x-1", "0-x", "2-1", "1,1", "0\t-"))])
def test_a_damaged_record(site, option, records):
    (site.top / "saved").write_bytes(snapshot(*records, FILE))
    result = site.link().run(option, "saved")
    assert result.returncode == 2 and f"record {len(records)} is damaged" in result.stderr


def test_the_password_in_an_old_snapshots_stub_is_not_used(site, server):
    server.default = ""
    url = server.url.replace("//", "//me:pa55word@")
    (site.top / "saved").write_bytes(snapshot(f"{FILE}\t{url}/a.html"))
    assert site.link().online("--against=saved").suggestions() == {"a.html": None}


def test_a_record_that_the_option_does_not_need_is_not_read(site):
    (site.top / "saved").write_bytes(snapshot("file\tindex.html\t\tpage", "id\ta\tone"))
    assert site.link().run("--since=saved").returncode == 0


@pytest.mark.parametrize("option, data, words", [
    ("--since", b"text", "is not a snapshot"), ("--against", b"text", "is not a Sphinx inventory"),
    ("--since", snapshot(FILE).replace(b"format 1", b"format x"), "damaged or cut short"),
    ("--since", snapshot(FILE).replace(b"\n18\n", b"\n19\n"), "damaged or cut short")],
    ids=["since", "against", "format", "size"])
def test_why_a_file_is_no_snapshot(site, option, data, words):
    (site.top / "saved").write_bytes(data)
    assert words in site.link().run(option, "saved").stderr
