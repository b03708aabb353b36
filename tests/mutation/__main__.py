"""Changes one condition of the C at a time, and lists the changes that no test catches."""

import argparse
import fcntl
import math
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest

import conditions
from trials import KINDS, Board, Trials

HERE = Path(__file__).resolve().parent


def parse_arguments():
    parser = argparse.ArgumentParser(prog="tests/mutation", description=__doc__)
    parser.add_argument("paths", nargs="+", help="C files or folders, from the top of the checkout")
    parser.add_argument("--draw", type=int, metavar="N", help="try N random changes, and not all")
    parser.add_argument("--seed", type=int, default=0, help="which ones to draw")
    parser.add_argument("--tests", nargs="+", default=["tests"], help="the test files to run")
    parser.add_argument("--again", type=Path, metavar="REPORT",
                        help="try only the survivors of an earlier report")
    parser.add_argument("--patience", type=float, default=math.inf, metavar="SECONDS",
                        help="count a change as a survivor after this time")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the build here for reuse")
    parser.add_argument("--confined", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def run_confined(work):
    """A program without one of its guards may write anywhere, or fetch anything. So the tool runs
    again with only loopback, and can write only to the work folder and to a /tmp of its own."""
    work.mkdir(parents=True, exist_ok=True)
    fcntl.flock(os.open(work, os.O_RDONLY), fcntl.LOCK_EX)  # waits for another run in that folder
    return subprocess.run(
        ["bwrap", "--die-with-parent", "--unshare-net", "--unshare-pid", "--ro-bind", "/", "/",
         "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--setenv", "TMPDIR", "/tmp",
         "--ro-bind", HERE, HERE, "--ro-bind", Path.cwd(), Path.cwd(), "--bind", work, work,
         sys.executable, "-B", HERE, *sys.argv[1:], "--work", work, "--confined"]).returncode


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    return result.stdout


def find_conditions(files, paths):
    flags = ["-std=c11", "-D_GNU_SOURCE", '-DPACKAGE_VERSION="0"', '-DLIBCURL_FOLDER=""',
             '-DLIBCURL_NAME=""', "-Isrc",
             *output_of("pkg-config", "--cflags", "libxml-2.0", "libcurl").split()]
    return [condition for file in files
            if file.endswith((".c", ".h")) and any(map(Path(file).is_relative_to, paths))
            for condition in conditions.find(Path.cwd(), file, flags)]


def copy_tree(files, found, copy):
    """Writes only what differs, so that make has little to do in a folder that was kept."""
    for old in copy.glob("*/**/*"):
        if old.suffix in (".c", ".h", ".py") and not old.relative_to(copy).exists():
            old.unlink()
    for file in files:
        contents = Path(file).read_bytes()
        if numbered := [(number, each) for number, each in enumerate(found) if each.file == file]:
            contents = conditions.wrap(contents, numbered)
        if not (copy / file).exists() or (copy / file).read_bytes() != contents:
            (copy / file).parent.mkdir(parents=True, exist_ok=True)
            (copy / file).write_bytes(contents)
            (copy / file).chmod(Path(file).stat().st_mode)


def build(copy, board):
    switch = copy / "switch.o"
    output_of("cc", "-O2", f'-DBOARD="{board}"', "-c", HERE / "switch.c", "-o", switch)
    if not (copy / "Makefile").exists():
        output_of("autoreconf", "-i", cwd=copy)
        output_of("./configure", "CFLAGS=-O0", cwd=copy)
    output_of("make", "anchorwatch", "probe", "unit-tests", f"LDFLAGS={switch}", cwd=copy)


def describe(condition, kind):
    """Has no line number, so that --again knows a change when lines have moved."""
    return f"{condition.function}: `{condition.text}` {kind}"


def choose_changes(found, arguments, earlier):
    changes = [(number, kind) for number, condition in enumerate(found) for kind in KINDS
               if earlier is None or describe(condition, kind) in earlier]
    if arguments.draw is None:
        return changes
    return sorted(random.Random(arguments.seed).sample(changes, min(arguments.draw, len(changes))))


def run_trials(arguments, earlier):
    listed = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    files = sorted(file for file in listed.split("\0") if Path(file).is_file())
    found = find_conditions(files, arguments.paths)
    changes = choose_changes(found, arguments, earlier)
    if not changes:
        sys.exit("there is no condition to change")
    copy, board = arguments.work / "tree", arguments.work / "board"
    copy_tree(files, found, copy)
    build(copy, board)
    tried, caught = Counter(), Counter()
    # The standard output is for the report alone, and what pytest says goes to standard error.
    out = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    def report(change, survival):
        condition, kind = found[change[0]], change[1]
        tried[kind] += 1
        caught[kind] += not survival
        if survival:
            print(f"{condition.file}:{condition.line}:{condition.column}: "
                  f"{describe(condition, kind)} ({survival})", file=out)

    os.chdir(copy)
    os.environ["BUILD_DIR"] = str(copy)
    trials = Trials(Board(board, len(found)), found, changes, arguments.patience, report)
    if status := pytest.main(["-c", "tests/pytest.ini", "-qq", *arguments.tests], [trials]):
        return status
    for kind in KINDS:
        print(f"{kind}: {caught[kind]} of {tried[kind]} caught", file=out)
    print(f"all: {caught.total()} of {tried.total()} caught", file=out)
    return 0


def main():
    arguments = parse_arguments()
    if arguments.confined:
        return run_trials(arguments, arguments.again and sys.stdin.read())
    if arguments.again:
        os.dup2(os.open(arguments.again, os.O_RDONLY), 0)
    with tempfile.TemporaryDirectory() as folder:
        return run_confined((arguments.work or Path(folder)).resolve())


if __name__ == "__main__":
    sys.exit(main())
