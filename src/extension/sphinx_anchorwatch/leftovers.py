"""The pages of deleted documents, which Sphinx leaves in the built folder.

The program cannot always tell them: if a deletion is the only change, Sphinx may write nothing, and
its search index still lists the document. But Sphinx leaves the document's doctree too.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, Iterator

from sphinx.application import Sphinx


def is_extra(app: Sphinx, name: str) -> bool:
    """Whether html_extra_path supplies the page. Such a copy keeps its old time."""
    extras = [Path(app.confdir, each) for each in app.config.html_extra_path]
    return any(extra.name == name or (extra / name).exists() for extra in extras)


def find(app: Sphinx, build_start: float) -> Iterator[str]:
    """Their paths within the built folder."""
    builder: Any = app.builder
    documents = (file.relative_to(app.doctreedir).with_suffix("").as_posix()
                 for file in Path(app.doctreedir).rglob("*.doctree"))
    # With dirhtml, the documents "a" and "a/index" have the same page.
    pages = {Path(builder.get_outfilename(name)) for name in documents}
    pages -= {Path(builder.get_outfilename(name)) for name in app.env.found_docs}
    for page in pages:
        name = page.relative_to(app.outdir).as_posix()
        # A generated page, a copied one or a redirect may have taken its place.
        if (page.is_file() and page.stat().st_mtime < build_start and not is_extra(app, name)
                and not re.search(rb"(?i)http-equiv=.?refresh", page.read_bytes())):
            yield name
