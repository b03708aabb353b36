"""The first place of each cause shows its source line, or else the link's text."""

import re
import subprocess

import pytest

from support.program import Site, links, module, run, tool


def report_on(site, line, href="gone.html", *arguments):
    Site(site.top / "docs").write({"index.rst": f"Title\n=====\n\n{line}\n".encode()})
    site.write({"index.html": f"<main>{links(href)}</main>"})
    return site.run("--source-dir=docs", *arguments).stdout


def quote_and_marked(report):
    """The quote, and the part of it that stands above the marks."""
    quote, marks = re.search(r"^ +\d+ \| (.*)\n +\| ( *\^~*)$", report, re.M).groups()
    return quote, quote[marks.index("^"):len(marks)]


def test_the_line_is_quoted_as_a_compiler_does(site):
    assert report_on(site, "  See\t`the guide <gone.html>`_.  ").startswith("""\
docs/index.rst:4: error: no such file: gone.html [missing-file]
    4 | See `the guide <gone.html>`_.
      |                 ^~~~~~~~~
""")


@pytest.mark.parametrize("before, columns", [("é ", 2), ("日本 ", 5), ("e\u0301 ", 2), ("\x1b ", 5)])
def test_the_marks_stand_under_the_link_on_a_terminal(site, before, columns):
    report = report_on(site, f"{before}`a <gone.html>`_")
    assert f"\n      | {' ' * (columns + 4)}^~~~~~~~~\n" in report and "\x1b" not in report


@pytest.mark.parametrize("before, after", [(500, 0), (0, 500), (500, 500), (30, 30)])
def test_a_long_line_is_cut_around_the_link(site, before, after):
    quote, marked = quote_and_marked(
        report_on(site, "größe " * before + "`a <gone.html>`_" + " größe" * after))
    assert marked == "gone.html" and len(quote) < 100 and "\ufffd" not in quote
    assert (quote.startswith("..."), quote.endswith("...")) == (before > 0, after > 0)


def test_a_long_link_is_cut(site):
    href = "a" * 200 + ".html"
    assert quote_and_marked(report_on(site, f"`a <{href}>`_ b", href)) == (
        f"`a <{'a' * 100}...", "a" * 100)


def test_a_wrapped_link_is_marked_to_the_end_of_its_line(site):
    assert quote_and_marked(report_on(site, "`a <gone/\nx.html>`_", "gone/x.html")) == (
        "`a <gone/", "gone/")


@pytest.mark.parametrize("name", ["text", "markdown", "html:report.html"])
@pytest.mark.parametrize("padding", [0, 10, 25, 35, 150])
def test_no_cut_shows_a_part_of_a_password(site, name, padding):
    url, words = "https://" + "Zq" * 30 + ":" + "Zq" * 10 + "@h.example/", "x" * padding
    report = report_on(site, f"{url} {words} `a <gone.html>`_ {words} {url}", "gone.html",
                       "--report", name if ":" in name else f"{name}:-", "-o", "other")
    report = report or (site.top / "report.html").read_text()
    assert "gone.html" in report and not re.search("Zq|qZ", report)


@pytest.mark.parametrize("written", ["htps://me:ZqZq@h.example/", "htps://me:Zq\nZq@h.example/"])
def test_the_links_own_password_is_not_quoted(site, written):
    report = report_on(site, f"ftp://a:ZqZq@b/ `a <{written}>`_", written.replace("\n", ""))
    assert "index.rst:4" in report and "Zq" not in report
    assert "\n" in written or quote_and_marked(report)[1] == "htps://***@h.example/"


@pytest.mark.parametrize("text", [
    "a.py:12: error: x", "a.py:12:3: error: x", "a.py(12): x", "a.py|12| x", '"a.py" at 12: x',
    "at 12:30:00", "::error::x ##[error]x"])
def test_an_editor_finds_only_the_true_place(site, text):
    report = report_on(site, f"{text} `a <gone.html>`_", "gone.html", "--quiet")
    assert quote_and_marked(report)[1] == "gone.html"
    assert not re.search(r"^\s*::|##\[", report, re.M)
    (site.top / "report").write_text(report)
    subprocess.run([
        tool("vim"), "-Nes", "-u", "NONE", "-i", "NONE", "-c", "cgetfile report", "-c",
        "call writefile(map(filter(getqflist(), 'v:val.valid'), "
        "'bufname(v:val.bufnr) . \":\" . v:val.lnum'), 'places')", "-c", "qa!"], cwd=site.top)
    assert (site.top / "places").read_text() == "docs/index.rst:4\n"


def test_a_plain_colon_is_quoted_as_it_is(site):
    assert quote_and_marked(report_on(site, "Step 1: `a <gone.html>`_"))[0].startswith("Step 1: ")


def test_without_a_source_the_links_text_is_given(site):
    site.write({"index.html": '<main><p><a href="a.html">The <b>old</b>\nguide</a>'
                              '<a href="b.html">b.html</a><a href="c.html">https://u:Zq@h/</a>'})
    assert re.findall("text: .*", site.run().stdout) == [
        "text: The old guide", "text: https://***@h/"]
    assert "Text: `The old guide`" in site.run("-f", "markdown").stdout


def test_markdown_has_the_line_as_code(site):
    report = report_on(site, "<b> @octocat `a <gone.html>`_", "gone.html", "-f", "markdown")
    assert "Source: <code>&lt;b&gt; @octocat `a &lt;gone.html&gt;`_</code>" in module(
        "markdown_it").MarkdownIt().render(report)


def test_links_from_quotes_sources_and_code(site):
    Site(site.top / "src").write({"a.md": "See [it](https://h.example/a.html).\n",
                                  "b.sh": "echo 'https://h.example/b.html'\n"})
    report = run("html", "--offline", "--links-from=src", "--site-url=https://h.example/",
                 cwd=site.link().top).stdout
    assert {quote_and_marked(cause) for cause in report.split("\n\n")[:2]} == {
        ("See [it](https://h.example/a.html).", "https://h.example/a.html"),
        ("echo 'https://h.example/b.html'", "https://h.example/b.html")}


def test_the_line_is_the_one_that_fix_replaced(site):
    site.write({"api.html": ""})
    report = report_on(site, "`a <Api.html>`_", "Api.html", "--fix")
    assert quote_and_marked(report)[1] == "Api.html"
    assert "api.html" in (site.top / "docs/index.rst").read_text()


@pytest.mark.parametrize("count, shown", [(10000, 10000), (10001, 0)])
def test_a_huge_report_does_without_the_links_texts(site, count, shown):
    site.link(*[f"gone-{n}.png" for n in range(count)])
    assert site.run().stdout.count("    text: x\n") == shown
