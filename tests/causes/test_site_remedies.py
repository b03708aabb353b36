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
@pytest.mark.parametrize("mended", ["![A]({})", "```{{image}} {}\n```"])
def test_an_img_in_markdown(site, arguments, mended):
    def write(form):
        build_clean(site, {"conf.py": "extensions = ['myst_parser']", **dict.fromkeys(files, PNG),
                           "index.md": "# T\n\n" + "\n\n".join(map(form.format, files))})

    module("myst_parser")
    files = ["img/a.png", "img/b.png"]
    write('<p align="center"><img src="{}"></p>')
    report = site.check(*arguments)
    assert told(report, "Write it as ![text](file)") == only_cause(report)
    write(mended)
    assert is_clean(site) and len([*site.path.glob("_images/*")]) == 2


@pytest.mark.parametrize("name, text", [
    ("index.md", '<img src="gone.png">'), ("index.md", "![A](a.png)"),
    ("index.md", '<a href="a.zip">A</a>'), ("index.rst", "`A <a.png>`_")])
def test_other_missing_files_are_no_uncopied_img(site, name, text):
    module("myst_parser")
    build(site, {"conf.py": "extensions = ['myst_parser']", name: text, "a.png": PNG, "a.zip": ""})
    shutil.rmtree(site.path / "_images", ignore_errors=True)
    assert "does not copy" not in only_cause(site.check("--source-dir=docs"))["summary"]
