"""What makes a fix certain: each proof of src/suggest/proofs.c, and each of its exceptions."""

import re

import pytest

from support.program import TOP, Site, ids, inventory, links, run, sphinx_build, stub
from support.server import redirect, reply

SITE = "https://h.example/"
SOURCES = TOP / "src"


def proofs(site, *options, **more):
    """The old address -> the new one and its proof, which is None for a guess."""
    text = run(site.path.name, "--allow-private", "--site-url", SITE, "--format=replace", *options,
               cwd=site.top, **more).stdout.replace(SITE, "")
    return {old: (new, proof or None) for proof, old, new in re.findall(
        r"^## .*?(?: \(proof: (\w+)\))?\n(?:# )?([^#\s]\S*) (\S+)$", text, re.M)}


def build(site, pages):
    """A page's value is its ids. "=Title" is its title, "name:role" an inventory object, and
    "name:std:label:Title" a label. A label's id is its name with dashes for spaces."""
    rows = []
    for page, parts in pages.items():
        names = []
        for part in parts.split(",") if "," in parts or "=" in parts else parts.split():
            name, *listed = part.split(":")
            id = name.replace(" ", "-")
            if part.startswith("="):
                rows.append(f"{page[:-5]} std:doc -1 {page} {part[1:]}")
            elif part:
                names.append(id)
                rows += [f"{name} {':'.join(listed[:2])} 1 {page}#{id} {[*listed, '-'][2]}"
                         for _ in listed[:1]]
        site.write({page: ids(*names)})
    return site.write({"objects.inv": inventory(*rows)})


def moves(site, before, after, *options):
    build(Site(site.top / "old"), before)
    return proofs(build(site, after), "--offline", "--against=old", *options)


def stubs(site):
    return {file.name: re.search(r'url=([^"]*)', file.read_text())[1]
            for file in (site.top / "extra").glob("*.html")}


def test_certainty_is_set_in_one_place():
    texts = {file.relative_to(SOURCES).as_posix(): file.read_text()
             for file in SOURCES.glob("*/*.[ch]")}

    def setters(field):
        return [name for name, text in texts.items()
                for _ in re.findall(rf"(?:\.|->){field}\s*[|&]?=(?!=)", text)]

    assert setters("certain") == ["suggest/proofs.c"]
    assert {name for name in setters("proof") if not name.startswith("fix/")} == {
        "suggest/proofs.c"}


def test_the_manual_lists_the_proofs():
    listed = re.findall(r'^    \{"(\w+)", GROUNDS_', (SOURCES / "suggest/proofs.c").read_text(),
                        re.M)
    manual = (TOP / "man/anchorwatch.1").read_text().split(".Ss Proofs")[1].split(".El")[0]
    assert re.findall(r"^\.It Cm (\w+)", manual, re.M) == list(dict.fromkeys(listed))


# Redirects


@pytest.fixture
def web(site, server):
    """Checks links whose hosts are all mapped to the server, as /scheme/host/path."""
    def local(url):
        return "/" + url.replace("://", "/").replace(":", "_")

    def check(routes, *hrefs, options=()):
        hosts = {re.match(r"\w+://[^/]*/", url)[0] for url in (*routes, *routes.values())
                 if isinstance(url, str) and re.match("https?://", url)}
        server.routes = {
            local(old): redirect(301, new) if isinstance(new, str) and new.startswith("http")
            else new for old, new in routes.items()}
        server.routes.update({local(new): ids("a") for new in routes.values() if isinstance(
            new, str) and new.startswith("http") and local(new) not in server.routes})
        return proofs(site.link(*hrefs or routes), *options,
                      *(f"--map={host}={server.url}{local(host)}" for host in hosts))

    return check


