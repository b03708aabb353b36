"""The package's metadata, and the wheel format.

https://packaging.python.org/en/latest/specifications/binary-distribution-format/
"""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import runpy
import stat
import zipfile
from pathlib import Path

from autotools import TOP

VERSION = runpy.run_path(str(TOP / "src/extension/sphinx_anchorwatch/version.py"))["__version__"]
NAME = f"anchorwatch-{VERSION}"
DIST_INFO = f"{NAME}.dist-info"

# Where a prefix's folders go in the wheel. Any other goes under the environment's own prefix.
PLACES = {"python": "", "bin": f"{NAME}.data/scripts/", "licenses": f"{DIST_INFO}/licenses/"}


def metadata() -> bytes:
    # Sphinx is an extra, because the program is of use without it.
    return f"""\
Metadata-Version: 2.2
Name: anchorwatch
Version: {VERSION}
Summary: Checks the links and anchors of built Sphinx documentation
Requires-Python: >=3.8
Provides-Extra: sphinx
Requires-Dist: sphinx>=5.3; extra == "sphinx"
Description-Content-Type: text/markdown

""".encode() + (TOP / "README.md").read_bytes()


def entry_points(platform: str) -> bytes:
    """Elsewhere than on Windows the command is a file of the wheel's, which starts no Python."""
    command = b"\n[console_scripts]\nanchorwatch = anchorwatch.__main__:main\n"
    builders = (TOP / "src/extension/entry_points.txt").read_bytes()
    return builders + (command if platform.startswith("win") else b"")


def name_in_wheel(path: Path) -> str:
    first, *rest = path.parts
    return PLACES.get(first, f"{NAME}.data/data/{first}/") + "/".join(rest)


def add(archive: zipfile.ZipFile, name: str, data: bytes, executable: bool = False) -> list[str]:
    """Adds a file, and returns its row for RECORD."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFREG | (0o755 if executable else 0o644)) << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return [name, f"sha256={digest}", str(len(data))]


def write(prefix: Path, platform: str, folder: Path) -> Path:
    """Packs what autotools.install() has laid out."""
    tag = f"py3-none-{platform}"
    description = f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\nTag: {tag}\n"
    wheel = folder / f"{NAME}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        rows = [add(archive, name_in_wheel(file.relative_to(prefix)), file.read_bytes(),
                    executable=bool(file.stat().st_mode & stat.S_IXUSR))
                for file in sorted(prefix.rglob("*")) if file.is_file()]
        rows.append(add(archive, f"{DIST_INFO}/METADATA", metadata()))
        rows.append(add(archive, f"{DIST_INFO}/WHEEL", description.encode()))
        rows.append(add(archive, f"{DIST_INFO}/entry_points.txt", entry_points(platform)))
        record = io.StringIO()
        csv.writer(record, lineterminator="\n").writerows([*rows, [f"{DIST_INFO}/RECORD", "", ""]])
        add(archive, f"{DIST_INFO}/RECORD", record.getvalue().encode())
    return wheel
