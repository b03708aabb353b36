"""Ends an HTML build with the check, and gives the findings as Sphinx warnings."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ConfigError
from sphinx.util import logging

from .options import Start, make_command
from .report import log_report

logger = logging.getLogger(__name__)

BUILDERS = ("html", "dirhtml", "singlehtml")


def read_report(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None


def check_and_warn(app: Sphinx, start: Start) -> None:
    online = bool(app.config.anchorwatch_online)
    with tempfile.TemporaryDirectory() as folder:
        # The warnings take the main report's place, unless the user names a file for it.
        defaults = ["--no-offline" if online else "--offline", f"--output={Path(folder, 'unread')}"]
        command = make_command(app, start, defaults, online)
        file = Path(folder, "report.json")
        result = command.run(f"--report=json:{file}", "--quiet", capture=True)
        report = read_report(file)
    if result.stdout:
        logger.info("%s", result.stdout.rstrip())
    if result.returncode not in (0, 1) or (report and not report["summary"]["complete"]):
        logger.warning("the link check did not finish: %s",
                       result.stderr.strip() or f"exit status {result.returncode}")
    elif not report:
        logger.warning("%s wrote something other than its JSON report; check anchorwatch_program, "
                       "anchorwatch_arguments and ANCHORWATCH_OPTIONS", command.program)
    elif result.stderr:
        logger.info("%s", result.stderr.strip())
    if report:
        log_report(app, report)


def check(app: Sphinx, start: Start) -> None:
    counted = app._warncount
    try:
        check_and_warn(app, start)
    except ConfigError as error:  # raised from here, Sphinx would call it a fault in the extension
        logger.warning("the links were not checked: %s", error)
    # Sphinx has already settled its exit status by now.
    fails_on_warnings = any(getattr(app, name, 0) for name in ("_fail_on_warnings", "keep_going"))
    if app._warncount > counted and fails_on_warnings:
        app.statuscode = 1
