"""Where a broken link should lead, and when to say nothing."""

import random
import shutil

import pytest

from support.program import (
    TESTS, Report, Site, check, ids, inventory, links, run, sphinx_build, stub)
from support.server import redirect, reply

HASH = "_1a0123456789abcdef0123456789abcdef.html"
FILES = {
    "a.html": ids("exhale-class-int8cache", "file-deploy-h", "torch.nn.Module.apply",
                  "torch.nn.Module", "installation", "conv2d-layer", "torch.add", "id3", "usage"),
    "b.html": ids("some-section", "windows", "usage", "_CPPv4N1n1AE", "_CPPv4N1n1A1fEi",
                  "_CPPv4N1n1A1gEi", "_CPPv4N1n1A1gERK1Bb", "_CPPv41hv"),
    "c.html": ids("_CPPv44gradv", "grad", "c-api"), "guide/tutorial.html": ids("start"),
    "_downloads/1/tutorial.rst": "", "x/dup.html": "", "y/dup.html": "",
    f"function_new{HASH}": "",
}


@pytest.mark.parametrize("href, expected", [
    ("a.html#some-section", ("b.html#some-section", False)),
    ("a.html#_CPPv4N1n1AE", ("b.html#_CPPv4N1n1AE", True)),
    ("b.html#_CPPv4N1n1A1fEv", ("b.html#_CPPv4N1n1A1fEi", True)),
    ("b.html#_CPPv3N1n1A1gERK1B", ("b.html#_CPPv4N1n1A1gERK1Bb", False)),
    ("a.html#_CPPv4N1n1A1hEv", ("b.html#_CPPv41hv", False)),
    ("a.html#_CPPv4N1n1A4gradEv", ("b.html#_CPPv4N1n1AE", False)),
    ("classn_1_1_a.html", ("b.html#_CPPv4N1n1AE", True)),
    (f"function_old{HASH}", (f"function_new{HASH}", False)),
    ("a.html#exhale-class-Int8Cache", ("a.html#exhale-class-int8cache", True)),
    ("a.html#file-deploy.h", ("a.html#file-deploy-h", True)),
    ("a.html#torch.jit.Module.apply", ("a.html#torch.nn.Module.apply", False)),
    ("a.html#torch.nn.Module.gone", ("a.html#torch.nn.Module", False)),
    ("a.html#instalation", ("a.html#installation", False)),
    ("A.html", ("a.html", True)),
    ("tutorial.html#start", ("guide/tutorial.html#start", False)),
    ("guide/tutorial.rst#start", ("guide/tutorial.html#start", True)),
    ("guide/tutorial.rst#no", ("guide/tutorial.html", False)),
    ("guide/tutoral.html", ("guide/tutorial.html", False)),
    ("www.example.org/policies/", ("https://www.example.org/policies/", False)),
    ("a.html#_CPPv4N1x1B4gradEv", None), ("a.html#_CPPv44gradi", None),
    ("gone.html#windows", None), ("c.html#usage", None), ("b.html#id3", None),
    ("a.html#conv3d-layer", None), ("a.html#torch.add_", None), ("a.html#x.Other.apply", None),
    ("c.html#_grad", ("c.html#grad", False)), ("c.html#C%23-API", None),
    ("dup.html", None), ("d.html", None), ("gone/", None),
])
def test_rule(site, href, expected):
    assert site.write(FILES).link(href).check().suggestions() == {href: expected}


@pytest.mark.parametrize("href, there", [
    ("_modules/pkg/_core.html", "_modules/pkg/core.html"),
    ("_modules/pkg/Core.html", "_modules/pkg/core.html"),
    ("_modules/_pkg/core/", "_modules/pkg/core/index.html"),
    ("en/_modules/a_b.html", "en/_modules/ab.html"),
    ("_modules/m.html#Tensor", "_modules/m.html#tensor"),
    ("_modules/m.html#m.f", "api.html#m.f"),
    ("api/_core.html", "api/core.html"), ("_impl/a.html", "impl/a.html"),
    ("gen/m.Tensor/", "gen/m.tensor/index.html"), ("gen/m.add_/", "gen/m.add/index.html"),
    ("gen/m.f.html", "gen/m-f.html"), ("classn_1_1_a.html", "classn_1_1a.html"),
    ("_images/plot-1.png", "_images/plot1.png"),
    ("a.html#cmdoption-V", "a.html#cmdoption-v"), ("a.html#envvar-A_B", "a.html#envvar-ab"),
    ("a.html#Listed", "a.html#listed"), ("a.html#m._f", "a.html#m-f"),
    ("a.html#m.Tensor", "a.html#m-tensor#m.tensor"),
    ("a.html#see-also", "b.html#see-also"),
    ("a.html#_CPPv4IENSt4hashI1AEE", "a.html#_CPPv4IENSt4hashI1BEE"),
    ("structstd_1_1hash_3_01_a_01_4.html", "a.html#_CPPv4IENSt4hashI1BEE"),
])
def test_another_thing_of_a_like_name_is_not_certain(site, href, there):
    page, *names = there.split("#")
    site.write({"a.html": "", "_modules/m.html": "", page: ids(*names)})
    site.write({"objects.inv": inventory(
        "listed py:function 1 a.html#$ -", "m.f py:function 1 api.html#$ -",
        "see-also std:label -1 b.html#$ -")})
    suggestion = site.link(href).check().suggestions()[href]
    assert not suggestion or not suggestion[1]


