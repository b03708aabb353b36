"""The entries of intersphinx_mapping whose inventory Sphinx could not load.

Their references become plain text, so the pages have no link in which the program could see it.
"""

from __future__ import annotations

import ast
import json
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging

from .command import NAME, Command
from .patterns import any_of
from .published import BUILDERS

logger = logging.getLogger(__name__)

SETTING = "intersphinx_mapping"
WARNING_SUBTYPE = "intersphinx"


@dataclass
class Entry:
    inventories: list[str]  # URLs or paths
    file: Path
    line: int | None
    is_loaded: bool


def mentions(tree: ast.AST, text: str) -> list[ast.expr | ast.keyword]:
    """Where the text stands as a string, a variable or a keyword argument."""
    return [node for node in ast.walk(tree)
            if isinstance(node, ast.Constant) and node.value == text
            or isinstance(node, ast.Name) and node.id == text
            or isinstance(node, ast.keyword) and node.arg == text]


def line_of(file: Path, key: str, url: str) -> int | None:
    """That of the entry's key; for an entry that is computed, of its URL or of the setting."""
    try:
        module = ast.parse(file.read_bytes())
    except (OSError, SyntaxError):  # no conf.py, or one that has changed since it was run
        return None
    statements = [node for node in ast.walk(module)
                  if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr))
                  and mentions(node, SETTING)]
    # Each branch of an `if` may set the key.
    statements.sort(key=lambda statement: not mentions(statement, url))
    keys = [node for statement in statements for node in mentions(statement, key)]
    found = keys or mentions(module, url) or mentions(module, SETTING)
    # Before Python 3.9 a keyword argument has no line of its own.
    return getattr(found[0], "lineno", None) if found else None


def list_entries(app: Sphinx) -> list[Entry]:
    """It warns of those that were not loaded."""
    if "sphinx.ext.intersphinx" not in app.extensions:
        return []
    loaded, file = getattr(app.env, "intersphinx_cache", {}), Path(app.confdir, "conf.py")
    entries = []
    for key, (name, (url, locations)) in app.config.intersphinx_mapping.items():
        entry = Entry([each or posixpath.join(url, "objects.inv") for each in locations],
                      file, line_of(file, key, url), url in loaded)
        entries.append(entry)
        if entry.is_loaded:
            continue
        logger.warning("the inventory of %s could not be loaded, so all references to that "
                       "project are plain text", f"{SETTING}[{name!r}]" if name else SETTING,
                       location=f"{file}:{entry.line or ''}", type="anchorwatch",
                       subtype=WARNING_SUBTYPE)
    return entries


def reported_in(folder: Path) -> set[str]:
    """The URLs in the results that the builder left beside an earlier build, or in it."""
    results = folder.with_name(NAME) if folder.name in BUILDERS else folder
    try:
        with Path(results, "output.json").open("rb") as rows:
            return {json.loads(row)["uri"] for row in rows}
    except (OSError, ValueError, KeyError):  # a snapshot, or pages that it never checked
        return set()


def add_inventories(command: Command, app: Sphinx, since: str | None, for_snapshot: bool) -> None:
    """Has the program check the missing ones as links, so that each report says why.

    A snapshot records the loaded ones too, so that --since asks only for a URL that is new.
    """
    old = reported_in(command.start / since) if since else set()
    listed = [(url.replace(" ", "%20"), entry) for entry in list_entries(app)
              for url in entry.inventories if re.match("https?://", url)]
    if not for_snapshot:
        listed = [(url, entry) for url, entry in listed
                  if command.is_online and not entry.is_loaded and url not in old]
    skipped = [re.sub("^https?://([^/]*@)?", "", url) for url, entry in listed
               if entry.is_loaded or url in old]
    command.arguments += [f"--exclude-href=[/@]{choice}$" for choice in any_of(skipped)]
    lines = [f"{url}  # from {command.path(entry.file)}:{entry.line or 1}\n"
             for url, entry in listed]
    if lines:
        command.links = "".join(lines)  # not in a file, since a URL may hold a login
        command.arguments.append("--links-from=-")
