"""What --fix plans, on pages that are written here as Sphinx would write them."""

import contextlib
import os
import re
import signal
import subprocess

import pytest

from support.program import (PROGRAM, Site, ids, inventory, links, module, needs_posix, run, stub,
                             track)
from test_edit_files import FIX
from test_edit_readers import CATALOG, wait_until
from test_edit_sets import catalog
from test_patch import NEW, OLD, SITE


def expand(text):
    """U is a link that has a certain fix, V is that fix, and S/ is the site's address."""
    return re.sub(r"\bU\b|\bV\b|\bS/", lambda word: {"U": OLD, "V": NEW, "S/": SITE}[word[0]], text)


class Run:
    """A run of --fix. `moves` are pairs of paths on the site, of which the second exists."""

    def __init__(self, site, files, pages=None, *arguments, moves=()):
        self.top, self.files = site.top, files
        Site(site.top).write({name: expand(text) for name, text in files.items()})
        (site.top / "moves").write_text("".join(f"{SITE}{a} {SITE}{b}\n" for a, b in moves))
        site.write({"t.html": ids("x"), **{re.split("[#?]", new)[0]: "" for _, new in moves},
                    **{name: expand(text) for name, text in (pages or {}).items()}})
        where = ["--source-dir=docs", "--project-dir=."] if pages else ["--links-from=docs"]
        result = site.run("--site-url", SITE, "--replace=moves", "--fix", *where, *arguments)
        self.notes, self.report = result.stderr, result.stdout
        self.left = re.findall("not edited: (.*)", self.short(result.stderr))

    @staticmethod
    def short(text):
        return text.replace(OLD, "U").replace(NEW, "V").replace(SITE, "S/")

    @property
    def changed(self):
        texts = {name: self.short((self.top / name).read_text()) for name in self.files}
        return {name: text for name, text in texts.items() if text != self.files[name]}


def page(*paragraphs, theme=""):
    """In the paragraphs, [text](href) is a link."""
    html = "".join(f"<p>{each}</p>\n" for each in paragraphs)
    html = re.sub(r"\[(.*?)\]\((.*?)\)", r'<a class="reference external" href="\2">\1</a>', html)
    return f"{theme}<main>\n{html}</main>\n"


def built(site):
    return site.write({"objects.inv": inventory()})


# What is said.

def test_the_note_of_a_run_that_edits(site):
    fixed = ("anchorwatch: edited docs/a.rst\n"
             "anchorwatch: fixed 1 link in 1 file; the report is of the sources as they were, so ")
    assert Run(site, {"docs/a.rst": "U"}, {}, "--verbose").notes == fixed + "check again\n"
    assert Run(site, {"docs/a.rst": "V"}).notes == "anchorwatch: fixed 0 links in 0 files\n"
    assert Run(site, {"docs/a.rst": "U"}).notes == fixed + "check again\n"


def test_what_is_left_is_listed_in_order_with_what_to_do(site):
    text = ".. Do not edit\n\nS/T.html U\n\nS/T.html\n"
    left = Run(site, {"docs/b.rst": "U or V", "docs/a.rst": text}).left
    assert [each.split(": ")[:2] for each in left] == [
        ["docs/a.rst:3", "S/T.html"], ["docs/a.rst:3", "U"], ["docs/a.rst:5", "S/T.html"],
        ["docs/b.rst:1", "U"]]
    assert [each.split("; ")[1:] for each in left[2:]] == [
        ["edit its original"], ["edit it by hand"]]


@pytest.mark.parametrize("html, reason", [
    (page("[a](U)"), "its source is not among"), (page(theme=links("U")), "in no template")])
def test_a_link_with_no_source_is_listed_once(site, html, reason):
    left, = Run(built(site), {"docs/conf.py": ""}, {"a.html": html, "b.html": html + "\n"}).left
    assert reason in left


def test_a_link_of_both_the_theme_and_the_text_has_both_reasons(site):
    done = Run(built(site), {"docs/conf.py": ""}, {"a.html": page("[a](U)", theme=links("U")[:-1]),
                                                   "b.html": page(theme=links("U"))}, "-j1")
    assert len(done.left) == 2


def test_it_is_said_that_git_cannot_list_the_files(site):
    track(Site(site.top).write({"docs/a.rst": OLD}).path)
    (site.top / ".git/index").write_text("damaged")
    left, = Run(site, {"docs/a.rst": "U"}).left
    assert "git cannot say which files it tracks" in left


def test_a_link_with_no_source_in_a_tree_that_sphinx_did_not_build(site):
    left, = Run(site, {"docs/conf.py": ""}, {"a.html": page("[a](U)")}).left
    assert left.startswith("html/a.html:2: U: its source is not among")


def test_a_place_is_named_by_its_line_in_the_source(site):
    left, = Run(site, {"docs/index.rst": "\n" * 6 + "U or V"},
                {"index.html": page("[U](U) or [V](V)")}).left
    assert left.startswith("docs/index.rst:7: ")


