"""The sources are laid out as src/README.md says."""

import graphlib
import re

import pytest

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


NOT_CODE = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
# As clang-format lays it out: only a function has its first brace on a line of its own.
FUNCTION = re.compile(r"^(?=\w)([^;{}#]*?)(\w+)\((?:[^;{}()]|\([^;{}()]*\))*\)\n\{\n(.*?)^\}",
                      re.M | re.S)
MACRO = re.compile(r"^#define (\w+)((?:.*\\\n)*.*)", re.M)
NAME = re.compile(r"(?<![\w.])(?<!->)(?<!struct )(?<!enum )\w+")


def calls_between(files):
    """For each C file, the others whose functions it names, even through a header."""
    files = {name: NOT_CODE.sub("", text) for name, text in files.items()}
    homes, inline, own = {}, {}, {name: set() for name in files}
    for file, text in files.items():
        if file.endswith(".h"):
            inline.update((macro, set(NAME.findall(body))) for macro, body in MACRO.findall(text))
        for front, function, body in FUNCTION.findall(text):
            own[file].add(function)
            if file.endswith(".h"):
                inline[function] = set(NAME.findall(body))
            elif "static" not in front.split():
                homes[function] = file
    calls = {}
    for file in (name for name in files if name.endswith(".c")):
        names = set(NAME.findall(files[file])) - own[file]
        while more := set().union(*(inline.get(name, ()) for name in names)) - names:
            names |= more
        calls[file] = {homes[name] for name in names if name in homes} - {file}
    return calls


def circles_in(calls):
    """The groups of files of which each leads to all the others."""
    reach = {file: set(callees) for file, callees in calls.items()}
    for between in reach:
        for reached in reach.values():
            if between in reached:
                reached |= reach[between]
    return {" ".join(sorted(other for other in reach[file] if file in reach[other]))
            for file in reach if file in reach[file]}


def test_no_files_call_each_other():
    calls = calls_between({file.as_posix(): (SOURCES / file).read_text() for file in INCLUDES})
    assert "cli/run.c" in calls["cli/main.c"] and len(set().union(*calls.values())) > 100
    assert not circles_in(calls)


@pytest.mark.parametrize("statement, circles", [
    ("first();", {"a.c b.c c.c"}), ("run(first);", {"a.c b.c c.c"}), ("shared();", {"a.c b.c c.c"}),
    ("second();", {"b.c c.c"}), ('/* first() */ say("first()", x->first);', set()),
    ("hidden();", set()), ("WRAPPED();", {"a.c b.c c.c"})])
def test_a_planted_circle_is_seen(statement, circles):
    function = "{}(void (*take)(int),\n    int n)\n{{\n    {}\n}}\n".format
    assert circles_in(calls_between({
        "all.h": function("static inline void shared", "first();") + "#define WRAPPED \\\n shared",
        "a.c": function("static void hidden", "") + function("void first", "second();"),
        "b.c": function("struct thing *\nsecond", "third();"),
        "c.c": function("void third", statement)})) == circles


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
