"""Link markup that reached the reader as text. The pages are Sphinx's own."""

import pytest

from support.program import Site, module, sphinx_build

U = "https://h.org/p"
# The faulty markup -> the right one, and whether that is certain.
RST = {
    f"[one]({U}1)": (f"`one <{U}1>`__", True),
    f"[it's \"two\" -- so]({U}2)": (f"`it's \"two\" -- so <{U}2>`__", True),
    f"[``three``]({U}3)": (f"`three <{U}3>`__", False),
    "[four](notes.md)": ("`four <notes.md>`__", False),
    f"[five] ({U}5)": (f"`five <{U}5>`__", False),
    f"(six)[{U}6]": (f"`six <{U}6>`__", False),
    "![seven](a.png)": (".. image:: a.png", False),
    "[eight][name]": (f"`eight <{U}8>`__", False),
    f"`nine <{U}9>`": (f"`nine <{U}9>`__", True),
    f"`ten <{U}10>` _": (f"`ten <{U}10>`__", True),
    f"`eleven<{U}11>`": (f"`eleven <{U}11>`__", True),
    f"see`twelve <{U}12>`_": (f"see `twelve <{U}12>`__", True),
    "{doc}`notes`": (":doc:`notes`", True),
    "ref:`label`": (":ref:`label`", False),
    ":doc: `notes`": (":doc:`notes`", False),
    "see:doc:`notes`": ("see :doc:`notes`", False),
}
MARKDOWN = {
    f"`one <{U}21>`_": (f"[one]({U}21)", True),
    f"`two words <{U}22>`__": (f"[two words]({U}22)", True),
    ":doc:`index`": ("{doc}`index`", True),
    f"[three] ({U}23)": (f"[three]({U}23)", False),
    "`four`_": None,
}
HARMLESS = f"""
A ``[code]({U})`` and ```code <{U}>`_``, :math:`[a](b.py)`, a `link <{U}>`_, a[i](x), m[i][j],
`vector<int>`, `a <b>`, the data: `x`, [1] ({U}), [RFC2616] ({U}) and [text](url).

::

   [code]({U}) `code <{U}>` :ref:`x`

.. parsed-literal::

   [code]({U})
"""


def paragraphs(slips):
    return "".join(f"Text {each} here.\n\n" for each in slips)


def found(report, page):
    return {one["href"]: (one["suggestion"]["href"], one["suggestion"]["certain"])
            if "suggestion" in one else None
            for each in report.findings if each["kind"] == "link-as-text"
            for one in each["occurrences"] if one["page"] == page}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    module("myst_parser")
    site = Site(tmp_path_factory.mktemp("slips") / "html")
    source = Site(site.top / "docs").write({
        "conf.py": "extensions = ['myst_parser']",
        "index.rst": "Top\n===\n\n" + paragraphs(RST) + f"[name]: {U}8\n" + HARMLESS +
                     "\n.. toctree::\n   :glob:\n\n   *\n",
        "notes.md": "# Markdown\n\n" + paragraphs(MARKDOWN) +
                    f"``[code]({U})`` and [a link]({U})\n\n```\n`code <{U}>`_\n```\n",
        "title.rst": f"A [title]({U})\n{'=' * 40}\n\n**In `bold <{U}>`_ text**\n\n"
                     f"A [wrapped\ntext]({U}) here.\n",
        "lesson.rst": f"Link syntax\n===========\n\nNot [this]({U}), but ```this <{U}>`_``.\n"})
    sphinx_build(source.path, site.path, "-W", "-n")
    return site


@pytest.mark.parametrize("reader", [[], ["--whole-pages"]])
def test_each_slip_has_its_right_markup(built, reader):
    report = built.check(*reader)
    assert found(report, "index.html") == RST and found(report, "notes.html") == MARKDOWN
    assert set(report.kinds) == {"link-as-text"} and report.code == 0
    assert {one["page"] for one in report.occurrences} == {"index.html", "notes.html", "title.html"}


def test_titles_emphasis_and_wrapped_lines(built):
    assert found(built.check(), "title.html") == {
        f"[title]({U})": (f"`title <{U}>`__", True), f"`bold <{U}>`_": None,
        f"[wrapped text]({U})": (f"`wrapped text <{U}>`__", True)}


def test_it_can_be_turned_off_or_excluded(built):
    assert built.check("--severity", "link-as-text=off").summary["off"] == 0
    assert not found(built.check("--exclude-page", "^notes"), "notes.html")


def test_slips_all_over_a_long_page(site):
    filler = '<p><a href="#">a</a> text</p>\n' * 70
    code = "<pre>" + f'<a href="#">a</a> [code]({U})\n' * 400 + "</pre>"
    site.write({"index.html": f"<nav>[menu]({U})</nav>{filler}<main>" + "".join(
        f'<p>[n{n}](<a href="{U}">{U}</a>)</p>' + filler * (n % 4) + code * (n % 9 == 0) + "\n"
        for n in range(40)) + "</main>"})
    lines = (site.path / "index.html").read_text().split("\n")
    report = site.check()
    assert len(report.occurrences) == len(report.findings) == 40
    assert all(one["href"].split("(")[0] in lines[one["line"] - 1] for one in report.occurrences)


def test_source_lines_and_the_patch(built):
    for one in built.check("--source-dir", "docs").occurrences:
        lines = (built.top / "docs" / one["source"]["file"]).read_text().split("\n")
        assert one["href"].split()[0] in lines[one["source"]["line"] - 1]
    patch = built.run("--source-dir", "docs", "--format", "patch").stdout.split("\n")
    assert {line for line in patch if line.startswith("+Text")} == {
        f"+Text {fix[0]} here." for fix in [*RST.values(), *MARKDOWN.values()] if fix and fix[1]}
    assert not any(line.startswith("-") and "code" in line for line in patch)
