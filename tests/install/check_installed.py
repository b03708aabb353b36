"""A wheel that is installed for the Python that runs these tests, on any system."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sphinx_anchorwatch
from support.program import TESTS, Site, run


@pytest.fixture
def folder(tmp_path):
    """A working folder with a program named anchorwatch that is not the one to run."""
    decoy = os.environ["COMSPEC"] if os.name == "nt" else shutil.which("true")
    shutil.copy(decoy, tmp_path / f"anchorwatch{Path(decoy).suffix}")
    return tmp_path


def python(folder, *arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=folder, input="",
                          capture_output=True, encoding="utf-8", errors="replace",
                          env={**os.environ, "ANCHORWATCH_OPTIONS": "--offline"})


def test_python_runs_it_as_a_module(folder):
    result = python(folder, "-m", "anchorwatch", "--offline", TESTS / "example")
    assert result.returncode == 1 and "shapes::Circle::area" in result.stdout, result.stderr


@pytest.mark.skipif(os.name != "nt", reason="check_wheel.py tries the other systems' command")
def test_pip_has_made_a_command():
    result = subprocess.run([Path(sys.prefix, "Scripts/anchorwatch.exe"), "--version"],
                            capture_output=True, text=True)
    assert result.stdout == f"anchorwatch {sphinx_anchorwatch.__version__}\n"


@pytest.mark.parametrize("target, code", [("index.html", 0), ("gone.html", 1)])
def test_make_anchorwatch(folder, target, code):
    Site(folder / "My Docs größe").write(
        {"conf.py": "", "index.rst": f"Title\n=====\n\n`a <{target}>`__\n"})
    result = python(folder, "-m", "sphinx", "-M", "anchorwatch", "My Docs größe", "out")
    assert result.returncode == code, result.stdout + result.stderr
    assert ("index.rst:4" in result.stdout + result.stderr) == bool(code)


def test_help_says_where_the_guide_and_the_manuals_are():
    place = Path(re.search("The guide and the manuals are in (.*)", run("--help").stdout)[1])
    guide = (place / "guide.html").read_text(encoding="utf-8")
    assert "<table>" in guide and 'href="anchorwatch.1.html"' in guide
    assert all((place / f"{page.name}.html").is_file() for page in TESTS.glob("../man/*.[1-9]"))
    report = run(place, "--offline", "--severity=duplicate-id=off")
    assert report.returncode == 0, report.stdout
