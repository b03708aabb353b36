"""What --fix writes for an address, and how it treats the files."""

import os
import subprocess

import pytest

from support.program import PROGRAM, Site, ids, run, track
from test_edit_properties import parse_rst
from test_patch import NEW, OLD, SITE

FIX = ["--site-url", SITE, "--links-from=docs", "--fix"]
NOTEBOOK = '{"cells": [{"cell_type": "markdown", "source": ["%s"]}]}'


def fix(site, name, text, new=NEW):
    Site(site.top).write({"docs/" + name: text.replace("U", OLD), "moves": f"{OLD} {new}\n"})
    site.write({"t.html": ids("x"), "man(1)": ""}).run(*FIX, "--replace=moves")
    return (site.top / "docs" / name).read_text().replace(OLD, "U").replace(new, "V")


@pytest.mark.parametrize("name, before, after", [
    ("a.rst", "See U.", "See `<V>`__."), ("a.rst", "See <U>.", "See <V>."),
    ("a.rst", "`U <U>`__", "`V <V>`__"), ("a.md", "[U](U) <U> U", "[V](V) <V> V")])
def test_a_visible_url_is_encoded_nowhere(site, name, before, after):
    assert fix(site, name, before, SITE + "man(1)") == after


@pytest.mark.parametrize("sign", "-&#")
def test_a_bare_url_keeps_its_last_sign(site, sign):
    new = f"{SITE}t.html?a{sign}"
    assert parse_rst(fix(site, "a.rst", "See U here.", new).replace("V", new))[0] == [new]


RULE, CELL = "=" * len(OLD), "-" * len(OLD)


@pytest.mark.parametrize("table", [
    f"- {RULE} =\n  U a\n  {RULE} =", f":field: {RULE} =\n   U a\n   {RULE} =",
    f"So::\n\n   == ==\n\n{RULE} =\nU a\n{RULE} =", f"{RULE}\t=\nU\ta\n{RULE}\t=",
    f"+-{CELL}-+\n|+{CELL}+|\n||U||\n|+{CELL}+|\n+-{CELL}-+"])
def test_a_table_is_widened_wherever_it_stands(site, table):
    links, rest = parse_rst(fix(site, "a.rst", table).replace("V", NEW))
    assert links == [NEW] and "<message>" not in rest


def test_code_in_a_cell_or_after_an_unclosed_fence(site):
    table = f"+--{CELL}+\n|::{' ' * len(OLD)}|\n|  {' ' * len(OLD)}|\n|  U|\n+--{CELL}+"
    assert fix(site, "a.rst", table) == table
    assert fix(site, "a.md", "> ```\n> a\n\n```\n<U>\n```\n<U>").endswith("<U>\n```\n<V>")


def test_an_edit_that_fails_its_proof_is_left_and_the_others_are_made(site):
    """The address would be too short for its three lines."""
    old = f"{SITE}long/way/round.html"
    wrapped = f".. _a: {SITE}long/\n   way/\n   round.html\n"
    Site(site.top).write({"docs/a.rst": f"{old}\n\n{wrapped}\n{old}\n", "moves": f"{old} {SITE}\n"})
    notes = site.link().run(*FIX, "--replace=moves").stderr
    assert "not edited: docs/a.rst:3: " in notes and "would lose its shape" in notes
    assert (site.top / "docs/a.rst").read_text() == f"{SITE}\n\n{wrapped}\n{SITE}\n"


def test_runs_at_once_lose_no_edit_in_silence(site):
    names = [f"p{number}" for number in range(8)]
    Site(site.top).write({"docs/a.rst": "".join(f"{SITE}{name}.rst\n\n" for name in names)})
    site.write({f"{name}.html": "" for name in names})
    runs = [subprocess.Popen([PROGRAM, "html", "--offline", *FIX, f"--exclude-href=^(?!.*{name})"],
                             cwd=site.top, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                             text=True) for name in names]
    notes = [each.communicate()[1] for each in runs]
    text = (site.top / "docs/a.rst").read_text()
    assert ".html" in text
    for name, note in zip(names, notes):
        assert ("fixed 1 link" if f"{name}.html" in text else "has changed since") in note


def test_a_hard_link_is_not_cut(site):
    file = Site(site.top).write({"docs/a.rst": OLD}).path / "docs/a.rst"
    os.link(file, site.top / "twin")
    result = site.write({"t.html": ids("x")}).run(*FIX)
    assert "hard link" in result.stderr and "--fix" not in result.stdout
    assert file.samefile(site.top / "twin") and file.read_text() == OLD


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs Linux's extended attributes")
def test_the_group_and_extended_attributes_are_kept(site):
    file = Site(site.top).write({"docs/a.rst": OLD}).path / "docs/a.rst"
    group = 4321 if os.geteuid() == 0 else [os.getegid(), *os.getgroups()][-1]
    os.chown(file, -1, group)
    file.chmod(0o660)
    try:
        os.setxattr(file, "user.note", b"mine")
    except OSError:
        pytest.skip("needs a file system with extended attributes")
    site.write({"t.html": ids("x")}).run(*FIX)
    assert (file.read_text(), os.getxattr(file, "user.note")) == (NEW, b"mine")
    assert (file.stat().st_gid, file.stat().st_mode & 0o777) == (group, 0o660)


@pytest.mark.parametrize("option", ["--links-from=docs", "--source-dir=docs"])
def test_nothing_is_edited_in_a_checkout_that_git_refuses(site, option):
    Site(site.top).write({"docs/index.rst": OLD})
    track(site.top)
    site.write({"t.html": ids("x")}).link(OLD)
    notes = site.run("--site-url", SITE, option, "--fix",
                     env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_NOSYSTEM": "1",
                          "GIT_CONFIG_GLOBAL": os.devnull}).stderr
    assert "not edited: docs/index.rst:1" in notes and "dubious ownership" in notes
    assert (site.top / "docs/index.rst").read_text() == OLD


def test_a_folder_that_cannot_be_listed_leaves_the_run_unfinished(tmp_path):
    """Its path is too long for the system, which holds for root too."""
    Site(tmp_path).write({"docs/a.rst": ""})
    folder = os.open(tmp_path / "docs", os.O_RDONLY)
    for _ in range(21):
        os.mkdir("d" * 200, dir_fd=folder)
        above, folder = folder, os.open("d" * 200, os.O_RDONLY, dir_fd=folder)
        os.close(above)
    os.close(folder)
    result = run("--offline", "--links-from=docs", "-fjson", cwd=tmp_path)
    subprocess.run(["rm", "-r", "docs"], cwd=tmp_path, check=True)
    assert result.returncode == 2 and "cannot look for sources in" in result.stderr
    assert '"complete": false' in result.stdout


@pytest.mark.parametrize("name, before, after", [
    ("a.md", r"See \U", r"See \U"), ("a.md", r"See \\U", r"See \\<V>"),
    ("a.md", r"See \\\U and U", r"See \\\U and <V>"), ("a.h", r"/// See \U", r"/// See \U"),
    ("a.ipynb", NOTEBOOK % r"See \\U", NOTEBOOK % r"See \\U"),
    ("a.ipynb", NOTEBOOK % r"See \\\\U", NOTEBOOK % r"See \\\\<V>")])
def test_no_markup_is_added_where_a_backslash_would_escape_it(site, name, before, after):
    assert fix(site, name, before, SITE + "t.html?a=") == after


def test_a_backslash_does_not_hinder_an_edit_that_adds_no_markup(site):
    assert fix(site, "a.md", r"See \U") == r"See \V"
