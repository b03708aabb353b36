"""--since: only what the change broke."""

import shutil
from urllib.parse import quote

import pytest

from support.generated import markup_error
from support.program import Site, ids, inventory, links, stub
from support.server import reply


def page(*hrefs, anchors=(), more=""):
    return f"{links('footer.html')}<main>{ids(*anchors)}{links(*hrefs)}{more}</main>"


GUIDE = page("gone.html", "#lost", anchors=["guide", "step-1", "step-2"])
OLD = {"index.html": page("guide.html#step-1", "guide.html#step-9", anchors=["home"]),
       "guide.html": GUIDE, "notes.html": page(more=markup_error(1)),
       "objects.inv": inventory("x std:label -1 guide.html#x -")}


@pytest.fixture
def branch(site):
    Site(site.top / "base").write(OLD)
    return site.write(OLD)


def new_faults(site):
    report = site.check("--since=base")
    assert report.code == bool(report.findings)
    return [(one["page"], one["href"]) for one in report.occurrences]


def test_old_faults_are_known(branch):
    report = branch.check("--since=base", "--strict")
    assert (report.code, report.findings, report.summary["known"]) == (0, [], 6)


@pytest.mark.parametrize("files, expected", [
    ({"guide.html": "\n\n" + GUIDE, "deep/new.html": page()}, []),
    ({"notes.html": page(more=markup_error(7))}, []),
    ({"notes.html": page(more=markup_error(1) + markup_error(3))}, [("notes.html", "#id3")]),
    ({"notes.html": page("new.html")}, [("notes.html", "new.html")]),
    ({"notes.html": page("gone.html")}, [("notes.html", "gone.html")]),
    ({"new.html": page("gone.html", anchors=["new"])}, [("new.html", "gone.html")]),
    ({"guide.html": GUIDE.replace("step-1", "one")}, [("index.html", "guide.html#step-1")]),
    ({"notes.html": links("side.html") + page()}, [("notes.html", "side.html")]),
])
def test_what_the_change_broke(branch, files, expected):
    assert new_faults(branch.write(files)) == expected


def test_a_renamed_page_brings_no_new_faults(branch):
    (branch.path / "guide.html").unlink()
    branch.write({"how/to.html": GUIDE.replace("gone.html", "../gone.html"),
                  "index.html": OLD["index.html"].replace("guide.html", "how/to.html"),
                  "objects.inv": inventory("x std:label -1 how/to.html#x -")})
    assert new_faults(branch) == []
    branch.write({"how/to.html": GUIDE.replace("#lost", "#other")})
    assert new_faults(branch) == [("how/to.html", "#other")]


def test_a_new_versions_folder_brings_no_new_faults(branch):
    shutil.copytree(branch.top / "base", branch.path / "2.0")
    assert new_faults(branch) == []


@pytest.mark.parametrize("name", ["b", "v2/a", "how/caf\u00e9 to"])
def test_a_renamed_page_excuses_only_the_themes_old_links(site, name):
    def themed(name, *more):
        root = "../" * name.count("/")
        return links(root + "gone.html", f"{root}_sources/{quote(name)}.rst.txt", *more) + GUIDE

    Site(site.top / "base").write({"a.html": themed("a")})
    assert new_faults(site.write({name + ".html": themed(name)})) == []
    site.write({name + ".html": themed(name, "typo.html")})
    assert new_faults(site) == [(name + ".html", "typo.html")]


@pytest.fixture
def half_broken(site):
    """The theme's link is good at the root, and broken below it."""
    files = {"index.html": page(anchors=["home"]), "sub/a.html": page(anchors=["a"]),
             "footer.html": "", "objects.inv": inventory()}
    Site(site.top / "base").write(files)
    return site.write(files)


def test_a_removed_page_that_the_theme_links_to(half_broken):
    (half_broken.path / "footer.html").unlink()
    half_broken.write({"new.html": page(anchors=["new"]), "other/new.html": page(anchors=["b"])})
    assert new_faults(half_broken) == [("index.html", "footer.html"), ("new.html", "footer.html")]


def test_a_new_version_lacks_a_page_that_the_theme_links_to(half_broken):
    shutil.copytree(half_broken.top / "base", half_broken.path / "2.0")
    (half_broken.path / "2.0/footer.html").unlink()
    assert new_faults(half_broken) == [("2.0/index.html", "footer.html")]


def test_a_page_moves_to_where_the_themes_link_is_broken(half_broken):
    (half_broken.path / "start").mkdir()
    (half_broken.path / "index.html").rename(half_broken.path / "start/index.html")
    assert new_faults(half_broken) == []


