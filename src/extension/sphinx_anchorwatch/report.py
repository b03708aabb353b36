"""Logs anchorwatch's JSON report: each line that an author can edit, then each shared cause."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from sphinx.application import Sphinx
from sphinx.util import logging

logger = logging.getLogger(__name__)

EXAMPLES = 3


@dataclass
class Link:
    """One occurrence of a finding."""

    finding: dict[str, Any]
    occurrence: dict[str, Any]

    @property
    def is_error(self) -> bool:
        return bool(self.finding["severity"] == "error")

    @property
    def is_in_theme(self) -> bool:
        return bool(self.occurrence.get("origin") == "theme")

    def place(self, app: Sphinx) -> str:
        if source := self.occurrence.get("source"):
            return place_of(app, source)
        return f"{Path(app.outdir, self.occurrence['page'])}:{self.occurrence['line']}"

    def describe(self, extent: str = "") -> str:
        text = f"{self.finding['message']}: {self.finding['target']}"
        if "symbol" in self.occurrence:
            text += f" ({self.occurrence['symbol']})"
        text += extent
        if suggestion := self.occurrence.get("suggestion"):
            verb = "use" if suggestion["certain"] else "try"
            text += f"; {verb} {suggestion['href']} ({suggestion['reason']})"
        return text


def place_of(app: Sphinx, source: dict[str, Any]) -> str:
    file = Path(app.srcdir, source["file"])
    return f"{file.resolve() if '..' in file.parts else file}:{source.get('line', '')}"


def visible(text: str) -> str:
    """Keeps a site's text from acting on a terminal or a CI log."""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return text.replace("##[", r"##\x5b")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def log(app: Sphinx, link: Link, first_line: str, *further_lines: str, place: str = "") -> None:
    """Logs with a link's kind and severity, and by default at its place."""
    lines = (first_line + " (error)" * link.is_error, *further_lines)
    text, place = "\n    ".join(map(visible, lines)), visible(place or link.place(app))
    if link.is_error or app.config.anchorwatch_warn == "all":
        logger.warning("%s", text, location=place, type="anchorwatch", subtype=link.finding["kind"])
    else:
        logger.info("%s: %s", place, text)


def log_finding(app: Sphinx, links: list[Link]) -> None:
    """Each place has its own line, but the theme's places share one."""
    in_theme = [link for link in links if link.is_in_theme]
    for link in links:
        if not link.is_in_theme:
            log(app, link, link.describe())
    for link in in_theme[:1]:
        log(app, link, link.describe(f", from the theme, in {count(len(in_theme), 'place')}"))


def log_cause(app: Sphinx, cause: dict[str, Any], links: list[Link]) -> None:
    # One link of each finding: errors first, and one with a source line where there is one.
    examples: dict[int, Link] = {}
    for link in sorted(links, key=lambda each: (not each.is_error, not has_line(each))):
        examples.setdefault(id(link.finding), link)
    shown = list(examples.values())[:EXAMPLES]
    extent = f"{count(len(links), 'link')} to {count(len(examples), 'target')}"
    if "maker" in cause:
        extent += f", made by {cause['maker']}"
    lines = [f"{link.place(app)}: {link.describe()}" for link in shown]
    if "remedy" in cause:
        lines.insert(0, f"remedy: {cause['remedy']}")
    log(app, shown[0], f"{cause['summary'].rstrip('.')}: {extent}", *lines,
        place=place_of(app, cause["source"]) if "source" in cause else "")


def has_line(link: Link) -> bool:
    return "line" in link.occurrence.get("source", {})


def is_told_by_cause(link: Link, cause: dict[str, Any]) -> bool:
    """An author's line never is, unless a setting is at fault."""
    return ("source" in cause or "maker" in link.occurrence
            or ("maker" not in cause and not has_line(link)))


def causes_of(app: Sphinx, report: dict[str, Any]) -> Iterator[tuple[Any, list[list[Link]]]]:
    """Each cause, with the links of each of its findings that is not suppressed."""
    findings = report["findings"]
    for cause in report["causes"]:
        kept = [finding for finding in map(findings.__getitem__, cause["findings"])
                if not logging.is_suppressed_warning("anchorwatch", finding["kind"],
                                                     app.config.suppress_warnings)]
        if kept:
            yield cause, [[Link(finding, each) for each in finding["occurrences"]]
                          for finding in kept]


def log_report(app: Sphinx, report: dict[str, Any]) -> None:
    shared = []
    for cause, findings in causes_of(app, report):
        is_shared = "maker" in cause or "source" in cause or len(findings) > 1
        if is_shared:
            shared.append((cause, [link for links in findings for link in links]))
        for links in findings:
            log_finding(app, [link for link in links
                              if not (is_shared and is_told_by_cause(link, cause))])
    for cause, links in shared:
        log_cause(app, cause, links)

    summary = report["summary"]
    pages, links_checked, errors, warnings = (
        count(summary[noun + "s"], noun) for noun in ("page", "link", "error", "warning"))
    text = (f"{pages}, {links_checked}: {errors}, {warnings}, "
            + "%(known)d known, %(fixed)d fixed, %(skipped)d skipped" % summary)
    if summary.get("repaired"):
        text += f", {summary['repaired']} repaired"
    logger.info("anchorwatch: %s", text)
