"""A fact about a link is the same for the report, the gates and --fix, whatever else is asked."""

import resource
import zlib

import pytest

from support import growth
from support.growth import SITE
from support.program import SANITIZED, Site, ids, inventory, links

GATES = ["--baseline", "--since"]


def page(content="", theme=""):
    return f"<nav>\n{theme}</nav>\n<main>\n{content}</main>\n"


def reference(href):
    """An author's link, as Docutils writes it."""
    return f'<p><a class="reference external" href="{href}">x</a></p>\n'


def accept(site, gate, *arguments):
    """Makes the site's faults known, and gives the option that says so."""
    writer = {"--baseline": "--write-baseline", "--since": "--write-snapshot"}[gate]
    assert site.run(f"{writer}=known", *arguments).returncode != 2
    return f"{gate}=known"


def places(report):
    return [(each["severity"], one["page"], one["href"])
            for each in report.findings for one in each["occurrences"]]


# A known link does not lend its severity to a new link with the same target.

@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("level, expected", [
    ("off", []), ("warning", [("warning", "b.html", "gone.html")])])
def test_a_new_link_of_the_theme_has_the_themes_severity(site, gate, level, expected):
    option = f"--severity=theme={level}"
    site.write({"a.html": page(reference("gone.html")), "b.html": page()})
    known = accept(site, gate, option)
    report = site.write({"b.html": page(theme=links("gone.html"))}).check(known, option)
    assert (report.code, places(report)) == (0, expected)


@pytest.mark.parametrize("gate", GATES)
def test_a_new_link_in_a_frozen_build_is_a_warning(site, gate):
    site.write({"1.0/objects.inv": inventory(), "1.0/b.html": page(),
                "2.0/objects.inv": inventory(), "2.0/a.html": page(reference("../gone.html"))})
    known = accept(site, gate, "--frozen=^1")
    report = site.write({"1.0/b.html": page(reference("../gone.html"))}).check(known, "--frozen=^1")
    assert (report.code, places(report)) == (0, [("warning", "1.0/b.html", "../gone.html")])


@pytest.mark.parametrize("gate", GATES)
def test_a_new_link_in_code_is_a_warning(site, gate):
    options = ["--site-url", SITE, "--links-from=repo"]
    repository = Site(site.top / "repo").write({"a.py": "pass\n"})
    known = accept(site.write({"a.html": page(reference("gone.html"))}), gate, *options)
    repository.write({"a.py": f'raise Error("See {SITE}gone.html")\n'})
    report = site.check(known, *options)
    assert (report.code, places(report)) == (0, [("warning", "repo/a.py", SITE + "gone.html")])


# The gates and the report agree on whose link it is.

def pydata_page(name, content=""):
    return (f'<main id="main-content">\n<div class="header-article">\n{links("launch.html")}'
            "</div>\n"
            f'<article class="bd-article">\n{ids(name)}{content}</article>\n</main>\n')


def stray_page(name, content=""):
    """A document's own </div> closes the theme's element for the content."""
    return (f'<div role="main">\n<section id="{name}">\n</div>\n{content}</section>\n</div>\n'
            f'<footer>\n{links("imprint.html")}</footer>\n')


PYDATA = {"a.html": pydata_page("a"), "b.html": pydata_page("b", reference("gone.html"))}
STRAY = {"a.html": stray_page("a", reference("gone.html")), "b.html": stray_page("b")}


@pytest.mark.parametrize("gate", GATES)
def test_a_new_page_may_have_the_dead_button_of_the_pydata_theme(site, gate):
    known = accept(site.write(PYDATA), gate)
    site.write({"new.html": pydata_page("new")})
    assert {one.get("maker") for one in site.check().occurrences
            if one["href"] == "launch.html"} == {"theme"}
    report = site.check(known)
    assert (report.code, places(report)) == (0, [])
    site.write({"new.html": pydata_page("new", reference("launch.html"))})
    assert places(site.check(known)) == [("error", "new.html", "launch.html")]


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("href", ["gone.html", "imprint.html"], ids=["an author's", "the theme's"])
def test_a_new_pages_link_behind_a_stray_end_tag_is_new(site, gate, href):
    known = accept(site.write(STRAY), gate)
    assert site.write({"new.html": stray_page("new")}).check(known).findings == []
    report = site.write({"new.html": stray_page("new", reference(href))}).check(known)
    assert (report.code, places(report)) == (1, [("error", "new.html", href)])
    assert "maker" not in report.occurrences[0]


def baseline(*lines):
    return "".join(f"{line}\n" for line in ("# anchorwatch baseline, format 1", *lines)).encode()


def snapshot(*records):
    text = "".join(f"{record}\n" for record in records).encode()
    return b"# anchorwatch snapshot, format 1\n%d\n" % len(text) + zlib.compress(text)


