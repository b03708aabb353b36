"""Planning and making many edits takes memory in proportion to their number."""

import resource

import pytest

from support.program import SANITIZED, Site, ids
from test_limits import limited
from test_patch import NEW, OLD, SITE


@pytest.mark.parametrize("fixes", [False, True])
@pytest.mark.parametrize("has_catalog", [False, True])
def test_a_paragraph_of_many_links_is_not_copied_for_each(site, fixes, has_catalog):
    old = [f"{OLD}{n}" for n in range(10000)]
    Site(site.top).write({"docs/conf.py": "", "docs/index.rst": "\n".join(old)})
    if has_catalog:
        Site(site.top).write({"docs/locales/es/LC_MESSAGES/index.po": 'msgid "a"\nmsgstr "b"\n'})
    site.link(*old).write({"t.html": ids(*(f"x{n}" for n in range(len(old))))})
    # A sanitizer reserves far more address space than the cap.
    result = site.run("--site-url", SITE, "--source-dir=docs", "--jobs=1", *["--fix"] * fixes,
                      **({} if SANITIZED else limited(resource.RLIMIT_AS, 300 << 20)))
    assert result.returncode == 1, result.stderr
    assert (site.top / "docs/index.rst").read_text().count(NEW) == len(old) * fixes
