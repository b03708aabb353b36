"""The options that the user gives in the program's own terms.

They come from anchorwatch.conf, anchorwatch_arguments and ANCHORWATCH_OPTIONS. The program judges
them. They are read here only so that none is overridden by a default of this package.
"""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from .command import Command


def from_environment() -> list[str]:
    lexer = shlex.shlex(os.environ.get("ANCHORWATCH_OPTIONS", ""), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":  # where a backslash is part of a path
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise ConfigError(f"ANCHORWATCH_OPTIONS cannot be split into words: {error}") from None


class UserOptions:
    def __init__(self, app: Sphinx) -> None:
        self.words = [*map(str, app.config.anchorwatch_arguments), *from_environment()]
        self.pairs: list[tuple[str, str]] = []  # each name and value; the last one counts
        for word, following in zip(self.words, [*self.words[1:], ""]):
            if word.startswith("--"):
                name, sign, value = word[2:].partition("=")
                self.pairs.append((name, value if sign else following))

        self.file = dict(self.pairs).get("config")
        if self.file is None and not self.has("no-config"):
            # It is trusted, since conf.py beside it can already do anything.
            beside = Path(app.confdir, "anchorwatch.conf")
            self.file = str(beside) if beside.exists() else None
            self.words.insert(0, f"--config={self.file}" if self.file else "--no-config")

    def add_configuration(self, program: str, start: Path) -> None:
        """The program lists what the file sets. It reports any mistake there when it checks."""
        if self.file:
            command = Command(program, start, environment={"ANCHORWATCH_CALLER": "sphinx-config"})
            lines = command.run("--version", f"--config={self.file}", capture=True).stdout
            self.pairs[:0] = [line.partition("=")[::2] for line in lines.splitlines()]

    def has(self, name: str, value_start: str = "") -> bool:
        return any(each == name and value.startswith(value_start) for each, value in self.pairs)

    def is_online(self, default: bool) -> bool:
        switches = [word for word in self.words if word in ("--offline", "--no-offline")]
        return switches[-1] == "--no-offline" if switches else default
