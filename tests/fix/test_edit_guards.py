"""Inputs that only one guard of --fix or --repair keeps from a wrong edit."""

import os

import pytest

from support.generated import tree_view
from support.program import Site, git, ids, inventory, links, needs_posix, run, stub, track
from support.server import reply
from test_edit_files import FIX, fix
from test_edit_sets import Project, catalog, orphan, page_with
from test_patch import NEW, OLD, SITE


@pytest.mark.parametrize("name, text, query", [
    ("a.md", "\\U>)<a href=U>", "a]"),  # another address would be read
    ("a.rst", "`.. _a: U", "a-"),  # the new markup would close the stray backquote
    ("a.h", "/// See U", "@code")])  # the line would become code
def test_an_edit_that_reads_back_otherwise_is_left(site, name, text, query):
    assert "U" in fix(site, name, text, f"{SITE}t.html?{query}")


def test_pages_that_need_different_addresses(site):
    project = Project(site, {
        "docs/index.rst": ".. include:: part.inc\n", "docs/part.inc": "See `it <ab.html>`__.\n",
        "docs/sub/p.rst": orphan(".. include:: ../part.inc\n")})
    project.build()
    site.write({"Ab.html": "", "sub/aB.html": ""})
    assert "need different addresses; use a role" in project.fix() and project.changed() == set()


def test_a_paragraph_that_would_stop_matching_its_msgid(site):
    """A catalog does not say that it is Markdown, where the first address is no link."""
    text = "<img alt='see U here'> and U"
    project = Project(site, {"docs/index.md": text,
                             "docs/locale/es/LC_MESSAGES/index.po": catalog((text, "Lea"))})
    notes = site.write({"t.html": ids("x")}).run(*FIX).stderr
    assert "would no longer match its translation" in notes and project.changed() == set()


@pytest.mark.parametrize("login, is_edited", [("", True), ("me:secret@", False)])
def test_no_password_is_written(site, server, login, is_edited):
    server.routes = {"/a.html": ids("part")}
    old = server.url.replace("//", "//" + login) + "/a.html#Part"
    new = old.replace("Part", "part")
    Site(site.top).write({"a.rst": old})
    site.write({"objects.inv": inventory(), "index.html": links(old)})
    assert ("has a password" in site.online("--links-from=a.rst", "--fix").stderr) != is_edited
    site.online("--frozen=^", "--repair")
    assert (site.top / "a.rst").read_text() == (new if is_edited else old)
    assert (site.path / "index.html").read_text() == links(new if is_edited else old)


@pytest.mark.parametrize("fragment, is_repaired", [("#x", True), ("#", False)])
def test_a_repair_keeps_the_fragment(site, fragment, is_repaired):
    Site(site.top).write({"moves": f"{OLD} {SITE}t.html{fragment}\n"})
    site.write({"objects.inv": inventory(), "index.html": links(OLD), "t.html": ids("x")})
    report = site.check("--site-url", SITE, "--replace=moves", "--frozen=^", "--repair")
    assert (site.path / "index.html").read_text() == links(NEW if is_repaired else OLD)
    assert is_repaired or report.suggestions()[OLD][1]


def test_a_repair_that_does_not_read_back_is_not_made(site):
    """In this encoding the bytes of the Japanese word include a quote."""
    page = ('<meta charset="iso-2022-jp"><p>あア</p>' + tree_view("A.html")).encode("iso-2022-jp")
    notes = site.write({"a.html": "", "p.html": page}).run("--repair").stderr
    assert "its encoding hides" in notes and (site.path / "p.html").read_bytes() == page


def test_a_line_that_gained_an_equal_link_is_not_repaired(site, server):
    changed = tree_view("A.html", "A.html")

    def change_page(request):
        site.write({"p.html": changed})
        reply()(request)

    server.routes = {"/": change_page}
    site.write({"a.html": "", "p.html": tree_view("A.html")}).link(server.url)
    assert site.online("--repair").summary["repaired"] == 0
    assert (site.path / "p.html").read_text() == changed


