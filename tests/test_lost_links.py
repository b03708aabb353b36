"""Changes that cost a reader a link, and that an old fault must not hide."""

import shutil

import pytest

from support.program import Site, ids, inventory, links


def version(folder, is_broken):
    return {f"{folder}/objects.inv": inventory(),
            f"{folder}/index.html": f"<main>{ids('a', 'b')}{links('api.html#run')}</main>",
            f"{folder}/api.html": ids("api", "other" if is_broken else "run")}


MANY = [f"1.{n}" for n in range(10, 50)]


@pytest.mark.parametrize("broken, sound, removed, new, fails", [
    (["1.0"], ["2.0"], [], "3.0", True),
    (["9.0"], ["v10.0"], [], "v11.0", True),
    (["1.0"], ["2.0"], ["1.0"], "3.0", True),
    (["1.0"], ["2.0"], [], "latest", True),
    (["3.0"], ["2.0"], [], "1.0", True),
    (["3.0"], ["1.0"], [], "2.0", True),
    (MANY, ["2.0"], [], "3.0", True),
    (["2.0"], MANY, [], "3.0", False),
    (["1.0"], ["2.0"], [], "1.1", False),
    (["1.0"], ["2.0"], ["1.0"], "archive", False),
    (["main"], ["1.0", "1.1", "1.2", "1.3", "2.0"], [], "3.0", False),
    (["2.0"], ["main"], [], "1.0", False),
    (["a/1.0"], ["b/2.0"], [], "a/3.0", False),
    (["1.0/de"], ["2.0/en"], [], "3.0/de", False),
])
def test_a_new_version_is_held_to_the_nearest_one(site, broken, sound, removed, new, fails):
    for folder in broken + sound:
        site.write(version(folder, folder in broken))
    site.check("--write-snapshot=base")
    for folder in removed:
        shutil.rmtree(site.path / folder)
    report = site.write(version(new, True)).check("--since=base")
    assert (report.code, [one["page"] for one in report.occurrences]) == (
        fails, [f"{new}/index.html"] * fails)
