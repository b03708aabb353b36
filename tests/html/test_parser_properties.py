"""Seeded comparisons with independent implementations: html5lib, and Node's URL."""

import html.entities
import json
import os
import random
import subprocess

from support.program import module, probe, tool

ROUNDS = int(os.environ.get("PROPERTY_ROUNDS", 1500))
LINKS = {"a": ["href"], "area": ["href"], "link": ["href"], "img": ["src"], "script": ["src"],
         "iframe": ["src"], "video": ["src", "poster"], "object": ["data"], "embed": ["src"]}
VALUE_PIECES = ["a", "b.html", "#", "é", " ", ">", "<", "/", "=", "&", "&amp;", "&amp", "&copy=",
                "&colon;", "&notit;", "&#x41", "&#0;", "&#150;", "&#xD800;", "&#", "\0", "\r\n",
                "\f", "\x01", "\ufffe", "😀", "&#13;", "-->"]
NOISE = ["text", "\n", "<", "< a href=x>", "</", "</>", "<?", "<!", "<!--", "-->", "--!>", "<!-->",
         "<![CDATA[", "]]>", ">", '"', "'", '<span class="n">', "</span>", "</script>", "</SCRIPT ",
         "</style>", "</textarea>", "</title/>", "</iframe>", "</xmp>", "</p>", "</div>", "</a>",
         "</body></html>", "<svg><title>t</title><g id=s1/><style/><![CDATA[><p id=no>]]></svg>",
         "<svg><foreignObject><style><p id=no></style></foreignObject><a href='s2'/></svg>"]
ELEMENTS = [*LINKS, "a", "a", "a", "p", "div", "span", "style", "textarea", "title", "xmp",
            "noscript", "custom-element"]


def random_tag(chance):
    tag = "<" + chance.choice([str.lower, str.upper])(chance.choice(ELEMENTS))
    for _ in range(chance.randrange(4)):
        name = chance.choice(["id", "ID", "href", "href", "src", "name", "poster", "data", "class",
                              "data-id", "@click", "=x"])
        quote = chance.choice(['"', '"', "'", ""])
        value = "".join(chance.choices(VALUE_PIECES, k=chance.randrange(4)))
        tag += chance.choice([" ", " ", "\n", "/"]) + name
        if chance.random() < 0.9:
            tag += chance.choice(["=", "=", " = "]) + quote + value + quote
    return tag + chance.choice([">", ">", "/>", " >"])


def by_html5lib(text):
    ids, links = set(), set()
    for element in module("html5lib").parse("<body>" + text, namespaceHTMLElements=False).iter():
        if isinstance(element.tag, str):
            tag = element.tag.split("}")[-1]
            ids |= {element.get("id"), element.get("name") if tag == "a" else None}
            links |= {element.get(name) for name in LINKS.get(tag, [])}
    return [ids - {None, ""}, links - {None}]


def test_ids_and_links_equal_html5libs():
    chance = random.Random(1)
    pages = ["".join(random_tag(chance) if chance.random() < 0.5 else chance.choice(NOISE)
                     for _ in range(chance.randrange(25))) for _ in range(ROUNDS)]
    answers = probe([["page", page] for page in pages])
    assert sum(bool(ids and links) for ids, links in answers) > ROUNDS / 10
    for page, answer in zip(pages, answers):
        assert list(map(set, answer)) == by_html5lib(page), repr(page)


def test_every_named_reference():
    names = html.entities.html5
    (ids, _), = probe([["page", "".join(f'<p id="-&{name}">' for name in names)]])
    assert ids == ["-" + text for text in names.values()]


URL_STARTS = ["", "", "", "/", "//", "\\\\", "http:", "https:", "HTTP://", "https://", " ", "x:"]
URL_PIECES = ["a", "B", "h.example", "/", "/", "\\", ".", "..", "../", "%2e", "%2E%2e/", "?", "#",
              ":", ":80", ":443", "@", "u:p@", " ", "\t", "\n", "%", "%41", "'", '"', "<", "`", "{",
              "0x7f", "1", "256", "010", "[::1]", "[1:0:0:2::0:3]", "]", "/é", ";", "=", "&"]
BY_NODE = """
const answers = JSON.parse(require("fs").readFileSync(0)).map(([, base, href]) => {
  try { const url = new URL(href, base); return /^https?:/.test(url.protocol) ? url.href : "other" }
  catch { return null }
});
console.log(JSON.stringify(answers));
"""


def test_urls_equal_a_whatwg_implementations():
    chance = random.Random(1)
    requests = [["url", chance.choice(["https://h.example/a/b.html?q#f", "http://u@h.example:8/"]),
                 chance.choice(URL_STARTS) + "".join(chance.choices(URL_PIECES, k=n % 7))]
                for n in range(ROUNDS * 10)]
    expected = json.loads(subprocess.check_output(
        [tool("node"), "-e", BY_NODE], input=json.dumps(requests).encode()))
    for request, ours, theirs in zip(requests, probe(requests), expected):
        # As the manual says, other schemes are not validated, and names are not put in Punycode.
        if not (ours == "other" and theirs is None) and (ours or "").isascii():
            assert ours == theirs, request