@pytest.mark.parametrize("old, new", [
    ("http://h.org/p", "https://h.org/p"), ("http://h.org/", "http://www.h.org/"),
    ("https://www.h.org/a/p.html", "https://docs.h.org/a/p.html"),
    ("https://h.org/guide", "https://h.org/guide/"),
    ("https://h.org/guide/index.html", "https://h.org/guide/"),
    ("https://h.org/A/P.html", "https://h.org/a/p/"),
    ("https://h.org/wiki/a/p", "https://h.org/a/p"),
    ("http://h.org/en/2.3/p?q=1", "https://h.org/en/2.3/p?q=1"),
    ("http://h.org/login", "https://h.org/login"),
    ("https://p.readthedocs.org/en/latest/", "https://p.readthedocs.io/en/latest/"),
    ("https://github.com/o/r", "https://github.com/p/s"),
    ("https://github.com/o/r/issues/1", "https://github.com/p/s/issues/1")])
def test_a_redirect_that_keeps_the_page(web, old, new):
    assert web({old: new}) == {old: (new, "redirect")}


@pytest.mark.parametrize("old, new", [
    *(("https://h.org/guide/setup", "https://h.org" + path) for path in (
        "/lander", "/session/new", "/guide/all-topics", "/guide/other-article", "/guide/",
        "/master/guide/setup", "/sv-se/guide/setup", "/guide/setup;jsessionid=1F",
        ":8443/guide/setup", "/guide/setup?session=1", "/blog/setup", "/guide/setup/setup")),
    ("https://h.org/paper.pdf", "https://h.org/paper"),
    ("https://h.org/paper.pdf", "https://h.org/paper.html"),
    ("https://h.org/tool-latest.tar.gz", "https://h.org/tool-3.2.1.tar.gz"),
    ("https://h.org/", "https://h.org/start"), ("https://h.org/1.0/p", "https://h.org/p"),
    ("https://h.org/stable/p", "https://h.org/v2/p"),
    ("https://h.org/view?id=3", "https://h.org/view"), ("https://h.org/p", "http://h.org/p"),
    ("https://h.org/p", "https://h.com/p"), ("https://h.org/p", "https://h.org.other.org/p"),
    ("https://one.github.io/p", "https://two.github.io/p"),
    ("https://docs.rs/p", "https://www.rs/p"),
    ("https://p.readthedocs.org/", "https://q.readthedocs.io/"),
    ("https://h.org/o/r", "https://h.org/p/s"),
    ("https://github.com/o/r.git", "https://github.com/o/r"),
    ("https://github.com/o/r", "https://github.com/p"),
    ("https://github.com/o", "https://github.com/p/s"),
    ("https://github.com/o/r/blob/master/a", "https://github.com/o/r/blob/main/a")])
def test_any_other_redirect_is_a_guess(web, old, new):
    assert web({old: new}) == {old: (new, None)}


def test_five_pages_that_lead_to_one_notice_are_left(site, server):
    old = [f"{server.url}/{name}/notice.html" for name in ("a", "b", "c", "d", "e")]
    server.routes = {url.removeprefix(server.url): redirect(301, "/notice.html") for url in old}
    server.routes["/notice.html"] = ""
    notes = "".join(f"See {url} now.\n\n" for url in old)
    (site.top / "notes.rst").write_text(notes)
    report = site.link().online("--links-from=notes.rst", "--fix")
    assert report.suggestions() == dict.fromkeys(old, (server.url + "/notice.html", False))
    assert (site.top / "notes.rst").read_text() == notes


@pytest.mark.parametrize("other, proof", [
    ("https://h.org/retired", None), ("https://h.org/retired#a", None),
    ("http://www.h.org/p", "redirect"), ("http://h.org/p/index.html#a", "redirect")])
def test_an_end_may_be_shared_only_by_spellings_of_one_address(web, other, proof):
    new = "https://h.org/p/"
    found = web({"https://h.org/p": new, other.split("#")[0]: new}, "https://h.org/p", other)
    assert found["https://h.org/p"] == (new, proof) and found[other][1] == proof


@pytest.mark.parametrize("end, proof", [
    ("https://h.org/2.1/x.html", None), ("https://other.org/stable/x.html", None),
    ("https://www.h.org/stable/x.html", "redirect")])
def test_a_refresh_page_is_judged_as_a_redirect(web, end, proof):
    old = "https://h.org/stable/x.html"
    assert web({old: stub(end), end: ids("a")}, old + "#a") == {old + "#a": (end + "#a", proof)}


