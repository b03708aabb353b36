"""What Sphinx writes besides pages: diagrams, style sheets, inventories and indexes."""

from support.program import ids, inventory, links

GENERATOR = '<meta name="generator" content="Docutils 0.19">'


def test_links_in_embedded_diagrams(site):
    svg = '<?xml version="1.0"?>\n<svg><a xlink:href="../{}"><title/></a></svg>'
    site.write({"a/p.html": '<object data="../_images/g.svg"></object><img src="../_images/i.svg">',
                "_images/g.svg": svg.format("gone.html"), "_images/i.svg": svg.format("inert")})
    report = site.check()
    assert report.pairs == {("missing-file", "gone.html")}
    assert (report.occurrences[0]["page"], report.occurrences[0]["line"]) == ("_images/g.svg", 2)


def test_style_sheets_that_pages_use(site):
    site.write({"index.html": '<link rel="stylesheet" href="s/a.css?v=1">', "s/ok.png": "",
                "s/a.css": '@import "b.css"; @import "no.css"; p { background: url(ok.png) }',
                "s/b.css": "@import url(a.css); @font-face { src: url('../f.eot?#iefix') }",
                "s/unused.css": "p { background: url(unseen.png) }"})
    report = site.check()
    assert report.code == 0
    assert report.pairs == {("missing-style-asset", "s/no.css"), ("missing-style-asset", "f.eot")}


def test_each_build_has_its_own_inventory(site):
    rows = inventory("a b std:label -1 p.html#x A title", "that goes on",
                     "m.f py:function 1 p.html#$ -", "gone std:doc -1 gone.html Gone",
                     "modindex std:label -1 py-modindex.html Index")
    site.write({"1/objects.inv": rows, "1/p.html": ids("x", "m.f"), "1/gone.html": "",
                "2/objects.inv": rows, "2/p.html": ids("x")})
    assert site.check().pairs == {("stale-inventory", "2/p.html#m.f"),
                                  ("stale-inventory", "2/gone.html")}


def test_a_damaged_inventory_costs_one_message(site):
    site.write({"objects.inv": inventory("a std:doc -1 a.html A")[:-6], "b.html": ids("some-id")})
    report = site.link("#some-id", "#other").check()
    assert report.kinds == ["missing-anchor"] * 2 and report.summary["complete"]
    assert report.stderr.count("\n") == report.stderr.count("objects.inv") == 1
    assert report.suggestions()["#some-id"] == ("b.html#some-id", False)


def test_kinds_that_are_off_by_default(site):
    site.write({
        "searchindex.js": 'Search.setIndex({docnames:["index","dir"],x:1})', "_static/x": "",
        "index.html": GENERATOR + ids("a", "a", "b", "b") + links("#a") +
        '<code class="xref py"><span>m.gone&lt;</span></code><a href=""><code class="xref">ok'
        "</code></a>",
        "dir/index.html": GENERATOR, "left.html": GENERATOR, "genindex.html": GENERATOR,
        "copied.html": ""})
    assert site.check().findings == []
    expected = {("stale-page", "left.html"), ("duplicate-id", "index.html#a"),
                ("unresolved-xref", "m.gone<"), ("needs-nojekyll", "_static")}
    options = [f"--severity={kind}=error" for kind, _ in expected]
    assert site.check(*options).pairs == expected
    assert "needs-nojekyll" not in site.write({".nojekyll": ""}).check(*options).kinds
