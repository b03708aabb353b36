"""Where a dead external page went, what finding that may cost, and what the reports make of it."""

import collections
import json

import pytest

from support.program import Site, ids, inventory, links, module, run, sphinx_build
from support.server import closed_port, redirect, reply


def docs(*names):
    return [f"{name} std:doc -1 {name}.html Title of {name}" for name in names]


def publish(server, root, *rows, version="2.0"):
    """Serves an inventory, and pages with all that it lists."""
    pages = collections.defaultdict(list)
    for row in rows:
        page, _, id = row.split()[3].partition("#")
        pages[page].append(id)
    server.routes.update({root + page: ids(*names) for page, names in pages.items()})
    server.routes[root + "objects.inv"] = inventory(*rows).replace(
        b"Version: 1", b"Version: " + version.encode())


def switcher(server, root, *versions):
    server.routes[root] = (
        "<script>DOCUMENTATION_OPTIONS.theme_switcher_json_url = '/list.json';</script>")
    server.routes["/list.json"] = json.dumps(
        [{"version": each, "url": f"{server.url}{each}"} for each in versions])


def suggested(site, server, *paths, options=(), also=()):
    """path -> (path, certain), or None."""
    report = site.link(*(server.url + path for path in paths + also)).online(*options)
    found = report.suggestions()
    assert set(found) == {server.url + path for path in paths}
    asked = {each.path for each in server.requests}
    for each in filter(None, found.values()):
        assert each[0].removeprefix(server.url).partition("#")[0] in asked
    return {href.removeprefix(server.url): each and (each[0].removeprefix(server.url), each[1])
            for href, each in found.items()}


@pytest.mark.parametrize("dead, expected", [
    ("/samp.html", "/samp/index.html"),
    ("/tutorial.html#groups", "/user-guide/groups/"),
    ("/ref/arrays.indexing.html", "/ref/routines.html#arrays-indexing"),
    ("/c-api.ufuncs.html", "/c-api/ufuncs.html"),
    ("/gen/pkg.old.Frame.html", "/gen/pkg.new.Frame.html"),
    ("/gen/pkg.solve.html", "/ref/routines.html#pkg.solve"),
    ("/gen/pkg.new.frame.html#pkg.new.frame", "/gen/pkg.new.Frame.html#pkg.new.Frame"),
    ("/gen/pkg.frame.size.html", "/ref/routines.html#pkg.frame.size"),
    ("/capture.html", "/how-to/capture-output.html"),
    ("/quick_start.html", "/first-steps.html"),
    ("/gen/pkg.Table.size.html", None), ("/examples.html", None), ("/never.html", None)])
def test_the_inventory_has_the_clue(site, server, dead, expected):
    publish(server, "/", *docs("samp/index", "c-api/ufuncs", "ref/routines", "gen/pkg.new.Frame",
                               "gen/pkg.Frame.size", "how-to/capture-output"),
            "user-guide/groups std:doc -1 user-guide/groups/ Groups",
            "first-steps std:doc -1 first-steps.html Quick start",
            "arrays.indexing std:label -1 ref/routines.html#arrays-indexing Indexing",
            "more std:label -1 ref/routines.html#more Examples",
            "pkg.frame.size py:function 1 ref/routines.html#pkg.frame.size -",
            "pkg.new.Frame py:class 1 gen/pkg.new.Frame.html#pkg.new.Frame -",
            "pkg.solve py:function 1 ref/routines.html#pkg.solve -")
    assert suggested(site, server, dead) == {dead: expected and (expected, False)}


OLD = ["user/building std:doc -1 user/building.html Building",
       "building-from-source std:label -1 user/building.html#building-from-source Building",
       "blas std:label -1 user/building.html#blas BLAS",
       "tips std:doc -1 tips.html Tips", "speed std:label -1 tips.html#speed Going fast"]
NEW = ["compile/index std:doc -1 compile/index.html Compiling",
       "building-from-source std:label -1 compile/index.html#building-from-source Compiling",
       "blas std:label -1 compile/index.html#blas BLAS", *docs("tips", "dev/building"),
       "speed std:label -1 fast.html#speed Going fast"]


