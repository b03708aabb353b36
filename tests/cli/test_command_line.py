"""Usage, the configuration file, and the manuals that describe them."""

import os
import re
import subprocess

import pytest

from support.program import PROGRAM, TOP, Site, check, links, run, tool


@pytest.mark.parametrize("arguments, words", [
    (["--exlude=x"], "did you mean '--exclude'"), (["--off"], "did you mean '--offline'"),
    (["-x"], "'-x'"), (["--jobs"], "needs a value"), (["--strict=1"], "takes no value"),
    (["--jobs=0"], "from 1"), (["--timeout=soon"], "'soon'"), (["--format=pdf"], "markdown"),
    (["--exclude=*.pdf"], "not globs"), (["--severity=mising-file=off"], "'missing-file'"),
    (["--map=https://a.example/=nowhere"], "nowhere"), (["--site-url=docs"], "https://"),
    (["--header=X-Token:s3cret"], "PREFIX=NAME:VALUE"), (["--accept=x=ok"], "RE=CODES"),
    (["--accept=400..=404"], "RE=CODES"), (["--accept=x=.."], "RE=CODES"),
    (["--no-offline", "--header=https://a.example/=A:$UNSET_"], "UNSET_ is not set"),
    (["--no-offline", "--cacert=html/index.html"], "no certificate"),
    (["--format=patch"], "--source-dir"), (["--write-redirects=x"], "--against"),
    (["--output=x", "--report=json:./x"], "two things"), (["other"], "one folder"),
    (["--config=none"], "none"), (["--baseline=none"], "--write-baseline"),
])
def test_bad_usage(site, arguments, words):
    result = site.link().run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr and "s3cret" not in result.stderr


@pytest.mark.parametrize("files, folder, words", [
    ({}, "missing", "make html"), ({"a.txt": ""}, "html", "no HTML page"),
    ({"a.html": ""}, "html/a.html", "not a folder"),
    ({"conf.py": "", "_build/html/index.html": ""}, "html", "html/_build/html")])
def test_a_folder_that_cannot_be_checked(site, files, folder, words):
    result = run(folder, "--offline", cwd=site.write(files).top)
    assert result.returncode == 2 and words in result.stderr


def test_it_finds_the_folder_by_itself(site):
    assert run("--offline", cwd=site.path).returncode == 2
    site.write({"doc/build/html/a.html": "", "docs/_build/html/a.html": links("gone")})
    result = run("--offline", cwd=site.path)
    assert result.returncode == 1 and "docs/_build/html" in result.stderr


def test_folder_names_and_locales(tmp_path):
    folder = Site(tmp_path / "my döcs %41").write({"é.html": links("é.html", "ü.html")}).path
    assert check(f"{folder}/", env={"LANG": "C", "LC_ALL": "C"}).pairs == {
        ("missing-file", "ü.html")}


def configure(site, text):
    (site.top / "anchorwatch.conf").write_bytes(text if isinstance(text, bytes) else text.encode())
    return site.link("a", "b#c", "d e", "/out")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_configuration_syntax(site, encoding):
    configure(site, ("# why\r\n\r\n exclude ^a$ #old\r\n--exclude=^b#c$\r\n"
                     "exclude\xa0= 'd e'\r\nstrict\r\nformat: text").encode(encoding))
    report = site.check()
    assert (report.code, report.kinds) == (1, ["outside-tree"])
    assert site.check("--no-strict").code == site.check("--exclude", "out").code == 0
    assert len(site.check("--no-config").findings) == 4


def test_paths_are_relative_to_the_file(site):
    Site(site.top / "ci").write({"c": "dir ../html\nexclude-from .lycheeignore\noutput out.txt",
                                 ".lycheeignore": "\ufeff# why\r\n\r\n^a$\r\n"})
    site.link("a")
    assert run("--offline", "--config", "ci/c", cwd=site.top).returncode == 0
    assert "1 excluded" in (site.top / "ci/out.txt").read_text()


@pytest.mark.parametrize("line, words", [
    ("exlude x", "did you mean 'exclude'"), ("jobs", "needs a value"), ("strict maybe", "true"),
    ("exclude (", "bad pattern"), ("config x", "command line"), ("host-connections 999", "64"),
    *[(line, "--config") for line in (
        "allow-private", "header https://a.example/=A:$HOME", "insecure .", "cacert x", "cache x",
        "output x", "report json:x", "write-baseline x", "write-redirects x", "dir /",
        "source-dir ..", "baseline none/../../x", "exclude-from up/x", "against /etc",
        "map https://a.example/=up")]])