def test_a_removed_page_and_a_frozen_one_are_not_for_fix(site):
    Site(site.top / "old").write({"T.html": ids("x")})
    site.write({"1.0/objects.inv": inventory()})
    done = Run(site, {"docs/a.rst": "U"}, {"1.0/b.html": page("[a](U)")}, "--against=old",
               "--frozen=1.0")
    assert (done.left, done.changed) == ([], {}) and "removed-page" in done.report


def test_a_file_that_cannot_be_replaced_is_said(site):
    Site(site.top).write({"docs/a.rst": ""})
    os.link(site.top / "docs/a.rst", site.top / "twin")
    left, = Run(site, {"docs/a.rst": "U"}).left
    assert "the file cannot be replaced" in left


@pytest.mark.parametrize("name, is_said", [("index.pot", True), ("other.pot", False)])
def test_a_catalogs_tracked_products_are_said(site, name, is_said):
    files = {"docs/index.rst": "Read U", "docs/" + CATALOG: catalog(("Read U", "Lea")), name: ""}
    track(Site(site.top).write(files).path)
    assert (".pot and .mo" in Run(site, files).notes) == is_said


# Which sources are edited.

@pytest.mark.parametrize("files, pages", [
    ({"docs/a.rst": "`a <T.html>`__"}, {"b.html": page("[a](T.html)")}),
    ({"docs/a.rst": "U"}, {"b.html": page("[a](U)"), "_sources/c.rst.txt": ""})],
    ids=["a relative link", "a build with copies of its sources"])
def test_a_link_is_not_sought_in_sources_that_did_not_make_its_page(site, files, pages):
    assert Run(site, files, pages).changed == {}


def test_each_template_of_a_sphinx_build_is_edited(site):
    files = {f"docs/_templates/{name}.html": links("U") for name in "ab"}
    assert len(Run(built(site), files, {"index.html": page(theme=links("U"))}).changed) == 2


def test_an_authors_link_that_lacks_a_level_is_edited(site):
    done = Run(built(site), {"docs/d/p.rst": "See `a <t.html>`__."},
               {"d/p.html": page("See [a](t.html).")}, moves=[("d/t.html", "t.html")])
    assert done.changed == {"docs/d/p.rst": "See `a <../t.html>`__."}


def test_a_link_from_the_repositorys_root_is_left(site):
    files = {"docs/index.rst": ".. include:: ../sub/NEWS.rst", "sub/NEWS.rst": "`a </t.rst>`__",
             "t.rst": ""}
    left, = Run(site, files, {"index.html": page("[a](/t.rst)")}).left
    assert "read in the repository" in left


def test_a_nested_repository_is_edited_from_within(site):
    track(Site(site.top / "docs").write({"a.rst": OLD, "index.rst": OLD}).path)
    subprocess.run(["git", "init", "-q"], cwd=site.top, check=True)
    site.write({"t.html": ids("x"), "index.html": expand(page("[U](U)")),
                "objects.inv": inventory()})
    site.run("--site-url", SITE, "--source-dir=docs", "--fix")
    run(site.path, "--offline", "--site-url", SITE, "--links-from=a.rst", "--fix",
        cwd=site.top / "docs")
    assert [(site.top / "docs" / name).read_text() for name in ("a.rst", "index.rst")] == [NEW] * 2


def test_a_tracked_symlink_within_the_checkout_is_followed(site):
    Site(site.top).write({"a.rst": OLD, "docs/conf.py": ""})
    (site.top / "docs/a.rst").symlink_to("../a.rst")
    track(site.top)
    assert Run(site, {"a.rst": "U"}, {}, "--links-from=docs/a.rst").changed == {"a.rst": "V"}


@pytest.mark.parametrize("change, reason", [
    (os.remove, "the file cannot be"), (lambda file: file.write_text("A"), "has changed since")])
def test_a_source_that_changes_during_the_run(site, server, change, reason):
    def answer(request):
        change(site.top / "docs/a.rst")
        request.send_error(404)

    server.routes = {"/a": answer}
    Site(site.top).write({"docs/a.rst": f"One\n\nTwo\n\n{server.url}/a\n\n{OLD}\n"})
    assert reason in site.write({"t.html": ids("x")}).online(*FIX).stderr


# A relative link that another page has too.

SEE = "See `it <Part.html>`__ now."
INCLUDED = {"docs/index.rst": ".. include:: part.inc", "docs/part.inc": SEE}


def with_other(site, files, other, *arguments, **more):
    """Part.html is wrong at the top, and right in sub/."""
    pages = {"index.html": page("See [it](Part.html) now."), "part.html": "", "sub/Part.html": "",
             "sub/p.html": other, **more}
    return Run(built(site), files, pages, *arguments)


