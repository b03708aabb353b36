"""tests/mutation, on a small project whose weak guards are known."""

import shutil
import subprocess
import sys

import pytest

from support.program import TESTS, Site, git

PROJECT = {
    "Makefile": "anchorwatch: src/a.c\n\t$(CC) $(LDFLAGS) $< -o $@\nprobe unit-tests:\n",
    "src/a.c": """\
#define SAME(x) (x)
#define AT_LEAST_0(x) ((x) < 0 || (x) > 99 ? 0 : (x))
int main(int count, char **words)
{
    if (!(count > 1 && /* or */ words[1][0] != '-'))
        return AT_LEAST_0(9);
    while (count > 2)
        count--;
    return SAME(count == 7 ? 1 : count);
}
""",
    "tests/pytest.ini": "[pytest]\n",
    "tests/test_a.py": """\
import subprocess
def test_good():
    assert [subprocess.call(["./anchorwatch", *"ab"[:n]]) for n in (1, 2)] == [2, 2]
def test_that_always_fails():
    assert subprocess.call(["./anchorwatch", "-"]) == 0
"""}


def test_it_lists_the_changes_that_no_passing_test_catches(tmp_path):
    pytest.importorskip("clang.cindex")
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    git(Site(tmp_path).write(PROJECT).path, "init")
    result = subprocess.run([sys.executable, "-B", TESTS / "mutation", "src"], cwd=tmp_path,
                            capture_output=True, text=True)
    assert "fails with no change: test_a.py::test_that_always_fails" in result.stderr
    assert result.stdout.splitlines() == [
        "src/a.c:5:11: main: `count > 1` always true (alters 0 tests)",
        "src/a.c:5:33: main: `words[1][0] != '-'` always true (alters 0 tests)",
        "src/a.c:9:17: main: `count == 7` always false (alters 0 tests)",
        "negated: 4 of 4 caught", "always true: 2 of 4 caught", "always false: 3 of 4 caught",
        "all: 9 of 12 caught"]
