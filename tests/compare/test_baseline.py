"""--baseline and --write-baseline."""

import shutil

import pytest

from support.generated import markup_error
from support.program import inventory, links

THEME = links("footer.html", "/root.html")
SAVED = """\
# anchorwatch baseline, format 1
missing-anchor\ta.html#tab\\x09\\x5c\\xff\\x20\tpage\ta.html
missing-file\tfooter.html\ttheme\tfooter.html
missing-file\told.html\tpage\ta.html
outside-tree\t/root.html\ttheme\t/root.html
"""


def page(*hrefs):
    return f"{THEME}<main>{links(*hrefs)}</main>"


@pytest.fixture
def known(site):
    """Format 1, as the first release writes it. Later releases must still open it."""
    (site.top / "known").write_text(SAVED)
    return site.write({"a.html": page("old.html", "old.html#x", "#tab%09%5C%FF%20")})


def test_it_is_written_sorted_and_passes(known):
    assert known.run("--write-baseline", "new").returncode == 0
    assert (known.top / "new").read_text() == SAVED
    report = known.check("--baseline", "new", "--strict")
    assert (report.code, report.findings, report.summary["known"]) == (0, [], 4)


@pytest.mark.parametrize("files, new", [
    ({"a.html": "\n\n" + page("old.html")}, []),
    ({"deep/new.html": page()}, []),
    ({"b.html": links("./footer.html") + "<main></main>"}, []),
    ({"a.html": page("old.html", "new.html")}, [("a.html", "new.html")]),
    ({"b.html": page("old.html")}, [("b.html", "old.html")]),
    ({"b.html": page("footer.html")}, [("b.html", "footer.html")]),
    ({"b.html": links("old.html")}, [("b.html", "old.html")]),
])
def test_what_counts_as_new(known, files, new):
    report = known.write(files).check("--baseline", "known")
    assert [(one["page"], one["href"]) for one in report.occurrences] == new
    assert report.code == len(new)


def test_fixed_entries_are_pointed_out(known):
    known.write({"old.html": '<p id="x">'})
    assert known.check("--baseline", "known").data["fixed"] == [
        {"kind": "missing-file", "target": "old.html", "page": "a.html"}]
    assert "fixed: 1 line" in known.run("--baseline", "known").stdout


def test_what_was_not_checked_is_neither_fixed_nor_dropped(known):
    line = "dead-url\thttps://h.example/\tpage\ta.html\n"
    (known.top / "known").write_text(SAVED + line)
    assert known.check("--baseline", "known").summary["fixed"] == 0
    known.run("--write-baseline", "known")
    assert line in (known.top / "known").read_text()


@pytest.mark.parametrize("data", [
    SAVED.replace("\n", "\r\n").encode("utf-8-sig"), SAVED.encode("utf-16"),
    SAVED.replace("\n", "  \n\n# why\n").encode(), SAVED.rstrip().encode()])
def test_as_people_save_it(known, data):
    (known.top / "known").write_bytes(data)
    assert known.check("--baseline", "known").summary["known"] == 4


@pytest.mark.parametrize("text, words", [
    ("my notes", "known:1: not a baseline"), (SAVED.replace("format 1", "format 2"), "later"),
    (SAVED + "<<<<<<< HEAD\n", "known:6: a merge conflict"), (SAVED.replace("\t", "  "), "tabs")])
def test_a_file_that_cannot_be_read_is_refused_and_kept(known, text, words):
    (known.top / "known").write_text(text)
    for option in ("--baseline", "--write-baseline"):
        result = known.run(option, "known")
        assert result.returncode == 2 and words in result.stderr
    assert (known.top / "known").read_text() == text


def test_a_markup_error_stays_known_under_another_number(site):
    site.write({"a.html": markup_error(1)}).run("--write-baseline=known")
    report = site.write({"a.html": markup_error(2)}).check("--baseline=known")
    assert (report.code, report.summary["known"], report.summary["fixed"]) == (0, 1, 0)
    report = site.write({"a.html": markup_error(1) + markup_error(3)}).check("--baseline=known")
    assert report.pairs == {("missing-anchor", "a.html#id3")}


VERSION = {"dev/a.html": page("old.html", "#lost", "sub/b.html#no") + markup_error(1),
           "dev/sub/b.html": page("../a.html#no", "../a.html"),
           "dev/objects.inv": inventory("x std:label -1 a.html#x -")}


@pytest.mark.parametrize("release", [shutil.copytree, shutil.move])
def test_a_versions_folder_keeps_its_entries_under_another_name(site, release):
    site.write(VERSION).run("--write-baseline=known")
    release(site.path / "dev", site.path / "2.0")
    report = site.check("--baseline=known", "--strict")
    assert (report.code, report.findings, report.summary["fixed"]) == (0, [], 0)
    site.write({"2.0/sub/b.html": page("../a.html#no", "../a.html", "typo.html")})
    assert site.check("--baseline=known").pairs == {("missing-file", "2.0/sub/typo.html")}


def test_one_version_does_not_excuse_another_that_the_baseline_knows(site):
    site.write(VERSION)
    shutil.copytree(site.path / "dev", site.path / "2.0")
    site.write({"2.0/sub/b.html": page()}).run("--write-baseline=known")
    site.write({"2.0/sub/b.html": VERSION["dev/sub/b.html"]})
    assert [one["page"] for one in site.check("--baseline=known").occurrences] == ["2.0/sub/b.html"]
