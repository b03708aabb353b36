"""Projects that cost the square of their size if work is repeated for each page or link.

Each function writes a project into `top`, with its pages in html/, and returns the options to check
it with.
"""

SITE = "https://d.acme.org/"
WITH_SOURCES = ["--site-url", SITE, "--source-dir=docs"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def wrong_url(number):
    """It has a certain fix, since only the letter case is wrong."""
    return f"{SITE}P{number}.html"


def reference(number):
    return f'<a class="reference external" href="{wrong_url(number)}">t{number}</a>'


def targets(count):
    return "".join(f".. _t{n}: {wrong_url(n)}\n" for n in range(count))


def pages_that_use_one_target(top, count, ending):
    write(top / "docs", {f"p{n}.rst": f"See t{n}_.\n{ending}" for n in range(count)})
    write(top / "html", {f"p{n}.html": f"<main><p>See {reference(n)}.</p></main>\n"
                         for n in range(count)})


def shared_include(top, count):
    """Each page includes one file of `count` targets, and uses one of them."""
    pages_that_use_one_target(top, count, "\n.. include:: links.inc\n")
    write(top / "docs", {"conf.py": "", "links.inc": targets(count)})
    return WITH_SOURCES


def shared_epilog(top, count):
    """The same, with the targets in rst_epilog."""
    pages_that_use_one_target(top, count, "")
    write(top / "docs", {"conf.py": f'rst_epilog = """\n{targets(count)}"""\n'})
    return WITH_SOURCES


def long_paragraph(top, count):
    """One paragraph has `count` links."""
    numbers = range(count)
    write(top / "docs", {
        "conf.py": "", "index.rst": "".join(f"`t{n} <{wrong_url(n)}>`__\n" for n in numbers)})
    write(top / "html", {
        "index.html": "<main><p>" + "\n".join(map(reference, numbers)) + "</p></main>\n",
        **{f"p{n}.html": "" for n in numbers}})
    return WITH_SOURCES


def renamed_folder(top, count):
    """The base has the pages in old/, and the change in new/. On each, the theme links to a copy of
    the page's source that is not there."""
    for tree, folder in (("base", "old"), ("html", "new")):
        write(top / tree, {
            f"{folder}/p{n}.html":
                f'<nav><a href="../_sources/{folder}/p{n}.rst.txt">Source</a></nav>\n'
                f'<main><section id="s{n}"><a href="#s{n}">#</a></section></main>\n'
            for n in range(count)})
    return ["--since=base"]
