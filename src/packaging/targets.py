"""The systems that get a wheel."""

from __future__ import annotations

from dataclasses import dataclass

GLIBC = "2.28"
MACOS = "11.0"


@dataclass(frozen=True)
class Target:
    name: str  # SYSTEM-PROCESSOR
    tag: str  # the wheel's
    conda: str  # conda-forge's name for the platform
    host: str  # configure's
    # zig's name for it, or None where conda-forge has a gcc for it. zig would spend minutes on
    # compiling a C library for Windows.
    zig: str | None
    # Those that conda-forge cannot be relied on to have for it; distribution.py builds them.
    from_source: tuple[str, ...] = ("jansson",)
    # Packages that the others do without. The program loads libidn2 if it finds one.
    extras: tuple[str, ...] = ()

    @property
    def system(self) -> str:
        return self.name.partition("-")[0]


MANYLINUX = f"manylinux_{GLIBC.replace('.', '_')}"
MACOSX = f"macosx_{MACOS.replace('.', '_')}"

TARGETS = {target.name: target for target in (
    Target("linux-x86_64", f"{MANYLINUX}_x86_64", "linux-64", "x86_64-conda-linux-gnu", None,
           from_source=(), extras=("libidn2",)),
    Target("linux-aarch64", f"{MANYLINUX}_aarch64", "linux-aarch64", "aarch64-linux-gnu",
           f"aarch64-linux-gnu.{GLIBC}"),
    Target("windows-x86_64", "win_amd64", "win-64", "x86_64-w64-mingw32", None),
    Target("macos-arm64", f"{MACOSX}_arm64", "osx-arm64", "aarch64-apple-darwin",
           f"aarch64-macos.{MACOS}", from_source=("jansson", "pcre2")),
    Target("macos-x86_64", f"{MACOSX}_x86_64", "osx-64", "x86_64-apple-darwin",
           f"x86_64-macos.{MACOS}"),
)}
