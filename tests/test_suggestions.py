"""Where a broken link should lead, and when to say nothing."""

import pytest

from support.program import TESTS, Report, check, ids, inventory, links, run, sphinx_build, stub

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


def test_a_suggestion_is_written_like_the_link(site):
    site.write({"a.html": ids("x-y"), "sub/p.html": links(
        "../A.html", "../a.html?q#X-Y", "https://h.example/A.html#x-y:~:text=z")})
    report = site.check("--site-url", "https://h.example/")
    assert {one["suggestion"]["href"] for one in report.occurrences} == {
        "../a.html", "../a.html?q#x-y", "https://h.example/a.html#x-y:~:text=z"}


def test_a_suggestion_stays_in_its_version(site):
    site.write({"1/objects.inv": inventory(), "1/a.html": links("#m.f"),
                "2/objects.inv": inventory(), "2/b.html": ids("m.f")})
    assert site.check().suggestions() == {"#m.f": None}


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
        assert suggested[PREFIX + link] is None if expected == "?" else (
            suggested[PREFIX + link][0] == PREFIX + expected)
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
