"""The sources are laid out as src/README.md says."""

import graphlib
import re

from support.program import TOP

SOURCES = TOP / "src"
INCLUDE = re.compile(r'^#include "(\w+/\w+)\.h"', re.M)
INCLUDES = {file.relative_to(SOURCES): INCLUDE.findall(file.read_text())
            for file in SOURCES.glob("*/*.[ch]")}


def test_a_folder_includes_only_those_above_it():
    table = re.findall(r"^\| `(\w+)/` \|", (SOURCES / "README.md").read_text(), re.M)
    order = ["platform", *table]
    for file, headers in INCLUDES.items():
        for header in headers:
            assert order.index(header.split("/")[0]) <= order.index(file.parts[0]), (file, header)


def test_the_files_that_are_named_exist():
    named = re.compile(rf"\b(?:{'|'.join({file.parts[0] for file in INCLUDES})})/\w+\.[ch]\b(?!>)")
    for file in ("README.md", *INCLUDES):
        for name in named.findall((SOURCES / file).read_text()):
            assert (SOURCES / name).exists(), file


def test_no_modules_include_each_other():
    graph = {}
    for file, headers in INCLUDES.items():
        module = str(file.with_suffix(""))
        graph.setdefault(module, set()).update(set(headers) - {module})
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 100


STANDARD_HEADERS = """assert ctype errno inttypes limits math stdalign stdarg stdatomic stdbool
    stddef stdint stdio stdlib string time pthread getopt iconv emmintrin immintrin jansson pcre2
    sqlite3 xxhash zlib curl libxml sanitizer unicode""".split()
# Those headers have these too, but they open files, differ between systems or are missing on some.
SYSTEM_CALL = re.compile(r"\b(fopen|freopen|rename|remove|tmpfile|system|popen|realpath|mkstemp|"
                         r"setenv|memmem|qsort|printf|fprintf|puts|fputs|fwrite|signal)\(")
SYSTEM_MACRO = re.compile(r"^\s*#\s*(if|elif).*(_WIN|__MINGW|__APPLE|__linux|__GLIBC|BSD__|__unix)",
                          re.M)


def test_only_the_platform_layer_knows_the_system():
    for file in INCLUDES:
        if file.parts[0] != "platform":
            text = re.sub(r"/\*.*?\*/", "", (SOURCES / file).read_text(), flags=re.S)
            assert set(re.findall(r"^#include <(\w+)", text, re.M)) <= set(STANDARD_HEADERS), file
            assert not SYSTEM_CALL.search(text) and not SYSTEM_MACRO.search(text), file
