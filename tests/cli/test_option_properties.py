"""An option changes only what the manual says that it changes.

Each test draws projects and options, and compares two runs that differ in one option. OPTION_ROUNDS
and OPTION_SEED make a longer or another run. A failure names its seed and leaves its project.
"""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from support.drawn_sites import BROKEN_STUBS, SITE, TARGETS, Project, built_link
from support.program import Site

ROUNDS, SEED = int(os.environ.get("OPTION_ROUNDS", 12)), int(os.environ.get("OPTION_SEED", 0))
KINDS = ["missing-file", "missing-anchor", "redirect-loop", "outside-tree", "bad-url",
         "fragment-lost", "removed-page", "removed-anchor", "stale-inventory",
         "missing-style-asset", "stale-link", "link-as-text", "broken-metadata", "lfs-pointer",
         "stale-page", "duplicate-id", "unresolved-xref", "needs-nojekyll"]
MAKERS = ["viewcode", "exhale", "index", "markup", "math", "stub", "theme"]
LEVELS = ["error", "warning", "off"]
GATES = {"baseline": "write-baseline", "since": "write-snapshot"}


def arguments(options):
    """A kind or a maker stands for its severity. None leaves an option out."""
    return [f"--severity={name}={value}" if name in KINDS + MAKERS else
            f"--{name}" if value is True else f"--{name}={value}"
            for name, value in options.items() if value is not None]


def edits_of(patch):
    """(file, line) -> the new line. No edit of these projects adds or removes a line."""
    edits = {}
    for line in patch.splitlines():
        if line.startswith("+++ "):
            file = line.removeprefix("+++ b/docs/")
        elif hunk := re.match(r"@@ \S+ \+(\d+)", line):
            number = int(hunk[1])
        elif line.startswith(("+", " ")):
            if line.startswith("+"):
                edits[file, number] = line[1:]
            number += 1
    return edits


def is_certain(place):
    return place.get("suggestion", {}).get("certain", False)


class Run:
    def __init__(self, site, options):
        patch = ["--report=patch:edits.patch"] * bool(options.get("source-dir"))
        print("anchorwatch html --offline", *arguments(options))
        report = site.check(*arguments(options), *patch)
        assert report.code != 2, report.stderr
        self.options, self.code, self.data = options, report.code, report.data
        self.edits = edits_of((site.top / "edits.patch").read_text()) if patch else {}
        self.findings = {(each["kind"], each["target"]): each for each in report.findings}
        self.severities = {key: each["severity"] for key, each in self.findings.items()}
        self.places = {
            (*key, one["page"], one["line"], one["href"]): {**one, "edit": self.edit(one)}
            for key, each in self.findings.items() for one in each["occurrences"]}
        self.tree = (report.summary["pages"], self.data.get("leftovers", []),
                     [(each["folder"], each["frozen"], each["pages"])
                      for each in self.data.get("versions", [])])
        self.all = {"exit status": self.code, "edits": self.edits, **self.data}
        levels = list(self.severities.values())
        assert (report.summary["errors"], report.summary["warnings"]) == (
            levels.count("error"), levels.count("warning"))
        assert self.code == bool(levels if options.get("strict") else "error" in levels)

    def edit(self, place):
        """The edit that makes this place's fix. Its line may be edited for another page's."""
        source = place.get("source", {})
        text = self.edits.get((source.get("file"), source.get("line")), "")
        return text if is_certain(place) and place["suggestion"]["href"] in text else None

    def is_frozen(self, place):
        return bool(self.options.get("frozen")) and place["page"].startswith("1.")

    def causes(self):
        findings = list(self.findings)
        return sorted(sorted(findings[index] for index in cause["findings"])
                      for cause in self.data["causes"])

    def drop_links_to_broken_stubs(self):
        """--since lists a new one as a place of the stub's fault, and other runs do not."""
        for key, place in list(self.places.items()):
            if place["href"].endswith(BROKEN_STUBS) and place.get("maker") != "stub":
                del self.places[key]
                if place["edit"]:
                    self.edits.pop((place["source"]["file"], place["source"]["line"]), None)

    def without(self, *fields):
        return {key: {name: value for name, value in place.items() if name not in fields}
                for key, place in self.places.items()}


