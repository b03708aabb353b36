"""Puts the libraries that a program needs beside it.

`auditwheel repair` and its like do this for Python's extension modules. For a program it adds a
Python script in front, which takes longer to start than a small site takes to check.
"""

from __future__ import annotations

import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Sequence

from autotools import run
from conda import Environment
from notices import Notice
from targets import GLIBC


class Bundle:
    """A subclass for each system says what is its own way."""

    left_to_system: str  # a pattern for the libraries that every such system has
    file_names: dict[str, str]  # of the libraries that the program itself uses
    library_folder = "lib"
    compile_flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()

    def __init__(self, folder: Path, environments: Sequence[Environment], toolchain: Environment,
                 compiler: Sequence[str]) -> None:
        """Of the environments, the first that has a file counts. The last one has libcurl."""
        self.folder, self.environments = folder, environments
        self.toolchain, self.tools, self.compiler = toolchain, toolchain.root / "bin", compiler
        self.notices: list[Notice] = []

    def take(self, path: str) -> Path:
        """Finds a file in the environments, and notes that its package is in use."""
        for environment in self.environments:
            if found := environment.find(path):
                self.notices.append(found[0].notice())
                return found[1]
        raise SystemExit(f"no package has {path}")

    def take_library(self, name: str) -> Path:
        return self.take(f"{self.library_folder}/{name}")

    def own_name(self, library: str) -> str:
        return library

    def needs_of(self, file: Path) -> list[str]:
        listing = subprocess.check_output([self.tools / "llvm-readobj", "--needed-libs", file],
                                          text=True)
        return [name.rpartition("/")[2] for name in listing.partition("[")[2].split()[:-1]
                if not re.fullmatch(self.left_to_system, name, re.IGNORECASE)]

    def add_needs_of(self, file: Path) -> None:
        """Adds the libraries that a file in the folder links to, and has it load those."""
        for name in self.needs_of(file):
            self.add_library(name)

    def add_library(self, name: str) -> None:
        copy = self.folder / self.own_name(name)
        if copy.exists():
            return
        if re.match("(lib)?icu", name):
            with_icu = self.environments[-1].root
            compiler = [word for word in self.compiler if word != "-fPIE"]
            run([*compiler, "-s", "-shared", *self.stand_in_flags(copy.name),
                 f"-I{with_icu}/include", "-o", self.folder.with_name(copy.name),
                 Path(__file__).with_name("no_icu.c")])
            self.folder.with_name(copy.name).rename(copy)
        else:
            self.copy_library(self.take_library(name), copy)
        self.add_needs_of(copy)

    def copy_library(self, library: Path, copy: Path) -> None:
        shutil.copyfile(library, copy)

    def stand_in_flags(self, name: str) -> list[str]:
        return []

    def finish(self) -> None:
        """Is called when all is in the folder."""


