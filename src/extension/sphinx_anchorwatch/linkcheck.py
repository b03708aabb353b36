"""The settings of Sphinx's linkcheck builder, as anchorwatch's options."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.util import logging

from . import headers, ignore
from .command import Command
from .patterns import translate

logger = logging.getLogger(__name__)

# Sphinx's defaults for these are not to replace anchorwatch's own.
ONLY_IF_SET = ("linkcheck_timeout", "linkcheck_retries", "linkcheck_workers",
               "linkcheck_rate_limit_timeout", "linkcheck_allow_unauthorized",
               "linkcheck_report_timeouts_as_broken")
SHORTEST_WAIT, LONGEST_RUN = 0.001, 900  # seconds; the latter is the default of --max-time
# Settings that are honoured, but not to the letter.
DIFFERENCES = {
    "linkcheck_timeout": "limits a whole request, so a slow page that keeps sending times out too",
    "linkcheck_allowed_redirects": "makes no other redirect an error; permanent ones are "
                                   "warnings of the kind 'moved', and temporary ones pass",
}


def is_set(config: Config, name: str) -> bool:
    """Whether conf.py, the command line or an event handler has given it a value."""
    if name in config._raw_config or name in config.overrides or name not in config.values:
        return True
    option: Any = config.values[name]
    default = option[0] if isinstance(option, tuple) else option.default
    return bool(config[name] != default)


def settings_of(config: Config) -> dict[str, Any]:
    """Also those that are newer than this version of Sphinx."""
    names = {*config.values, *config._raw_config, *vars(config)}
    return {name: getattr(config, name, config._raw_config.get(name)) for name in sorted(names)
            if name.startswith("linkcheck_") and (name not in ONLY_IF_SET or is_set(config, name))}


def options_for(name: str, value: Any) -> list[str] | None:
    """The options for one setting, or None if there are none like it.

    Sphinx matches its patterns from the start of a URL, an anchor or a document's name.
    """
    if name == "linkcheck_exclude_documents":
        page_end = r"(?=(?:/index)?\.html$)"
        return [rf"--exclude-page=^{translate(each, end=page_end)}(?=.*\.html$)" for each in value]
    if name == "linkcheck_anchors":
        return [] if value else ["--ignore-anchor=^https?://"]
    if name == "linkcheck_anchors_ignore_for_url":
        return [f"--ignore-anchor=^(?=https?://){translate(each, end='(?=#)')}(?=.*#)"
                for each in value]
    if name == "linkcheck_allowed_redirects":
        rules = value if isinstance(value, dict) else {}  # newer versions have a marker for "none"
        return [f"--allow-redirect=^{translate(start, end='(?=#|$)')} ^{translate(end)}"
                for start, end in rules.items()]
    if name == "linkcheck_timeout":
        return [f"--timeout={value}"] if value else []
    if name == "linkcheck_retries":  # Sphinx counts the first try too
        return [f"--retries={max(value - 1, 0)}"]
    if name == "linkcheck_workers":
        return [f"--connections={value}"]
    if name == "linkcheck_allow_unauthorized":
        return ["--accept=.=401"] if value else []
    return None if value else []


def add_setting(command: Command, app: Sphinx, name: str, value: Any) -> None:
    if name == "linkcheck_ignore":
        command.arguments += ignore.options(app, value)
    elif name == "linkcheck_request_headers":
        headers.add_request_headers(command, value)
    elif name == "linkcheck_auth":
        if value and command.is_online:
            headers.add_auth(command, value, app)
    elif name == "linkcheck_rate_limit_timeout":
        # To linkcheck it limits only its own guesses. A time that the host names is waited out.
        command.longest_guessed_wait = max(float(value), SHORTEST_WAIT)
        command.defaults.append(f"--max-wait={max(value, LONGEST_RUN)}")
    elif name == "linkcheck_anchors_ignore":
        command.arguments += ignore.anchor_options(app, value)
    elif (options := options_for(name, value)) is not None:
        command.arguments += options
    else:
        command.unhonoured.append(name)


def add_connection_settings(command: Command, config: Config, folder: Path) -> None:
    if is_set(config, "user_agent") and config.user_agent:
        command.arguments.append(f"--user-agent={config.user_agent}")
    if not config.tls_verify:
        command.arguments.append("--insecure=.")
    if isinstance(config.tls_cacerts, str) and (folder / config.tls_cacerts).is_file():
        command.arguments.append(f"--cacert={folder / config.tls_cacerts}")
    elif config.tls_cacerts:
        command.unhonoured.append("tls_cacerts")


def add_settings(command: Command, app: Sphinx) -> None:
    for name, value in settings_of(app.config).items():
        try:
            add_setting(command, app, name, value)
        except re.error as error:
            raise ConfigError(f"bad pattern {error.pattern!r} in {name}: {error}") from None
        except (AttributeError, TypeError, ValueError) as error:
            raise ConfigError(f"{name} does not have the form that linkcheck takes: "
                              f"{error}") from None
    add_connection_settings(command, app.config, Path(app.confdir))
    if app.events.listeners.get("linkcheck-process-uri"):
        command.unhonoured.append("the event linkcheck-process-uri")
    if command.unhonoured and command.is_online:
        logger.info("anchorwatch cannot honour %s", ", ".join(command.unhonoured))
    for name, difference in DIFFERENCES.items():
        if command.is_online and is_set(app.config, name):
            logger.info("anchorwatch differs from linkcheck: %s %s", name, difference)