class Case:
    """A project, and the options that its runs share."""

    def __init__(self, seed, top):
        self.random = random.Random(seed)
        self.project = Project(self.random, top)
        self.site, self.top = self.project.site, top
        names = self.project.some(KINDS, 5) + self.project.some(MAKERS, 2)
        self.options = {
            **{name: self.random.choice(LEVELS) for name in names},
            "jobs": self.random.choice([1, 2, 5]), "site-url": self.maybe(0.6, SITE),
            "source-dir": self.maybe(0.8, "docs"), "against": self.maybe(0.4, "base"),
            "frozen": self.maybe(0.5 * (len(self.project.versions) > 1), "^1"),
            "strict": self.maybe(0.2, True)}

    def maybe(self, chance, value):
        return value if self.random.random() < chance else None

    def run(self, changes=()):
        return Run(self.site, {**self.options, **dict(changes)})

    def accept(self, gate, folder):
        """Stores a folder's faults, and gives the option that makes them known."""
        options = {**self.options, "against": None, GATES[gate]: f"{folder}.{gate}"}
        assert Site(self.top / folder).run(*arguments(options)).returncode != 2
        return {gate: f"{folder}.{gate}"}

    def maybe_gate(self):
        if gate := self.maybe(0.4, self.random.choice(list(GATES))):
            self.options.update(self.accept(gate, "base"))


@pytest.fixture
def cases(tmp_path):
    def draw():
        for seed in range(SEED, SEED + ROUNDS):
            print(f"OPTION_SEED={seed} OPTION_ROUNDS=1, in {tmp_path / str(seed)}")
            yield Case(seed, tmp_path / str(seed))
            shutil.rmtree(tmp_path / str(seed))

    return draw()


def contents(folder):
    return {Path(parent, name).relative_to(folder).as_posix(): Path(parent, name).read_bytes()
            for parent, _, names in os.walk(folder) for name in names}


def assert_only_removes_places(before, after):
    assert after.places == {key: place for key, place in before.places.items()
                            if key in after.places}
    assert after.edits.items() <= before.edits.items()
    assert after.tree == before.tree


def test_the_projects_have_what_the_other_tests_compare(tmp_path):
    cases = [Case(seed, tmp_path / str(seed)) for seed in range(15)]
    everything = {"against": "base", "source-dir": "docs", **dict.fromkeys(KINDS, "warning")}
    places = [(key[0], place) for case in cases
              for key, place in Run(case.site, everything).places.items()]
    assert {kind for kind, _ in places} == set(KINDS) - {"broken-metadata"}
    assert {place.get("maker") for _, place in places} == {None, *MAKERS}
    assert {place["source"]["file"] for _, place in places if place["edit"]} >= {
        "index.rst", "part.inc"}
    assert any(place.get("leftover") for _, place in places)


def test_threads_change_nothing(cases):
    for case in cases:
        case.maybe_gate()
        assert case.run({"jobs": 1}).all == case.run({"jobs": case.random.randint(2, 8)}).all


def test_a_kind_that_is_off_loses_its_findings_and_nothing_else(cases):
    for case in cases:
        case.maybe_gate()
        for kind in ["stale-inventory", "stale-link", *case.random.sample(KINDS, 2)]:
            on, off = case.run({kind: "warning"}), case.run({kind: "off"})
            assert set(off.places) == {key for key in on.places if key[0] != kind}
            assert_only_removes_places(on, off)
            assert off.severities.items() <= on.severities.items()


def test_a_maker_that_is_off_loses_only_its_own_links(cases):
    for case in cases:
        case.maybe_gate()
        for maker in ["theme", case.random.choice(MAKERS)]:
            on, off = case.run({maker: "warning"}), case.run({maker: "off"})
            assert_only_removes_places(on, off)
            assert {on.places[key].get("maker") for key in on.places.keys() - off.places} <= {maker}
            for each in off.findings.values():
                assert {one.get("maker") for one in each["occurrences"]} != {maker}


def test_error_and_warning_differ_only_in_severity(cases):
    for case in cases:
        case.maybe_gate()
        for name in [case.random.choice(KINDS[:2]), case.random.choice(KINDS + MAKERS)]:
            error, warning = case.run({name: "error"}), case.run({name: "warning"})
            assert error.places == warning.places
            assert (error.edits, error.tree) == (warning.edits, warning.tree)
            assert error.causes() == warning.causes()
            concerned = {key[:2] for key, place in error.places.items()
                         if name in (key[0], place.get("maker"))}
            for key, level in error.severities.items() - warning.severities.items():
                assert key in concerned and level == "error"


@pytest.mark.parametrize("gate", GATES)
def test_a_gate_only_removes_places(cases, gate):
    for case in cases:
        gated = case.run(case.accept(gate, "base"))
        if gate == "since":
            gated.drop_links_to_broken_stubs()
        assert_only_removes_places(case.run(), gated)


@pytest.mark.parametrize("gate", GATES)
def test_known_places_lend_new_ones_no_severity(cases, gate):
    for case in cases:
        case.options["theme"] = case.random.choice(["warning", "off"])
        run = case.run(case.accept(gate, "base"))
        for each in run.findings.values():
            levels = {run.options.get(one.get("maker")) for one in each["occurrences"]}
            assert levels != {"off"}, each
            if all(run.is_frozen(one) or run.options.get(one.get("maker")) in ("warning", "off")
                   for one in each["occurrences"]):
                assert each["severity"] == "warning", each