@pytest.mark.parametrize("other, is_edited", [
    (page("See [it](Part.html) now."), False), (page("Read [it](Part.html) now."), True),
    (page("See [it](Part.html) later."), True), (page("See [this](Part.html) now."), True),
    (page(theme='<p>See <a href="Part.html">it</a> now.</p>'), True),
    ('<main><p>See <a id="Part.html">it</a> now.</p></main>', True)])
def test_a_page_with_no_source_is_compared_by_its_words(site, other, is_edited):
    assert bool(with_other(site, INCLUDED, other).changed) == is_edited


@pytest.mark.parametrize("source, is_edited", [(SEE, True), (".. include:: ../part.inc", False)])
@pytest.mark.parametrize("has_copy", [False, True])
def test_a_page_with_a_source_is_compared_by_its_place(site, source, is_edited, has_copy):
    copies = {"_sources/sub/p.rst.txt": source, "_sources/index.rst.txt": ".. include:: part.inc"}
    done = with_other(site, {**INCLUDED, "docs/sub/p.rst": source},
                      page("See [it](Part.html) now."), **(copies if has_copy else {}))
    assert bool(done.changed) == is_edited


def test_a_leftover_page_does_not_hold_up_an_edit(site):
    other = '<meta name="generator" content="Docutils 0.19">' + page("See [it](Part.html) now.")
    done = with_other(site, INCLUDED, other, **{
        "_sources/sub/p.rst.txt": SEE,
        "searchindex.js": 'Search.setIndex({docnames:["index","part","t","sub/Part"],x:1})'})
    assert list(done.changed) == ["docs/part.inc"]


def test_a_link_that_is_excluded_on_another_page_may_work_there(site):
    done = with_other(site, INCLUDED, page("See [it](Part.html) now."), "--exclude=^sub/Part",
                      "--write-baseline=known")
    assert done.changed == {}


def test_other_links_and_pages_do_not_hold_up_the_comparison(site):
    with open(site.path / "big.html", "wb") as file:
        file.truncate(300 << 20)
    done = with_other(site, {**INCLUDED, "docs/b.rst": "U"}, page("Read [it](Part.html)."),
                      **{"b.html": page("[U](U)"), "c.html": page("[c](T.html)"),
                         "d.html": stub("t.html")})
    assert set(done.changed) == {"docs/part.inc", "docs/b.rst"}


# Settings.

def with_role(site, prefix, moves, arguments=("1", "2"), more=(), conf="", text=""):
    """Gives the prefix of the role :p: after --fix."""
    files = {"docs/conf.py": f"extlinks = {{'p': ('{prefix}%s', '%s'){conf}}}\n",
             "docs/index.rst": "".join(f"See :p:`{each}` here.\n\n" for each in arguments) + text}
    html = page(*(f"See [{each}]({prefix}{each}) here." for each in arguments), *more)
    done = Run(built(site), files, {"index.html": html}, moves=moves)
    return re.search("'p': \\('(.*?)%s", {**files, **done.changed}["docs/conf.py"])[1], done


def moved(old, new, names=("1", "2")):
    return [(old + name, new + name) for name in names]


@pytest.mark.parametrize("prefix, names, moves, expected", [
    ("S/a/", "12", moved("a/", "b/"), "S/b/"), ("S/a/", "12", moved("a/", "b/The_"), None),
    ("S/a/", "\u00e4\u00f6", moved("a/", "b/", "\u00e4\u00f6"), "S/b/"),
    ("S/a/", "12", [("a/1", "b/1"), ("a/2", "c/2")], None),
    ("S/a/", "12", [("a/1", "b/3"), ("a/2", "b/4")], None),
    ("/a/", "12", moved("a/", "b/"), None)])
def test_a_roles_prefix_changes_only_if_all_its_links_moved_alike(
        site, prefix, names, moves, expected):
    result, done = with_role(site, prefix, moves, names)
    assert result == (expected or prefix)
    assert not expected or list(done.changed) == ["docs/conf.py"]


@pytest.mark.parametrize("text, html, conf, is_edited", [
    ("Or `a <S/a/3>`__ too.", "Or [a](S/a/3) too.", "", True),
    ("Or :q:`3` too.", "Or [3](S/a/q/3) too.", ", 'q': ('S/a/q/%s', '%s')", True),
    ("", "Or [a](S/a/3) too.", "", False), ("", "Or [a](S/t.html) too.", "", True),
    ("", "Or [a](U) too.", "", True)],
    ids=["written", "another role's", "of no source", "elsewhere", "broken elsewhere"])
def test_a_link_that_stayed_counts_only_if_the_role_may_have_made_it(
        site, text, html, conf, is_edited):
    site.write({"a/3": "", "a/q/3": ""})
    result, _ = with_role(site, "S/a/", moved("a/", "b/"), more=[html], conf=conf, text=text)
    assert (result == "S/b/") == is_edited


