"""--against, after a C++ library's namespace was renamed."""

import collections
import json
import re
import subprocess
import zlib

from measure import medians, peak_megabytes
from support.program import ids, inventory


def time_against(program, old, new):
    check = [program, "--no-config", "--offline", "-j2", new]
    command = [*check, "--against", old]
    report = json.loads(subprocess.run([*command, "-fjson"], capture_output=True).stdout)
    lost = [one.get("suggestion") for each in report["findings"] for one in each["occurrences"]
            if each["kind"].startswith("removed-") and "#_CPPv" in one["href"]]
    seconds = medians({"plain": check, "against": command})
    print(f"{len(lost):7,} lost C++ ids, {sum(map(bool, lost)):7,} found, "
          f"{sum(each['certain'] for each in lost if each):7,} certain: "
          f"{seconds['against']:6.3f} s {peak_megabytes(command):4.0f} MB; "
          f"a plain run {seconds['plain']:.3f} s", flush=True)


def rename(program, scratch, tree):
    """Spells the tree's main namespace backwards, and Doxygen's hashes, which depend on it."""
    *header, rows = (tree / "objects.inv").read_bytes().split(b"\n", 4)
    rows = zlib.decompress(rows)
    (name, _), = collections.Counter(re.findall(rb"^(\w+)::", rows, re.M)).most_common(1)

    def change(text):
        return re.sub(rb"(?<=1a)[0-9a-f]{32}", lambda hash: hash[0][::-1],
                      text.replace(name, name[::-1]))

    for file in filter(lambda each: each.is_file(), tree.rglob("*")):
        copy = scratch / change(bytes(file.relative_to(tree))).decode()
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(change(file.read_bytes()))
    (scratch / "objects.inv").write_bytes(b"\n".join([*header, zlib.compress(change(rows))]))
    time_against(program, tree, scratch)


def write_library(tree, name, classes, members):
    """All classes have the same members, each with two overloads."""
    tree.mkdir()
    rows = []
    for number in range(classes):
        own = f"Class{number}"
        page, scope = f"class{name}_1_1{own}.html", f"_CPPv4N{len(name)}{name}{len(own)}{own}"
        symbols = {f"{scope}E": f"{name}::{own} cpp:class"}
        symbols.update({f"{scope}{len(each)}{each}E{type}": f"{name}::{own}::{each} cpp:function"
                        for each in members for type in "id"})
        (tree / page).write_text(ids(*symbols))
        rows += [f"{row} 1 {page}#{id} -" for id, row in symbols.items()]
    (tree / "objects.inv").write_bytes(inventory(*rows))
    return tree


def main(program, scratch):
    """One member in ten is removed as well."""
    members = [f"member{number}" for number in range(10)]
    for classes in (500, 5000):
        time_against(program, write_library(scratch / f"old{classes}", "old", classes, members),
                     write_library(scratch / f"new{classes}", "fresh", classes, members[1:]))
