"""A reference that Sphinx left as text is a broken link."""

import zlib

import pytest

from support.program import Site, links, module, sphinx_build, stub

KIND = "unresolved-xref"
GENERATOR = '<meta name="generator" content="Docutils 0.19">'


def lost(text, role="doc"):
    return f'<span class="xref std std-{role}">{text}</span>'


def name(text):
    return f'<code class="xref py py-func"><span class="pre">{text}</span></code>'


def page(*paragraphs, after=""):
    return "<main>\n" + "".join(f"<p>{each}</p>\n" for each in paragraphs) + f"</main>\n{after}"


def levels(report):
    return {each["target"]: each["severity"] for each in report.findings}


def places(report):
    return sorted((one["source"]["file"], one["source"].get("line"), each["target"])
                  for each in report.findings for one in each["occurrences"])


def test_a_renamed_page_fails_the_gate_at_the_line_of_its_reference(site):
    source = Site(site.top / "docs").write({
        "conf.py": "", "index.rst": "Home\n====\n\nSee\n:doc:`setup`.\n",
        "setup.rst": ":orphan:\n\nSetup\n=====\n"})
    sphinx_build(source.path, site.top / "base")
    (source.path / "setup.rst").rename(source.path / "install.rst")
    sphinx_build(source.path, site.path)
    report = site.check("--since=base", "--source-dir=docs")
    assert (report.code, report.kinds, places(report)) == (1, [KIND], [("index.rst", 5, "setup")])
    report = site.check()
    assert (report.code, levels(report)) == (0, {"setup": "warning"})


def test_each_way_to_write_one_has_its_line(site):
    module("myst_parser")
    source = Site(site.top / "docs").write({
        "conf.py": "extensions = ['myst_parser']", "index.rst": """\
.. _top:

Home
====

:doc:`the "old" page <gone>` and :download:`data/x.zip`

Go up from :ref:`here <top>` at any time.

Read :func:`other` or :ref:`here <gone>` for details.

:numref:`figure` :term:`word` :class:`!word`

:term:`!plain` :ref:`!plain` :download:`!file` :func:`f`

.. toctree::

   notes
""", "notes.md": "# Notes\n\n[a page](gone.md)\n\n[](gone.md)\n\n{term}`!plain` {doc}`gone`\n"})
    sphinx_build(source.path, site.path)
    found = places(site.check())
    assert found[:5] == [
        ("index.rst", 6, "data/x.zip"), ("index.rst", 6, "the “old” page"),
        ("index.rst", 10, "here"), ("index.rst", 12, "figure"), ("index.rst", 12, "word")]
    assert [each[:2] for each in found[5:]] == [("notes.md", 3), ("notes.md", 5), ("notes.md", 7)]


@pytest.mark.parametrize("options", [[], ["--whole-pages"], ["--severity=link-as-text=off"]])
def test_only_text_in_the_document_counts(site, options):
    title = f"About {lost('title', 'ref')}"
    site.write({"my_modules/a.html": page(lost("gone")), "index.html": f"<li>{title}</li>\n" + page(
        f'<a href="">{lost("linked", "term")}</a> {lost("word", "term")}',
        f'<a href="">{title}</a>', name("f"), lost("HOME", "envvar"),
        after=f'<a href="">\n<div>{title}</div></a>')})
    assert levels(site.check(*options)) == {"gone": "warning", "word": "warning"}


@pytest.mark.parametrize("options, expected", [
    ([], {"new": "error"}),
    ([f"--severity={KIND}=warning"], {"new": "warning", "f": "warning"}),
    ([f"--severity={KIND}=error"], {"new": "error", "f": "error"}),
    ([f"--severity={KIND}=off"], {}),
])
def test_a_new_one_is_an_error_unless_the_user_says_otherwise(site, options, expected):
    Site(site.top / "base").write({"index.html": page(lost("an old\none"))})
    site.write({"index.html": page(lost("an\nold one"), lost("new"), name("f"))})
    assert levels(site.check("--since=base", *options)) == expected


@pytest.mark.parametrize("count", [1, 2])
def test_one_more_with_the_same_text_is_new(site, count):
    """The page does not say what they named, so any of them may be the new one."""
    others = {"a.html": page(*[lost("here")] * 3), "z.html": page(*[lost("here")] * 2)}
    site.write({**others, "index.html": page(lost("here") * count)}).check("--write-snapshot=base")
    site.write({"index.html": page(*[lost("here")] * count), "a.html": page(lost("here"))})
    assert site.check("--since=base").findings == []
    report = site.write({"index.html": page(*[lost("here")] * (count + 1))}).check("--since=base")
    assert (report.code, [each["page"] for each in report.occurrences]) == (
        1, ["index.html"] * (count + 1))


