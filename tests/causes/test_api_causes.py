"""Doxygen, Breathe and linkcode, and an API that has vanished."""

import shutil
import subprocess

import pytest

from support.generated import definition
from support.program import Site, ids, inventory, links, module, tool
from support.remedies import AUTODOC, PLAIN_THEME, build_clean, only_cause, told
from support.server import closed_port, redirect, reply

HEADER = """\
/** @file
 * A file. LINKS */
/** A namespace. */
namespace n {
/** Opens. */
int open(int);
/** Opens too. */
int open(long);
/** Leaf. */
inline int leaf() { return 1; }
/** Middle.
 * More. */
inline int middle() { return leaf(); }
/** Top. */
inline int top() { return middle(); }
/** Reads things. */
class Reader {
  public:
    /** Reads. */
    int read(int);
    /** A mode. */ enum Mode { /** Fast. */ FAST };
};
/** Writes things. */
class Writer : public Reader {
  public:
    /** Writes. */
    int write(int);
};
}
"""
HIDING = ["JAVADOC_AUTOBRIEF=YES", "BRIEF_MEMBER_DESC=NO", "REPEAT_BRIEF=NO",
          "HIDE_UNDOC_MEMBERS=YES"]
CALL_GRAPHS = ["HAVE_DOT=YES", "CALL_GRAPH=YES", "CALLER_GRAPH=YES"]
XML = ["GENERATE_HTML=NO", "GENERATE_XML=YES"]
DOXYGEN = '<meta name="generator" content="Doxygen 1.18.0"/>\n'


def doxygen(site, *settings, comment=""):
    shutil.rmtree(site.path)
    Site(site.top).write({"a.h": HEADER.replace("LINKS", comment)})
    lines = ["INPUT=a.h", "GENERATE_LATEX=NO", "HAVE_DOT=NO", "SEARCHENGINE=NO", *settings]
    subprocess.run([tool("doxygen"), "-"], input="\n".join(lines) + "\n", text=True, cwd=site.top,
                   check=True, capture_output=True)
    site.path.mkdir(exist_ok=True)


def makers(report):
    return {one["href"]: one.get("maker") for one in report.occurrences}


@pytest.mark.parametrize("settings", [
    HIDING, HIDING + ["BRIEF_MEMBER_DESC=YES"], ["SOURCE_BROWSER=YES"],
    HIDING + CALL_GRAPHS, HIDING + CALL_GRAPHS + ["DOT_IMAGE_FORMAT=svg"]])
def test_doxygens_dead_anchors_are_one_cause_that_its_settings_mend(site, settings):
    doxygen(site, *settings)
    report = site.check()
    cause = told(report, "In the Doxyfile")
    assert (report.code, cause, cause["maker"]) == (0, only_cause(report), "doxygen")
    assert not any(report.suggestions().values())
    doxygen(site, *settings, *[word for word in cause["remedy"].split()
                               if "=" in word and word[0].isupper()])
    assert site.check().findings == []


def test_a_page_of_doxygen_that_is_missing_is_an_error(site):
    doxygen(site, "HTML_DYNAMIC_MENUS=NO")
    (site.path / "classn_1_1Writer-members.html").unlink(), (site.path / "namespacen.html").unlink()
    report = site.check()
    assert report.code == 1 and "REPEAT_BRIEF" not in report.text
    doxygen(site, "HTML_DYNAMIC_MENUS=NO")
    assert site.check().findings == []
    site.write({"a.html": DOXYGEN + '<a class="el" href="gone.html">A</a>'})
    told(site.check(), "Run Doxygen into an empty folder")


def test_an_authors_link_in_doxygens_page_stays_an_error(site):
    page = "classn_1_1Reader.html"
    typed = {f"{page}#Details": None, f"{page}#a{'1' * 32}": None, f"{page}#borrowed": None}
    comment = '<a href="{}">a</a> <a href="{}">b</a> <a class="el" href="{}">c</a>'.format(*typed)
    doxygen(site, "SOURCE_BROWSER=YES", comment=comment)
    report = site.check()
    assert {href: maker for href, maker in makers(report).items() if not maker} == typed
    assert report.summary["errors"] == 3 and report.suggestions()[f"{page}#Details"]