@pytest.mark.parametrize("gate", GATES)
def test_a_site_passes_against_its_own_faults(cases, gate):
    for case in cases:
        run = case.run({**case.accept(gate, "html"), "against": None, "strict": True})
        assert (run.code, run.places, run.edits, run.data["summary"]["fixed"]) == (0, {}, {}, 0)


@pytest.mark.parametrize("gate", GATES)
def test_a_new_page_answers_for_what_the_report_calls_its_authors(cases, gate):
    for case in cases:
        case.options.update({"against": None, "theme": None})
        known, name = case.accept(gate, "html"), case.project.versions[0] + "new.html"
        body = "".join(built_link("new", href) for href in case.project.some(TARGETS, 4)
                       if href not in BROKEN_STUBS)
        case.site.write({name: case.project.page("new", body)})
        own = {key for key, place in case.run().places.items()
               if place["page"] == name and place.get("maker") != "theme"}
        # A link whose maker is off was not stored, and may be listed beside an author's.
        assert {key for key, place in case.run(known).places.items()
                if case.options.get(place.get("maker")) != "off"} == own


def test_writing_a_snapshot_changes_nothing_and_no_gate_changes_the_snapshot(cases):
    for case in cases:
        case.run({"write-snapshot": "plain", "jobs": 1})
        case.maybe_gate()
        assert case.run({"write-snapshot": "other"}).all == case.run().all
        assert (case.top / "other").read_bytes() == (case.top / "plain").read_bytes()


def test_a_snapshot_stands_for_its_folder(cases):
    for case in cases:
        stored = case.accept("since", "base")["since"]
        for option in ("since", "against"):
            folder, snapshot = case.run({option: "base"}), case.run({option: stored})
            assert snapshot.places == folder.places
            assert (snapshot.severities, snapshot.edits) == (folder.severities, folder.edits)


def test_an_earlier_build_adds_only_lost_addresses_and_suggestions(cases):
    for case in cases:
        alone, against = (case.run({"against": old}) for old in (None, "base"))
        assert alone.without("suggestion", "edit") == {
            key: place for key, place in against.without("suggestion", "edit").items()
            if not key[0].startswith("removed-")}
        assert alone.severities.items() <= against.severities.items()
        assert alone.tree == against.tree


def test_the_sources_add_only_lines_and_edits(cases):
    for case in cases:
        case.maybe_gate()
        alone, traced = (case.run({"source-dir": folder}) for folder in (None, "docs"))
        # A link that is in no source at hand is taken for generated.
        added = ("source", "origin", "edit")
        assert alone.without(*added) == traced.without(*added)
        assert (alone.severities, alone.tree) == (traced.severities, traced.tree)


def changed_lines(before, after):
    """(file, line) -> the new line."""
    assert before.keys() == after.keys()
    return {(name, number): new.decode() for name in before for number, (old, new) in enumerate(
        zip(before[name].split(b"\n"), after[name].split(b"\n"), strict=True), 1) if old != new}


def test_fix_makes_the_patchs_edits_and_leaves_the_report(cases):
    for case in cases:
        case.options["source-dir"] = "docs"
        case.maybe_gate()
        before, plain = contents(case.top / "docs"), case.run()
        fixed = case.run({"fix": True}).all
        # Only the remedy for a line that has been edited differs.
        for cause, plain_cause in zip(fixed["causes"], plain.all["causes"]):
            if "this run has edited the line" in cause.get("remedy", ""):
                cause["remedy"] = plain_cause["remedy"]
        assert fixed == plain.all
        assert changed_lines(before, contents(case.top / "docs")) == plain.edits


def test_repair_changes_only_generated_links_and_reports_the_repaired_tree(cases):
    for case in cases:
        case.maybe_gate()
        before = contents(case.site.path)
        all_on = dict.fromkeys(KINDS + MAKERS, "warning")
        listings = [case.run(all_on), case.run({**all_on, **dict.fromkeys(GATES)})]
        repairing, afterwards = case.run({"repair": True}), case.run()
        assert changed_lines(before, contents(case.site.path)).keys() <= {
            (place["page"], place["line"]) for run in listings for place in run.places.values()
            if ("maker" in place or run.is_frozen(place))
            and (is_certain(place) or place["page"].endswith("left.html"))}
        assert repairing.places == afterwards.places
        repairing.data["summary"]["repaired"] = 0
        assert repairing.all == afterwards.all
        again = case.run({"repair": True})
        assert again.places == afterwards.places
        assert again.all == afterwards.all
