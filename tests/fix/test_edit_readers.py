"""An edit has other readers: a code host, the translations, and those who read the sentence."""

import os
import queue
import signal
import subprocess
import time

import pytest

from support.program import PROGRAM, Site, ids, module, needs_posix
from support.server import reply
from test_edit_files import FIX, fix
from test_edit_sets import Project, catalog, page_with
from test_patch import NEW, OLD, SITE

CATALOG = "locale/es/LC_MESSAGES/index.po"


@pytest.mark.parametrize("name, href, is_edited", [
    ("README.rst", "CONTRIBUTING.rst", False), ("README.rst", "#usage_notes", False),
    ("NEWS.rst", "CONTRIBUTING.rst#Usage-Notes", False), ("NEWS.rst", "Read%20Me.rst", False),
    ("docs/Readme.rst", "t.rst", False), ("NEWS.rst", "T.html", True),
    ("docs/part.rst", "t.rst", True), ("docs/part.rst", "#usage_notes", True)])
def test_a_link_that_works_in_the_repository_is_left(site, name, href, is_edited):
    text = f"See `this <{href}>`__ now.\n"
    site.write({"CONTRIBUTING.html": ids("usage-notes"), "Read Me.html": ""})
    report = page_with(
        site, {"docs/index.rst": f".. include:: ../{name}\n", name: text, "CONTRIBUTING.rst": "",
               "docs/t.rst": "", "Read Me.rst": ""},
        f'{ids("usage-notes")}<p>See <a href="{href}">this</a> now.</p>')
    assert ((site.top / name).read_text() != text) == is_edited
    assert ("read in the repository; write a whole URL" in report.stderr) != is_edited


def test_a_docstring_is_not_read_in_the_repository(site):
    project = Project(site, {
        "docs/index.rst": ".. autofunction:: lib.f\n", "t.rst": "",
        "lib.py": 'def f():\n    """See `the page <t.rst>`__ for more."""\n'})
    project.build()
    project.fix()
    assert project.changed() == {"lib.py"}


@pytest.mark.parametrize("text, is_edited", [
    ("It moved from U to V.", False), ("It is now at ``V``,\r\nand no longer at U.", False),
    ("From `there <U>`__ to `here <V>`__", False), ("- Old: U\n- New: V\n\nEnd", False),
    ("V\n\nSee U\n\nV", True), ("V\r\n\r\nSee U\r\n\r\nV", True), ("U and V-too", True)])
def test_a_text_that_tells_of_the_move_is_left(site, text, is_edited):
    assert ("U" not in fix(site, "a.rst", text.replace("V", NEW))) == is_edited


def test_a_list_of_urls_tells_of_no_move(site):
    Site(site.top).write({"list": f"{OLD}\n{NEW}\n"})
    site.write({"t.html": ids("x")}).run("--site-url", SITE, "--links-from=list", "--fix")
    assert (site.top / "list").read_text() == f"{NEW}\n{NEW}\n"


@pytest.mark.parametrize("query", ["/__init__.py", "a*b*c", "/_a_/~~b~~", "a[1]", "a_b&copy;"])
def test_the_text_of_a_markdown_link_shows_its_url(site, query):
    new = f"{SITE}t.html?{query}"
    fix(site, "a.md", "[U](U)", new)
    text = (site.top / "docs/a.md").read_text()
    markdown = module("markdown_it").MarkdownIt().enable("strikethrough")
    assert "".join(token.content if token.type == "text" else f"<{token.type}>" for token in
                   markdown.parseInline(text)[0].children) == f"<link_open>{new}<link_close>"
    assert "a\\_b" not in text


def test_an_escaped_text_changes_with_its_url(site):
    def notebook(name):
        shown = name.replace("_", "\\\\_")
        return ('{"cells": [{"cell_type": "markdown", "source": ["[%s](%s)"]}]}'
                % (SITE + shown, SITE + name))

    Site(site.top).write({"docs/a.ipynb": notebook("__a__.rst")})
    site.write({"__a__.html": ""}).run(*FIX)
    assert (site.top / "docs/a.ipynb").read_text() == notebook("__a__.html")


@pytest.mark.parametrize("name, text", [("a.rst", "`x <{}>`__"), ("a.md", "[{0}]({0}) <{0}>")])
@pytest.mark.parametrize("path", ["Größe/大.html?ä", "Gr%C3%B6%C3%9Fe/大.html"])
def test_the_rest_of_an_address_is_written_as_it_was(site, name, text, path):
    Site(site.top).write({"docs/" + name: text.format(f"{SITE}old/{path}"),
                          "moves": f"{SITE}old/ {SITE}\n"})
    site.write({"Größe/大.html": ""}).run(*FIX, "--replace=moves")
    assert (site.top / "docs" / name).read_text() == text.format(SITE + path)


@pytest.mark.parametrize("text, is_edited", [
    ("Read U\tnow.", False), ("Read\tU now.\t", True), ("Read U\nit\tnow.", True)])