@pytest.mark.parametrize("id, proof", [("a", "redirect"), ("gone", None)])
def test_the_new_address_is_judged_under_the_options_of_the_run(web, id, proof):
    old, new = "http://h.org/p", "https://h.org/p"
    assert web({old: new}, f"{old}#{id}", options=["--ignore-anchor=^http://h"]) == {
        f"{old}#{id}": (f"{new}#{id}", proof)}


@pytest.mark.parametrize("tag, is_certain", [("a href", True), ("script src", False)])
def test_the_new_address_is_judged_in_the_role_of_the_link(site, server, tag, is_certain):
    server.routes["/a.js"] = ""
    site.write({"index.html": f'<{tag}="htp://h.org/a.js"></{tag.split()[0]}>'})
    assert site.online("--site-url", SITE, f"--map=http://h.org/={server.url}/").suggestions() == {
        "htp://h.org/a.js": ("http://h.org/a.js", is_certain)}


@pytest.mark.parametrize("end, proof", [("https://h.org/p/", "miswritten"),
                                        ("https://h.org/q", None)])
def test_a_new_address_that_has_moved_is_followed(web, end, proof):
    assert web({"https://h.org/p": end}, "https://h.org/p)") == {"https://h.org/p)": (end, proof)}


# Links that were written wrongly


@pytest.mark.parametrize("href, proof", [
    ("NOTES.org", None), ("mylib.net", None), ("mylib.net/", None),
    ("mylib.net/a", "miswritten"), ("www.mylib.net", "miswritten")])
def test_a_name_with_no_scheme(web, href, proof):
    url = "https://" + href.lower() + "/" * ("/" not in href)
    assert web({url: reply()}, href) == {href: (url, proof)}


@pytest.mark.parametrize("href, expected", [
    ("c.html)", ("c.html", "miswritten")), ("c.html%60__", ("c.html", "miswritten")),
    ("c.html.", ("c.html", None)), ("c.html%2C", ("c.html", None)), ("c.html_", ("c.html", None)),
    ("c.html##x", ("c.html#x", "miswritten")), ("c.html#x#x", ("c.html#x", "miswritten")),
    ("c.html#document-g#x", ("c.html#x", "miswritten")), ("c.html#y#x", ("c.html#x", None)),
    ("c.html##twice", ("c.html#twice", None)), ("c.html##id1", ("c.html#id1", None)),
    ("c.rst#x", ("c.html#x", "source")), ("c.md#gone", ("c.html", None)),
    ("c.htm", ("c.html", None)), ("nb.ipynb", ("nb.html", None)), ("C.rst", ("c.html", None))])
def test_signs_and_sources(site, href, expected):
    site.write({"c.html": ids("x", "twice", "twice", "id1") + links("nb.html"),
                "nb.html": links("c.html", "nb.ipynb")})
    found = site.link(href).check().suggestions()[href]
    assert found == (expected[0], expected[1] is not None)
    assert expected in proofs(site, "--offline").values()


def test_the_source_of_a_page_on_another_site(site, server):
    other = build(Site(site.top / "other"), {"a.html": "=A"})
    server.serve_folder(other.path)
    assert proofs(site.link(server.url + "/a.rst", "https://o.example/a.rst"),
                  "--map=https://o.example/=other") == {
        start + "/a.rst": (start + "/a.html", "source")
        for start in (server.url, "https://o.example")}


@pytest.mark.parametrize("id", ["m.f", "_CPPv4N1n1AE"])
def test_a_twin_address_on_a_site_with_no_inventory_is_a_guess(site, server, id):
    server.routes["/a/"] = ids(id)
    assert proofs(site.link(f"{server.url}/a.html#{id}")) == {
        f"{server.url}/a.html#{id}": (f"{server.url}/a/#{id}", None)}


def test_what_cannot_be_checked_is_a_guess(site):
    assert site.link("htps://h.org/").check().suggestions() == {
        "htps://h.org/": ("https://h.org/", False)}