def test_a_link_of_no_source_does_not_hold_up_an_inventorys_entry(site):
    site.write({"a/3": "", "b/objects.inv": inventory()})
    html = page('An <a href="S/a/1" title="(in p)"><code class="xref">int</code></a>.',
                "Or [a](S/a/3) too.")
    done = Run(built(site), {"docs/conf.py": "intersphinx_mapping = {'p': ('S/a/', None)}",
                             "docs/index.rst": "An :class:`int`."},
               {"index.html": html}, moves=[("a/1", "b/1")])
    assert "S/b/" in done.changed["docs/conf.py"]


@pytest.mark.parametrize("code, is_edited", [("", True), ('\nb = "%s" % 1', False)])
def test_python_may_format_an_epilog(site, code, is_edited):
    conf = f'rst_epilog = """\n.. _a: U\n"""{code}'
    done = Run(built(site), {"docs/conf.py": conf, "docs/index.rst": "See a_."},
               {"index.html": page("See [a](U).")}, moves=[("t.rst#x", "t.html?%20")])
    assert bool(done.changed) == is_edited


@pytest.mark.parametrize("setting, after", [
    ("extlinks = {'p': ('S/a/%s', '%s')}", "S/b%%20c/%s"),
    ("myst_url_schemes = {'wiki': 'S/a/{{path}}'}", "S/b%20c/{{path}}")])
def test_a_percent_sign_in_a_new_prefix(site, setting, after):
    name, link = ("index.rst", ":p:`{}`") if "ext" in setting else ("index.md", "[a](wiki:{})")
    site.write({"b c/1": "", "b c/2": ""})
    done = Run(built(site), {"docs/conf.py": setting + '\nb = "%s" % 1',
                             "docs/" + name: f"One {link.format(1)}\n\nTwo {link.format(2)}"},
               {"index.html": page("One [1](S/a/1)", "Two [2](S/a/2)")},
               moves=moved("a/", "b%20c/"))
    assert f"'{after}'" in done.changed["docs/conf.py"]


# How the new address is spelled.

@pytest.mark.parametrize("name, before, query, after", [
    ("a.py", '"""`x <U>`__"""', "a'", '"""`x <?a%27>`__"""'),
    ("a.rst", ".. csv-table::\n\n   U,b", "a,b", ".. csv-table::\n\n   ?a%2Cb,b"),
    ("a.rst", "`x <U>`__", "a??/[*", "`x <?a??/[*>`__"), ("a.rst", "U", "a_/b", "?a_/b"),
    ("a.rst", "`U <U>`__", "a&copy;_/b", "`?a&copy;_/b <?a&copy;_/b>`__"),
    ("a.rst", '.. raw:: html\n\n   <a href="U">', "a&copy;",
     '.. raw:: html\n\n   <a href="?a&amp;copy;">'),
    ("a.md", "U", "a(", "<?a(>"), ("a.md", "U", "a=", "<?a=>"), ("a.md", "U", "a/", "?a/"),
    ("a.md", "![x](U)", "a)", "![x](?a%29)"), ("a.md", "[x](U)", "_images/", "[x](?_images/)"),
    ("a.md", "[x](U)", "a&amp;b", "[x](?a&amp;amp;b)"),
    ("a.h", "/// U", "a*b", "/// ?a%2Ab"), ("a.h", "/// U", "a(", "/// ?a%28")])
def test_signs_are_encoded_only_where_they_would_end_the_link(site, name, before, query, after):
    result = edited(site, before, "t.rst#x", "t.html?" + query, "docs/" + name)
    assert result.replace("S/t.html", "") == after


def test_a_list_of_urls_has_no_markup(site):
    done = Run(site, {"docs/conf.py": "", "list": "U\n"}, {}, "--links-from=list",
               moves=[("t.rst#x", "t.html?a&copy;")])
    assert done.changed == {"list": "S/t.html?a&copy;\n"}


@pytest.mark.parametrize("name, before, new, after", [
    ("index.rst", "See `a <old>`__", "new_", "See `a <new%5F>`__"),
    ("index.rst", "See `a <old>`__", "new-", "See `a <new->`__"),
    ("index.md", "See [a](old)", "new_", "See [a](new_)"),
    ("index.rst", "See `a <old>`__ or new", "new", "See `a <new>`__ or new")])
def test_a_relative_address(site, name, before, new, after):
    done = Run(built(site), {"docs/" + name: before}, {"index.html": page("See [a](old)")},
               moves=[("old", new)])
    assert done.changed == {"docs/" + name: after}


@pytest.mark.parametrize("name, query, after", [
    ("index.rst", "a-", "`<S/t.html?a->`__"), ("index.md", "a=", "<S/t.html?a=>")])
def test_a_translation_is_spelled_in_its_paragraphs_language(site, name, query, after):
    files = {"docs/" + name: "Read U", "docs/" + CATALOG: catalog(("Read U", "Lea U"))}
    done = Run(site, files, moves=[("t.rst#x", "t.html?" + query)])
    assert f'"Lea {after}"' in done.changed["docs/" + CATALOG]