def test_a_removed_anchor_that_the_theme_links_to(site):
    Site(site.top / "base").write({"a.html": links("#top-bar") + page(anchors=["top-bar"]),
                                   "b.html": links("#top-bar") + page()})
    site.write({name: links("#top-bar") + page() for name in ("a.html", "b.html")})
    assert new_faults(site) == [("a.html", "#top-bar")]


def test_a_new_version_of_a_page_may_be_edited(branch):
    shutil.copytree(branch.top / "base", branch.path / "2.0")
    branch.write({"2.0/guide.html": GUIDE.replace("step-2", "last")})
    assert new_faults(branch) == []


@pytest.mark.parametrize("old, new", [("a/index.html", "b/index.html"), ("a/use.html", "use.html")])
def test_a_new_page_is_no_copy_of_its_namesake(site, old, new):
    base = {old: page("#usage", "#overview", anchors=["alpha", "overview"])}
    Site(site.top / "base").write(base)
    site.write({**base, new: page("#usage", "#overview", anchors=["beta", "overview"])})
    assert new_faults(site) == [(new, "#usage")]
    assert new_faults(site.write({new: base[old]})) == []


def test_a_dead_link_alone_does_not_make_a_rename(site):
    Site(site.top / "base").write({"a.html": page("#usage", anchors=["a", "b", "c"])})
    assert new_faults(site.write({"b.html": page("#usage", anchors=["new"])})) == [
        ("b.html", "#usage")]


def test_only_added_external_links_are_fetched(site, server):
    server.routes = {"/page": ids("a"), "/moved": reply()}
    old = {"index.html": links(server.url + "/dead", server.url + "/page#a", "stub.html#x"),
           "stub.html": stub(server.url + "/stub")}
    Site(site.top / "base").write(old)
    report = site.write(old).online("--since=base")
    assert (report.code, server.requests, report.summary["skipped_by"]) == (0, [], {"unchanged": 4})
    site.write({"new.html": links(*[server.url + each for each in ("/dead", "/page#b", "/new")]),
                "stub.html": stub(server.url + "/moved")})
    assert {target for _, target in site.online("--since=base").pairs} == {
        server.url + "/dead", server.url + "/page#b", server.url + "/new", "stub.html#x"}
    assert sorted(server.linked_paths()) == ["/dead", "/moved", "/new", "/page"]


@pytest.mark.parametrize("name, text", [("_redirects", "/api/* {}/:splat"),
                                        ("second.html", stub("{0}/x.html", True))],
                         ids=["rule", "stub"])
def test_a_link_that_is_sent_elsewhere_is_fetched(site, server, name, text):
    server.routes = {"/new/x.html": ids("other")}
    old = {"index.html": links("api/x.html#a"), name: text.format(server.url + "/old")}
    if name != "_redirects":
        old["api/x.html"] = stub("../" + name, True)
    Site(site.top / "base").write(old)
    site.write({**old, name: text.format(server.url + "/new")})
    assert site.online("--since=base", "--host=netlify").pairs == {
        ("missing-remote-anchor", "api/x.html#a")}


def test_equal_builds_make_no_request(site, server):
    files = {"index.html": links("stub.html") + "<script>DOCUMENTATION_OPTIONS."
             f"theme_switcher_json_url = '{server.url}/list.json';</script>",
             "stub.html": stub(server.url + "/stub#part")}
    Site(site.top / "base").write(files)
    report = site.write(files).online("--since=base")
    assert (report.findings, server.requests) == ([], [])
    site.write({"index.html": files["index.html"].replace("list", "new")}).online("--since=base")
    assert "/new.json" in server.paths()


def test_an_insecure_script_is_judged_without_a_request(site, server):
    files = {"a.html": '<script src="http://cdn.test/a.js"></script><main></main>'}
    Site(site.top / "base").write(files)
    options = ["--site-url=https://docs.test/", "--map=http://cdn.test/=" + server.url]
    report = site.write({**files, "b.html": files["a.html"]}).online("--since=base", *options)
    assert (report.findings, report.summary["known"], server.requests) == ([], 1, [])


def test_an_added_link_gets_no_grace(site, server):
    Site(site.top / "base").link()
    options = ["--cache=cache", "--grace=7d"]
    site.link().online(*options)  # a new cache gives no grace anyway
    report = site.link(server.url + "/typo").online("--since=base", *options)
    assert (report.code, report.kinds) == (1, ["dead-url"])
    assert site.online(*options).code == 0


@pytest.mark.parametrize("folder, words", [("none", "no such folder"), ("empty", "no HTML page")])
def test_a_base_that_is_no_build(site, folder, words):
    (site.top / "empty").mkdir()
    result = site.link().run("--since", folder)
    assert result.returncode == 2 and words in result.stderr


