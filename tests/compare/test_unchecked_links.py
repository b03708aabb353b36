"""Nothing is called fixed, replaced or passed that the run cannot vouch for."""

import os
import select
import subprocess
import time

import pytest

from support.program import PROGRAM, Report, Site, git, ids, links, run, stub
from support.server import redirect, reply, stall


def renewed(site, check, *arguments):
    """Checks that no entry is called fixed, and gives the lines that renewing the file drops."""
    before = (site.top / "known").read_text().splitlines()
    assert check("--baseline=known", *arguments).summary["fixed"] == 0
    check("--write-baseline=known", *arguments)
    return set(before) - set((site.top / "known").read_text().splitlines())


@pytest.mark.parametrize("arguments", [
    ["--exclude-href=^(?!index)"], ["--exclude=^(?!index)"], ["--exclude-page=index"],
    ["--ignore-anchor=."],
    ["--exclude-href=css"], ["--severity=missing-file=off", "--severity=missing-style-asset=off"]])
def test_a_skipped_link_is_not_fixed(site, arguments):
    site.write({"index.html": '<link rel="stylesheet" href="s.css">' + links("theme.html")
                + f"<main>{links('gone.html', 'a.html#x', 'c.html')}</main>",
                "a.html": "", "s.css": "a { background: url(gone.png) }",
                "b.html": stub("c.html"), "c.html": stub("b.html")})
    site.check("--write-baseline=known")
    assert len((site.top / "known").read_text().splitlines()) == 7
    assert renewed(site, site.check, *arguments) == set()


@pytest.mark.parametrize("answer", [reply(429), reply(500), reply(403)])
def test_a_host_that_gives_no_answer_fixes_nothing(site, server, answer):
    server.routes = {"/page": ids("a")}
    site.link(server.url + "/gone", server.url + "/page#b").online("--write-baseline=known")
    server.routes, server.default = {}, answer
    assert renewed(site, site.online, "--retries=0") == set()
    server.default = ids("b")
    assert site.online("--baseline=known").summary["fixed"] == 4


@pytest.mark.parametrize("markup", ["<main>{}</main>", "{}<main></main>"])
@pytest.mark.parametrize("href", [
    "https://docs.org/d/gone.html", "https://docs.org/d/a%20b.html?q#no", "https://docs.org/d/#no",
    "https://docs.org/d/sub/", "/d/gone.html", "../d/page#no", "page#no", "page/#no"])
def test_a_run_without_the_sites_options_fixes_nothing(site, markup, href):
    site.write({"index.html": markup.format(links(href)), "a b.html": "", "page.html": "",
                "sub/a.html": ""})
    options = ["--site-url=https://docs.org/d/", "--host=netlify"]
    assert site.check("--write-baseline=known", *options).summary["known"] == 1
    assert renewed(site, site.check) == set()
    assert site.link().check("--baseline=known").summary["fixed"] >= 1


@pytest.mark.parametrize("answer", [reply(200), reply(404)])
def test_the_published_copy_does_not_fix_a_missing_file(site, server, answer):
    server.default = answer
    site.link(server.url + "/gone.html").check("--write-baseline=known", "--site-url", server.url)
    assert renewed(site, site.online) == set()


def test_a_link_that_the_site_url_shows_to_be_broken_is_not_fixed(site):
    site.link("/d/gone.html#x").check("--write-baseline=known")
    assert renewed(site, site.check, "--site-url=https://docs.org/d/") == set()


def test_a_file_that_was_not_read_fixes_nothing(site):
    url = "https://docs.org/"
    site.write({
        "index.html": f'<link rel="stylesheet" href="{url}s.css">', "s.css": "a { b: url(no.png) }",
        "_redirects": "/was /gone.html\n/bad", "404.html": links("index.html"),
        "sitemap.xml": f"<i><sitemap><loc>{url}part.xml</loc></sitemap></i>",
        "part.xml": f"<urlset><url><loc>{url}lost.html</loc></url></urlset>"})
    options = ["--site-url", url, "--host=netlify"]
    assert site.check("--write-baseline=known", *options).summary["known"] == 5
    assert renewed(site, site.check) == set()
    site.write({"s.css": "", "_redirects": "", "404.html": "", "part.xml": "<urlset/>"})
    assert site.check("--baseline=known", *options).summary["fixed"] == 5


