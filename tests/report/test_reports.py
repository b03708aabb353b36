"""Each format, read back by a real consumer."""

import json
import re
import urllib.parse
import xml.etree.ElementTree as ElementTree

import pytest

from support.generated import markup_error
from support.program import Site, git, links, module, run, run_on_terminal, sphinx_build, track
from support.server import redirect

HOSTILE = ("<img src=x onerror=alert(1)></script>]]>``@octocat|%0A::error::x%1B[31m%FF%0D"
           "##[error]%E2%80%AE")


@pytest.fixture
def project(site):
    Site(site.top / "docs").write({"a b,c.rst": "Title\n\n`x <Api.html>`__\n"})
    return site.write({"a b,c.html": f"<main>{links('Api.html')}</main>{links('/out')}",
                       "api.html": f"<main></main>{links('/out')}"})


def report(site, name, *arguments):
    return site.run("--format", name, "--source-dir=docs", *arguments).stdout


@pytest.fixture
def hostile(site):
    (site.top / "docs").mkdir()
    site.write({"javascript:alert(1)\n::error::.html": links("#" + HOSTILE, "gone" + HOSTILE),
                "bad\udcff.html": links("gone")})
    return site


def test_text(project):
    assert re.sub(r"[\d.]+ s$", "T", report(project, "text").rstrip()) == """\
html/a b,c.html:2: warning: the tree has no such path from its root \
(--site-url says where the root is): /out [outside-tree]
    from the theme
  html/api.html:1: /out (from the theme)

docs/a b,c.rst:3: error: no such file: Api.html [missing-file]
    3 | `x <Api.html>`__
      |     ^~~~~~~~
    built as html/a b,c.html:1
    fix: api.html (it differs only in letter case or punctuation)

2 pages, 3 links: 1 error, 1 warning from 2 causes; 0 skipped; T"""


def test_one_href_from_many_folders_is_shown_once(site):
    site.write({f"d{n % 7}/p{n}.html": links("www.example.org/policies/") for n in range(1203)})
    text = site.run().stdout
    assert text.count("error:") == text.count("try: https://www.example.org/policies/") == 1
    assert "and 1,200 more" in text and "7 errors" in text
    assert len(re.findall(r"p\d+\.html:1:", site.run("--verbose").stdout)) == 1203


def test_colour_only_where_it_is_wanted(site):
    site.link("gone")
    assert "\033[" in run_on_terminal(site.path, "--offline")
    assert "\033[" in site.run("--color", "always").stdout
    assert "\033[" not in run_on_terminal(site.path, "--offline", env={"NO_COLOR": "1"})
    assert "\033[" not in site.run().stdout


def test_github(project):
    lines = report(project, "github").splitlines()
    assert len(lines) == 3 and lines[0].startswith("::warning file=html/a b%2Cc.html,line=2,")
    assert lines[1].startswith("::error file=docs/a b%2Cc.rst,line=3,title=missing-file::")


def test_paths_are_from_the_working_folder(project):
    result = run(project.path, "--offline", "-f", "github", "--source-dir", project.top / "docs",
                 cwd=project.top)
    assert result.stdout == report(project, "github")


def test_sarif(project):
    def results():
        log = json.loads(report(project, "sarif"))
        only, = log["runs"]
        assert log["version"] == "2.1.0"
        for rule in only["tool"]["driver"]["rules"]:
            assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        for each in only["results"]:
            assert only["tool"]["driver"]["rules"][each["ruleIndex"]]["id"] == each["ruleId"]
        return only["results"]

    before = results()
    assert (before[1]["level"], before[1]["locations"][0]["physicalLocation"]) == (
        "error", {"artifactLocation": {"uri": "docs/a%20b,c.rst"}, "region": {"startLine": 3}})
    project.write({"a b,c.html": f"\n\n<main>{links('Api.html', 'Api.html')}</main>"})
    before, after = ([each["partialFingerprints"]["anchorwatch/v1"] for each in some]
                     for some in (before, results()))
    assert after[:2] == before and after[2] != after[1]


def test_sarif_stays_within_githubs_limit_and_keeps_every_cause(site):
    result = site.link(*["a"] * 6000, "z").run("-f", "sarif")
    results = json.loads(result.stdout)["runs"][0]["results"]
    assert len(results) == 5000 and results[-1]["message"]["text"].endswith(": z")
    assert "leaves out 1001 places" in result.stderr