def test_a_far_mention_of_the_new_address_does_not_count(site):
    text = "V " + "word " * 300 + "U"
    assert Run(site, {"docs/a.rst": text}).changed == {"docs/a.rst": text.replace("U", "V")}


def test_a_string_that_had_a_percent_sign_may_keep_one(site):
    code = '"""`x <S/%s>`__"""\nb = "%%s" %% 1'
    assert edited(site, code % "a%20b", "a%20b", "t.html?%20", "docs/a.py") == code % "t.html?%20"


# The layout.

def edited(site, text, old, new, name="docs/a.rst"):
    return Run(site, {name: text}, moves=[(old, new)]).changed.get(name)


@pytest.mark.parametrize("old, new, before, after", [
    ("a/same/end", "longer/same/end", "a/same/\n   end", "longer/same/\n   end"),
    ("same/a/b", "same/c/longer", "same/\n   a/b", "same/\n   c/longer"),
    ("abc/def/ghi", "x/y", "abc/def/\n   ghi", "x/\n   y")])
def test_a_wrapped_address_keeps_its_cut(site, old, new, before, after):
    assert edited(site, f".. _a: S/{before}\n", old, new) == f".. _a: S/{after}\n"


def grid(*rows):
    widths = [max(len(expand(cell)) for cell in column) for column in zip(*rows)]
    rule = "".join(f"+{'-' * width}" for width in widths) + "+\n"
    return rule + "".join("".join(
        f"|{cell}{' ' * (width - len(expand(cell)))}" for cell, width in zip(row, widths))
        + "|\n" + rule for row in rows)


@pytest.mark.parametrize("rows", [[["S/a"], ["S/b"]], [["S/a", "S/b"]], [["S/b"], ["S/a"]]])
def test_each_column_grows_by_what_its_widest_cell_needs(site, rows):
    done = Run(site, {"docs/a.rst": grid(*rows)}, moves=[("a", "a12"), ("b", "b12345")])
    assert done.changed["docs/a.rst"] == grid(*(
        [cell.replace("a", "a12").replace("b", "b12345") for cell in row] for row in rows))


@pytest.mark.parametrize("new", ["a", "abcdef"])
def test_a_title_gets_no_padding(site, new):
    after = edited(site, f"S/abc\n{'=' * 40}\n", "abc", new)
    assert after == f"S/{new}\n{'=' * 40}\n"


# Names and translations.

def test_only_definitions_of_one_name_and_address_in_one_text_are_a_set(site):
    wrapped = ".. _a: S/long/\n       way/\n       round\n"
    code = ('def f():\n    """`a <S/long/way/round>`_ `b <S/long/way/round>`_\n\n'
            f'    {wrapped}    """\n'
            'def g():\n    """`a <S/long/way/round>`_"""\n')
    after = edited(site, code, "long/way/round", "z", "docs/a.py")
    assert re.findall("`(.) <S/(z|long)", after) == [("a", "long"), ("b", "z"), ("a", "z")]


@pytest.mark.parametrize("other, is_tied", [
    (".. _Tool: U", True), (".. _Other: U", False), (".. _Tool: S/t.html", False),
    (".. |Tool| image:: a.png\n   :target: U", False), (".. __: U", False)])
@pytest.mark.parametrize("filler", [0, 5])
def test_an_included_definition_is_tied_only_by_its_name_and_address(site, other, is_tied, filler):
    files = {"docs/index.rst": "Get `Tool <U>`_.\n\n.. include:: a.inc\n\n.. include:: b.inc\n",
             "docs/a.inc": other + "\n",
             "docs/b.inc": "".join(f".. _n{n}: S/t.html\n" for n in range(filler))}
    done = Run(built(site), files, {"index.html": page("Get [Tool](U).")})
    assert set(done.changed) == {"docs/index.rst", *["docs/a.inc"] * is_tied}


@pytest.mark.parametrize("name, is_tied", [
    ("docs/other.rst", True), ("other.rst", False), ("docs/other.md", False)])
def test_only_a_document_ties_its_definition_to_an_included_one(site, name, is_tied):
    text = ".. include:: /a.inc\n\n.. _Tool: U\n"
    files = {"docs/index.rst": "Get Tool_.\n\n.. include:: a.inc\n", "docs/a.inc": ".. _Tool: U\n",
             name: f"```{{eval-rst}}\n{text}```\n" if name.endswith(".md") else text}
    done = Run(built(site), files, {"index.html": page("Get [Tool](U).")})
    assert (name in done.changed) == is_tied and "docs/a.inc" in done.changed


