"""Extreme pages: name -> (a function that makes one at a path, the kinds that it must give)."""

import os
import random

END = '<a href="#gone">'  # shows that the page was read to its end


def page(make_text):
    return lambda path: path.write_text(make_text())


def sparse(path):
    path.touch()
    os.truncate(path, 5 << 30)


def loops(path):
    os.symlink(path.name, path)
    os.symlink(".", path.with_name("loop"))
    path.with_name("q.html").write_text(f'<a href="{"loop/" * 20}q.html"><a href="p.html">')


def with_source(suffix, make_text):
    def make(path):
        path.write_text(END)
        path.with_name("_sources").mkdir()
        (path.parent / "_sources" / f"p{suffix}.txt").write_text(make_text())
    return make


ANCHOR = ["missing-anchor"]
EXTREMES = {
    "unclosed and stray tags": (page(lambda: "<div>" * 300000 + "</b>" * 300000 + END), ANCHOR),
    "stray tags in a paragraph with a sign of markup": (page(
        lambda: "<p>" + "<b>" * 300000 + "</i>" * 300000 + ":ref:<cite>x</cite></p>" + END),
        ANCHOR),
    "30 MB data URL": (page(lambda: f'<img src="data:,{"x" * 30_000_000}">' + END), ANCHOR),
    "30 MB link": (page(lambda: f'<a href="{"x/" * 15_000_000}">'), ["bad-url"]),
    "a million ids and links": (page(lambda: "".join(
        f'<a id="i{n}" href="#i{n}">' for n in range(1_000_000)) + END), ANCHOR),
    "200,000 attributes": (page(lambda: "<a " + " ".join(
        f'a{n}="x"' for n in range(200000)) + ' href="#gone">'), ANCHOR),
    "as many in a paragraph with a sign of markup": (page(lambda: "<p><b " + " ".join(
        f'a{n}="x"' for n in range(200000)) + ">:ref:<cite>x</cite></p>" + END), ANCHOR),
    "C++ id 20,000 deep": (page(
        lambda: f'<a href="#_CPPv4{"I" * 20000}0{"E" * 20000}1a">'), ANCHOR),
    "comment and script openers": (page(
        lambda: "<!--" + ">" * 1000000 + "--><script><!--" + "<x" * 1000000 + "</script>" + END),
        ANCHOR),
    "binary file": (lambda path: path.write_bytes(random.Random(1).randbytes(8 << 20)), []),
    "sparse 5 GB file": (sparse, ["unreadable-page"]),
    "FIFO": (os.mkfifo, ["unreadable-page"]),
    "symlink loops": (loops, ["missing-file"]),
    "reST without closers": (with_source(".rst", lambda: "a:" * 500000 + "`x`" + " ``a" * 200000
                                         + "\n\n" + "src='" * 200000), ANCHOR),
    "Markdown without closers": (with_source(".md", lambda: "[a](<" * 200000 + "[" * 200000
                                             + "`a``" * 100000), ANCHOR),
}