def test_junit(project):
    suite = ElementTree.fromstring(report(project, "junit")).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert suite.find("testcase[failure]").get("file") == "docs/a b,c.rst"
    assert "docs/a b,c.rst:3: " in suite.find("testcase/failure").text
    assert len(ElementTree.fromstring(report(project, "junit", "--strict")).findall(
        ".//failure")) == 2


def test_sphinx_lines_match_linkcheck(site, server):
    server.routes = {"/old": redirect(301, "/new"), "/new": ""}
    source = Site(site.top / "docs").write(
        {"conf.py": "", "index.rst": f"T\n=\n\n{server.url}/gone\n\n{server.url}/old\n"})
    sphinx_build(source.path, site.path)
    sphinx_build(source.path, site.top / "out", builder="linkcheck", must_pass=False)
    site.online("--report=sphinx:ours.json", r"--exclude=^https?://(?!127\.)")
    ours, theirs = (sorted(map(json.loads, (site.top / name).read_text().splitlines()),
                           key=lambda line: line["uri"])
                    for name in ("ours.json", "out/output.json"))
    assert len(ours) == 2 and ours[1] == theirs[1]
    assert {**ours[0], "info": "", "code": 0} == {**theirs[0], "info": ""}


def render(markdown):
    return module("markdown_it").MarkdownIt("commonmark").enable("table").render(markdown)


def test_markdown(project):
    page = render(report(project, "markdown"))
    assert "<td><code>missing-file</code></td>" in page
    assert "<h4><code>docs/a b,c.rst</code></h4>" in page and "Use <code>api.html</code>" in page


def test_markdown_fits_github_and_says_what_it_left_out(site):
    text = site.link(*[f"gone-{n}.html" for n in range(5000)]).run("-f", "markdown").stdout
    left_out = int(re.search(r"Left out.*?(\d+) more", text)[1])
    assert len(text) < 65536 and text.count("\n- Line") + left_out == 5000


