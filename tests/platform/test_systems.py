"""What must be the same on every system, though each has its own way to get it wrong."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.generated import definition, docs_link
from support.program import PROGRAM, TESTS, Site, check, git, ids, inventory, links, run, tool
from support.server import closed_port, redirect

CASES = sorted((TESTS / "cases").iterdir())
SITE = "https://d.acme.org/"
OLD, NEW = f"{SITE}t.html#Usage", f"{SITE}t.html#usage"
windows = pytest.mark.skipif(os.name != "nt", reason="is about Windows")


def project(site, name="index.rst"):
    """A source with one link that --fix can mend."""
    site.write({"index.html": f'<p><a href="{OLD}">{OLD}</a></p>', "t.html": ids("usage")})
    return Site(site.top / "docs").write({name: f"{OLD}\n"}).path / name


FIX = ("--site-url", SITE, "--source-dir=docs", "--fix")


def names(folder):
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*")
                  if file.is_file())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_case_gives_its_answers(case):
    assert check(case / "site").answer_lines() == sorted(
        (case / "expected.tsv").read_text("utf-8").splitlines())


def test_letter_case_counts(site):
    site.write({"Guide/Install.html": ""}).link("guide/Install.html", "Guide/install.html",
                                                "Guide/Install.html", "Guide/Install.html.")
    assert {target for _, target in site.check().pairs} == {
        "guide/Install.html", "Guide/install.html", "Guide/Install.html."}


@pytest.mark.parametrize("name", [
    "..%5Cescape.html", "..\\escape.html", "a%5C..%5C..%5Cescape.html", "../escape.html",
    "..%2Fescape.html", "C:escape.html", "new.html:escape.html", "..%20/escape.html"])
def test_an_inventory_cannot_have_a_redirect_written_outside(site, name):
    site.write({"new.html": ids("f", "e"), "other.html": ids("g", "h"), "objects.inv": inventory(
        "f py:function 1 new.html#$ -", "e py:function 1 new.html#$ -",
        "g py:function 1 other.html#$ -", "h py:function 1 other.html#$ -")})
    Site(site.top).write({"old.inv": inventory(
        f"f py:function 1 {name}#$ -", f"e py:function 1 {name}#$ -",
        "g py:function 1 plain.html#$ -", "h py:function 1 plain.html#$ -")})
    site.run("--against=old.inv", "--write-redirects=out/stubs")
    assert (site.top / "out/stubs/plain.html").is_file()
    assert [each for each in names(site.top) if not each.startswith("out/stubs/")] == [
        "html/new.html", "html/objects.inv", "html/other.html", "old.inv"]


def test_a_refused_connection_is_a_dead_link(site):
    report = site.link(f"http://127.0.0.1:{closed_port()}/").online("--retries=0")
    assert report.kinds == ["dead-url"] and "the connection was refused" in report.text


def test_a_server_is_asked_and_its_answers_are_cached(site, server):
    server.routes = {"/old": redirect(302, "/new"), "/new": ids("größe")}
    site.link(f"{server.url}/old#größe", f"{server.url}/gone")
    for _ in range(2):
        assert site.online("--cache=größe/links.db").pairs == {("dead-url", f"{server.url}/gone")}
    assert server.paths().count("/new") == 1


def test_a_closed_pipe_ends_the_run_without_a_word(site):
    site.link("gone.html")
    reading, writing = os.pipe()
    os.close(reading)
    result = site.run(stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (2, "")


def test_a_folder_with_spaces_and_accents_is_named_in_a_configuration(tmp_path):
    folder = tmp_path / "My Docs größe"
    Site(folder / "html").write({"süb/日本.html": links("gone.html")})
    (folder / "a.conf").write_text(f"dir = {folder / 'html'}\n", encoding="utf-8")
    command = [PROGRAM, "--offline", "--config", folder / "a.conf"]
    output = subprocess.run([*command, f"--report=json:{folder / 'ö.json'}"], capture_output=True)
    report = (folder / "ö.json").read_bytes()
    assert f"{folder.as_posix()}/html/süb/日本.html:1:".encode() in output.stdout
    assert json.loads(report)["findings"][0]["target"] == "süb/gone.html"
    assert not any(sign in text for sign in (b"\r", b"\\") for text in (output.stdout, report))


def test_a_path_of_330_characters(tmp_path):
    deep = "/".join(["d" * 54] * 6)
    top = Path(f"\\\\?\\{tmp_path}") if os.name == "nt" else tmp_path  # for Python's sake
    Site(top / deep / "html").write({f"{deep}/a.html": links("b.html")})
    result = run(f"{deep}/html", "--offline", "-o", f"{deep}/report.txt", cwd=tmp_path)
    assert result.returncode == 1, result.stderr
    assert f"no such file: {deep}/b.html" in (top / deep / "report.txt").read_text()


def test_arguments_arrive_as_they_were_given(site):
    site.link("größe.html", "other.html")
    (site.top / ".hidden").touch()
    assert site.check("--exclude", "ö").pairs == {("missing-file", "other.html")}
    assert site.check("--exclude", "^(?!index).*").pairs == set()


def test_a_source_is_edited_and_nothing_is_left_beside_it(site):
    source = project(site)
    site.run(*FIX)
    assert source.read_bytes() == f"{NEW}\n".encode()
    assert names(source.parent) == ["index.rst"]


def test_a_repaired_page_keeps_its_line_ends_and_its_time(site):
    text = docs_link("f", "../a.html#p.m.f") + "\r\n\n"
    site.write({"_modules/m.html": text, "a.html": "", "b.html": definition("p.f")})
    page = site.path / "_modules/m.html"
    os.utime(page, (10**9, 10**9))
    site.run("--repair")
    assert page.read_bytes() == text.replace("a.html#p.m.f", "b.html#p.f").encode()
    assert page.stat().st_mtime == 10**9 and names(page.parent) == ["m.html"]


def test_a_report_with_a_hard_link_is_left_with_the_reason(site):
    (site.top / "report").write_text("## For --replace: ")
    os.link(site.top / "report", site.top / "copy")
    result = site.link().run("-o", "report")
    assert result.returncode == 2 and "it has a hard link" in result.stderr
    assert (site.top / "report").read_text() == "## For --replace: "


@pytest.mark.skipif(sys.platform != "linux" or "EMULATED" in os.environ, reason="needs strace")
@pytest.mark.parametrize("renames", [True, False])
def test_what_an_editor_saves_after_the_last_check_is_kept(site, renames):
    source, trace = project(site), site.top / "trace"
    pause = ["-e", "trace=renameat2", "-e", "inject=renameat2:delay_enter=2000000:when=1"]
    with subprocess.Popen([tool("strace"), "-o", trace, *pause, PROGRAM, "html", "--offline", *FIX],
                          cwd=site.top, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}) as process:
        while process.poll() is None and not (trace.exists() and trace.stat().st_size):
            time.sleep(0.01)
        saved = source.with_name("saved") if renames else source
        saved.write_text("The editor's.\n")
        saved.replace(source)
        assert "it has changed since it was read" in process.stdout.read()
    assert source.read_text() == "The editor's.\n" and names(source.parent) == ["index.rst"]


@windows
def test_a_file_that_is_open_in_another_program_is_left_with_the_reason(site):
    source = project(site)
    with source.open():
        result = site.run(*FIX)
    assert "another program has it open" in result.stdout + result.stderr
    assert source.read_text() == f"{OLD}\n" and names(source.parent) == ["index.rst"]


@windows
@pytest.mark.parametrize("name", ["aux.txt", "report.", "report:stream"])
def test_a_name_that_windows_takes_for_another_is_refused(site, name):
    result = site.link().run("-o", name)
    assert result.returncode == 2 and "cannot have this name on Windows" in result.stderr
    assert names(site.top) == ["html/index.html"]


@windows
def test_a_report_can_be_thrown_away(site):
    result = site.link("gone.html").run("-o", "NUL")
    assert (result.returncode, result.stderr, names(site.top)) == (1, "", ["html/index.html"])


def make_program(file, code):
    """A program that runs Python code, made as pip makes its commands."""
    from pip._vendor.distlib.scripts import ScriptMaker
    maker = ScriptMaker(None, str(file.parent))
    maker.variants, maker.script_template = {""}, code.replace("%", "%%")
    maker.make(f"{file.stem} = unused:unused")


@windows
def test_git_is_taken_from_the_path_and_never_from_the_working_folder(site):
    project(site)
    Site(site.top).write({".git/HEAD": "ref: refs/heads/main\n"})
    for folder in (site.top, site.top / "tools größe"):
        folder.mkdir(exist_ok=True)
        make_program(folder / "git.exe", f"""import json, os, sys
