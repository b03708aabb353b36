"""A site that publishes many versions, each with the faults that such sites have."""

import json
import random

import offline

VERSIONS, PAGES, LEFTOVERS = 30, 150, 30
CODE = '<span class="n">x</span> <span class="o">=</span> <span class="mi">1</span>\n' * 60
SHEET = "".join(f".c{n} {{ margin: {n}px; font-family: 'Lato', sans-serif }}\n"
                for n in range(6000)) + "a { src: url(fonts/a.woff), url(fonts/b.woff) }"


def write_page(folder, version, n):
    """Every fifth page has an author's mistakes, and each has two of the theme's."""
    chance = random.Random(n)
    sidebar = "".join(f'<li><a class="reference" href="p{m}.html">P</a></li>\n'
                      for m in range(PAGES))
    hrefs = [f"p{chance.randrange(PAGES)}.html#s{m}" for m in range(10)]
    if n % 5 == 0:
        hrefs[:2] = [f"p{n // 5}.html#S{n % 10}", f"gone{n}.html"]
    sections = "".join(
        f'<section id="s{m}"><h2>Title<a href="#s{m}">#</a></h2><p>Text {chance.random()} '
        f'<a href="{href}">see</a></p><pre>{CODE}</pre></section>\n'
        for m, href in enumerate(hrefs))
    (folder / f"p{n}.html").write_text(
        f'<meta name="generator" content="Docutils 0.19"><title>{version}</title>'
        f'<link rel="stylesheet" href="_static/theme.css"><a href="#doc/p{n}">Skip</a>\n{sidebar}'
        f'<main>{sections}</main>\n<a href="www.policies.org/terms/">Terms</a>')
    (folder / f"_sources/p{n}.rst.txt").write_text(
        "".join(f"Title\n=====\n\nText `see <{href}>`__\n\n" for href in hrefs))


def main(program, scratch):
    for version in range(VERSIONS):
        folder = scratch / f"site/v1.{version}"
        for name in ("_static", "_sources"):
            (folder / name).mkdir(parents=True)
        (folder / "_static/theme.css").write_text(SHEET + f"/* theme {version // 10} */")
        documents = json.dumps([f"p{n}" for n in range(PAGES)])
        (folder / "searchindex.js").write_text(f'Search.setIndex({{"docnames": {documents}}})')
        for n in range(PAGES + LEFTOVERS):
            write_page(folder, version, n)
    offline.compare(program, scratch / "site", scratch)
