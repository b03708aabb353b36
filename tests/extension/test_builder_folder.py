"""Which folder `make anchorwatch` checks, what it writes there, and which configuration it reads.
"""

import os
import shutil

import pytest

from support.program import Site, links
from support.server import reply
from support.warm_sphinx import run_sphinx
from test_builder import EXTENSION, Project, files_of

TOCTREE = ".. toctree::\n\n   a\n   b\n"
PAGES = {"a": "A\n=\n\n.. _part:\n\nPart\n----\n", "b": "B\n=\n\n:ref:`part`\n"}
ON_EVERY_PAGE = "html_sidebars = {'**': ['globaltoc.html']}\n"
VIEWCODE = "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']\n"
# As sphinx-sitemap does, from the pages that this build has written.
SITEMAP = """
def setup(app):
    seen = []
    app.connect('html-page-context', lambda app, name, *_: seen.append(name))
    app.connect('build-finished',
                lambda app, error: open(f'{app.outdir}/seen.txt', 'w').write(str(seen)))
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def times_of(folder):
    return {file.relative_to(folder).as_posix(): file.stat().st_mtime_ns
            for file in folder.rglob("*") if file.is_file()}


def written_by(project, *arguments, **how):
    """The exit status, the output, and the published files that `make anchorwatch` wrote."""
    before = times_of(project.pages)
    status, shown = project.make(*arguments, **how)
    return status, shown, {name for name, _ in times_of(project.pages).items() - before.items()}


def build(project, *arguments):
    result = run_sphinx(["docs", "out/html", *arguments], project.environment, project.top)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("arguments", [["-d", "out/doctrees"], []], ids=["make", "sphinx-build"])
def test_after_make_html_it_writes_nothing_but_what_has_changed(project, arguments):
    project.write(TOCTREE, SITEMAP, **PAGES)
    build(project, *arguments)
    status, shown, written = written_by(project)
    assert (status, written) == (0, set()) and "checking out/html\n" in shown
    assert {"output.json", "output.txt"} <= set(files_of(project.output))

    project.source.write({"a.rst": PAGES["a"] + "\n`x <gone.html>`__"})
    status, _, written = written_by(project)
    assert status == 1 and {"a.html", "seen.txt"} <= written and "b.html" not in written


def test_repair_mends_the_published_pages_and_its_remedy_says_how(project):
    project.write(".. autofunction:: pkg.f", "import sys; sys.path.insert(0, '.')\n"
                  "import pkg\n" + VIEWCODE)
    project.source.write({"pkg/__init__.py": "from pkg.impl import f, g",
                          "pkg/impl.py": "def f(): pass\ndef g(): pass\n",
                          "z.rst": ":orphan:\n\n.. autofunction:: pkg.impl.g"})
    project.make(target="html")
    status, shown = project.make()
    assert status == 1 and "built pages. Options go into ANCHORWATCH_OPTIONS." in shown
    assert project.make(options="--repair")[0] == 0
    assert Site(project.pages).run().returncode == 0
    assert written_by(project)[::2] == (0, set())


def test_what_the_makefile_adds_is_checked(project):
    project.write("`API <api/index.html>`__").make(target="html")
    Site(project.pages).write({"api/index.html": links("gone.html")})
    assert project.make()[0] == 1
    assert [row["uri"] for row in project.rows()] == ["gone.html"]


ONLY_IN_FULL = ".. only:: full\n\n   `a <gone.html>`__\n"


@pytest.mark.parametrize("is_read_again", [False, True])
@pytest.mark.parametrize("text, settings, option", [
    (ONLY_IN_FULL, "", "-tfull"), ("", "", "-Dhtml_css_files=gone.css"),
    (":doc:`a`", "exclude_patterns = ['a.rst']", "-Dexclude_patterns=none")],
    ids=["tag", "setting for writing", "setting for reading"])
def test_pages_that_were_made_with_other_options_are_checked_as_they_are(
        project, text, settings, option, is_read_again):
    project.write(text, settings + SITEMAP, a=":orphan:\n\nA\n=\n\n" + "`a <gone.html>`__" * bool(
        settings)).make(option, target="html")
    os.utime(project.source.path / "conf.py")
    os.utime(project.source.path / "index.rst")
    if is_read_again:
        project.make(target="text")
    for flags in ([], ["-a", "-q"]):
        status, shown, written = written_by(project, *flags)
        assert (status, written) == (1, set()) and "checking out/html as it is" in shown


def test_options_of_an_earlier_run_of_the_builder_are_kept_too(project):
    assert project.write(ONLY_IN_FULL).make("-tfull")[0] == 1
    assert written_by(project)[::2] == (1, set())


def test_an_extension_writes_nothing_among_pages_that_are_left(project):
    project.write("", """
def setup(app):
    app.connect('builder-inited',
                lambda app: open(f'{app.outdir}/tags.txt', 'w').write(str(sorted(app.tags))))
