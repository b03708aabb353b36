"""A list of patterns means what each of them means, however it is sped up."""

import re

import pytest

TARGETS = ["abc", "abcd.html", "abd.html", "abbbc", "xabcabc", "ABCD", "def/ghi", "a|bc", "a]bc",
           "äöü", "äö", "x41y", "xAy", "ab{c}", "ac", "abc.html#frag"]


@pytest.mark.parametrize("pattern", [
    "abcd?", "abc?d", "ab+c", "ab*c", "ab{0,2}c", "abc|def", "(abc|def)/", "(?:abcd)?html",
    "x(abc)+$", "(abcd){0}ac", "(?i)abcd", "(?x) a b c", r"a\|bc", "a[]|]bc", r"a[\]]bc", "äöü?",
    r"x\x41y", "^(?!abc)", "(?<!abc)d", r"abc\.html", "abc.html", "ab{c}", r"\bghi\Z", "l#frag$"])
def test_among_many_others(site, pattern):
    others = [f"--exclude-href=abc-{n}" for n in range(50)]
    report = site.link(*TARGETS).check(*others, "--exclude-href", pattern)
    expected = {each for each in TARGETS if not re.search(pattern, each)}
    assert {one["href"] for one in report.occurrences} == expected != set(TARGETS)
