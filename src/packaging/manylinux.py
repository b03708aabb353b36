"""Builds the wheel that runs on any x86-64 Linux with glibc. Usage: manylinux.py FOLDER

The compiler and the libraries are conda-forge's newest, so the result does not depend on the
machine that builds it.
"""

from __future__ import annotations

import platform
import shutil
import sys
import tempfile
from pathlib import Path

import autotools
import wheel_file
from bundle import Bundle, private_name
from conda import Environment

GLIBC = "2.28"
SIZE_LIMIT = 15_000_000
TOOLS = ("gcc_impl_linux-64", f"sysroot_linux-64={GLIBC}", "patchelf", "pkg-config")
LIBRARIES = ("libxml2-devel>=2.14", "libiconv", "libidn2", "pcre2", "zlib", "jansson", "libsqlite",
             "xxhash")
LIBCURL = "libcurl.so.4"


def build_program(work: Path, bundle: Bundle) -> Path:
    prefixes = [environment.prefix for environment in bundle.environments]
    libraries = prefixes[0] / "lib"
    return autotools.install(work, [
        f"--with-libcurl-file=$ORIGIN/{private_name(LIBCURL)}",
        *(f"{name}={bundle.tool(tool)}" for name, tool in (
            ("CC", "gcc"), ("AR", "ar"), ("RANLIB", "ranlib"), ("STRIP", "strip"))),
        f"CFLAGS=-O2 -fstack-protector-strong -fPIE -ffile-prefix-map={work}=.",
        "CPPFLAGS=-D_FORTIFY_SOURCE=2",
        f"LDFLAGS=-pie -Wl,-z,relro,-z,now,--as-needed -L{libraries} -Wl,-rpath,{libraries}",
        "LIBS=",
        f"PKG_CONFIG={bundle.tools / 'pkg-config'}",
        "PKG_CONFIG_PATH=",
        "PKG_CONFIG_LIBDIR=" + ":".join(f"{prefix}/lib/pkgconfig" for prefix in prefixes),
    ])


def build(work: Path, destination: Path) -> Path:
    # libxml2 and SQLite have builds without ICU. libcurl has none, so it cannot be installed with
    # those; no_icu.c says how the wheel does without ICU all the same.
    environments = [Environment(work / "main", GLIBC, TOOLS + LIBRARIES, without=["icu"]),
                    Environment(work / "curl", GLIBC, ["libcurl"])]
    bundle = Bundle(work / "bundle", environments)
    bundle.folder.mkdir()
    prefix = build_program(work, bundle)

    command = prefix / "bin/anchorwatch"
    bundle.add_needs_of(command.rename(bundle.folder / command.name))
    bundle.add_library(LIBCURL)
    bundle.add_library("libidn2.so.0")
    bundle.take("include/xxhash.h")  # compiled in
    if bundle.newest_glibc() > tuple(map(int, GLIBC.split("."))):
        raise SystemExit(f"the program or one of its libraries needs a glibc newer than {GLIBC}")
    bundle.write_notices(prefix / "licenses")
    # Not lib/, which `pip install --target` leaves out.
    shutil.copytree(bundle.folder, prefix / "libexec/anchorwatch")
    shutil.copyfile(Path(__file__).with_name("launcher.sh"), command)
    command.chmod(0o755)

    wheel = wheel_file.write(prefix, f"manylinux_{GLIBC.replace('.', '_')}_x86_64", work)
    if wheel.stat().st_size > SIZE_LIMIT:
        raise SystemExit(f"the wheel has {wheel.stat().st_size} bytes; the limit is {SIZE_LIMIT}")
    destination.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copyfile(wheel, destination / wheel.name))


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(f"Usage: {sys.argv[0]} FOLDER")
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise SystemExit("the wheel is built on x86-64 Linux; elsewhere, use `pip install .`")
    if not shutil.which("micromamba"):
        raise SystemExit("micromamba is not on the PATH. The wheel's compiler and libraries are "
                         "installed with it; see https://mamba.readthedocs.io/")
    with tempfile.TemporaryDirectory() as work:
        wheel = build(Path(work), Path(sys.argv[1]))
    print(f"{wheel}: {wheel.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