def test_link_markup_that_was_left_as_text(site):
    site.write({"index.html": "<p>See <cite>Guide &lt;https://h.org/&gt;</cite> now.</p>"
                              "<p>See ![Guide](https://h.org/a.png) now.</p>"})
    assert sorted(each[1] for each in site.check().suggestions().values()) == [False, True]


# Spelling


@pytest.mark.parametrize("href, pages, new, proof", [
    ("a.html#Set_Up", {"a.html": "set-up"}, "a.html#set-up", "spelling"),
    ("a.html#Set_Up", {"a.html": "set-up setup"}, "a.html#set-up", None),
    ("a.html#instalation", {"a.html": "installation"}, "a.html#installation", None),
    ("a.html#_setup", {"a.html": "setup"}, "a.html#setup", None),
    ("a.html#m._f", {"a.html": "m-f"}, "a.html#m-f", None),
    ("a.html#m.F", {"a.html": "m.f"}, "a.html#m.f", None),
    ("old.html#Set_Up", {"a.html": "set-up"}, "a.html#set-up", None),
    ("Set_Up.html#x", {"set-up.html": "x"}, "set-up.html#x", "spelling"),
    ("Set_Up.html#X_Y", {"set-up.html": "x-y"}, "set-up.html#x-y", "spelling"),
    ("Set_Up.html#M_F", {"set-up.html": "M_F"}, "set-up.html#M_F", "spelling"),
    ("Set_Up.html#m.f", {"set-up.html": "m-f"}, "set-up.html#m-f", None),
    ("Set_Up.html#y", {"set-up.html": "x"}, "set-up.html", None),
    ("v1.0/A.html", {"v1.0/a.html": ""}, "v1.0/a.html", "spelling"),
    ("tutoral.html", {"tutorial.html": ""}, "tutorial.html", None),
    ("m.f.html", {"m-f.html": ""}, "m-f.html", None),
    ("m-f.html", {"m.f.html": ""}, "m.f.html", None),
    ("_core.html", {"core.html": ""}, "core.html", None),
    ("core_/a.html", {"core/a.html": ""}, "core/a.html", None),
    ("classn_1_1_a.html", {"classn_1_1a.html": ""}, "classn_1_1a.html", None),
    ("_images/Plot1.png", {"_images/plot1.png": ""}, "_images/plot1.png", "spelling"),
    ("_images/plot-1.png", {"_images/plot1.png": ""}, "_images/plot1.png", None)])
def test_letter_case_and_punctuation(site, href, pages, new, proof):
    build(site, pages)
    if href.startswith("old"):
        site.write({"old.html": stub("a.html", passes_fragment=True)})
    assert proofs(site.link(href), "--offline") == {href: (new, proof)}


def test_a_page_that_the_inventory_lists_is_spelled_right(site):
    site.write({"a.html": "", "objects.inv": inventory("A std:doc -1 A.html A")})
    assert site.link("./A.html").check().suggestions()["./A.html"] == ("a.html", False)


@pytest.mark.parametrize("before, proof", [
    ("a-b.html", "spelling"), ("a_b.html", "spelling"), ("a_b.html a-b.html", None)])
def test_two_pages_of_the_earlier_build_are_two_things(site, before, proof):
    found = moves(site.link("./a_b.html"), dict.fromkeys(before.split(), ""), {"a-b.html": ""})
    assert found == {"a_b.html": ("a-b.html", proof)}


@pytest.mark.parametrize("before, proof", [
    ("a-b", "spelling"), ("a_b", "spelling"), ("a_b a-b", None)])
def test_two_anchors_of_the_earlier_build_are_two_things(site, before, proof):
    assert moves(site.link("./p.html#a_b"), {"p.html": before}, {"p.html": "a-b"}) == {
        "p.html#a_b": ("p.html#a-b", proof)}


# Objects and labels

F, LABEL = "m.f:py:function", "set-up:std:label:Setting up"
CLASS, F_INT, F_LONG = "_CPPv4N1n1AE", "_CPPv4N1n1fEi", "_CPPv4N1n1fEl"


