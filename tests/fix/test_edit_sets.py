"""--fix changes all that must change together, and only what a page proves. Sphinx is the judge."""

import os
import re

import pytest

from support.program import Site, ids, inventory, links, module, run, sphinx_build, track
from test_patch import NEW, OLD, SITE

CONF = ("import os, sys\nsys.path.insert(0, os.path.abspath('..'))\nlocale_dirs = ['locale']\n"
        "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.extlinks']\n"
        "exclude_patterns = ['*.inc']\n")
PO = "docs/locale/es/LC_MESSAGES/index.po"
TARGET = {"docs/t.rst": ":orphan:\n\n.. _x:\n\nT\n=\n"}


class Project:
    """In its files, U stands for a link that has a certain fix."""

    def __init__(self, site, files, conf=""):
        self.site, self.top = site, site.top
        self.files = {**TARGET, "docs/conf.py": CONF + conf, **files}
        Site(self.top).write({name: re.sub(r"\bU\b", OLD, text)
                              for name, text in self.files.items()})
        track(self.top)

    def build(self, *arguments):
        """Gives the warnings."""
        return sphinx_build(self.top / "docs", self.site.path, "-qE", *arguments,
                            env={"PYTHONDONTWRITEBYTECODE": "1"}).stderr

    def check(self, *arguments):
        return self.site.check("--site-url", SITE, "--source-dir=docs", *arguments)

    def fix(self, *arguments):
        return self.check("--fix", *arguments).stderr

    def read(self, name):
        """With U for the old address, and V for the new one."""
        return (self.top / name).read_text().replace(OLD, "U").replace(NEW, "V")

    def changed(self):
        return {name for name, text in self.files.items() if self.read(name) != text}

    def page(self, name="index.html"):
        return (self.site.path / name).read_text()


def orphan(text):
    return ":orphan:\n\n" + text


def catalog(*entries):
    return 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n' + "".join(
        f'\nmsgid "{msgid}"\nmsgstr "{msgstr}"\n' for msgid, msgstr in entries)


def test_the_definitions_of_one_name_change_together(site):
    files = {
        "docs/index.rst": "Tool_\n\n.. _Tool: U\n\n.. _tool: U\n",
        "docs/beside.rst": orphan("`Tool <U>`_ and Tool_\n\n.. _Tool: U\n"),
        "docs/includes.rst": orphan("Tool_\n\n.. include:: links.inc\n\n.. _Tool: U\n"),
        "docs/unused.rst": orphan(".. include:: links.inc\n\n.. _Tool: U\n"),
        "docs/links.inc": ".. _Tool: U\n",
        "docs/hidden.rst": orphan("Tool_\n\n.. _Tool: U\n\n.. only:: latex\n\n   `Tool <U>`_\n"),
        "docs/api.rst": orphan("Get the Tool_.\n\n.. _Tool: U\n\n.. autofunction:: lib.f\n"),
        "lib.py": 'def f():\n    """Does it.\n\n    .. _Tool: U\n    """\n'}
    others = {"README.rst": "Tool_\n\n.. _Tool: U\n", "tests/lib_test.py": files["lib.py"]}
    project = Project(site, {**files, **others})
    assert project.build() == ""
    project.fix()
    assert {name: project.read(name) for name in files} == {
        name: text.replace("U", "V") for name, text in files.items()}
    assert project.changed() == set(files)
    assert project.build() == "" and project.check().findings == []


def test_a_copy_of_a_source_is_in_no_set(site):
    text = "News\n====\n\nGet the `Tool <U>`_ from its makers.\n"
    project = Project(site, {".gitignore": "docs/index.rst\n", "NEWS.rst": text,
                             "docs/index.rst": text})
    project.build()
    project.fix()
    assert project.changed() == {"NEWS.rst"}


def test_none_of_a_set_changes_if_one_cannot(site):
    project = Project(site, {
        "docs/index.rst": "Tool_ and `another <U>`__\n\n.. include:: links.inc\n\n.. _Tool: U\n",
        "docs/links.inc": ".. DO NOT EDIT\n\n.. _Tool: U\n"})
    project.build()
    assert "the file says that it is generated" in project.fix()
    assert project.read("docs/index.rst") == project.files["docs/index.rst"].replace("<U>", "<V>")
    assert project.build() == ""