@pytest.mark.parametrize("name, code, id, is_tied", [
    ("lib.py", 'def f():\n    """{}"""', "lib.f", True),
    ("lib/impl.py", 'def f():\n    """{}"""', "lib.f", True),
    ("impl.py", 'class C:\n  def f():\n    """{}"""', "lib.C.f", True),
    ("other.py", 'def f():\n    """{}"""', "lib.f", False),
    ("lib.py", 'def g():\n    """{}"""', "lib.f", False),
    ("lib.py", 'def f():\n    x = """{}"""', "lib.f", False)])
@pytest.mark.parametrize("directive", ["", ".. automodule:: lib\n"])
def test_a_docstrings_definition_is_tied_if_the_page_shows_it(
        site, name, code, id, is_tied, directive):
    files = {"docs/index.rst": f"Get `Tool <U>`_.\n\n{directive}",
             name: code.format("Does.\n\n    .. _Tool: U\n    ")}
    done = Run(built(site), files, {"index.html": page("Get [Tool](U).", ids(id))})
    assert (name in done.changed) == bool(is_tied and directive)


def translated(site, text, *entries, **more):
    files = {"docs/index.rst": text, "docs/" + CATALOG: catalog(*entries), **more}
    return Run(built(site), files, {"index.html": page("Read [U](U) now.")})


@pytest.mark.parametrize("name, text, is_edited", [
    ("docs/unbuilt.rst", "Read U now.", True), ("docs/unbuilt.rst", "Read U later.", False),
    ("docs/a.py", 'x = """Read U now."""', False), ("README.rst", "Read U now.", False)])
def test_which_paragraphs_share_a_translation(site, name, text, is_edited):
    done = translated(site, "Read U now.", ("Read U now.", "Lea U"), **{name: text})
    assert set(done.changed) == {"docs/index.rst", "docs/" + CATALOG, *[name] * is_edited}


def test_the_entry_of_another_paragraph_stays(site):
    done = translated(site, "Read U now.", ("Other U words", "Otras U"), ("Plain", "Y U"))
    assert list(done.changed) == ["docs/index.rst"]


@pytest.mark.parametrize("text", ["Read U now. Then more.", "U now."])
def test_a_msgid_may_have_more_or_less_than_its_paragraph(site, text):
    done = Run(site, {"docs/index.rst": text, "docs/" + CATALOG: catalog(("Read U now.", "Lea"))})
    assert "Read V now." in done.changed["docs/" + CATALOG] and "docs/index.rst" in done.changed


def test_a_listed_file_finds_its_catalogs_by_conf_py(site):
    files = {"docs/conf.py": "", "docs/sub/a.rst": "Read U",
             "docs/" + CATALOG: catalog(("Read U", "Lea"))}
    track(Site(site.top).write(files).path)
    assert set(Run(site, files).changed) == {"docs/sub/a.rst", "docs/" + CATALOG}


@pytest.mark.parametrize("name, is_read", [
    ("es/LC_MESSAGES/a.po", True), ("es/old/a.po", False), ("es/LC_MESSAGES/a.txt", False)])
def test_an_ignored_catalog_counts_only_where_sphinx_reads_it(site, name, is_read):
    files = {".gitignore": "locales\n", "docs/conf.py": "", "docs/a.rst": "Read U",
             "docs/b.rst": "See S/T.html", "docs/locales/" + name: catalog(("Read U", "Lea"))}
    track(Site(site.top).write(files).path)
    assert set(Run(site, files).changed) == {"docs/b.rst", *["docs/a.rst"] * (not is_read)}


@pytest.mark.parametrize("name, text", [
    ("a.md", "[a]: U\nV\n\n[a]: U\n"), ("a.rst", "U V\n\nU\n\n`a <U>`_\n"),
    ("a.rst", ".. |a| replace:: U V\n\n.. |a| replace:: U\n")])
def test_links_that_define_no_name_of_docutils_are_no_set(site, name, text):
    first, rest = text.split("\n\n", 1)
    assert Run(site, {"docs/" + name: text}).changed == {
        "docs/" + name: f"{first}\n\n{rest.replace('U', 'V')}"}


def test_a_pages_unnamed_links_are_no_set(site):
    done = Run(built(site), {"docs/index.rst": "U V\n\nU\n\n`a <U>`_\n"},
               {"index.html": page("[U](U) [V](V)", "[U](U)", "[a](U)")})
    assert done.changed == {"docs/index.rst": "U V\n\nV\n\n`a <V>`_\n"}


def test_one_name_with_two_addresses_is_no_set(site):
    files = {"docs/index.rst": "`Tool <U>`_ and `b <S/T.html>`__\n\n.. include:: a.inc\n",
             "docs/a.inc": ".. _Tool: S/T.html\n"}
    done = Run(built(site), files, {"index.html": page("[Tool](U) and [b](S/T.html)")})
    assert (list(done.changed), done.left) == (["docs/index.rst"], [])


