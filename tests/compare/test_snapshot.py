"""--write-snapshot, and a snapshot in place of the earlier build."""

import os
import random
import re
import shutil
import zlib

import pytest

from support.program import TESTS, Site, check, ids, inventory, links, run, sphinx_build, stub
from support.server import reply

SIGNATURE = b"# anchorwatch snapshot, format 1\n"
OLD = {"index.html": links("nav.html") + "<main>" + links("gone.html", "a b.html#x") + "</main>",
       "a b.html": ids("x", "caf\u00e9\t\\", "intro"), "moved.html": stub("a b.html"),
       "objects.inv": inventory("thing py:class 1 a%20b.html#x -")}


def records_of(path):
    return zlib.decompress(path.read_bytes().split(b"\n", 2)[2])


def packed(records):
    return SIGNATURE + b"%d\n" % len(records) + zlib.compress(records)


def outcome(report):
    return report.code, report.data


@pytest.fixture
def saved(site):
    assert site.write(OLD).run("--write-snapshot=saved").returncode == 1
    return site.top / "saved"


def test_it_stands_for_the_folder_by_path_and_url(site, saved, server):
    shutil.copytree(site.path, site.top / "base")
    server.routes["/s"] = reply(body=saved.read_bytes(), headers={"Content-Type": "x/y"})
    (site.path / "moved.html").unlink()
    site.write({"a b.html": ids("start"), "b.html": ids("y"),
                "objects.inv": inventory("thing py:class 1 b.html#y -")})
    folder, *others = (site.online("--since", old, "--against", old)
                       for old in ("base", "saved", server.url + "/s"))
    assert folder.pairs == {
        ("missing-anchor", "a b.html#x"), ("removed-page", "moved.html"),
        *(("removed-anchor", "a b.html#" + each) for each in ("x", "intro", "caf\u00e9\t\\"))}
    assert [outcome(each) for each in others] == [outcome(folder)] * 2


def test_it_is_the_same_for_the_same_tree(site, server):
    site.write({**OLD, **{f"{n % 7}/{n}.html": links("../nav.html", f"{server.url}/{n % 5}")
                          for n in range(60)}})
    site.run("-j1", "--write-snapshot=first", "--write-baseline=known")
    copy = Site(shutil.copytree(site.path, site.top / "deep/er"))
    copy.online("-j4", "--baseline=../known", "--since=../html", "--write-snapshot=er/saved")
    assert (copy.path / "saved").read_bytes() == (site.top / "first").read_bytes()


def test_it_holds_no_secret(site, server):
    url = server.url.replace("//", "//me:pa55word@")
    site.write({"index.html": links(url + "/a", "http://me:pa55word@[bad") + "<main>"
                f"<p>`text &lt;{url}/b&gt;`_ [text]({url}/c)</p></main>", "stub.html": stub(url)})
    site.online("--write-snapshot=saved", f"--header={server.url}/=X-Key:t0ps3cret",
                "--site-url=https://me:pa55word@docs.org/")
    records = records_of(site.top / "saved")
    assert server.url.split("//")[1].encode() in records
    assert not re.search(b"pa55word|t0ps3cret|" + re.escape(bytes(site.top)), records)


def test_a_pattern_that_could_not_be_matched_leaves_the_old_one(site, saved):
    before = saved.read_bytes()
    report = site.link("a" * 60 + "!").check("--exclude=^(a|aa)+$", "--write-snapshot=saved")
    assert report.code == 2 and "did not finish" in report.stderr and saved.read_bytes() == before


def test_a_found_configuration_may_not_write_one(site):
    (site.top / "anchorwatch.conf").write_text("write-snapshot = saved")
    assert site.link().run().returncode == 2 and not (site.top / "saved").exists()


@pytest.mark.parametrize("option", ["--since", "--against"])
@pytest.mark.parametrize("spoil, words", [
    (lambda data: b"", "is empty"), (lambda data: data[:9], "cut short"),
    (lambda data: data[:len(SIGNATURE)], "cut short"), (lambda data: data[:-1], "cut short"),
    (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "damaged"),
    (lambda data: data + data, "damaged"), (lambda data: b"<html>Sign in", "is not a"),
    (lambda data: data.replace(b"\n", b"\r\n"), "line ends"),
    (lambda data: data.replace(b"format 1", b"format 2"), "later version"),
    (lambda data: SIGNATURE + b"268435457\n", "limit of 256 MiB"),
    (lambda data: SIGNATURE + b"9\n" + zlib.compress(b"x" * 10 ** 6), "damaged"),
    (lambda data: packed(b"file\ta.html\nwhat\n"), "record 2"),
    (lambda data: packed(b""), "no page")])