@pytest.mark.parametrize("option", ["--since=base", "--baseline=known"])
def test_a_pages_old_fault_is_new_in_every_pages_navigation(branch, option):
    branch.run("--write-baseline=known")
    branch.write({name: links("gone.html") + text for name, text in OLD.items() if ".html" in name})
    report = branch.check(option)
    assert report.code == 1
    assert [one["page"] for one in report.occurrences] == ["index.html", "notes.html"]


def test_the_themes_old_fault_is_new_on_a_page_that_lacked_it(site):
    Site(site.top / "base").write({"a.html": links("side.html") + page(), "b.html": page()})
    site.write({name: links("side.html") + page() for name in ("a.html", "b.html", "new.html")})
    assert new_faults(site) == [("b.html", "side.html")]


@pytest.mark.parametrize("files", [
    {"index.html": '<meta property="og:image" content="URL">'},
    {"index.html": '<link rel="stylesheet" href="a.css">', "a.css": "p { background: url(URL) }"}])
def test_a_url_that_only_warned_is_fetched_for_a_new_link(site, server, files):
    files = {name: text.replace("URL", server.url + "/dead") for name, text in files.items()}
    Site(site.top / "base").write(files)
    assert (site.write(files).online("--since=base").findings, server.requests) == ([], [])
    report = site.write({"new.html": links(server.url + "/dead")}).online("--since=base")
    assert (report.code, report.kinds) == (1, ["dead-url"])


def test_a_link_to_a_copy_of_a_page_is_a_new_link(branch):
    shutil.copytree(branch.top / "base", branch.path / "2.0")
    branch.write({"index.html": page("guide.html#step-9", "2.0/guide.html#step-9")})
    assert new_faults(branch) == [("index.html", "2.0/guide.html#step-9")]


@pytest.mark.parametrize("files", [
    {"stub.html": stub("gone.html")}, {"stub.html": stub("b.html"), "b.html": stub("gone.html")},
    {"stub.html": stub("b.html"), "b.html": stub("stub.html")}], ids=["one", "chain", "circle"])
@pytest.mark.parametrize("href", ["stub.html", "stub.html#x"])
def test_a_new_link_to_a_stub_that_was_broken_already(site, files, href):
    files = {**files, "old.html": links(href), "index.html": ""}
    Site(site.top / "base").write(files)
    assert site.write(files).check("--since=base", "--against=base").findings == []
    assert new_faults(site.link(href)) == [("index.html", href)]


@pytest.fixture
def dead(site, server):
    """A base with dead URLs in a page, in the theme and behind a stub. Gives its pages' maker."""
    def themed(*hrefs, name="guide"):
        return (f"{links(server.url + '/theme')}<main>{ids(name, name + '-2')}"
                f"{links(*(each.replace('URL', server.url) for each in hrefs))}</main>")

    files = {"guide.html": themed("URL/dead"), "index.html": themed("stub.html", name="home"),
             "stub.html": stub(server.url + "/stub#part"), "plain.html": "<main></main>",
             "objects.inv": inventory()}
    Site(site.top / "base").write(files)
    site.write(files)
    return themed


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
@pytest.mark.parametrize("name, href, path", [
    ("index.html", "URL/dead", "/dead"), ("new.html", "URL/dead", "/dead"),
    ("index.html", "URL/theme", "/theme"), ("new.html", "stub.html", "/stub")])
def test_a_page_gains_a_dead_url_that_the_base_had(site, server, dead, jobs, name, href, path):
    report = site.write({name: dead(href, name="other")}).online("--since=base", jobs)
    assert (report.code, report.kinds, server.linked_paths()) == (1, ["dead-url"], [path])
    assert [one["page"] for one in report.occurrences] == [name]


def test_a_page_gains_the_themes_dead_url(site, dead):
    report = site.write({"plain.html": dead()}).online("--since=base")
    assert [one["page"] for one in report.occurrences] == ["plain.html"]


def test_dead_urls_that_only_moved_are_not_fetched(site, server, dead):
    shutil.copytree(site.top / "base", site.path / "2.0")
    (site.path / "guide.html").unlink()
    site.write({"how/to.html": dead("URL/dead"), "new.html": dead(name="new")})
    assert (site.online("--since=base").findings, server.requests) == ([], [])


def test_a_list_of_links_has_the_past_of_every_page(site, server, dead):
    (site.top / "urls.txt").write_text(f"{server.url}/dead\n{server.url}/theme\n{server.url}/new\n")
    assert site.online("--since=base", "--links-from=urls.txt").pairs == {
        ("dead-url", server.url + "/new")}