@pytest.mark.parametrize("id", ["feeding", "feeding-time"])
@pytest.mark.parametrize("on_page", ["", "feeding-dogs"])
@pytest.mark.parametrize("is_label", [False, True])
def test_one_matching_id_is_no_proof(site, id, on_page, is_label):
    site.write({"index.html": f'<p><a href="dogs.html#{id}">Feeding dogs</a></p>',
                "dogs.html": ids(on_page), "cats.html": ids(id),
                "objects.inv": inventory(*[f"{id} std:label -1 cats.html#$ Cats"] * is_label)})
    assert list(site.check().suggestions().values()) == [
        ("dogs.html#feeding-dogs" if on_page else f"cats.html#{id}", False)]


def test_a_download_button_is_not_turned_to_its_own_page(site):
    site.write({"nb.html": links("nb.ipynb"), "other.html": ""}).link("other.ipynb")
    assert site.check().suggestions() == {
        "nb.ipynb": ("nb.html", False), "other.ipynb": ("other.html", True)}


def hrefs(report):
    return {one["href"]: one["suggestion"]["href"] for one in report.occurrences
            if "suggestion" in one}


@pytest.mark.parametrize("extra", [
    {"404.html": ""}, {"extra.html": "", "objects.inv": inventory("a std:doc -1 a/ A")}])
def test_a_dirhtml_site_gets_folders(site, extra):
    expected = {
        "../target.html": "../target/", "../target.rst#x-y": "../target/#x-y",
        "target.md": "../target/", "target.html": "../target/", "target": "../target/",
        "../Target/index.html": "../target/", "#x-y": "../target/#x-y", "../index.rst": "../",
        "../old/#x-y": "../target/#x-y"}
    site.write({"index.html": "", "target/index.html": ids("x-y"), "a/index.html": links(*expected),
                "old/index.html": stub("../target/index.html"), **extra})
    assert hrefs(site.check()) == expected


def test_an_html_site_keeps_index_html(site):
    site.write({"a.html": links("guide/index.rst"), "guide/index.html": ""})
    assert hrefs(site.check()) == {"guide/index.rst": "guide/index.html"}


@pytest.mark.parametrize("old, new", [("_1ga", "_1ga"), ("_1a", "_1ga"), ("_1ga", "_1a")])
@pytest.mark.parametrize("ending", [".html", "/index.html"])
def test_a_group_member_is_known_by_its_hash(site, old, new, ending):
    before, after = (f"function_group__{name}{HASH[3:-5]}{ending}"
                     for name in ("a" + old, "b" + new))
    assert site.write({after: ""}).link(before).check().suggestions() == {before: (after, False)}


def test_a_place_behind_a_doubtful_redirect_is_not_certain(site, server):
    server.routes = {"/latest.html": redirect(302, "/2.9/a.html"), "/2.9/a.html": "",
                     "/2.9/objects.inv": inventory("m.f py:function 1 b.html#$ -"),
                     "/2.9/b.html": ids("m.f")}
    report = site.link(server.url + "/latest.html#m.f").online()
    assert list(report.suggestions().values()) == [(server.url + "/2.9/b.html#m.f", False)]


