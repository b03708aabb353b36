"""What a lost C++ id, Python object or API page has become, in the tree, on the web and with
--against."""

import re

import pytest

from support.program import Site, ids, inventory, links, module
from support.server import redirect

HASH = "_1a" + "{0}" * 32


def cpp(declaration):
    """The id of "n::A" or of "n::f(i)", whose parameters are given as they are mangled."""
    name, _, parameters = declaration.rstrip(")").partition("(")
    parts = "".join(f"{len(part)}{part}" for part in name.split("::"))
    return "_CPPv4" + (f"N{parts}E" if "::" in name else parts) + parameters


def id_of(symbol):
    return symbol if "." in symbol or symbol.startswith("module-") else cpp(symbol)


def role_of(symbol):
    is_class = re.split(r"[.:]", symbol)[-1][0].isupper() and "(" not in symbol
    if id_of(symbol) == symbol:
        return "py:module" if symbol.startswith("module-") else f"py:{'class' * is_class or 'data'}"
    return "cpp:class" if is_class else "cpp:function" if "(" in symbol else "cpp:type"


def build(site, pages):
    """A page's value is its symbols, and after " = " its title."""
    rows = []
    for page, text in pages.items():
        symbols, _, title = text.partition("= ")
        site.write({page: ids(*map(id_of, symbols.split()))})
        rows += [f"{each.partition('(')[0]} {role_of(each)} 1 {page}#{id_of(each)} -"
                 for each in symbols.split()]
        rows.append(f"{page[:-5]} std:doc -1 {page} {title or page}")
    return site.write({"objects.inv": inventory(*rows)})


def address(text):
    page, _, symbol = text.partition("#")
    return page + (f"#{id_of(symbol)}" if symbol else "")


def expect(moves):
    """Each value is None or an address, with "!" after it if it is certain."""
    return {address(old): new and (address(new.rstrip("!")), new.endswith("!"))
            for old, new in moves.items()}


@pytest.fixture(params=["tree", "web"])
def linked(request, site, server):
    """Checks the suggestions for links into a site of which no earlier build is known."""
    def check(pages, moves):
        start = server.url + "/" if request.param == "web" else ""
        server.serve_folder(build(Site(site.top / "www") if start else site, pages).path)
        found = site.link(*(start + address(old) for old in moves)).online().suggestions()
        assert {old.removeprefix(start): new and (new[0].removeprefix(start), new[1])
                for old, new in found.items()} == expect(moves)

    return check


def against(site, before, after, moves, *options, source="old"):
    build(Site(site.top / "old"), before)
    report = build(site, after).check(f"--against={source}", *options)
    found = report.suggestions()
    assert {old: found[old] for old in expect(moves)} == expect(moves)
    return report


# With no earlier build


@pytest.mark.parametrize("pages, moves", [
    ({"classn_1_1io_1_1Reader.html": "n::io::Reader n::io::Reader::read(i) n::io::Reader::read(d)"},
     {"classn_1_1Reader.html#n::Reader::read(i)":
      "classn_1_1io_1_1Reader.html#n::io::Reader::read(i)",
      "classn_1_1Reader.html#n::Reader::gone(v)": "classn_1_1io_1_1Reader.html#n::io::Reader",
      "classn_1_1Reader.html": "classn_1_1io_1_1Reader.html"}),
    ({"a.html": "lib::f(v) lib::detail::f(v) lib::g(N3lib1AE) lib::g(N3lib1BE)"},
     {"a.html#old::f(v)": "a.html#lib::f(v)",
      "a.html#old::detail::f(v)": "a.html#lib::detail::f(v)",
      "a.html#old::g(N3old1BE)": "a.html#lib::g(N3lib1BE)"}),
    ({"a.html": "n::x::f(v) m::x::g(v) m::y::f(v)"}, {"a.html#n::y::z::f(v)": "a.html#n::x::f(v)"}),
    ({"a.html": "n::Outer", "b.html": "n::Inner n::Outer::inner"},
     {"a.html#n::Outer::Inner": "b.html#n::Inner"}),
    ({"a.html": "n::A::get_size(v) n::A::size_(v) n::A::Kind"},
     {"a.html#n::A::GetSize(v)": "a.html#n::A::get_size(v)", "a.html#n::A::size(v)": None,
      "a.html#n::A::kind": None}),
    ({"a.html": "", "b.html": "pkg.Metric pkg.Metric.update"},
     {"a.html#pkg.contrib.Metric.update": "b.html#pkg.Metric.update",
      "gone.html#pkg.contrib.Metric": "b.html#pkg.Metric",
      "pkg.contrib.Metric.html": "b.html#pkg.Metric"}),
    ({"a.html": "", "b.html": "pkg.amp.cast n::amp::cast(v) Kokkos::fence(v) Kokkos::View"},
     {"a.html#pkg.cast": "b.html#pkg.amp.cast", "a.html#View": "b.html#Kokkos::View",
      "a.html#n::amp::old::cast(v)": "b.html#n::amp::cast(v)"})],
    ids=["moved class", "renamed namespace", "nearest scope", "nested class", "new style", "python",
         "inner or outer scope"])
