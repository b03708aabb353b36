"""Runs the program that was installed with this package. The PATH is not consulted."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path

EXIT_TROUBLE = 2


def find_program() -> Path | None:
    # Symlinks are not resolved: an installer's cache is laid out differently.
    packages = Path(__file__).absolute().parents[1]
    prefixes = [packages]  # pip install --target
    if packages.name.endswith("-packages"):  # PREFIX/Lib/ or PREFIX/lib/python3.x/site-packages
        prefixes.append(packages.parents[1 if os.name == "nt" else 2])
    # On Windows, the command in Scripts/ or bin/ is pip's launcher for this very module.
    places = (["libexec/anchorwatch/anchorwatch.exe"] if os.name == "nt" else ["bin/anchorwatch"])
    return next((prefix / place for prefix in prefixes for place in places
                 if (prefix / place).is_file()), None)


def main() -> int:
    program = find_program()
    if not program:
        print("anchorwatch: error: the program is missing; install it again", file=sys.stderr)
        return EXIT_TROUBLE
    command = [str(program), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(program, command)
    # Windows has no exec. The program gets Ctrl-C too, and is left to write its report.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