@pytest.mark.parametrize("href, pages, new, proof", [
    ("a.html#m.f", {"b.html": F}, "b.html#m.f", "object"),
    ("a.html#m.f", {"b.html": "m.f"}, "b.html#m.f", None),
    ("a.html#m.C.g", {"b.html": "m.C:py:class"}, "b.html#m.C", None),
    ("_modules/m.html#m.f", {"b.html": F, "_modules/m.html": ""}, "b.html#m.f", None),
    ("x/b.html#m.f", {"b.html": F, "c.html": F}, "b.html#m.f", None),
    ("x/b.html#set-up", {"b.html": "set-up", "c.html": LABEL + ","}, "c.html#set-up", None),
    ("a.html#set-up", {"b.html": LABEL + ","}, "b.html#set-up", None),
    ("x/b.html#set-up", {"b.html": LABEL + ","}, "b.html#set-up", "object"),
    ("x/b.html#set-up", {"b.html": "set up:std:label:Set up,"}, "b.html#set-up", None),
    ("x/b.html#set-up", {"b.html": "set-up"}, "b.html#set-up", None),
    ("m.f.html", {"x/m.f.html": F}, "x/m.f.html", "object"),
    ("m.f.html", {"x/m.f.html": "m.f"}, "x/m.f.html", None),
    ("m.f.html#gone", {"x/m.f.html": F}, "x/m.f.html", None),
    ("m.f.html", {"b.html": F}, "b.html#m.f", None),
    ("classn_1_1_a.html", {"b.html": CLASS}, "b.html#" + CLASS, "object"),
    ("classn_1_1_a.html#exhale-class-a", {"b.html": CLASS}, "b.html#" + CLASS, "object"),
    ("classn_1_1_a.html#notes", {"b.html": CLASS}, "b.html#" + CLASS, None),
    ("classfoo.html", {"b.html": "_CPPv43foo"}, "b.html#_CPPv43foo", None)])
def test_objects_and_labels(site, href, pages, new, proof):
    assert proofs(build(site, {"a.html": "", **pages}).link(href), "--offline") == {
        href: (new, proof)}


@pytest.mark.parametrize("name, proof", [
    ("b:set up", None), ("/b.rst#set-up", None), ("sec:set-up", "object"), ("a set up", "object")])
def test_a_label_with_its_document_in_front(site, name, proof):
    site.write({"b.html": ids("set-up"),
                "objects.inv": inventory(f"{name} std:label -1 b.html#set-up Set up")})
    assert proofs(site.link("x/b.html#set-up")) == {"x/b.html#set-up": ("b.html#set-up", proof)}


def test_an_id_that_only_the_inventory_has_is_no_rival(site):
    site.write({"a.html": "", "b.html": "", "c.html": ids("m.f"), "objects.inv": inventory(
        "m.f py:function 1 b.html#$ -", "m.g py:function 1 c.html#m.f -")})
    assert proofs(site.link("a.html#m.f"), "--offline", "--severity=stale-inventory=off") == {
        "a.html#m.f": ("c.html#m.f", "object")}


def test_one_object_may_be_sought_on_many_pages(site):
    build(site, {"b.html": f"{F} {CLASS}", "a.html": "", "c.html": ""})
    found = proofs(site.link("a.html#m.f", "c.html#m.f", "a.html#" + CLASS,
                             "a.html#" + CLASS.replace("v4", "v3")), "--offline")
    assert [proof for _, proof in found.values()] == ["signature", "object", "object", "object"]


@pytest.mark.parametrize("label, proof", [
    (LABEL, "object"), ("set up:std:label:Set up", None), ("über uns:std:label:Über uns", None),
    ("set-up:std:label:Set up", "object")])
def test_a_label_is_followed_if_an_author_wrote_it(site, label, proof):
    found, = moves(site, {"a.html": label + ","}, {"a.html": "", "b.html": label + ","}).values()
    assert found[0].startswith("b.html#") and found[1] == proof


def test_a_section_is_not_the_label_that_another_page_has(site):
    found = moves(site, {"x/b.html": "set-up", "c.html": LABEL + ","},
                  {"b.html": "set-up", "c.html": LABEL + ","})
    assert found["x/b.html#set-up"] == ("b.html#set-up", None)