def test_a_symbol_is_found_by_its_last_parts(linked, pages, moves):
    linked(pages, moves)


@pytest.mark.parametrize("pages, old, new", [
    ({"a.html": "n::B n::B::size(v)"}, "n::A::size(v)", None),
    ({"a.html": "n::B n::B::Options n::B::Options::x"}, "n::A::Options::x", None),
    ({"a.html": "n::A n::size(v)"}, "n::A::size(v)", "n::A"),
    ({"a.html": "n::x::A", "b.html": "n::y::A n::y::A::f(v)"}, "n::x::A::f(v)", "n::x::A"),
    ({"a.html": "", "b.html": "n::xpu::init(v)"}, "n::cuda::init(v)", None),
    ({"a.html": "n::x::f(v) n::y::f(v)"}, "n::z::f(v)", None),
    ({"a.html": "n::x::f"}, "n::z::f(v)", None),
    ({"a.html": "n::f"}, "n.f", None),
    ({"a.html": "", "b.html": "size(i) n::size(v)"}, "size(v)", None),
    ({"a.html": "n::A::size(v) B::size(v)"}, "size(v)", None),
    ({"a.html": "module-pkg.mod"}, "pkg.mod.gone", None)])
def test_another_thing_of_that_name_is_not_offered(linked, pages, old, new):
    linked(pages, {"a.html#" + old: new and "a.html#" + new})


@pytest.mark.parametrize("pages, old, new", [
    ({"a.html": "n::x::y::f(v) n::x::f(v) n::z::w::v::f(v)"}, "n::z::f(v)",
     "a.html#n::z::w::v::f(v)"),
    ({"a.html": "m::f(v) m::x::y::f(v)"}, "n::a::b::f(v)", "a.html#m::x::y::f(v)"),
    ({"a.html": "m::y::f(v)", "b.html": "n::f(v)"}, "n::x::f(v)", "a.html#m::y::f(v)"),
    ({"a.html": "", "b.html": "n::b::util::f(v)"}, "n::a::util::f(v)", "b.html#n::b::util::f(v)"),
    ({"a.html": "n::a::x::f(v) n::b::x::f(v) n::c::f(v)"}, "n::c::x::f(v)", None),
    ({"a.html": "n::f(5Alphab) n::f(4Betab) n::f(5Gammab)"}, "n::f(4Beta)", "a.html#n::f(4Betab)"),
    ({"a.html": "n::f(b5Alpha) n::f(b4Beta) n::f(b5Gamma)"}, "n::f(4Beta)", "a.html#n::f(b4Beta)"),
    ({"a.html": "n::f(4LongR1P) n::f(4Long) n::f(4LongR1Q)"}, "n::f(i)", "a.html#n::f(4Long)"),
    ({"a.html": "", "b.html": "A"}, "A::gone(v)", "b.html#A"),
    ({"a.html": "", "b.html": "n::B n::B::View"}, "View", None),
    ({"a.html": "n::size(v)"}, "n::Gone::size(v)", None),
    ({"a.html": "n::A::value(v)"}, "n::A::Value", None),
    ({"a.html": "n::A::Value"}, "n::A::value(v)", None),
    ({"a.html": "", "classn_1_1A.html": ""}, "n::A", None),
    ({"a.html": "lib"}, "old::lib::gone(v)", None)],
    ids=["same start", "same depth", "linked page", "two parts", "tie", "added at the end",
         "added at the start", "nearest length", "global class", "nested class",
         "member of a lost class",
         "no function before", "no function now", "page with no id", "moved namespace"])
