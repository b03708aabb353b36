"""The edges of the patch, --repair and --write-redirects: what is written, left and said."""

import os
import re
import subprocess
from urllib.parse import quote

import pytest

from support.generated import formula, shown, tree_view
from support.program import PROGRAM, Site, git, ids, inventory, links, run, stub, track
from support.server import reply
from test_limits import without
from test_patch import NEW, OLD, SITE

# The patch.

SECRET = "https://me:pa55word@h.example/"


def make_patch(site, files, *arguments, count=1, folder="."):
    """For a page with `count` links to mend, whose sources are in docs/."""
    Site(site.top / "docs").write(files)
    site.write({"index.html": f"<main>{links(*[OLD] * count)}</main>", "t.html": ids("x")})
    (site.top / folder).mkdir(exist_ok=True)
    return run(site.path, "--offline", "--site-url", SITE, "--source-dir", site.top / "docs",
               "-fpatch", *arguments, cwd=site.top / folder)


def lines_with(special, count=30):
    return "".join(special.get(number, "-.-") + "\n" for number in range(1, count + 1))


@pytest.mark.parametrize("numbers, hunks", [
    ([1], ["1,4"]), ([10], ["7,7"]), ([30], ["27,4"]), ([10, 17], ["7,14"]),
    ([10, 18], ["7,7", "15,7"])])
def test_a_hunk_has_three_lines_of_context(site, numbers, hunks):
    result = make_patch(site, {"index.rst": lines_with({each: f"See {OLD}" for each in numbers})},
                        count=len(numbers))
    assert re.findall("^(?:@@|---|[+]{3}).*", result.stdout, re.M) == [
        "--- a/docs/index.rst", "+++ b/docs/index.rst", *(f"@@ -{h} +{h} @@" for h in hunks)]
    note, = result.stderr.splitlines()
    assert f"lines that the patch changes: {len(numbers)} " in note


@pytest.mark.parametrize("link, secret, is_patched", [
    (10, 6, True), (10, 7, False), (10, 13, False), (10, 14, True), (1, 2, False), (30, 29, False)])
def test_a_change_beside_a_password_is_left_out(site, link, secret, is_patched):
    result = make_patch(site, {"index.rst": lines_with({link: f"See {OLD}", secret: SECRET})})
    assert "pa55word" not in result.stdout + result.stderr
    assert (NEW in result.stdout, "lines that" in result.stderr) == (is_patched, is_patched)
    assert ("index.rst, since the diff would show a password" in result.stderr) != is_patched


def test_a_table_beside_a_password_is_not_half_widened(site):
    rule, filler = f"+{'-' * len(OLD)}+\n", f"|{'a':{len(OLD)}}|\n"
    text = f"{rule}|{OLD}|\n{rule}{filler * 9}{rule}\n{SECRET}\n"
    result = make_patch(site, {"index.rst": text})
    assert result.stdout == "" and "would show a password" in result.stderr


@pytest.mark.parametrize("name, written", [
    ("a\x01.inc", r'"a/docs/a\001.inc"'), ("\u00e9.inc", r'"a/docs/\303\251.inc"'),
    ('a".inc', r'"a/docs/a\042.inc"'), ("a b.inc", "a/docs/a b.inc\t")])
def test_a_files_name_is_quoted_as_git_does(site, name, written):
    result = make_patch(site, {"index.rst": f".. include:: {name}\n", name: f"See {OLD}\n"})
    assert result.stdout.startswith(f"--- {written}\n")


def test_a_backslash_in_a_folders_name_is_quoted(tmp_path):
    site = Site(tmp_path / "a\\b/html")
    assert make_patch(site, {"index.rst": OLD}, folder="..").stdout.startswith(r'--- "a/a\134b/')


@pytest.mark.parametrize("text", [OLD, f"{OLD} {SECRET}"])
def test_a_quiet_patch_has_no_notes(site, text):
    assert make_patch(site, {"index.rst": text}, "--quiet").stderr == ""


@pytest.mark.parametrize("folder", ["elsewhere", "docs/sub"])
def test_a_patch_from_beside_the_sources_is_whole_but_warns(site, folder):
    result = make_patch(site, {"index.rst": OLD}, folder=folder)
    assert NEW in result.stdout and "git will not apply this patch" in result.stderr
    assert "git will not" not in make_patch(site, {"index.rst": ""}, folder=folder).stderr