json.dump([sys.argv[1:], os.environ["GIT_NO_LAZY_FETCH"]], open({ascii(str(folder / "ran"))}, "w"))
sys.exit("fatal: the stand-in's reason")""")
    path = os.pathsep.join([".", "", str(folder), os.environ["PATH"]])
    result = site.run(*FIX, env={"PATH": path})
    assert not (site.top / "ran").exists()
    arguments, no_lazy_fetch = json.loads((folder / "ran").read_text())
    assert arguments[0] == "-C" and Path(arguments[1]).is_dir() and no_lazy_fetch == "1"
    assert "fatal: the stand-in's reason" in result.stdout + result.stderr


@pytest.mark.parametrize("tracked", ["out", "OUT"])
def test_a_tracked_symlink_is_not_written_through_in_any_letter_case(tmp_path, tracked):
    """Where the file system ignores case, git's index may spell a name otherwise than the disk."""
    site = Site(tmp_path / "checkout/html").link()
    (tmp_path / "private").mkdir()
    git(site.top, "init")
    (site.top / tracked).symlink_to(tmp_path / "private", target_is_directory=True)
    git(site.top, "add", tracked)
    (site.top / tracked).rename(site.top / "out")
    result = site.run("-o", "out/report")
    assert result.returncode == 2 and "symlink" in result.stderr
    assert names(tmp_path / "private") == []
