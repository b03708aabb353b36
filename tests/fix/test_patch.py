"""The patch report: what it edits, and what it leaves."""

import re
import subprocess

import pytest

from support.program import Site, git, ids, links, module, run, sphinx_build, tool, track
from support.server import redirect


def test_the_patch_mends_the_sources(site, server):
    server.routes = {"/old": redirect(301, "/Old"), "/Old": ids("x"), "/old/more": "", "/older": ""}
    url = server.url
    before = (f"T\r\n=\r\n\r\nSee {url}/old, {url}/older and {url}/old/more.\r\n\r\n"
              "`Other.html <Other.html#Some_Part>`__ and ``Other.html#Some_Part``\r\n" +
              "\r\nText.\r\n" * 5 + f"\r\n`unsure <othr.html>`__ `x <{url}/old#x>`__")
    source = Site(site.top / "my döcs").write({
        "conf.py": "", "index.rst": before, "other.rst": "Some part\n=========\n"})

    def build_and_check():
        sphinx_build(source.path, site.path)
        return site.online(r"--exclude=^https?://(?!127\.)", "--source-dir", source.path,
                           "--report=patch:fix.patch")

    assert len(build_and_check().findings) == 3
    assert (source.path / "index.rst").read_bytes().decode() == before
    subprocess.run([tool("git"), "apply", "fix.patch"], cwd=site.top, check=True)
    assert (source.path / "index.rst").read_bytes().decode() == (
        before.replace("/old,", "/Old,").replace("/old#x", "/Old#x")
        .replace("<Other.html#Some_Part", "<other.html#some-part"))
    assert build_and_check().pairs == {("missing-file", "othr.html")}
    assert (site.top / "fix.patch").read_text() == ""


@pytest.mark.parametrize("name, before, after", [
    ("a.rst", f"{'=' * 31}  =\nU/a{' ' * 9}x\n{'=' * 31}  =",
     f"{'=' * 31}  =\nU/a.htm{' ' * 5}x\n{'=' * 31}  ="),
    ("a.rst", "`x <U/a\nmore>`__ `y <U/a.>`__", None), ("a.rst", ".. _x: U/a\n   more", None),
    ("a.rst", ".. _x: U/a\n(U/a).", ".. _x: U/a.htm\n(U/a.htm)."),
    ("a.md", "[U/a](U/a) [x](U/a(b)) U/x?u=U/a", "[U/a.htm](U/a.htm) [x](U/a(b)) U/x?u=U/a"),
    ("conf.py", "a = 'U/a'; base = 'U/b/'", None)])
def test_the_patch_changes_only_whole_links_and_keeps_the_layout(site, server, name, before, after):
    server.routes = {"/a": redirect(301, "/a.htm"), "/b/": redirect(301, "/B/"), "/a.htm": "",
                     "/B/": ""}
    source = Site(site.top / "docs").write({name: before.replace("U", server.url)})
    site.link(server.url + "/a", server.url + "/b/")
    site.online("--source-dir=docs", "--report=patch:fix.patch")
    subprocess.run([tool("git"), "apply", "--allow-empty", "fix.patch"], cwd=site.top, check=True)
    assert (source.path / name).read_text() == (after or before).replace("U", server.url)


def test_the_patch_leaves_builds_and_its_own_files_alone(site, server):
    server.routes = {"/a": redirect(301, "/a/"), "/a/": ""}
    url = server.url + "/a"
    Site(site.top).write({name: url + "\n" for name in (
        "deep/er/p.md", "_build/p.txt", ".git/p", "old.patch")})
    (site.top / "out.txt").write_text(f"p.md:1: warning: moved: {url} [moved]\n")
    site.link(url).online("--write-baseline=known")
    site.online("--source-dir=.", "--report=patch:fix", "--report=text:out.txt")
    assert re.findall(r"^--- (.*)", (site.top / "fix").read_text(), re.M) == ["a/deep/er/p.md"]


SITE = "https://d.acme.org/"
OLD, NEW = SITE + "t.rst#x", SITE + "t.html#x"


def patch(site, files, *arguments, hrefs=(OLD,), folder="."):
    """Applies the patch for a page whose source is among the files, and returns the notes."""
    Site(site.top).write(files)
    site.write({"index.html": "<main>" + links(*hrefs) + "</main>", "t.html": ids("x")})
    track(site.top)
    result = run(site.path, "--offline", "--site-url", SITE, "--source-dir", site.top / "docs",
                 "--report=patch:fix.patch", *arguments, cwd=site.top / folder)
    git(site.top / folder, "apply", "--allow-empty", "fix.patch")
    return result.stderr


def test_only_the_link_changes(site):
    others = {"docs/logo.svg": f'<svg xmlns="{OLD}"/>', "docs/conf.py": f"API = '{OLD}'\n",
              "docs/lib.py": f'URL = "{OLD}"\n', "docs/venv/lib/a.py": f'"""See {OLD}."""\n',
              "docs/unbuilt.rst": OLD}
    rest = (f"::\n\n   {OLD}\n\n.. code-block:: sh\n\n   curl {OLD}\n\n>>> get({OLD})\n\n"
            f'``{OLD}``\n\n.. raw:: html\n\n   <svg xmlns="{OLD}"></svg>\n')
    patch(site, {"docs/index.rst": f"See {OLD} and{rest}", **others})
    assert (site.top / "docs/index.rst").read_text() == f"See {NEW} and{rest}"
    assert {name: (site.top / name).read_text() for name in others} == others