def test_a_lone_file_above_the_sources_is_not_patched_from_among_them(site):
    track(Site(site.top).write({"NEWS": ""}).path)
    result = make_patch(site, {"index.rst": ".. include:: ../NEWS\n", "../NEWS": OLD},
                        folder="docs")
    assert result.stdout == "" and "nothing outside the working folder" in result.stderr


def test_a_patch_from_a_subfolder_has_only_that_folders_files(site):
    result = make_patch(site, {"index.rst": f"{OLD}\n\n.. include:: sub/part\n", "sub/part": OLD},
                        count=2, folder="docs/sub")
    assert re.findall("^--- (.*)", result.stdout, re.M) == ["a/part"]


@pytest.mark.parametrize("secret, count", [(None, 2), ("index.rst", 0), ("part", 0)])
def test_files_that_change_together_are_patched_together(site, secret, count):
    files = {"index.rst": f"Tool_\n\n.. include:: part\n\n.. _Tool: {OLD}\n",
             "part": f".. _Tool: {OLD}\n"}
    result = make_patch(site, {name: text + f"\n{SECRET}\n" * (name == secret)
                               for name, text in files.items()})
    assert result.stdout.count(NEW) == count
    assert ("and the files that change with it" in result.stderr) == bool(secret)


@pytest.mark.parametrize("is_absolute", [False, True])
def test_a_listed_file_outside_the_working_folder_is_not_patched(site, is_absolute):
    source = Site(site.top).write({"a.md": f"[x]({OLD})\n"}).path / "a.md"
    result = run(".", "--offline", "--site-url", SITE, "-fpatch", "--links-from",
                 source if is_absolute else "../a.md", cwd=site.write({"t.html": ids("x")}).path)
    assert result.stdout == "" and "nothing outside the working folder" in result.stderr


# --repair.

def repaired(site, text, *arguments, name="p.html"):
    """Gives a page's text after --repair, and what the run said."""
    site.write({"a.html": ids("a-1"), "x.png": "", name: text})
    said = site.run("--repair", *arguments).stderr
    return (site.path / name).read_text(), said


FROZEN = {"1.0/objects.inv": inventory(), "1.0/a.html": ids("a-1"), "1.0/x.png": ""}


def test_a_frozen_page_with_a_script_is_repaired(site):
    text = links("A.html") + '<script>location = 1</script><body onload="go()">'
    assert repaired(site.write(FROZEN), text, "--frozen=1.0", name="1.0/p.html")[0] == text.lower()


@pytest.mark.parametrize("body, is_repaired", [
    ("<p>Go on to it, once. Set option=1.</p>", True), ('<p class="x">', True),
    ('<body onload="go()">', False)])
def test_only_an_event_handler_keeps_a_stub_from_being_repaired(site, body, is_repaired):
    text, said = repaired(site, stub("A.html") + body)
    assert ("url=a.html" in text, "may redirect too" not in said) == (is_repaired, is_repaired)


def test_a_stubs_script_is_said_and_never_offered_for_repair(site):
    site.write({"a.html": "", "p.html": stub("A.html", passes_fragment=True)})
    assert "--repair" not in site.run().stdout


@pytest.mark.parametrize("link, expected", [
    ('<a href="m.html">m</a>', "<span>m</span>"), ('<a href="m.html"><b>m</b></a>', None),
    ('<area href="m.html">m</a>', None), ('<a href="m.html" title="</a>">m</a>', None)])
def test_a_module_without_a_page_is_unlinked_only_if_its_link_is_plain(site, link, expected):
    text, said = repaired(site, f"<ul><li>{link}</li></ul>", name="_modules/index.html")
    assert text == f"<ul><li>{expected or link}</li></ul>"
    assert ("repaired 1 link " in said) == bool(expected) and "not repairing" not in said


def test_a_stub_whose_destination_stays_may_have_an_event_handler(site):
    text = stub("gone.html") + '<body onload="go()">\n' + formula("../x.png")
    assert repaired(site, text)[0] == text.replace("../x.png", "x.png")


