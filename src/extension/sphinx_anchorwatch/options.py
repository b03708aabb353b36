"""What Sphinx knows of a build, as a command line for the builder and the extension."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from . import intersphinx, leftovers, linkcheck
from .command import Command, find_program
from .patterns import any_of
from .report import count
from .user_options import UserOptions

logger = logging.getLogger(__name__)


@dataclass
class Start:
    """Where and when Sphinx was started. Other extensions may change the working folder later."""

    folder: Path
    time: float


def site_prefix(config: Config) -> str | None:
    """Where the pages will be published: a URL, or only its path."""
    for url in (config.html_baseurl, os.environ.get("READTHEDOCS_CANONICAL_URL")):
        if re.match("https?://", url or ""):
            return str(url)
    # sphinx-notfound-page starts each link of its page with this.
    has_prefix = not getattr(config, "notfound_no_urls_prefix", False)
    paths = (has_prefix and getattr(config, "notfound_urls_prefix", None), config.html_baseurl)
    return next((path for path in paths if re.match("/[^/]", path or "")), None)


def add_site(command: Command, config: Config, user: UserOptions) -> None:
    prefix = site_prefix(config)
    # html_baseurl is in the pages too, so it counts for more than anchorwatch.conf does.
    if prefix and (not user.has("site-url") or re.match("https?://", config.html_baseurl or "")):
        command.arguments.append(f"--site-url={prefix}")
    if os.environ.get("READTHEDOCS") == "True" and not user.has("host"):
        command.arguments.append("--host=readthedocs")


def exclude_leftovers(command: Command, app: Sphinx, start: Start) -> None:
    """No edit can mend their links."""
    pages = list(leftovers.find(app, start.time))
    command.arguments += [f"--exclude-page=^{choice}$" for choice in any_of(pages)]
    if pages:
        logger.info("anchorwatch skips %s of deleted documents, which `make clean` removes",
                    count(len(pages), "page"))


def make_command(app: Sphinx, start: Start, defaults: list[str], online: bool) -> Command:
    """The user's options come last, so they override all others, `defaults` included."""
    config, user = app.config, UserOptions(app)
    command = Command(find_program(config), start.folder, user.is_online(online))
    user.add_configuration(command.program, command.start)
    command.arguments += [f"--dir={command.path(app.outdir)}",
                          f"--source-dir={command.path(app.srcdir)}", *defaults]
    if command.is_online and not user.has("cache"):
        command.arguments.append(f"--cache={command.path(app.doctreedir, 'anchorwatch.cache')}")
    if config.anchorwatch_repair:
        command.arguments.append("--repair")
    # That builder always links to pages that it does not write, and no author can change it.
    if app.builder.name == "singlehtml" and not user.has("severity", "singlehtml"):
        command.arguments.append("--severity=singlehtml=off")
    if not user.has("severity", "stale-page"):
        exclude_leftovers(command, app, start)
    add_site(command, config, user)
    linkcheck.add_settings(command, app)
    intersphinx.add_inventories(command, app, user)
    command.arguments += user.words
    return command