@pytest.mark.parametrize("built", ["en", "es"])
def test_a_paragraph_and_its_translations_change_together(site, built):
    module("myst_parser")
    wrapped = OLD[:12] + "\n  " + OLD[12:]
    files = {
        "docs/index.rst": f"T\n=\n\nRead `this <U>`__\nfirst.\n\n- Or `that <{wrapped}>`__.\n\n"
                          ".. versionadded:: 2 See U too.\n",
        "docs/m.md": "---\norphan: true\n---\n# M\n\n> Read [this](U)\n> now.\n"}
    for language in ("es", "de"):
        files[f"docs/locale/{language}/LC_MESSAGES/index.po"] = catalog(
            ("Read `this <U>`__ first.", f'{language}1 `x <{OLD[:20]}"\n"{OLD[20:]}>`__'),
            (f"Or `that <{OLD[:12]} {OLD[12:]}>`__.", f"{language}2 `x <U>`__"),
            ("See U too.", f"{language}3 U"))
        files[f"docs/locale/{language}/LC_MESSAGES/m.po"] = catalog(
            ("Read [this](U) now.", f"{language}4 [x](U)"))
    project = Project(site, {**files, "README.rst": "Read `this <U>`__ first.\n"},
                      "extensions += ['myst_parser']\n")
    project.build("-Dlanguage=" + built)
    project.fix()
    assert project.changed() == set(files)
    for language in ("es", "de"):
        assert project.build("-Dlanguage=" + language) == ""
        assert re.findall(language + r"\d", project.page() + project.page("m.html")) == [
            f"{language}{number}" for number in (1, 2, 3, 4)]
        assert project.check().findings == []


def fix_listed(site, files, *paths):
    project = Project(site, files, "locale_dirs += ['../locale']\n")
    notes = site.write({"t.html": ids("x")}).run(
        "--site-url", SITE, "--fix", *(f"--links-from={path}" for path in paths)).stderr
    return project.changed(), notes


@pytest.mark.parametrize("folder", ["docs/locale", "locale"])
@pytest.mark.parametrize("twin, text", [
    ("README.rst", "Read U\n"), ("notes/a.rst", "Read U\n"), ("lib.py", '"""Read U"""\n')])
def test_a_like_paragraph_outside_the_listed_path_stays(site, folder, twin, text):
    files = {"docs/index.rst": "Read U\n",
             folder + "/es/LC_MESSAGES/index.po": catalog(("Read U", "Lea U"))}
    assert fix_listed(site, {**files, twin: text}, "docs")[0] == set(files)


@pytest.mark.parametrize("files, path, other", [
    ({"docs/a.rst": "Read U\n", "docs/b.rst": "Read U\n", PO: catalog(("Read U", "Lea"))},
     "docs/a.rst", "docs/b.rst"),
    ({"README.rst": "Read U\n", PO: catalog(("Read U", "Lea U"))}, "docs", "README.rst"),
    ({"docs/a.rst": ".. include:: ../links.inc\n\n.. _Tool: U\n", "links.inc": ".. _Tool: U\n"},
     "docs", "links.inc")])
def test_a_set_is_left_if_it_reaches_outside_the_listed_path(site, files, path, other):
    changed, notes = fix_listed(site, files, path)
    assert changed == set() and f"must change together with {other}, which is outside" in notes
    assert fix_listed(site, files, ".")[0] == set(files)


def test_no_edit_makes_a_msgid_stand_twice(site):
    project = Project(site, {
        "docs/index.rst": "Read U\n",
        "docs/locale/es/LC_MESSAGES/index.po": catalog(("Read U", "a"), (f"Read {NEW}", "b"))})
    project.build()
    assert "not edited: docs/index.rst:1" in project.fix()
    assert project.read("docs/index.rst") == "Read U\n"


def test_a_msgid_that_is_only_a_part_of_its_block(site):
    docstring = 'def f(a):\n  """Does.\n\n  Args:\n    a (list of int): See U too.\n  """\n'
    project = Project(site, {
        "docs/index.rst": ".. autofunction:: lib.f\n", "lib.py": docstring,
        "docs/locale/es/LC_MESSAGES/index.po": catalog(("See U too.", "Vea U"))},
        "extensions += ['sphinx.ext.napoleon']\n")
    project.build()
    project.fix()
    project.build("-Dlanguage=es")
    assert "Vea " in project.page() and project.check().findings == []


def test_a_patch_has_a_whole_set_or_none_of_it(site):
    project = Project(site, {"docs/index.rst": "Tool_\n\n.. include:: ../a\n\n.. _Tool: U\n",
                             "a": ".. _Tool: U\n"})
    project.build()
    result = run(site.path, "--offline", "--site-url", SITE, "--source-dir=.", "-fpatch",
                 cwd=site.top / "docs")
    assert result.stdout == "" and "and the files that change with it" in result.stderr