@pytest.mark.parametrize("href, expected, is_certain", [
    ("help@proj.org", "mailto:help@proj.org", False),
    ("a.b+c@lists.proj.de?subject=x", "mailto:a.b+c@lists.proj.de?subject=x", False),
    ("#help@proj.org", "mailto:help@proj.org", False),
    ("malto:help@proj.org", "mailto:help@proj.org", False),
    ("mailto://help@proj.org", "mailto:help@proj.org", False),
    ("mailto:mailto:help@proj.org", "mailto:help@proj.org", False),
    ("mailto:proj.org", "https://proj.org/", False),
    ("htps://h.example/", "https://h.example/", False),
    ("httpshttps://h.example/a", "https://h.example/a", False),
    ("www.example.org:8443/a", "https://www.example.org:8443/a", False),
    ("#c.html#x", "c.html#x", True), ("#c.html%23x", "c.html#x", True), ("#c.html", "c.html", True),
    ("#c.md#x", "c.html#x", True), ("#sub/#x", "sub/#x", True),
    ("#document-g#term-A", "#term-A", True),
    ("index.html#document-g#term-A", "index.html#term-A", True),
    ("#document-g#twice", "#twice", False), ("#document-g#id1", "#id1", False),
    ("#document-g#gone", "#document-g", False), ("c.html#x#x", "c.html#x", True),
    ("c.html#y#x", "c.html#x", False), ("c.html)", "c.html", True), ("c.html.", "c.html", False),
    ("c.html#x%3E", "c.html#x", False),
    ("logo@2x.png", None, False), ("mailto:nobody", None, False), ("#c.html#gone", None, False),
    ("#sub", None, False), ("http/gone.html", None, False), ("sub/...", None, False),
])
def test_a_link_that_is_written_wrongly(site, href, expected, is_certain):
    site.write({"c.html": ids("x"), "sub/index.html": ids("x"), "index.html": links(href) + ids(
        "document-g", "term-A", "twice", "twice", "id1")})
    suggestion = site.check().occurrences[0].get("suggestion", {})
    assert (suggestion.get("href"), suggestion.get("certain", False)) == (expected, is_certain)


def test_a_web_address_that_is_written_wrongly(site, server):
    server.routes = {"/p": ids("x"), "/p_(q)": "", "/p_": ""}
    url, host = server.url + "/p", server.url[len("http://"):]
    certain = [f"<{url}>", f"%3C{url}%3E", f"({url})", f"'{url}'", f"\u201c{url}\u201d", f"<{url}",
               f"#{url}", url + "%3E", url + ">`_", url + "%60__", url + ")", url + "%20",
               f"htp://{host}/p", f"hhttp://{host}/p", f"http//{host}/p", f"http;//{host}/p",
               f"http://{host}/p%22"]
    expected = {href: (url, True) for href in certain}
    expected.update({
        url + ".": (url, False), url + "),": (url, False), f"<{url}#x>": (url + "#x", True),
        f"({url}_(q))": (url + "_(q)", True), f"<{url}_>": (url + "_", True), url + "_(q))": (
            url + "_(q)", True), f"<{url}q>": None, url + "q%3E": None, url + "__": None,
        f"htp://{host}/q": None})
    report = site.link(*expected).online()
    assert report.suggestions() == expected
    assert hrefs(report) == {href: each[0] for href, each in expected.items() if each}


@pytest.mark.parametrize("page", ["index.html", "sub/a.html"])
@pytest.mark.parametrize("front, is_certain", [
    ("../", True), ("./", True), ("/", True), ("../_static/", False), ("gone.html?to=/", None)])
def test_a_path_before_a_url(site, server, page, front, is_certain):
    server.routes["/a.html"] = ids("x")
    url = server.url + "/a.html#x"
    assert site.write({page: links(front + url, "../http")}).online().suggestions() == {
        front + url: None if is_certain is None else (url, is_certain), "../http": None}


def test_a_move_is_as_certain_as_its_redirect(site, server):
    server.routes = {"/a": redirect(301, "/a/"), "/a/": "", "/blog/": "",
                     "/b": redirect(301, "/blog/")}
    url = server.url
    assert site.link(url + "/a", url + "/b", url + "/a)", url + "/b)").online().suggestions() == {
        url + "/a": (url + "/a/", True), url + "/a)": (url + "/a/", True),
        url + "/b": (url + "/blog/", False), url + "/b)": (url + "/blog/", False)}


def test_a_suggestion_is_written_like_the_link(site):
    site.write({"a.html": ids("x-y"), "sub/p.html": links(
        "../A.html", "../a.html?q#X-Y", "https://h.example/A.html#x-y:~:text=z")})
    report = site.check("--site-url", "https://h.example/")
    assert {one["suggestion"]["href"] for one in report.occurrences} == {
        "../a.html", "../a.html?q#x-y", "https://h.example/a.html#x-y:~:text=z"}