def test_an_object_is_followed_to_its_new_id(site):
    build(Site(site.top / "old"), {"a.html": F, "m.g.html": "m.g:py:function one"})
    site.write({"a.html": "", "b.html": ids("f", "m.g"), "objects.inv": inventory(
        "m.f py:function 1 b.html#f -", "m.g py:function 1 b.html#$ -")})
    assert proofs(site, "--offline", "--against=old") == {
        "a.html#m.f": ("b.html#f", "object"), "m.g.html": ("b.html#m.g", "object"),
        "m.g.html#m.g": ("b.html#m.g", "object"), "m.g.html#one": ("b.html#m.g", None)}


@pytest.mark.parametrize("version, proof", [("0.9", "page"), ("3.0", None)])
def test_only_an_older_version_on_the_web_is_proof(site, server, version, proof):
    www = Site(site.top / "www")
    build(Site(www.path / "1"), {"a.html": "", "b.html": LABEL + ",", "new.html": "=Walks,id2"})
    old = build(Site(www.path / version), {"a.html": LABEL + ",", "old.html": "=Walks"})
    file = old.path / "objects.inv"
    file.write_bytes(file.read_bytes().replace(b"Version: 1", b"Version: " + version.encode()))
    server.serve_folder(www.path)
    server.routes["/"] = links(f"{version}/")
    url = server.url + "/1/"
    assert proofs(site.link(*(url + each for each in (
        "a.html#set-up", "old.html", "old.html#gone", "old.html#id2")))) == {
        url + "old.html#gone": (url + "new.html", None),
        url + "old.html#id2": (url + "new.html#id2", None),
        url + "a.html#set-up": (url + "b.html#set-up", proof and "object"),
        url + "old.html": (url + "new.html", proof)}


# C++ signatures


@pytest.mark.parametrize("pages, new, proof", [
    ({"a.html": F_LONG}, "a.html#" + F_LONG, "signature"),
    ({"a.html": F_LONG + " _CPPv4N1n1fEd"}, "a.html#_CPPv4N1n1fEd", None),
    ({"a.html": "", "b.html": F_LONG}, "b.html#" + F_LONG, None),
    ({"a.html": "_CPPv41n"}, "a.html#_CPPv41n", None)])
def test_another_signature(site, pages, new, proof):
    assert proofs(build(site, pages).link("a.html#" + F_INT), "--offline") == {
        "a.html#" + F_INT: (new, proof)}


def test_another_specialization_is_another_thing(site):
    old, new = "a.html#_CPPv4IENSt4hashI1AEE", "_CPPv4IENSt4hashI1BEE"
    assert proofs(build(site, {"a.html": new}).link(old), "--offline") == {
        old: ("a.html#" + new, None)}


def test_a_function_that_is_new_on_another_page(site):
    assert moves(site, {"a.html": F_INT}, {"a.html": "", "b.html": F_LONG}) == {
        "a.html#" + F_INT: ("b.html#" + F_LONG, "signature")}


def test_an_overload_that_is_added_is_not_taken_for_the_changed_one(site):
    old, changed, added = ("_CPPv4N2mx5sliceE5array" + rest for rest in (
        "6vector6vector", "5Shape5Shape", "5array6vector"))
    (new, proof), = moves(site, {"a.html": old}, {"a.html": f"{changed} {added}"}).values()
    assert new == "a.html#" + changed or not proof


@pytest.mark.parametrize("page", ["a.html", "b.html"])
@pytest.mark.parametrize("scope", ["N1n{}E", "{}"])
def test_an_overload_that_stays_is_not_the_removed_one(site, page, scope):
    gone, stays = (f"_CPPv4{scope.format('8to_latex')}8{name}" for name in ("Rational", "Operator"))
    before = {"a.html": gone, page: f"{gone} {stays}" if page == "a.html" else stays}
    found = moves(site.link("./a.html#" + gone), before, {"a.html": "", page: stays})
    assert not any(proof for _, proof in found.values())
    assert not any(each and each[1] for each in site.check("--against=old").suggestions().values())