def test_a_name_that_an_unbuilt_document_includes_twice(site):
    files = {"docs/a.inc": ".. _Tool: U\n", "docs/b.inc": ".. _Tool: U\n",
             "docs/index.rst": "Get Tool_.\n\n.. include:: a.inc\n",
             "docs/unbuilt.rst": ".. include:: a.inc\n\n.. include:: b.inc\n"}
    done = Run(built(site), files, {"index.html": page("Get [Tool](U).")})
    assert set(done.changed) == {"docs/a.inc", "docs/b.inc"}


def test_an_untraced_link_of_another_name_holds_up_nothing(site):
    files = {"docs/index.rst": "Get the `Tool <U>`_ here.\n\n.. automodule:: theirs\n",
             "README.rst": "U"}
    done = Run(built(site), files, {"index.html": page(
        "Get the [Tool](U) here.", ids("theirs.f"), "Other words have [more](U) among them.")})
    assert list(done.changed) == ["docs/index.rst"]


def test_a_link_to_an_object_does_not_show_its_docstring(site):
    files = {"docs/index.rst": "Get `Tool <U>`_.\n\n.. automodule:: other\n",
             "lib.py": 'def f():\n    """Does.\n\n    .. _Tool: U\n    """'}
    done = Run(built(site), files, {"index.html": page("Get [Tool](U).", "[f](lib.f)"),
                                    "lib.f": ""})
    assert list(done.changed) == ["docs/index.rst"]


def test_a_run_without_fix_knows_of_a_set_in_a_listed_file(site):
    Site(site.top).write({"a.rst": expand("`a <U>`_\n\n`a <U>`_ V\n")})
    report = site.write({"t.html": ids("x")}).check("--site-url", SITE, "--links-from=a.rst")
    assert [one["line"] for one in report.occurrences] == [1, 3]
    assert "--fix" not in str(report.data["causes"])


RULE = "\n" + "=" * 70


@pytest.mark.parametrize("text, is_edited", [
    ("`x <U>`__" + RULE, True), ("`x <U>`_" + RULE, False), ("U", True), ("`x <U>`_", True),
    (".. _`a://b`: U", True), ("`U <U>`_", False), ("<U>" + RULE, False)])
def test_a_reference_to_the_address_holds_up_only_a_name_that_has_it(site, text, is_edited):
    files = {"docs/a.rst": text + "\n", "docs/b.rst": "`U`_\n"}
    assert ("docs/a.rst" in Run(site, files).changed) == is_edited


@pytest.mark.parametrize("reference, is_offered", [("`U`_", False), ("`b`_", True)])
def test_a_run_without_fix_knows_of_a_name_in_a_listed_file(site, reference, is_offered):
    Site(site.top).write({"a.rst": expand(f"U{RULE}\n\n{reference}\n")})
    report = site.write({"t.html": ids("x")}).check("--site-url", SITE, "--links-from=a.rst").data
    assert ("--fix" in str(report["causes"])) == is_offered


def test_a_paragraph_that_a_page_shows_shares_a_translation_wherever_it_is(site):
    done = translated(site, ".. include:: ../NEWS.rst", ("Read U now.", "Lea U"),
                      **{"NEWS.rst": "Read U now.", "docs/unbuilt.rst": "Read U now."})
    assert set(done.changed) == {"NEWS.rst", "docs/unbuilt.rst", "docs/" + CATALOG}


def test_a_msgid_that_has_its_paragraph_is_not_a_part_of_another(site):
    done = translated(site, "Read U now.", ("Read U now.", "Lea U"),
                      **{"docs/unbuilt.rst": "Read U now. Or later."})
    assert "docs/unbuilt.rst" not in done.changed


def test_an_escaped_tab_outside_a_string_is_no_tab(site):
    done = Run(site, {"docs/a.rst": r"Read U ``\t``",
                      "docs/" + CATALOG: catalog((r"Read U ``\\t``", "Lea"))})
    assert len(done.changed) == 2


def test_a_definition_is_edited_apart_from_the_catalogs(site):
    files = {"docs/index.rst": "Read a_ now.\n\n.. _a: U\n",
             "docs/" + CATALOG: catalog(("Other U words", "Otras"))}
    done = Run(built(site), files, {"index.html": page("Read [a](U) now.")})
    assert list(done.changed) == ["docs/index.rst"]


@pytest.mark.parametrize("is_checkout", [False, True])
def test_without_conf_py_the_catalogs_are_sought_in_the_checkout(site, is_checkout):
    files = {"docs/a.rst": "Read U", CATALOG: catalog(("Read U", "Lea"))}
    if is_checkout:
        track(Site(site.top).write(files).path)
    assert set(Run(site, files).changed) == {"docs/a.rst", *[CATALOG] * is_checkout}


def test_a_definition_has_no_translation(site):
    files = {".gitignore": "locales\n", "docs/conf.py": "", "docs/a.rst": ".. _a: U",
             "docs/locales/es/LC_MESSAGES/a.po": catalog(("Read U", "Lea"))}
    track(Site(site.top).write(files).path)
    assert list(Run(site, files).changed) == ["docs/a.rst"]