@pytest.mark.parametrize("has_copies", [True, False])
def test_a_source_is_not_fixed_for_an_older_version(site, has_copies):
    text = "See `how <install.html>`__.\n"
    Site(site.top).write({"docs/index.rst": text, "docs/conf.py": ""})
    for version, name in (("1.0", "Install.html"), ("2.0", "install.html")):
        site.write({f"{version}/index.html": '<p>See <a href="install.html">how</a>.</p>',
                    f"{version}/{name}": "", f"{version}/objects.inv": inventory(),
                    **({f"{version}/_sources/index.rst.txt": text} if has_copies else {})})
    assert "there the link works" in site.run("--source-dir=docs", "--fix").stderr
    assert (site.top / "docs/index.rst").read_text() == text


def test_a_link_that_works_where_its_file_is_included(site):
    text = orphan("See `the part <Part.html>`__ there.\n")
    project = Project(site, {
        "docs/index.rst": ".. include:: sub/p.rst\n   :start-line: 2\n", "docs/sub/p.rst": text,
        "docs/sub/copy.rst": text})
    project.build()
    site.write({"Part.html": "", "sub/part.html": ""})
    assert re.search("not edited: docs/sub/p.rst:3: .*there the link works", project.fix())
    assert project.changed() == {"docs/sub/copy.rst"}


@pytest.mark.parametrize("twin", [
    'def test_f():\n    assert f.__doc__ == """{}"""\n', 'def test_f():\n    """{}"""\n',
    'def f():\n    """{}"""\n', 'expected_doc = """{}"""\n'])
def test_a_second_run_edits_no_text_that_is_merely_alike(site, twin):
    sentence = "Turns the wheel, as `the manual <U>`__ of the mill explains."
    project = Project(site, {
        "docs/index.rst": ".. autofunction:: lib.f\n", "tests/test_lib.py": twin.format(sentence),
        "lib.py": f'def f():\n    """{sentence}"""\n'})
    project.build()
    assert "fixed 1 link" in project.fix() and "fixed 0 links" in project.fix()
    assert project.changed() == {"lib.py"}


@pytest.mark.parametrize("mend", ["by a first run", "by hand"])
def test_markup_that_was_mended_since_the_build_is_left(site, mend):
    """An included file has no copy in the build that would show the change."""
    project = Project(site, {"docs/index.rst": ".. include:: ../CHANGES.rst\n",
                             "CHANGES.rst": "See `#4 <https://h.org/4>` for more.\n"})
    project.build()
    if mend == "by hand":
        (site.top / "CHANGES.rst").write_text("See `#4 <https://h.org/4>`_ for more.\n")
    else:
        assert "fixed 1 link" in project.fix()
    mended = project.read("CHANGES.rst")
    assert "fixed 0 links" in project.fix() and project.read("CHANGES.rst") == mended
    assert project.build() == "" and 'href="https://h.org/4">#4</a>' in project.page()


def test_a_source_that_changed_since_the_build_is_left(site):
    project = Project(site, {"docs/index.rst": "See U\n"})
    project.build()
    (site.top / "docs/index.rst").write_text(f"Other words, and {OLD}\n")
    assert "has changed since the build" in project.fix()
    assert "--fix" not in site.run("--site-url", SITE, "--source-dir=docs").stdout


@pytest.mark.parametrize("condition", ["latex or epub", "not (html or man)", "a_tag"])
def test_text_that_the_page_does_not_show_is_not_its_link(site, condition):
    sentence = "Read `the manual <U>`__ first."
    project = Project(site, {
        "docs/index.rst": f".. only:: {condition}\n\n   {sentence}\n\n.. autofunction:: lib.f\n",
        "lib.py": f'def f():\n    """{sentence}"""\n'})
    project.build()
    assert [one["source"] for one in project.check("--fix").occurrences] == [
        {"file": "../lib.py", "line": 2}]
    assert project.changed() == {"lib.py"}


@pytest.mark.parametrize("text, is_edited", [
    (f"See U\n{'=' * 30}\n\n`See U`_\n", False), ("`<U>`_ and `U`_\n", False),
    (f"See `<U>`__\n{'=' * 40}\n\n`See U`_\n", False),
    ("`U <U>`_ and `U`_\n", False), (f"See U\n{'=' * 30}\n\nText.\n", True), ("`<U>`_\n", True)])
def test_a_name_that_holds_the_url(site, text, is_edited):
    project = Project(site, {"docs/index.rst": text})
    assert project.build() == ""
    assert ("that a reference uses" in project.fix()) != is_edited
    assert bool(project.changed()) == is_edited and project.build() == ""


@pytest.mark.parametrize("link, rule, is_edited", [
    ("`<a.rst>`__", "=", False), ("`<a.rst>`_", "=", False), ("`this <a.rst>`__", "=", True),
    ("`<a.rst>`__", "", True)])
def test_a_title_that_shows_a_relative_address_keeps_its_id(site, link, rule, is_edited):
    project = Project(site, {"docs/index.rst": f"See {link}\n{rule * 30}\n",
                             "docs/a.rst": ":orphan:\n\nA\n=\n"})
    project.build()
    assert ("the title's id" in project.fix()) != is_edited
    assert bool(project.changed()) == is_edited


