"""What Sphinx knows of a build, as a command line for the builder and the extension."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

from . import intersphinx, linkcheck
from .command import Command, find_program


@dataclass
class Start:
    """As Sphinx was started. Other extensions may change the working folder later."""

    folder: Path
    doctrees: Path


def user_words(config: Config) -> list[str]:
    """The options that the user gives in the program's own terms. The program judges them."""
    lexer = shlex.shlex(os.environ.get("ANCHORWATCH_OPTIONS", ""), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":  # where a backslash is part of a path
        lexer.escape = ""
    try:
        return [*map(str, config.anchorwatch_arguments), *lexer]
    except ValueError as error:
        raise ConfigError(f"ANCHORWATCH_OPTIONS cannot be split into words: {error}") from None


def last_value(words: list[str], option: str) -> str | None:
    values = [word.partition("=")[2] or after for word, after in zip(words, [*words[1:], ""])
              if word.partition("=")[0] == option]
    return values[-1] if values else None


def site_prefix(config: Config) -> str | None:
    """Where the pages will be published: a URL, or only its path."""
    for url in (config.html_baseurl, os.environ.get("READTHEDOCS_CANONICAL_URL")):
        if re.match("https?://", url or ""):
            return str(url)
    # sphinx-notfound-page starts each link of its page with this.
    has_prefix = not getattr(config, "notfound_no_urls_prefix", False)
    paths = (has_prefix and getattr(config, "notfound_urls_prefix", None), config.html_baseurl)
    return next((path for path in paths if re.match("/[^/]", path or "")), None)


def add_site(command: Command, config: Config) -> None:
    prefix = site_prefix(config)
    if prefix:
        # html_baseurl is in the pages too, so it counts for more than anchorwatch.conf does.
        # But links are not written to the address of a pull request's preview.
        is_firm = (prefix == config.html_baseurl and not prefix.startswith("/")
                   and os.environ.get("READTHEDOCS_VERSION_TYPE") != "external")
        (command.arguments if is_firm else command.defaults).append(f"--site-url={prefix}")
    if os.environ.get("READTHEDOCS") == "True":
        command.defaults.append("--host=readthedocs")


def make_command(app: Sphinx, start: Start, options: list[str], online: bool) -> Command:
    """The user's options come last, so they override all others."""
    config, words = app.config, user_words(app.config)
    switches = [word for word in words if word in ("--offline", "--no-offline")]
    command = Command(find_program(config), start.folder,
                      switches[-1] == "--no-offline" if switches else online)
    command.conf_folder = command.path(app.confdir)
    command.arguments += [f"--dir={command.path(app.outdir)}",
                          f"--source-dir={command.path(app.srcdir)}", *options]
    if command.is_online:
        command.defaults.append(f"--cache={command.path(start.doctrees, 'anchorwatch.cache')}")
    if config.anchorwatch_repair:
        command.arguments.append("--repair")
    # That builder always links to pages that it does not write, and no author can change it.
    if app.builder.name == "singlehtml":
        command.defaults.append("--severity=singlehtml=off")
    add_site(command, config)
    linkcheck.add_settings(command, app)
    intersphinx.add_inventories(command, app, last_value(words, "--since"),
                                bool(last_value(words, "--write-snapshot")))
    command.arguments += words
    return command