@pytest.mark.parametrize("name, html", [
    ("functions.html", '<div class="qindex"><a class="qindex" href="b.html#index_o">O</a></div>'),
    ("a.html", '<a class="code hl_function" href="b.html#a1">f</a>'),
    ("a.html", '<p>Reads. <a href="b.html#details">More...</a></p>'),
    ("a.html", '<div class="ttname"><a href="b.html#a1">f</a></div>'),
    ("a.html", '<div class="ttdef"><b>Definition</b> <a href="b.html#l00016">a.h:16</a></div>'),
    ("a.html", '<div class="summary">\n<a href="b.html#nested-classes">Classes</a></div>'),
    ("doxygen_crawl.html", '<a href="b.html#a1"/>')])
def test_each_of_doxygens_links_is_its_own_only_in_its_own_pages(site, name, html):
    for head, maker, code in ((DOXYGEN, "doxygen", 0), ("", None, 1)):
        report = site.write({name: head + html, "b.html": ""}).check()
        assert ([*makers(report).values()], report.code) == ([maker], code)


def test_no_guess_is_made_at_another_class(site):
    member = "#a" + "1" * 32
    site.write({"a.html": f'{DOXYGEN}<a class="el" href="classA.html{member}">f</a>',
                "classA.html": DOXYGEN, "classB.html": DOXYGEN + ids(member[1:])})
    assert [*site.check().suggestions().values()] == [None]


def test_a_link_after_a_tooltip_is_the_authors(site):
    site.write({"a.html": f'{DOXYGEN}<div class="ttname">f</div>{links("#x")}'})
    assert makers(site.check()) == {"#x": None}


@pytest.mark.parametrize("option, levels", [
    ("moved=off", ["warning", "error"]), ("missing-anchor=error", ["error", "error"]),
    ("doxygen=error", ["error", "error"]), ("doxygen=warning", ["warning", "warning"]),
    ("doxygen=off", [])])
def test_only_doxygens_anchors_are_warnings_and_only_by_default(site, option, levels):
    site.write({"a.html": DOXYGEN + '<a class="el" href="#x">x</a><a class="el" href="z">z</a>'})
    assert [each["severity"] for each in site.check("--severity", option).findings] == levels


def breathe(site, text, *arguments, xml="../xml"):
    module("breathe")
    build_clean(site, {"index.rst": "API\n===\n\n" + text, "conf.py": (
        f"extensions = ['breathe']\nbreathe_projects = {{'p': '{xml}'}}\n"
        "breathe_default_project = 'p'\n")}, *arguments)
    return site.check("--source-dir=docs")


def lines_of(report):
    assert set(report.kinds) == {"unresolved-xref"}
    return {each["target"]: [one["source"].get("line") for one in each["occurrences"]]
            for each in report.findings}


@pytest.mark.parametrize("language", ["en", "de", "fr", "ja"])
def test_breathes_error_boxes_are_told_at_their_directives(site, language):
    doxygen(site, *XML)
    text = "".join(f".. doxygen{each}\n\n" for each in [
        "function:: n::open(int)", "function:: n::open(char)", "function:: n::closed",
        "function:: n::close(int)", "class:: n::Gone", "file:: b.h", "function:: n::open"])
    report = breathe(site, text + ":cpp:func:`n::closed`\n", "-Dlanguage=" + language)
    assert lines_of(report) == {"n::open(char)": [6], "n::closed": [8], "n::close": [10],
                                "n::Gone": [12], "b.h": [14], "n::open": [16]}
    assert report.code == 0 and told(report, "Give the directive a name") == only_cause(report)
    assert breathe(site, ".. doxygenfunction:: n::open(long)\n").findings == []


