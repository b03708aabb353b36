"""--against and --write-redirects."""

import shutil

import pytest

from support.program import Site, ids, inventory, module, sphinx_build, stub


def page(body):
    return f'<nav id="sidebar"></nav><div role="main"><span id="theme-top"></span>{body}</div>'


@pytest.fixture
def old(site):
    site.write({
        "nn.html": page(ids("stays")).replace("theme-top", "renamed"), "other.html": ids("usage"),
        "gen/Linear.html": ids("nn.Linear"), "gen/Conv.html": ids("nn.Conv", "größe", "maße"),
        "new/faq.html": ids("why", "how", "when", "who"),
        "served.html": stub("new/faq.html", True),
        "objects.inv": inventory("nn.Linear py:class 1 gen/Linear.html#$ -",
                                 "nn.Conv py:class 1 gen/Conv.html#$ -",
                                 "größe py:data 1 gen/Conv.html#$ -")})
    return Site(site.top / "old").write({
        "nn.html": page(ids("stays", "id3", "index-7", "usage") + ids("nn.Linear")),
        "other.html": page(ids("usage")),
        "faq.html": page(ids("why", "how", "when", "who", "größe", "maße")),
        "split.html": page(ids("nn.Conv")), "gone.html": page(""), "served.html": page(ids("why")),
        "_modules/m.html": page(ids("f")),
        "objects.inv": inventory("nn.Linear py:class 1 nn.html#$ -",
                                 "nn.Conv py:class 1 split.html#$ -",
                                 "größe py:data 1 faq.html#$ -",
                                 "faq std:doc -1 faq.html FAQ")})


def test_what_was_lost_and_where_it_went(site, old):
    report = site.check("--against", "old")
    assert report.code == 0
    assert report.pairs == {
        ("removed-anchor", "nn.html#nn.Linear"), ("removed-anchor", "nn.html#usage"),
        ("removed-page", "faq.html"), ("removed-page", "split.html"), ("removed-page", "gone.html")}
    assert report.suggestions() == {
        "nn.html#nn.Linear": ("gen/Linear.html#nn.Linear", True), "nn.html#usage": None,
        "faq.html": ("new/faq.html", True), "faq.html#why": ("new/faq.html#why", True),
        "faq.html#gr%C3%B6%C3%9Fe": ("gen/Conv.html#größe", True), "gone.html": None,
        **{f"faq.html#{id}": (f"new/faq.html#{id}", True) for id in ("how", "when", "who")},
        "faq.html#ma%C3%9Fe": ("gen/Conv.html#maße", False),
        "split.html": ("gen/Conv.html", True),
        "split.html#nn.Conv": ("gen/Conv.html#nn.Conv", True)}
    assert [one["line"] for one in report.occurrences if one["page"] == "nn.html"] == [5, 4]
    assert "old/nn.html:5: warning: 2 published anchors left" in site.run("--against", "old").stdout


def test_against_an_inventory_by_path_and_by_url(site, old, server):
    server.serve_folder(old.path)
    expected = {("removed-anchor", "nn.html#nn.Linear"), ("removed-page", "faq.html"),
                ("removed-page", "split.html")}
    assert site.check("--against", "old/objects.inv").pairs == expected
    assert site.online("--against", server.url + "/objects.inv").pairs == expected
    for source in ("missing", "old/faq.html", server.url + "/objects.inv"):
        result = site.run("--against", source)
        assert result.returncode == 2 and source in result.stderr


@pytest.fixture
def redirected(site, old):
    assert site.run("--against", "old", "--write-redirects", "extra").returncode == 0
    shutil.copytree(site.top / "extra", site.path, dirs_exist_ok=True)
    assert ("removed-anchor", "nn.html#nn.Linear") in site.check("--against", "old").pairs
    script = '<script src="_static/anchorwatch-redirects.js"></script>'
    return site.write({"nn.html": script + ids("stays")})


def test_what_the_redirects_serve_is_no_longer_lost(redirected):
    report = redirected.link("faq.html#größe", "nn.html#nn.Linear").check("--against", "old")
    assert report.pairs == {("removed-anchor", "nn.html#usage"), ("removed-page", "gone.html"),
                            ("removed-anchor", "faq.html#maße")}


def test_what_an_earlier_build_only_redirected_is_guarded_too(redirected):
    shutil.copytree(redirected.path, redirected.top / "last")
    (redirected.path / "faq.html").unlink()
    found = redirected.write({"nn.html": ids("stays")}).check("--against", "last").suggestions()
    assert found["faq.html"] == ("new/faq.html", True)
    assert found["nn.html#nn.Linear"] == ("gen/Linear.html#nn.Linear", True)


def test_ids_that_nobody_links_to_are_noise(site):
    Site(site.top / "old").write({"p.html": "".join(f'<span id="{id}"></span>' for id in (
        "my-label", "_CPPv31fv", "n::f", "cell-3f2a9c81-77de")) + '<input id="q"><svg id="g">'})
    assert site.write({"p.html": ""}).check("--against", "old").pairs == {
        ("removed-anchor", "p.html#my-label")}


