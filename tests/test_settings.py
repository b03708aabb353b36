"""What the command refuses or points out before it checks anything."""

import pytest

from support.program import Site, inventory

OUTPUTS = ["--output={}", "--report=json:{}", "--write-baseline={}", "--write-snapshot={}",
           "--cache={}"]


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("option", ["--exclude-from", "--replace", "--config", "--cacert",
                                    "--links-from", "--since", "--against"])
def test_no_output_overwrites_an_input(site, option, output):
    (site.top / "ex").write_text("# mine")
    result = site.link().run(option, "ex", output.format("html/../ex"))
    assert result.returncode == 2 and "is named for two things" in result.stderr
    assert (site.top / "ex").read_text() == "# mine"


def test_a_baseline_that_is_renewed_elsewhere_is_still_an_input(site):
    site.link("gone.html").run("--write-baseline=old")
    assert site.run("--baseline=old", "--write-baseline=./old").returncode == 0
    result = site.run("--baseline=old", "--write-baseline=new", "-o", "old")
    assert result.returncode == 2 and "gone.html" in (site.top / "old").read_text()


@pytest.mark.parametrize("name", ["html/index.html", "html/objects.inv", "docs/conf.py",
                                  "docs/index.md", "base/index.html"])
def test_no_output_overwrites_a_page_or_a_source(site, name):
    Site(site.top).write({"docs/conf.py": "a = 1", "docs/index.md": "# A", "base/index.html": "a",
                          "html/index.html": "a", "html/objects.inv": inventory()})
    before = (site.top / name).read_bytes()
    result = site.run("--source-dir=docs", "--since=base", "-o", name)
    assert result.returncode == 2 and "not overwriting" in result.stderr
    assert (site.top / name).read_bytes() == before


def test_an_earlier_report_among_them_is_replaced(site):
    for _ in range(2):
        assert site.link("index.html").run(
            "--report=html:html/links.html", "--report=markdown:html/links.md",
            "--write-snapshot=html/snapshot").returncode == 0


@pytest.mark.parametrize("line, arguments, caller, is_noted", [
    ("linkcheck_ignore = []", [], "", True), ("if True:\r\n  linkcheck_retries = 1", [], "", True),
    ("# linkcheck_ignore = []", [], "", False), ("linkcheck_ignore = []", ["--offline"], "", False),
    ("linkcheck_ignore = []", ["-q"], "", False), ("linkcheck_ignore = []", [], "sphinx", False)])
def test_linkcheck_settings_get_a_note(site, line, arguments, caller, is_noted):
    Site(site.top / "docs").write({"conf.py": f"open('was run', 'w')\n{line}\n"})
    report = site.link().online("--source-dir=docs", *arguments, env={"ANCHORWATCH_CALLER": caller})
    assert (report.code, "make anchorwatch" in report.stderr) == (0, is_noted)
    assert not list(site.top.rglob("was run"))
