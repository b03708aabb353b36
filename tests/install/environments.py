"""Virtual environments outside the checkout, and what every way of installing must give."""

import shutil
import subprocess
import sys

from support.program import TESTS, TOP, Site

CONF = "extensions = ['sphinx_anchorwatch']\n"
MAKEFILE = "html:\n\t'$(PYTHON)' -m sphinx -M html . _build -N -W --keep-going\n"


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def must(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_checkout(folder):
    """Copies the files that git tracks or would track, as they are now."""
    for name in must("git", "ls-files", "-zco", "--exclude-standard", cwd=TOP).split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(TOP / name, folder / name, follow_symlinks=False)
    return folder


class Environment:
    """It is never activated. It sees the Sphinx and the pip of the Python that runs the tests."""

    def __init__(self, path):
        must(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", path)
        self.path, self.python, self.program = path, path / "bin/python", path / "bin/anchorwatch"

    def pip(self, *arguments, **options):
        return run(self.python, "-m", "pip", "--no-cache-dir", *arguments, **options)

    def install(self, *arguments, **options):
        result = self.pip("install", "--no-index", *arguments, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return self

    def make_html(self, text):
        docs = Site(self.path.parent / "docs").write(
            {"conf.py": CONF, "Makefile": MAKEFILE, "index.rst": f"Title\n=====\n\n{text}\n"})
        shutil.rmtree(docs.path / "_build", ignore_errors=True)
        return run("make", "html", f"PYTHON={self.python}", cwd=docs.path)

    def assert_has_both_parts(self):
        assert_checks_the_example(self.program)
        assert_checks_the_example(self.python, "-m", "anchorwatch")
        assert must(self.python, "-c", """if True:
            from importlib.metadata import distribution
            print(*[each.group for each in distribution("anchorwatch").entry_points])
            """) == "sphinx.builders\n"
        result = self.make_html("`a <gone.html>`__")
        assert result.returncode != 0
        assert "index.rst:4: WARNING: no such file: gone.html" in result.stderr, result.stderr
        version = must(self.program, "--version").split()[1]
        assert must(self.python, "-c", """if True:
            import importlib.metadata, sphinx_anchorwatch
            print(importlib.metadata.version("anchorwatch"), sphinx_anchorwatch.__version__)
            """).split() == [version, version]


def assert_checks_the_example(*command, **options):
    result = run(*command, "--offline", TESTS / "example", **{"cwd": "/", **options})
    assert result.returncode == 1 and "shapes::Circle::area" in result.stdout, result.stderr
