"""`make anchorwatch`: checks the pages of `make html`, in the place of linkcheck."""

from __future__ import annotations

import hashlib
import json
import sys
import traceback
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util import logging

from . import intersphinx, published, update
from .command import NAME, Command, find_program
from .options import Start, make_command, user_words
from .report import visible

logger = logging.getLogger(__name__)

JSON_NAME, TEXT_NAME, STAMP_NAME = "output.json", "output.txt", ".last-build"
EXIT_TROUBLE = 2
# linkcheck's words in output.txt.
REDIRECTS = {301: "permanently", 302: "with Found", 303: "with See Other", 307: "temporarily",
             308: "permanently"}


def is_asked_for() -> bool:
    """Sphinx keeps the builder's name to itself until conf.py and the extensions are set up. By
    then they may have used the output folder, so that must be chosen before."""
    return any(frame.f_code is Sphinx.__init__.__code__ and frame.f_locals["buildername"] == NAME
               for frame, _ in traceback.walk_stack(None))


def set_folder(owner: object, name: str, folder: Path) -> None:
    """Its type depends on the version of Sphinx."""
    setattr(owner, name, type(getattr(owner, name))(folder))


class Run:
    """One run of the builder."""

    def __init__(self, app: Sphinx, start: Start) -> None:
        self.app, self.start = app, start
        self.results = self.pages = Path(app.outdir)
        self.is_as_found = False  # the pages are checked, and not brought up to date
        # The settings have no values yet.
        settings = {**app.config._raw_config, **app.config.overrides}
        self.builder_name = (settings.get("anchorwatch_builder")
                             or published.declared_builder(Path(app.confdir)))
        if self.results.name == NAME and self.builder_name in (None, *published.BUILDERS):
            self.pages = published.find_pages(self.results.parent, self.builder_name)
            self.builder_name = self.builder_name or published.builder_of(self.pages)
            for folder in (self.results, self.pages):
                folder.mkdir(parents=True, exist_ok=True)
            set_folder(app, "outdir", self.pages)
            set_folder(app, "doctreedir", published.find_doctrees(self.pages, start.doctrees))
        self.options = [sorted(app.tags), sorted(app.config.overrides.items())]

    def create_builder(self, env: BuildEnvironment) -> Any:
        """The project's own HTML builder. Themes, extensions and `only` go by a builder's name and
        class, so a subclass would write other pages than `make html` does."""
        app = self.app
        # A build that fails must not leave an earlier run's results for a script to read.
        for name in (JSON_NAME, TEXT_NAME):
            (self.results / name).unlink(missing_ok=True)
        try:
            name = self.check_settings()
        except ConfigError as error:  # Sphinx would show it with a traceback
            print_trouble(error)
            raise SystemExit(EXIT_TROUBLE) from None
        builder: Any = app.registry.builders[name](app, env)
        builder.epilog = ""
        if self.pages == self.results:
            # All builders share the documents that were read. If `make html` has read a changed
            # docstring or included file, nothing would tell this one that its page is out of date.
            builder.get_outdated_docs = lambda: env.found_docs
            return builder
        self.is_as_found = bool(published.built_at(self.pages) and not self.is_stamped()
                                and not update.has_same_settings(builder, self.pages))
        if self.is_as_found:
            for owner in (app, builder):  # extensions write there as a build starts
                set_folder(owner, "outdir", self.results)
        change = None if self.is_as_found else update.Update(app, builder, self.pages)
        build = builder.build

        def build_or_leave(*arguments: Any, **named: Any) -> None:
            if change:
                build(*arguments, **named)
            # Other extensions would rewrite their files, such as a sitemap, from an empty build.
            if not (change and change.is_needed):
                app.events.listeners["build-finished"] = [
                    each for each in app.events.listeners["build-finished"]
                    if each.handler == self.check]

        builder.build = build_or_leave
        return builder

    def stamp(self) -> str:
        """Names the pages' last build, and the options of this run. While both stay the same, a
        difference in the settings comes from an edit of conf.py, so the pages may be rebuilt."""
        facts = ascii([self.pages.name, published.built_at(self.pages), self.options])
        return hashlib.sha256(facts.encode()).hexdigest()  # an option may hold a secret

    def is_stamped(self) -> bool:
        file = self.results / STAMP_NAME
        return file.exists() and file.read_text("latin-1") == self.stamp()

    def check_settings(self) -> str:
        """Gives the builder's name. A mistake is said before a long build, and not after it."""
        config = self.app.config
        name = self.builder_name or config.anchorwatch_builder or "html"
        if name not in published.BUILDERS:
            raise ConfigError(f'anchorwatch_builder must be "html" or "dirhtml", not {name!r}')
        command = Command(find_program(config), Path.cwd())
        result = command.run("--version", *user_words(config), capture=True)
        if result.returncode:
            raise ConfigError(result.stderr.strip() or f"exit status {result.returncode}")
        return str(name)

    def check_and_write(self) -> int:
        app = self.app
        set_folder(app, "outdir", self.pages)
        defaults = [f"--severity={kind}=off" for kind in suppressed_kinds(app)]
        command = make_command(app, self.start, defaults + ["--quiet"] * app.quiet, online=True)
        if self.is_as_found:
            print(f"anchorwatch: checking {command.path(self.pages)} as it is, since it may have "
                  "been built with other settings or tags; after a change, build it again first",
                  file=sys.stderr)
        else:
            logger.info("anchorwatch: checking %s", command.path(self.pages))
            if self.pages != self.results:
                (self.results / STAMP_NAME).write_text(self.stamp())
        results = self.results / JSON_NAME
        status = command.run(f"--report=sphinx:{command.path(results)}").returncode
        if results.exists():
            with results.open("rb") as rows, \
                    (self.results / TEXT_NAME).open("w", encoding="utf-8") as text:
                text.writelines(visible(text_line(row)) + "\n" for row in map(json.loads, rows)
                                if row["status"] != "unchecked")
        elif status != EXIT_TROUBLE:  # with that status, the program has said why
            raise ConfigError(f"{command.program} ended with status {status}, and wrote no report")
        return status if status in (0, 1) else EXIT_TROUBLE

    def check(self, app: Sphinx, failure: Exception | None) -> None:
        if failure:
            return
        try:
            status = self.check_and_write()
        except (ConfigError, OSError) as error:
            print_trouble(error)
            status = EXIT_TROUBLE
        app.statuscode = status or app.statuscode


def print_trouble(reason: object) -> None:
    """Not through Sphinx's log, where -W would replace the exit status."""
    print(f"anchorwatch: the links were not checked: {reason}", file=sys.stderr)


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


def set_up(app: Sphinx, start: Start) -> None:
    run = Run(app, start)

    class AnchorwatchBuilder(Builder):
        """Only a name for Sphinx to look up."""

        name = NAME

        def __new__(cls, app: Sphinx, env: BuildEnvironment) -> Any:
            return run.create_builder(env)

    app.add_builder(AnchorwatchBuilder)
    app.connect("build-finished", run.check, priority=900)
