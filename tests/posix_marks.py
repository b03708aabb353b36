"""A pytest plugin that marks the tests which need POSIX, and skips them on Windows.

A test is known by what it or its fixtures use, so a new one needs no mark by hand. Load the plugin
with `-p posix_marks`; `-m posix --collect-only` then lists them.
"""

import inspect
import os
import re

import pytest

NEEDS_POSIX = re.compile(
    r"\b(mkfifo|chmod|chown|geteuid|[gs]etxattr|flock|preexec_fn|setrlimit|send_signal|killpg|"
    r"openpty|unshare|nginx)\b|[\"']/dev/|[\"'](ba|z)?sh[\"']")
# wine shows a symlink as the file that it leads to, and cannot make one.
NEEDS_SYMLINKS = re.compile(r"\bsymlink(_to)?\(")
# Such a file cannot even be imported.
FILE_NEEDS_POSIX = re.compile(r"^import (fcntl|grp|pty|pwd|resource|termios)$|^\S.*os\.geteuid",
                              re.MULTILINE)


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: needs what only a POSIX system has")


def pytest_ignore_collect(collection_path):
    is_test = collection_path.match("test_*.py")
    if os.name == "nt" and is_test and FILE_NEEDS_POSIX.search(collection_path.read_text("utf-8")):
        return True


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        functions = [item.function, *(fixtures[-1].func for fixtures
                                      in item._fixtureinfo.name2fixturedefs.values())]
        source = "".join(inspect.getsource(each) for each in functions
                         if not each.__module__.startswith("_pytest"))
        if NEEDS_POSIX.search(source):
            item.add_marker(pytest.mark.posix)
            item.add_marker(pytest.mark.skipif(os.name == "nt", reason="needs POSIX"))
        if NEEDS_SYMLINKS.search(source) and os.name == "nt" and "EMULATED" in os.environ:
            item.add_marker(pytest.mark.skip(reason="wine has no symlinks"))