@pytest.mark.parametrize("known_by", ["switcher", "list of versions", "good link"])
def test_an_older_inventory_is_proof(site, server, known_by):
    publish(server, "/stable/", *NEW)
    publish(server, "/1.26/", *OLD, *docs("dev/building"), version="1.26")
    if known_by == "switcher":
        switcher(server, "/stable/", "/stable/", "/1.26/")
    elif known_by == "list of versions":
        server.routes["/"] = links("1.26/", "stable/index.html")
    server.routes["/stable/compile/index.html"] += ids("id2")
    expected = {"/stable/user/building.html": ("/stable/compile/index.html", True),
                "/stable/user/building.html#blas": ("/stable/compile/index.html#blas", True),
                "/stable/user/building.html#gone": ("/stable/compile/index.html", False),
                "/stable/user/building.html#id2": ("/stable/compile/index.html#id2", False),
                "/stable/tips.html#speed": ("/stable/fast.html#speed", True)}
    also = ("/1.26/tips.html",) * (known_by == "good link")
    assert suggested(site, server, *expected, also=also) == expected


@pytest.mark.parametrize("dead", ["/2.0/user/building.html#blas", "/master/tips.html"])
def test_a_version_that_nothing_names_is_not_asked_for(site, server, dead):
    publish(server, "/2.0/", *docs("tips"), version="1.28")
    for other in ("1.27", "stable", "latest", "main"):
        publish(server, f"/{other}/", *OLD, version="1.27")
    assert suggested(site, server, dead) == {dead: None}
    assert not [path for path in server.paths()
                if path.split("/")[1] in ("1.27", "stable", "latest", "main")]


@pytest.mark.parametrize("version, split", [("3.0", False), ("1.26", True)])
def test_a_newer_version_or_a_split_page_is_no_proof(site, server, version, split):
    publish(server, "/stable/", *NEW[:2], "blas std:label -1 b.html#blas BLAS" if split else NEW[2])
    publish(server, f"/{version}/", *OLD, version=version)
    switcher(server, "/stable/", f"/{version}/")
    assert list(suggested(site, server, "/stable/user/building.html").values()) == [
        ("/stable/compile/index.html", False)]


def test_a_label_or_object_with_the_file_name_is_proof(site, server):
    publish(server, "/", "m.f py:function 1 ref/m.f.html#m.f -",
            "set-up std:label -1 how/start.html#set-up Setting up")
    expected = {"/m.f.html": ("/ref/m.f.html", True),
                "/start.html#set-up": ("/how/start.html#set-up", True)}
    assert suggested(site, server, *expected) == expected


def test_a_page_is_found_by_its_title_whatever_that_starts_with(site, server):
    titles = {"quick-tour": "Quick Tour", "3d-plots": "3D plots", "old-macros": "(Old) macros",
              "aquatic-life": "Aquatic life", "wheels": "'Wheels'"}
    publish(server, "/", *(f"p{n} std:doc -1 p{n}.html {title}"
                           for n, title in enumerate(titles.values())))
    expected = {f"/{name}.html": (f"/p{n}.html", False) for n, name in enumerate(titles)}
    assert suggested(site, server, *expected) == expected


def test_a_label_alone_is_no_proof(site, server):
    publish(server, "/stable/", *NEW)
    expected = {"/stable/tips.html#speed": ("/stable/fast.html#speed", False),
                "/stable/b.html#building-from-source": (
                    "/stable/compile/index.html#building-from-source", False)}
    assert suggested(site, server, *expected) == expected


@pytest.mark.parametrize("has_inventory", [True, False])
@pytest.mark.parametrize("dead, root, known_by", [
    ("/docs/master/a.html", "/docs/2.9/", "redirect"), ("/en/v5.2.x/a.html", "/en/stable/", "link"),
    ("/docs/master/a.html", "/docs/main/", "link"), ("/en/v5.2.x/a.html", "/en/v5.3/", "switcher")])
