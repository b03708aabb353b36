"""Finds the folder that `make html` or `make dirhtml` writes, beside the builder's own."""

from __future__ import annotations

import re
from pathlib import Path

from sphinx.application import ENV_PICKLE_FILENAME

BUILDERS = ("html", "dirhtml")
# Where a project says that it is published with dirhtml. Older Makefiles have a rule for every
# builder, so only the rule "html" counts.
DIRHTML_SIGNS = {
    "Makefile": r"^html *:.*\n(\t.*\n)*\t.*-[bM] *dirhtml\b",
    ".readthedocs.y*ml": r"^[^#\n]*(\bbuilder: *[\"']?|-[bM] *|\bmake .*)dirhtml\b",
}


def time_of(file: Path) -> int:
    """0 if there is no such file."""
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return 0


def built_at(folder: Path) -> int:
    """Sphinx writes the inventory last."""
    return time_of(folder / "objects.inv")


def builder_of(folder: Path) -> str:
    """Many projects have dirhtml write to a folder named html."""
    has_folders = (folder / "search/index.html").exists() and not (folder / "search.html").exists()
    return "dirhtml" if has_folders else folder.name


def declared_builder(conf_folder: Path) -> str | None:
    for folder in (conf_folder, *conf_folder.parents):
        for name, sign in DIRHTML_SIGNS.items():
            if any(file.is_file() and re.search(sign, file.read_text("latin-1"), re.M)
                   for file in folder.glob(name)):
                return "dirhtml"
        if (folder / ".git").exists():
            break
    return None


def find_pages(build_folder: Path, builder: str | None) -> Path:
    """The folder that was built last, by that builder if one is named. It may not be there yet."""
    built = [folder for folder in map(build_folder.joinpath, BUILDERS)
             if built_at(folder) and builder in (None, builder_of(folder))]
    return max(built, key=built_at, default=build_folder / (builder or "html"))


def find_doctrees(pages: Path, given: Path) -> Path:
    """Where Sphinx keeps what it read for those pages. That depends on how it was started."""
    times = {folder: time_of(folder / ENV_PICKLE_FILENAME)
             for folder in (given, pages.parent / "doctrees", pages / ".doctrees")}
    return max(times, key=lambda folder: (0 < times[folder] <= built_at(pages), times[folder]))
