"""Draws a small project with faults of many kinds: sources in docs/, their pages in html/, and the
pages of an earlier commit in base/. Each link has a line of its own, in the source and the page."""

import json
import posixpath

from support.generated import definition, docs_link, formula, markup_error, tree_view
from support.program import Site, ids, inventory, links, stub

SITE = "https://d.acme.org/"
DOCUMENTS = ["index", "guide", "api", "sub/a", "sub/b"]
VERSIONS = [[""], [""], ["2.0/", "1.0/"], ["stable/", "v2.0/", "1.9/"]]  # the newest is first
# Paths from a build's root: good ones, those with a certain fix or a guess, and hopeless ones.
TARGETS = ["guide.html#usage", "api.html#pkg.run", "Guide.html", "guide.rst", "sub/A.html",
           "guide.html#Usage", "guide.html#my_setup", "guide.html#pkg.run", "gide.html",
           "guide.html#using-pip", "retired.html", "gone.html", "api.html#lost", "left.html",
           "left.html#Left", "Left.html", "moved.html#usage", "nowhere.html", "loop.html",
           "api.html#twice", "logo.png"]
BROKEN_STUBS = ("nowhere.html", "loop.html")
OTHER_HREFS = ["htps://other.org/", "https://other.org/", "../../../up.html", "#nothing"]
THEME_TARGETS = ["index.html", "gone.html", "Guide.html", "imprint.html", "left.html",
                 "guide.html#my_setup"]
INCLUDED_HREFS = ["Guide.html", "guide.html#Usage", "guide.html#my_setup", "A.html", "gone.html"]
LAYOUTS = {
    "plain": '<nav>\n{theme}</nav>\n<div role="main">\n<section id="{id}">\n{body}</section>\n'
             "</div>\n",
    "pydata": '<main>\n<div class="header-article">\n{theme}</div>\n<article class="bd-article">\n'
              '<section id="{id}">\n{body}</section>\n</article>\n</main>\n',
    "stray": '<nav>\n{theme}</nav>\n<div role="main">\n<section id="{id}">\n</div>\n{body}'
             "</section>\n</div>\n"}
HEAD = ('<meta name="generator" content="Docutils 0.19">\n'
        '<link rel="stylesheet" href="{up}_static/theme.css">\n')
# name -> a document's source and its HTML
ODDITIES = {
    "markup error": ("An *open star.\n\n", markup_error(1)),
    "link as text": ("Read [the news](https://other.org/news) today.\n\n",
                     "<p>Read [the news](https://other.org/news) today.</p>\n"),
    "unresolved": ("Call :func:`pkg.none`.\n\n",
                   '<p>Call <code class="xref py"><span>pkg.none</span></code>.</p>\n'),
    "formula": (":math:`x`\n\n", formula("../../_images/math/1.png")),
    "tree": ("", tree_view("#Title"))}


def up(document):
    return "../" * document.count("/")


def source_link(words, href):
    return f"See `{words} <{href}>`__ there.\n\n"


def built_link(words, href):
    return f'<p>See <a class="reference external" href="{href}">{words}</a> there.</p>\n'


def section(id, title):
    return f'<section id="{id}">\n<h2>{title}<a href="#{id}">#</a></h2>\n</section>\n'


class Project:
    def __init__(self, random, top):
        self.random = random
        self.versions = random.choice(VERSIONS)
        self.layout = random.choice(list(LAYOUTS))
        self.theme = self.some(THEME_TARGETS, 3)
        self.included = self.some(INCLUDED_HREFS, 3)
        self.contents = {name: self.draw_content(name) for name in [*DOCUMENTS, "left"]}
        self.labels = self.some(["my_setup", "only-latex"], 2)
        self.extras = self.draw_extras()
        self.site, self.top = Site(top / "html"), top
        Site(top / "docs").write({
            "conf.py": "", "part.inc": "".join(source_link("part", each) for each in self.included),
            **{f"{name}.rst": self.source(name, self.contents[name]) for name in DOCUMENTS}})
        earlier = {name: [each for each in content if random.random() < 0.6]
                   for name, content in self.contents.items()}
        for version in self.versions:
            is_newest = version == self.versions[0]
            Site(top / "html" / version).write(self.build(self.contents if is_newest else earlier))
        self.theme, theme = [each for each in self.theme if random.random() < 0.6], self.theme
        for version in self.versions:
            Site(top / "base" / version).write(self.build({**earlier, "retired": []}, is_base=True))
        self.theme = theme

    def some(self, choices, most):
        return self.random.sample(choices, self.random.randint(0, most))

    def draw_content(self, name):
        """Pairs of source and HTML."""
        hrefs = [up(name) + each for each in self.some(TARGETS, 5)] + self.some(OTHER_HREFS, 1)
        if self.random.random() < 0.3:
            hrefs.append(SITE + self.random.choice(self.versions) + self.random.choice(TARGETS))
        content = [(source_link(f"item {n}", href), built_link(f"item {n}", href))
                   for n, href in enumerate(hrefs)]
        content += [ODDITIES[each] for each in self.some(list(ODDITIES), 2)]
        if self.random.random() < 0.5:
            content.append((f".. include:: {up(name)}part.inc\n\n",
                            "".join(built_link("part", each) for each in self.included)))
        return content

    def draw_extras(self):
        extras = {
            "moved.html": stub("guide.html"), "nowhere.html": stub("Guide.html"),
            "loop.html": stub("loop.html"), "_static/theme.css": "a{background:url(gone.png)}",
            "logo.png": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
            "genindex.html": self.page("genindex", links("api.html#Pkg.run", "left.html")),
            "_modules/pkg.html": docs_link("run", "../api.html#pkg.impl.run")}
        return {name: text for name, text in extras.items() if self.random.random() < 0.7}

    def source(self, name, content):
        return f"{name}\n{'=' * len(name)}\n\n" + "".join(text for text, _ in content)

    def page(self, name, body):
        return HEAD.format(up=up(name)) + LAYOUTS[self.layout].format(
            theme=links(*(up(name) + each for each in self.theme)), id=posixpath.basename(name),
            body=body)

    def build(self, contents, is_base=False):
        """The files of one version. Its page left.html is a leftover, except in the base."""
        pip = section("using-pip", "Using pip") if is_base else section("with-pip", "With pip")
        anchors = {"guide": section("usage", "Usage") + pip + section("my-setup", "My setup"),
                   "api": definition("pkg.run", "_modules/pkg.html#run") + ids("twice", "twice")}
        listed = [name for name in contents if is_base or name != "left"]
        files = {
            "_static/theme.css": "", "_images/math/1.png": "", **self.extras,
            "searchindex.js": f"Search.setIndex({json.dumps({'docnames': listed})})",
            "objects.inv": inventory(
                "pkg.run py:function 1 api.html#$ -",
                *(f"{name} std:doc -1 {name}.html {name}" for name in listed),
                *(f"{label} std:label -1 guide.html#$ -" for label in self.labels))}
        for name, content in contents.items():
            body = "".join(html for _, html in content) + anchors.get(name, "")
            files[f"{name}.html"] = self.page(name, body)
            files[f"_sources/{name}.rst.txt"] = self.source(name, content)
        return files
