"""The widths of characters in reStructuredText's tables. Docutils is the judge."""

import re
import sys
import unicodedata

import pytest
from docutils.utils import column_width

from support.program import TOP, Site
from test_edit_files import fix
from test_edit_properties import parse_rst
from test_patch import NEW, OLD


def test_a_link_after_thai_marks_is_read_and_fixed(site):
    word = "ที่นี่"
    rule = "=" * (column_width(word) + 1 + len(OLD)) + " ="
    after = fix(site, "a.rst", f"{rule}\n{word} U a\n{rule}\n")
    assert after == f"={rule}\n{word} V a\n={rule}\n"
    found, tree = parse_rst(after.replace("V", NEW))
    assert found == [NEW] and "<table" in tree and "<message>" not in tree


def test_each_character_is_as_wide_as_for_docutils(site):
    """A table with a row of the wrong width is malformed, and its link is not found."""
    known = re.search(r"Unicode (\d+)", (TOP / "src/markup/widths.inc").read_text())[1]
    if int(unicodedata.unidata_version.split(".")[0]) > int(known):
        pytest.skip("this Python has a newer Unicode than src/markup/widths.inc")
    characters = [chr(code) for code in range(sys.maxunicode + 1)
                  if unicodedata.category(chr(code)) not in ("Cc", "Cs", "Cn")]
    rule, tables = f"+{'-' * 30}+\n", {}
    for start in range(0, len(characters), 256):
        url = f"file-{ord(characters[start]):X}"
        rows = [f"https://d.acme.org/{url}", *characters[start:start + 256]]
        tables[url] = rule + "".join(f"|{row}{' ' * (30 - column_width(row))}|\n" for row in rows)
    Site(site.top).write({"a.rst": "".join(f"{table}{rule}\n" for table in tables.values())})
    report = site.link().check("--links-from=a.rst", "--site-url=https://d.acme.org/")
    assert {finding["target"] for finding in report.findings
            if finding["severity"] == "error"} == set(tables)