@pytest.mark.parametrize("name", ["text", "github", "markdown", "junit", "json", "sarif", "sphinx"])
def test_text_from_a_site_stays_text(hostile, name):
    text = report(hostile, name)  # which has been decoded as strict UTF-8
    assert "octocat" in text and not re.search("[\0-\t\v-\x1f]", text)
    commands = [line for line in text.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == 3 * (name == "github")
    if name in ("text", "github"):
        assert "##[" not in text and "\u202e" not in text
    elif name == "markdown":
        assert not re.search("<img|@octocat", re.sub("<code>.*?</code>", "", render(text)))
    elif name == "junit":
        assert len(ElementTree.fromstring(text).findall(".//failure")) == 3
    else:
        assert all(map(json.loads, text.splitlines() if name == "sphinx" else [text]))


@pytest.mark.parametrize("name", ["`*a*`", "``*a*`", "```*a*", "a|*b*|c", "a\n\n# *b*", "a\r- *b*"])
def test_markdown_keeps_a_name_in_one_code_span(site, name):
    href = "".join(f"&#{ord(sign)};" for sign in name.replace("#", "%23"))
    site.write({f"{name}.html": links(f"{href}/1.html", f"{href}/2.html", f"{href}.png")})
    page = render(site.run("-f", "markdown").stdout)
    shown = name.replace("\n", "\\x0a").replace("\r", "\\x0d")
    assert f"{shown}.html</code></h4>" in page and f"{shown}.html:1</code>" in page
    assert "a whole folder" in page
    assert not re.search(r"[`*|]|<em>|<h1>|<pre>", re.sub("<code>.*?</code>", "", page))


def open_report(site, browser, *arguments):
    site.run("--report", "html:out/report.html", *arguments)
    browser.get((site.top / "out/report.html").as_uri())
    return lambda selector: browser.find_elements("css selector", selector)


def test_html_filters_by_keyboard(site, browser):
    site.write({f"d{n}/p.html": links(*[f"gone{n}-{m}" for m in range(2500)], "#no")
                for n in range(4)})
    find, keys = open_report(site, browser), module("selenium.webdriver").Keys
    assert find("#status")[0].text == "Showing 100 of 10,001 causes"
    find("#chart button")[0].send_keys(keys.ENTER)
    assert find("#status")[0].text == "Showing 1 of 1 matching cause"
    assert "4 errors" in find("#findings h3")[0].text and len(find("#findings section")) == 3
    find("#findings button")[0].send_keys(keys.ENTER)
    assert len(find("#findings section")) == 4
    find("#chart button")[0].send_keys(keys.ENTER)
    find("#kind")[0].send_keys("missing-anchor")
    assert len(find("#findings > li")) == 1
    find("#text")[0].send_keys("nothing")
    assert find("#findings > li") == []
    find("#text")[0].send_keys(keys.BACKSPACE * 7)
    find("#findings a")[0].send_keys(keys.ENTER)
    assert browser.current_url == (site.path / "d0/p.html").as_uri()


@pytest.mark.parametrize("lone, shared, has_filters, has_chart", [
    (2, 0, False, False), (2, 9, True, False), (20, 0, True, False), (20, 9, True, True)])
def test_html_starts_with_the_findings(site, browser, lone, shared, has_filters, has_chart):
    site.link(*[f"gone-{n}.html" for n in range(lone)], *[f"old/{n}.html" for n in range(shared)])
    find = open_report(site, browser)
    assert find("#findings > li")[0].location["y"] < 300
    assert find("#text")[0].is_displayed() == has_filters and not find("#kind")[0].is_displayed()
    assert find("#chart")[0].is_displayed() == has_chart


def test_html_marks_the_link_in_its_line(project, browser):
    Site(project.top / "docs").write({"a b,c.rst": "Title\n\n<img src=x> `x <Api.html>`__\n"})
    find = open_report(project, browser, "--source-dir=docs")
    assert [each.text for each in find(".quote, mark, img")] == [
        "<img src=x> `x <Api.html>`__", "Api.html"]


def source_links(project, browser):
    find = open_report(project, browser, "--source-dir=docs")
    return [each.get_attribute("href") for each in find("a") if ".rst:" in each.text]


def commit(project, remote):
    track(project.top)
    git(project.top, "-c", "user.name=t", "-c", "user.email=t@t", "commit", "-qm", "t")
    git(project.top, "remote", "add", "origin", remote)
    return git(project.top, "rev-parse", "HEAD").strip()


@pytest.mark.parametrize("remote, page", [
    ("https://token@github.com/o/r.git", "https://github.com/o/r/blob/{}?plain=1#L3"),
    ("git@github.com:o/r.git", "https://github.com/o/r/blob/{}?plain=1#L3"),
    ("ssh://git@gitlab.h.org:2222/g/s/r/", "https://gitlab.h.org/g/s/r/-/blob/{}?plain=1#L3"),
    ("https://gitlab.h.org:8443/g/r", "https://gitlab.h.org:8443/g/r/-/blob/{}?plain=1#L3"),
    ("https://codeberg.org/o/r", "https://codeberg.org/o/r/src/commit/{}?display=source#L3"),
    ("https://git.h.org/o/r", None), ("../github.com/r", None), ("javascript:alert(1)", None)])
def test_html_links_a_source_place_to_its_line(project, browser, remote, page):
    file = commit(project, remote) + "/docs/a%20b,c.rst"
    assert source_links(project, browser) == ([page.format(file)] if page else [])


@pytest.mark.parametrize("is_tracked", [True, False])
def test_html_has_no_link_to_a_line_that_the_commit_lacks(project, browser, is_tracked):
    source = project.top / "docs/a b,c.rst"
    text = source.read_text()
    source.write_text("") if is_tracked else source.unlink()
    commit(project, "https://github.com/o/r")
    source.write_text(text)
    assert source_links(project, browser) == []
    assert "a b,c.rst:3" in browser.find_element("id", "findings").text


def test_html_has_a_dark_scheme(project, browser):
    find, colours = open_report(project, browser), set()
    for scheme in ("dark", "light"):
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        colours.add(find("body")[0].value_of_css_property("background-color"))
    assert len(colours) == 2


def test_html_quotes_a_markup_error_once(site, browser):
    text = open_report(site.write({"a.html": markup_error(3)}), browser)("#findings")[0].text
    assert text.count('"*"') == 1


def test_html_shows_hostile_text_as_text(hostile, browser):
    find = open_report(hostile, browser)
    assert find("img") == [] and "<img src=x" in find("#findings")[0].text
    assert {urllib.parse.urlsplit(link.get_attribute("href")).scheme for link in find("a")} == {
        "file"}