def test_which_of_several_is_chosen(linked, pages, old, new):
    linked(pages, {"a.html#" + old: new})


def test_the_inventory_tells_a_class_from_a_namespace(site):
    site.write({"a.html": ids(*map(cpp, "n::vec n::vec::size(v) n::Tools n::Tools::f(v)".split())),
                "objects.inv": inventory(f"n::vec cpp:class 1 a.html#{cpp('n::vec')} -",
                                         f"n::Tools cpp:type 1 a.html#{cpp('n::Tools')} -")})
    moves = expect({"a.html#n::size(v)": None, "a.html#n::f(v)": "a.html#n::Tools::f(v)"})
    assert site.link(*moves).check().suggestions() == moves


def test_the_name_of_a_page_tells_a_class_from_a_namespace(linked):
    linked({"a.html": "K::Experimental::f(v) K::g(v) K::vec::size(v)", "classK_1_1vec.html": "",
            "namespace_K__Experimental.html": ""},
           {"a.html#K::f(v)": "a.html#K::Experimental::f(v)",
            "a.html#K::Experimental::g(v)": "a.html#K::g(v)", "a.html#K::size(v)": None})


def test_the_reason_says_what_changed(site):
    build(site, {"a.html": "n::A n::A::f(d) n::A::g(d) n::A::g(b) n::B"})
    reasons = {
        address("a.html#m::B"): "it is now n::B", "classn_1_1A.html": "n::A is documented here",
        address("a.html#n::A::f(i)"): "the same name, with another signature",
        address("a.html#n::A::g(i)"): "the nearest overload of the same name",
        "a.html#_CPPv4N1n1BIiEE": "the same template, with other arguments",
        address("a.html#n::A::h(i)"): "the member is gone; this is its class, n::A",
        "a.html#classn_1_1A" + HASH.format(1): "the member's id is gone; this is its class, n::A"}
    assert {one["href"]: one["suggestion"]["reason"]
            for one in site.link(*reasons).check().occurrences} == reasons


def test_a_listing_has_its_own_names(site):
    build(site, {"a.html": "pkg.Metric.update", "_modules/pkg.html": ""})
    assert list(site.link("_modules/pkg.html#Metric.update").check().suggestions().values()) == [
        None]


def test_a_name_of_very_many_parts(site):
    site.write({"a.html": ids("a." * 100_000 + "f")}).link("a.html#" + "b." * 30_000 + "f")
    assert list(site.check().suggestions().values()) == [None]


def test_a_class_that_is_shown_on_two_pages(linked):
    members = "n::A::B n::A::B::f(ib)"
    linked({"a.html": members, "b.html": members, "classn_1_1A.html": "n::A " + members}, {
        "a.html#n::A::B::f(i)": "a.html#n::A::B::f(ib)!",
        "b.html#n::A::B::f(i)": "b.html#n::A::B::f(ib)!",
        "gone.html#m::A::B::f(ib)": "a.html#n::A::B::f(ib)",
        "classm_1_1A.html#m::A::B::f(ib)": "classn_1_1A.html#n::A::B::f(ib)"})


def test_an_id_from_a_breathe_that_left_the_class_out(site):
    build(site, {"a.html": "n::A n::A::size(v)", "b.html": "n::B n::B::size(v) size(i)"})
    assert site.link("a.html#_CPPv34sizev").check().suggestions() == {
        "a.html#_CPPv34sizev": (address("a.html#n::A::size(v)"), False)}


def test_a_bare_function_is_sought_on_the_successor_of_its_page(linked):
    linked({"new/io.html": "read(ib)", "net.html": "read(i6Socket)"},
           {"old/io.html#read(i)": "new/io.html#read(ib)"})


def test_a_page_beside_its_versioned_name(linked):
    linked({"name.html": "", "other.v4.html": "other.v4", "pkg.html": "", "pkg.new.f.html":
            "pkg.new.f"}, {"name.v4.html": "name.html", "pkg.f.html": "pkg.new.f.html"})


def test_a_page_with_only_a_hash_gets_no_guess_at_another_function(site):
    gone, there = (f"function_namespacen{HASH.format(digit)}.html" for digit in "12")
    build(site, {there: "n::grad(v) = Function n::grad"})
    assert site.link(gone).check().suggestions() == {gone: None}
    site.write({"index.html": f'<p><a href="{gone}">n::grad()</a></p>'})
    assert site.check().suggestions() == {gone: (there, False)}


