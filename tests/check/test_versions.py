"""Sites that publish many versions: their causes, totals, --frozen and the HTML report."""

import shutil

import pytest

from support.generated import docs_link, markup_error, tree_view
from support.program import Site, ids, inventory, links, module, sphinx_build
from support.server import reply

NAMES = ["1.0", "2.0", "10.0"]
FILLER = f"<!-- {'x' * 5000} -->"


def page(content="", theme=""):
    return f"<nav>\n{theme}</nav>\n<main>\n{content}</main>\n"


def publish(site, files, names=NAMES):
    """Puts one build into each version's folder."""
    return site.write({f"{name}/{path}": text for name in names
                       for path, text in {"_sources/x.txt": "", **files}.items()})


def causes(report):
    return {each["summary"]: each for each in report.data["causes"]}


FAULTY = {
    "index.html": page(links("gone.html", "api.html#Run") + markup_error(1)),
    "api.html": page(ids("run", "a-1", "b-1") + tree_view("api.html#A-1", "api.html#B-1")),
    "guide/a.html": page(links("#one", "#two", "#three", "../shots/a.png", "../shots/b.png")),
    "guide/b.html": page(links("#usage", "lost.html")), "guide/c.html": page(links("#usage"))}


def test_three_versions_have_the_causes_of_one(site):
    one = Site(site.top / "one").write(FAULTY).check()
    three = publish(site, FAULTY).check()
    assert len(one.data["causes"]) == 8 and len(three.findings) == 3 * len(one.findings)
    assert list(causes(three)) == list(causes(one))
    assert all(each["versions"] == ["10.0", "2.0", "1.0"] for each in three.data["causes"])
    assert "versions" not in one.data and "versions" not in one.data["causes"][0]
    text = site.run().stdout
    assert text.count("3 versions: 10.0, 2.0, 1.0\n") == 8
    assert "html/10.0/guide/b.html" in text and "html/1.0/" not in text


def test_a_cause_names_only_its_own_versions(site):
    publish(site, {"index.html": page()}, [f"v{n}" for n in range(12)])
    publish(site, {"a.html": page(links("gone.html"))}, [f"v{n}" for n in (1, 3, 4, 5, 6, 11)])
    publish(site, {"b.html": page(links("lost.html"))}, ["v2"])
    text = site.run().stdout
    assert "no such file: gone.html" in text and "6 versions: v11, v3 to v6, v1\n" in text
    assert "no such file: v2/lost.html" in text and "version: v2\n" in text
    assert "v11, v6, v5, v4, v3, v1\n" in site.run("--verbose").stdout


def test_totals_for_each_version(site):
    publish(site, {"index.html": page(links("../gone.html"))}, ["1.0", "2.0"])
    publish(site, {"index.html": page()}, ["stable"])
    site.write({"1.0/a.html": page(links("lost.html")), "index.html": ""})
    assert site.check("--frozen=^1").data["versions"] == [
        {"folder": "stable", "frozen": False, "pages": 1, "errors": 0, "warnings": 0},
        {"folder": "2.0", "frozen": False, "pages": 1, "errors": 1, "warnings": 0},
        {"folder": "1.0", "frozen": True, "pages": 2, "errors": 0, "warnings": 2}]
    assert "      0        2 1.0 (frozen)\n" in site.run("--frozen=^1").stdout
    markdown = site.run("-fmarkdown").stdout
    assert "| `1.0` | 2 | 0 |\n" in markdown and "In `2.0, 1.0`" in markdown


@pytest.mark.parametrize("files, words", [
    ({f"d{n}/p.html": page(theme=links("#main-content")) for n in range(4)}, "#main-content"),
    ({f"d{n}/p.html": page(theme=links(f"#d{n}/p")) for n in range(4)}, "#{page}"),
    ({f"d/p{n}/index.html": page(theme=links(f"../../x.html#d/p{n}")) for n in range(4)}
     | {"x.html": ""}, "x.html#{page}"),
    ({"index.html": '<link rel="stylesheet" href="_static/a.css">',
      "_static/a.css": "a{src:url(fonts/a.ttf),url(fonts/b.woff)}"}, ": _static/fonts/")])
def test_one_mistake_of_a_theme(site, files, words):
    (summary, cause), = causes(publish(site, files).check()).items()
    assert summary.endswith(words) and cause["maker"] == "theme" and len(cause["versions"]) == 3