def test_a_link_in_exhales_script_keeps_its_plain_ampersand(site):
    text = ('<script>function getClassHierarchyTree() { return [{text: "C", '
            'href: "A&b.html"}] }</script>')
    assert repaired(site.write({"a&b.html": ""}), text)[0] == text.replace("A&b", "a&b")


def test_a_page_that_is_served_from_two_folders_may_get_a_link_that_suits_both(site, server):
    server.default = ""
    (site.top / "list").write_text(f"{server.url}/a {server.url}/b\n")
    site.write({"d/e/p.html": tree_view("Q.html") + links("../../A.html"), "d/e/q.html": "",
                "d/e/web.html": tree_view(server.url + "/a"), "a.html": ""})
    server.routes = {"/a": reply(404)}
    (site.path / "f").symlink_to("d/e")
    site.online("--repair", "--replace=list")
    assert "q.html" in (site.path / "d/e/p.html").read_text()
    assert (site.path / "d/e/web.html").read_text() == tree_view(server.url + "/b")


def test_a_symlink_to_a_repaired_page_is_checked_anew(site):
    site.write({"a.html": ids("a-1"), "p.html": tree_view("a.html#A-1")})
    (site.path / "q.html").symlink_to("p.html")
    assert site.check("--repair").findings == []


@pytest.mark.parametrize("name", ["1.0/p.xhtml", "1.0/p.svg"])
def test_an_xml_page_is_read_as_xml_when_it_is_repaired(site, name):
    text = '<title/><a href="A.html">x</a>'
    site.write({**FROZEN, "1.0/index.html": shown(name[4:])})
    assert repaired(site, text, "--frozen=1.0", name=name)[0] == text.lower()


def test_what_only_looks_like_a_link_is_not_repaired(site):
    text = tree_view("a.html#A-1").strip() + f'<textarea/>{links("a.html#A-1")}</textarea>'
    assert repaired(site, text)[0] == text.replace("A-1", "a-1", 1)


def test_a_page_in_utf_16_with_half_a_character_is_left(site):
    page = b"\xff\xfe" + formula("../x.png").encode("utf-16-le") + b"\x00\xd8a\x00"
    said = site.write({"x.png": "", "p.html": page}).run("--repair").stderr
    assert "its encoding hides" in said and (site.path / "p.html").read_bytes() == page


# --write-redirects.

KEPT = ids("pkg.first", "pkg.second")
SCRIPT = "_static/anchorwatch-redirects.js"


def redirect(site, old, new, *arguments):
    """The old pages' ids are documented objects."""
    def listed(files):
        return {**files, "objects.inv": inventory(*(
            f"{id} py:function 1 {quote(name)}#$ -" for name, text in files.items()
            for id in re.findall(r'id="(pkg\.\w+)"', text)))}

    Site(site.top / "old").write(listed(old))
    return site.write(listed(new)).run("--against=old", "--write-redirects=out", *arguments)


def written(site):
    """The files, but for a script that has nothing to forward."""
    out = site.top / "out"
    return {file.relative_to(out).as_posix(): file.read_bytes().decode()
            for file in out.rglob("*") if file.is_file()
            and not (file.suffix == ".js" and b"var moves = {};" in file.read_bytes())}


MOVE = {"a.html": KEPT}, {"b.html": KEPT}
ANCHOR_MOVE = {"a.html": KEPT}, {"a.html": ids("pkg.first"), "b.html": ids("pkg.second")}


@pytest.mark.parametrize("move, name, arguments", [
    (MOVE, "a.html", []), (ANCHOR_MOVE, SCRIPT, []), (MOVE, "_redirects", ["--host=netlify"])])
def test_a_redirect_that_cannot_be_written_is_not_counted(site, move, name, arguments):
    Site(site.top / "old").write(move[0])
    (site.top / "out").mkdir(0o555)
    redirect(site, *move, "--write-redirects=elsewhere")
    result = subprocess.run([*without("dac_override"), PROGRAM, "html", "--offline",
                             "--against=old", "--write-redirects=out", *arguments],
                            cwd=site.top, capture_output=True, text=True)
    assert result.returncode == 2 and f"cannot write out/{name}" in result.stderr
    assert "pages 0, anchors 0" in result.stderr


