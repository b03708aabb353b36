"""Each language's own parser judges the readers and the edits, on random sources.

It must find the links that we find. After --fix it must find the new addresses, and nothing else
may have changed. EDIT_CASES and EDIT_SEED make a longer or another run.
"""

import ast
import html
import io
import json
import os
import random
import re
import subprocess
from urllib.parse import unquote

from support.program import Site, module, tool
from support.sources import SITE, Doxygen, Markdown, Rst, indented

CASES, SEED = int(os.environ.get("EDIT_CASES", 40)), int(os.environ.get("EDIT_SEED", 0))


def judge(site, writer, write, parse):
    """`write` gives a case's files. `parse` gives a file's links, and all else in it as a text."""
    files = {f"docs/{number}/{name}": text
             for number in range(CASES) for name, text in write().items()}
    Site(site.top).write(files)
    before = {name: parse(site.top / name) for name in files}
    (site.top / "moves").write_text("".join(f"{a} {b}\n" for a, b in writer.moves.items()))
    report = site.write({"t.html": ""}).check(
        "--site-url", SITE, "--links-from=docs", "--replace=moves", "--fix", "--verbose")
    # Those in code are found too, as warnings, since they are the site's own.
    found = {(one["page"], one["href"]) for finding in report.findings
             if finding["severity"] == "error" for one in finding["occurrences"]}
    edited = total = 0
    for name, (links, rest) in before.items():
        assert {href for page, href in found if page == name} == set(links), files[name]
        new_links, new_rest = parse(site.top / name)
        after = (site.top / name).read_text()
        assert len(new_links) == len(links), after
        new_rest = unquote(new_rest)
        for old, new in zip(links, new_links):
            assert new == old or unquote(new) == unquote(writer.moves[old]), after
            new_rest = new_rest.replace(unquote(new), old)
            edited += new != old
            total += 1
        assert new_rest == unquote(rest), after
    assert total > CASES and edited >= 0.97 * total, report.stderr
    return files


def text_of(lines):
    return "\n".join(lines) + "\n"


def doctree(text):
    return module("docutils.core").publish_doctree(text, settings_overrides={
        "report_level": 2, "halt_level": 5, "warning_stream": io.StringIO(),
        "doctitle_xform": False, "docinfo_xform": False, "syntax_highlight": "none",
        "_disable_config": True})


def parse_rst(text):
    links = []

    def describe(node):
        if isinstance(node, str):
            return node.astext()
        if node.tagname == "system_message":
            return "<message>" if node["level"] > 1 else ""
        if node.tagname == "reference" and node.get("refuri", "").startswith(SITE):
            links.append(node["refuri"])
        if node.tagname in ("target", "substitution_definition"):
            return ""
        return f"<{node.tagname} {node.get('morerows')} {node.get('morecols')} {node.get('alt')}>" \
               f"{''.join(map(describe, node.children))}</>"

    return links, describe(doctree(text))


def parse_markdown(text):
    links = []

    def describe(token):
        if token.type == "fence" and token.info == "{note}":
            inner, rest = parse_markdown(token.content)
            links.extend(inner)
            return f"<note>{rest}</>"
        content = "" if token.children is not None else token.content
        if token.type.startswith("html") and "<a " in content:
            links.append(html.unescape(re.search('href="(.*?)"', content)[1]))
            content = html.unescape(content)
        links.extend(token.attrs[name] for name in ("href", "src") if name in token.attrs)
        return f"<{token.type}>{content}{''.join(map(describe, token.children or []))}"

    parser = module("markdown_it").MarkdownIt("commonmark").enable("table")
    return links, "".join(map(describe, parser.parse(text)))


def joined(parts):
    return [link for links, _ in parts for link in links], "\n".join(rest for _, rest in parts)


def test_rst(site):
    writer = Rst(random.Random(SEED))
    judge(site, writer, lambda: {"a.rst": text_of(writer.document())},
          lambda path: parse_rst(path.read_text()))


def test_myst(site):
    writer = Markdown(random.Random(SEED))
    judge(site, writer, lambda: {"a.md": text_of(writer.document())},
          lambda path: parse_markdown(path.read_text()))