PAGES = ["index.html", "guide/a.html", "guide/deep/b.html"]


@pytest.mark.parametrize("end", [lambda path: "", lambda path: "index.html", lambda path: path],
                         ids=["folder", "front page", "same page"])
def test_a_version_menu_at_the_wrong_depth(site, end):
    def menus(climb):
        return {path: page(theme=links(*[climb(path) + name + "/" + end(path) for name in NAMES]))
                for path in PAGES}

    report = publish(site, menus(lambda path: "../")).check()
    (summary, cause), = causes(report).items()
    assert "wrong number of ../" in summary and "pathto" in cause["remedy"]
    assert len(report.occurrences) == 18
    assert all(one["suggestion"]["certain"] for one in report.occurrences)
    assert site.check("--repair").findings == []
    for path, text in menus(lambda path: "../" * (1 + path.count("/"))).items():
        assert (site.path / "1.0" / path).read_text() == text


def test_the_remedy_for_a_menu_works(site):
    source = Site(site.top / "docs").write({
        "conf.py": "templates_path = ['.']\nhtml_sidebars = {'**': ['menu.html']}",
        "index.rst": "T\n=\n\n.. toctree::\n\n   d/a\n", "d/a.rst": "A\n=\n"})
    for href, errors in (("../2.0/index.html", 2), ("{{ pathto('../2.0/index.html', 1) }}", 0)):
        template = source.write({"menu.html": links(href)}).path / "menu.html"
        sphinx_build(source.path, site.path / "1.0", "-E")
        shutil.copytree(site.path / "1.0", site.path / "2.0", dirs_exist_ok=True)
        assert site.check("--source-dir=docs", "--fix").summary["errors"] == errors
        assert template.read_text() == links(href)


def test_a_sidebars_link_to_a_namesake_is_not_certain(site):
    publish(site, {"index.html": page(theme=links("setup.html")), "setup.html": "",
                   "guide/a.html": page(theme=links("setup.html", "../setup.html")),
                   "guide/b.html": page(theme=links("../api/x.html"))})
    report = site.write({"api/x.html": ""}).check()
    assert len(report.findings) == 6 and "number of ../" not in report.text


@pytest.mark.parametrize("patterns, errors", [
    ([], 4), (["^1"], 1), ([r"^1\.0$"], 2), ([r"^1\.0/"], 2), (["^1", "^2"], 0),
    (["^[0-9.]+$"], 0)])
def test_frozen_versions_only_warn(site, patterns, errors):
    publish(site, {"index.html": page(links("gone.html"))}, [*NAMES, "1.0/cpp"])
    report = site.check(*[f"--frozen={each}" for each in patterns])
    assert (report.summary["errors"], report.summary["warnings"]) == (errors, 4 - errors)
    assert report.code == (errors > 0) and len(report.data["causes"]) == 1


def test_the_current_version_gates(site):
    publish(site, {"index.html": page(links("../gone.html"))})
    site.write({"_sources/x.txt": "", "index.html": links("gone.html")})
    report = site.check("--frozen=^[0-9.]+$")
    assert report.code == 1 and report.summary["errors"] == 1
    assert "html/index.html:1: error:" in site.run("--frozen=^[0-9.]+$").stdout


def test_a_pattern_that_freezes_nothing_is_said(site):
    publish(site, {"guide/index.html": page(links("gone.html"))})
    report = site.check("--frozen=guide")
    assert report.summary["errors"] == 3 and "--frozen matches no build" in report.stderr
    assert "matches no build" not in site.check("--frozen=2").stderr


def test_frozen_versions_are_repaired_and_lead_to_no_source(site):
    source = Site(site.top / "docs").write({"conf.py": "", "index.rst": "`x <Api.html>`_\n"})
    text = page(links("Api.html", "apy.html"))
    publish(site, {"index.html": text, "api.html": ""}, ["1.0"])
    publish(site, {"index.html": page(), "api.html": ""}, ["2.0"])
    options = ["--frozen=^1", "--source-dir=docs"]
    report = site.check(*options, "--fix")
    assert not any("source" in one for one in report.occurrences)
    assert "Api.html" in (source.path / "index.rst").read_text()
    assert ["--repair" in each["remedy"] for each in report.data["causes"]] == [True, False]
    site.write({"2.0/index.html": text}).run(*options, "--repair")
    assert (site.path / "1.0/index.html").read_text() == text.replace("Api", "api")
    assert (site.path / "2.0/index.html").read_text() == text


