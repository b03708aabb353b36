"""`make anchorwatch`: builds the HTML pages, and checks them in the place of linkcheck."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError

from . import intersphinx
from .command import Command, find_program
from .options import Start, make_command
from .report import visible
from .user_options import UserOptions

PAGE_BUILDERS = ("html", "dirhtml")
JSON_NAME, TEXT_NAME = "output.json", "output.txt"
EXIT_TROUBLE = 2
# linkcheck's words in output.txt.
REDIRECTS = {301: "permanently", 302: "with Found", 303: "with See Other", 307: "temporarily",
             308: "permanently"}


class AnchorwatchBuilder(Builder):
    """Only a name for Sphinx to look up: calling it gives the project's own HTML builder.

    Themes, extensions and `only` go by a builder's name and class, so a subclass would write
    other pages than `make html` does.
    """

    name = "anchorwatch"

    def __new__(cls, app: Sphinx, env: BuildEnvironment) -> Any:
        # A build that fails must not leave an earlier run's results for a script to read.
        for name in (JSON_NAME, TEXT_NAME):
            Path(app.outdir, name).unlink(missing_ok=True)
        try:
            check_settings(app)
        except ConfigError as error:  # Sphinx would show it with a traceback
            print_trouble(error)
            raise SystemExit(EXIT_TROUBLE) from None
        builder: Any = app.registry.builders[app.config.anchorwatch_builder](app, env)
        builder.is_for_anchorwatch = True
        builder.epilog = f"The pages, {TEXT_NAME} and {JSON_NAME} are in %(outdir)s."
        # All builders share the documents that were read. If `make html` has read a changed
        # docstring or included file, nothing would tell this one that its page is out of date.
        builder.get_outdated_docs = lambda: env.found_docs
        return builder


def is_in_use(app: Sphinx) -> bool:
    return hasattr(app.builder, "is_for_anchorwatch")


def print_trouble(reason: object) -> None:
    """Not through Sphinx's log, where -W would replace the exit status."""
    print(f"anchorwatch: the links were not checked: {reason}", file=sys.stderr)


def check_settings(app: Sphinx) -> None:
    """A mistyped option or a missing program is said before a long build, and not after it."""
    if app.config.anchorwatch_builder not in PAGE_BUILDERS:
        raise ConfigError('anchorwatch_builder must be "html" or "dirhtml", '
                          f"not {app.config.anchorwatch_builder!r}")
    command = Command(find_program(app.config), Path.cwd())
    result = command.run("--version", *UserOptions(app).words, capture=True)
    if result.returncode:
        raise ConfigError(result.stderr.strip() or f"exit status {result.returncode}")


def suppressed_kinds(app: Sphinx) -> list[str]:
    types = (each.partition(".") for each in app.config.suppress_warnings)
    return [kind for owner, _, kind in types
            if owner == "anchorwatch" and kind not in ("", "*", intersphinx.WARNING_SUBTYPE)]


def text_line(row: dict[str, Any]) -> str:
    """What linkcheck writes to output.txt for a line of output.json."""
    place = f"{row['filename']}:{row['lineno']}:"
    if row["status"] == "redirected":
        how = REDIRECTS.get(row["code"], "with unknown code")
        return f"{place} [redirected {how}] {row['uri']} to {row['info']}"
    return f"{place} [broken] {row['uri']}: {row['info']}"


def check_and_write(app: Sphinx, start: Start) -> int:
    defaults = [f"--severity={kind}=off" for kind in suppressed_kinds(app)]
    command = make_command(app, start, defaults + ["--quiet"] * app.quiet, online=True)
    results = Path(app.outdir, JSON_NAME)
    status = command.run(f"--report=sphinx:{command.path(results)}").returncode
    if results.exists():
        with results.open("rb") as rows, \
                Path(app.outdir, TEXT_NAME).open("w", encoding="utf-8") as text:
            text.writelines(visible(text_line(row)) + "\n" for row in map(json.loads, rows)
                            if row["status"] != "unchecked")
    elif status != EXIT_TROUBLE:  # with that status, the program has said why
        raise ConfigError(f"{command.program} ended with status {status}, and wrote no report")
    return status if status in (0, 1) else EXIT_TROUBLE


def check(app: Sphinx, start: Start) -> None:
    try:
        status = check_and_write(app, start)
    except (ConfigError, OSError) as error:
        print_trouble(error)
        status = EXIT_TROUBLE
    app.statuscode = status or app.statuscode
