"""Runs the builder for the action's input `build`. Usage: build.py [OPTION OF ANCHORWATCH]..."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

NAMES = ("html", "dirhtml")


def find_pages(source: Path) -> Path:
    """Where an earlier step has built them, or else where sphinx-quickstart would."""
    folders = [top / name for top in (source, source.parent) for name in ("_build", "build")]
    built = [folder for folder in folders if any((folder / name).is_dir() for name in NAMES)]
    return (built or folders)[0] / "html"


def main() -> int:
    given = os.environ
    try:
        from sphinx.cmd.build import main as run_sphinx
    except ImportError:
        print("::error title=anchorwatch::the input 'build' needs Sphinx; install it in an "
              "earlier step")
        return 2
    sys.path[0] = given["PACKAGES"]
    source = Path(given["INPUT_SOURCE_DIR"]).resolve()
    pages = Path(given["INPUT_DIR"] or find_pages(source)).absolute()
    arguments = ["-b", "anchorwatch", f"-Danchorwatch_program={given['PROGRAM']}", str(source)]
    if pages.name in NAMES:
        arguments += [str(pages.with_name("anchorwatch")), f"-d{pages.with_name('doctrees')}"]
    else:
        arguments += [str(pages), f"-d{given['PACKAGES']}/doctrees"]
    if given["INPUT_DIR"] and pages.name in NAMES and not (pages.name == "html" and pages.exists()):
        arguments.append(f"-Danchorwatch_builder={pages.name}")

    given["ANCHORWATCH_OPTIONS"] = (f"{given.get('ANCHORWATCH_OPTIONS', '')} "
                                    + shlex.join(sys.argv[1:]))
    # Annotations and options have paths from the workspace. But many a conf.py works only in the
    # folder where its authors run make.
    given["ANCHORWATCH_WORKING_FOLDER"] = os.getcwd()
    homes = [folder for folder in (source, source.parent) if (folder / "Makefile").exists()]
    if source.is_dir():
        os.chdir((homes or [source])[0])
    return int(run_sphinx(arguments))


if __name__ == "__main__":
    sys.exit(main())