def test_a_file_that_cannot_be_used(site, saved, option, spoil, words):
    saved.write_bytes(spoil(saved.read_bytes()))
    result = site.run(option, "saved")
    assert result.returncode == 2 and re.search(f"{option} saved: .*{words}", result.stderr)


def test_what_is_no_base(site, server):
    site.write(OLD)
    (site.top / "link").symlink_to("html")
    for old, words in [("html/objects.inv", "has no links"), (server.url, "answered 404"),
                       *((each, "holds the checked folder") for each in ("html/", ".", "link"))]:
        result = site.run("--no-offline", "--allow-private", "--since", old)
        assert result.returncode == 2 and words in result.stderr


def test_it_cannot_have_a_stub_written_elsewhere(site):
    (site.top / "saved").write_bytes(packed(b"".join(
        b"file\t%s\t\tpage\t/index.html\n" % each for each in (b"../out.html", b"a/../../out.html",
                                                               b"in.html"))))
    site.link().run("--against=saved", "--write-redirects=stubs", "--site-url=https://docs.org/")
    assert sorted(str(each.relative_to(site.top)) for each in site.top.rglob("*.html")) == [
        "html/index.html", "stubs/in.html"]


@pytest.mark.parametrize("href, then, now", [
    ("a", [], ["--host=github"]),
    ("/docs/a.html", ["--site-url=https://h.org/"], ["--site-url=https://h.org/docs/"]),
    ("https://h.org/a.html", ["--map=https://h.org/=empty"], ["--map=https://h.org/=html"]),
    ("a.html", ["--exclude=a"], []), ("a.html", ["--severity=missing-file=off"], [])])
def test_one_with_other_settings_hides_no_fault(site, href, then, now):
    Site(site.top / "empty")
    site.link(href).write({"a.html": ""}).run("--write-snapshot=saved", *then)
    assert site.check("--since=saved", *now).code == 0
    (site.path / "a.html").unlink()
    assert site.check("--since=saved", *now).code == 1


@pytest.mark.parametrize("then, now", [([], ["--exclude-page=old"]), (["--include=dead"], [])])
def test_one_with_other_patterns_excuses_no_new_link(site, server, then, now):
    url = server.url + "/dead"
    site.write({"old.html": f'<link rel="canonical" href="{url}">' if then else links(url)})
    site.run("--write-snapshot=saved", *then)
    assert site.online("--since=saved", *then).stderr == "" and not server.requests
    report = site.link(url).online("--since=saved", *now)
    assert [one["page"] for one in report.occurrences] == ["index.html"]


def test_a_preview_at_another_address_keeps_the_known_faults(site):
    site.write(OLD).run("--write-snapshot=saved", "--site-url=https://docs.org/en/latest/")
    assert site.check("--since=saved", "--site-url=https://pr.docs.org/en/7/").code == 0


@pytest.mark.parametrize("old", ["base/docs", "saved", "alone"])
def test_a_mapped_folder_has_a_past_too(tmp_path, old):
    for side in ("base", "new"):
        Site(tmp_path / side).write({"api/a.html": ids("x"), "docs/index.html": links(
            "https://h.org/api/a.html#x", "https://h.org/api/a.html#never")})
    shutil.copytree(tmp_path / "base/docs", tmp_path / "alone")
    check("base/docs", "--map=https://h.org/api/=base/api", "--write-snapshot=saved", cwd=tmp_path)
    (tmp_path / "new/api/a.html").write_text("")
    report = check("new/docs", "--map=https://h.org/api/=new/api", "--since", old, cwd=tmp_path)
    assert report.code == 1 and ("counts as new" in report.stderr) == (old == "alone")
    assert [each["target"].split("#")[1] for each in report.findings] == (
        ["never", "x"] if old == "alone" else ["x"])


