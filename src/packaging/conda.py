"""Environments of conda-forge's packages, and the files and licences that those hold."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from autotools import run
from notices import Notice
from targets import GLIBC, MACOS

# The oldest systems on which the packages must run.
SYSTEMS = {"CONDA_OVERRIDE_GLIBC": GLIBC, "CONDA_OVERRIDE_OSX": MACOS, "CONDA_OVERRIDE_WIN": "10"}


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    build: str
    licence: str
    folder: Path  # the package as it was published, unpacked

    def notice(self) -> Notice:
        places = ("info/licenses/**/*", "share/licenses/**/*", "**/share/doc/*/LICEN[CS]E*")
        files = tuple(file for place in places for file in sorted(self.folder.glob(place))
                      if file.is_file())
        about = json.loads((self.folder / "info/about.json").read_text(encoding="utf-8"))
        return Notice(self.name, self.version, f"build {self.build}", self.licence,
                      str(about.get("home", "")), files)


class Environment:
    def __init__(self, prefix: Path, platform: str, packages: Sequence[str],
                 without: Sequence[str] = ()) -> None:
        """Installs the newest builds that need nothing in `without`, unless that has been done."""
        self.prefix = prefix
        # Where bin/, include/ and lib/ are.
        self.root = prefix / "Library" if platform.startswith("win") else prefix
        records, done = prefix / "conda-meta", prefix / "installed"
        if not done.exists() or done.read_text() != " ".join(packages):
            records.mkdir(parents=True, exist_ok=True)
            (records / "history").touch()
            # No version is below 0, so such a pin rules a package out.
            (records / "pinned").write_text("".join(f"{name} <0\n" for name in without))
            run(["micromamba", "install", "--yes", "--prefix", prefix, "--platform", platform,
                 "--override-channels", "--channel", "conda-forge", *packages],
                variables=SYSTEMS, quiet=True)
            done.write_text(" ".join(packages))
        self.owners: dict[str, Package] = {}
        for file in records.glob("*.json"):
            record = json.loads(file.read_text(encoding="utf-8"))
            package = Package(record["name"], record["version"], record["build"],
                              record["license"], Path(record["extracted_package_dir"]))
            self.owners.update(dict.fromkeys(record["files"], package))

    def find(self, path: str) -> tuple[Package, Path] | None:
        """The package that a file under the root comes from, and the file as it was published.

        The installed copy will not do. It has this environment's temporary folder written into it,
        and OpenSSL would load a configuration from there, where any user could have put one.
        """
        real = (self.root / path).resolve().relative_to(self.prefix.resolve())
        package = self.owners.get(real.as_posix())
        return (package, package.folder / real) if package else None
