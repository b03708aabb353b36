"""Builds wheels that hold the program and all its libraries, on x86-64 Linux for every target.

The compilers and libraries are conda-forge's newest, so the result hardly depends on the machine.
"""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import tempfile
from pathlib import Path
from typing import Sequence

import autotools
import distribution
import manuals
import notices
import wheel_file
from bundle import BUNDLES, Bundle
from conda import Environment
from targets import GLIBC, TARGETS, Target

SIZE_LIMIT = 12_000_000
TOOLS = ("llvm-tools=20", "patchelf", "cmark-gfm")
GCC = {"linux": ("gcc_impl_linux-64", f"sysroot_linux-64={GLIBC}"), "windows": ("gcc_impl_win-64",)}
ZIG = ("zig=0.15",)  # its versions differ in their flags; this one is built on LLVM 20
# These are the same for every target, and are not published for all.
HEADERS = ("libxml2-devel>=2.14", "xxhash")
LINKED = ("libxml2", "libiconv", "libsqlite", "zlib", "pcre2", "jansson")


class Builder:
    def __init__(self, work: Path, targets: Sequence[Target], flags: Sequence[str],
                 is_kept: bool) -> None:
        self.work, self.flags = work, flags
        self.cache = ["ccache"] if is_kept and shutil.which("ccache") else []  # zig has its own
        compilers = {name for target in targets
                     for name in (ZIG if target.zig else GCC[target.system])}
        self.toolchain = Environment(work / "tools", "linux-64", [*TOOLS, *sorted(compilers)])
        self.tools = self.toolchain.root / "bin"
        self.headers = Environment(work / "headers", "linux-64", HEADERS)
        self.sources = work / "sources"
        shutil.rmtree(self.sources, ignore_errors=True)
        autotools.copy_sources(self.sources)

    def compiler(self, target: Target) -> list[str]:
        command = ([str(self.tools / "zig"), "cc", "-target", target.zig, "-g0",
                    "-fno-sanitize=undefined"] if target.zig
                   else [*self.cache, str(self.tools / f"{target.host}-gcc")])
        return [*command, "-O2", "-fstack-protector-strong", f"-ffile-prefix-map={self.work}=.",
                *BUNDLES[target.system].compile_flags, *self.flags]

    def libraries(self, target: Target) -> list[Environment]:
        # SQLite has builds without ICU. libcurl has none, nor has libxml2 for every target, so they
        # cannot be installed together; no_icu.c says how the wheel does without ICU all the same.
        main = [name for name in LINKED + target.extras
                if name not in (*target.from_source, "libxml2")]
        folder = self.work / target.name
        return [Environment(folder / "main", target.conda, main, without=["icu"]),
                Environment(folder / "curl", target.conda, ["libcurl", "libxml2-16"])]

    def compile(self, target: Target, bundle: Bundle, folder: Path) -> Path:
        """Returns the prefix that the program is installed in."""
        # Only these headers are taken from another platform's packages.
        extra = folder / "extra"
        shutil.copytree(self.headers.root / "include/libxml2", extra)
        shutil.copy(self.headers.root / "include/xxhash.h", extra)
        bundle.notices.append(self.headers.owners["include/xxhash.h"].notice())
        for name in target.from_source:
            bundle.notices.append(
                distribution.build(name, self.work / "downloads", bundle.compiler, extra))
        libraries = [*sorted(extra.glob("*.o")),
                     *(bundle.take_library(bundle.file_names[name])
                       for name in LINKED if name not in target.from_source)]
        headers = [extra, *(each.root / "include" for each in bundle.environments)]
        # zig searches its own headers before those of -isystem, and has an iconv.h among them.
        include = "-I" if target.zig else "-isystem "
        # Linux's linker looks for what those libraries need in their turn.
        further = [f"-Wl,-rpath-link,{each.root}/lib" for each in bundle.environments
                   if target.system == "linux" and not target.zig]
        settings = {
            "CC": " ".join(bundle.compiler), "CFLAGS": "", "CPPFLAGS": "", "LIBS": "",
            "LDFLAGS": " ".join(["-s", *bundle.link_flags, *further]),
            "AR": self.tools / "llvm-ar", "RANLIB": self.tools / "llvm-ranlib", "STRIP": "true",
            "DEPS_CFLAGS": " ".join(f"{include}{each}" for each in headers),
            "DEPS_LIBS": " ".join(map(str, libraries)),
            "PKG_CONFIG": "false", "PYTHON": ":",
            **{f"{name}_{kind}": " " for name in ("CURL", "XXHASH") for kind in ("CFLAGS", "LIBS")},
        }
        return autotools.install(self.sources, folder, [
            "--build=x86_64-linux-gnu", f"--host={target.host}",
            f"--with-libcurl-file=$ORIGIN/{bundle.own_name(bundle.file_names['libcurl'])}",
            *(f"{name}={value}" for name, value in settings.items())])

    def build(self, target: Target) -> Path:
        folder = self.work / target.name / "build"
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "bundle").mkdir(parents=True)
        bundle = BUNDLES[target.system](folder / "bundle", self.libraries(target), self.toolchain,
                                        self.compiler(target))
        prefix = self.compile(target, bundle, folder)
        command, = (prefix / "bin").iterdir()
        bundle.add_needs_of(command.rename(bundle.folder / command.name))
        for name in ("libcurl", *target.extras):
            bundle.add_library(bundle.file_names[name])
        bundle.finish()
        notices.write(bundle.notices, prefix / "licenses")
        manuals.write(prefix, f"{self.tools}{os.pathsep}{os.environ['PATH']}")
        # Not lib/, which `pip install --target` leaves out.
        shutil.copytree(bundle.folder, prefix / "libexec/anchorwatch")
        if target.system != "windows":
            shutil.copyfile(Path(__file__).with_name("launcher.sh"), command)
            command.chmod(0o755)
        wheel = wheel_file.write(prefix, target.tag, folder)
        if wheel.stat().st_size > SIZE_LIMIT:
            raise SystemExit(f"{wheel.name} has {wheel.stat().st_size} bytes, over {SIZE_LIMIT}")
        return wheel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the wheels go")
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)} (all)")
    parser.add_argument("--work", type=Path, help="keep downloads and compiled code here")
    parser.add_argument("--cflags", default="", help="more flags for the compiler")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}; there are {', '.join(TARGETS)}")
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise SystemExit("wheels are built on x86-64 Linux; elsewhere, use `pip install .`")
    if not shutil.which("micromamba"):
        raise SystemExit("micromamba is not on the PATH. The wheels' compilers and libraries are "
                         "installed with it; see https://mamba.readthedocs.io/")
    if not shutil.which("mandoc"):
        print("warning: mandoc is not installed, so the manuals will not be there as HTML")
    targets = [TARGETS[name] for name in options.targets or TARGETS]
    options.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = (options.work or Path(temporary)).resolve()
        for name in ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR", "CCACHE_DIR"):
            os.environ[name] = str(work / "compiled")
        builder = Builder(work, targets, options.cflags.split(), is_kept=bool(options.work))
        for target in targets:
            wheel = Path(shutil.copy(builder.build(target), options.folder))
            print(f"{wheel}: {wheel.stat().st_size / 1e6:.1f} MB", flush=True)


if __name__ == "__main__":
    main()