def test_someone_elses_script_is_not_overwritten(site):
    Site(site.top / "out").write({SCRIPT: "mine"})
    result = redirect(site, *ANCHOR_MOVE)
    assert (result.returncode, written(site)) == (2, {SCRIPT: "mine"})
    assert "anchors 0" in result.stderr


@pytest.mark.parametrize("move, names, says_how", [(MOVE, ["a.html"], False),
                                                   (ANCHOR_MOVE, [SCRIPT], True)])
def test_only_moved_anchors_need_the_script(site, move, names, says_how):
    said = redirect(site, *move).stderr
    assert (list(written(site)), "html_js_files" in said) == (names, says_how)
    assert "left without one: 0" in said and "limits" not in said
    assert redirect(site, *move, "--quiet").stderr == ""


def test_the_script_has_each_moved_anchor_of_a_page_from_the_root(site):
    redirect(site, {"d/a.html": KEPT + ids("pkg.third")},
             {"d/a.html": ids("pkg.third"), "d/b.html": KEPT})
    assert re.findall(r'"pkg\.\w+": "(.*)"', written(site)[SCRIPT]) == [
        "./d/b.html#pkg.first", "./d/b.html#pkg.second"]


@pytest.mark.parametrize("new", [f"{SITE}b.html", "URL/b.html#x"])
def test_an_anchor_may_move_to_a_whole_page_or_to_another_site(site, server, new):
    server.default = ids("x")
    new = new.replace("URL", server.url)
    (site.top / "list").write_text(f"{SITE}a.html#pkg.second {new}\n")
    redirect(site, {"a.html": KEPT}, {"a.html": ids("pkg.first"), "b.html": ""}, "--replace=list",
             "--site-url", SITE, "--no-offline", "--allow-private")
    assert f'"pkg.second": "{new.replace(SITE, "./")}"' in written(site)[SCRIPT]


def test_the_script_cannot_serve_an_anchor_of_someone_elses_stub(site):
    said = redirect(site, {"a.html": KEPT}, {"a.html": stub("b.html"), "b.html": KEPT}).stderr
    assert written(site) == {} and "left without one: 2" in said


def test_the_script_cannot_serve_an_anchor_behind_a_hosts_rule(site):
    site.write({"_redirects": "/a.html /c.html\n", "c.html": ""})
    said = redirect(site, *MOVE, "--host=netlify").stderr
    assert written(site) == {} and "left without one: 2" in said


def test_an_earlier_stub_is_kept_with_its_anchors_rather_than_a_rule(site):
    redirect(site, {"a.html": KEPT + ids("pkg.third")}, {"b.html": KEPT + ids("pkg.third")})
    redirect(site, *MOVE, "--host=netlify")
    assert list(written(site)) == ["a.html"] and "pkg.third" in written(site)["a.html"]


def test_an_anchor_with_no_new_place_does_not_prevent_a_rule(site):
    redirect(site, {"a.html": KEPT + ids("lost")}, MOVE[1], "--host=netlify")
    assert written(site) == {"_redirects": "/a.html /b.html 301\n/a /b.html 301\n"}


@pytest.mark.parametrize("line", [
    "a.html#pkg.first {0}b.html#pkg.second", "a.html {0}b.html#pkg.first", "a.html {1}/b.html"],
    ids=["a renamed anchor", "to a section", "to another site"])
def test_what_a_rule_cannot_do_gets_a_stub(site, server, line):
    server.default = ""
    (site.top / "list").write_text(SITE + line.format(SITE, server.url))
    redirect(site, {"a.html": KEPT if "a.html#" in line else ""}, MOVE[1], "--host=netlify",
             "--replace=list", "--site-url", SITE, "--no-offline", "--allow-private")
    assert list(written(site)) == ["a.html"]


@pytest.mark.parametrize("host, old, sources", [
    ("netlify", "d/index.html", ["/d/index.html", "/d/"]), ("netlify", "a.htm", ["/a.htm"]),
    ("cloudflare", "index.html", ["/index.html", "/"])])