def test_breathe_without_doxygens_output(site):
    doxygen(site, *XML)
    text = ".. doxygenclass:: n::Reader\n\n.. doxygenfunction:: n::open(int)\n"
    report = breathe(site, text, xml="../lost")
    assert len(told(report, "run Doxygen first")["findings"]) == 2
    assert breathe(site, text).findings == []


def box(text):
    return f'<main><div class="admonition warning">\n<p>{text}</p>\n</div></main>'


@pytest.mark.parametrize("text, options, count", [
    ('doxygenclass: Cannot find class "A" in doxygen xml output', [], 1),
    ('autodoxygenfile: Cannot find file "A in doxygen xml output', [], 1),
    ('doxygenclass: Cannot find class "A"', ["--severity=link-as-text=off"], 1),
    ('doxygenclass: Cannot find class "A"', ["--severity=unresolved-xref=off"], 0),
    ('doxygenclass: documents a class, such as "A"', [], 0),
    ('Breathe: Cannot find class "A" ][b]', [], 0),
    ('</p><pre>doxygenclass: Cannot find class "A"</pre><p>doxygen is a tool', [], 0)])
def test_what_is_an_error_box(site, text, options, count):
    report = site.write({"a.html": box(text)}).check(*options)
    assert report.pairs == set([("unresolved-xref", "A")] * count)


def test_a_new_error_box_fails_the_gate(site):
    old = {"a.html": box('doxygenclass: Cannot find class "A"')}
    Site(site.top / "old").write(old)
    report = site.write({**old, "b.html": box('doxygenenum: Cannot find enum "B"')}).check(
        "--since=old")
    assert (report.code, report.pairs) == (1, {("unresolved-xref", "B")})


def linkcode(site, base):
    build_clean(site, {
        "conf.py": f"{PLAIN_THEME}extensions = ['sphinx.ext.linkcode']\n"
                   f"linkcode_resolve = lambda _, info: '{base}/' + info['fullname'] + '.py#L1'\n",
        "index.rst": "T\n=\n\n" + "".join(f".. function:: f{n}\n\n" for n in range(6))})


@pytest.mark.parametrize("where", ["page", "host", "tree"])
def test_dead_source_links_name_linkcode_resolve(site, server, where):
    server.routes = {f"/main/f{n}.py": ids("L1") for n in range(6)} | {"/": ""}
    linkcode(site, {"page": server.url + "/node_modules", "tree": "src",
                    "host": f"http://127.0.0.1:{closed_port()}"}[where])
    report = site.write({"ok.html": links(server.url)}).online("--retries=0")
    cause = told(report, "linkcode_resolve")
    assert (cause, cause["maker"], len(cause["findings"])) == (only_cause(report), "linkcode", 6)
    linkcode(site, server.url + "/main")
    assert site.online().findings == []


def test_source_links_that_moved_are_not_told_as_broken(site, server):
    server.routes = {"/old": redirect(301, "/new"), "/new": ""}
    site.write({"a.html": "".join(definition("f", server.url + path) for path in ("/old", "/x"))})
    broken, moved = site.online().data["causes"]
    assert "are broken" in broken["summary"] and "have moved" in moved["summary"]


def test_a_source_link_with_no_answer_says_nothing_of_linkcode_resolve(site, server):
    server.default = reply(403)
    site.write({"a.html": definition("f", server.url + "/f")})
    assert "linkcode_resolve" not in str(only_cause(site.online()))


@pytest.mark.parametrize("options, levels", [
    (["viewcode=warning"], ["warning", "warning"]), (["linkcode=warning"], ["error", "warning"]),
    (["linkcode=error", "viewcode=off"], ["error"])])
def test_viewcodes_level_covers_linkcode_unless_that_has_its_own(site, options, levels):
    site.write({"a.html": definition("f", "_modules/f.html") + definition("g", "src/g.html")})
    report = site.check(*[f"--severity={each}" for each in options])
    assert [each["severity"] for each in report.findings] == levels