def test_docstrings(site):
    writer = Rst(random.Random(SEED + 1))

    def docstring(indent):
        text = "\n".join(indented(["So."] + [""] + writer.blocks(2), "", indent))
        quotes = writer.random.choice(['"""', "'''"])
        if writer.random.randrange(2):
            return f"r{quotes}{text}\n{indent}{quotes}"
        return quotes + text.replace("\\", "\\\\") + f"\n{indent}{quotes}"

    def write():
        return {"a.py": f"{docstring('')}\nA = '''{writer.url()} a'''  # {writer.url()}\n"
                        f"class C:\n    {docstring(' ' * 4)}\n"
                        f"    def f(self, a='''{writer.url()}'''):\n        {docstring(' ' * 8)}\n"
                        f"        return '''{writer.url()}'''\n"
                        f"def g(): '''So {writer.url()} .'''\n"}

    def parse(path):
        tree, parts = ast.parse(path.read_text()), []
        for node in ast.walk(tree):
            if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
                parts.append(parse_rst(ast.get_docstring(node)))
                node.body[0].value.value = ""
        return joined(parts + [([], ast.dump(tree))])

    judge(site, writer, write, parse)


def test_gallery_scripts(site):
    writer = Rst(random.Random(SEED + 2))
    split = module("sphinx_gallery.py_source_parser").split_code_and_text_blocks

    def write():
        lines = ['r"""'] + writer.document() + ['"""']
        for start in ("# %%", "#" * 30):
            lines += ["", start] + indented(writer.blocks(2), "# ", "# ")
            lines += ["", f"get('{writer.url()}')", f"# {writer.url()}"]
        return {"plot_a.py": text_of(lines)}

    judge(site, writer, write, lambda path: joined([
        parse_rst(text) if kind == "text" else ([], text)
        for kind, text, _ in split(str(path))[1]]))


def test_notebooks(site):
    writer, nbformat = Markdown(random.Random(SEED + 3)), module("nbformat")

    def write():
        cells = [nbformat.v4.new_markdown_cell(text_of(writer.blocks(2))),
                 nbformat.v4.new_code_cell(f"get('<{writer.url()}>')")]
        text = nbformat.writes(nbformat.v4.new_notebook(cells=cells))
        return {"a.ipynb": writer.random.choice([text, json.dumps(json.loads(text))])}

    judge(site, writer, write, lambda path: joined([
        parse_markdown(cell.source) if cell.cell_type == "markdown" else ([], cell.source)
        for cell in nbformat.read(str(path), 4).cells]))


def test_catalogs(site):
    writer, pofile = Rst(random.Random(SEED + 4)), module("babel.messages.pofile")

    def messages(text):
        return [node.rawsource.replace("\n", " ").strip() for node in doctree(text).findall()
                if getattr(node, "tagname", "") in ("paragraph", "title", "term", "line")
                and SITE in node.rawsource and node.parent.tagname != "system_message"]

    def write():
        text, catalog = text_of(writer.document()), module("babel.messages").Catalog(locale="es")
        for message in messages(text):
            catalog.add(message, "Así " + message)
        saved = io.BytesIO()
        pofile.write_po(saved, catalog, width=writer.random.choice([30, 76]))
        return {"conf.py": "", "a.rst": text, "es/LC_MESSAGES/a.po": saved.getvalue().decode()}

    def translations(path):
        with open(path, "rb") as file:
            return {entry.id: entry.string for entry in pofile.read_po(file, abort_invalid=True)
                    if entry.id}

    def parse(path):
        if path.suffix == ".po":
            return joined([parse_rst(text) for text in translations(path).values()])
        return parse_rst(path.read_text())

    for name in judge(site, writer, write, parse):
        if name.endswith(".rst"):
            path = site.top / name
            assert translations(path.parent / "es/LC_MESSAGES/a.po") == {
                message: "Así " + message for message in messages(path.read_text())}


def test_doxygen_comments(site):
    writer, outputs = Doxygen(random.Random(SEED + 5)), {}

    def run_doxygen():
        subprocess.run([tool("doxygen"), "-"], cwd=site.top, check=True, capture_output=True,
                       text=True, input="INPUT=docs\nRECURSIVE=YES\nEXTRACT_ALL=YES\n"
                       "GENERATE_HTML=NO\nGENERATE_LATEX=NO\nGENERATE_XML=YES\n"
                       "XML_PROGRAMLISTING=NO\n")
        for path in (site.top / "xml").glob("*_8h.xml"):
            text = path.read_text()
            outputs[re.search('<location file="(.*?)"', text)[1]] = text

    def parse(path):
        name = str(path.relative_to(site.top))
        if name not in outputs:
            run_doxygen()
        code = subprocess.run([tool("gcc"), "-E", "-P", "-trigraphs", "-Wcomment", "-Werror", path],
                              check=True, capture_output=True, text=True).stdout
        text = html.unescape(outputs.pop(name))
        text = re.sub("<initializer>.*?</initializer>", "", text)
        return re.findall('<ulink url="(.*?)"', text), text + code

    judge(site, writer, lambda: {"a.h": text_of(writer.document())}, parse)
