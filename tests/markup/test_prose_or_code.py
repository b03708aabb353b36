"""With no page to say which URLs became links, the sources alone must tell prose from code.

In each case LINK is a link, and must be fixed. CODE is the same URL where it is none.
"""

from support.program import Site, ids
from test_patch import NEW, OLD, SITE


def assert_only_links_are_fixed(site, name, cases):
    files = {f"docs/{number}{name}": text + "\n" for number, text in enumerate(cases)}
    Site(site.top).write({path: text.replace("LINK", OLD).replace("CODE", OLD)
                          for path, text in files.items()})
    site.write({"index.html": "", "t.html": ids("x")})
    result = site.run("--site-url", SITE, "--links-from=docs", "--fix")
    assert {path: (site.top / path).read_text().replace(NEW, "LINK").replace(OLD, "CODE")
            for path in files} == files
    return result


def test_code_in_rst(site):
    assert_only_links_are_fixed(site, ".rst", [
        "Text::\n\n  CODE\n\nLINK", "- item::\n\n\tCODE\n\n  LINK", ".. comment\n   CODE",
        "Quoted::\n\n$ curl CODE\n$ curl CODE\n\n(LINK)", "Not quoted::\n\nSee LINK",
        "- a::\n\n  > CODE\n- LINK", ".. Code-Block:: sh\n\n   CODE",
        "(a) .. code:: sh\n\n       CODE\n\n    LINK",
        "= =======\na .. code:: sh\n\n     CODE\nb c\n= =======",
        "* ``open\n* ``CODE`` LINK", "Two (``) signs ``CODE`` LINK", "``a ``b CODE`` LINK",
        "*see CODE here* **CODE** LINK", "2 * 3 LINK *a*", "f(*args) LINK", "'*' LINK '*'",
        "- a\n  - `b\n  c <LINK>`_", "``a``\\s LINK ``b``", "Title\n:::::\n\n* LINK"])


def test_code_in_markdown(site):
    assert_only_links_are_fixed(site, ".md", [
        "```a `` <CODE>``` <LINK>", "`a `` <CODE>` <LINK>", "- a `\n- b `<CODE>` <LINK>",
        "# Heading\n    <CODE>\n\n<LINK>", "Heading\n---\n    <CODE>", "***\n    <CODE>",
        "> a\n>\n>     <CODE>\n>\n> <LINK>", "-     <CODE>\n\n  <LINK>", "> a\n>     <LINK>",
        "-   a\n\n    <LINK>\n    - b\n        - <LINK>",
        "```\n    ```\n<CODE>\n```\n<LINK>", "```md\n> ```\n<CODE>\n```\n<LINK>",
        "> ```\n> <CODE>\n> ```\n> <LINK>", "1. a\n\n    ```\n    <CODE>\n    ```\n\n<LINK>",
        "<kbd>CODE</kbd> <samp>CODE</samp> <tt>CODE</tt> <LINK>"])


def test_code_in_python(site):
    assert_only_links_are_fixed(site, ".py", [
        'def f():\n    """LINK"""\n    x = 1\n    """\n    get("CODE")\n    """\n    # CODE',
        'class A:\n    x = "see CODE"\n    """LINK"""\n\n'
        '    def __init__(self):\n        self.y = 1\n        """LINK"""'])


def test_signatures_and_alternative_texts(site):
    assert_only_links_are_fixed(site, ".rst", [
        ".. py:function:: f(a='CODE')\n   g(a='CODE')\n\n   LINK",
        ".. data:: X\n   :value: 'CODE'", ".. option:: --url=CODE\n\n   LINK",
        ".. figure:: a.png\n   :width: 9\n   :alt: CODE\n      CODE\n   :target: LINK\n\n   LINK"])
    assert_only_links_are_fixed(site, ".md", [
        "```{py:function} f(a='CODE')\n<LINK>\n```",
        "```{image} a.png\n:alt: CODE\n:target: LINK\n```"])


def test_an_unknown_directive_may_hold_code(site):
    notes = assert_only_links_are_fixed(site, ".rst", [
        ".. console::\n\n   curl CODE\n\nLINK", ".. note:: LINK\n\n   .. get:: CODE\n\n   LINK",
        ".. box::\n\n   .. box::\n\n      `a <LINK>`_\n\n   CODE"]).stderr
    assert "docs/0.rst:3: " in notes and notes.count("may show it as code") == 3
    assert_only_links_are_fixed(site, ".md", [
        "````{box}\n```{note}\n[a](LINK)\n```\ncurl CODE\n````\n<LINK>"])


def test_the_page_tells_what_an_unknown_directive_holds(site):
    text = (".. autofunction:: lib.f\n\n.. console::\n\n   curl --head {}\n",
            ".. box::\n\n   Read {} first.\n")
    Site(site.top).write({"docs/a.rst": text[0].format(OLD), "docs/b.rst": text[1].format(OLD)})
    site.write({"index.html": "", "t.html": ids("x"),
                "a.html": f'<main><p>From another package: <a href="{OLD}">{OLD}</a></p></main>',
                "b.html": f'<main><p>Read <a href="{OLD}">{OLD}</a> first.</p></main>'})
    site.run("--site-url", SITE, "--source-dir=docs", "--fix")
    assert (site.top / "docs/a.rst").read_text() == text[0].format(OLD)
    assert (site.top / "docs/b.rst").read_text() == text[1].format(NEW)