def package(site, first_line="", generates=True):
    modules = [f"m{n}" for n in range(3)]
    shutil.rmtree(site.top / "docs/api", ignore_errors=True)
    build_clean(site, {
        "conf.py": f"{AUTODOC}extensions = ['sphinx.ext.autodoc', 'sphinx.ext.autosummary']\n"
                   f"autosummary_generate = {generates}\n",
        "pkg/__init__.py": first_line,
        **{f"pkg/{name}.py": f'def {name}_a():\n    "A."\ndef {name}_b():\n    "B."\n'
           for name in [*modules, "more"]},
        **{f"{name}.rst": f":orphan:\n\n{name}\n====\n\n.. automodule:: pkg.{name}\n   :members:\n"
           for name in modules},
        "index.rst": "T\n=\n\n.. autosummary::\n   :toctree: api\n\n"
                     "   pkg.more.more_a\n   pkg.more.more_b\n"})


def test_an_import_that_failed_is_one_cause_and_a_lost_folder_another(site):
    package(site)
    shutil.copytree(site.path, site.top / "old")
    package(site, generates=False)
    report = site.check("--against=old")
    cause = told(report, "If a generator such as")
    assert cause == only_cause(report) and "folder is not there: api/" in cause["summary"]
    package(site, "import no_such_module\n", generates=False)
    report = site.check("--against=old")
    assert len(told(report, "could not be imported")["findings"]) == 9
    assert len(report.data["causes"]) == 2 and "label" not in report.text
    package(site)
    assert site.check("--against=old").findings == []


def api_pages(*names):
    return {f"api/{name}.html": definition(f"pkg.{name}") for name in names}


def test_pages_of_objects_that_left_their_folder_are_one_cause(site):
    kept = {**api_pages("kept"), "api/guide.html": ids("a")}
    Site(site.top / "old").write({**kept, **api_pages("open", "read", "write"),
                                  "api/news.html": ids("1.-News"),
                                  "api/c.html": definition("_CPPv45closei")})
    causes = site.write(kept).check("--against=old").data["causes"]
    assert sorted((len(each["findings"]), "API" in each["summary"]) for each in causes) == [
        (1, False), (4, True)]


@pytest.mark.parametrize("new", [
    {"a.html": definition("p.kept")},
    {"a.html": "", "b.html": definition("p.kept") + definition("p.f") + definition("p.g")}])
def test_an_api_that_shrank_or_moved_has_not_vanished(site, new):
    Site(site.top / "old").write({"a.html": "".join(map(definition, ["p.kept", "p.f", "p.g"]))})
    cause = only_cause(site.write(new).check("--against=old"))
    assert "left this page" in cause["summary"] and "label" not in cause["remedy"]


@pytest.mark.parametrize("kept", [{}, api_pages("kept")], ids=["whole folder", "some pages"])
def test_a_page_that_surely_moved_is_not_among_those_that_vanished(site, kept):
    def listing(folder):
        return {"objects.inv": inventory(f"pkg.open py:function 1 {folder}/open.html#$ -")}

    Site(site.top / "old").write({**kept, **api_pages("open", "read", "write"), **listing("api")})
    site.write({**kept, "ref/open.html": definition("pkg.open"), **listing("ref")})
    report = site.check("--against=old")
    assert len(told(report, "--write-redirects writes one")["findings"]) == 1
    assert len(report.data["causes"]) == 2


def test_a_folder_that_moved_has_not_vanished(site):
    pages = api_pages("open", "read", "write")
    Site(site.top / "old").write(pages)
    site.write({name.replace("api", "ref"): text for name, text in pages.items()})
    assert "'ref' in place of 'api'" in only_cause(site.check("--against=old"))["summary"]


def test_the_links_into_a_lost_folder_have_the_same_cause(site):
    index = {"index.html": links("api/open.html")}
    Site(site.top / "old").write({**index, **api_pages("open", "read", "write")})
    assert len(only_cause(site.write(index).check("--against=old"))["findings"]) == 4