def test_the_short_addresses_of_a_moved_page(site, host, old, sources):
    redirect(site, {old: KEPT}, MOVE[1], "--host", host)
    assert written(site)["_redirects"].split()[::3] == sources


def test_a_short_address_that_a_folder_has_now_gets_no_rule(site):
    redirect(site, MOVE[0], {**MOVE[1], "a/index.html": ""}, "--host=netlify")
    assert written(site)["_redirects"] == "/a.html /b.html 301\n"


RULES = "/a.html /b.html 301\n/a /b.html 301\n"


@pytest.mark.parametrize("before, after", [
    ("/x /b.html", "/x /b.html\n" + RULES), ("/x/* /b.html", RULES + "/x/* /b.html"),
    ("/x /b.html\n  /* /b.html 404\n", f"/x /b.html\n{RULES}  /* /b.html 404\n"),
    (RULES.strip(), RULES.strip()), ("/a.html /b.html 404\n", "/a.html /b.html 404\n")])
def test_where_new_rules_go(site, before, after):
    Site(site.top / "out").write({"_redirects": before})
    said = redirect(site, *MOVE, "--host=netlify").stderr
    assert written(site) == {"_redirects": after} and "site's own rules" not in said
    assert ("since out/_redirects has the rule" in said) == before.startswith("/a.html /b.html 404")


@pytest.mark.parametrize("own, quiet, is_said", [
    ({}, [], False), ({"_redirects": "/x /b.html\n"}, [], True),
    ({"_redirects": "/x /b.html\n"}, ["--quiet"], False)])
def test_it_is_said_that_the_sites_own_rules_were_copied(site, own, quiet, is_said):
    said = redirect(site.write(own), *MOVE, "--host=netlify", *quiet).stderr
    assert ("also has the site's own rules" in said) == is_said


@pytest.mark.parametrize("rule, names", [("/a.html /gone.html 301", ["a.html"]),
                                         ("/a.html /gone.html 301!", [])])
def test_a_stub_goes_before_the_sites_own_rule_unless_that_is_forced(site, rule, names):
    said = redirect(site.write({"_redirects": rule}), *MOVE, "--host=netlify").stderr
    assert list(written(site)) == names
    assert ("since the site's _redirects has the rule" in said) == (not names)


def test_the_sites_own_rules_are_not_lost_if_they_cannot_be_read(site):
    with open(site.path / "_redirects", "wb") as file:
        file.truncate(300 << 20)
    result = redirect(site, *MOVE, "--host=netlify")
    assert "cannot add to" in result.stderr and written(site) == {}


@pytest.mark.parametrize("own", ["#" * 65530, "".join(f"/x{n} /b.html\n" for n in range(999))],
                         ids=["size", "count"])
def test_a_page_whose_rules_pass_the_hosts_limits_gets_a_stub(site, own):
    Site(site.top / "out").write({"_redirects": own})
    options = ["--host=gitlab", "--site-url", SITE]
    assert "1 of the pages got a stub" in redirect(site, *MOVE, *options).stderr
    assert written(site)["_redirects"] == own
    (site.top / "out/a.html").unlink()
    assert redirect(site, *MOVE, *options, "--quiet").stderr == "" and "a.html" in written(site)


def test_a_rule_is_not_added_to_a_file_that_the_host_ignores(site):
    Site(site.top / "out").write({"_redirects": "/x /b.html three\n"})
    said = redirect(site, *MOVE, "--host=gitlab", "--site-url", SITE).stderr
    assert "a.html" in written(site) and "limits" not in said


def test_a_rule_that_the_host_would_refuse_is_not_written(site):
    redirect(site, {"d/" * 30 + "a.html": KEPT}, MOVE[1], "--host=gitlab", "--site-url", SITE)
    assert list(written(site)) == ["d/" * 30 + "a.html"]


def test_rules_are_not_written_through_a_tracked_symlink(site):
    Site(site.top / "private").write({"_redirects": "/a.html /secret.html 301\n"})
    os.symlink("../private", Site(site.top / "repo").path / "out")
    git(site.top / "repo", "init")
    git(site.top / "repo", "add", "out")
    result = redirect(Site(site.top / "repo/html"), *MOVE, "--host=netlify")
    assert result.returncode == 2 and "secret" not in result.stderr