QUERIES = {"A.html?a=1": "a.html?a=1", "a.rst?a=1&amp;b#x-y": "a.html?a=1&b#x-y",
           "b.html?a=1#m.f": "a.html?a=1#m.f", "x/a.html?a=1": "a.html?a=1",
           "a.html?a=1#X_Y": "a.html?a=1#x-y", "a.html?a=1##x-y": "a.html?a=1#x-y",
           "Sub/?a=1": "sub/?a=1", "old.html?a=1#m.g": "c.html?a=1#m.g"}


@pytest.mark.parametrize("href", QUERIES)
@pytest.mark.parametrize("is_external", [False, True])
def test_a_suggestion_keeps_the_query(site, server, href, is_external):
    linked = Site(site.top / "www") if is_external else site
    linked.write({
        "a.html": ids("x-y", "m.f"), "b.html": "", "c.html": ids("m.g"), "sub/index.html": "",
        "old.html": stub("a.html", passes_fragment=True),
        "objects.inv": inventory("m.f py:function 1 a.html#$ -", "m.g py:function 1 c.html#$ -",
                                 "sub/index std:doc -1 sub/ S")})
    server.serve_folder(linked.path)
    server.routes.update({url: server.routes[url.partition("?")[0]] for url in (
        "/a.html?a=1", "/a.html?a=1&b", "/b.html?a=1", "/c.html?a=1", "/old.html?a=1")})
    server.routes["/sub/?a=1"] = ""
    start = server.url + "/" if is_external else ""
    assert list(hrefs(site.link(start + href).online()).values()) == [start + QUERIES[href]]


def test_a_repair_keeps_the_query(site):
    site.write({"a.html": "", "index.html": f'<nav>{links("A.html?a=1")}</nav><main></main>'})
    assert site.run("--repair").returncode == 0
    assert 'href="a.html?a=1"' in (site.path / "index.html").read_text()


def test_a_suggestion_stays_in_its_version(site):
    site.write({"1/objects.inv": inventory(), "1/a.html": links("#m.f"),
                "2/objects.inv": inventory(), "2/b.html": ids("m.f")})
    assert site.check().suggestions() == {"#m.f": None}


def test_each_of_many_versions_is_searched(site):
    for version in range(20):
        site.write({f"{version}/objects.inv": inventory(), f"{version}/a.html": links("#m.f"),
                    f"{version}/b.html": ids("m.f")})
    assert sorted(one["suggestion"]["target"] for one in site.check().occurrences) == sorted(
        f"{version}/b.html#m.f" for version in range(20))


def test_a_markup_error_is_named(site):
    site.write({"index.html": '<a href="#id20"><span class="problematic">*</span></a>'})
    finding, = site.check().findings
    assert finding["kind"] == "missing-anchor" and "markup error" in finding["message"]


def test_a_remote_inventory_is_not_believed_unseen(site, server):
    server.routes = {"/objects.inv": inventory("m.f py:function 1 b.html#$ -"),
                     "/a.html": "", "/b.html": ""}
    assert list(site.link(server.url + "/a.html#m.f").online().suggestions().values()) == [None]
    assert "/b.html" in server.paths()


def test_the_inventory_may_be_only_behind_a_stub(site, server):
    server.routes = {"/2.9/objects.inv": inventory("m.f py:function 1 b.html#$ -"),
                     "/2.9/a.html": "", "/2.9/b.html": ids("m.f"),
                     **{f"/stable/{p}": stub(f"../2.9/{p}", True) for p in ("a.html", "b.html")}}
    report = site.link(server.url + "/stable/a.html#m.f").online()
    assert list(report.suggestions().values()) == [(server.url + "/stable/b.html#m.f", True)]


@pytest.mark.parametrize("folder", ["f{}", "docs/f{}/api", "docs/en/latest/f{}"])
def test_few_inventories_are_asked_for_whatever_the_timing(site, server, folder):
    folders = [folder.format(number) for number in range(500)]
    site.link(*(f"{server.url}/{each}/gone.html{end}" for each in folders for end in ("", ")")))
    results = []
    for seed in (1, 2):
        chance, server.requests = random.Random(seed), []
        server.default = lambda handler: reply(404, delay=chance.random() / 500)(handler)
        report = site.online()
        asked = sorted(each.path for each in server.requests if each.path.endswith("objects.inv"))
        assert 2 <= len(asked) <= 49 and "only some of the many folders" in report.stderr
        results.append((asked, report.text))
    assert results[0] == results[1]


