"""An earlier build, as the yardstick that this one is timed beside."""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

LAST_RELEASE = "2a91d74"
TOP = Path(__file__).resolve().parents[2]
FOLDER = tempfile.TemporaryDirectory()


@functools.cache
def program():
    """RELEASED names a program, or a commit to build from git. None if there is no such commit."""
    name = os.environ.get("RELEASED", LAST_RELEASE)
    if Path(name).is_file():
        return Path(name).resolve()
    sources = subprocess.run(["git", "archive", name], cwd=TOP, capture_output=True)
    if sources.returncode:
        print(f"no program or commit {name} here, so no earlier build is timed")
        return None
    subprocess.run(["tar", "x"], input=sources.stdout, cwd=FOLDER.name, check=True)
    for step in (["autoreconf", "-i"], ["./configure"], ["make", f"-j{os.cpu_count()}"]):
        subprocess.run(step, cwd=FOLDER.name, check=True, capture_output=True)
    return Path(FOLDER.name, "anchorwatch")
