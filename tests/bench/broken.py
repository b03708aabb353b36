"""Sites with very many findings, and their repair."""

import json
import shutil
import statistics
import subprocess

import released
from measure import RUNS, medians, once, peak_megabytes


def show(commands, yardstick):
    seconds = medians(commands)
    for name, command in commands.items():
        print(f"{name:30} {seconds[name]:7.3f} s {seconds[name] / seconds[yardstick]:6.2f} x "
              f"{yardstick} {peak_megabytes(command):6.0f} MB", flush=True)


def worst_day(program, scratch, tree):
    """The tree with each generated/torch.* page renamed, so that a whole sidebar breaks."""
    copy = shutil.copytree(tree, scratch / "renamed", symlinks=True)
    for page in copy.glob("generated/torch.*"):
        page.rename(page.with_name("renamed-" + page.name))
    check = [program, "--no-config", "--offline", "-j2"]
    commands = {"clean": [*check, tree], "text": [*check, copy], "JSON": [*check, copy, "-fjson"]}
    if released.program():
        commands["text, earlier build"] = [released.program(), *check[1:], copy]
    show(commands, "clean")
    text = subprocess.run([*check, copy, f"--report=html:{scratch}/r.html"], capture_output=True,
                          text=True).stdout
    print(text.splitlines()[-1])
    print(f"the HTML report has {(scratch / 'r.html').stat().st_size / 1e6:.1f} MB")


def million(program, scratch):
    """A million distinct broken links, on one page and spread over a thousand."""
    for pages in (1, 1000):
        for what, href in (("files", "gone-{}.html"), ("anchors", "#no-{}")):
            tree = scratch / f"{what}-{pages}"
            tree.mkdir()
            for page in range(pages):
                (tree / f"{page}.html").write_text("".join(
                    f'<p id="i{n}"><a href="{href.format(n)}">x</a>\n'
                    for n in range(page, 1000000, pages)))
            command = [program, "--no-config", "--offline", "-j2", tree]
            print(f"missing {what:7} on {pages:5,} pages {medians({0: command})[0]:6.2f} s "
                  f"{peak_megabytes(command):6.0f} MB", flush=True)


def alternating(program, scratch):
    """Misspelled anchors whose stubs lead, in turn, to two large pages."""
    for count in (2000, 8000):
        tree = scratch / str(count)
        tree.mkdir()
        for side in (0, 1):
            (tree / f"big{side}.html").write_text(
                "".join(f'<p id="section-{n}-name">' for n in range(10 * count)))
        for n in range(count):
            (tree / f"s{n}.html").write_text(
                f'<meta http-equiv="refresh" content="0; url=big{n % 2}.html">')
        (tree / "index.html").write_text(
            "".join(f'<a href="s{n}.html#section-{n}-nmae">\n' for n in range(count)))
        seconds = medians({0: [program, "--no-config", "--offline", tree]})[0]
        print(f"{count:6,} links, {20 * count:8,} ids {seconds:6.2f} s", flush=True)


def repair(program, scratch, tree):
    """--repair against the check alone. The repaired files are put back before each run."""
    copy = shutil.copytree(tree, scratch / "copy", symlinks=True)
    check = [program, "--no-config", "--offline", "-j2", copy]
    before = {file: file.stat().st_ino for file in copy.rglob("*") if file.is_file()}
    summary = json.loads(subprocess.run([*check, "--repair", "-fjson"], capture_output=True).stdout)
    changed = [file for file, number in before.items() if file.stat().st_ino != number]
    times = {"check": [], "--repair": []}
    for _ in range(RUNS):
        for file in changed:
            shutil.copy(tree / file.relative_to(copy), file)
        times["check"].append(once(check))
        times["--repair"].append(once([*check, "--repair"]))
    plain, repairing = map(statistics.median, times.values())
    print(f"check {plain:.3f} s, --repair {repairing:.3f} s: {repairing / plain:.2f} times; "
          f"{summary['summary']['repaired']} findings repaired in {len(changed)} files")
