"""A drawn Sphinx project is broken in its sources, and --since must fail just when a link is lost.

The project's own model says which links a change leaves without a target. GATE_ROUNDS and GATE_SEED
make a longer or another run.
"""

import copy
import os
import random
from collections import Counter

import pytest

from support.program import Site, sphinx_build

ROUNDS, SEED = int(os.environ.get("GATE_ROUNDS", 2)), int(os.environ.get("GATE_SEED", 0))
CONF = "extensions = ['sphinx.ext.autosectionlabel']\n"
# The ways to link to each type of target. All but "implicit" work from any document.
FORMS = {
    "label": [":ref:`{}`", ":ref:`this part <{}>`"],
    "document": [":doc:`/{}`", ":doc:`this part </{}>`", "toctree", "hidden"],
    "heading": [":ref:`{}`", ":ref:`that section <{}>`", "implicit"],
    "image": ["image", ":download:`/{}.png`"],
}


class Project:
    """Documents have numbers, which stay. A target is a type and a document's number."""

    def __init__(self, draw):
        self.numbers = range(4)
        # What each target is called now, or None if it is gone.
        self.names = {(kind, n): f"{kind}{n}" for kind in FORMS for n in self.numbers}
        # Each link is its document, its form, its target, and the name that it gives for that.
        self.links = []
        for target, name in self.names.items():
            for _ in range(draw.randrange(3)):
                form = draw.choice(FORMS[target[0]])
                # A toctree leads only onwards, so that there is no circle.
                holders = ([target[1]] if form == "implicit" else self.numbers
                           if form not in ("toctree", "hidden") else range(target[1]))
                if holders:
                    self.links.append((draw.choice(holders), form, target, name))
        for kind in FORMS:  # faults that the base has too
            form = draw.choice(FORMS[kind][:2])
            self.links.append((draw.choice(self.numbers), form, None, f"no{kind}"))

    def changed(self, target, mends):
        """Removes a label or an image, or renames a document or a heading."""
        new = copy.deepcopy(self)
        name = new.names[target] = {"document": "moved", "heading": "reworded"}.get(target[0])
        # An author who mends a link gives it the new name, or else takes it out.
        new.links = [(*link[:3], name) if link[2] == target and mends(link) else link
                     for link in self.links]
        new.links = [link for link in new.links if link[3]]
        return new

    def lost(self):
        return [link for link in self.links if link[2] and self.names[link[2]] != link[3]]

    def text_of(self, n):
        label, heading = self.names["label", n], self.names["heading", n]
        blocks = [f"Page {n}\n======", f".. _{label}:" if label else "", f"Part {n}\n------",
                  f"{heading}\n--------"]
        for holder, form, _, name in self.links:
            markup = {"toctree": ".. toctree::\n\n   /{}", "image": ".. image:: /{}.png",
                      "hidden": ".. toctree::\n   :hidden:\n\n   /{}", "implicit": "`{}`_"}
            blocks += [markup.get(form, form).format(name)] * (holder == n)
        return "\n\n".join(blocks) + "\n"

    def build(self, folder):
        Site(folder / "docs").write({
            "conf.py": CONF, "index.rst": "Home\n====\n",
            **{f"{self.names['document', n]}.rst": self.text_of(n) for n in self.numbers},
            **{f"{name}.png": name for (kind, _), name in self.names.items()
               if kind == "image" and name}})
        sphinx_build(folder / "docs", folder / "html")
        return Site(folder / "html")


@pytest.mark.parametrize("seed", range(SEED, SEED + ROUNDS))
def test_the_gate_fails_just_when_a_reader_loses_a_link(tmp_path, seed):
    draw = random.Random(seed)
    base = Project(draw)
    base.build(tmp_path / "base").check(f"--write-snapshot={tmp_path / 'snapshot'}")
    uses = Counter(link[2] for link in base.links)
    for kind in FORMS:
        targets = [(kind, n) for n in base.numbers]
        linked = draw.choice([each for each in targets if uses[each]] or targets)
        forgotten = draw.choice([link for link in base.links if link[2] == linked] or [None])
        for name, project in (("careless", base.changed(linked, lambda link: link != forgotten)),
                              ("careful", base.changed(draw.choice(targets), lambda link: True))):
            site = project.build(tmp_path / f"{kind}-{name}")
            report = site.check(f"--since={tmp_path / 'snapshot'}", "--source-dir=docs")
            assert report.code == bool(project.lost()), (kind, project.lost(), report.text)
            assert {one["source"]["file"] for one in report.occurrences} == {
                f"{project.names['document', link[0]]}.rst" for link in project.lost()}
