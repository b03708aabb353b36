"""The remedies for links within a site. Each is followed, and the findings must go."""

import os
import shutil
import subprocess

import pytest

from support.generated import definition, tree_view
from support.program import Site, git, ids, inventory, links, module, needs_posix, stub, tool
from support.remedies import AUTODOC, build, build_clean, only_cause, told

URL = "--site-url=https://h.example/"
PNG = b"\x89PNG\r\n\x1a\n"


def is_clean(site, *arguments):
    return site.check(*arguments).findings == []


def document(title, text=""):
    return f"{title}\n{'=' * len(title)}\n\n{text}\n"


def toctree(*names):
    return ".. toctree::\n\n" + "".join(f"   {name}\n" for name in names)


def project(text, conf="", **others):
    return {"conf.py": conf, "index.rst": document("Home", text),
            **{f"{name}.rst": ":orphan:\n\n" + document(name, text)
               for name, text in others.items()}}


def test_the_line_as_shown_by_hand_or_by_fix(site):
    build(site, project("`A <A.html>`_", a=""))
    report = site.check("--source-dir=docs")
    told(report, "as shown, or run with --fix")
    report = site.check("--source-dir=docs", "--fix")
    assert told(report, "Build again") and "--fix" not in report.text
    build(site, {})
    assert is_clean(site)


def test_the_line_as_shown_where_fix_cannot_edit(site):
    build(site, project("`A <A.html>`_", a=""))
    shutil.move(site.top / "docs", site.top / "elsewhere")
    report = site.check()
    told(report, "Edit the source line as shown.")
    build(site, project(f"`A <{report.suggestions()['A.html'][0]}>`_", a=""))
    assert is_clean(site)


def test_markup_that_is_wrong(site):
    build(site, project("See [the site](https://h.example/).\n\nAll *files.\n\nAnd **these."))
    report = site.check("--source-dir=docs")
    told(report, "Correct the markup in the source"), told(report, "Correct the markup at these")
    build(site, project("See `the site <https://h.example/>`_.\n\nAll *files*.\n\nAnd **these**."))
    assert is_clean(site)


def test_anchors_that_a_page_lacks(site):
    names = ["north", "south", "west"]
    build(site, project("\n\n".join(f"`{name} <a.html#{name}>`_" for name in names), a=""))
    told(site.check(), "Give that page the anchors")
    build(site, {"a.rst": ":orphan:\n\n" + "".join(map(document, names))})
    assert is_clean(site)


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
@pytest.mark.parametrize("mended", ["", ":ref:`modindex`\n\n.. module:: pkg"])
def test_the_module_index_of_a_project_without_modules(site, builder, mended):
    build(site, project(":ref:`modindex`"), builder=builder)
    assert "if a module is documented" in told(site.check(), "or document a module")["summary"]
    build_clean(site, project(mended), builder=builder)
    assert is_clean(site)


@pytest.mark.parametrize("page", ["a.html", "d/a.html"])
@pytest.mark.parametrize("path", ["../", "_static/"])
def test_a_path_before_a_url(site, page, path):
    urls = ["https://h.example/a.html", "https://h.example/b.html"]
    report = site.write({page: links(*[path + url for url in urls])}).check()
    assert told(report, "Take away what stands before the URL") == only_cause(report)
    assert is_clean(site.write({page: links(*urls)}))


@pytest.mark.parametrize("href", ["gone.html?to=/https://h.example/", "gone.html#/https://h/"])
def test_a_url_in_a_query_or_fragment_has_no_path_before_it(site, href):
    assert "whole URL" not in site.link(href).check().text


@pytest.mark.parametrize("arguments", [[], ["--source-dir=docs"]])
@pytest.mark.parametrize("html, mended", [('<p align="center"><img src="{}"></p>', "![A]({})"),
                                          ("<img alt=A\n src='{}'>", "```{{image}} {}\n```")])
def test_an_img_in_markdown(site, arguments, html, mended):
    def write(form):
        build_clean(site, {"conf.py": "extensions = ['myst_parser']", **dict.fromkeys(files, PNG),
                           "index.md": "# T\n\n" + "\n\n".join(map(form.format, files))})

    module("myst_parser")
    files = ["img/a.png", "img/b.png"]
    write(html)
    report = site.check(*arguments)
    assert told(report, "Write it with the image directive") == only_cause(report)
    write(mended)
    assert is_clean(site) and len([*site.path.glob("_images/*")]) == 2


@pytest.mark.parametrize("text, arguments", [
    ('<img src="gone.png">', ["--source-dir=docs"]), ("![A](a.png)", []), ("![A](gone.png)", []),
    ('<a href="a.png">A</a>', []), ('<iframe src="a.zip"></iframe>', [])])
