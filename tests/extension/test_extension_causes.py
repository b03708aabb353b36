"""The extension on links that no author typed: causes, makers' severities and repair."""

import pytest

from sphinx_project import Project, warned

VIEWCODE = """
import os, sys
sys.path.insert(0, os.path.abspath('.'))
extensions += ['sphinx.ext.autodoc', 'sphinx.ext.viewcode']
"""
# viewcode names one module for all of core.py, but only Circle is documented as re-exported.
PACKAGE = {
    "shapes/__init__.py": "from shapes.core import Circle\n",
    "shapes/core.py": 'class Circle:\n    "Round."\n\n\nclass Square:\n    "Even."\n\n\n'
                      'class Line:\n    "Thin."\n'}
CLASSES = "".join(f".. autoclass:: shapes.{name}\n\n"
                  for name in ("Circle", "core.Square", "core.Line"))


@pytest.fixture
def project(site):
    return Project(site)


def test_a_generators_fault_is_one_warning_and_each_author_line_another(project):
    result = project.build("`a <one.html>`__\n\n`b <one.html>`__\n\n" + CLASSES, VIEWCODE,
                           files=PACKAGE)
    first, second, cause = warned(result)
    assert "index.rst:4: " in first and "index.rst:6: " in second
    assert "made by viewcode (error)" in cause
    assert "remedy: " in result.stderr and "--repair" in result.stderr
    assert "_modules/shapes/core.html:" in result.stderr.split("remedy: ")[1]


def test_authors_lines_with_one_cause_keep_their_warnings(project):
    result = project.build("".join(f"`a <gone/{n}.html>`__\n\n" for n in range(5)))
    *lines, cause = warned(result)
    assert [f"index.rst:{4 + 2 * n}: " in line for n, line in enumerate(lines)] == [True] * 5
    assert "gone/" in cause and "5 links to 5 targets" in cause
    assert result.stderr.split(cause)[1].count("no such file") == 3


def test_repair_turns_the_build_green_and_keeps_it_so(project, site):
    assert project.build(CLASSES, VIEWCODE, files=PACKAGE).returncode != 0
    repairing = VIEWCODE + "anchorwatch_repair = True"
    changed = {**PACKAGE, "shapes/core.py": PACKAGE["shapes/core.py"] + "\n# A change.\n"}
    # Nothing is written anew, then nothing is left to repair, then viewcode writes its page again.
    for files, is_repaired in ((PACKAGE, True), (PACKAGE, False), (changed, True)):
        result = project.build(CLASSES, repairing, files=files)
        assert result.returncode == 0, result.stderr
        assert (" repaired" in result.stdout) == is_repaired
        assert site.check().findings == []


def test_a_makers_severity_by_argument_or_configuration(project):
    result = project.build(CLASSES, VIEWCODE + """
anchorwatch_arguments = ['--severity', 'viewcode=warning']
anchorwatch_warn = 'errors'""", files=PACKAGE)
    assert result.returncode == 0 and "made by viewcode\n" in result.stdout
    result = project.build(CLASSES, VIEWCODE, files={"anchorwatch.conf": "severity viewcode=off"})
    assert result.returncode == 0 and "made by" not in result.stdout


def test_a_suppressed_kind_is_no_cause_either(project):
    assert project.build(CLASSES, VIEWCODE + "suppress_warnings = ['anchorwatch.missing-anchor']",
                         files=PACKAGE).returncode == 0


def test_singlehtml(project):
    def build(text, **files):
        return project.build(".. toctree::\n\n   other\n\n:ref:`there`\n\n" + text,
                             builder="singlehtml", files=files)

    clean = build("", **{"other.rst": ".. _there:\n\nOther\n=====\n\n:doc:`index`\n"})
    assert clean.returncode == 0, clean.stderr
    line, = warned(build("`a <gone.html>`__"))
    assert "gone.html" in line
    asked = build("", **{"anchorwatch.conf": "severity singlehtml=error"})
    assert asked.returncode != 0 and "made by singlehtml" in asked.stderr