# What commit 2a91d74 wrote for these pages. It took all of <main> for the author's, and all that
# follows a stray </div> for the theme's.
@pytest.mark.parametrize("files, gate, stored", [
    (PYDATA, "--baseline", baseline(
        "missing-file\tgone.html\tpage\tb.html",
        "missing-file\tlaunch.html\tpage\ta.html",
        "missing-file\tlaunch.html\tpage\tb.html")),
    (PYDATA, "--since", snapshot(
        "host\tstatic",
        "file\ta.html\t\tpage",
        "terms\t1c32e42a29e05ab9a98c6e5b",
        "id\ta\t6\tsection",
        "file\tb.html\t\tpage",
        "terms\t1af39f9b1c32e42a29e05ab9df4db9ff",
        "id\tb\t6\tsection",
        "fault\tmissing-file\tpage\tgone.html\t1",
        "fault\tmissing-file\tpage\tlaunch.html\t0-1")),
    (STRAY, "--baseline", baseline(
        "missing-file\tgone.html\ttheme\tgone.html",
        "missing-file\timprint.html\ttheme\timprint.html")),
    (STRAY, "--since", snapshot(
        "host\tstatic",
        "file\ta.html\t\tpage",
        "terms\ta98c6e5b",
        "id\ta\t2\tsection",
        "file\tb.html\t\tpage",
        "terms\t1af39f9b",
        "id\tb\t2\tsection",
        "fault\tmissing-file\ttheme\tgone.html\t0",
        "fault\tmissing-file\thref\tgone.html",
        "fault\tmissing-file\ttheme\timprint.html\t0-1",
        "fault\tmissing-file\thref\timprint.html")),
], ids=["pydata baseline", "pydata snapshot", "stray baseline", "stray snapshot"])
def test_what_a_release_stored_lets_the_unchanged_site_pass(site, files, gate, stored):
    (site.top / "known").write_bytes(stored)
    assert len(site.write(files).check().findings) == 2
    report = site.check(f"{gate}=known", "--strict")
    assert (report.code, report.findings) == (0, [])
    assert (report.summary["known"], report.summary["fixed"]) == (2, 0)


# What --fix edits does not depend on which findings are listed.

@pytest.mark.parametrize("level", ["warning", "off"])
def test_a_link_that_the_inventory_bears_out_is_left(site, level):
    text = "See `x <guide.html#my_setup>`__.\n"
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": text})
    site.write({"index.html": page(reference("guide.html#my_setup")),
                "guide.html": page(ids("my-setup")),
                "objects.inv": inventory("my_setup std:label -1 guide.html#$ Setup")})
    report = site.check("--source-dir=docs", "--fix", f"--severity=stale-inventory={level}")
    assert ("missing-anchor", "guide.html#my_setup") in report.pairs
    assert (source.path / "index.rst").read_text() == text
    assert not any(one.get("suggestion", {}).get("certain") for one in report.occurrences)


@pytest.mark.parametrize("gate", GATES)
def test_an_include_is_edited_though_one_of_its_broken_links_is_known(site, gate):
    include = ".. include:: part.inc\n"
    source = Site(site.top / "docs").write({
        "conf.py": "", "a.rst": include, "b.rst": include, "part.inc": "`x <Guide.html>`__\n"})
    site.write({"a.html": page(reference("Guide.html")), "b.html": page(), "guide.html": ""})
    known = accept(site, gate)
    site.write({"b.html": page(reference("Guide.html"))})
    report = site.check(known, "--source-dir=docs", "--fix")
    assert places(report) == [("error", "b.html", "Guide.html")]
    assert "not edited" not in report.stderr
    assert (source.path / "part.inc").read_text() == "`x <guide.html>`__\n"


# Versions have one order.

@pytest.mark.parametrize("newest_first", [
    ["v2.1", "v2.1rc1", "v2.0", "1.9"], ["v2.0", "1.9"], ["2.0", "v1.9"], ["v2.1", "v2.1rc1"]],
    ids=" ".join)
def test_versions_go_by_number_and_a_candidate_precedes_its_release(site, newest_first):
    for name in newest_first:
        site.write({f"{name}/objects.inv": inventory(), f"{name}/a.html": page(links("gone.html"))})
    report = site.check()
    assert [each["folder"] for each in report.data["versions"]] == newest_first
    assert [each["versions"] for each in report.data["causes"]] == [newest_first]
    text = site.run().stdout
    assert f"html/{newest_first[0]}/a.html" in text and "v2.0 to 1.9" not in text


# Large projects. How long they take is for bench/growth.py to say.

def data_limit(megabytes):
    """A sanitizer needs far more."""
    limit = (megabytes << 20,) * 2
    return {} if SANITIZED else {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, limit)}


@pytest.mark.parametrize("write, file, first_line", [
    (growth.shared_include, "links.inc", 1), (growth.shared_epilog, "conf.py", 2)],
    ids=["include", "rst_epilog"])
def test_many_pages_share_many_fixable_targets(site, write, file, first_line):
    count = 1200
    report = site.check(*write(site.top, count), "--jobs=2", **data_limit(150))
    assert report.code == 1
    assert {one["page"]: (one["source"], one["suggestion"]["href"], one["suggestion"]["certain"])
            for one in report.occurrences} == {
        f"p{n}.html": ({"file": file, "line": first_line + n}, f"{SITE}p{n}.html", True)
        for n in range(count)}


def test_a_renamed_folder_keeps_the_themes_faults_and_hides_no_new_one(site):
    count = 1000
    options = growth.renamed_folder(site.top, count)
    file = site.path / "new/p7.html"
    file.write_text(links("../_sources/new/lost.rst.txt") + file.read_text())
    report = site.check(*options)
    assert places(report) == [("error", "new/p7.html", "../_sources/new/lost.rst.txt")]
    assert report.summary["known"] == count
