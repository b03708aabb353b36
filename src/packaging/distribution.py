"""Libraries that are compiled into the program, from Debian's or Ubuntu's source packages.

Each is built as its own notes on building without autotools say.
"""

from __future__ import annotations

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

from autotools import run
from notices import Notice


def prepare_jansson(folder: Path) -> list[Path]:
    text = (folder / "jansson_config.h.in").read_text(encoding="utf-8")
    text = re.sub(r"@json_\w+@", "1", text.replace("@json_inline@", "inline"))
    (folder / "jansson_config.h").write_text(text, encoding="utf-8")
    (folder / "jansson_private_config.h").touch()  # its settings are given as flags
    return sorted(folder.glob("*.c"))


def prepare_pcre2(folder: Path) -> list[Path]:
    for name in ("config.h.generic", "pcre2.h.generic", "pcre2_chartables.c.dist"):
        shutil.copyfile(folder / name, (folder / name).with_suffix(""))
    listing = (folder.parent / "Makefile.am").read_text(encoding="utf-8").replace("\\\n", "")
    names = re.findall(r"^COMMON_SOURCES =(.*)", listing, re.MULTILINE)[0].split()
    return [folder / "pcre2_chartables.c",
            *(folder.parent / name for name in names if name.endswith(".c"))]


@dataclass(frozen=True)
class Library:
    prepare: Callable[[Path], list[Path]]  # is given src/, and returns the files to compile
    defines: str
    headers: tuple[str, ...]
    licence: str
    home_page: str


LIBRARIES = {
    "jansson": Library(
        prepare_jansson, "HAVE_STDINT_H HAVE_UNISTD_H HAVE_SYS_TYPES_H HAVE_FCNTL_H HAVE_OPEN "
        "HAVE_READ HAVE_CLOSE HAVE_ATOMIC_BUILTINS USE_URANDOM USE_WINDOWS_CRYPTOAPI",
        ("jansson.h", "jansson_config.h"), "MIT", "https://github.com/akheron/jansson"),
    "pcre2": Library(
        prepare_pcre2, "HAVE_CONFIG_H HAVE_MEMMOVE PCRE2_CODE_UNIT_WIDTH=8 SUPPORT_UNICODE",
        ("pcre2.h",), "BSD-3-Clause", "https://www.pcre.org/"),
}


def apt_for_sources(folder: Path) -> tuple[list[str], list[str]]:
    """An apt-get command for the sources of the system's own archives, and their suites, with the
    release itself last. Its lists are in `folder`, so the system's are left alone."""
    if not shutil.which("apt-get") or not shutil.which("dpkg-source"):
        raise SystemExit("this wheel needs source packages: build it on Debian or Ubuntu, with "
                         "dpkg-dev installed")
    listing = subprocess.check_output(
        ["apt-get", "indextargets", "--format", "$(ORIGIN) $(REPO_URI) $(RELEASE)",
         "Created-By: Packages", "Component: main"], text=True)
    archives = sorted(set(re.findall(r"^(?:Debian|Ubuntu) (\S+) (\S+)$", listing, re.MULTILINE)))
    if not archives:
        raise SystemExit("apt knows no archive of Debian's or Ubuntu's; run `apt-get update`")
    settings = {"Etc::SourceList": folder / "sources.list", "Etc::SourceParts": "-",
                "State::Lists": folder / "lists", "Cache": folder / "cache"}
    command = ["apt-get", "-o", "Acquire::Retries=3",
               *(f"-oDir::{name}={value}" for name, value in settings.items())]
    if not (folder / "updated").exists():
        for name in ("lists/partial", "cache"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / "sources.list").write_text(
            "".join(f"deb-src {uri} {suite} main\n" for uri, suite in archives))
        run([*command, "update"], quiet=True)
        (folder / "updated").touch()
    return command, sorted((suite for _, suite in archives), reverse=True)


def fetch(name: str, folder: Path) -> Path:
    """Unpacks a source package in `folder`, with the distribution's patches."""
    if not any(folder.glob(f"{name}-*/debian")):
        apt, suites = apt_for_sources(folder)
        if subprocess.run([*apt, "source", name], cwd=folder, capture_output=True).returncode:
            print(f"warning: the mirror lacks the newest source of {name}; using {suites[-1]}'s")
            run([*apt, "source", f"{name}/{suites[-1]}"], folder, quiet=True)
    return next(folder.glob(f"{name}-*/debian")).parent


def build(name: str, downloads: Path, compiler: Sequence[str], folder: Path) -> Notice:
    """Leaves the library's objects and headers in `folder`."""
    library, sources = LIBRARIES[name], fetch(name, downloads)
    for file in library.prepare(sources / "src"):
        run([*compiler, "-w", "-c", *(f"-D{each}" for each in library.defines.split()),
             f"-I{file.parent}", file, "-o", folder / f"{name}-{file.stem}.o"])
    for header in library.headers:
        shutil.copyfile(sources / "src" / header, folder / header)
    changes = (sources / "debian/changelog").read_text(encoding="utf-8")
    return Notice(name, re.findall(r"\((.*?)\)", changes)[0], "the distribution's source",
                  library.licence, library.home_page, tuple(sources.glob("LICEN[CS]E*")))
