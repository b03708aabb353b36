"""A Python pattern, once translated, matches in the program what it matches in Python."""

import html
import re
import sys

import pytest

from support.program import TOP, module

TEXTS = ["a", "A", "ab", "aB", "aab", "abab", "aa", "b", "ba", "a b", "a\u00a0b", "a-b", "a_b",
         "a.b", "a:b", "a]", "a{,2}", "a=b", "x1", "x123456", "x\u0663", "\u00e9", "\u00c9",
         "\u00e9a", "\u4e00", "\u4e01x", "\U0001f600", "(a)", "(a", "p]", "q", "a\u00e9"]
PATTERNS = [
    r"\u4e00", r"[\u4e00-\u4e01]x", r"\U0001f600", r"\N{LATIN SMALL LETTER E WITH ACUTE}", r"\141b",
    r"x\d{,5}$", r"a{,2}b", r"a\{,2}", r"(ab){2}\Z", r"\Aa+?b", r"a|b$", r"(?:a|ab)$",
    r"a b", "a=b",
    "(?x) a \\ b  # a comment (", "(?x)a [ ] b", r"(?#note)b", r"(?i)ab$", r"a(?i:b)$",
    r"(?i)a(?-i:b)$", "(?i)\u00e9", r"\w+$", r"(?a)\w+$", r"(?a:\w)\w$", r"x\d$", r"(?a)x\d$",
    r"a\sb", r"(?a)a\sb", r"a\Wb", r"a[\W_]b", r"[^\W\d]+$", r"a\Sb", r"a\D", r"a\b", r"a\B",
    r"(?a)a\b", r"[^a]", r"a[]]", r"a[-.]b", r"a[:.:]b", r"a[\^:]b", r"(a)\1", r"(?P<n>ab)(?P=n)",
    r"(\()?a(?(1)\))$", r"a(?=b)", r"a(?!b)", r".(?<=a)b", r".(?<!a)a", r"(?s)a.b", r"(?:a*)*b",
    r"a(?!)|b", re.compile("AB", re.IGNORECASE), re.compile("a  b  # c", re.VERBOSE),
    *([r"a++b", r"(?>a|ab)$"] if sys.version_info >= (3, 11) else [])]


@pytest.fixture
def translate(monkeypatch):
    module("sphinx")
    monkeypatch.syspath_prepend(TOP / "src/extension")
    return module("sphinx_anchorwatch.patterns").translate


@pytest.mark.parametrize("pattern", PATTERNS, ids=ascii)
def test_the_same_links_match(site, translate, pattern):
    site.link(*(html.escape(f"./{text}") for text in TEXTS))
    translated = translate(pattern, start="(?<=/)")
    left = {each["href"][2:]
            for each in site.check(rf"--exclude-href=^\./{translated}").occurrences}
    expected = {text for text in TEXTS if re.match(pattern, text)}
    assert set(TEXTS) - left == expected != set()
    assert " " not in translated
