"""Links into Doxygen's pages, and those that authors write in them."""

import subprocess

import pytest

from support.program import Site, ids, inventory, tool

HASH = "0123456789abcdef" * 2


def doxygen(site, header):
    Site(site.top / "src").write({"a.h": header})
    subprocess.run([tool("doxygen"), "-"], cwd=site.top, check=True, capture_output=True, text=True,
                   input=f"INPUT=src\nHTML_OUTPUT={site.path}\nGENERATE_LATEX=NO\nHAVE_DOT=NO\n"
                         "CASE_SENSE_NAMES=YES\nEXTRACT_ALL=YES\n")
    return site


def test_an_authors_links_get_suggestions(site):
    expected = {"classn_1_1Reader.html": ("classn_1_1io_1_1Reader.html", False),
                "guide.html#Set_Up": ("guide.html#setup", True),
                "index.html#setup": ("guide.html#setup", False),
                "giude.html": ("guide.html", False)}
    written = " ".join(f'<a href="{href}">x</a>' for href in expected)
    doxygen(site, f"/** @page guide Guide\n@section setup Setting up\n{written} */\n"
                  "namespace n { namespace io { class Reader {}; } }")
    found = site.check().suggestions()
    assert {href: found[href] for href in expected} == expected


@pytest.mark.parametrize("page", ["classA.html", "classGone.html"])
@pytest.mark.parametrize("id", ["a" + HASH, f"a{HASH}a{HASH}", "l00012"])
def test_a_members_anchor_is_not_sought_in_another_class(site, page, id):
    site.write({"classA.html": "", "classB.html": ids(id)}).link(f"{page}#{id}")
    assert list(site.check().suggestions().values()) == [None]


@pytest.mark.parametrize("old, new", [
    ("modules.html", "topics.html"), ("md_doc_intro.html#x", "md_doc_2intro.html#x"),
    ("md_doc_user_intro.html", "md_doc_2user_2intro.html"),
    ("md_doc_first_steps.html", "md_doc_2first__steps.html"),
    ("md_first_steps.html", "md_first__steps.html"), ("md_doc_gone.html", None)])
@pytest.mark.parametrize("is_external", [False, True])
def test_the_names_that_doxygen_changed(site, server, old, new, is_external):
    linked = Site(site.top / "www") if is_external else site
    linked.write({"api/" + (new or "x").partition("#")[0]: ids("x"), "python/modules.html": ""})
    server.serve_folder(linked.path)
    start = server.url + "/api/" if is_external else "api/"
    assert site.link(start + old).online().suggestions() == {
        start + old: new and (start + new, old == "md_first_steps.html" and not is_external)}


@pytest.mark.parametrize("source", ["old", "old/objects.inv"])
@pytest.mark.parametrize("page", ["a.html", "renamed.html"])
def test_only_the_cpp_id_is_told_beside_doxygens_ids(site, source, page):
    doxygens = "classn_1_1A", f"classn_1_1A_1a{HASH}"
    Site(site.top / "old").write({
        "a.html": ids("_CPPv4N1n1A1fEv", *doxygens, "my-label"),
        "c.html": ids(f"a_8h_1a{HASH}"), "objects.inv": inventory(
            "n::A::f cpp:function 1 a.html#_CPPv4N1n1A1fEv -",
            f"a_8h_1a{HASH} std:label -1 c.html#$ -",
            *(f"{id} std:label -1 a.html#$ -" for id in (*doxygens, "my-label")))})
    site.write({page: "", "c.html": ""})
    assert set(site.check("--against", source).suggestions()) - {"a.html"} == {
        "a.html#_CPPv4N1n1A1fEv", "a.html#my-label", f"c.html#a_8h_1a{HASH}"}