@pytest.mark.parametrize("lead, is_edited", [("Red", False), ("Red green", True)])
def test_one_word_far_away_does_not_choose_a_docstring(site, lead, is_edited):
    sentence = f"\n\nTurns the wheel of `the mill <{OLD}>`__ by hand."
    page_with(site, {"docs/index.rst": ".. automodule:: lib\n", "a.py": f'"""{lead}.{sentence}"""',
                     "b.py": f'"""Blue.{sentence}"""'},
              f'<p>{lead}.</p><p>Turns the wheel of <a href="{OLD}">the mill</a> by hand.</p>')
    assert (NEW in (site.top / "a.py").read_text()) == is_edited
    assert OLD in (site.top / "b.py").read_text()


def write(site, files):
    """In the files, U stands for a link that has a certain fix."""
    Site(site.top).write({name: text.replace("U", OLD) for name, text in files.items()})
    return site.write({"t.html": ids("x")})


def read(site, name):
    return (site.top / name).read_text().replace(OLD, "U").replace(NEW, "V")


@pytest.mark.parametrize("name, before, query, after", [
    ("a.rst", "`x <U>`__", "a:", "`x <?a%3A>`__"), ("a.rst", "`x <U>`__", "a_", "`x <?a_>`__"),
    ("a.rst", "<U>", "a-", "<?a->"), ("a.rst", "U", "a", "?a"),
    ("a.md", "[x](U)", "a&copy;", "[x](?a&amp;copy;)"), ("a.md", "[x](U)", "a&b", "[x](?a&b)"),
    ("a.md", "<U>", "a&copy;", "<?a&copy;>"), ("a.md", "[x](U)", "a)(", "[x](?a%29%28)"),
    ("a.md", "[x](U)", "(a)", "[x](?(a))"), ("a.md", "[x](U)", "a'", "[x](?a')"),
    ("a.rst", "`x <U>`__", "a(", "`x <?a(>`__"), ("a.md", "<a href='U'>", "'", "<a href='?%27'>"),
    *[("a.md", "U", query, f"<?{query}>") for query in ("a__b", "a~~b", "a_/b", "a$b", "a[b]c")],
    ("a.h", "/// U", "a??/b", "/// ?a?%3F/b"), ("a.h", "/// [U](U)", "_a", "/// [?_a](?_a)"),
    ("a.py", '"""`x <U>`__"""', "%20", '"""`x <?%20>`__"""'),
    ("a.py", '"""`x <U>`__"""\nb = "%s" % 1', "a", '"""`x <?a>`__"""\nb = "%s" % 1'),
    ("a.py", '#: `x <U>`__\nb = "%s" % 1', "%20", '#: `x <?%20>`__\nb = "%s" % 1'),
    ("a.ipynb", '{"cells": [{"cell_type": "markdown", "source": ["U %("]}]}', "%20",
     '{"cells": [{"cell_type": "markdown", "source": ["?%20 %("]}]}'),
    *[("a.py", f'"""`x <U>`__"""\n{code}', "%20", None)
      for code in ('b = "%s" % 1', "b = '%s' % 1", "__doc__ %(b)")]])
def test_how_an_address_is_spelled(site, name, before, query, after):
    fix(site, name, before, f"{SITE}t.html?{query}")
    assert read(site, "docs/" + name).replace(SITE + "t.html", "") == (after or before)


def test_ampersands_stay_escaped(site):
    text = f"[x]({SITE}%st.html?a&amp;b)"
    write(site, {"docs/a.md": text % "old/", "moves": f"{SITE}old/ {SITE}"})
    site.run(*FIX, "--replace=moves")
    assert read(site, "docs/a.md") == text % ""


@pytest.mark.parametrize("old, new, argument, after", [
    ("a/1", "a/2", "1", "2"), ("a/1/f", "a/2/f", "1", "2"), ("a/1/12", "a/2/12", "1", "2"),
    ("a/1/x1", "a/2/x1", "1", "2"), ("a/b/c", "a/d/e", "b/c", "d/e"),
    ("a/1", "a/b", "1", None), ("a/b", "a/c/d", "b", None), ("a/1", "b/2", "1", None),
    ("a/b/f", "a/cccc", "b", None), ("a/b/f", "a/f", "b", None)])