""").make("-tfull", target="html")
    assert written_by(project)[::2] == (0, set())


def test_an_edit_of_conf_py_is_built_until_another_build_has_run(project):
    assert project.write("").make()[0] == 0
    assert project.write("", "html_css_files = ['gone.css']").make()[0] == 1
    project.write("").make("-Dhtml_title=Other", target="html")
    assert written_by(project)[::2] == (0, set())


@pytest.mark.parametrize("settings", ["", EXTENSION])
def test_conf_py_has_the_published_folder_from_its_start(project, settings):
    project.write("`a <api.html>`__", settings + """
def setup(app):
    open(f'{app.outdir}/api.html', 'w').close()""")
    assert project.make()[0] == 0


def test_a_folder_of_another_name_gets_the_pages_and_the_results(project):
    project.write("`a <gone.html>`__")
    result = run_sphinx(["-b", "anchorwatch", "docs", "out/links"],
                        {**project.environment, "ANCHORWATCH_OPTIONS": "--offline"}, project.top)
    assert result.returncode == 1 and os.listdir(project.top / "out") == ["links"]
    assert {"index.html", "output.json"} <= set(files_of(project.top / "out/links"))


@pytest.mark.parametrize("how, folder", [
    (lambda project: project.make(target="dirhtml"), "dirhtml"),
    (lambda project: [project.make(target=each) for each in ("html", "dirhtml")], "dirhtml"),
    (lambda project: build(project, "-bdirhtml"), "html"),
    ({".readthedocs.yaml": "sphinx:\n  builder: dirhtml\n"}, "dirhtml"),
    ({".readthedocs.yml": "  - sphinx-build -b dirhtml docs $READTHEDOCS_OUTPUT/html"}, "dirhtml"),
    ({"docs/Makefile": "html:\n\t@echo\n\tsphinx-build -b dirhtml . _build/html\n"}, "dirhtml")])
def test_dirhtml_needs_no_setting(project, how, folder):
    project.write("`good <a/>`__ `bad <a.html>`__", a=":orphan:")
    how(project) if callable(how) else Site(project.top).write(how)
    assert f"checking out/{folder}\n" in project.make()[1]
    assert [row["uri"] for row in project.rows()] == ["a.html"]


def test_a_mere_mention_of_dirhtml_is_no_sign(project):
    Site(project.top).write({
        "docs/Makefile": "html:\n\tsphinx-build -b html\ndirhtml:\n\tsphinx-build -b dirhtml\n",
        "docs/.readthedocs.yaml": "sphinx:\n  # builder: dirhtml\n", "docs/.git": "",
        ".readthedocs.yaml": "sphinx:\n  builder: dirhtml\n"})
    assert "checking out/html\n" in project.write("").make()[1]


@pytest.mark.parametrize("between", [None, "html", "text"])
def test_a_link_to_a_deleted_document_is_an_error(project, between):
    project.write("`a <a.html>`__", a=":orphan:\n\nA\n=\n").make(target="html")
    project.source.write({"c.rst": ":orphan:\n"} if between else {})
    (project.source.path / "a.rst").unlink()
    if between:
        project.make(target=between)
    assert project.make()[0] == 1
    assert project.make(options="--severity stale-link=warning")[0] == 0


@pytest.mark.parametrize("text", [".. image:: pictures/a.svg", ":download:`pictures/a.svg`"])
def test_a_deleted_file_puts_its_page_out_of_date(project, text):
    project.write(text).source.write({"pictures/a.svg": "<svg/>"})
    project.make(target="html")
    shutil.rmtree(project.source.path / "pictures")
    assert project.make(options="--strict")[0] == 1
    assert written_by(project, options="--strict")[::2] == (1, set())


def test_old_navigation_to_a_deleted_document_is_no_error(project):
    project.write(TOCTREE, ON_EVERY_PAGE, a="A\n=\n", b="B\n=\n").make(target="html")
    (project.source.path / "a.rst").unlink()
    project.source.write({"index.rst": "Title\n=====\n\n" + TOCTREE.replace("   a\n", "")})
    project.make(target="html")
    assert project.make()[0] == 0 and b'"a.html"' in files_of(project.pages)["b.html"]


@pytest.mark.parametrize("change", [
    {"a.rst": "A\n=\n", "index.rst": "Title\n=====\n\n.. _part:\n\nPart\n----\n\n" + TOCTREE},
    {"a.rst": PAGES["a"].replace(".. _part:\n", ".. _part:\n\nNew\n---\n\n.. _other:\n")
     .replace("Part\n", "Bit\n")},
    {"a.rst": PAGES["a"].replace(".. _part:\n\n", ""),
     "index.rst": ".. _part:\n\nTitle\n=====\n\n" + TOCTREE}],
    ids=["section moves", "heading", "label moves"])
def test_the_pages_are_those_of_a_clean_build(project, change):
    project.write(TOCTREE, ON_EVERY_PAGE, **PAGES).make()
    project.source.write(change)
    assert project.make()[0] == project.make(out="clean")[0] == 0
    assert files_of(project.pages)["b.html"] == files_of(project.top / "clean/html")["b.html"]


def test_a_change_that_another_builder_has_read_is_written(project):
    project.write("", a=":orphan:\n\n.. include:: part.txt").source.write({"part.txt": "Good."})
    project.make(target="html")
    project.source.write({"part.txt": "`a <gone.html>`__"})
    project.make(target="text")
    assert project.make()[0] == 1


def test_a_new_extra_file_is_copied(project):
    project.write("`a <a.pdf>`__", "html_extra_path = ['extra']").source.write({"extra/b.pdf": ""})
    assert project.make()[0] == 1
    (project.source.path / "extra/b.pdf").rename(project.source.path / "extra/a.pdf")
    assert project.make()[0] == 0


# Sphinx loses an enumerator's short name when it reads that again.
GENERATE = r"""open(__file__[:-7] + 'api.rst', 'w').write(
    ':orphan:\n\n.. cpp:enum:: E\n\n   .. cpp:enumerator:: A\n\n' + os.getenv('API', ''))"""


@pytest.mark.parametrize("settings", [
    GENERATE, f"def setup(app): app.connect('builder-inited', lambda app: {GENERATE})"])
def test_a_source_that_each_build_generates_anew_is_no_change(project, settings):
    project.write("", "import os\n" + settings).make(target="html")
    before = times_of(project.pages)
    for _ in range(2):  # each in a new Python, since the time of its start matters
        assert "0 errors" in project.start().communicate()[0] and times_of(project.pages) == before
    assert project.make(env={"API": "`a <gone.html>`__"})[0] == 1


def test_a_failed_import_is_tried_again_and_is_no_change(project):
    project.write(".. autofunction:: lib.f", f"import sys; sys.path.append({str(project.top)!r})\n"
                  + VIEWCODE).make(target="html")
    assert written_by(project)[::2] == (0, set())
    Site(project.top).write({"lib.py": 'def f(): "`a <gone.html>`__"'})
    assert project.make()[0] == 1


def test_a_changed_download_is_copied(project):
    project.write(":download:`a.zip`").source.write({"a.zip": "old"})
    project.make(target="html")
    project.source.write({"a.zip": "new"})
    project.start().communicate()
    assert b"new" in files_of(project.pages).values()


def test_a_changed_template_is_used(project):
    project.write("", "templates_path = ['t']").source.write({"t/page.html": ""})
    project.make(target="html")
    project.source.write({"t/page.html": links("gone.html")})
    assert project.make()[0] == 1


def test_old_viewcode_pages_are_named_as_the_cause(project, server):
    def write(page):
        project.source.write({"index.rst": f"Title\n=====\n\n.. toctree::\n\n   A <{server.url}/"
                              f"{page}>\n\n.. autofunction:: shlex.quote\n"})

    server.routes["/good"] = reply()
    project.write("", VIEWCODE + ON_EVERY_PAGE)
    write("dead")
    assert "pages anew" not in project.make()[1]
    write("good")
    status, shown = project.make()
    assert status == 1 and "did not write these pages anew" in shown and "Delete _modules/" in shown
    shutil.rmtree(project.pages / "_modules")
    assert project.make()[0] == 0


def test_a_configuration_in_the_working_folder_comes_second(project):
    Site(project.top).write({"anchorwatch.conf": "severity = missing-file=warning"})
    assert project.write("`a <gone.html>`__").make()[0] == 0
    Site(project.top).write({"anchorwatch.conf": "cache = c"})
    assert "--config to trust it" in project.make()[1]
    project.source.write({"anchorwatch.conf": "cache = c"})
    status, shown = project.make()
    assert status == 1 and "reading docs/anchorwatch.conf, and not anchorwatch.conf" in shown


def test_a_previews_address_gives_way_to_the_configuration(project):
    preview = "https://p--1.example/en/1/"
    project.write("https://p.example/en/latest/#gone", f"html_baseurl = '{preview}'")
    project.source.write({"anchorwatch.conf": "site-url = https://p.example/en/latest/"})
    result = run_sphinx(["-M", "anchorwatch", "docs", "out"], {
        **project.environment, "ANCHORWATCH_OPTIONS": "--offline",
        "READTHEDOCS_VERSION_TYPE": "external", "READTHEDOCS_CANONICAL_URL": preview}, project.top)
    assert result.returncode == 1 and "missing-anchor" in result.stdout


def test_a_setting_for_requests_is_not_mentioned_offline(project):
    project.write("", "linkcheck_case_insensitive_urls = ['a']")
    assert "cannot honour" in project.make()[1]
    assert "cannot honour" not in project.make(options="--offline")[1]


def test_a_missing_page_is_written_and_all_are_when_asked(project):
    project.write(TOCTREE, **PAGES).make(target="html")
    (project.pages / "a.html").unlink()
    assert "a.html" in written_by(project)[2]
    assert {"a.html", "b.html"} <= written_by(project, "-a")[2]


def test_a_login_that_cannot_be_placed_is_named(project, server):
    server.default = reply()
    project.write(server.url, "linkcheck_auth = [('http', ('a', 'b'))]").make(target="html")
    shutil.rmtree(project.top / "out/doctrees")
    status, shown = project.make()
    assert status == 0 and "as it is" in shown and "cannot honour linkcheck_auth" in shown
    assert not server.requests[0].headers["Authorization"]
