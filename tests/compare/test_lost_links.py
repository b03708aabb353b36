"""Changes that cost a reader a link, and that an old fault must not hide."""

import shutil

import pytest

from support.program import Site, ids, inventory, links, run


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


def themed(*hrefs):
    return f"{links(*hrefs)}<main></main>"


@pytest.mark.parametrize("href, good, bad, target, is_old", [
    ("about.html", "", "sub/", "about.html", False),
    ("about.html", "sub/", "", "sub/about.html", False),
    ("img/logo.png", "a/", "b/", "a/img/logo.png", False),
    ("about/", "a/", "b/", "a/about/index.html", False),
    ("about.html?x", "", "sub/", "about.html", True),
    ("./about.html", "", "sub/", "about.html", True),
    ("../about.html", "a/", "a/b/", "about.html", True),
])
def test_a_baselines_href_does_not_cover_a_deleted_target(site, href, good, bad, target, is_old):
    site.write({f"{good}p.html": themed(href), f"{bad}p.html": themed(href), target: ""})
    site.check("--write-baseline=known")
    known = site.top / "known"
    if is_old:
        lines = known.read_text().splitlines(keepends=True)
        known.write_text("".join(line for line in lines if not line.startswith("# present")))
    assert site.write({"new/deep/p.html": themed(href)}).check("--baseline=known").code == 0
    (site.path / target).unlink()
    report = site.check("--baseline=known")
    assert (report.code, [one["page"] for one in report.occurrences]) == (1, [f"{good}p.html"])


def test_a_baselines_href_does_not_cover_a_removed_anchor(site):
    site.write({"p.html": themed("a.html#x"), "a.html": ids("x"),
                "sub/p.html": themed("a.html#x"), "sub/a.html": ""}).check("--write-baseline=known")
    report = site.write({"a.html": ""}).check("--baseline=known")
    assert report.pairs == {("missing-anchor", "a.html#x")}


def test_a_baseline_names_only_the_files_that_a_themes_href_may_reach(site):
    site.write({"sub/p.html": links("a.html", "b.html#x") + f"<main>{links('c.html')}</main>",
                "sub/b.html": "", "a.html": "", "b.html": "", "c.html": "", "old/a.html": ""})
    Site(site.top).write({"list.txt": "https://example.org/\n"})

    def present():
        return [line for line in (site.top / "known").read_text().splitlines() if "present" in line]

    site.check("--write-baseline=known")
    (site.path / "old/a.html").unlink()
    site.check("--write-baseline=known")
    assert present() == ["# present\ta.html"]
    assert run("--offline", "--links-from=list.txt", "--write-baseline=known",
               cwd=site.top).returncode == 0
    assert present() == ["# present\ta.html"]


def test_a_snapshot_keeps_only_the_inventories_of_a_list(site, server):
    site.write({"index.html": "", "objects.inv": inventory()})
    Site(site.top).write({"list.txt": f"{server.url}/objects.inv\n{server.url}/page\n"
                                      "https://docs.example.org/objects.inv\n"})
    options = ["--links-from=list.txt", "--site-url=https://docs.example.org/"]
    site.check(*options, "--write-snapshot=base")
    assert site.online(*options, "--since=base").pairs == {("dead-url", f"{server.url}/page")}


@pytest.mark.parametrize("source, copy", [
    ("a.rst", "a.rst.txt"), ("a.md", "a.md"), ("a.txt", "a.txt")])
def test_the_report_says_that_the_build_is_out_of_date(site, source, copy):
    site.write({"index.html": "", "a.html": "", "made.html": "", f"_sources/{copy}": "old",
                "_sources/made.rst.txt": "generated"})
    docs = Site(site.top / "docs").write({source: "old"})
    result = site.run("--source-dir=docs")
    assert "out of date" not in result.stdout + result.stderr
    docs.write({source: "new"})
    result = site.run("--source-dir=docs")
    assert result.returncode == 0 and "the build is out of date" in result.stdout
    assert f"docs/{source} has changed" in result.stderr
