"""linkcheck_ignore and linkcheck_anchors_ignore, as anchorwatch's options.

linkcheck sees only the addresses that authors typed. anchorwatch also sees those that Sphinx made
for its cross-references, and a pattern such as ../.* must not switch their check off.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Iterable
from urllib.parse import unquote

from sphinx.application import Sphinx

from . import pages
from .patterns import any_of, translate

# Sphinx's own links are all relative. This matches at the start of any other.
ABSOLUTE = "(?=[A-Za-z][-+.A-Za-z0-9]*:|/)"
# Sphinx's default. anchorwatch never checks such anchors.
SCRIPT_ANCHORS = "^!"


def own_addresses(app: Sphinx) -> set[str]:
    """Addresses of the shapes that Sphinx writes, from any of its pages to any other."""
    targets = {app.builder.get_target_uri(name) for name in (*app.env.found_docs, "genindex")}
    targets |= {"_static/x", "_images/x", "_downloads/x", "_modules/x"}
    tails = {target.split("/", cut)[-1] for target in targets
             for cut in range(target.count("/") + 1)}
    deepest = max(target.count("/") for target in targets)
    return {"../" * depth + tail for tail in tails for depth in range(deepest + 1)} | {"#x"}


def options(app: Sphinx, ignored: Iterable[str | re.Pattern[str]]) -> list[str]:
    patterns = [re.compile(each) for each in ignored]
    if not patterns:
        return []
    own = own_addresses(app)
    too_wide = [pattern for pattern in patterns if any(map(pattern.match, own))]
    result = []
    for pattern in patterns:
        guard = ABSOLUTE if pattern in too_wide else ""
        result.append(f"--exclude-href=^{guard}{translate(pattern)}")
        result.append(f"--exclude=^(?=https?://){translate(pattern)}")  # for redirects
    if too_wide:
        typed = [link for link in pages.typed_links(Path(app.outdir))
                 if not re.match(ABSOLUTE, link)
                 and any(pattern.match(link) for pattern in too_wide)]
        result += [f"--exclude-href=^{choice}$" for choice in any_of(typed)]
    return result


def anchor_options(app: Sphinx, ignored: Iterable[str | re.Pattern[str]]) -> list[str]:
    """linkcheck matches an anchor as the link has it, and anchorwatch once it is decoded.

    So a pattern such as a%20b is tried on the site's links here.
    """
    patterns = [re.compile(each) for each in ignored if each != SCRIPT_ANCHORS]
    choices = [translate(pattern, start="(?<=#)") for pattern in patterns]
    if any("%" in pattern.pattern for pattern in patterns):
        anchors = {link.partition("#")[2] for link in pages.web_links(Path(app.outdir))}
        decoded = {unquote(anchor) for anchor in anchors
                   if "%" in anchor and any(pattern.match(anchor) for pattern in patterns)}
        choices += [f"{choice}$" for choice in any_of(decoded)]
    return [f"--ignore-anchor=^https?://[^#]*#{choice}" for choice in choices]
