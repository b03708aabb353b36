"""The Sphinx extension."""

import shutil

import pytest

from sphinx_project import CONF, ONLINE, Project, warned
from support.program import PROGRAM, TOP, Site, sphinx_build, tool
from support.server import reply, stall


@pytest.fixture
def build(site):
    return Project(site).build


def test_a_clean_build_passes_and_stays_offline(build, server):
    result = build(server.url)
    assert (result.returncode, server.requests) == (0, []) and "0 errors" in result.stdout


def test_findings_are_warnings_that_fail_the_build(build):
    result = build("`a <Index.html>`__\n\n`b <https://h.example/d/gone.html>`__\n",
                   "html_baseurl = 'https://h.example/d/'")
    assert result.returncode != 0
    assert "docs/index.rst:4: WARNING: no such file: Index.html; use index.html" in result.stderr
    assert "docs/index.rst:6: WARNING: no such file: gone.html" in result.stderr


def test_the_closing_line_counts_one_in_the_singular(build):
    assert " links: 1 error, 1 warning, " in build("`a <x>`__ `b <../y>`__").stdout


def test_findings_can_be_suppressed_or_in_a_baseline(build, site):
    assert build("`a <x>`__", "suppress_warnings = ['anchorwatch.missing-file']").returncode == 0
    site.run("--write-baseline", "docs/known")
    (site.top / "docs/anchorwatch.conf").write_text("baseline known")
    assert build("`a <x>`__").returncode == 0


def test_other_builders_are_left_alone(build):
    assert "anchorwatch:" not in build("`a <x>`__", builder="text").stdout


@pytest.mark.parametrize("settings, words", [
    ("anchorwatch_program = 'no-such-program'", "no-such-program"),
    ("anchorwatch_arguments = ['--nonsense']", "unknown option")])
def test_a_check_that_cannot_run_fails_the_build(build, settings, words):
    result = build("", settings)
    assert result.returncode != 0 and words in result.stderr


@pytest.mark.parametrize("settings, words", [
    ("anchorwatch_warn = 'error'", 'must be "all" or "errors"'),
    ("anchorwatch_arguments = '--strict'", "must be a list"),
    ("anchorwatch_arguments = ['--version']", "other than its JSON report"),
    ("linkcheck_ignore = ['*.pdf']", "bad pattern '*.pdf' in linkcheck_ignore"),
    ("linkcheck_request_headers = ['x']", "linkcheck_request_headers does not have the form")])
def test_a_bad_setting_is_named(build, settings, words):
    result = build("", settings)
    assert result.returncode != 0 and words in result.stderr


def test_errors_are_marked_and_warnings_can_leave_the_build_green(build, server):
    server.routes = {"/good": reply(), "/slow": stall}
    text = f"{server.url}/good {server.url}/slow\n\n"
    settings = ONLINE + "linkcheck_timeout = 1\nlinkcheck_retries = 1\n"
    result = build(text, settings)
    line, = warned(result)
    assert result.returncode != 0 and "timed out" in line and "(error)" not in line

    settings += "anchorwatch_warn = 'errors'\n"
    result = build(text, settings)
    assert (result.returncode, warned(result)) == (0, [])
    assert "index.rst:4: the request timed out" in result.stdout

    result = build(text + f"{server.url}/dead", settings)
    line, = warned(result)
    assert result.returncode != 0 and "/dead (error)" in line


def test_a_source_outside_the_source_folder(build, site, server):
    readme = site.top / "README.rst"
    readme.write_text(f"Text.\n\n{server.url}/dead\n")
    line, = warned(build("", ONLINE + f"anchorwatch_arguments += ['--links-from={readme}']"))
    assert line.startswith(f"{readme}:3: ")


def test_the_program_beside_the_extension_comes_before_the_path(tmp_path, site):
    packages = tmp_path / "prefix/lib/python3/site-packages"
    shutil.copytree(TOP / "src/extension/sphinx_anchorwatch", packages / "sphinx_anchorwatch")
    (tmp_path / "prefix/bin").mkdir()
    (tmp_path / "prefix/bin/anchorwatch").symlink_to(PROGRAM)
    (tmp_path / "anchorwatch").symlink_to(tool("false"))
    source = Site(tmp_path / "docs").write({"conf.py": CONF, "index.rst": "Title\n====="})
    result = sphinx_build(source.path, site.path,
                          env={"PYTHONPATH": str(packages), "PATH": str(tmp_path)})
    assert "0 errors" in result.stdout