def test_a_found_configuration_is_not_trusted(site, line, words):
    os.symlink("..", site.top / "up")
    result = configure(site, f"offline\n{line}\n").run()
    assert result.returncode == 2
    assert "anchorwatch.conf:2: " in result.stderr and words in result.stderr


def help_section(title):
    return re.search(title + r":(.*?)\n\S", run("--help").stdout, re.S)[1].split()


def listed(page, section, macro):
    text = (TOP / "man" / page).read_text()
    body = re.search(rf"^\.Sh {section}\n(.*?)^\.Sh ", text, re.S | re.M)[1]
    return set(re.findall(rf"^\.It .*?{macro}([a-z][a-z-]+)", body, re.M))


OPTION = re.compile(r"^  (?:-., )?--([a-z-]+)", re.M)


def test_help_and_manual_agree():
    options = set(OPTION.findall(run("--help").stdout))
    assert len(options) > 30 and listed("anchorwatch.1", "OPTIONS", "Fl -") == options
    assert listed("anchorwatch.1", "FINDINGS", "Cm ") == set(help_section("Kinds"))
    assert listed("anchorwatch.1", "MAKERS", "Cm ") == set(help_section("Makers"))
    assert listed("anchorwatch.1", "REPORT FORMATS", "Cm ") == set(help_section("Formats"))


def test_the_manual_lists_what_a_found_configuration_may_set(site):
    allowed = {name for name in OPTION.findall(run("--help").stdout)
               if not re.search("not allowed|command line", configure(site, name).run().stderr)}
    text = (TOP / "man/anchorwatch.conf.5").read_text()
    block = re.search(r"may set only.*?\.Bd[^\n]*\n(.*?)\.Ed", text, re.S)[1]
    assert set(block.split()) == allowed


def test_each_finding_has_an_example_and_what_to_do():
    text = (TOP / "man/anchorwatch.1").read_text()
    entries = re.search(r"^\.Sh FINDINGS\n(.*?)^\.Sh ", text, re.S | re.M)[1].split(".It Cm ")[1:]
    assert [each.split()[0] for each in entries if "\nExample:" in each and "\nWhat to do:" in each
            ] == [each.split()[0] for each in entries] != []


PAGES = sorted(file.name for file in TOP.glob("man/*.[157]"))


def test_the_manual_leads_to_every_page():
    named = {f"{name}.{section}" for page in PAGES for name, section in re.findall(
        r"^\.Xr (anchorwatch\S*) (\d)", (TOP / "man" / page).read_text(), re.M)}
    assert named == set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_manuals_pass_lint(page):
    result = subprocess.run([tool("mandoc"), "-Tlint", page], cwd=TOP / "man",
                            capture_output=True, text=True)
    # Whether the pages that these refer to are installed here is no fault of theirs.
    assert [line for line in result.stdout.splitlines() if "manual not found" not in line] == []


@pytest.mark.parametrize("words, expected", [
    ("--exclude-", "--exclude-from --exclude-href --exclude-page"),
    ("--format s", "sarif sphinx"), ("--severity mo", "moved=")])
def test_bash_completion(words, expected):
    script = (f"source src/completion/anchorwatch.bash; COMP_WORDS=({PROGRAM} {words}); "
              'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _anchorwatch; echo "${COMPREPLY[@]}"')
    assert subprocess.check_output([tool("bash"), "-c", script], cwd=TOP, text=True) == (
        expected + "\n")


def test_zsh_completion_offers_every_option():
    script = (f'_arguments() {{ print -l -- "$@" }}; words=({PROGRAM}); '
              "f() { source src/completion/_anchorwatch }; f")
    specs = subprocess.check_output([tool("zsh"), "-fc", script], cwd=TOP, text=True)
    assert re.findall(r"^\*--([a-z-]+)", specs, re.M) == OPTION.findall(run("--help").stdout)
    assert "sarif" in specs


def test_the_manual_stays_short():
    """It states promises. Rules that may change belong in the code."""
    shown = subprocess.check_output([tool("mandoc"), "-Tascii", TOP / "man/anchorwatch.1"])
    assert len(shown.split()) <= 6000
