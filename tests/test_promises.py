"""What the releases offered and wrote keeps working.

The files in released/ are as commit 86d3eca read or wrote them, and those in released/9234946/ and
released/2a91d74/ as those commits did. The first two call themselves 0.1.0, and the third 0.2.0.
The files are never to be changed.
"""

import datetime
import json
import re
import shutil
import sqlite3
import time

import pytest

from sphinx_project import ENVIRONMENT
from support.program import TESTS, TOP, Report, Site, check, links, module, run, sphinx_build
from support.server import reply, stall

RELEASED = TESTS / "released"
SECOND = RELEASED / "9234946"
THIRD = RELEASED / "2a91d74"
SITE = "https://docs.example.org/"
NAMES = ["86d3eca", "9234946", "2a91d74"]
each_release = pytest.mark.parametrize("release", [RELEASED, SECOND, THIRD], ids=NAMES)
LOST = {"removed-page", "removed-anchor"}


def interface(release):
    return json.loads((release / "interface.json").read_text())


@each_release
def test_options_and_formats(release):
    text = run("--help").stdout
    options = {" ".join(filter(None, each))
               for each in re.findall(r"^  (?:(-.), )?(--[a-z-]+)(?: ([A-Z]\S*))?", text, re.M)}
    assert set(interface(release)["options"]) <= options
    for name in interface(release)["formats"]:
        assert run("site", "--offline", "--no-config", "--source-dir=old", "-f", name,
                   cwd=release).returncode == 1


@each_release
def test_kinds_keep_their_default_severities(site, release):
    rules = json.loads(site.link().run("-f", "sarif").stdout)["runs"][0]["tool"]["driver"]["rules"]
    levels = {each["id"]: each["defaultConfiguration"]["level"] for each in rules}
    for kind, level in interface(release)["kinds"].items():
        assert levels.pop(kind) == ("error" if level == "error" else "warning")
        assert site.run("--severity", f"{kind}={level}").returncode == 0
    assert set(levels.values()) <= {"warning"}, "a new kind starts as a warning"


def test_makers_and_hosts(site):
    site.link()
    for maker in interface(THIRD)["makers"]:
        assert site.run("--severity", f"{maker}=off").returncode == 0
    for host in interface(THIRD)["hosts"]:
        assert site.run("--host", host).returncode == 0


def test_the_extensions_settings_keep_their_defaults(site):
    # The builder now finds out whether the project uses dirhtml, and otherwise takes "html".
    settings = {**interface(THIRD)["extension_settings"], "anchorwatch_builder": ""}
    source = Site(site.top / "docs").write({"index.rst": "T\n=\n\n`a <gone.html>`__\n", "conf.py": (
        "import json\nextensions = ['sphinx_anchorwatch']\n"
        "def show(app):\n"
        f"    print('settings', json.dumps({{k: app.config[k] for k in {list(settings)}}}))\n"
        "def setup(app):\n    app.connect('builder-inited', show)\n")})
    result = sphinx_build(source.path, site.path, "-W", "--keep-going", env=ENVIRONMENT,
                          must_pass=False)
    assert json.loads(re.search("settings (.*)", result.stdout)[1]) == settings
    assert result.returncode == 1 and re.search(r"index.rst:4: WARNING: .*gone.html", result.stderr)


def test_the_actions_inputs_keep_their_defaults():
    inputs = module("yaml").safe_load((TOP / "src/action/action.yml").read_text())["inputs"]
    released = interface(THIRD)["action_inputs"]
    assert {name: inputs[name]["default"] for name in released} == released
    assert not any(each.get("required") for each in inputs.values())


def assert_kept(old, new, name=None):
    if isinstance(old, dict):
        for key in old:
            assert_kept(old[key], new[key], key)
    elif isinstance(old, list):
        assert len(old) == len(new)
        for pair in zip(old, new):
            assert_kept(*pair)
    elif name in ("message", "reason", "summary", "remedy"):  # for people, so it may be reworded
        assert isinstance(new, str) and new
    else:
        assert old == new


@pytest.mark.parametrize("release, arguments", [
    (RELEASED, ["--baseline=fixed.baseline"]), (SECOND, []), (THIRD, ["--frozen=v1"])], ids=NAMES)
def test_the_json_has_every_field_that_it_had(release, arguments):
    old = json.loads((release / "report.json").read_text())
    new = check("site", "--no-config", *arguments, cwd=release).data
    for report in (old, new):  # the order of causes was never promised
        report.get("causes", []).sort(key=lambda cause: cause["findings"])
    assert_kept(old, new)


@pytest.mark.parametrize("release, known", [(RELEASED, 4), (SECOND, 8), (THIRD, 5)], ids=NAMES)
def test_the_baseline(tmp_path, release, known):
    arguments = ["site", "--no-config", "--exclude=skipped", "--strict"]
    report = check(*arguments, "--baseline=links.baseline", cwd=release)
    assert (report.code, report.summary["known"], report.summary["fixed"]) == (0, known, 0)
    check(*arguments, "--write-baseline", tmp_path / "new", cwd=release)
    assert (tmp_path / "new").read_bytes() == (release / "links.baseline").read_bytes()


