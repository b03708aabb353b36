"""How reading sources and planning their edits grows with ten times the input, in CPU time."""

import json
import resource
import shutil
import subprocess

SITE = "https://d.example/"


def urls(count):
    return [f"{SITE}old/t.html?{number:06}" for number in range(count)]


def grid_table(count):
    rule = "+" + "-" * len(urls(1)[0]) + "+-+\n"
    return {"index.rst": rule + "".join(f"|{url}|a|\n{rule}" for url in urls(count))}


def simple_table(count):
    rule = "=" * len(urls(1)[0]) + " =\n"
    return {"index.rst": rule + "".join(f"{url} a\n" for url in urls(count)) + rule}


def notebook(count):
    cells = [{"cell_type": "markdown", "source": [f"[a]({url})"]} for url in urls(count)]
    return {"index.ipynb": json.dumps({"cells": cells})}


def catalogs(count):
    files = {"index.rst": "".join(f"{url}\n\n" for url in urls(10))}
    entries = "".join(f'msgid "{url}"\nmsgstr "a {url}"\n\n' for url in urls(10))
    return {**files, **{f"l{number}/LC_MESSAGES/index.po": entries for number in range(count)}}


def after_a_link(name, piece):
    return lambda count: {name: f'"""{urls(1)[0]} """\n' + piece * count}


# name -> the files for a size, and the smaller size
SHAPES = {
    "rows of a grid table": (grid_table, 2500),
    "rows of a simple table": (simple_table, 2500),
    "links in a one-line notebook": (notebook, 800),
    "names that are defined twice": (lambda count: {"index.rst": "".join(
        f"`n{n} <{url}>`_\n\n.. _n{n}: {url}\n\n" for n, url in enumerate(urls(count)))}, 2000),
    "catalogs": (catalogs, 1200),
    "empty strings": (after_a_link("a.py", '""""""'), 20_000),
    "{{ in Markdown": (after_a_link("index.md", "{{"), 200_000),
    "unclosed reST": (after_a_link("index.rst", "*a `b ``c |d "), 20_000),
    "unclosed Markdown": (after_a_link("index.md", "[a](<b `` ![c]( "), 20_000),
}


def seconds(program, top, files, *arguments):
    """With --source-dir, the page has each link of the sources."""
    shutil.rmtree(top / "docs", ignore_errors=True)
    for name, text in {**files, "conf.py": ""}.items():
        (top / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (top / "docs" / name).write_text(text)
    source = next(iter(files.values()))
    shown = urls(len({part[:6] for part in source.split("?")[1:]}))
    (top / "html/index.html").write_text("".join(
        f'<p><a href="{url}">a</a></p>\n' for url in shown if "--source-dir=docs" in arguments))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run([program, "html", "--offline", "--site-url", SITE, "--replace=moves",
                             "-fpatch", *arguments], cwd=top, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert "a/longer/way" in result.stdout and "not edited" not in result.stderr, result.stderr
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(program, scratch):
    (scratch / "html/a/longer/way").mkdir(parents=True)
    (scratch / "html/a/longer/way/t.html").write_text("")
    (scratch / "moves").write_text(f"{SITE}old/ {SITE}a/longer/way/\n")
    for name, (write, size) in SHAPES.items():
        for option in ("--links-from=docs", "--source-dir=docs"):
            small, large = (seconds(program, scratch, write(count), option)
                            for count in (size, 10 * size))
            print(f"{10 * size:9,} {name:30} {option:18} {small:6.3f} s {large:6.3f} s "
                  f"{large / small:5.1f} times", flush=True)
