"""Runs configure and make on a copy of the sources, so that a checkout is left as it is."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import Mapping, Sequence

TOP = Path(__file__).resolve().parents[2]
SOURCES = ("configure.ac", "Makefile.am", "README.md", "bootstrap", "pyproject.toml", "man", "src",
           "tests")
WRITTEN_BY_AUTORECONF = ("aclocal.m4", ".build-aux", "Makefile.in", "configure")
LEFT_BY_BUILDS = shutil.ignore_patterns("*.o", ".deps", ".dirstamp", "__pycache__", "*.egg-info")
# A tarball's files may have lost their times, and make would then ask for the autotools.
KEEP_GENERATED_FILES = ("ACLOCAL=:", "AUTOCONF=:", "AUTOMAKE=:")


def run(command: Sequence[str | Path], folder: Path | None = None,
        variables: Mapping[str, str] | None = None, quiet: bool = False) -> None:
    """Ends the build if the command fails. A quiet one's output is shown only then."""
    # Under `make wheel`, these would pass that make's flags on to this build.
    inherited = {name: value for name, value in os.environ.items()
                 if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")}
    result = subprocess.run(command, cwd=folder, env={**inherited, **(variables or {})},
                            stdout=subprocess.PIPE if quiet else None,
                            stderr=subprocess.STDOUT if quiet else None, errors="replace")
    if result.returncode:
        raise SystemExit(f"{result.stdout or ''}{Path(command[0]).name} failed with exit status "
                         f"{result.returncode}")


def require(*programs: str) -> None:
    missing = [name for name in programs if not shutil.which(name)]
    if missing:
        advice = Path(__file__).with_name("prerequisites.txt").read_text(encoding="utf-8")
        raise SystemExit(f"not found: {', '.join(missing)}\n\n{advice}")


def copy_sources(folder: Path) -> None:
    """Fills a new folder with sources that are ready for ./configure."""
    # A checkout's configure, if it has one, may be older than its configure.ac.
    is_tarball = (TOP / "configure").exists() and not (TOP / ".git").exists()
    require("make", *(() if is_tarball else ("autoreconf", "automake", "pkg-config")))
    folder.mkdir()
    for name in SOURCES + (WRITTEN_BY_AUTORECONF if is_tarball else ()):
        if (TOP / name).is_dir():
            shutil.copytree(TOP / name, folder / name, ignore=LEFT_BY_BUILDS)
        else:
            shutil.copy2(TOP / name, folder / name)
    for each in folder.rglob("*"):  # the sources may be read-only
        each.chmod(each.stat().st_mode | 0o200)
    if not is_tarball:
        run(["autoreconf", "--install"], folder, quiet=True)


def make(folder: Path, *arguments: str) -> None:
    run(["make", "-s", f"-j{os.cpu_count() or 1}", *KEEP_GENERATED_FILES, *arguments], folder,
        quiet=True)


def install(sources: Path, work: Path, options: Sequence[str] = ()) -> Path:
    """Builds in `work`, and returns a prefix with bin/, share/ and Python's packages in python/."""
    run([sources / "configure", "-q", "--disable-dependency-tracking", "--prefix=/prefix",
         *options], work)
    make(work, "install-strip", f"DESTDIR={work}", "extensiondir=/prefix/python")
    # A wheel has its own record of what is installed.
    shutil.rmtree(work / "prefix/python/anchorwatch.egg-info", ignore_errors=True)
    return work / "prefix"


def distribute(work: Path) -> Path:
    """Returns a folder in `work` with what `make dist` would pack."""
    sources = work / "sources"
    copy_sources(sources)
    run(["./configure", "-q"], sources)
    make(sources, "distdir", "distdir=distributed")
    return sources / "distributed"
