"""The hooks by which pip builds from source (PEP 517), against the system's libraries.

They need only the standard library, so an installation downloads nothing.
"""

from __future__ import annotations

import platform
import re
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path

import autotools
import manuals
import wheel_file


def local_platform() -> str:
    if sys.platform == "darwin":
        # sysconfig describes Python's own build, which may be for older systems or two processors.
        return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{platform.machine()}"
    return re.sub(r"[-.]", "_", sysconfig.get_platform())


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    folder = Path(metadata_directory, wheel_file.DIST_INFO)
    folder.mkdir()
    (folder / "METADATA").write_bytes(wheel_file.metadata())
    (folder / "entry_points.txt").write_bytes(wheel_file.entry_points(local_platform()))
    return folder.name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as work:
        autotools.copy_sources(Path(work, "sources"))
        prefix = autotools.install(Path(work, "sources"), Path(work))
        manuals.write(prefix)
        return wheel_file.write(prefix, local_platform(), Path(wheel_directory)).name


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    sdist = Path(sdist_directory, f"{wheel_file.NAME}.tar.gz")
    with tempfile.TemporaryDirectory() as work:
        sources = autotools.distribute(Path(work))
        (sources / "PKG-INFO").write_bytes(wheel_file.metadata())
        with tarfile.open(sdist, "w:gz", format=tarfile.PAX_FORMAT) as archive:
            archive.add(sources, wheel_file.NAME, filter=without_owner)
    return sdist.name