def test_a_tab_in_a_translated_paragraph(site, text, is_edited):
    msgid = text.replace("U", OLD).expandtabs().replace("\n", " ").strip()
    project = Project(site, {"docs/index.rst": text + "\n",
                             "docs/" + CATALOG: catalog((msgid.replace(OLD, "U"), "Lea U"))})
    project.build()
    assert ("replace the tab" in project.fix()) != is_edited
    project.build("-Dlanguage=es")
    assert bool(project.changed()) == is_edited and "Lea " in project.page()


@pytest.mark.parametrize("files, conf", [
    ({".gitignore": "*.po\n", "docs/" + CATALOG: ""}, ""),
    ({".gitignore": "locales\n", "docs/locales/es/LC_MESSAGES/a/b.po": ""}, "del locale_dirs\n"),
    ({".gitignore": "/locale\n", CATALOG: ""}, "locale_dirs = ['../locale']\n"),
    ({"docs/" + CATALOG: "# DO NOT EDIT\n"}, "")])
def test_a_paragraph_is_left_if_its_catalog_cannot_be_edited(site, files, conf):
    entries = catalog(("Read U", "Lea U"), ("See [a b](https://h.org/).", "Vea"))
    project = Project(site, {
        "docs/index.rst": f"Read U\n\nSee [a b](https://h.org/).\n\nAnd {SITE}t.rst\n",
        **{name: text + entries * name.endswith(".po") for name, text in files.items()}}, conf)
    project.build()
    notes = project.fix()
    assert "not edited: docs/index.rst:1" in notes and "not edited: docs/index.rst:3" in notes
    assert "fixed 1 link in 1 file" in notes


@pytest.mark.parametrize("project, is_edited", [(".", True), ("docs", False)])
@pytest.mark.parametrize("link", ["locale", "locale/es"])
def test_catalogs_behind_a_symlink(site, link, project, is_edited):
    files = Project(site, {"docs/index.rst": "Read U\n", CATALOG: catalog(("Read U", "Lea U"))})
    (site.top / "docs" / link).parent.mkdir(exist_ok=True)
    (site.top / "docs" / link).symlink_to(site.top / link)
    files.build()
    files.fix("--project-dir", project)
    files.build("-Dlanguage=es")
    assert len(files.changed()) == 2 * is_edited and "Lea " in files.page()


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.002)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGTERM"])
def test_no_signal_parts_a_source_from_its_catalog(site, name):
    """The program waits for the lock of the catalog's folder, with the source written."""
    needs_posix()
    project = Project(site, {"docs/index.rst": "Read U\n",
                             "docs/" + CATALOG: catalog(("Read U", "Lea U"))})
    site.write({"t.html": ids("x")})
    folder = (site.top / "docs" / CATALOG).parent
    lock = os.open(folder, os.O_RDONLY)
    module("fcntl").flock(lock, module("fcntl").LOCK_EX)
    with subprocess.Popen([PROGRAM, "html", "--offline", *FIX], cwd=site.top) as process:
        wait_until(lambda: list(folder.glob(".*.tmp")), process)
        for _ in range(3):
            process.send_signal(getattr(signal, name))
            time.sleep(0.02)
        os.close(lock)
    assert process.returncode >= 0 and len(project.changed()) in (0, 2)
    assert not list(site.top.rglob(".*.tmp"))


@pytest.mark.parametrize("is_ignored", [False, True])
def test_a_hang_up_stops_the_run_unless_it_is_ignored(tmp_path, server, is_ignored):
    needs_posix()

    def hang_up(request):
        started.get().send_signal(signal.SIGHUP)
        reply()(request)

    started, server.routes = queue.Queue(), {"/a": hang_up}
    (tmp_path / "list").write_text(server.url + "/a\n")
    handler = signal.SIG_IGN if is_ignored else signal.SIG_DFL  # the tests may run under nohup
    process = subprocess.Popen(
        [PROGRAM, "--allow-private", "--links-from=list"], cwd=tmp_path, stderr=subprocess.PIPE,
        text=True, preexec_fn=lambda: signal.signal(signal.SIGHUP, handler))
    started.put(process)
    assert ("interrupted" in process.communicate()[1]) != is_ignored
    assert process.returncode == (0 if is_ignored else 2)


@pytest.mark.parametrize("holder", ["docs/index.rst", "docs/part.inc"])
def test_a_second_run_leaves_a_docstring_that_reads_like_a_section(site, holder):
    sentence = "Turns the wheel, as `the manual <U>`__ of the mill explains."
    project = Project(site, {"docs/index.rst": ".. include:: part.inc\n",
                             holder: f"lib\n===\n\n{sentence}\n", "lib.py": f'"""{sentence}"""\n'})
    project.build()
    assert "fixed 1 link" in project.fix() and "fixed 0 links" in project.fix()
    assert project.changed() == {holder}


def test_a_link_that_left_the_source_is_not_sought_in_a_docstring(site):
    sentence = "Turns the wheel, as `the manual <U>`__ of the mill explains."
    project = Project(site, {"docs/index.rst": f"lib\n===\n\n{sentence}\n",
                             "lib.py": f'"""{sentence}"""\n'})
    project.build()
    (site.top / "docs/index.rst").write_text("Nothing.\n")
    assert "build again" in project.fix() and "lib.py" not in project.changed()
