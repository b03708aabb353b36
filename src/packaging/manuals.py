"""The guide and the manuals as HTML, which opens on any system."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

STYLE = """<meta name="viewport" content="width=device-width, initial-scale=1">
<style>body { max-width: 50em; margin: auto; padding: 1em; font: 1rem/1.5 sans-serif }
pre { overflow-x: auto } th, td { padding: 0.2em 0.6em; text-align: left }</style>
"""


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def write(prefix: Path, path: str | None = None) -> None:
    """Converts what is installed under a prefix, as far as mandoc and cmark-gfm are on `path`."""
    folder = prefix / "share/doc/anchorwatch"
    pages = {}
    if mandoc := shutil.which("mandoc", path=path):
        for page in prefix.glob("share/man/man*/*"):
            pages[page.name] = output_of(mandoc, "-Thtml", "-Oman=%N.%S", page)
    if cmark := shutil.which("cmark-gfm", path=path):
        for text in folder.glob("*.md"):
            pages[text.stem] = (
                f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
                f"<title>anchorwatch {text.stem}</title>\n</head><body>\n"
                f"{output_of(cmark, '--extension', 'table', text)}</body></html>\n")

    def link(match: re.Match[str]) -> str:
        """Another program's manual is named, but not linked."""
        return f' href="{match[1]}.html{match[2] or ""}"' if match[1] in pages else ""

    for name, html in pages.items():
        html = re.sub(r' href="([\w.-]+\.[1-9])(#[^"]*)?"', link, html)
        (folder / f"{name}.html").write_text(html.replace("</head>", STYLE + "</head>", 1),
                                             encoding="utf-8")
