"""Finds the program, and runs it."""

from __future__ import annotations

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sphinx.config import Config
from sphinx.errors import ConfigError

NAME = "anchorwatch"


def own_folders() -> list[Path]:
    """Where the program is if it was installed with this package."""
    packages = Path(__file__).absolute().parents[1]
    prefixes = [packages]  # pip install --target
    if packages.name.endswith("-packages"):
        # On Windows PREFIX/Lib/site-packages, or with --user PREFIX/Python3x/site-packages.
        # Elsewhere PREFIX/lib/python3.x/site-packages.
        above = packages.parent.parent
        prefixes.append(above if os.name == "nt" else above.parent)
    if sys.prefix != sys.base_prefix:  # a virtual environment
        prefixes.append(Path(sys.prefix))
    return [prefix / ("libexec/anchorwatch" if os.name == "nt" else "bin") for prefix in prefixes]


def find_program(config: Config) -> str:
    """Always a path. Given a bare name, Windows and shutil.which() look in the working folder."""
    name = str(config.anchorwatch_program)
    if os.path.dirname(name):
        return name
    folders = own_folders() if name == NAME else []
    folders += [Path(each) for each in os.get_exec_path() if Path(each) != Path(".")]
    file_name = name if os.name != "nt" or Path(name).suffix else f"{name}.exe"
    for folder in folders:
        file = (folder / file_name).absolute()
        if os.path.isfile(file) and os.access(file, os.X_OK):
            return str(file)
    raise ConfigError(f"cannot find the program {name}; install it, or set anchorwatch_program")


@dataclass
class Command:
    program: str
    start: Path  # the folder in which Sphinx was started, and the program runs
    is_online: bool = False
    conf_folder: str = "."  # where the program looks for anchorwatch.conf first
    longest_guessed_wait: float = 0  # for a host that limits its rate and names no time
    defaults: list[str] = field(default_factory=list)  # options that anchorwatch.conf overrides
    arguments: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    links: str | None = None  # its standard input
    unhonoured: list[str] = field(default_factory=list)  # settings that have no option like them

    def add_header(self, prefix: str, name: str, value: str) -> None:
        # Other users of the machine can read a command line.
        variable = f"ANCHORWATCH_HEADER_{len(self.environment)}"
        self.environment[variable] = value
        self.arguments.append(f"--header={prefix}={name}:${variable}")

    def path(self, *parts: str | os.PathLike[str]) -> str:
        """From the program's working folder if it lies below that, so that reports are short."""
        path = Path(*parts)
        return str(path.relative_to(self.start) if self.start in (path, *path.parents) else path)

    def run(self, *further: str, capture: bool = False) -> subprocess.CompletedProcess[str]:
        """Without `capture`, the program has Sphinx's terminal for its report and its progress."""
        # What no option can say. The program's cli/settings.c reads it.
        caller = f"sphinx {len(self.defaults)} {self.longest_guessed_wait} {self.conf_folder}"
        variables = {**os.environ, "ANCHORWATCH_CALLER": caller, **self.environment}
        words = [self.program, *self.defaults, *self.arguments, *further]
        stream: Any = subprocess.PIPE if capture else None
        sys.stdout.flush()
        try:
            process = subprocess.Popen(words, cwd=self.start, env=variables, stdout=stream,
                                       stderr=stream, stdin=subprocess.PIPE if self.links else None,
                                       encoding="utf-8", errors="replace")
        except (OSError, ValueError) as error:
            raise ConfigError(f"cannot run {self.program}: {error}") from None
        try:
            output, errors = process.communicate(self.links)
        except KeyboardInterrupt:
            if capture:
                raise
            # The program was interrupted too, and now reports what it has found so far.
            output, errors = process.communicate()
        finally:
            process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)
