"""Input that is huge, odd or changing, and a system that fails. The rest must still be checked.

How long these take is for bench/limits.py to say.
"""

import os
import resource
import subprocess
import threading
import zlib

import pytest

from support.extremes import EXTREMES
from support.program import PROGRAM, SANITIZED, ids, inventory, links, tool

REST = ("missing-file", "rest-is-checked.html")


def without(*powers):
    """A command's prefix that takes from root what exempts it from a limit."""
    if os.geteuid() != 0:
        return []
    other_user = ["--ruid=65534"] * ("sys_resource" in powers)
    return [tool("setpriv"), *other_user, "--bounding-set=-" + ",-".join(powers)]


def limited(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_input(site, name):
    make, kinds = EXTREMES[name]
    make(site.link(REST[1]).path / "p.html")
    # A sanitizer reserves far more address space than the cap.
    report = site.check(**({} if SANITIZED else limited(resource.RLIMIT_AS, 2 << 30)))
    assert REST in report.pairs
    # libxml2 2.9 gives up on the paragraph with that role, and later versions read it.
    assert [each["kind"] for each in report.findings
            if each["target"] not in (REST[1], ":ref:`x`")] == kinds


def test_an_inventory_bomb(site):
    packer = zlib.compressobj(1)
    body = b"".join(packer.compress(b"x" * (1 << 20)) for _ in range(130)) + packer.flush()
    header = inventory().split(b"zlib\n")[0] + b"zlib\n"
    report = site.link(REST[1]).write({"objects.inv": header + body}).check()
    assert report.pairs == {REST} and "128 MiB" in report.stderr


def test_a_pattern_that_backtracks_is_refused(site):
    report = site.link("a" * 60 + "!x").check("--exclude", "^(a+)+x")
    assert (report.code, report.summary["complete"]) == (2, False) and "backtracks" in report.stderr


def test_files_that_shrink_or_vanish(site):
    site.link(REST[1])
    done, text = threading.Event(), ids(*map(str, range(20000)))

    def churn():
        while not done.is_set():
            site.write({"p.html": text})
            os.truncate(site.path / "p.html", 10)
            os.unlink(site.path / "p.html")

    thread = threading.Thread(target=churn)
    thread.start()
    try:
        for _ in range(30):
            assert site.check().pairs - {("unreadable-page", "p.html")} == {REST}
    finally:
        done.set()
        thread.join()


def test_a_page_or_folder_without_permission(site):
    site.link("p.html#x", "d/q.html", REST[1]).write({"p.html": "", "d/q.html": ""})
    for name in ("p.html", "d"):
        (site.path / name).chmod(0)
    command = [*without("dac_override", "dac_read_search"), PROGRAM, site.path, "--offline"]
    text = subprocess.run(command, capture_output=True, text=True).stdout
    (site.path / "d").chmod(0o700)
    assert (text.count("[unreadable-page]"), text.count("[missing-file]")) == (2, 1)


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs descriptors and threads of its own")
@pytest.mark.parametrize("limit", ["--nofile=4", "--nproc=1"])
def test_few_descriptors_or_threads_do_not_change_the_answer(site, limit):
    site.write({f"d{n % 9}/p{n}.html": links("p0.html#x", f"#{n}") for n in range(600)})
    command = [*without("sys_resource", "sys_admin"), tool("prlimit"), limit, PROGRAM, site.path]
    result = subprocess.run([*command, "--offline", "--format=json", "--jobs=16"],
                            capture_output=True, text=True)
    assert (result.stderr, result.stdout) == ("", site.check().text)


def test_output_that_fails_is_never_exit_0(site):
    site.link()
    with open("/dev/full", "w") as full:
        assert site.run(stdout=full).returncode == 2
    reading, writing = os.pipe()
    os.close(reading)
    assert site.run(stdout=writing).returncode == 2
    os.close(writing)
    assert site.run(preexec_fn=lambda: os.close(1)).returncode == 2
    assert site.run("--report", "json:html/index.html/x").returncode == 2


@pytest.mark.parametrize("option", ["--output", "--write-baseline"])
def test_a_full_disk_leaves_the_earlier_file_whole(site, option):
    site.link("gone").run(option, "saved")
    before = (site.top / "saved").read_text()
    site.link(*map(str, range(500)))
    result = site.run(option, "saved", **limited(resource.RLIMIT_FSIZE, 1000))
    assert result.returncode == 2 and "saved" in result.stderr
    assert (site.top / "saved").read_text() == before
    assert sorted(os.listdir(site.top)) == ["html", "saved"]