def test_links_to_one_site_teach_one_another(site, server):
    names = "a", "b", "c", "d"
    page = " ".join(f"n::Bar::{name}(v)" for name in names) + " n::Bar n::Other::d(v)"
    server.serve_folder(build(Site(site.top / "www"), {"a.html": page}).path)

    def suggested(*symbols):
        found = site.link(*(f"{server.url}/a.html#{cpp(each)}" for each in symbols)).online()
        return [each and (each[0].partition("#")[2], each[1])
                for each in map(found.suggestions().get, (
                    f"{server.url}/a.html#{cpp(each)}" for each in symbols))]

    assert suggested("n::Foo::a(v)", "n::Foo::b(v)") == [None, None]
    assert suggested("n::Foo", *(f"n::Foo::{name}(v)" for name in names)) == [
        (cpp(each), False) for each in ("n::Bar", *(f"n::Bar::{name}(v)" for name in names))]


# With an earlier build


def library(name, digits):
    """An Exhale site. Doxygen's hashes change with the namespace."""
    one, two, three = (f"function_namespace{name}{HASH.format(each)}.html" for each in digits)
    own = f"N{len(name)}{name}6ReaderE"
    return {
        f"class{name}_1_1Reader.html": " ".join(f"{name}::Reader{member}" for member in (
            "", "::read(i)", "::read(d)", f"::read({own})")) + f" = Class {name}::Reader",
        one: f"{name}::open(i) = Function {name}::open(int)",
        two: f"{name}::open({own}) = Function {name}::open({name}::Reader)",
        three: f"= Function {name}::close", f"namespace_{name}.html": f"= Namespace {name}"}


def rename(site, *options, source="old"):
    before, after = library("old", "123"), library("fresh", "654")
    moves = {}
    for (old, old_text), (new, new_text) in zip(before.items(), after.items()):
        is_known = source != "snapshot" or "close" not in old_text
        moves[old] = (new + "!" * ("namespace_" not in old)) if is_known else None
        moves.update((f"{old}#{a}", f"{new}#{b}!") for a, b in zip(
            old_text.partition("=")[0].split(), new_text.partition("=")[0].split()))
    return against(site, before, after, moves, *options, source=source)


@pytest.mark.parametrize("source", ["old", "old/objects.inv", "snapshot"])
def test_a_renamed_namespace_takes_its_ids_and_pages_along(site, source):
    old = build(Site(site.top / "old"), library("old", "123"))
    old.run("--write-snapshot=snapshot")
    rename(site, source=source)


def test_a_browser_follows_a_stub_to_the_new_id(site, server, browser):
    rename(site, "--write-redirects=html")
    server.serve_folder(site.path)
    browser.get(f"{server.url}/" + address("classold_1_1Reader.html#old::Reader::read(d)"))
    end = f"{server.url}/" + address("classfresh_1_1Reader.html#fresh::Reader::read(d)")
    module("selenium.webdriver.support.wait").WebDriverWait(browser, 10).until(
        lambda _: browser.current_url == end)


def test_a_link_in_the_tree_follows_the_rename_too(site):
    href = "./" + address("classold_1_1Reader.html#old::Reader::read(d)")
    assert rename(site.link(href)).suggestions()[href] == (
        address("classfresh_1_1Reader.html#fresh::Reader::read(d)"), True)


def test_a_python_class_that_left_its_module(site):
    against(site, {"contrib.html": "pkg.contrib.Metric pkg.contrib.Metric.update = Metric"},
            {"metric.html": "pkg.Metric pkg.Metric.update = Metric"},
            {"contrib.html": "metric.html!",
             "contrib.html#pkg.contrib.Metric.update": "metric.html#pkg.Metric.update!"},
            "--write-redirects=extra")
    assert '"pkg.contrib.Metric.update": "metric.html#pkg.Metric.update"' in (
        site.top / "extra/contrib.html").read_text()


THREE = "{0}::a(v) {0}::b(v) {0}::c(v) "


