"""Benchmarks. Usage: bench PROGRAM [WHAT]...

WHAT is a built tree, a name in SUITES, or NAME:TREE with a name in TREE_SUITES.
With none, all of SUITES run. lychee and hyperlink are timed too if they are on the PATH.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import broken  # noqa: E402
import builder  # noqa: E402
import edits  # noqa: E402
import growth  # noqa: E402
import limits  # noqa: E402
import lists  # noqa: E402
import network  # noqa: E402
import offline  # noqa: E402
import project  # noqa: E402
import snapshot  # noqa: E402
import symbols  # noqa: E402
import versions  # noqa: E402

SUITES = {"generated": offline.generated, "scale": offline.scale, "explain": offline.explain,
          "limits": limits.main, "lists": lists.main, "project": project.main,
          "network": network.main, "million": broken.million,
          "alternating": broken.alternating, "edits": edits.main, "versions": versions.main,
          "growth": growth.main, "github": network.github, "symbols": symbols.main}
TREE_SUITES = {"worst": broken.worst_day, "repair": broken.repair, "snapshot": snapshot.main,
               "rename": symbols.rename, "builder": builder.main}

program = Path(sys.argv[1]).resolve()
for what in sys.argv[2:] or SUITES:
    print(f"\n== {what}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        name, _, tree = what.partition(":")
        if what in SUITES:
            SUITES[what](program, Path(folder))
        elif name in TREE_SUITES:
            TREE_SUITES[name](program, Path(folder), Path(tree).resolve())
        else:
            offline.compare(program, Path(what).resolve(), Path(folder))