# The new text is read again.

@pytest.mark.parametrize("text", ["__ U", "`a`__\n\n.. __: U", "`U <U>`_", ":a:`b` U"])
def test_an_edit_may_change_a_name_that_is_not_the_authors(site, text):
    assert Run(site, {"docs/a.rst": text}).changed == {"docs/a.rst": text.replace("U", "V")}


def test_the_patch_has_only_the_edits_that_hold(site):
    """After a backslash, the brackets that the second address needs would be text."""
    Site(site.top).write({"a.md": expand("* [x](U)\\U*"), "moves": f"{OLD} {SITE}t.html?a)\n"})
    patch = site.write({"t.html": ""}).run("--site-url", SITE, "--links-from=a.md", "-fpatch",
                                           "--replace=moves").stdout
    assert f"+* [x]({SITE}t.html?a%29)\\{OLD}*\n" in patch


@pytest.mark.parametrize("text, after", [
    ("`x <U>`__ [f](S/t.html)", "`x <V>`__ `f <S/t.html>`__"),
    ("[f](S/t.html) `x <U>`__", "`f <S/t.html>`__ `x <V>`__"),
    ("`x <U>`__ [f](U)", "`x <V>`__ `f <U>`__"),
    ("[f](U)", "`f <U>`__"), ("[f](S/t.html):r:", "`f <S/t.html>`__:r:"),
    ("[f](S/t.html) [g](S/t.html)*", "`f <S/t.html>`__ [g](S/t.html)*"),
    ("[f](S/t.html)\n\n::\n\n   code\n\nU", "`f <S/t.html>`__\n\n::\n\n   code\n\nV"),
    (")[f](S/t.html)", None), ("\\`g <S/t.html>`", None), ("S/t.html`g <S/t.html>`", None)])
def test_new_markup_is_written_only_where_it_reads_as_a_link(site, text, after):
    html = module("docutils.core").publish_parts(
        expand(text), writer_name="html5", settings_overrides={"report_level": 5})["body"]
    done = Run(site, {"docs/index.rst": text}, {"index.html": f"<main>{html}</main>"})
    assert done.changed.get("docs/index.rst") == after


def test_a_large_file_is_not_read_again_without_end(site):
    """Each wrapped address would be too short for its lines."""
    text = "".join(f".. _a{n}: S/lo\n   ng/\n   way\n\n" for n in range(70))
    done = Run(site, {"docs/a.rst": text + "::\n\n" + f"   {' ' * 5000}x\n" * 400}, {}, "-v",
               moves=[("long/way", "z")])
    assert "lose its shape" in done.left[0] and "too many edits" in done.left[-1]


def test_sets_that_fail_do_not_hold_up_those_between_them(site):
    def named(name, fails):
        return f"`{name} <U>`_\n\n.. _{name}: " + (
            "S/t\n   .\n   r\n   s\n   t\n   #\n   x" if fails else "U") + "\n\n"

    text = named("a", True) + named("b", False) + named("c", True) + named("d", False)
    after = edited(site, text, "t.rst#x", "z#")
    assert re.findall("`(.) <S/z", after) == ["b", "d"]


# Files that change while they are written.

@contextlib.contextmanager
def held_at(site, name, files):
    """Runs --fix, which waits before it replaces the named file until the block ends."""
    needs_posix()
    Site(site.top).write({name: expand(text) for name, text in files.items()})
    folder = (site.write({"t.html": ids("x")}).top / name).parent
    lock = os.open(folder, os.O_RDONLY)
    module("fcntl").flock(lock, module("fcntl").LOCK_EX)
    with subprocess.Popen([PROGRAM, "html", "--offline", *FIX], cwd=site.top, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            wait_until(lambda: list(folder.glob(".*.tmp")), process)
            yield process
        finally:
            os.close(lock)
        process.notes = process.communicate()[1]


def test_no_further_file_is_written_after_an_interrupt(site):
    with held_at(site, "docs/a/a.rst", {"docs/a/a.rst": "U", "docs/b/b.rst": "U"}) as process:
        process.send_signal(signal.SIGINT)
    assert "cannot fix docs/b/b.rst: interrupted" in process.notes
    assert (site.top / "docs/b/b.rst").read_text() == OLD


def test_an_edit_that_cannot_be_taken_back_is_said(site):
    files = {"docs/index.rst": "Read U", "docs/" + CATALOG: catalog(("Read U", "Lea"))}
    track(Site(site.top).write({**files, "index.pot": ""}).path)
    with held_at(site, "docs/" + CATALOG, files) as process:
        Site(site.top).write(dict.fromkeys(files, "Mine"))
    assert "cannot take back the edits of docs/index.rst" in process.notes
    assert ".pot" not in process.notes
    assert {(site.top / name).read_text() for name in files} == {"Mine"}
