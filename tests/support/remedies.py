"""The remedies that the program can print, read from its source, and helpers to follow them."""

import functools
import json
import re
import shutil

from support.program import TOP, Site, sphinx_build

# Its pages link to no other site, so they may be checked online.
PLAIN_THEME = "html_theme = 'basic'\nhtml_show_sphinx = False\n"
AUTODOC = "import sys, os\nsys.path.insert(0, os.path.dirname(__file__))\n"
STRING = r'"(?:[^"\\\n]|\\.)*"'


@functools.cache
def all_remedies():
    """A remedy is a sentence, or starts one. What is wrong is told without a full stop."""
    found = set()
    for file in [*(TOP / "src/causes").glob("*.c"), TOP / "src/check/kind.c"]:
        for run in re.findall(rf"/\*.*?\*/|'\\?.'|((?:{STRING}\s*)+)", file.read_text(), re.S):
            text = "".join(json.loads(each) for each in re.findall(STRING, run))
            if " " in text and (text.endswith(".") or re.match(r" ?[A-Z].*(: |--)", text)):
                found.add(text)
    return found


def remedy_with(words):
    """The one remedy that is these words, or has them."""
    found = [words] if words in all_remedies() else [
        each for each in all_remedies() if words in each]
    assert len(found) == 1, (words, found)
    return found[0]


def told(report, *all_words):
    """The one cause that has these remedies. A test that calls this then follows them."""
    patterns = [".*".join(map(re.escape, re.split(r"%(?:\.\*)?s", remedy_with(words))))
                for words in all_words]
    causes = [cause for cause in report.data["causes"]
              if all(re.search(each, cause.get("remedy", "")) for each in patterns)]
    assert len(causes) == 1, report.data["causes"]
    return causes[0]


def only_cause(report):
    assert len(report.data["causes"]) == 1, report.data["causes"]
    return report.data["causes"][0]


def build(site, files, *arguments, **options):
    """Writes the files into docs/, and builds over what is there."""
    source = Site(site.top / "docs").write(files)
    sphinx_build(source.path, site.path, "-d", site.top / "doctrees", *arguments, **options)
    return source


def build_clean(site, files, *arguments, **options):
    for folder in (site.path, site.top / "doctrees"):
        shutil.rmtree(folder, ignore_errors=True)
    return build(site, files, *arguments, **options)