def test_a_role_gets_an_argument_of_the_same_kind(site, old, new, argument, after):
    write(site, {"anchorwatch.conf": "replace = moves", "moves": f"{SITE}{old} {SITE}{new}"})
    site.write({new: ""})
    page_with(site, {"docs/index.rst": f"See the :mine:`{argument}` here."},
              f'<p>See the <a href="{SITE}{old}">{argument}</a> here.</p>')
    assert read(site, "docs/index.rst") == f"See the :mine:`{after or argument}` here."


def test_one_of_a_roles_arguments(site):
    write(site, {"anchorwatch.conf": "replace = moves", "moves": f"{SITE}a/1 {SITE}a/3"})
    site.write({"a/2": "", "a/3": ""})
    page_with(site, {"docs/index.rst": "See the :mine:`1, 2` here."},
              f'<p>See the <a href="{SITE}a/1">1</a>, <a href="{SITE}a/2">2</a> here.</p>')
    assert read(site, "docs/index.rst") == "See the :mine:`3, 2` here."


@pytest.mark.parametrize("text, html", [
    (":doc:`T`", '<a href="T.html"><span class="doc">T</span></a>'),
    (".. image:: _images/A.png", '<img src="_images/A.png">')])
def test_an_address_that_sphinx_makes_is_left(site, text, html):
    site.write({"_images/a.png": ""})
    assert "Sphinx makes the address" in page_with(site, {"docs/index.rst": text}, html).stderr
    assert read(site, "docs/index.rst") == text


@pytest.mark.parametrize("url, is_edited", [
    ("https://h.org/a", True), ("https://h.org/a'b", False)])
def test_new_markup_in_a_string(site, url, is_edited):
    project = Project(site, {"docs/index.rst": ".. autofunction:: lib.f\n", "lib.py":
                             f'def f():\n    """See [a b]({url}) and [c d]({url}2) for more."""\n'},
                      "smartquotes = False\n")
    project.build()
    assert ("would end the string" in project.fix()) != is_edited
    assert (f"`a b <{url}>`__ and `c d <{url}2>`__" in project.read("lib.py")) == is_edited


@pytest.mark.parametrize("text, is_edited", [
    ("<U>\n{rule}\n\n`U`_\n", False), ("`U <U>`__\n{rule}\n\n`U`_\n", False),
    ("`x <U>`__\n{rule}\n\n`See https://h.org/`_\n", True),
    ("See U\n{rule}\n\n`See https://h.org/`_\n", True),
    ("See `x <U>`__\n\n:ref:`U`\n", True),
    ("See U\n\n.. include:: b\n   :start-after: U\n", False)])
def test_a_url_in_a_name(site, text, is_edited):
    assert ("V" in fix(site, "a.rst", text.format(rule="=" * 70))) == is_edited


def test_a_name_that_two_included_files_define(site):
    files = {"docs/index.rst": "Tool_\n\n.. include:: a.inc\n\n.. include:: b.inc\n",
             "docs/a.inc": ".. _Tool: U\n", "docs/b.inc": ".. _Tool: U\n.. _b: https://h.org/\n"}
    project = Project(site, files)
    project.build()
    project.fix()
    assert project.changed() == {"docs/a.inc", "docs/b.inc"} and project.build() == ""


def test_a_name_that_a_link_without_a_source_has_too(site):
    report = page_with(
        site, {"docs/index.rst": f"Get the `Tool <{OLD}>`_ here.\n\n.. automodule:: theirs\n"},
        f'<p>Get the <a href="{OLD}">Tool</a> here.</p>\n'
        f'<p>Other words have <a href="{OLD}">Tool</a> among them.</p>')
    assert "a link of the same name" in report.stderr and "fixed 0 links" in report.stderr


def test_a_set_whose_edits_in_one_file_fail_together(site):
    """The wrapped address would be too short for its three lines."""
    old = f"{SITE}long/way/round.html"
    rest = f"`a <{old}>`_ `a <{old}>`_\n\n.. _a: {SITE}long/\n   way/\n   round.html\n"
    write(site, {"docs/a.rst": f"{old}\n\n{rest}\n{old}\n", "moves": f"{old} {SITE}\n"})
    site.link().run(*FIX, "--replace=moves")
    assert read(site, "docs/a.rst") == f"{SITE}\n\n{rest}\n{SITE}\n"