def test_lines_of_links_in_every_construct(site):
    module("myst_parser")
    lines = {
        "docs/index.rst": [
            ".. note :: U", "", ".. _std::vector: U", "", "`std::vector`_", "",
            "a. Code::", "", f"     {OLD}", "", "   Text U", "",
            ":field: Code::", "", f"      {OLD}", "", "   Text U", "",
            ".. _a name over", "   two lines: U", "", "`a name over two lines`_", "",
            ".. code-block:: sh", "   :caption: From U", "", f"   {OLD}", "",
            ".. csv-table::", '   :header: "U", b', "", "   c, d"],
        "docs/m.md": ["---", "orphan: true", "---", "- ```", f"  {OLD}", "", "[after](U)"],
        "docs/api.rst": [":orphan:", "", ".. automodule:: lib", "   :members:",
                         "   :special-members: __init__"],
        "lib.py": ['def f(): """U"""', "class C:", '    """A class."""', "    def __init__(self):",
                   '        """U"""']}
    project = Project(site, {name: "\n".join(text) + "\n" for name, text in lines.items()},
                      "extensions += ['myst_parser']\n")
    project.build()
    found = sorted((os.path.normpath("docs/" + one["source"]["file"]), one["source"].get("line"))
                   for one in project.check("--fix").occurrences)
    assert found == sorted((name, number) for name, text in lines.items()
                           for number, line in enumerate(text, 1) if "U" in line)
    project.build()
    assert project.check().findings == []


def test_a_myst_link_with_an_ampersand(site):
    module("myst_parser")
    text = f"# T\n\nOne [a]({SITE}old/t.html?a=1&b=2).\n"
    project = Project(site, {"docs/index.md": text, "moves": f"{SITE}old/ {SITE}\n"},
                      "extensions += ['myst_parser']\n")
    project.build()
    report = project.check("--replace=moves", "--fix")
    assert [one["source"]["line"] for one in report.occurrences] == [3]
    assert project.read("docs/index.md") == text.replace("old/", "")


def page_with(site, files, html):
    """For extensions that the tests do without."""
    Site(site.top).write(files)
    site.write({"index.html": f"<main>{html}</main>", "t.html": ids("x")})
    return site.check("--site-url", SITE, "--source-dir=docs", "--project-dir=.", "--fix")


def test_a_towncrier_fragment(site):
    report = page_with(
        site, {"docs/index.rst": ".. towncrier-draft-entries:: Next\n",
               "changes/12.bugfix": f"Mends `the wheel <{OLD}>`__ of the mill.\n"},
        f'<p>Mends <a href="{OLD}">the wheel</a> of the mill.</p>')
    assert report.occurrences[0]["source"] == {"file": "../changes/12.bugfix", "line": 1}
    assert NEW in (site.top / "changes/12.bugfix").read_text()


@pytest.mark.parametrize("written", [OLD, f"`{OLD}`"])
def test_an_indented_doxygen_comment_without_stars(site, written):
    report = page_with(
        site, {"docs/index.rst": ".. doxygenindex::\n",
               "a.h": f"    /*!\n        Turns.\n\n        See {written} for how the wheel is "
                      "made.\n    */\n    void turn();\n"},
        f'<p>Turns.</p><p>See <a href="{OLD}">{OLD}</a> for how the wheel is made.</p>')
    assert report.occurrences[0]["source"] == {"file": "../a.h", "line": 4}


def test_a_tree_of_sphinx_says_which_sources_it_has(site):
    Site(site.top).write({"docs/unbuilt.rst": OLD})
    site.write({"extra.html": links(OLD), "t.html": ids("x"), "objects.inv": inventory()})
    site.run("--site-url", SITE, "--source-dir=docs", "--fix")
    assert (site.top / "docs/unbuilt.rst").read_text() == OLD


def test_an_attributes_comment_is_its_docstring(site):
    code = "#: See `the manual <{}>`__.\nSIZE = 1\n# See `the manual <U>`__.\nOTHER = 2\n"
    project = Project(site, {"docs/index.rst": ".. autodata:: lib.SIZE\n",
                             "lib.py": code.format("U")})
    project.build()
    project.fix()
    assert project.read("lib.py") == code.format("V")


def test_a_table_with_its_own_delimiter(site):
    table = ".. csv-table::\n   :delim: ;\n\n   one;{};`two, three <{}>`__\n"
    project = Project(site, {"docs/index.rst": table.format("U", "U")})
    project.build()
    project.fix()
    assert project.read("docs/index.rst") == table.format("V", "V")
    assert project.build() == "" and f'href="{NEW}">two, three</a>' in project.page()