@pytest.mark.parametrize("before, after", [
    ("`x <https://d.acme\n.org/t.rst#x>`__", "`x <https://d.acme\n.org/t.html#x>`__"),
    (".. _x: https://d.acme.org/t.rst\n   #x\n\nx_",
     ".. _x: https://d.acme.org/t.html\n   #x\n\nx_"),
    (f"{'=' * 26}\n{OLD}\n{'=' * 26}\n", f"{'=' * 27}\n{NEW}\n{'=' * 27}\n"),
    (f"+-{'-' * 29}-+---+\n| {OLD} 字 | a |\n+={'=' * 29}=+===+\n| spans{' ' * 28} |\n"
     f"+-{'-' * 29}-+---+\n",
     f"+-{'-' * 30}-+---+\n| {NEW} 字 | a |\n+={'=' * 30}=+===+\n| spans{' ' * 29} |\n"
     f"+-{'-' * 30}-+---+\n"),
    (f"{'=' * 26} =\n{OLD} a\nb{' ' * 25} c\n{'=' * 26} =\n",
     f"{'=' * 27} =\n{NEW} a\nb{' ' * 26} c\n{'=' * 27} =\n")])
@pytest.mark.parametrize("newline, bom", [("\n", ""), ("\r\n", "\ufeff")])
def test_wrapped_links_titles_and_tables(site, before, after, newline, bom):
    patch(site, {"docs/index.rst": bom + before.replace("\n", newline)})
    assert (site.top / "docs/index.rst").read_bytes().decode() == bom + after.replace("\n", newline)
    module("docutils.core").publish_doctree(after, settings_overrides={"halt_level": 2})


def test_from_docs_the_patch_leaves_what_git_would_refuse(site):
    notes = patch(site, {"docs/index.rst": f"{OLD}\n\n.. include:: ../NEWS\n", "NEWS": OLD},
                  hrefs=[OLD, OLD], folder="docs")
    assert NEW in (site.top / "docs/index.rst").read_text()
    assert (site.top / "NEWS").read_text() == OLD
    assert "edits of ../NEWS, since git patches nothing outside the working folder" in notes


@pytest.mark.parametrize("text, note", [
    ("x :page:`t`", "index.rst:1: .*: a role makes the address"),
    (".. automodule:: elsewhere", "index.rst: .*: its line is not known"),
    (f".. DO NOT EDIT\n\n{OLD}", "index.rst:3: .*: the file says that it is generated")])
def test_what_is_left_is_listed(site, text, note):
    href = SITE + "T/t.html" if "role" in note else OLD
    (site.top / "mine").write_text(f"{SITE}T/t.html {SITE}t.html\n")
    notes = patch(site, {"docs/index.rst": text}, "--replace=mine", hrefs=[href])
    assert re.search("not edited: .*" + note, notes), notes
    assert (site.top / "fix.patch").read_text() == ""


def test_a_link_that_works_in_another_page_is_left(site):
    site.write({"sub/p.html": "<main>" + links("T.html") + "</main>", "sub/T.html": ""})
    notes = patch(site, {"docs/index.rst": ".. include:: part\n", "docs/part": "`x <T.html>`__\n"},
                  hrefs=["T.html"])
    assert "there the link works" in notes and (site.top / "fix.patch").read_text() == ""


def test_markup_that_reached_the_reader_is_replaced(site):
    code = "\n\n``[one two](https://h.example/1)``\n"
    source = Site(site.top / "docs").write({
        "conf.py": "", "NEWS.md": "[news](https://h.example/2)\n",
        "index.rst": "See [one\ntwo](https://h.example/1) here.\n\n.. include:: NEWS.md" + code})
    sphinx_build(source.path, site.path)
    notes = site.run("--source-dir=docs", "--report=patch:fix.patch").stderr
    git(site.top, "apply", "fix.patch")
    assert re.fullmatch(r"See `one two <https://h.example/1>`__? here.\n\n.. include:: NEWS.md" +
                        re.escape(code), (source.path / "index.rst").read_text())
    assert "NEWS.md:1" in notes and "is included as reStructuredText" in notes


@pytest.mark.parametrize("sign, width", [("⚡", 2), ("⛔", 2), ("🆕", 2), ("🗑", 1)])
def test_a_table_with_emoji_is_widened(site, sign, width):
    def table(url):
        rule = "+" + "-" * width + "+" + "-" * len(url) + "+\n"
        return f"{rule}|{sign}|{url}|\n{rule}"

    patch(site, {"docs/index.rst": table(OLD)})
    assert (site.top / "docs/index.rst").read_text() == table(NEW)
    module("docutils.core").publish_doctree(table(NEW), settings_overrides={"halt_level": 2})