def test_a_version_that_is_gone(site, server, dead, root, known_by, has_inventory):
    publish(server, root, *docs("a", "b"))
    also = {"link": (root + "b.html",), "switcher": ("/en/stable/b.html",)}.get(known_by, ())
    if known_by == "redirect":
        server.routes.update({"/docs/": redirect(302, root), root: ""})
    elif known_by == "switcher":
        publish(server, "/en/stable/", *docs("b"), version="6.0")
        switcher(server, "/en/stable/", root)
    if not has_inventory:
        server.routes = {path: each for path, each in server.routes.items() if ".inv" not in path}
    assert suggested(site, server, dead, also=also) == {dead: (root + "a.html", False)}


@pytest.mark.parametrize("page", ["", "index.html"])
def test_the_front_page_of_a_version_that_is_gone(site, server, page):
    publish(server, "/stable/", *docs("index"))
    server.routes.update({"/": redirect(302, "/stable/"), "/stable/": ""})
    assert suggested(site, server, "/1.0/" + page) == {"/1.0/" + page: ("/stable/" + page, False)}


def test_a_page_that_was_removed_for_good(site, server):
    for version, names in {"stable": "b", "2.10": "b", "2.9": "ab", "2.8": "ab"}.items():
        publish(server, f"/docs/{version}/", *docs(*names), version=version.replace("stable", "3"))
    switcher(server, "/docs/stable/", "/docs/2.8/", "/docs/2.9/", "/docs/2.10/")
    assert suggested(site, server, "/docs/stable/a.html") == {
        "/docs/stable/a.html": ("/docs/2.9/a.html", False)}
    assert "/docs/2.8/objects.inv" not in [each.path for each in server.requests]


@pytest.mark.parametrize("page", ["api/a", "a", "api/function_n_1a" + "0" * 32])
def test_a_page_that_only_older_versions_have_is_told_so(site, server, page):
    for version, names in {"stable": ["b"], "2.9": ["b", page], "2.8": ["b", page]}.items():
        publish(server, f"/{version}/", *docs(*names), version=version.replace("stable", "3"))
    site.link(*(f"{server.url}/{path}.html" for path in (f"stable/{page}", "2.8/b", "2.9/b")))
    suggestion = site.online().occurrences[0]["suggestion"]
    assert (suggestion["href"], suggestion["reason"]) == (
        f"{server.url}/2.9/{page}.html", "the last version that has the page")


@pytest.mark.parametrize("own, expected", [([], "/b/x.html"), (["new/x"], "/a/new/x.html")])
def test_the_only_page_of_that_name_in_a_site_beside(site, server, own, expected):
    publish(server, "/a/", *docs("one", *own))
    publish(server, "/b/", *docs("x", "two"))
    assert suggested(site, server, "/a/x.html", also=("/b/two.html",)) == {
        "/a/x.html": (expected, False)}


@pytest.mark.parametrize("id, other", [
    ("buffers", "how-to/capture-output"), ("buffers", "capturre"), ("line-buffers", "streams")])
@pytest.mark.parametrize("is_external", [False, True])
def test_the_page_with_the_anchor_comes_before_one_with_only_the_name(site, server, id, other,
                                                                      is_external):
    linked = Site(site.top / "www") if is_external else site
    linked.write({"old/guide/capture.html": "", other + ".html": ids(id), "objects.inv": inventory(
        *docs("old/guide/capture", other), f"{id} std:label -1 {other}.html#$ B" * ("-" in id))})
    server.serve_folder(linked.path)
    start = server.url + "/" if is_external else ""
    dead = "capture.html" if other == "capturre" else "guide/capture.html"
    assert list(site.link(f"{start}{dead}#{id}").online().suggestions().values()) == [
        (f"{start}{other}.html#{id}", False)]


def test_another_inventory_that_the_site_links_into(site, server):
    publish(server, "/docs/", *docs("torch"))
    publish(server, "/vision/", *docs("datasets", "models", "install"))
    expected = {"/docs/torchvision/datasets.html": ("/vision/datasets.html", False),
                "/docs/install.html": None}
    assert suggested(site, server, *expected, also=("/vision/models.html",)) == expected