class LinuxBundle(Bundle):
    left_to_system = r"(ld-linux-[\w-]+|lib(c|dl|m|pthread|resolv|rt))\.so\.\d"
    file_names = {"libcurl": "libcurl.so.4", "libxml2": "libxml2.so.16", "zlib": "libz.so.1",
                  "libiconv": "libiconv.so.2", "libsqlite": "libsqlite3.so", "pcre2":
                  "libpcre2-8.so.0", "jansson": "libjansson.so.4", "libidn2": "libidn2.so.0"}
    compile_flags = ("-fPIE", "-D_FORTIFY_SOURCE=2")
    link_flags = ("-pie", "-Wl,-z,relro,-z,now,--as-needed")

    def own_name(self, library: str) -> str:
        """A name that no library of the system has, so that neither is taken for the other."""
        return library.replace(".so", "-anchorwatch.so", 1)

    def add_needs_of(self, file: Path) -> None:
        patchelf = self.tools / "patchelf"
        for name in self.needs_of(file):
            self.add_library(name)
            run([patchelf, "--replace-needed", name, self.own_name(name), file])
        run([patchelf, "--set-rpath", "$ORIGIN", file])

    def copy_library(self, library: Path, copy: Path) -> None:
        run([self.tools / "llvm-strip", "--strip-unneeded", "-o", copy, library])
        run([self.tools / "patchelf", "--set-soname", copy.name, copy])

    def stand_in_flags(self, name: str) -> list[str]:
        return ["-fPIC", f"-Wl,-soname,{name}"]

    def correct_libidn2s_notice(self) -> None:
        """conda-forge's package names the wrong licence, and has the text of the GPL but not the
        LGPL's additions. These are the terms of libidn2's own COPYING, which its header repeats."""
        by_name = {notice.name: notice for notice in self.notices}
        if wrong := by_name.get("libidn2"):
            lesser = [file for file in by_name["libunistring"].files if file.name != "COPYING"]
            by_name["libidn2"] = replace(
                wrong, licence="(LGPL-3.0-or-later OR GPL-2.0-or-later) AND Unicode-DFS-2016",
                files=(*wrong.files, *lesser, self.environments[0].root / "include/idn2.h"))
        self.notices = list(by_name.values())

    def finish(self) -> None:
        self.correct_libidn2s_notice()
        listing = subprocess.check_output(
            [self.tools / "llvm-readobj", "--version-info", *self.folder.iterdir()], text=True)
        newest = max(tuple(map(int, version))
                     for version in re.findall(r"Name: GLIBC_(\d+)\.(\d+)", listing))
        if newest > tuple(map(int, GLIBC.split("."))):
            raise SystemExit(f"the program or one of its libraries needs a glibc after {GLIBC}")


class WindowsBundle(Bundle):
    left_to_system = (r"(api-ms-win-[\w-]+|advapi32|bcrypt|crypt32|iphlpapi|kernel32|normaliz|ntdll"
                      r"|secur32|shell32|user32|wldap32|ws2_32)\.dll")
    file_names = {"libcurl": "libcurl.dll", "libxml2": "libxml2.dll", "zlib": "zlib.dll",
                  "libiconv": "iconv.dll", "libsqlite": "sqlite3.dll", "pcre2": "pcre2-8.dll"}
    library_folder = "bin"
    # On Windows, gcc does not align the stack for the AVX2 values that it keeps there.
    compile_flags = ("-Wa,-muse-unaligned-vector-move",)
    link_flags = ("-static",)  # the threads, and gcc's own library

    def own_name(self, library: str) -> str:
        return library.lower()

    def take_library(self, name: str) -> Path:
        return super().take_library(name.lower())

    def stand_in_flags(self, name: str) -> list[str]:
        return ["-DU_COMMON_IMPLEMENTATION", *self.link_flags]

    def finish(self) -> None:
        self.notices += [package.notice() for package in set(self.toolchain.owners.values())
                         if re.search("-(crt|winpthreads)-", package.name)]


class MacBundle(Bundle):
    """conda-forge's libraries find each other by @rpath, so they and their signatures are kept."""

    left_to_system = r"/(usr/lib|System/Library)/.*"
    file_names = {"libcurl": "libcurl.4.dylib", "libxml2": "libxml2.16.dylib",
                  "zlib": "libz.1.dylib", "libiconv": "libiconv.2.dylib",
                  "libsqlite": "libsqlite3.dylib", "pcre2": "libpcre2-8.0.dylib"}
    link_flags = ("-Wl,-rpath,@executable_path",)

    def stand_in_flags(self, name: str) -> list[str]:
        version = name.split(".")[1] + ".0.0"
        return [f"-Wl,-install_name,@rpath/{name}", f"-Wl,-compatibility_version,{version}",
                f"-Wl,-current_version,{version}"]


BUNDLES: dict[str, type[Bundle]] = {
    "linux": LinuxBundle, "windows": WindowsBundle, "macos": MacBundle}