def test_format_1_still_opens(site, server):
    """The sample was written from OLD with a link to http://docs.org/ added to "a b.html". It is
    never to be changed."""
    sample = TESTS / "released/format-1.snapshot"
    site.write({"a b.html": ids("caf\u00e9\t\\", "start") + links("http://docs.org/"),
                "b.html": ids("y"), "objects.inv": inventory("thing py:class 1 b.html#y -"),
                "index.html": OLD["index.html"].replace("a b.html#x", "b.html")})
    report = site.online("--since", sample, "--against", sample, env={"http_proxy": server.url})
    assert (report.summary["known"], report.summary["skipped_by"]) == (2, {"unchanged": 1})
    assert report.suggestions() == {"a%20b.html#x": ("b.html#y", True),
                                    "a%20b.html#intro": ("a b.html#start", False),
                                    "moved.html": ("a b.html", True)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A Sphinx build with old faults in its content and its theme."""
    top = tmp_path_factory.mktemp("built")
    names = ["index", "a", "b", "sub/c", "sub/d", "sub/deep/e"]
    source = Site(top / "docs").write({
        "conf.py": "html_theme = 'basic'\ntemplates_path = ['t']\n"
                   "html_sidebars = {'**': ['globaltoc.html', 'relations.html', 'nav.html']}\n",
        "t/nav.html": '<a href="a.html">a</a> <a href="{{ pathto("lost") }}">b</a>',
        **{f"{name}.rst": f".. _l{n}:\n\nPage {n}\n======\n\n:ref:`l{(n + 1) % 6}` `x <gone{n % 2}"
           f".html>`__ `y <#no>`__\n\nPart {n}\n------\n\n.. py:function:: f{n}()\n\n"
           f":func:`f{(n + 2) % 6}`\n\n" + ".. toctree::\n   :glob:\n\n   **\n" * (n == 0)
           for n, name in enumerate(names)}})
    sphinx_build(source.path, top / "base", "-d", top / "doctrees")
    run("base", "--offline", "--write-snapshot=saved", cwd=top)
    return top


def change(dice, tree):
    """One random change. Gives whether it has renamed a page, which may then keep its faults."""
    pages = sorted(tree.rglob("*.html"))
    page, kind = dice.choice(pages), dice.randrange(8)
    text = page.read_text()
    href = dice.choice(re.findall('href="([^"]*)"', dice.choice(pages).read_text()) + ["new.html"])
    link = f'<a href="{href}">x</a>'
    if kind == 0:
        page.unlink()
    elif kind == 1:
        page.rename(dice.choice([tree, tree / "sub"]) / f"renamed{dice.randrange(999)}.html")
    elif kind == 2:
        page.write_text(text.replace(dice.choice(re.findall(' id="[^"]*"', text) or ["\0"]), ""))
    elif kind == 3:
        page.write_text(text.replace('role="main">', 'role="main">\n' + link))
    elif kind == 4:
        for each in pages if dice.randrange(2) else [page]:
            each.write_text(each.read_text().replace("</body>", link + "</body>"))
    elif kind == 5:
        page.write_text(text.replace(dice.choice(re.findall(' href="[^"]*"', text)), ""))
    elif kind == 6:
        (page.parent / "copy.html").write_text(text)
    else:
        page.write_text(text.replace("<p>", "<p>\nMore words. "))
    return kind == 1


def broken_links(report):
    return {(one["page"], each["kind"], each["target"]) for each in report.findings
            for one in each["occurrences"] if each["severity"] == "error"}


def test_random_changes_to_a_sphinx_build(built, tmp_path):
    before, verdicts = broken_links(check(built / "base")), set()
    for seed in range(int(os.environ.get("PROPERTY_ROUNDS", 1500)) // 25):
        dice, tree = random.Random(seed), shutil.copytree(built / "base", tmp_path / "new")
        has_renamed = any([change(dice, tree) for _ in range(dice.randint(1, 3))])
        folder, snapshot = (check(tree, "--since", old, "--against", old)
                            for old in (built / "base", built / "saved"))
        assert outcome(snapshot) == outcome(folder), seed
        added, reported = broken_links(check(tree)) - before, broken_links(snapshot)
        on_old_pages = {each for each in added if (built / "base" / each[0]).exists()}
        excused = {each for each in on_old_pages if has_renamed and "renamed" in each[2]}
        assert on_old_pages - excused <= reported and snapshot.code == bool(reported), seed
        assert snapshot.code == 0 or added, seed
        verdicts.add(snapshot.code)
        shutil.rmtree(tree)
    assert verdicts == {0, 1}