def test_other_missing_files_are_no_uncopied_img(site, text, arguments):
    module("myst_parser")
    build(site, {"conf.py": "extensions = ['myst_parser']", "index.md": text, "a.png": PNG})
    shutil.rmtree(site.path / "_images", ignore_errors=True)
    assert "does not copy" not in only_cause(site.check(*arguments))["summary"]


def test_a_folder_that_was_not_published(site):
    files = {"extra/data/a.csv": "", "extra/data/b.csv": ""}
    text = "`a <data/a.csv>`_ `b <data/b.csv>`_"
    build(site, {**project(text), **files})
    told(site.check(), "with the pages, or mend the links")
    build(site, project(text, "html_extra_path = ['extra']"))
    assert is_clean(site)


def test_the_files_of_a_style_sheet(site):
    site.write({"a.html": '<link rel="stylesheet" href="s.css">',
                "s.css": "a { background: url(x.png), url(fonts/a), url(fonts/b) }"})
    report = site.check()
    told(report, "or mend the style sheet"), told(report, "the theme lacks the folder")
    assert is_clean(site.write({"x.png": "", "fonts/a": "", "fonts/b": ""}))


def lose(site, files, pattern):
    """A later step drops some files of a good build."""
    build(site, files)
    assert is_clean(site)
    for file in site.path.glob(pattern):
        file.unlink()
    return site.check()


def is_clean_when_built_anew(site, *arguments):
    build_clean(site, {})
    return is_clean(site, *arguments)


def test_lost_downloads(site):
    files = {**project(":download:`a.zip` :download:`b.zip`"), "a.zip": "a", "b.zip": "b"}
    told(lose(site, files, "_downloads/*/*"), "drops those files")
    assert is_clean_when_built_anew(site)


@pytest.mark.parametrize("text", [toctree("p1", "p2", "p3"), ""], ids=["listed", "only in search"])
def test_lost_pages(site, text):
    report = lose(site, project(text, p1="", p2="", p3=""), "p?.html" if text else "[op]*[1v]*")
    told(report, "renames or drops pages")
    assert is_clean_when_built_anew(site)


def test_a_lost_page_that_only_an_index_lists(site):
    told(lose(site, project("", a=""), "a.html"), "If the entries stay")
    assert is_clean_when_built_anew(site)


def test_lost_listings(site):
    conf = AUTODOC + "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']"
    files = {**project(".. autofunction:: m.run", conf), "m.py": "def run(): pass"}
    told(lose(site, files, "_modules/m.html"), "viewcode wrote these links")
    assert is_clean_when_built_anew(site)


def test_lost_formulas(site):
    """Stand-ins for LaTeX and dvipng only write their output."""
    needs_posix()
    tools = Site(site.top / "tools").write({
        "latex": "#!/bin/sh\n", "dvipng": '#!/bin/sh\necho picture >"$2"\n'}).path
    for file in tools.iterdir():
        file.chmod(0o755)
    conf = (f"extensions = ['sphinx.ext.imgmath']\nimgmath_latex = '{tools}/latex'\n"
            f"imgmath_dvipng = '{tools}/dvipng'\n")
    told(lose(site, project(":math:`a` :math:`b`", conf), "_images/math/*"), "its _images folder")
    assert is_clean_when_built_anew(site)


def test_a_damaged_search_index(site):
    build(site, project(""))
    told(site.write({"searchindex.js": ""}).check(), "Put back the file as Sphinx wrote it")
    assert is_clean_when_built_anew(site)


def test_a_search_page_of_an_old_theme(site):
    template = ('{% extends "!search.html" %}{% block scripts %}{{ script() }}'
                '<script src="_static/searchtools.js"></script>MORE{% endblock %}')
    files = project("", "templates_path = ['t']")
    build(site, {**files, "t/search.html": template.replace("MORE", "")})
    told(site.check(), "Upgrade the theme")
    more = '<script src="_static/language_data.js"></script>'
    build_clean(site, {"t/search.html": template.replace("MORE", more)})
    assert is_clean(site)


def test_a_page_that_an_earlier_build_left(site):
    source = build(site, project("`Old <old.html>`_", old=""))
    (source.path / "old.rst").unlink()
    build(site, {}, "-E")
    told(site.check(), "and mend the link.")
    build_clean(site, project(""))
    assert is_clean(site)


def test_a_page_that_no_list_has(site):
    build(site, project(""))
    shutil.copy(site.path / "index.html", site.path / "copy.html")
    told(site.check("--severity=stale-page=warning"), "Build from a clean folder.")
    assert is_clean_when_built_anew(site, "--severity=stale-page=warning")


