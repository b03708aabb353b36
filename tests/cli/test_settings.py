"""What the command refuses or points out before it checks anything."""

import pytest

from support.program import Site, inventory, links, run
from support.server import stall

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


@pytest.mark.parametrize("output", ["--output={}", "--report=patch:{}", "--write-snapshot={}"])
@pytest.mark.parametrize("name, text", [
    ("docs/links.rst", "Link checking\n=============\n"),
    ("docs/links.md", "## Link check\n\nRun it."),
    ("html/links.html", "<!DOCTYPE html>\n<title>Link check</title>"),
    ("docs/index.txt", "Title\n=====\n"), ("CHANGES", "Included from outside the sources.\n")])
def test_only_an_earlier_report_is_replaced(site, output, name, text):
    Site(site.top).write({"docs/conf.py": "", name: text})
    result = site.link().run("--source-dir=docs", output.format(name))
    assert result.returncode == 2 and f"not overwriting {name}" in result.stderr
    assert (site.top / name).read_text() == text


@pytest.mark.parametrize("options", [[], ["--quiet"], ["--color=always"], ["--baseline=known"],
                                     ["--baseline=known", "--color=always"]])
@pytest.mark.parametrize("href", ["index.html", "Index.html"])
def test_each_format_knows_its_earlier_report(site, options, href):
    Site(site.top / "docs").write({"index.rst": f"`x <{href}>`_\n"})
    site.link("gone.html").run("--write-baseline=known")
    site.link(href).write({"_sources/index.rst.txt": f"`x <{href}>`_\n"})
    formats = "text json markdown github sarif junit html sphinx patch replace".split()
    for _ in range(2):
        result = site.run("--source-dir=docs", *options,
                          *[f"--report={name}:out/{name}" for name in formats])
        assert result.returncode == (href != "index.html"), result.stderr
    assert bool((site.top / "out/patch").read_text()) == (href != "index.html")


@pytest.mark.parametrize("value", ['["^https://a/"]', "[ 'a', 'b', ]  # two"])
def test_a_list_is_no_pattern(site, value):
    (site.top / "anchorwatch.conf").write_text(f"exclude = {value}\n")
    result = site.link("gone.html").run()
    assert result.returncode == 2 and "anchorwatch.conf:1:" in result.stderr
    assert "exclude = PATTERN" in result.stderr


@pytest.mark.parametrize("option", ["--exclude=[^https://a/]", "--exclude=.*", "--exclude-href=.",
                                    "--exclude-page=html"])
def test_patterns_that_exclude_the_whole_tree(site, server, option):
    site.link("gone.html", server.url + "/dead").write({"b.html": ""})
    result = site.run(option, "--no-offline", "--allow-private")
    assert result.returncode == 2 and "exclude every page" in result.stderr


def test_patterns_may_leave_only_external_links_or_other_files(site, server):
    site.link("gone.html", server.url + "/dead")
    assert site.online("--exclude=^(?!http)").kinds == ["dead-url"]
    (site.top / "urls").write_text(server.url + "/listed\n")
    assert site.online("--exclude-page=html", "--links-from=urls").kinds == ["dead-url"]


def test_an_earlier_report_among_them_is_replaced(site):
    for _ in range(2):
        assert site.link("index.html").run(
            "--report=html:html/links.html", "--report=markdown:html/links.md",
            "--write-snapshot=html/snapshot").returncode == 0


@pytest.mark.parametrize("line, href, arguments, is_noted", [
    ("linkcheck_ignore = []", "gone.html", [], True),
    ("if True:\r\n  linkcheck_retries = 1", "gone.html", ["--source-dir=docs"], True),
    ("# linkcheck_ignore = []", "gone.html", [], False),
    ("linkcheck_ignore = []", "index.html", [], False),
    ("linkcheck_ignore = []", "gone.html", ["-q"], False)])
def test_a_reported_link_gets_a_note_of_linkchecks_settings(tmp_path, line, href, arguments,
                                                            is_noted):
    Site(tmp_path / "docs").write({"conf.py": f"open('was run', 'w')\n{line}\n",
                                   "_build/html/index.html": links(href)})
    result = run("--offline", *arguments, cwd=tmp_path)
    assert ("make anchorwatch" in result.stderr) == is_noted
    assert not list(tmp_path.rglob("was run"))


@pytest.mark.parametrize("source, built, arguments", [
    ("docs", "docs/_build/html", []), ("docs/source", "docs/build/dirhtml", []),
    ("manual", "manual/_build/html", ["manual/_build/html/"]),
    ("manual", "public", ["public", "--source-dir=manual"])])
def test_the_configuration_beside_conf_py_is_found(tmp_path, source, built, arguments):
    top = Site(tmp_path).write({f"{source}/conf.py": "", f"{built}/index.html": links("gone.html")})
    assert run("--offline", *arguments, "--write-baseline=known", cwd=tmp_path).returncode == 0
    top.write({f"{source}/anchorwatch.conf":
               f"offline\nrepair\nbaseline = {'../' * len(source.split('/'))}known"})
    result = run(*arguments, cwd=tmp_path)
    assert result.returncode == 0 and "reading" not in result.stderr, result.stderr

    top.write({"anchorwatch.conf": "offline"})
    result = run(*arguments, cwd=tmp_path)
    assert result.returncode == 1
    assert f"reading anchorwatch.conf, and not {source}/anchorwatch.conf" in result.stderr


@pytest.mark.parametrize("line", ["cache = c", "allow-private", "baseline = ../../known"])
def test_the_command_does_not_trust_the_file_beside_conf_py(tmp_path, line):
    top = Site(tmp_path / "top").write({"docs/conf.py": "", "docs/anchorwatch.conf": line,
                                        "docs/_build/html/index.html": ""})
    result = run("--offline", cwd=top.path)
    assert result.returncode == 2 and "--config to trust it" in result.stderr


def test_the_snapshot_is_written_before_the_first_request(site, server):
    was_there = []

    def refuse(handler):
        was_there.append((site.top / "snapshot").exists())
        stall(handler)

    server.default = refuse
    report = site.link("gone.html", server.url).online("--write-snapshot=snapshot", "--max-time=1")
    assert not report.summary["complete"] and was_there[0]
    assert site.run("--since=snapshot").returncode == 0


def test_an_unfinished_repair_writes_the_snapshot_of_the_mended_pages(site, server):
    server.default = stall
    site.link(server.url).write({"old/index.html": links("Index.html"), "old/_sources/a": ""})
    site.online("--repair", "--frozen=old", "--write-snapshot=snapshot", "--max-time=1")
    site.write({"old/index.html": links("Index.html")})
    assert site.run("--since=snapshot").returncode == 1