def test_an_anchor_behind_a_stub_to_the_web_is_not_fixed_offline(site):
    site.write({"index.html": links("a.html#x"), "a.html": ""}).check("--write-baseline=known")
    assert renewed(site.write({"a.html": stub("https://h.example/")}), site.check) == set()


@pytest.mark.parametrize("page", ["index.html", "a.html"])
def test_an_unreadable_page_fixes_nothing(site, page):
    site.write({"index.html": links("t.html") + f"<main>{links('a.html#x')}</main>", "a.html": ""})
    site.check("--write-baseline=known")
    with open(site.path / page, "ab") as file:
        file.truncate(300 << 20)
    assert renewed(site, site.check) == set()


def test_an_entry_that_covers_a_link_is_not_fixed(site):
    site.write({"old/a.html": links("footer.html") + "<main></main>"})
    site.check("--write-baseline=known")
    (site.path / "old").rename(site.path / "new")
    summary = site.check("--baseline=known").summary
    assert (summary["known"], summary["fixed"]) == (1, 0)
    site.check("--write-baseline=known")
    assert "old/" not in (site.top / "known").read_text()


def test_a_folder_name_may_have_a_number_sign(site):
    Site(site.top / "old").write({"c#/a.html": ids("first-part", "second-part")})
    site.write({"c#/b.html": ids("first-part", "second-part")})
    assert site.check("--against=old").suggestions()["c%23/a.html"] == ("c#/b.html", True)


def test_removed_anchors_do_not_use_up_the_search(site):
    Site(site.top / "old").write({"a.html": ids(*[f"part-x{n}" for n in range(50100)])})
    site.write({"a.html": "", "index.html": links("Zoo.html"), "zoo.html": ""})
    assert site.check("--against=old").suggestions()["Zoo.html"] == ("zoo.html", True)


def test_the_report_does_not_depend_on_the_workers(site):
    """More links than are searched for, on pages that workers share out differently each time."""
    sidebar = links(*[f"Page{n}.html" for n in range(900)])
    site.write({f"p{n}.html": sidebar + links(*[f"#no{m}" for m in range(800)]) for n in range(64)})
    site.write({f"page{n}.html": "" for n in range(900)})
    assert len({site.check("--jobs", jobs).text for jobs in (1, 3, 8)}) == 1


def test_a_slow_host_holds_up_only_its_own_links(site, servers):
    slow, quick = servers(), servers()
    quick.routes = {"/page": ids("a")}
    site.link(quick.url + "/page#a").online("--cache=cache")

    def after_the_other_host(handler):
        while "/end" not in quick.paths() and not handler.server.stopping.wait(0.01):
            pass
        reply()(handler)

    slow.default = after_the_other_host
    quick.routes = {"/page": redirect(302, "/end"), "/end": ids("b")}
    assert site.link(slow.url, quick.url + "/page#b").online("--retries=0").findings == []


@pytest.mark.parametrize("option", ["--site-url=https://docs.org/", "--map=https://docs.org/=html"])
def test_a_redirect_into_the_files_is_judged_there(site, server, option):
    server.routes = {"/a": redirect(302, "https://docs.org/a.html"),
                     "/b": redirect(302, "https://docs.org/b.html")}
    site.write({"a.html": ids("x")}).link(*[server.url + each for each in ("/a#x", "/a#y", "/b")])
    assert site.online(option).pairs == {("missing-anchor", server.url + "/a#y"),
                                         ("missing-file", server.url + "/b")}


def test_a_file_that_cannot_be_read_is_no_baseline_to_replace(site):
    with open(site.top / "big.tar", "wb") as file:
        file.truncate(300 << 20)
    result = site.link("gone").run("--write-baseline=big.tar")
    assert result.returncode == 2 and "not overwriting big.tar" in result.stderr
    assert (site.top / "big.tar").stat().st_size == 300 << 20