def test_two_overloads_do_not_both_become_one(site):
    found = moves(site, {"a.html": F_INT + " _CPPv4N1n1fEd"}, {"a.html": F_LONG})
    assert list(found.values()) == [("a.html#" + F_LONG, None)] * 2


# Pages


@pytest.mark.parametrize("before, after, new, proof", [
    ("=Walks", {"b.html": "=Walks"}, "b.html", "page"),
    ("=Walks", {"b.html": "=Walks", "x/a.html": "=Walks"}, "x/a.html", None),
    ("=Overview", {"x/a.html": "=Overview"}, "x/a.html", None),
    ("one two three", {"b.html": "one two"}, "b.html", "page"),
    ("one two three four", {"b.html": "one two"}, "b.html", None),
    ("one", {"b.html": "one"}, "b.html", None),
    (F, {"b.html": F}, "b.html", "page"),
    ("one usage nested-types", {"b.html": "one usage nested-types"}, "b.html", None),
    ("one shared", {"b.html": "one shared"}, "b.html", None),
    ("one two", {"x/a.html": "one two", "b.html": "one two"}, "x/a.html", None),
    ("=Walks,one,two,three", {"b.html": "=Walks", "c.html": "one two three"}, "b.html", None),
    ("=Walks,one,two", {"b.html": "=Walks", "x/a.html": "=A,one,two"}, "x/a.html", None),
    ("=Walks,one,two,three", {"b.html": "=Walks", "c.html": "one"}, "b.html", "page")])
def test_a_page_is_known_by_its_title_or_anchors(site, before, after, new, proof):
    found = moves(site, {"a.html": before, "z.html": "shared"}, {**after, "z.html": ""},
                  "--write-redirects=extra")
    assert found["a.html"] == (new, proof)
    assert stubs(site) == ({"a.html": new} if proof else {})


def test_a_page_that_was_there_before_is_another_page(site):
    found = moves(site, {"a.html": "one two", "b.html": ""}, {"b.html": "one two"})
    assert found["a.html#one"] == ("b.html#one", None) and "a.html" not in found


def test_a_title_that_another_page_had_too_is_no_proof(site):
    assert moves(site, {"a.html": "=Walks", "b.html": "=Walks"},
                 {"x/a.html": "=Walks", "b.html": "=Runs"}) == {"a.html": ("x/a.html", None)}


def test_a_page_that_is_still_there_has_not_moved(site):
    assert moves(site, {"a.html": "=Walks,one", "gone.html": ""},
                 {"a.html": "=Runs", "b.html": "=Walks,one"}) == {
        "a.html#one": ("b.html#one", None)}


def test_a_fix_that_was_not_fetched_is_a_guess(site, server):
    build(Site(site.top / "www"), {f"f{n}.html": f"m.f{n}:py:function" for n in range(120)})
    server.serve_folder(site.top / "www")
    site.link(*(f"{server.url}/old.html#m.f{n}" for n in range(120)))
    assert [proof for _, proof in proofs(site).values()] == ["object"] * 120
    server.routes = {"/objects.inv": server.routes["/objects.inv"]}
    assert {proof for _, proof in proofs(site).values()} == {None}


def test_an_inventory_gives_the_titles_too(site):
    build(Site(site.top / "old"), {"a.html": "=Walks"})
    assert proofs(build(site, {"b.html": "=Walks"}), "--against=old/objects.inv") == {
        "a.html": ("b.html", "page")}


def test_the_sections_of_a_page_go_with_it_under_their_own_ids(site):
    assert moves(site, {"a.html": "=Walks,usage,long-walks"},
                 {"b.html": "=Walks,usage,long-walk"}) == {
        "a.html": ("b.html", "page"), "a.html#usage": ("b.html#usage", "page"),
        "a.html#long-walks": ("b.html#long-walk", None)}


def test_two_pages_that_became_one_get_no_stub(site):
    found = moves(site, {"a.html": "one two", "b.html": "three four"},
                  {"c.html": "one two three four"}, "--write-redirects=extra")
    assert {proof for _, proof in found.values()} == {None} and len(found) == 6
    assert not stubs(site)