def test_a_later_run_keeps_earlier_redirects(redirected, old):
    old.write({"nn.html": ids("nn.Linear", "nn.Conv")})
    redirected.run("--against", "old", "--write-redirects", "extra")
    script = (redirected.top / "extra/_static/anchorwatch-redirects.js").read_text()
    assert "Linear.html" in script and "Conv.html" in script


@pytest.mark.parametrize("start, end", [
    ("faq.html", "new/faq.html"), ("faq.html#why", "new/faq.html#why"),
    ("faq.html#größe", "gen/Conv.html#gr%C3%B6%C3%9Fe"),
    ("faq.html#constructor", "new/faq.html#constructor"),
    ("nn.html#nn.Linear", "gen/Linear.html#nn.Linear"), ("nn.html#stays", "nn.html#stays")])
def test_a_browser_follows_the_redirects(redirected, server, browser, start, end):
    server.serve_folder(redirected.top)
    browser.get(f"{server.url}/html/{start}")
    module("selenium.webdriver.support.wait").WebDriverWait(browser, 10).until(
        lambda _: browser.current_url == f"{server.url}/html/{end}")


def test_a_stub_counts_the_anchors_that_it_cannot_send_on(site):
    Site(site.top / "old").write({
        "split.html": ids("m.f", "m.g", "credits", "usage"),
        "objects.inv": inventory("m.f py:function 1 split.html#$ -")})
    site.write({"f.html": ids("m.f", "m.g"),
                "objects.inv": inventory("m.f py:function 1 f.html#$ -")})
    said = site.run("--against", "old", "--write-redirects", "extra").stderr
    assert "pages 1, anchors 0; left without one: 2" in said
    assert "no redirect for split.html#credits, split.html#usage\n" in said
    assert '"m.f": "f.html#m.f"' in (site.top / "extra/split.html").read_text()


def test_what_is_left_without_a_redirect_is_named(site, old):
    def named():
        said = site.run("--against", "old", "--write-redirects", "extra").stderr
        return said.split("no redirect for ")[1].splitlines()[0].split(", ")

    assert sorted(named()) == ["faq.html#maße", "gone.html", "nn.html#usage"]
    old.write({f"gone-{number}.html": "" for number in range(20)})
    assert named()[10:] == ["..."]


def test_other_peoples_files_are_not_overwritten(site, old):
    extra = Site(site.top / "extra").write({"faq.html": "mine"})
    result = site.run("--against", "old", "--write-redirects", "extra")
    assert result.returncode == 2 and "faq.html" in result.stderr
    assert (extra.path / "faq.html").read_text() == "mine" and (extra.path / "split.html").exists()


def test_an_inventory_cannot_place_a_stub_outside(site):
    site.write({"escape.html": ids("m.f")})
    (site.top / "old.inv").write_bytes(inventory("m.f py:function 1 a/../../escape.html#$ -"))
    site.run("--against", "old.inv", "--write-redirects", "extra")
    assert not (site.top / "escape.html").exists()


@pytest.mark.parametrize("before, after, source", [
    ({"xp.html": ids("windows-xp", "known-issues")}, {"gpu.html": ids("known-issues")}, "old"),
    ({"a.html": ids("big-one"), "b.html": ids("big-one")},
     {"a.html": "", "b.html": ids("big-one"),
      "objects.inv": inventory("big-one std:label -1 b.html#$ -")}, "old"),
    ({"cuda/install.html": ids("cuda")}, {"rocm/install.html": ids("rocm")}, "old"),
    ({"a.html": ids("_CPPv4N1n1fEi", "_CPPv4N1n1fEd")}, {"a.html": ids("_CPPv4N1n1fEd")}, "old"),
    ({"objects.inv": inventory("quick-start std:label -1 a.html#$ -")},
     {"a.html": "", "b.html": ids("quick-start")}, "old/objects.inv")])
def test_a_chance_likeness_is_no_move(site, before, after, source):
    Site(site.top / "old").write(before)
    report = site.write(after).check("--against", source, "--write-redirects", "extra")
    assert report.findings and not any(each[1] for each in report.suggestions().values() if each)
    assert not (site.top / "extra").exists()


def test_an_anchor_that_changes_within_a_page_in_a_folder(site):
    Site(site.top / "old").write({"api/c.html": ids("_CPPv4N1n1fEi")})
    script = '<script src="../_static/anchorwatch-redirects.js"></script>'
    site.write({"api/c.html": script + ids("_CPPv4N1n1fEl")})
    site.run("--against", "old", "--write-redirects", "html")
    assert site.check("--against", "old").findings == []


@pytest.mark.parametrize("before, after, expected", [
    ("one setup two", "one getting-ready two", {"setup": "getting-ready"}),
    ("old-title one last", "new-title one id4 final", {"old-title": "new-title", "last": "final"}),
    ("one setup two", "one this that two", {"setup": None}),
    ("one this that two", "one setup two", {"this": None, "that": None}),
    ("one setup two three", "one two ready three", {"setup": None}),
    ("one setup two three", "one ready three two", {"setup": None}),
    ("one m.f two", "one m.g two", {"m.f": None})])