def test_a_snapshot_that_did_not_look_for_them_leaves_them_warnings(site):
    site.write({"index.html": page(lost("old"))})
    site.check("--write-snapshot=knows")
    site.check("--write-snapshot=off", f"--severity={KIND}=off")
    site.write({"index.html": page(lost("old"), lost("new"))})
    assert levels(site.check("--since=knows")) == {"new": "error"}
    assert levels(site.check("--since=off")) == {"old": "warning", "new": "warning"}


def test_the_files_of_an_earlier_release(site):
    records = (b"host\tstatic\nfile\tindex.html\t\tpage\n"
               b"fault\tunresolved-xref\tpage\ttwo\\x0awords\t0\n")
    Site(site.top).write({
        "snapshot": b"# anchorwatch snapshot, format 1\n%d\n" % len(records)
        + zlib.compress(records),
        "baseline": f"# anchorwatch baseline, format 1\n{KIND}\ttwo\\x0awords\tpage\tindex.html\n"})
    site.write({"index.html": page(*[lost("two\nwords")] * 2, lost("old"))})
    for option in ("--since=snapshot", "--baseline=baseline"):
        report = site.check(option)
        assert (report.code, levels(report)) == (0, {"old": "warning"})


def test_a_baseline_keeps_the_names_that_a_run_does_not_report(site):
    site.write({"index.html": page(lost("a"), lost("b"), name("f"), name("g"), links("f")),
                "gone.html": page(name("h"))})
    site.check("--write-baseline=known", f"--severity={KIND}=error")
    (site.path / "gone.html").unlink()
    site.write({"index.html": page(lost("a"), name("f"))})
    assert site.check("--baseline=known").summary["fixed"] == 4
    site.check("--write-baseline=known")
    lines = (site.top / "known").read_text().splitlines()[1:]
    assert [line.split("\t")[1] for line in lines] == ["a", "f"]


def built(*documents, **sources):
    """The files of a build with these pages. `sources` has the text of some documents."""
    names = ",".join(f'"{each}"' for each in (*documents, *sources))
    return {"searchindex.js": f"Search.setIndex({{docnames:[{names}],x:1}})",
            **{f"{each}.html": page() for each in (*documents, *sources)},
            **{f"_sources/{each}.rst.txt": text for each, text in sources.items()}}


def toctree(*lines):
    return ".. toctree::\n" + "".join(f"   {each}\n" for each in lines)


@pytest.mark.parametrize("text, lines", [
    (toctree("", "kept", "gone"), [4]),
    (toctree(":hidden:", "", "Title <../sub/gone.rst>", "/sub/gone", "deep/index"), [4, 5, 6]),
    (toctree("", "never", "stub", "left", "/gone", "https://example.org/"), [3, 4, 5, 6]),
    (toctree(":glob:", "", "self", "genindex", "k*", "{{ name }}", "kept.py", "T <kept>"), []),
    (":doc:`gone`\n\n.. only:: latex\n\n   .. toctree::\n\n      gone\n", []),
])
def test_a_toctree_entry_that_names_no_document(site, text, lines):
    Site(site.top / "base").write({**built("sub/kept", "sub/gone", "sub/deep/index", "sub/a"),
                                   "sub/stub.html": stub("kept.html"), "sub/left.html": page()})
    report = site.write(built("sub/kept", **{"sub/a": text})).check("--since=base")
    assert (report.code, sorted(line for _, line, _ in places(report))) == (bool(lines), lines)


def test_a_toctree_entry_that_named_none_before_is_known(site):
    site.write(built("a", index=toctree("", "a", "old"))).check("--write-snapshot=base")
    assert site.check("--since=base").findings == []
    site.write(built("a", index=toctree("", "old", "typo")))
    assert levels(site.check("--since=base")) == {"typo": "error"}


def test_no_document_is_gone_for_want_of_a_search_index_or_of_its_whole_version(site):
    files = built("a", index=toctree("", "a"))
    Site(site.top / "base").write({**files, **{f"v1/{k}": v for k, v in files.items()}})
    del files["searchindex.js"]
    assert site.write(files).check("--since=base").findings == []


def test_the_toctree_of_a_leftover_page_does_not_count(site):
    files = {**built("index", "a", old=toctree("", "a")), "old.html": GENERATOR + page()}
    Site(site.top / "base").write(files)
    assert site.write({**files, **built("index")}).check("--since=base").findings == []