def test_two_operators_whose_sections_have_one_id(site):
    def pages(*hashes):
        return {f"function_n_1a{hash * 32}.html": f"=Function operator{sign},function-operator"
                for hash, sign in zip(hashes, ("==", ">"))}

    moves(site, pages("1", "2"), pages("4", "3"), "--write-redirects=extra")
    assert stubs(site) == dict(zip(pages("1", "2"), pages("4", "3")))


@pytest.mark.parametrize("other_is_new", [False, True])
def test_autosectionlabel_proves_nothing(site, other_is_new):
    def publish(name, *documents):
        source = Site(site.top / f"{name}-source").write({
            "conf.py": "extensions = ['sphinx.ext.autosectionlabel']", "index.rst": "Top\n===\n",
            **{f"{each}.rst": f"{each}\n====\n\nBackground\n----------\n\nPast\n----\n"
               for each in documents}})
        sphinx_build(source.path, site.top / name)

    publish("old", "dogs", *["cats"][other_is_new:])
    publish("html", "cats")
    found = proofs(site, "--offline", "--against=old", "--write-redirects=extra")
    assert not any(proof for _, proof in found.values()) and not stubs(site)


def test_a_redirect_page_of_the_earlier_build_is_put_back(site):
    Site(site.top / "old").write({"a.html": stub("c.html"), "b.html": stub("c.html"), "c.html": ""})
    assert proofs(site.write({"c.html": ""}), "--against=old") == dict.fromkeys(
        ("a.html", "b.html"), ("c.html", "redirect"))


# Accepting guesses


def accept_all(site, *options):
    text = run(site.path.name, "--allow-private", "--site-url", SITE, "--format=replace", *options,
               cwd=site.top).stdout
    (site.top / "list").write_text(re.sub("^# ", "", text, flags=re.M))
    return site.online("--site-url", SITE, "--replace=list", *options)


def test_a_guessed_page_gets_its_stub_once_the_list_names_it(site):
    moves(site, {"a.html": "one two", "b.html": "three four", "dogs.html": "dogs walks"},
          {"c.html": "one two three four walks", "dogs.html": "dogs"}, "--write-redirects=extra")
    assert not (site.top / "extra").exists()
    report = accept_all(site, "--against=old", "--write-redirects=extra")
    assert all(each[1] for each in report.suggestions().values())
    assert stubs(site) == {"a.html": "c.html", "b.html": "c.html"}
    assert "c.html#walks" in (site.top / "extra/_static/anchorwatch-redirects.js").read_text()


def test_every_guess_is_accepted_in_one_step(site, server):
    server.routes = {"/a": redirect(301, "/b"), "/c": redirect(301, "/b"), "/b": "", "/n/": ""}
    hrefs = {server.url + "/a": server.url + "/b", server.url + "/c": server.url + "/b",
             "notes.org/": "https://notes.org/", "old.html#x": "new.html#x",
             "sub/new.html#x": "new.html#x", f"old2.html#{F_INT}": f"new.html#{F_LONG}",
             "basics/tensor_tutorial.html": "blitz/tensor_tutorial.html"}
    source = Site(site.top / "docs").write({
        "conf.py": "html_extra_path = ['extra']\nhtml_theme = 'basic'\nhtml_show_sphinx = False",
        "index.rst": "T\n=\n\n" + "".join(f"`{n} <{href}>`_\n\n" for n, href in enumerate(hrefs)),
        "extra/old.html": stub("new.html"), "extra/new.html": ids("x", F_LONG),
        "extra/old2.html": "", "extra/blitz/tensor_tutorial.html": "",
        "extra/basics/tensorqs_tutorial.html": ""})
    sphinx_build(source.path, site.path)
    options = f"--map=https://notes.org/={server.url}/n/", "--source-dir=docs"
    assert site.online(*options).suggestions() == {old: (new, False) for old, new in hrefs.items()}
    accept_all(site, *options, "--fix")
    assert re.findall("<(.*)>", (source.path / "index.rst").read_text()) == list(hrefs.values())
    sphinx_build(source.path, site.path)
    assert site.online(*options).findings == []
