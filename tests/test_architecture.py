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


def test_no_modules_include_each_other():
    graph = {}
    for file, headers in INCLUDES.items():
        module = str(file.with_suffix(""))
        graph.setdefault(module, set()).update(set(headers) - {module})
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 100
