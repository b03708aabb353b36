"""Benchmarks. Usage: bench PROGRAM [WHAT]...

WHAT is a built tree, or one of generated, scale, explain, limits and network.
With none, all five run. lychee is timed too if it is on the PATH.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import limits  # noqa: E402
import network  # noqa: E402
import offline  # noqa: E402

SUITES = {"generated": offline.generated, "scale": offline.scale, "explain": offline.explain,
          "limits": limits.main, "network": network.main}

program = Path(sys.argv[1]).resolve()
for what in sys.argv[2:] or SUITES:
    print(f"\n== {what}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        if what in SUITES:
            SUITES[what](program, Path(folder))
        else:
            offline.compare(program, Path(what).resolve(), Path(folder))
