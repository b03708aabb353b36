"""Many edits and many fetched ids, under a cap on memory or on the size of files."""

import resource

import pytest

from support.program import SANITIZED, Site, ids
from support.server import redirect, reply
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


@pytest.mark.parametrize("limit, size", [(resource.RLIMIT_AS, 250 << 20),
                                         (resource.RLIMIT_FSIZE, 3 << 20)])
def test_the_ids_of_many_large_pages(site, server, limit, size):
    """They are 160 MB. Where their temporary file cannot grow, they stay in memory."""
    names = [f"{n}-{'long-' * 200}end" for n in range(2000)]
    server.default = reply(body=ids(*names))
    server.routes = {f"/old{n}": redirect(302, f"/{n}") for n in range(80)}
    site.link(*[f"{server.url}/{path}{n}#{names[n]}{slip}" for path in ("", "old")
                for n in range(80) for slip in ("", "s")])
    report = site.online("--jobs=1", **({} if SANITIZED else limited(limit, size)))
    assert len(report.findings) == len(report.suggestions()) == 2 * 80
    for href, (target, _) in report.suggestions().items():
        assert target.partition("#")[2] + "s" == href.partition("#")[2]
