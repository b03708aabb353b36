"""Runs the program on sites that a test writes."""

import importlib
import json
import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from support.warm_sphinx import run_sphinx

TESTS = Path(__file__).resolve().parents[1]
TOP = TESTS.parent
BUILD = Path(os.environ.get("BUILD_DIR", TOP))
PROGRAM = BUILD / ("anchorwatch.exe" if os.name == "nt" else "anchorwatch")
SANITIZED = PROGRAM.exists() and any(
    mark in PROGRAM.read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


def lacking(what):
    """Skips a test for want of a tool. CI has installed them all, so there it fails."""
    (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")


def needs_posix():
    if os.name != "posix":
        pytest.skip("needs POSIX")


def tool(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin") or lacking(name)


def module(name):
    try:
        found = importlib.import_module(name)
    except ImportError:
        found = None
    # Without Sphinx, Python takes the folder tests/sphinx for an empty package.
    is_real = getattr(found, "__file__", None) or name in sys.builtin_module_names
    return found if is_real else lacking(f"the Python module {name}")


def run(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    result = subprocess.run([PROGRAM, *map(str, arguments)], encoding="utf-8",
                            env={**os.environ, **(env or {})}, **options)
    assert result.returncode in (0, 1, 2), result.stderr
    assert "Sanitizer" not in (result.stderr or "") and "runtime error" not in (result.stderr or "")
    return result


def run_on_terminal(*arguments, env=None):
    """Returns all that a terminal would have been sent."""
    needs_posix()
    ours, theirs = os.openpty()
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=theirs, stderr=theirs,
                          env={**os.environ, "TERM": "xterm", **(env or {})}):
        os.close(theirs)
        shown = b""
        try:
            while piece := os.read(ours, 4096):
                shown += piece
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown.decode()


class Report:
    def __init__(self, result):
        assert result.stdout, result.stderr
        self.code, self.text, self.stderr = result.returncode, result.stdout, result.stderr
        self.data = json.loads(result.stdout)
        self.summary, self.findings = self.data["summary"], self.data["findings"]
        self.pairs = {(each["kind"], each["target"]) for each in self.findings}
        self.kinds = [each["kind"] for each in self.findings]
        self.occurrences = [one for each in self.findings for one in each["occurrences"]]

    def suggestions(self):
        """href -> (target, certain), or None."""
        return {one["href"]: (one["suggestion"]["target"], one["suggestion"]["certain"])
                if "suggestion" in one else None for one in self.occurrences}

    def answer_lines(self):
        return sorted(f"{kind}\t{target}" for kind, target in self.pairs
                      if kind in ("missing-file", "missing-anchor"))


def check(folder, *arguments, **options):
    return Report(run(folder, "--offline", "--format", "json", *arguments, **options))


class Site:
    """A built tree. The program runs in the folder above it."""

    def __init__(self, path):
        self.path, self.top = path, path.parent
        path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, contents in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return self

    def link(self, *hrefs):
        return self.write({"index.html": links(*hrefs)})

    def run(self, *arguments, **options):
        return run(self.path.name, "--offline", *arguments, cwd=self.top, **options)

    def check(self, *arguments, **options):
        return check(self.path.name, *arguments, cwd=self.top, **options)

    def online(self, *arguments, private=True, **options):
        return Report(run(self.path.name, "--format", "json", *["--allow-private"] * private,
                          *arguments, cwd=self.top, **options))


def links(*hrefs):
    return "".join(f'<a href="{href}">x</a>\n' for href in hrefs)


def ids(*names):
    return "".join(f'<section id="{name}"></section>\n' for name in names)


def stub(destination, passes_fragment=False):
    script = f'<script>location.replace("{destination}" + location.hash)</script>'
    return f'<meta http-equiv="refresh" content="0; url={destination}">' + script * passes_fragment


def inventory(*rows):
    header = b"# Sphinx inventory version 2\n# Project: p\n# Version: 1\n# zlib\n"
    return header + zlib.compress("".join(f"{row}\n" for row in rows).encode())


def sphinx_build(source, output, *arguments, builder="html", env=None, must_pass=True):
    module("sphinx")
    result = run_sphinx(["-N", "-b", builder, *arguments, source, output],
                        {**os.environ, **(env or {})})
    assert result.returncode == 0 or not must_pass, result.stderr
    return result


def probe(requests):
    """Asks support/probe.c."""
    if not (BUILD / "probe").exists():
        lacking("the probe, which `make check` builds")
    result = subprocess.run([BUILD / "probe"], capture_output=True, text=True, check=True,
                            input="".join(json.dumps(each) + "\n" for each in requests))
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(answers) == len(requests)
    return answers


def track(folder):
    """Makes a checkout that tracks all the files there, but for those that git ignores."""
    git(folder, "init", "-q")
    git(folder, "add", ".")


def git(folder, *arguments):
    return subprocess.run([tool("git"), *arguments], cwd=folder, check=True, capture_output=True,
                          text=True).stdout