def test_a_shorter_address_keeps_its_cell_in_shape(site):
    rule = "+" + "-" * len(OLD) + "+\n"
    fix(site, "a.rst", f"{rule}|U|\n{rule}", SITE + "t.html")
    assert read(site, "docs/a.rst") == f"{rule}|{SITE}t.html |\n{rule}"


def test_an_escaped_tab_in_a_translated_docstring(site):
    write(site, {"docs/a.py": '"""Read U\\tnow."""',
                 "docs/locale/es/LC_MESSAGES/a.po": catalog(("Read U  now.", "Lea"))})
    assert "replace the tab" in site.run(*FIX).stderr and "V" not in read(site, "docs/a.py")


def test_a_tree_that_sphinx_did_not_build(site):
    edited = {"docs/a.rst": "U", "docs/b.py": '"""U"""'}
    left = {"outside.rst": "U", "docs/c.py": 'text = """U"""', "docs/d.txt": "U",
            "docs/e.rst": ".. only:: latex\n\n   U"}
    write(site, {**edited, **left}).link(OLD)
    site.run("--site-url", SITE, "--source-dir=docs", "--project-dir=.", "--fix")
    assert {name for name in {**edited, **left} if "V" in read(site, name)} == set(edited)


def test_a_link_of_the_theme_that_several_templates_have(site):
    files = {"docs/_templates/a.html": '<a href="U">', "docs/_templates/b.html": '<a href="U">',
             "docs/index.rst": "", "docs/other.rst": "U"}
    write(site, files).write({"index.html": f"{links(OLD)}<main></main>"})
    site.run("--site-url", SITE, "--source-dir=docs", "--fix")
    assert [name for name in files if "V" in read(site, name)] == list(files)[:2]


def test_a_templates_link_that_depends_on_the_depth(site):
    write(site, {"docs/_templates/a.html": links("t.html"), "docs/conf.py": ""})
    page = links("t.html") + "<main></main>"
    site.write({"objects.inv": inventory(), "index.html": page, "a/p.html": page, "b/p.html": page})
    assert "need other addresses; write it" in site.run("--source-dir=docs", "--fix").stderr
    assert read(site, "docs/_templates/a.html") == links("t.html")


def test_what_is_left_is_listed_up_to_a_limit(site):
    write(site, {"docs/a.rst": ".. Do not edit\n\n" + "U U\n\n" * 52})
    notes = site.run(*FIX).stderr
    assert notes.count("not edited: docs") == 50 and "not edited: 2 more" in notes
    notes = site.run(*FIX, "--verbose").stderr
    assert notes.count("not edited: docs") == 52 and " more" not in notes
    assert site.run(*FIX, "--quiet").stderr == ""


def test_a_generated_link_is_left_to_repair(site):
    write(site, {"docs/conf.py": ""}).write({"p.html": tree_view("T.html")})
    assert "wrote (1); --repair mends" in site.run("--source-dir=docs", "--fix").stderr


def test_a_baseline_is_no_source(site):
    write(site, {"docs/index.rst": "U"}).link(OLD)
    site.run("--site-url", SITE, "--write-baseline=docs/known.rst")
    with open(site.top / "docs/known.rst", "a") as file:
        file.write(f"\n{OLD}\n")
    assert "the file is a baseline" in site.run(*FIX).stderr


def test_a_tracked_symlink_does_not_lead_an_edit_out_of_the_checkout(site):
    write(site, {"private/a.rst": "U", "checkout/b": ""})
    (site.top / "checkout/a.rst").symlink_to("../private/a.rst")
    track(site.top / "checkout")
    notes = run(site.path, "--offline", "--site-url", SITE, "--links-from=a.rst", "--fix",
                cwd=site.top / "checkout").stderr
    assert "a symlink in the checkout" in notes and read(site, "private/a.rst") == "U"


