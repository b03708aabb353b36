"""`make anchorwatch`, in projects whose conf.py does not name it."""

import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pytest

from support.program import BUILD, PROGRAM, TOP, Site, inventory, links, module, stub, tool
from support.server import redirect, reply, stall
from support.warm_sphinx import run_sphinx

PYTHON = os.environ.get("SPHINX_PYTHON", sys.executable)
# The theme's footer links to public sites.
LOOPBACK_ONLY = r"--allow-private '--exclude=^https?://(?!127\.)' "
EXTENSION = "extensions = ['sphinx_anchorwatch']\n"


class Project:
    """Sphinx is started in `top`, the folder above the sources."""

    def __init__(self, top):
        module("sphinx")
        self.top, self.source, self.output = top, Site(top / "docs"), top / "out/anchorwatch"
        self.pages = top / "out/html"
        # What any installation leaves for Sphinx to find the builder by.
        Site(top / "packages/anchorwatch.egg-info").write({
            "PKG-INFO": "Metadata-Version: 1.1\nName: anchorwatch\nVersion: 0\n",
            "entry_points.txt": (TOP / "src/extension/entry_points.txt").read_text()})
        self.environment = {
            **os.environ, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": f"{TOP / 'src/extension'}{os.pathsep}{top / 'packages'}"}

    def write(self, text, settings="", **files):
        """`text` starts on line 4 of index.rst."""
        self.source.write({"conf.py": settings, "index.rst": f"Title\n=====\n\n{text}\n",
                           **{f"{name}.rst": contents for name, contents in files.items()}})
        return self

    def start(self, env=None, **how):
        """For a test that acts while Sphinx runs."""
        env = {**self.environment, "ANCHORWATCH_OPTIONS": LOOPBACK_ONLY, **(env or {})}
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **how}
        return subprocess.Popen([PYTHON, "-m", "sphinx", "-M", "anchorwatch", "docs", "out", "-N"],
                                cwd=self.top, env=env, **how)

    def make(self, *arguments, options="", target="anchorwatch", out="out", env=None):
        """The exit status, and all that was printed."""
        env = {**self.environment, "ANCHORWATCH_OPTIONS": LOOPBACK_ONLY + options, **(env or {})}
        result = run_sphinx(["-M", target, "docs", out, "-N", *arguments], env, self.top,
                            merged=True)
        return result.returncode, result.stdout

    def rows(self, folder="anchorwatch"):
        text = (self.top / "out" / folder / "output.json").read_text()
        return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def files_of(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes()
            for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
def test_the_pages_are_those_of_the_html_builder(project, builder):
    project.write(f"""
.. toctree::

   api

.. only:: builder_{builder} and not anchorwatch

   Only for the real builder.""", f"""
extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']
anchorwatch_builder = '{builder}'
def setup(app):
    app.connect('html-page-context', lambda app, page, template, context, tree:
                context.update(copyright=f'{{app.builder.name}} {{type(app.builder).__name__}}'))
""", api="API\n===\n\n.. autofunction:: shlex.quote\n")
    status, shown = project.make("-W")
    assert status == 0 and "0 errors" in shown, shown
    assert project.make("-W", target=builder, out="plain")[0] == 0
    ours, theirs = (files_of(project.top / out / builder) for out in ("out", "plain"))
    assert b"Only for the real" in ours["index.html"] and any("shlex" in name for name in ours)
    assert ours == theirs and f"checking out/{builder}\n" in shown


@pytest.mark.parametrize("flags", [[], ["-W"], ["-W", "--keep-going"], ["-q"]])
def test_errors_give_status_1_and_the_programs_report(project, flags):
    status, shown = project.write("`a <Index.html>`__").make(*flags)
    assert status == 1 and "index.rst:4: error: no such file: Index.html" in shown
    assert "WARNING" not in shown


def test_warnings_fail_only_with_strict(project):
    project.write("`a <../x.html>`__")
    assert (project.make("-W")[0], project.make(options="--strict")[0]) == (0, 1)


def test_the_extension_beside_it_adds_no_second_check(project):
    status, shown = project.write("`a <x.html>`__", EXTENSION).make("-W")
    assert status == 1 and shown.count("no such file") == 1


def test_a_suppressed_kind_is_off(project):
    project.write("`a <x.html>`__",
                  "suppress_warnings = ['ref', 'anchorwatch.missing-file', "
                  "'anchorwatch.intersphinx']")
    assert project.make()[0] == 0


def test_a_page_is_current_after_another_builder_has_read_its_change(project):
    project.write(".. include:: part.txt").source.write({"part.txt": "Good."})
    assert project.make()[0] == 0
    project.source.write({"part.txt": "`a <gone.html>`__"})
    assert project.make(target="html")[0] == 0
    assert project.make()[0] == 1


def test_linkcheck_settings_apply_and_nothing_recommends_the_builder(project, server):
    server.routes["/good"] = reply()
    project.write(f"{server.url}/good {server.url}/dead", "linkcheck_ignore = ['.*/dead']")
    status, shown = project.make()
    assert (status, server.paths()) == (0, ["/good"]) and "make anchorwatch" not in shown


def test_the_builder_and_the_extension_share_a_cache_outside_the_pages(project, server):
    server.routes["/p"] = '<p id="x">'
    project.write(f"{server.url}/p#x", EXTENSION + "anchorwatch_online = True")
    for target in ("html", "html", "anchorwatch", "anchorwatch"):
        status, shown = project.make("-W", target=target)
        assert (status, server.paths()) == (0, ["/p"]) and "0 errors" in shown
    assert [file.parent.name for file in project.top.rglob("*.cache")] == ["doctrees"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_cache_in_the_configuration_is_kept(project, server, encoding):
    server.default = reply()
    project.write(server.url).source.write(
        {"anchorwatch.conf": "cache\xa0= ours.db\r\n".encode(encoding)})
    assert project.make()[0] == 0
    assert (project.source.path / "ours.db").exists() and not list(project.top.rglob("*.cache"))


def test_the_output_files_are_linkchecks(project, server):
    server.routes = {"/old": redirect(301, "/new"), "/new": reply()}
    project.write(f"{server.url}/dead\n\n{server.url}/old\n\n{server.url}/new")
    assert project.make()[0] == project.make(target="linkcheck")[0] == 1

    def told(folder):
        """All but the words for a dead link, and its code, which linkcheck leaves at 0."""
        rows = [{**row, "info": "", "code": 0} if row["status"] == "broken" else row
                for row in project.rows(folder) if row["status"] != "working"]
        text = (project.top / "out" / folder / "output.txt").read_text()
        return (sorted(rows, key=lambda row: row["lineno"]),
                sorted(re.sub("/dead: .+", "/dead:", text).splitlines()))

    rows, lines = told("anchorwatch")
    assert (rows, lines) == told("linkcheck") and len(rows) == len(lines) == 2


def test_a_link_adds_no_line_of_its_own_to_the_output(project):
    project.write('.. raw:: html\n\n   <a href="a&#10;b&#27;.html">x</a>').make()
    line, = (project.output / "output.txt").read_text().splitlines()
    assert r"[broken] a\nb\x1b.html: " in line


def test_fix_edits_the_sources(project):
    assert project.write("`a <Index.html>`__").make(options="--fix")[0] == 1
    assert "`a <index.html>`__" in (project.source.path / "index.rst").read_text()
    assert project.make()[0] == 0


def test_paths_in_the_options_are_from_where_sphinx_was_started(project):
    project.write("`a <x.html>`__", """
import os
anchorwatch_arguments = ['--format=junit']
def setup(app):
    app.connect('build-finished', lambda app, error: os.chdir(app.srcdir))""")
    assert project.make(options="--write-baseline 'our #1 faults'")[0] == 0
    assert project.make(options='--baseline "our #1 faults" --format json -o r.json')[0] == 0
    assert json.loads((project.top / "r.json").read_text())["summary"]["known"] == 1


def test_since_fails_only_for_what_is_new(project):
    project.write("`a <old.html>`__").make(out="base")
    assert project.make(options="--since base/html")[0] == 0
    project.write("`a <old.html>`__ `b <new.html>`__")
    assert project.make(options="--since base/html")[0] == 1
    assert [row["uri"] for row in project.rows()] == ["new.html"]


def test_the_options_can_name_another_configuration(project):
    (project.top / "ci.conf").write_text("severity = missing-file=warning")
    assert project.write("`a <x.html>`__").make(options="--config ci.conf")[0] == 0


def test_the_extension_reads_the_options_too(project):
    project.write("`a <x.html>`__", EXTENSION)
    _, shown = project.make(target="html", options="-f junit -o r.xml --report github:-")
    assert "WARNING: no such file" in shown and "::error " in shown
    assert "<testsuite" in (project.top / "r.xml").read_text()


@pytest.mark.parametrize("settings, options, words", [
    ("", "--ofline", "did you mean '--offline'"),
    ("", "'--fix", "ANCHORWATCH_OPTIONS cannot be split"),
    ("anchorwatch_builder = 'latex'", "", 'must be "html" or "dirhtml"'),
    ("anchorwatch_program = 'no-such-program'", "", "cannot find the program no-such-program")])
def test_a_mistake_is_said_before_the_build(project, settings, options, words):
    Site(project.output).write({"output.json": "", "output.txt": ""})
    status, shown = project.write("", settings).make(options=options)
    assert status == 2 and words in shown and "Traceback" not in shown
    assert not files_of(project.output)


@pytest.mark.parametrize("settings, options, words", [
    ("", "--version", "wrote no report"),
    ("", "--baseline nowhere", "nowhere"),
    ("", "--max-time 200ms", "--max-time ran out"),
    ("linkcheck_ignore = ['*']", "", "bad pattern")])
def test_a_check_that_does_not_finish_gives_status_2(project, server, settings, options, words):
    server.default = stall
    status, shown = project.write(server.url, settings).make(options=options)
    assert status == 2 and words in shown and "Traceback" not in shown


def test_the_extension_knows_an_unfinished_check_that_found_errors(project, server):
    server.default = stall
    project.write(f"{server.url} `a <x.html>`__", EXTENSION)
    _, shown = project.make(target="html", options="--no-offline --max-time 200ms")
    assert "WARNING: the link check did not finish" in shown and "no such file" in shown


def test_an_interrupt_leaves_the_report_so_far(project, server):
    server.default = stall
    process = project.write(server.url).start(
        start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not server.requests and process.poll() is None:
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    shown = process.communicate(timeout=60)[0]
    assert process.returncode == 2 and "the report shows what was found so far" in shown
    assert [row["status"] for row in project.rows()] == ["unchecked"]


def test_a_terminal_gets_the_progress_line(project, server):
    server.default = reply(delay=1.5)
    ours, theirs = pty.openpty()
    process = project.write(server.url).start(stderr=theirs, env={"TERM": "xterm"})
    os.close(theirs)
    process.communicate(timeout=300)
    with open(ours, "rb", buffering=0) as terminal:
        assert b"0 of 1 " in terminal.read(4096)


@pytest.mark.parametrize("target, settings", [("anchorwatch", ""), ("html", EXTENSION)])
def test_a_deleted_documents_page_is_not_checked(project, target, settings):
    project.write("", settings, old=":orphan:\n\nOld\n===\n\n`a <gone.html>`__\n")
    assert project.make("-W", "--keep-going", target=target)[0] == 1
    (project.source.path / "old.rst").unlink()
    for _ in range(2):
        status, shown = project.make("-W", target=target)
        assert status == 0 and "skips 1 page of deleted documents" in shown, shown


def test_what_takes_a_deleted_documents_place_is_checked(project):
    names, page = ("moved", "copied", "generated", "stub"), ":orphan:\n\nPage\n====\n\n"
    project.write("", EXTENSION, **dict.fromkeys(names, page)).make(target="dirhtml")
    for name in names:
        (project.source.path / f"{name}.rst").unlink()
    project.write("", EXTENSION + """
html_extra_path = ['extra']
templates_path = ['templates']
html_additional_pages = {'generated': 'own.html'}""", **{"moved/index": page + "`a <a.html>`__"})
    project.source.write({"extra/copied/index.html": links("b.html"),
                          "templates/own.html": links("c.html")})
    Site(project.top / "out/dirhtml").write({"stub/index.html": stub("d.html")})
    project.make(target="dirhtml")
    _, shown = project.write("New.", (project.source.path / "conf.py").read_text()).make(
        target="dirhtml")
    assert sorted(re.findall(r"WARNING: no such file: (\S+html)", shown)) == [
        "copied/b.html", "generated/c.html", "moved/a.html", "stub/d.html"]


def test_the_program_in_the_working_folder_is_never_run(project):
    project.write("")
    shutil.copy(tool("false"), project.top / "anchorwatch")
    assert project.make(env={"PATH": f".::{BUILD}"})[0] == 0


def install_with_pip(top):
    module("pip")
    shutil.copytree(TOP / "src/extension", top / "copy", copy_function=shutil.copyfile)
    (top / "copy").chmod(0o700)
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps",
                    "--no-build-isolation", "--target", top / "to", top / "copy"], check=True)


def install_with_make(top):
    if not (BUILD / "Makefile").exists():
        pytest.skip("the program under test was not built here")
    subprocess.run([tool("make"), "-s", "-C", BUILD, "install-data", f"prefix={top / 'prefix'}",
                    f"extensiondir={top / 'to'}"], check=True, capture_output=True)


@pytest.mark.parametrize("install", [install_with_pip, install_with_make])
def test_make_or_pip_installs_the_builder_for_sphinxs_own_makefile(project, install):
    install(project.top)
    subprocess.run([PYTHON, "-m", "sphinx.cmd.quickstart", "-q", "-p", "P", "-a", "A",
                    project.source.path], check=True, capture_output=True)
    project.source.write({"index.rst": "Title\n=====\n"})
    (project.top / "to/bin").mkdir()
    (project.top / "to/bin/anchorwatch").symlink_to(PROGRAM)
    result = subprocess.run(
        [tool("make"), "anchorwatch", f"SPHINXBUILD={shlex.quote(PYTHON)} -m sphinx"],
        cwd=project.source.path, capture_output=True, text=True,
        env={**os.environ, "PYTHONPATH": str(project.top / "to"),
             "ANCHORWATCH_OPTIONS": "--offline"})
    assert result.returncode == 0 and "0 errors" in result.stdout, result.stderr


# The site's prefix

@pytest.mark.parametrize("settings, env", [
    ("html_baseurl = 'https://h.example/en/v2/'", {}),
    ("html_baseurl = '/en/v2/'", {}),
    ("html_baseurl = '/'", {"READTHEDOCS_CANONICAL_URL": "https://h.example/en/v2/"})])
def test_links_under_the_sites_prefix_are_checked_in_the_pages(project, settings, env):
    project.write("`a </en/v2/index.html>`__ `b </en/v2/gone.html>`__", settings)
    assert project.make(env=env)[0] == 1
    assert [(row["status"], row["uri"]) for row in project.rows()] == [
        ("broken", "/en/v2/gone.html")]


def test_read_the_docs_serves_its_own_paths(project):
    env = {"READTHEDOCS": "True", "READTHEDOCS_CANONICAL_URL": "https://h.example/"}
    status, shown = project.write("`PDF </_/downloads/en/latest/pdf/>`__").make(env=env)
    assert (status, project.rows()) == (0, []), shown


NOT_FOUND = "extensions = ['notfound.extension', 'sphinx_anchorwatch']\n"


@pytest.mark.parametrize("target", ["anchorwatch", "html"])
def test_sphinx_notfound_page_passes(project, target):
    module("notfound")
    status, shown = project.write("", NOT_FOUND).make("-W", target=target)
    assert status == 0 and "0 errors, 0 warnings" in shown, shown


def test_sphinx_notfound_page_gives_the_prefix(project):
    module("notfound")
    project.write("`a </d/Index.html>`__ `b <../up.html>`__",
                  NOT_FOUND + "notfound_urls_prefix = '/d/'")
    status, shown = project.make()
    assert status == 1 and "fix: /d/index.html" in shown and "../up.html [outside-tree]" in shown


# Inventories

INTERSPHINX = "extensions = ['sphinx.ext.intersphinx']\n"


def test_an_inventory_that_is_gone_is_an_error_at_its_entry(project, server):
    server.routes = {"/good/objects.inv": reply(body=inventory("a std:doc -1 a.html A"))}
    project.write("", INTERSPHINX + f"""other = {{'gone': 1}}
intersphinx_mapping = {{
    'good': ('{server.url}/good/', ('{server.url}/mirror.inv', None)),
    'gone': ('{server.url}/gone/', None),
}}""")
    for _ in ("first", "incremental"):
        status, shown = project.make()
        assert status == 1 and shown.count("could not be loaded") == 1
        assert "conf.py:5: WARNING: the inventory of intersphinx_mapping['gone']" in shown
        assert [(row["filename"], row["lineno"], row["uri"]) for row in project.rows()] == [
            ("conf.py", 5, f"{server.url}/gone/objects.inv")]
    assert project.make(options="--write-baseline known")[0] == 0
    assert project.make(options="--baseline known")[0] == 0


@pytest.mark.parametrize("writing, base", [
    ("--write-snapshot s", "s"), ("--write-snapshot s --offline", "s"), ("", "base/html")])
def test_since_fails_for_an_inventory_that_the_change_broke(project, server, writing, base):
    def write(folder):
        return project.write("", INTERSPHINX + f"""intersphinx_mapping = {{
    'dead': ('{server.url}/dead/', None),
    'used': ('{server.url}/{folder}/', None)}}""")

    server.routes = {"/good/objects.inv": reply(body=inventory("a std:doc -1 a.html A"))}
    write("good").make(options=writing, out="base")
    assert project.make(options=f"--since {base}")[0] == 0
    assert write("typo").make(options=f"--since {base}")[0] == 1
    assert [(row["filename"], row["lineno"], row["uri"]) for row in project.rows()] == [
        ("conf.py", 4, f"{server.url}/typo/objects.inv")]


def test_since_does_not_blame_a_change_for_an_inventory_that_died(project, server):
    server.routes = {"/objects.inv": reply(body=inventory("a std:doc -1 a.html A"))}
    project.write("", INTERSPHINX + f"""intersphinx_mapping = {{
    'a': ('{server.url}/', ('{server.url}/dead-mirror.inv', None))}}""")
    assert project.make(options="--write-snapshot s", out="base")[0] == 0
    server.routes = {}
    status, shown = project.make(options="--since s")
    assert status == 0 and "could not be loaded" in shown


def test_an_inventory_that_has_moved_is_found(project, server):
    server.routes = {"/": redirect(302, "/docs/"), "/docs/": reply(),
                     "/docs/objects.inv": reply(body=inventory("a std:doc -1 a.html A"))}
    project.write("", INTERSPHINX + f"intersphinx_mapping = {{'a': ('{server.url}/', None)}}")
    status, shown = project.make()
    assert status == 1 and "conf.py:2: error" in shown
    assert f": {server.url}/docs/objects.inv (" in shown


def test_the_extension_warns_once_at_the_setting_that_made_the_links(project, server):
    project.write(":issue:`1`\n\n:issue:`2`", f"""
extensions = ['sphinx.ext.extlinks', 'sphinx_anchorwatch']
extlinks = {{'issue': ('{server.url}/old/%s', 'issue %s')}}""")
    server.routes = {**{f"/old/{n}": redirect(301, f"/new/{n}") for n in "12"},
                     **{f"/new/{n}": reply() for n in "12"}}
    _, shown = project.make(target="html", options="--no-offline")
    assert re.findall(r"(\w+\.\w+:\d+): WARNING", shown) == ["conf.py:3"], shown


def test_each_way_of_writing_an_entry_gets_its_line(project):
    project.write("", INTERSPHINX + """intersphinx_mapping = dict(
    a=('https://a.example/', 'a.inv'))
intersphinx_mapping['b'] = ('https://b.example/', 'b.inv')
if False:
    intersphinx_mapping['c'] = ('https://old.example/', 'c.inv')
else:
    intersphinx_mapping['c'] = ('https://c.example/', 'c.inv')
urls = ['https://d.example/']
intersphinx_mapping.update({url[8]: (url, 'd.inv') for url in urls})
""")
    _, shown = project.make(options="--offline")
    assert re.findall(r"conf.py:(\d+): WARNING: the inventory of \w+\['(.)'", shown) == [
        ("3", "a"), ("4", "b"), ("8", "c"), ("9", "d")]