@pytest.mark.parametrize("before, after, old, new", [
    (THREE.format("x"), THREE.format("y"), "x::a(v)", "y::a(v)!"),
    ("x::a(v) x::b(v)", "y::a(v) y::b(v)", "x::a(v)", "y::a(v)"),
    ("x::a(v) x::a(i) x::a(d)", "y::a(v) y::a(i) y::a(d)", "x::a(v)", "y::a(v)"),
    ("x::A x::A::A(v) x::A::__f(v)", "y::A y::A::A(v) y::A::__f(v)", "x::A", "y::A"),
    (THREE.format("x") + "x::f(i)", THREE.format("y") + "y::f(d)", "x::f(i)", "y::f(d)"),
    (THREE.format("x") + "x::GetF(i)", THREE.format("y") + "y::get_f(i)", "x::GetF(i)",
     "y::get_f(i)"),
    (THREE.format("x") + THREE.format("y"), THREE.format("y"), "x::a(v)", None),
    (THREE.format("x") + THREE.format("z"), THREE.format("y"), "x::a(v)", "y::a(v)"),
    (THREE.format("n::Foo"), THREE.format("n::Bar"), "n::Foo::a(v)", "n::Bar::a(v)"),
    (THREE.format("x") + "x::f(v)", THREE.format("y::z") + "y::f(v) y::z::f(v)", "x::f(v)",
     "y::z::f(v)!"),
    (THREE.format("x") + "x::d(v) x::e(v) x::f(v) x::g(v)",
     THREE.format("y::z") + "y::d(v) y::e(v) y::f(v) y::g(v) y::z::g(v)", "x::g(v)", "y::g(v)"),
    ("module-x x.a x.b x.c", "module-y y.a y.b y.c", "module-x", "module-y"),
    ("size(v)", "size(i)", "size(v)", "size(i)"), ("x::A x::A::f(v)", "y::A", "x::A::f(v)", None)],
    ids=["three names", "two names", "three overloads", "special members", "another signature",
         "another style", "it was there before", "two became one", "another class",
         "the agreed scope first", "two agreed scopes", "the module itself", "a bare name",
         "a member that is gone"])
def test_when_a_rename_is_certain(site, before, after, old, new):
    against(site, {"a.html": before, "c.html": ""}, {"a.html": "", "b.html": after, "c.html": ""},
            {"a.html#" + old: new and "b.html#" + new})


@pytest.mark.parametrize("before, after, new", [
    ("x::A x::A::f(v)", "y::A y::A::f(v)", "y::A::f(v)!"), ("x::f(v)", "y::f(v)", "y::f(v)")])
def test_fewer_names_suffice_on_the_same_page(site, before, after, new):
    against(site, {"a.html": before}, {"a.html": after},
            {"a.html#" + before.split()[-1]: "a.html#" + new})


def test_only_what_the_inventory_lists_is_pythons(site):
    Site(site.top / "old").write({"a.html": ids("x.a", "x.b", "x.c")})
    site.write({"a.html": ids("y.a", "y.b", "y.c")})
    assert site.check("--against=old").suggestions() == {
        f"a.html#x.{name}": (f"a.html#y.{name}", False) for name in "abc"}


def test_a_new_signature_leads_to_the_overload_that_is_new(site):
    against(site, {"a.html": "n::f(ii) n::f(iii)"}, {"a.html": "n::f(iii) n::f(d)"},
            {"a.html#n::f(ii)": "a.html#n::f(d)"})


@pytest.mark.parametrize("before, after, is_certain", [
    (["Function n::f"], ["Function n::f", "Function n::g"], True),
    (["Function f"], ["Template Function n::f"], True),
    (["Function n::operator()(int)"], ["Function n::operator()(int, bool)",
                                       "Function n::operator()(char*)"], False),
    (["Function n::f(int)", "Function n::f(char)"], ["Function n::f"], False)])
def test_a_page_with_a_new_hash_and_no_id_is_known_by_its_title(site, before, after, is_certain):
    old, new = ({f"function_namespacen{HASH.format(start + n)}.html": "= " + title
                 for n, title in enumerate(titles)} for start, titles in ((1, before), (5, after)))
    against(site, old, new, {next(iter(old)): next(iter(new)) + "!" * is_certain})


def test_classes_whose_pages_become_parts_of_one(site):
    against(site, {f"classx_1_1{name}.html": f"x::{name}" for name in "ABC"},
            {"api.html": "y::A y::B y::C"},
            {f"classx_1_1{name}.html": f"api.html#y::{name}!" for name in "ABC"})