@pytest.mark.parametrize("dead, there", [
    ("/core/a.html", "/core/a"), ("/core/a.html", "/core/a/"), ("/core/a/", "/core/a.html"),
    ("/a.html_", "/a.html")])
def test_another_ending(site, server, dead, there):
    server.routes[there] = ""
    assert suggested(site, server, dead) == {dead: (there, False)}


@pytest.mark.parametrize("dead, there", [
    ("http://www.h.org/", "http://h.org/"), ("https://h.org/", "https://www.h.org/"),
    ("http://h.org/", "https://h.org/")])
@pytest.mark.parametrize("is_refused", [False, True])
def test_another_host_or_scheme(site, server, dead, there, is_refused):
    server.routes["/new/p"] = ids("x")
    old = f"http://127.0.0.1:{closed_port()}" if is_refused else server.url
    report = site.link(dead + "p#x").online(
        f"--map={dead}={old}/old/", f"--map={there}={server.url}/new/", "--retries=0")
    assert report.suggestions() == {dead + "p#x": (there + "p#x", False)}


@pytest.mark.parametrize("is_listed_in_an_index", [False, True])
def test_a_site_with_only_a_sitemap(site, server, is_listed_in_an_index):
    def sitemap(tag, *paths):
        return reply(body="<list>%s</list>" % "".join(
            f"<{tag}><loc> {server.url}{path} </loc></{tag}>" for path in paths),
            headers={"Content-Type": "text/xml"})

    server.routes = {"/guides/new/install/": "", "/sitemap.xml": sitemap("sitemap", "/pages.xml")}
    server.routes["/pages.xml" if is_listed_in_an_index else "/sitemap.xml"] = sitemap(
        "url", "/guides/new/install/", "/guides/other/", "/listed/but-gone")
    expected = {"/old/install": ("/guides/new/install/", False), "/but-gone": None, "/no": None}
    assert suggested(site, server, *expected) == expected


@pytest.mark.parametrize("head, expected", [
    ("", "HEAD"), (redirect(302, "/o/r/blob/main/a.rst"), "main"),
    (redirect(302, f"/o/r/blob/{'1' * 40}/a.rst"), "HEAD")])
def test_the_default_branch(site, server, head, expected):
    server.routes = {f"/o/r/blob/{name}/a.rst": "" for name in ("main", "1" * 40)}
    server.routes["/o/r/blob/HEAD/a.rst"] = head
    url = "https://github.com/o/r/blob/{}/a.rst#L3".format
    report = site.link(url("master")).online(f"--map=https://github.com/={server.url}/")
    assert report.suggestions() == {url("master"): (url(expected), False)}
    assert all("/blob/" in each.path for each in server.requests)


@pytest.mark.parametrize("other_ids", [0, 1000])
def test_a_heading_that_was_shortened(site, server, other_ids):
    server.routes["/a.html"] = ids("indexed-updates", "updates", "pure-functions", "models",
                                   *(f"other-{number}" for number in range(other_ids)))
    expected = {"/a.html#syntactic-sugar-for-indexed-updates": ("/a.html#indexed-updates", False),
                "/a.html#%F0%9F%94%AA-Pure-Functions": ("/a.html#pure-functions", False),
                "/a.html#saving-and-loading-models": None}
    assert suggested(site, server, *expected) == expected


def test_two_likely_pages_are_both_named(site, server):
    publish(server, "/", *docs("basics/tensorqs_tutorial", "blitz/tensor_tutorial"))
    site.link(server.url + "/basics/tensor_tutorial.html")
    suggestion = site.online().occurrences[0]["suggestion"]
    assert suggestion["href"].endswith("/blitz/tensor_tutorial.html") and not suggestion["certain"]
    assert f"or else {server.url}/basics/tensorqs_tutorial.html" in suggestion["reason"]
    assert "/basics/tensorqs_tutorial.html" in server.paths()
    assert len([line for line in written(site, "replace").splitlines() if line[:3] == "# h"]) == 1
    assert f"\n# # {server.url}/basics/tensor_tutorial.html " in written(site, "replace")


