"""How long the extreme inputs take, under a 2 GiB cap on address space."""

import resource

from measure import once
from support.extremes import EXTREMES


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def main(program, scratch):
    for number, (name, (make, _)) in enumerate(EXTREMES.items()):
        tree = scratch / str(number)
        tree.mkdir()
        (tree / "index.html").touch()
        make(tree / "p.html")
        print(f"{name:30} {once([program, '--offline', tree], preexec_fn=cap):6.2f} s", flush=True)