@pytest.mark.parametrize("id, is_certain", [("usage", True), ("id1", False), ("gone", False)])
def test_a_section_goes_along_with_the_page_of_its_symbol(site, id, is_certain):
    before, after = ({f"class{scope}_1_1{name}.html": f"{scope}::{name}" for name in "ABC"}
                     for scope in "xy")
    build(Site(site.top / "old"), before)
    build(site, after).write({"classy_1_1A.html": ids(cpp("y::A"), "usage", "id1"),
                              "index.html": links("./classx_1_1A.html#" + id)})
    target, certain = site.check("--against=old").suggestions()["./classx_1_1A.html#" + id]
    assert (target.partition("#")[0], certain) == ("classy_1_1A.html", is_certain)


@pytest.mark.parametrize("id", ["n::A::sizeC", "n::A::size__i", "_CPPv2N1n1A4sizeEi"])
def test_an_id_of_an_older_sphinx(site, id):
    site.write({"a.html": ids(cpp("n::A::size(v)"), "_CPPv3N1n1A4sizeEv", "n::A::size__d.i")})
    assert list(site.link("a.html#" + id).check().suggestions().values()) == [
        (address("a.html#n::A::size(v)"), True)]


@pytest.mark.parametrize("member", ["1AEv", "D0Ev", "eqEi", "3__fEv"])
def test_what_any_class_has_shows_no_rename(site, member):
    def page(scope):
        return ids(*(f"_CPPv4N1{scope}1A{rest}" for rest in ("E", "1fEv", member)))

    Site(site.top / "old").write({"a.html": page("x"), "objects.inv": inventory(*(
        f"x::A cpp:function 1 a.html#_CPPv4N1x1A{rest} -" for rest in ("E", "1fEv", member)))})
    found = site.write({"a.html": "", "b.html": page("y")}).check("--against=old").suggestions()
    assert [certain for _, certain in found.values()] == [False] * 3


def test_each_build_has_its_own_renames(site):
    for version, names in {"1": THREE, "2": "{0}::a(v)"}.items():
        build(Site(site.top / "old" / version), {"a.html": names.format("x")})
        build(Site(site.path / version), {"a.html": "", "b.html": names.format("y")})
    found = site.check("--against=old").suggestions()
    assert [found[address(f"{version}/a.html#x::a(v)")][1] for version in "12"] == [True, False]


def test_a_scope_goes_where_most_of_its_names_went(site):
    against(site, {"a.html": "x " + THREE.format("x") + "x::d(v) x::e(v) x::f(v) x::g(v)",
                   "x.mod.html": "module-x.mod x.mod.a x.mod.b x.mod.c"},
            {"a.html": "y z y::d(v) y::e(v) y::f(v) y::g(v) " + THREE.format("z"),
             "b.html": "module-w w.a w.b w.c"},
            {"a.html#x": "a.html#y", "x.mod.html#module-x.mod": "b.html#module-w"})


def test_doxygens_own_pages_show_a_rename(site):
    before, after = ({f"class{scope}_1_1{name}.html": "" for name in "ABC"} for scope in "xy")
    against(site, before, after, {old: new + "!" for old, new in zip(before, after)})


@pytest.mark.parametrize("old, new", [
    ("structx_1_1H_3_01A_01_4.html", "_CPPv4IEN1y1HI1BEE"),
    ("structx_1_1H.html", "_CPPv4IEN1y1HI1BEE"),
    ("structx_1_1H_3_01A_01_4.html", "_CPPv4I0EN1y1HE")])
def test_a_page_is_not_sure_of_another_specialization(site, old, new):
    build(Site(site.top / "old"), {"a.html": THREE.format("x"), old: ""})
    build(site, {"a.html": THREE.format("y")}).write({"b.html": ids(new)})
    assert site.check("--against=old").suggestions()[old] == ("b.html#" + new, False)


def test_the_text_of_a_link_proves_nothing(site):
    gone, there = (f"function_namespace{name}{HASH.format(n)}.html" for n, name in enumerate("xy"))
    site.write({"index.html": f'<p><a href="{gone}">x::grad</a></p>'})
    report = against(site, {"a.html": THREE.format("x")},
                     {"a.html": THREE.format("y"), there: "= Function y::grad"}, {})
    assert report.suggestions()[gone] == (there, False)