@pytest.mark.parametrize("status, is_mended", [(200, True), (404, False), (None, False)])
def test_a_link_without_https_is_repaired_once_it_is_checked(site, server, status, is_mended):
    server.routes = {"/terms/": reply(status or 200)}
    text = page(links("www.policies.org/terms/"))
    publish(site, {"index.html": text}, ["1.0", "2.0"])
    options = ["--frozen=^1", "--repair", "--map", f"https://www.policies.org/={server.url}/"]
    assert "Without --offline, --repair" in site.check("--frozen=.").data["causes"][0]["remedy"]
    (site.online if status else site.check)(*options)
    mended = text.replace("www.", "https://www.")
    assert (site.path / "1.0/index.html").read_text() == (mended if is_mended else text)
    assert (site.path / "2.0/index.html").read_text() == text


def test_the_html_report_is_worked_through_by_version(site, browser):
    names = [f"releases-of-this-project/v1.{n}" for n in range(30)]
    publish(site, {"index.html": page(links("gone.html"), links("#skip"))}, names)
    publish(site, {"a.html": page(links("lost.html"))}, names[7:8])
    site.run("-fhtml", "-o", "report.html", "--frozen=v1.[0-6]$", "--site-url=https://h.org/docs")
    browser.get((site.top / "report.html").as_uri())
    choices = module("selenium.webdriver.support.ui").Select

    def find(selector):
        return browser.find_elements("css selector", selector)

    def choose(name, value):
        choices(find("#" + name)[0]).select_by_value(value)
        return len(find("#findings > li"))

    versions = [each.get_attribute("textContent") for each in find("#version option")[1:]]
    assert len(versions) == 30 and versions[0] == f"{names[29]}: 2 errors, 0 warnings"
    assert versions[-1] == f"{names[0]} (frozen): 0 errors, 2 warnings"
    assert len(find("#findings > li")) == 3
    assert choose("version", names[7]) == 3 and choose("version", names[8]) == 2
    assert {link.get_attribute("href") for link in find("#findings a")} == {
        f"https://h.org/docs/{names[8]}/index.html"}
    assert choose("maker", "theme") == 1 and choose("maker", "author") == 1
    assert choose("severity", "warning") == 0 and choose("version", names[0]) == 1


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_pages_that_are_nearly_copies_keep_their_own_answers(site, jobs):
    """These have one name, one size, one start and one end, and only two are equal."""
    site.write({f"{folder}/a.html": FILLER + ids(anchor) + links("#one", "b.html") + FILLER
                for folder, anchor in (("1", "one"), ("2", "two"), ("3", "one"))})
    assert site.write({"1/b.html": "", "2/b.html": ""}).check(jobs).pairs == {
        ("missing-anchor", "2/a.html#one"), ("missing-file", "3/b.html")}


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_equal_pages_have_the_makers_of_their_own_broken_links(site, jobs):
    """Each version lacks one file, so the copies have as many broken links, but not the same."""
    text = page(links("button.html") + '<article class="bd-article">\n' + links("typed.html")
                + docs_link("A", "back.html") + markup_error(1) + "</article>")
    files = {"button.html": "theme", "typed.html": None, "back.html": "viewcode"}
    lacks = {f"{n:02}": list(files)[n // 2 % 3] for n in range(24)}
    for name, lacking in lacks.items():
        publish(site, {"index.html": text, **{file: "" for file in files if file != lacking}},
                [name])
    findings = site.check(jobs).findings
    assert {each["target"]: each["occurrences"][0].get("maker") for each in findings} == {
        **{f"{name}/{lacking}": files[lacking] for name, lacking in lacks.items()},
        **{f"{name}/index.html#id1": "markup" for name in lacks}}
    assert all('at "*' in each["message"] for each in findings if "#" in each["target"])


def test_a_repaired_page_is_not_taken_for_its_old_self_behind_a_symlink(site):
    """The repair changes neither the page's size nor its ends."""
    site.write({"1.0/a.html": FILLER + ids("top") + links("B.html") + FILLER,
                "1.0/b.html": "", "1.0/objects.inv": inventory()}).link("latest/a.html#top")
    (site.path / "latest").symlink_to("1.0")
    report = site.check("--repair", "--frozen=^1")
    assert (report.findings, report.summary["repaired"]) == ([], 1)
