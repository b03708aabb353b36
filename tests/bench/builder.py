"""`make anchorwatch` beside `make linkcheck`, after `make html` and with no requests.

The tree is a Sphinx project's folder with conf.py. Sphinx and the project must be installed for the
`python3` on the PATH. One of its documents is edited, and put back.
"""

import os
import statistics
import subprocess
from pathlib import Path

from measure import RUNS, once

EXTENSION = Path(__file__).resolve().parents[2] / "src/extension"


def main(program, scratch, source):
    about = scratch / "anchorwatch.egg-info"
    about.mkdir()
    (about / "PKG-INFO").write_text("Metadata-Version: 1.1\nName: anchorwatch\nVersion: 0\n")
    (about / "entry_points.txt").write_text((EXTENSION / "entry_points.txt").read_text())
    options = {"cwd": source, "env": {
        **os.environ, "ANCHORWATCH_OPTIONS": "--offline",
        "PYTHONPATH": os.pathsep.join([str(EXTENSION), str(scratch),
                                       *filter(None, [os.environ.get("PYTHONPATH")])])}}

    def make(target, *more):
        return ["python3", "-m", "sphinx", "-M", target, ".", scratch / "build", *more]

    check = make("anchorwatch", f"-Danchorwatch_program={program}")
    commands = {"linkcheck": make("linkcheck", "-Dlinkcheck_ignore=.*"), "anchorwatch": check}
    html = make(os.environ.get("HTML_BUILDER", "html"))
    documents = sorted(source.glob("*.rst"), key=lambda file: file.stat().st_size)
    page = documents[len(documents) // 2]
    text = page.read_bytes()
    try:
        for label, is_edited in (("unchanged", False), (f"after an edit of {page.name}", True)):
            times = {name: [] for name in commands}
            for run in range(RUNS):
                for name, command in commands.items():
                    subprocess.run(html, check=True, capture_output=True, **options)
                    if is_edited:
                        page.write_bytes(text + f"\nEdit {run} for {name}.\n".encode())
                    times[name].append(once(command, **options))
            theirs, ours = map(statistics.median, times.values())
            print(f"{label}: linkcheck {theirs:.2f} s, anchorwatch {ours:.2f} s, "
                  f"ratio {ours / theirs:.2f}", flush=True)
    finally:
        page.write_bytes(text)