def test_the_link_of_a_graph(site):
    tool("dot")
    graph = '.. digraph:: g\n\n   a [href="{}"]'
    conf = "extensions = ['sphinx.ext.graphviz']"
    build(site, project(graph.format("nowhere.pdf"), conf))
    told(site.check(), "Mend the graph's source")
    build(site, project(graph.format("index.html"), conf))
    assert is_clean(site)


def test_the_option_that_accepts_exhales_tree(site):
    told(site.write({"a.html": tree_view("gone.html")}).check(), "Exhale writes these files anew")
    assert site.check("--severity=exhale=warning").code == 0


def with_footer(site, href):
    template = '{% extends "!layout.html" %}{% block footer %}' + links(href) + "{% endblock %}"
    build_clean(site, {**project(toctree("d/a", "e/f/b"), "templates_path = ['t']"),
                       "t/layout.html": template, "d/a.rst": document("A"),
                       "e/f/b.rst": document("B")})
    return site.check()


def test_listings_that_keep_an_old_link(site):
    def write(page):
        conf = AUTODOC + ("extensions = ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']\n"
                          "html_sidebars = {'**': ['globaltoc.html']}")
        text = toctree(f"A <https://h.example/{page}>") + "\n.. autofunction:: shlex.quote"
        build(site, project(text, conf))

    write("gone.html"), write("search.html")
    told(site.check(URL), "did not write these pages anew")
    shutil.rmtree(site.path / "_modules")
    build(site, {}, "-a")
    assert is_clean(site, URL)


def test_a_templates_link(site):
    told(with_footer(site, "{{ pathto('nowhere.pdf', 1) }}"), "Mend the template")
    assert with_footer(site, "{{ pathto('index') }}").findings == []


def test_a_templates_link_without_pathto(site):
    told(with_footer(site, "objects.inv"), "pathto(LINK, 1)")
    assert with_footer(site, "{{ pathto('objects.inv', 1) }}").findings == []


def test_what_repair_leaves(site):
    site.write({"p.html": tree_view("a.html#A-1", "a.html#gone"), "a.html": ids("a-1")})
    assert "mends 1 of them" in told(site.check(), "For the rest")["remedy"]
    assert site.check("--repair").pairs == {("missing-anchor", "a.html#gone")}


def test_the_base_of_canonical_links(site):
    build(site, project("", "html_baseurl = 'https://h.example/old/'", a=""))
    told(site.check(URL), "Set html_baseurl")
    build(site, project("", "html_baseurl = 'https://h.example/'"))
    assert is_clean(site, URL)


def test_canonical_links_that_end_in_html(site):
    def conf(ending):
        return ("html_baseurl = 'https://h.example/'\n"
                "def correct(app, name, template, context, doctree):\n"
                f"    context['pageurl'] = html_baseurl + {ending}\n"
                "def setup(app):\n    app.connect('html-page-context', correct)\n")

    build(site, project("", conf("name + '.html'"), a=""), builder="dirhtml")  # as in Sphinx 5
    told(site.check(URL), "Correct pageurl")
    build_clean(site, project("", conf("app.builder.get_target_uri(name)")), builder="dirhtml")
    assert is_clean(site, URL)


def test_the_host(site):
    told(site.write({"a.html": "", "b.html": ""}).link("a", "b").check(), "Say with --host")
    assert is_clean(site, "--host=github")


def test_a_symlink_that_leads_nowhere(site):
    needs_posix()
    (site.link("a.js").path / "a.js").symlink_to("b.js")
    told(site.check(), "Put back what the symlink leads to")
    assert is_clean(site.write({"b.js": ""}))


def test_a_compressed_file(site):
    told(site.write({"a.pdf.gz": ""}).link("a.pdf").check(), "Publish the file uncompressed")
    assert is_clean(site.link("a.pdf.gz"))


def test_redirects(site):
    site.write({"a.html": stub("b.html"), "b.html": stub("a.html"), "c.html": stub("gone.html"),
                "d.html": stub("e.html"), "e.html": ids("x")}).link("a.html", "d.html#x")
    report = site.check()
    told(report, "Send each redirect"), told(report, "have the stub pass the fragment on")
    site.write({"b.html": stub("e.html"), "c.html": stub("e.html"), "d.html": stub("e.html", True)})
    assert is_clean(site)


def test_a_stub_that_leads_to_itself(site):
    told(site.write({"a.html": stub("b/../a.html?x")}).check(), "Point one of the redirects")
    assert is_clean(site.write({"a.html": stub("b.html"), "b.html": ""}))


