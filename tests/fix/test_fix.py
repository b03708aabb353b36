"""--fix makes the patch's edits in place."""

import shutil

import pytest

from support.program import TESTS, Site, check, git, ids, links, run
from support.server import redirect
from test_origins import ORIGINS, build_origins
from test_patch import NEW, OLD, SITE


def test_every_kind_of_origin_is_fixed(tmp_path):
    top = tmp_path / "project"
    before = build_origins(top)
    shutil.copytree(top, tmp_path / "patched")
    fixed = check("_build/html", *ORIGINS, "--fix", "--report=patch:../fix.patch", cwd=top)
    assert (fixed.code, fixed.findings) == (1, before.findings)
    git(tmp_path / "patched", "apply", "../fix.patch")
    for name in git(top, "ls-files").split():
        assert (top / name).read_bytes() == (tmp_path / "patched" / name).read_bytes()
    assert build_origins(top).findings == []
    for name, decoy in (("docs/index.rst", "curl "), ("pkg/__init__.py", "ADDRESS = "),
                        ("docs/_static/logo.svg", "<desc>")):
        [line] = [each for each in (TESTS / "origins" / name).read_text().split("\n")
                  if decoy in each]
        assert line in (top / name).read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encoding_line_ends_and_mode_are_kept(site, encoding, newline):
    text = f"\ufeffü 😀{newline}{newline}{OLD}{newline}End"
    file = Site(site.top).write({"docs/index.rst": text.encode(encoding)}).path / "docs/index.rst"
    file.chmod(0o750)
    site.write({"index.html": links(OLD), "t.html": ids("x")})
    site.run("--site-url", SITE, "--source-dir=docs", "--fix")
    assert file.read_bytes() == text.replace(OLD, NEW).encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o750


def test_sources_and_lists_are_fixed_with_no_build(tmp_path, server):
    server.routes = {"/old": redirect(301, "/old/"), "/old/": ""}
    url = server.url + "/old"
    files = {"a.md": "[a](NEW) `OLD`\n", "b.py": '"""See NEW."""\nb = "OLD"\n', "list": "NEW\n"}
    Site(tmp_path).write({name: text.replace("NEW", url).replace("OLD", url)
                          for name, text in files.items()})
    run("--allow-private", "--links-from=.", "--links-from=list", "--fix", cwd=tmp_path)
    for name, text in files.items():
        assert (tmp_path / name).read_text() == (
            text.replace("NEW", server.url + "/old/").replace("OLD", url))


def test_a_file_that_changed_meanwhile_is_left(tmp_path, server):
    file = tmp_path / "a.md"
    file.write_text(f"<{server.url}/old>\n")

    def edit_and_redirect(request):
        file.write_text(f"Now <{server.url}/old>\n")
        return redirect(301, "/old/")(request)

    server.routes = {"/old": edit_and_redirect, "/old/": ""}
    result = run("--allow-private", "--links-from=a.md", "--fix", cwd=tmp_path)
    assert "the file has changed since it was read" in result.stderr
    assert file.read_text() == f"Now <{server.url}/old>\n"


def test_it_needs_to_know_the_sources(site):
    result = site.link().run("--fix")
    assert result.returncode == 2 and "--fix needs --source-dir" in result.stderr


def test_a_built_page_is_not_fixed_without_its_sources(site):
    Site(site.top).write({"list": SITE + "t.html\n"})
    site.write({"index.html": links(OLD), "t.html": ids("x")})
    notes = site.run("--site-url", SITE, "--links-from=list", "--fix").stderr
    assert "not edited: html/index.html:1" in notes and "only with --source-dir" in notes


def test_latin_1_is_kept_and_a_symlink_stays_one(site):
    text = f"caf\xe9 {OLD} \xa0\n"
    Site(site.top).write({"real.rst": text.encode("latin-1"), "docs/conf.py": ""})
    (site.top / "docs/index.rst").symlink_to("../real.rst")
    site.write({"index.html": links(OLD), "t.html": ids("x")})
    site.run("--site-url", SITE, "--source-dir=docs", "--project-dir=.", "--fix")
    assert (site.top / "real.rst").read_bytes() == text.replace(OLD, NEW).encode("latin-1")
    assert (site.top / "docs/index.rst").is_symlink()


def test_a_link_that_became_code_since_the_build_is_left(site):
    text = f"Run::\n\n  curl {OLD}\n"
    Site(site.top).write({"docs/index.rst": text})
    site.write({"index.html": links(OLD), "t.html": ids("x"), "_sources/index.rst.txt": OLD})
    assert "its line is not known" in site.run("--site-url", SITE, "--source-dir=docs",
                                               "--fix").stderr
    assert (site.top / "docs/index.rst").read_text() == text