def test_a_reworded_heading(site, before, after, expected):
    Site(site.top / "old").write({"a.html": page(ids(*before.split()))})
    site.write({"a.html": page(ids(*after.split()))}).link(*(f"./a.html#{id}" for id in expected))
    assert site.check("--against", "old").suggestions() == {
        f"{start}a.html#{old}": new and (f"a.html#{new}", False)
        for old, new in expected.items() for start in ("", "./")}


def test_a_repair_with_nothing_to_do_changes_no_suggestion(site):
    Site(site.top / "old").write({"a.html": page(ids("one", "setup", "two"))})
    site.write({"a.html": page(ids("one", "getting-ready", "two"))}).link("./a.html#setup")
    expected = dict.fromkeys(("a.html#setup", "./a.html#setup"), ("a.html#getting-ready", False))
    assert site.check("--against", "old").suggestions() == expected
    assert site.check("--against", "old", "--repair").suggestions() == expected


@pytest.mark.parametrize("heading", ["nested-types", "inner-kinds"])
@pytest.mark.parametrize("namesakes", [0, 1, 2])
def test_one_heading_does_not_move_a_page(site, heading, namesakes):
    members = [f"_CPPv4N1A1{name}Ev" for name in "abcdef"]
    Site(site.top / "old").write({"api/a.html": ids("class-a", "design", heading, *members)})
    site.write({"api/b.html": ids("class-b", heading), **dict(
        [("ref/a.html", ids("class-a", "design")), ("misc/a.html", ids("more"))][:namesakes])})
    found = site.check("--against", "old", "--write-redirects", "extra").suggestions()
    assert not any(each[1] for each in found.values() if each)
    assert not (site.top / "extra").exists()
    assert not namesakes or found["api/a.html"] == ("ref/a.html", False)


@pytest.mark.parametrize("moved", [["feeding"], ["feeding", "walks"]])
def test_a_section_is_no_proof_while_its_page_is_there(site, moved):
    Site(site.top / "old").write({"dogs.html": ids("dogs", *moved)})
    site.write({"dogs.html": ids("dogs"), "cats.html": ids(*moved)})
    assert site.check("--against", "old").suggestions()["dogs.html#feeding"] == (
        "cats.html#feeding", False)


def test_a_renamed_page_is_known_by_its_sections(site):
    Site(site.top / "old").write({"a.html": ids("old-title", "first-part", "second-part")})
    site.write({"b.html": ids("new-title", "first-part", "second-part")})
    assert site.check("--against", "old").suggestions()["a.html"] == ("b.html", True)


def test_after_a_plain_rename_no_page_loads_a_missing_script(site):
    source = Site(site.top / "docs").write({
        "conf.py": "", "index.rst": "T\n=\n",
        "install.rst": ":orphan:\n\nInstalling\n==========\n"})
    sphinx_build(source.path, site.top / "old")
    (source.path / "install.rst").rename(source.path / "setup.rst")
    sphinx_build(source.path, site.path)
    site.run("--against=old", "--write-redirects=docs/redirects")
    source.write({"conf.py": 'html_extra_path = ["redirects"]\n'
                             'html_js_files = ["anchorwatch-redirects.js"]'})
    sphinx_build(source.path, site.path)
    assert "anchorwatch-redirects.js" in (site.path / "index.html").read_text()
    assert site.check("--against=old").findings == []


def publish(site, name, documents, builder="html"):
    source = Site(site.top / f"{name}-source").write({"conf.py": "", "index.rst": "T\n=\n", **{
        path: ":orphan:\n\n" + text for path, text in documents.items()}})
    sphinx_build(source.path, site.top / name, builder=builder)


@pytest.mark.parametrize("new_page", ["a", "b"])
def test_a_reworded_heading_is_known_by_its_label(site, new_page):
    text = "Top\n===\n\n{}\n-----\n\n.. _table:\n\nA.\n\n.. _set-up:\n\n{}\n----------\n"
    publish(site, "old", {"a.rst": text.format("First", "Installing")})
    publish(site, "html", {new_page + ".rst": text.format("Other", "Unpacking")})
    found = site.link("./a.html#installing").check("--against=old").suggestions()
    assert found["a.html#installing"] == (new_page + ".html#set-up", False)
    assert found["a.html#first"] is None
    assert new_page == "b" or found["./a.html#installing"] == found["a.html#installing"]


@pytest.mark.parametrize("source", ["old", "old/objects.inv"])
def test_a_page_with_one_section_moves_with_its_title(site, source):
    text = "Walking dogs\n============\n"
    publish(site, "old", {"part/a_b.rst": text})
    publish(site, "html", {"a-b.rst": text}, "dirhtml")
    site.run("--against", source, "--write-redirects=extra")
    assert 'url=../a-b/"' in (site.top / "extra/part/a_b.html").read_text()
