"""Writes src/markup/widths.inc to standard output. Run it with the newest Python at hand."""

import sys
import unicodedata


def ranges():
    """A range of wide characters also spans unassigned codes, where new emoji will stand."""
    found, previous = [], None
    for code in range(sys.maxunicode + 1):
        is_wide = unicodedata.east_asian_width(chr(code)) in "WF"
        width = 1 + is_wide - bool(unicodedata.combining(chr(code)))
        if previous == 2 and not is_wide and unicodedata.category(chr(code)) == "Cn":
            continue
        if width == previous:
            found[-1][1] = code
        else:
            found.append([code, code, width])
        previous = width
    return [f"{{{first:#07x}, {last:#07x}, {width}}}," for first, last, width in found
            if width != 1]


if __name__ == "__main__":
    print(f"/* The characters of Unicode {unicodedata.unidata_version} that do not take one column:"
          " first, last and width.\n * Written by tests/support/widths.py. */")
    rows = ranges()
    for start in range(0, len(rows), 4):
        print(*rows[start:start + 4])
