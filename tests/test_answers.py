"""Sites with known answers: the small ones in cases/, and real ones where CORPUS names them."""

import os
import re
import shutil
import subprocess
import zlib
from pathlib import Path
from urllib.parse import quote

import pytest

from support.program import TESTS, check, ids, links, probe, run

CASES = sorted((TESTS / "cases").iterdir())
CORPUS = Path(os.environ.get("CORPUS", "/nonexistent"))
TREES = sorted(file.stem for file in CORPUS.glob("*.tsv"))
needs_corpus = pytest.mark.skipif(not TREES, reason="CORPUS names no folder of real sites")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    expected = sorted((case / "expected.tsv").read_text("utf-8").splitlines())
    report = check(case / "site")
    assert (report.answer_lines(), report.code) == (expected, 1)
    # These two are where libxml2 before 2.14, left to itself, reads unlike a browser.
    if probe([["html5"]]) == [True] or case.name not in ("comments", "odd-attributes"):
        assert check(case / "site", "--whole-pages").answer_lines() == expected


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")

    def unpack(name):
        if not (folder / name).exists():
            subprocess.run(["tar", "--zstd", "-xf", CORPUS / f"{name}.tar.zst", "-C", folder],
                           check=True)
        return folder / name

    yield unpack
    shutil.rmtree(folder)


def objects(folder):
    text = zlib.decompress((folder / "objects.inv").read_bytes().split(b"\n", 4)[4]).decode()
    for name, role, place in re.findall(r"^(.+?) (\S+:\S+) -?\d+ (\S*) ", text, re.M):
        yield name, role, re.sub(r"\$$", lambda _: name, place)


@needs_corpus
@pytest.mark.parametrize("name", TREES)
def test_real_site(tree, name):
    expected = sorted((CORPUS / f"{name}.tsv").read_text("utf-8").splitlines())
    report = check(tree(name), "--jobs", 1)
    assert report.answer_lines() == expected
    for jobs in (2, 8):
        assert check(tree(name), "--jobs", jobs).text == report.text
    assert check(tree(name), "--whole-pages", timeout=900).pairs == report.pairs
    assert check(tree(name), "--exclude", "^never$").text == report.text


def assert_the_shortcut_changes_nothing(folder, copy):
    """The shortcut for plain links serves only pages without <base>. So each page of the copy gets
    a <base> that names the page itself, and means nothing. Returns the findings."""
    def add_base(source, destination):
        data = Path(source).read_bytes()
        if source.endswith(".html") and not re.match(b"\xff\xfe|\xfe\xff|version ", data):
            start = re.match(b"(\xef\xbb\xbf)?", data).end()
            base = f'<base href="{quote(os.path.basename(source))}">' * (b"<base" not in data)
            data = data[:start] + base.encode() + data[start:]
        Path(destination).write_bytes(data)

    def findings(tree):
        return {(each["kind"], each["target"], one["page"], one["line"], one["href"])
                for each in check(tree, "--severity=duplicate-id=warning").findings
                for one in each["occurrences"]}

    shutil.copytree(folder, copy, symlinks=True, copy_function=add_base)
    found = findings(folder)
    assert found == findings(copy)
    return found


def test_the_shortcut_on_links_that_only_look_plain(site):
    """Each of these names a file or an id that is there, letter for letter, and is not good."""
    files = ["a%41.html", "a?b.html", "a\\b.html", "a\tb.html", " a.html", "\1a.html",
             "file:a.html"]
    fragments = ["a:~:b", "a\tb", "a ", "twice"]
    hrefs = [*files, "page.html/", "lfs.html", *[f"page.html#{each}" for each in fragments]]
    site.write({**dict.fromkeys(files, ""), "page.html": ids(*fragments, "twice"),
                "lfs.html": "version https://git-lfs.github.com/spec/v1\n"
                            f"oid sha256:{'0' * 64}\nsize 1\n",
                "index.html": links(*hrefs)})
    found = assert_the_shortcut_changes_nothing(site.path, site.top / "copy")
    assert {line for *_, page, line, _ in found if page == "index.html"} == set(
        range(1, len(hrefs) + 1))


@needs_corpus
@pytest.mark.parametrize("name", [name for name in TREES if "theme2" not in name])  # 796 MB
def test_the_shortcut_on_a_real_site(tree, tmp_path, name):
    assert assert_the_shortcut_changes_nothing(tree(name), tmp_path / "copy")
    shutil.rmtree(tmp_path / "copy")


@needs_corpus
def test_cpp_ids_match_a_real_inventory(tree):
    def bare(name):
        name, word, operator = name.partition("operator")
        while re.search("<[^<>]*>", name):
            name = re.sub("<[^<>]*>", "", name)
        return name + word + operator

    rows = [(bare(name), place.split("#")[1]) for name, role, place in objects(tree("flamegpu2"))
            if role.startswith("cpp:") and not role.endswith("Param")]
    decoded = probe([["symbol", id] for _, id in rows])
    right = sum(name == answer for (name, _), answer in zip(rows, decoded))
    print(right, "of", len(rows))
    assert right >= 0.98 * len(rows) > 4000


@needs_corpus
def test_most_real_broken_anchors_get_the_right_suggestion_and_none_a_wrong_one(tree):
    """Exhale's trees link to a label's id in the wrong form. The inventory says where each is."""
    def letters(text):
        return re.sub("[^a-z0-9]", "", text.lower())

    labels = {letters(name): place for name, role, place in objects(tree("flamegpu2"))
              if role == "std:label"}
    anchors = [each for each in check(tree("flamegpu2")).findings
               if each["kind"] == "missing-anchor"]
    suggested = {each["target"]: one["suggestion"]["target"]
                 for each in anchors for one in each["occurrences"] if "suggestion" in one}
    assert suggested == {target: labels.get(letters(target.split("#")[1])) for target in suggested}
    assert len(suggested) >= 0.9 * len(anchors) > 0


@needs_corpus
def test_every_object_that_moved_between_real_builds_is_found(tree):
    def has_id(page, id):
        return page.exists() and f'id="{id}"' in page.read_text()

    old, new = tree("pytorch-1.5"), tree("pytorch-master-2020-05")
    now = {(name, role): place for name, role, place in objects(new)}
    moved = {place: now[name, role] for name, role, place in objects(old)
             if "#" in place and now.get((name, role), place) != place and role.startswith("py:")}
    found = check(new, "--against", old).suggestions()
    assert len(moved) > 500
    for place, expected in moved.items():
        page, id = place.split("#")
        if has_id(old / page, id) and not has_id(new / page, id):
            assert found[place] == (expected, True)


@needs_corpus
def test_a_real_site_goes_green_with_a_baseline(tree, tmp_path):
    folder, baseline = tree("flamegpu2"), tmp_path / "baseline"
    assert run(folder, "--offline", "--write-baseline", baseline).returncode == 0
    assert check(folder, "--baseline", baseline).code == 0
    (folder / "new.html").write_text('<a href="index.html#nowhere">')
    report = check(folder, "--baseline", baseline)
    (folder / "new.html").unlink()
    assert (report.code, report.pairs) == (1, {("missing-anchor", "index.html#nowhere")})