def test_links_alone_make_no_rename_certain(linked):
    linked({"a.html": THREE.format("y")},
           {f"a.html#x::{name}(v)": f"a.html#y::{name}(v)" for name in "abc"})


def messages(report):
    return sorted(cause["summary"] for cause in report.data["causes"])


def test_a_rename_is_one_cause(site):
    assert messages(rename(site)) == ["API names have moved from old to fresh"]
    site.link(*(address(f"{page}.html#old::Reader::read({page[0]})") for page in ("dead", "io")))
    assert messages(site.check()) == ["API names may have moved from old to fresh"]
    assert messages(site.check("--against=old")) == ["API names have moved from old to fresh"] * 2


def test_links_to_a_class_that_moved_are_one_cause(site, server):
    server.serve_folder(build(Site(site.top / "www"), {"a.html": THREE.format("n::io::A")}).path)
    site.link(*(f"{server.url}/" + address(f"{name}.html#n::A::{name}(v)") for name in "abc"))
    assert messages(site.online()) == ["API names may have moved from n to n::io"]


def test_many_shared_parts_alone_are_no_proof(linked):
    linked({"a.html": "y::A::B::f(v)"}, {"a.html#x::A::B::f(v)": "a.html#y::A::B::f(v)"})


def test_a_symbol_behind_a_redirect_to_a_version_is_a_guess(site, server):
    server.serve_folder(build(Site(site.top / "www/2.9"), {"a.html": "", "b.html": "n::A"}).top)
    server.routes["/latest.html"] = redirect(302, "/2.9/a.html")
    found = site.link(f"{server.url}/latest.html#_CPPv4I0EN1n1AE").online().suggestions()
    assert list(found.values()) == [(f"{server.url}/2.9/b.html#{cpp('n::A')}", False)]


@pytest.mark.parametrize("before, after, is_certain", [
    ({1: "n::f(i)", 2: "n::f(d)"}, {3: "n::f(i)", 2: "n::f(d)"}, True),
    ({1: "n::f(i)"}, {3: "n::f(d)"}, True), ({1: "n::f(i)", 3: ""}, {3: "n::f(d)"}, False),
    ({1: "n::f(i)", 2: "n::f(d)"}, {3: "n::f(d)", 2: ""}, False)])
def test_a_snapshot_knows_a_page_with_a_hash_by_its_id(site, before, after, is_certain):
    def page(digit):
        return f"function_namespacen{HASH.format(digit)}.html"

    old = build(Site(site.top / "old"), {page(n): symbol for n, symbol in before.items()})
    old.run("--write-snapshot=snapshot")
    build(site, {page(n): symbol for n, symbol in after.items()})
    found = site.check("--against=snapshot").suggestions()[page(1)]
    assert (found == (page(3), True)) == is_certain


def test_exhales_label_stands_for_its_page(site):
    href = "./classx_1_1A.html#exhale-class-classx-1-1a"
    before, after = ({f"class{scope}_1_1{name}.html": "" for name in "ABC"} for scope in "xy")
    assert against(site.link(href), before, after, {}).suggestions()[href] == (
        "classy_1_1A.html", True)


def test_a_section_needs_the_earlier_build_to_go_along(site):
    site.write({"structn_1_1A.html": ids("usage")}).link("classn_1_1A.html#usage")
    assert list(site.check().suggestions().values()) == [("structn_1_1A.html#usage", False)]


def test_an_unlisted_id_does_not_prove_where_a_page_went(site):
    Site(site.top / "old").write({"m.f.html": ""})
    assert site.write({"b.html": ids("m.f")}).check("--against=old").suggestions() == {
        "m.f.html": ("b.html#m.f", False)}


def test_a_site_with_no_inventory_has_the_ids_of_the_linked_page(site, server):
    server.routes["/a.html"] = ids("pkg.core.Table.join", cpp("n::f(d)"))
    moves = expect({"a.html#pkg.Table.join": "a.html#pkg.core.Table.join",
                    "a.html#pkg.Other.join": None, "a.html#n::f(i)": "a.html#n::f(d)"})
    assert site.link(*(f"{server.url}/{old}" for old in moves)).online().suggestions() == {
        f"{server.url}/{old}": new and (f"{server.url}/{new[0]}", False)
        for old, new in moves.items()}
