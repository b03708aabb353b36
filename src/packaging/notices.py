"""What a wheel says of the other people's code in it."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

INTRODUCTION = """\
The wheel holds code from these packages. Their licence notices are in the folders beside this
file. Shared libraries are in libexec/anchorwatch, where each can be replaced. On Linux they were
stripped and renamed, and none was changed otherwise. One that is named for ICU holds none of ICU.

"""


@dataclass(frozen=True)
class Notice:
    name: str
    version: str
    origin: str  # "build h1234_0" of conda-forge's, or a distribution's source
    licence: str
    home_page: str
    files: tuple[Path, ...]  # SQLite, which is in the public domain, has none


def write(notices: Iterable[Notice], folder: Path) -> None:
    folder.mkdir()
    text = INTRODUCTION
    for each in sorted(set(notices), key=lambda notice: notice.name):
        text += f"{each.name} {each.version} ({each.origin}): {each.licence}, {each.home_page}\n"
        for file in each.files:
            (folder / each.name).mkdir(exist_ok=True)
            shutil.copyfile(file, folder / each.name / file.name)
    (folder / "THIRD-PARTY.txt").write_text(text, encoding="utf-8")