def test_a_site_whose_root_redirects(site, server):
    publish(server, "/docs/", *docs("api/a"), "m.f py:function 1 api/a.html#m.f -")
    server.routes.update({"/": redirect(301, "/docs/"), "/docs/": ""})
    expected = {path: ("/docs" + path, False) for path in ("/api/a.html#m.f", "/objects.inv")}
    assert suggested(site, server, *expected) == expected


@pytest.mark.parametrize("anything", ["<title>Welcome</title>", redirect(302, "/docs/a")])
@pytest.mark.parametrize("has_inventory", [False, True])
def test_a_host_that_answers_anything_gets_none(site, server, anything, has_inventory):
    server.routes = {"/old/a.html": reply(404), "/docs/a": ""}
    if has_inventory:
        publish(server, "/", *docs("new/a"))
    server.default = anything
    assert suggested(site, server, "/old/a.html") == {"/old/a.html": None}


@pytest.mark.parametrize("text", [
    "", "[", "{}", '[1, null, {"url": 2}, {"url": ""}, {"url": "mailto:x"}, {"version": ".."}]',
    '[{"url": "/"}, {"url": "/%s"}]' % ("9" * 5000), "<a><b><loc/><loc>x</loc></b></a>",
    "<a><sitemap><loc>H/sitemap.xml</loc></sitemap><url><loc>H</loc></url></a>"],
    ids=range(7))
def test_damaged_lists_of_versions_and_pages_are_passed_over(site, server, text):
    switcher(server, "/stable/")
    server.routes.update(dict.fromkeys(
        ("/list.json", "/versions.json", "/sitemap.xml"), text.replace("H", server.url)))
    publish(server, "/stable/", *docs("new/a"), version="v" + "9" * 30)
    assert suggested(site, server, "/stable/a.html", "/b.html") == {
        "/stable/a.html": ("/stable/new/a.html", False), "/b.html": None}


def test_a_clean_site_costs_nothing(site, server):
    server.routes = {"/stable/a.html": ids("x")}
    assert site.link(server.url + "/stable/a.html#x").online().code == 0
    assert [each.path for each in server.requests] == ["/stable/a.html"]


@pytest.mark.parametrize("path", ["/p{}.html", "/f{}/a.html", "/docs/1.{}/a.html", "/p{}.html)"])
def test_dead_links_cost_few_requests(site, server, path):
    report = site.link(*(server.url + path.format(number) for number in range(500))).online()
    assert len(report.findings) == 500 and len(server.requests) <= 600


@pytest.mark.parametrize("has_inventory", [False, True])
def test_a_site_that_moved_is_one_cause(site, server, has_inventory):
    names = [f"p{number}" for number in range(500)]
    publish(server, "/stable/", *docs(*names))
    server.routes["/"] = links("stable/")
    if not has_inventory:
        del server.routes["/stable/objects.inv"]
    report = site.link(*(f"{server.url}/master/{name}.html" for name in names)).online()
    assert len(server.requests) <= 600 and "not every new address was fetched" in report.stderr
    cause, = report.data["causes"]
    assert "'stable' in place of 'master'" in json.dumps(cause)
    fetched = [each[0] for each in report.suggestions().values() if each]
    assert len(fetched) > 70 and set(fetched) <= {server.url + path for path in server.paths()}
    assert written(site, "replace").count("\n# http") == 500


@pytest.mark.parametrize("is_true", [True, False])
def test_certain_fixes_are_all_fetched_if_the_inventory_proves_true(site, server, is_true):
    rows = [f"m.f{number} py:function 1 f{number}.html#m.f{number} -" for number in range(300)]
    publish(server, "/", *rows)
    if not is_true:
        server.routes = {"/objects.inv": server.routes["/objects.inv"]}
    report = site.link(*(f"{server.url}/old.html#m.f{number}" for number in range(300))).online()
    assert [each[1] for each in report.suggestions().values() if each] == [True] * 300 * is_true
    assert len(server.requests) <= (302 if is_true else 101)