def test_bytes_that_are_no_utf_16_are_not_lost(site):
    text = f"{OLD}\n\n".encode("utf-16") + b"\x00\xd8a\x00"
    Site(site.top).write({"docs/a.rst": text})
    result = write(site, {}).run(*FIX)
    assert result.returncode == 2 and "cannot fix docs/a.rst: it is not valid" in result.stderr
    assert (site.top / "docs/a.rst").read_bytes() == text


def test_a_source_is_put_back_if_its_catalog_cannot_be_written(site):
    name = "docs/locale/es/LC_MESSAGES/a.po"
    text = catalog((f"Read {OLD}", "Lea")).encode("utf-16") + b"#\x00\x00\xd8a\x00"
    Site(site.top).write({name: text})
    notes = write(site, {"docs/a.rst": "Read U"}).run(*FIX).stderr
    assert "nor the files that must change with it" in notes and "fixed 0 links" in notes
    assert "take back" not in notes and read(site, "docs/a.rst") == "Read U"


def patch_of(site, *arguments, folder="."):
    return run(site.path, "--offline", "--site-url", SITE, "-fpatch", *arguments,
               cwd=site.top / folder)


@pytest.mark.parametrize("gap, is_shown", [(3, False), (4, True)])
def test_a_patch_shows_no_password(site, gap, is_shown):
    space = "\n" * gap
    write(site, {"a.rst": f"U{space}https://me:secret@h.org/{space}U" + "\n" * 8 + "Last U\n"})
    result = patch_of(site, "--links-from=a.rst")
    assert "secret" not in result.stdout and result.stdout.count(NEW) == 1 + 2 * is_shown
    assert ("would show a password" in result.stderr) != is_shown


def test_a_patch_has_no_part_of_a_set_that_stands_near_a_password(site):
    write(site, {"a.rst": "`a <U>`_\n\nhttps://me:secret@h.org/" + "\n" * 8 + "`a <U>`_\n"})
    assert patch_of(site, "--links-from=a.rst").stdout == ""


def test_a_patch_leaves_out_utf_16(site):
    Site(site.top).write({"a.rst": OLD.encode("utf-16")})
    result = patch_of(write(site, {}), "--links-from=a.rst")
    assert result.stdout == "" and "git cannot patch UTF-16" in result.stderr
    assert patch_of(site, "--links-from=a.rst", "--quiet").stderr == ""


def test_a_patch_of_sources_outside_the_working_folder(site):
    write(site, {"docs/index.rst": "U", "work/a": ""}).link(OLD)
    result = patch_of(site, "--source-dir=../docs", folder="work")
    assert NEW in result.stdout and "git will not apply this patch" in result.stderr
    assert "lines that the patch changes: 1" in result.stderr
    result = patch_of(site, "--source-dir=docs")
    assert NEW in result.stdout and "will not apply" not in result.stderr


@pytest.mark.parametrize("name", ['a"b.rst', "a\\b.rst", "a\tb.rst", "a b.rst"])
def test_a_patch_quotes_a_name_as_git_does(site, name):
    needs_posix()
    patch = patch_of(write(site, {"docs/" + name: "U\n"}), "--links-from=docs").stdout
    (site.top / "fix.patch").write_text(patch)
    git(site.top, "apply", "fix.patch")
    assert read(site, "docs/" + name) == "V\n"


def test_a_style_sheets_link_is_not_repaired(site):
    page = "<style>@import 'A.css'; p { background: url(A.png) }</style>"
    site.write({"objects.inv": inventory(), "index.html": page, "a.css": "", "a.png": ""})
    assert "--repair" not in site.run("--frozen=^").stdout
    site.run("--frozen=^", "--repair")
    assert (site.path / "index.html").read_text() == page


def test_a_page_that_cannot_be_repaired_fails_the_run(site):
    site.write({"a.html": "", "p.html": tree_view("A.html")})
    os.link(site.path / "p.html", site.top / "twin")
    result = site.run("--repair")
    assert result.returncode == 2 and "cannot repair html/p.html: it has a hard" in result.stderr


def test_words_that_start_with_on_are_no_script(site):
    site.write({"a.html": "", "p.html": stub("A.html") + "<p>Go on, once upon=1"})
    assert site.check("--repair").summary["repaired"] == 1
