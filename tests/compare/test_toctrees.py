"""--since finds the toctree entries that name no document."""

import shutil

from support.program import Site, sphinx_build


def test_sources_that_end_in_txt(site):
    """Their copies in _sources get no second suffix."""
    source = Site(site.top / "docs").write({
        "conf.py": "source_suffix = '.txt'\n", "a.txt": "A\n=\n",
        "index.txt": "T\n=\n\n.. toctree::\n\n   a\n"}).path
    sphinx_build(source, site.path, "-q")
    site.check("--write-snapshot=base")
    (source / "a.txt").unlink()
    shutil.rmtree(site.path)
    sphinx_build(source, site.path, "-q")
    assert [(finding["kind"], finding["target"])
            for finding in site.check("--since=base").findings] == [("unresolved-xref", "a")]