def test_the_search_keeps_to_exclusions_headers_and_pace(site, server):
    publish(server, "/stable/", *NEW)
    publish(server, "/1.26/", *OLD, version="1.26")
    switcher(server, "/stable/", "/1.26/")
    site.link(server.url + "/stable/user/building.html").online(
        r"--exclude=/1\.26/|/dev/", f"--header={server.url}/stable/user/=X-Token:abcdefgh",
        "--host-rate=20")
    assert len(server.requests) > 5
    assert not [each for each in server.requests if "/1.26/" in each.path or "/dev/" in each.path]
    assert all(each.path.startswith("/stable/user/") == ("X-Token" in each.headers)
               for each in server.requests)
    assert server.requests[-1].time - server.requests[0].time > (len(server.requests) - 2) / 20


def test_the_search_ends_with_max_time(site, server):
    server.routes["/stable/a.html"] = reply(404)
    server.default = reply(404, delay=1.5)
    report = site.link(server.url + "/stable/a.html").online("--max-time=2")
    assert report.kinds == ["dead-url"] and "--max-time ran out" in report.stderr
    assert len(server.requests) <= 3


def written(site, format, *options):
    return run(site.path.name, "--allow-private", "--format", format, *options, cwd=site.top).stdout


def test_the_list_for_replace_is_pruned_and_applied(site, server):
    publish(server, "/", *docs("new/a", "new/b"), "m.f py:function 1 api.html#m.f -",
            "d std:doc -1 new/d/ D")
    server.routes.update({"/new/d/c.html": ""})
    old = [server.url + path for path in ("/a.html", "/b.html", "/x.html#m.f", "/d/", "/d/c.html")]
    (site.top / "notes.rst").write_text("".join(f"See {url} now.\n\n" for url in old))
    site.link("Index.html")
    text = written(site, "replace", "--links-from=notes.rst")
    assert [line for line in text.replace(server.url, "H").splitlines()
            if line and not line.startswith("## ")] == [
        "# H/a.html H/new/a.html", "# H/b.html H/new/b.html", "# H/d/# H/new/d/",
        "H/x.html#m.f H/api.html#m.f"]
    (site.top / "list").write_text(text.replace("# " + old[0], old[0]).replace(
        "# " + old[3], old[3]))
    written(site, "text", "--links-from=notes.rst", "--replace=list", "--fix")
    assert (site.top / "notes.rst").read_text().replace(server.url, "H").split()[1::3] == [
        "H/new/a.html", "H/b.html", "H/api.html#m.f", "H/new/d/", "H/d/c.html"]


def test_the_archive_is_offered_where_nothing_was_found(site, server):
    publish(server, "/", *docs("new/a"))
    site.link(server.url + "/a.html", server.url + "/gone(1).html")
    tokens = module("markdown_it").MarkdownIt().parse(written(site, "markdown"))
    archive = f"https://web.archive.org/web/{server.url}/gone%281%29.html"
    assert [each.attrs["href"] for token in tokens for each in token.children or ()
            if each.type == "link_open"] == [archive]
    page = written(site, "html")
    assert archive in page and page.count("web.archive.org") == 1


def test_the_remedy_names_a_role_that_sphinx_resolves(site, server):
    rows = ["m.f py:function 1 api.html#m.f -", "m.C.g py:method 1 api.html#m.C.g -",
            "set-up std:label -1 api.html#set-up Setting up", *docs("new/guide")]
    publish(server, "/", *rows)
    roles = []
    for path in ("/a.html#m.f", "/a.html#m.C.g", "/a.html#set-up", "/guide.html"):
        site.link(server.url + path)
        roles.append(written(site, "text").split("a role such as ")[1].split()[0])
    assert roles[0] == ":external:py:func:`m.f`"
    source = Site(site.top / "source").write({
        "objects.inv": inventory(*rows), "index.rst": "T\n=\n\n" + " ".join(roles),
        "conf.py": "extensions = ['sphinx.ext.intersphinx']\n"
                   "intersphinx_mapping = {'p': ('https://p.example/', 'objects.inv')}"})
    sphinx_build(source.path, site.top / "built", "-W", "-n")
    assert (site.top / "built/index.html").read_text().count("https://p.example/") == 4