@pytest.fixture
def checkout(tmp_path):
    """A checkout with a moved page, beside a folder that is not to be touched."""
    Site(tmp_path / "private").write({"keys": "mine"})
    Site(tmp_path / "repo/old").write({"sub/a.html": ids("pkg.a", "pkg.b")})
    site = Site(tmp_path / "repo/html").write({"b.html": ids("pkg.a", "pkg.b")})
    git(site.top, "init")
    return site


@pytest.mark.parametrize("link, destination, arguments", [
    ("out", "../private/keys", ["--report=html:out"]), ("out", "../private/new", ["-o", "out"]),
    ("out", ".git/config", ["-o", "out"]), ("out", ".git", ["-o", "out/config"]),
    ("out", "../private", ["--report=html:out/deep/x"]), ("out", "../private/keys", ["-o", "own"]),
    ("out", "../private", ["--write-baseline=out/x"]),
    ("out", "../private/new", ["--no-offline", "--cache=out"]),
    ("out/sub", "../../private", ["--against=old", "--write-redirects=out"])])
def test_nothing_is_written_through_a_tracked_symlink(checkout, link, destination, arguments):
    top = checkout.top
    (top / link).parent.mkdir(exist_ok=True)
    (top / link).symlink_to(destination)
    git(top, "add", link)
    (top / "own").symlink_to("out")
    settings = (top / ".git/config").read_text()
    result = checkout.run(*arguments)
    assert result.returncode == 2 and "symlink that git tracks" in result.stderr
    assert [(f.name, f.read_text()) for f in (top / "../private").iterdir()] == [("keys", "mine")]
    assert (top / ".git/config").read_text() == settings


def test_a_users_own_symlinks_and_devices_are_written_through(checkout):
    top = checkout.top
    (top / "../private/keys").write_text("")
    (top / "out").symlink_to("../private/keys")
    (top / "alias").symlink_to("old")
    git(top, "add", "alias")
    result = checkout.run("-o", "/dev/stdout", "--report=text:out", "--report=text:alias/x")
    for text in (result.stdout, (top / "../private/keys").read_text(), (top / "old/x").read_text()):
        assert "0 errors" in text


def test_reading_from_outside_is_said(site):
    Site(site.top / "private").write({"a.html": "", "a.js": ""})
    site.write({"index.html": '<script src="a.js"></script>'})
    (site.path / "a.js").symlink_to("../private/a.js")
    assert site.run().stderr == ""
    (site.path / "a.html").symlink_to("../private/a.html")
    result = site.run()
    assert result.returncode == 0 and "a.html is a symlink to a file outside" in result.stderr
    (site.top / "private/_build").mkdir()
    (site.top / "private/_build/html").symlink_to(site.path)
    assert "leads out of the working folder" in run("--offline", cwd=site.top / "private").stderr


def terminate(site, *arguments, once):
    """Sends SIGTERM as soon as once(process) holds."""
    with subprocess.Popen([PROGRAM, site.path, "--format=json", *arguments], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while not once(process) and process.poll() is None:
            time.sleep(0.005)
        process.terminate()
        output, errors = process.communicate()
    return Report(subprocess.CompletedProcess([], process.returncode, output, errors))


def test_a_signal_stops_the_judging(site):
    """The first link makes one pattern fail aloud. Another makes each of the rest slow."""
    site.link("a" * 60 + "!", *[f"{'b' * 15}!{n}" for n in range(200000)])
    report = terminate(site, "--offline", "--exclude=^(a+)+$", "--exclude=^(b+)+$",
                       once=lambda process: select.select([process.stderr], [], [], 0)[0])
    assert not report.summary["complete"] and len(report.findings) < 100000
    assert "interrupted" in report.stderr


def test_a_search_that_is_cut_short_is_said(site, server):
    server.routes = {"/objects.inv": stall}
    site.link(server.url + "/gone.html")
    report = terminate(site, "--allow-private", once=lambda _: len(server.requests) == 2)
    assert report.code == 1 and "interrupted while suggestions" in report.stderr
    assert "ran out while suggestions" in site.online("--max-time=2").stderr


def test_a_reader_that_leaves_gets_no_message(site):
    reading, writing = os.pipe()
    os.close(reading)
    result = site.link().run(stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (2, "")
