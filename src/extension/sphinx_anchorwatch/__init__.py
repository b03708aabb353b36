"""anchorwatch in Sphinx: a builder, and an extension that ends every HTML build with the check.

Sphinx loads this package for a line in `extensions`, or by its entry point when the builder is
asked for. Both are described in anchorwatch-sphinx(7).
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

from . import builder, extension
from .options import Start
from .version import __version__


def on_config_inited(app: Sphinx, config: Config) -> None:
    if config.anchorwatch_warn not in ("all", "errors"):
        raise ConfigError('anchorwatch_warn must be "all" or "errors", '
                          f"not {config.anchorwatch_warn!r}")
    if isinstance(config.anchorwatch_arguments, str):
        raise ConfigError('anchorwatch_arguments must be a list, such as ["--timeout", "30"]')


def refresh_search_index(app: Sphinx, env: object, added: set[str], changed: set[str],
                         removed: set[str]) -> list[str]:
    """The program knows a deleted document's page by its absence from the search index. If a
    deletion is the only change, older versions of Sphinx write nothing."""
    return [app.config.root_doc] if removed else []


def setup(app: Sphinx) -> dict[str, Any]:
    start = Start(Path(os.getenv("ANCHORWATCH_WORKING_FOLDER") or Path.cwd()), Path(app.doctreedir))

    def on_build_finished(app: Sphinx, failure: Exception | None) -> None:
        if not failure and app.builder.name in extension.BUILDERS:
            extension.check(app, start)

    app.add_config_value("anchorwatch_builder", "", "")
    app.add_config_value("anchorwatch_online", False, "")
    app.add_config_value("anchorwatch_repair", False, "")
    app.add_config_value("anchorwatch_warn", "all", "")
    app.add_config_value("anchorwatch_program", "anchorwatch", "")
    app.add_config_value("anchorwatch_arguments", [], "")
    # Late, so that other handlers have made their settings, and written their pages and redirects.
    app.connect("config-inited", on_config_inited, priority=700)
    app.connect("env-get-outdated", refresh_search_index)
    if builder.is_asked_for():
        builder.set_up(app, start)
    else:
        app.connect("build-finished", on_build_finished, priority=900)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