@pytest.mark.parametrize("arguments", [[], ["--config=anchorwatch.conf"]])
def test_the_configuration(arguments):
    report = Report(run(*arguments, cwd=RELEASED))
    assert report.pairs == {("missing-file", "outside")}
    assert (report.summary["known"], report.summary["skipped_by"]["excluded"]) == (3, 1)


def test_the_written_redirects():
    arguments = ["--no-config", "--against=old"]
    assert (RELEASED / "site/intro.html").exists()
    assert not LOST & set(check("site", *arguments, cwd=RELEASED).kinds)


@pytest.mark.parametrize("arguments", [[], ["--config=anchorwatch.conf"]])
def test_the_later_options_of_a_configuration_and_their_lists(arguments):
    report = Report(run(*arguments, cwd=SECOND))
    suggested = report.suggestions()
    assert [suggested[href] for href in ("notes.html", "api.html#old", "v1/a.html#part")] == [
        ("journal.html", True), ("api.html#new", True), ("v2/a.html#part", True)]
    assert ("missing-file", "listed.html") in report.pairs
    assert [each["severity"] for each in report.findings if "pkg." in each["target"]] == ["warning"]


@pytest.mark.parametrize("host", ["netlify", "cloudflare", "gitlab"])
def test_the_written_rules_serve_and_are_kept(tmp_path, host):
    written = SECOND / "redirects" / host
    site = Site(shutil.copytree(SECOND / "site", tmp_path / "html", copy_function=shutil.copyfile))
    site.path.chmod(0o755)  # `make distcheck` has read-only sources
    options = ["--host", host, "--site-url", SITE, "--against", SECOND / "old"]
    assert LOST & set(site.check(*options).kinds)

    files = {file.name: file.read_bytes() for file in written.iterdir()}
    site.write({**files, "links.html": links("a/guide.html#pkg.first", "a/guide", "split.html",
                                             "a/topic/index.html#pkg.third")})
    report = site.check(*options)
    assert not LOST & set(report.kinds)
    assert "links.html" not in {one["page"] for one in report.occurrences}

    out = Site(tmp_path / "out").write(files).path
    assert site.run(*options, "--write-redirects=out").returncode == 1
    assert set(files["_redirects"].splitlines()) <= set(
        (out / "_redirects").read_bytes().splitlines())


@pytest.fixture
def third(tmp_path):
    site = Site(shutil.copytree(THIRD / "site", tmp_path / "html", copy_function=shutil.copyfile))
    site.path.chmod(0o755)  # `make distcheck` has read-only sources
    return site


def test_the_snapshot_serves_since(third):
    since = ["--since", THIRD / "site.snapshot"]
    report = third.check(*since)
    assert (report.code, report.findings, report.summary["known"]) == (0, [], 5)
    (third.path / "guide.html").unlink()
    third.write({"new.html": f"<main>{links('guid.html', 'guide.html')}</main>"})
    assert third.check(*since).answer_lines() == ["missing-file\tguid.html",
                                                  "missing-file\tguide.html"]


@pytest.mark.parametrize("arguments", [[], ["--config=anchorwatch.conf"]])
def test_the_snapshot_serves_against_from_a_configuration(arguments):
    report = Report(run(*arguments, cwd=THIRD))
    assert {pair for pair in report.pairs if pair[0] in LOST} == {
        ("removed-page", "ref.html"), ("removed-anchor", "api.html#pkg.moved")}
    assert [each["severity"] for each in report.findings if "v1/" in each["target"]] == ["warning"]


def test_the_written_stub_and_script_still_serve(third):
    script = "_static/anchorwatch-redirects.js"
    third.write({name: (THIRD / "redirects" / name).read_bytes() for name in ("ref.html", script)})
    page = (third.path / "api.html").read_text()
    third.write({"api.html": f"{page}<script src={script}></script>"})
    assert not LOST & set(third.check("--against", THIRD / "old.snapshot").kinds)


def test_the_written_list_of_fixes(third):
    report = third.check("--site-url", SITE, "--replace", THIRD / "guesses.txt")
    assert "--replace" in report.text
    assert report.suggestions()["API.html#pkg.load"] == ("api.html#pkg.load", True)


def test_the_cache_keeps_its_history_of_failures(site, server):
    """The server is the proxy. Each link has been failing for three days."""
    since = time.time() - 3 * 86400
    database = sqlite3.connect(site.top / "cache", isolation_level=None)
    database.executescript((SECOND / "cache.sql").read_text())
    database.execute("UPDATE failures SET since = ?, checked = ?", [since, int(time.time()) - 9])
    database.close()
    server.routes.update({"http://docs.org/page": "", "http://docs.org/denied": reply(403),
                          "http://docs.org/slow": stall})
    paths = ("page#gone", "dead", "denied", "slow", "new")
    report = site.link(*["http://docs.org/" + path for path in paths]).online(
        "--cache=cache", "--grace=2d", "--timeout=2", "--retries=0", env={"http_proxy": server.url})
    day = str(datetime.datetime.fromtimestamp(since, datetime.timezone.utc).date())
    assert {each["target"].split("/")[-1]: (each["kind"], each["severity"], each["since"] == day)
            for each in report.findings} == {
        "page#gone": ("missing-remote-anchor", "error", True), "dead": ("dead-url", "error", True),
        "denied": ("unverified", "warning", True), "slow": ("dead-url", "error", True),
        "new": ("dead-url", "warning", False)}