def test_an_inventory_high_up_serves_every_folder(site, server):
    folders = [f"f{number:02}" for number in range(40)]
    server.routes = {"/b.html": ids("m.f"), "/objects.inv": inventory(
        "m.f py:function 1 b.html#$ -", *(f"{one} std:doc -1 {one}/a.html -" for one in folders))}
    others = [f"v{number:02}" for number in range(11)]
    report = site.link(*(f"{server.url}/{one}/gone.html#m.f" for one in folders + others)).online()
    # The last was not asked for an inventory, and may be another version with one of its own.
    assert list(report.suggestions().values()) == [
        (server.url + "/b.html#m.f", each != "v10") for each in folders + others]
    assert not [each for each in server.requests if each.path == "/f00/objects.inv"]


PREFIX = "https://pytorch.org/cppdocs/"
MOVE = TESTS / "cppdocs-move"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("move")
    for name in ("cppdocs", "tutorials"):
        sphinx_build(MOVE / name, folder / name)
    return folder


def assert_the_move_is_explained(report):
    assert (len(report.findings), len(report.occurrences)) == (11, 23)
    suggested = report.suggestions()
    for line in (MOVE / "suggestions.tsv").read_text().splitlines():
        link, expected = line.split("\t")
        target, is_certain = suggested[PREFIX + link] or (None, False)
        assert not is_certain if expected == "?" else target == PREFIX + expected
    for one in report.occurrences:
        lines = (MOVE / "tutorials" / one["source"]["file"]).read_text().splitlines()
        assert f"<{one['href']}>" in lines[one["source"]["line"] - 1]
    assert "at::Tensor::register_hook" in [one.get("symbol") for one in report.occurrences]


def test_cppdocs_move_from_a_folder(built):
    assert_the_move_is_explained(check(built / "tutorials", "--map", f"{PREFIX}={built}/cppdocs"))


def test_cppdocs_move_over_http(built, server):
    server.serve_folder(built / "cppdocs")
    assert_the_move_is_explained(Report(run(
        built / "tutorials", "--format=json", f"--map={PREFIX}={server.url}/", "--allow-private",
        r"--exclude=^https?://(?!pytorch\.org/cppdocs/|127\.0\.0\.1)")))
    paths = [each.path for each in server.requests]
    assert len(paths) == len(set(paths))


def test_cppdocs_move_is_mended_with_no_build_of_the_tutorials(built, tmp_path):
    shutil.copytree(MOVE / "tutorials", tmp_path / "tutorials")

    def check_tutorials(*arguments):
        return check(built / "cppdocs", "--site-url", PREFIX, "--links-from=tutorials", *arguments,
                     cwd=tmp_path)

    report = check_tutorials("--fix")
    assert (report.code, len(report.findings), len(report.occurrences)) == (1, 11, 23)
    for one in report.occurrences:
        lines = (MOVE / one["page"]).read_text().splitlines()
        assert f"<{one['href']}>" in lines[one["line"] - 1]
    doubtful = {href for href, each in report.suggestions().items() if not each or not each[1]}
    assert set(check_tutorials().suggestions()) == doubtful < set(report.suggestions())

    function = "api/function_namespacetorch_1_1autograd_1a"
    decisions = {
        "api/classat_1_1_tensor.html": "api/aten/tensor.html#_CPPv4N2at6TensorE",
        function + "1403bf65b1f4f8c8506a9e6e5312d030.html": "api/autograd/gradient.html",
        function + "b9fa15dc09a8891c26525fb61d33401a.html": "api/autograd/gradient.html",
        "api/library_root.html": "api/index.html", "notes/faq.html": "faq.html",
        "api/namespace_torch__nn.html": "api/nn/index.html",
        "api/namespace_torch__optim.html": "api/optim/index.html"}
    (tmp_path / "moves").write_text(
        "".join(f"{PREFIX}{old} {PREFIX}{new}\n" for old, new in decisions.items()))
    check_tutorials("--replace=moves", "--fix")
    clean = check_tutorials()
    assert (clean.code, clean.findings) == (0, [])
    assert clean.summary["links"] == report.summary["links"]


@pytest.mark.parametrize("old, there, new", [
    ("view", "kokkos-view", "kokkos-view"), ("kokkos-view", "view", "view"),
    ("parallel-for", "kokkos-parallel-for nested-kokkos-parallel-for", "kokkos-parallel-for"),
    ("view", "kokkos-view old-view", None), ("view", "preview", None),
    ("view", "how-to-view", None), ("usage", "advanced-usage", None),
    ("all-options", "options", "options"), ("advanced-usage", "usage", None)])
def test_a_heading_gains_or_loses_its_namespace(site, old, there, new):
    site.write({"a.html": ids(*there.split())}).link("a.html#" + old)
    assert list(site.check().suggestions().values()) == [new and ("a.html#" + new, False)]
