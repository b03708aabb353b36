"""The offline check against the cost of reading the files, and how it grows."""

import json
import os
import random
import shutil
import subprocess

import released
from measure import medians, once, peak_megabytes

LYCHEE_LIMIT = 120
FURTHER_KINDS = ["stale-link", "link-as-text", "broken-metadata", "lfs-pointer", "insecure-asset"]


def write_patterns(file, count):
    """An ordinary exclude list: mostly hosts, some paths and anchors, and a few with no literal."""
    forms = [r"^https://(www\.)?host{}\.org/", r"https?://site{}\.com/.*/private", r"^old{}/",
             r"github\.com/owner{}/[^/]+/(issues|pull)/\d+", r"/draft-{}\.html", r"#note-{}$",
             r"^http://localhost:8{}", r"example{}\.(com|net)", r"^https://doi\.org/10\.{}/"]
    lines = [forms[n % len(forms)].format(n) for n in range(count - 2)]
    file.write_text("\n".join([*lines, r"(?i)\.(exe|dmg)$", r"^(ftp|irc):"]))
    return file


def compare(program, tree, scratch):
    pages = [page for page in tree.rglob("*.html") if page.is_file()]
    (scratch / "list").write_bytes(b"".join(bytes(page) + b"\0" for page in pages))
    ours = [program, "--no-config", "--offline", tree]
    commands = {"floor": ["xargs", "-0", "-a", scratch / "list", "-P2", "-n400", "wc", "-l"],
                "anchorwatch": [*ours, "-j2"], "one job": [*ours, "-j1"],
                "links only": [*ours, "-j2", *(f"--severity={kind}=off" for kind in FURTHER_KINDS)]}
    if released.program():
        commands["earlier build"] = [released.program(), *ours[1:], "-j2"]
    for count in (100, 1000):
        commands[f"{count} patterns"] = [*ours, "-j2", "--exclude-from",
                                         write_patterns(scratch / str(count), count)]
    once(commands["floor"])  # warms the cache
    seconds = medians(commands)
    whole = os.environ.get("WHOLE_PAGES", program)
    slow = {"--whole-pages": [whole, *ours[1:], "-j2", "--whole-pages"]}
    if shutil.which("hyperlink"):
        slow["hyperlink"] = ["hyperlink", "-j2", "--check-anchors", tree]
    if shutil.which("lychee"):
        slow["lychee"] = ["timeout", str(LYCHEE_LIMIT), "lychee", "--offline", "--no-progress",
                          "--include-fragments", "--root-dir", tree, f"{tree}/**/*.html"]
    seconds.update(medians(slow, codes=(0, 1, 2, 124)))
    print(f"{len(pages):,} pages, {sum(page.stat().st_size for page in pages) / 1e6:.0f} MB")
    for name, command in {**commands, **slow}.items():
        if seconds[name] >= LYCHEE_LIMIT:
            print(f"{name:14} stopped after {LYCHEE_LIMIT} s")
            continue
        print(f"{name:14} {seconds[name]:7.3f} s {seconds[name] / seconds['floor']:7.1f} x floor "
              f"{seconds[name] / seconds['anchorwatch']:6.2f} x anchorwatch "
              f"{peak_megabytes(command):6.0f} MB", flush=True)


def write_site(tree, count):
    """Like Sphinx's pages: a sidebar that a folder shares, sections, and highlighted code."""
    code = '<span class="n">x</span> <span class="o">=</span> <span class="mi">1</span>\n' * 12
    sidebar = "".join(f'<li class="toctree-l2"><a class="reference" href="p{n}.html">P</a></li>\n'
                      for n in range(100))
    chance = random.Random(1)
    for n in range(count):
        sections = "".join(
            f'<section id="s{m}"><h2>Title<a href="#s{m}">#</a></h2><p>Text {chance.random()} '
            f'<a href="../d{chance.randrange(count // 100)}/p{chance.randrange(100)}.html#s{m}">'
            f"see</a></p><pre>{code}</pre></section>\n" for m in range(8))
        page = tree / f"d{n // 100}/p{n % 100}.html"
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(sidebar.replace(f'"p{n % 100}.html"', '"#"') + f"<main>{sections}</main>")
    return tree


def generated(program, scratch):
    compare(program, write_site(scratch / "site", 5000), scratch)


def report(commands):
    for name, seconds in medians(commands).items():
        print(f"{name:34} {seconds:7.3f} s {peak_megabytes(commands[name]):6.0f} MB", flush=True)


def scale(program, scratch):
    report({f"{count:,} pages": [program, "--offline", write_site(scratch / str(count), count)]
            for count in (5000, 50000)})
    unique = scratch / "unique"
    unique.mkdir()
    for n in range(2000):
        (unique / f"{n}.html").write_text("".join(
            f'<p id="i{n}-{m}"><a href="#i{n}-{m}">text {n} {m}</a></p>\n' for m in range(200)))
    report({"no repetition": [program, "--offline", unique],
            "no repetition, --whole-pages": [program, "--offline", "--whole-pages", unique]})


def explain(program, scratch):
    """10,000 links to 100,000 ids, first good and then each with a slip that has a suggestion."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=16)) for _ in range(100000)]
    commands = {}
    for pages in (1, 1000):
        for state, ending in (("clean", ""), ("10,000 findings", "x")):
            tree = scratch / f"{pages} {state}"
            tree.mkdir()
            for n in range(pages):
                (tree / f"{n}.html").write_text("".join(f'<p id="{w}">' for w in words[n::pages]))
            (tree / "index.html").write_text("".join(
                f'<a href="{n % pages}.html#{words[n]}{ending}">\n' for n in range(10000)))
            command = commands[f"ids on {pages} pages, {state}"] = [program, "--offline", tree]
            found = json.loads(subprocess.run([*command, "-f", "json"], capture_output=True).stdout)
            assert sum("suggestion" in each["occurrences"][0]
                       for each in found["findings"]) == 10000 * len(ending)
    report(commands)
