"""What a report says, and leaves unsaid, on a first run and after --fix."""

import pytest

from support.cache import let_pass
from support.program import Site, links, run


@pytest.mark.parametrize("name", ["text", "markdown", "github"])
def test_a_date_is_shown_from_the_day_after_the_first_failure(site, server, name):
    arguments = [site.link(server.url + "/gone").path, "--allow-private", "-f", name,
                 "--cache", site.top / "cache"]
    assert "since" not in run(*arguments).stdout
    assert "since" in site.online("--cache=cache").findings[0]
    let_pass(site.top / "cache", 1)
    assert "since 20" in run(*arguments).stdout


def test_fix_names_the_files_that_it_edited(site):
    Site(site.top / "docs").write({f"{name}.rst": f"`x <{href}>`__\n" for name, href in (
        ("a", "B.html"), ("b", "A.html"), ("c", "gone.html"))})
    site.write({"a.html": links("B.html"), "b.html": links("A.html"), "c.html": links("gone.html")})
    said = site.run("--source-dir=docs", "--fix").stderr.splitlines()
    assert [line for line in said if ": edited" in line] == [
        "anchorwatch: edited docs/a.rst", "anchorwatch: edited docs/b.rst"]


def test_the_report_after_fix_does_not_advise_it(site):
    hrefs = ["B.html", *[f"gone-{n}.png" for n in range(30)]]
    Site(site.top / "docs").write({"a.rst": "".join(f"`x <{href}>`__\n" for href in hrefs)})
    site.write({"a.html": links(*hrefs), "b.html": ""})
    assert "--fix mends 1 of them" in site.run("--source-dir=docs").stdout
    assert "--fix mends" not in site.run("--source-dir=docs", "--fix").stdout
