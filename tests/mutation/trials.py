"""A pytest plugin that runs the tests once to see what they cover, and then for each change."""

import math
import mmap
import shutil
import struct
import time
from collections import Counter, defaultdict

import pytest
from _pytest.runner import runtestprotocol

# What a condition becomes if it is false, and if it is true.
KINDS = {"negated": (1, 0), "always true": (1, 1), "always false": (0, 0)}
HEADER = struct.Struct("4i")  # of `struct board` in switch.c


class Board:
    """Tells the program which change to make, and learns which values its conditions had."""

    def __init__(self, path, count):
        path.write_bytes(bytes(HEADER.size + 2 * count))
        path.chmod(0o666)
        with path.open("r+b") as file:
            self.bytes = mmap.mmap(file.fileno(), 0)
        self.select()

    def select(self, number=-1, kind="negated", seconds=0):
        HEADER.pack_into(self.bytes, 0, number, *KINDS[kind], seconds)

    def take_seen(self):
        """The pairs of a condition's number and a value, since the last call."""
        seen = self.bytes[HEADER.size:]
        self.bytes[HEADER.size:] = bytes(len(seen))
        return {divmod(index, 2) for index, mark in enumerate(seen) if mark}


def group_of(test):
    """Tests that share a fixture, such as a Sphinx build, are run together."""
    mark = test.get_closest_marker("xdist_group")
    return mark.args[0] if mark else test.nodeid


class Trials:
    """`changes` are pairs of a condition's number and a kind. `report` is called for each, with
    None if it was caught, and otherwise with what was tried."""

    def __init__(self, board, conditions, changes, patience, report):
        self.board, self.conditions, self.changes = board, conditions, changes
        self.patience, self.report = patience, report
        self.seen_in_setup = defaultdict(set)  # by group
        self.setup_seconds = Counter()  # by group
        self.seconds = {}  # by test
        self.witnesses = defaultdict(list)  # a condition's number and value -> who saw it
        self.merit = Counter()  # how likely a group is to catch a change to a file, or a function

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_setup(self, item):
        yield
        if item not in self.seconds:
            self.seen_in_setup[group_of(item)] |= self.board.take_seen()

    def reward(self, number, group, amount):
        condition = self.conditions[number]
        self.merit[condition.file, condition.function, group] += amount
        self.merit[condition.file, group] += amount / 5

    def promise_of(self, number, group):
        file, function, *_ = self.conditions[number]
        return self.merit[file, function, group] + self.merit[file, group]

    def survey(self, tests):
        seen = {}
        for test, following in zip(tests, [*tests[1:], None]):
            setup, *rest = reports = runtestprotocol(test, log=False, nextitem=following)
            self.setup_seconds[group_of(test)] += setup.duration
            self.seconds[test] = sum(report.duration for report in rest)
            values = self.board.take_seen()
            if all(report.passed for report in reports):
                seen[test] = values
            elif any(report.failed for report in reports):
                print(f"left out, as it fails with no change: {test.nodeid}", flush=True)
        for test, values in seen.items():
            for value in values | self.seen_in_setup[group_of(test)]:
                self.witnesses[value].append(test)
        # A test that takes a rare way through a function is likely to be about that function.
        for (number, _), witnesses in self.witnesses.items():
            for group in set(map(group_of, witnesses)):
                self.reward(number, group, 1 / len(witnesses))

    def groups_altered_by(self, number, kind):
        """The groups of tests whose run the change alters, the most promising first."""
        groups = defaultdict(dict)
        for value, result in enumerate(KINDS[kind]):
            for test in self.witnesses[number, value] if value != result else ():
                groups[group_of(test)][test] = self.seconds[test]
        order = sorted(groups, key=lambda group: (
            self.setup_seconds[group] + sum(groups[group].values())) /
            self.promise_of(number, group))
        return [sorted(groups[group], key=self.seconds.get) for group in order]

    def first_failure(self, tests):
        for test, following in zip(tests, [*tests[1:], None]):
            if any(each.failed for each in runtestprotocol(test, log=False, nextitem=following)):
                test.session._setupstate.teardown_exact(None)
                return test
        return None

    def attempt(self, number, kind):
        started, count = time.monotonic(), 0
        for tests in self.groups_altered_by(number, kind):
            if time.monotonic() - started > self.patience:
                return f"gave up after {count} tests"
            group = group_of(tests[0])
            longest = self.setup_seconds[group] + self.seconds[tests[-1]]
            self.board.select(number, kind, math.ceil(0.5 + 3 * longest))
            failed = self.first_failure(tests)
            self.board.select()
            if failed and not self.first_failure([failed]):
                self.reward(number, group, 1)
                return None
            count += len(tests)
        return f"alters {count} tests"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        if session.testsfailed or not session.items:
            raise session.Failed("the tests could not be collected")
        # To format a traceback takes longer than most tests do.
        for test in session.items:
            test.repr_failure = test._repr_failure_py = lambda *_, **__: "failed"
        self.survey(session.items)
        for change in self.changes:
            for folder in session.config._tmp_path_factory.getbasetemp().iterdir():
                shutil.rmtree(folder, ignore_errors=True)
            self.report(change, self.attempt(*change))
        return True