def test_a_page_that_cannot_be_read(site):
    needs_posix()
    os.mkfifo(site.link().path / "a.html")
    told(site.check(), "leave it out with --exclude-page")
    assert is_clean(site, "--exclude-page=^a.html")


def test_nojekyll(site):
    build(site, project(""))
    told(site.check("--severity=needs-nojekyll=warning"), ".nojekyll")
    assert is_clean(site.write({".nojekyll": ""}), "--severity=needs-nojekyll=warning")


def test_an_insecure_script(site):
    script = '<script src="{}://cdn.h.org/a.js"></script>'
    told(site.write({"a.html": script.format("http")}).check(URL), "Load it over https")
    assert is_clean(site.write({"a.html": script.format("https")}), URL)


def test_a_pointer_of_git_lfs(site):
    tool("git-lfs")
    origin = Site(site.top / "origin").write({
        **project(".. image:: a.png"), "a.png": PNG, ".gitattributes": "*.png filter=lfs\n"}).path
    git(origin, "init", "-q"), git(origin, "lfs", "install", "--local"), git(origin, "add", ".")
    git(origin, "-c", "user.name=t", "-c", "user.email=t@h.example", "commit", "-qm", "All")
    subprocess.run(["git", "clone", "-q", origin.as_uri(), "docs"], cwd=site.top, check=True,
                   env={**os.environ, "GIT_LFS_SKIP_SMUDGE": "1"})
    source = build(site, {})
    told(site.check(), "git lfs pull")
    git(source.path, "lfs", "install", "--local"), git(source.path, "lfs", "pull")
    assert is_clean_when_built_anew(site)


def test_a_frozen_version(site):
    build(site, project("`A <gone.pdf>`_"))
    shutil.move(site.path, site.top / "v1")
    shutil.move(site.top / "v1", Site(site.path).path)
    told(site.check("--frozen=^v1"), "Frozen versions are not built again")
    site.check("--frozen=^v1", "--write-baseline=known")
    assert is_clean(site, "--frozen=^v1", "--baseline=known")


def against(site, old, new):
    Site(site.top / "old").write(old)
    return site.write(new).check("--against=old")


def is_kept_by_redirects(site, *arguments):
    site.check("--against=old", "--write-redirects=html", *arguments)
    for page in site.path.glob("a.html"):
        page.write_text(page.read_text() + '<script src="_static/anchorwatch-redirects.js">')
    return is_clean(site, "--against=old")


def listed(page, name):
    return {page: definition(name), "objects.inv": inventory(f"{name} py:class 1 {page}#$ -")}


def test_a_page_that_moved(site):
    told(against(site, listed("a/p.html", "p.C"), listed("b/p.html", "p.C")),
         "--write-redirects writes one")
    assert is_kept_by_redirects(site)


def test_a_page_that_is_gone(site):
    told(against(site, {"old.html": ""}, {"b.html": ""}), "to the page that takes its place")
    assert is_clean(site.write({"old.html": stub("b.html")}), "--against=old")


def test_an_object_that_moved(site):
    told(against(site, listed("a.html", "p.C"),
                 {"a.html": "", **listed("b.html", "p.C")}), "Forward the old id")
    assert is_kept_by_redirects(site)


def test_an_object_that_was_renamed(site):
    told(against(site, {"a.html": definition("p.Old")}, {"a.html": definition("q.fresh")}),
         "If the object has a successor")
    page = "https://h.example/a.html"
    Site(site.top).write({"moves": f"{page}#p.Old {page}#q.fresh"})
    assert is_kept_by_redirects(site, "--replace=moves", URL)


@pytest.mark.parametrize("id, can_be_kept", [
    ("old-part-2", True), ("p.run", False), ("_CPPv43runv", False), ("Old-Part", False),
    ("2-parts", False), ("größe", False), ("old--part", False), ("old-", False), ("-old", False)])
def test_a_label_is_advised_only_if_it_keeps_the_id(site, id, can_be_kept):
    Site(site.top / "old").write({"index.html": ids(id)})
    build(site, project(""))
    report = site.check("--against=old")
    assert ("label" in only_cause(report)["remedy"]) == can_be_kept
    assert not can_be_kept or told(report, "Keep the old id as a label.")
    build(site, project(f".. _`{id}`:\n\nText."))
    assert is_clean(site, "--against=old") == can_be_kept


def test_no_label_is_advised_for_a_page_that_lost_both_sorts_of_id(site):
    report = against(site, {"a.html": ids("about", "p.f", "p.g")}, {"a.html": ids("p.g")})
    assert "label" not in only_cause(report)["remedy"]
