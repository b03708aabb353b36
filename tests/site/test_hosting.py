"""--host: addresses without .html, _redirects and 404.html."""

import pytest

from support.program import Site, ids, links, sphinx_build

SITE = "https://docs.example.org/"


def broken(report):
    """The links of pages that have a finding."""
    return {one["href"] for one in report.occurrences if one["page"] != "_redirects"}


def bad_lines(report):
    return sorted(one["line"] for one in report.occurrences if one["page"] == "_redirects")


@pytest.mark.parametrize("host, dead", [
    ("github", {"install/"}), ("gitlab", {"both#file", "info"}), ("netlify", set()),
    ("cloudflare", set())])
def test_addresses_without_html(site, host, dead):
    site.write({"install.html": ids("pip"), "both.html": ids("file"), "both/index.html": "",
                "info.html": "", "info/details.html": ""})
    site.link("install#pip", "/install", "install#no", "gone", "install/", "both#file", "info")
    report = site.check("--host", host)
    assert broken(report) == {"install#no", "gone"} | dead
    assert {("missing-anchor", "install.html#no"), ("missing-file", "gone")} <= report.pairs


def test_without_a_host_the_finding_names_the_option(site):
    site.write({"install.html": ids("pip"), "api.html": "", "api/a.html": ""})
    report = site.link("install#pip", "gone", "api").check()
    assert {each["target"]: "--host" in each["message"] for each in report.findings} == {
        "install": True, "gone": False, "api/index.html": True}


def test_a_build_with_no_link_suffix(site):
    source = Site(site.top / "docs").write({
        "conf.py": 'html_link_suffix = ""', "api/a.rst": "A\n=\n\n:ref:`here`\n",
        "api.rst": ".. _here:\n\nAPI\n===\n\n.. toctree::\n\n   api/a\n",
        "index.rst": "Top\n===\n\n.. toctree::\n\n   api\n"})
    sphinx_build(source.path, site.path)
    assert 'href="../api#here"' in (site.path / "api/a.html").read_text()
    assert site.check().findings == []
    assert site.write({"extra.html": links("gone")}).check().pairs == {("missing-file", "gone")}


@pytest.mark.parametrize("host", ["netlify", "gitlab", "cloudflare"])
@pytest.mark.parametrize("url", [[], ["--site-url", SITE]])
def test_links_and_fragments_follow_the_rules(site, host, url):
    site.write({"new.html": ids("x"), "ref/a/b.html": ids("y"), "_redirects": """\
# moved
/old.html /new.html 301
/api/* /ref/:splat
/was.html /gone.html
/v/:first/:second /ref/:second/:first.html 302
/older.html /old.html
/part.html /new.html#x
/same.html /new.html 200
/caf%C3%A9.html /new.html
"""})
    good = ["old.html#x", "/old.html", "api/a/b.html#y", "v/b/a#y", "older.html#x", "part.html#z",
            "same.html#x", "café.html"]
    bad = ["old.html#no", "api/gone.html", "was.html", "v/b", "same.html#no", "OLD.html"]
    report = site.link(*good, *bad).check("--host", host, *url)
    assert broken(report) == set(bad) and bad_lines(report) == [4]
    assert {("broken-metadata", "gone.html"), ("missing-anchor", "old.html#no"),
            ("missing-file", "was.html")} <= report.pairs
    assert broken(site.check("--host", "github", *url)) == {*good, *bad}


@pytest.mark.parametrize("host, rule, wins", [
    ("netlify", "301", False), ("netlify", "301!", True), ("gitlab", "301", False),
    ("cloudflare", "301", True)])
def test_whether_a_rule_or_a_file_wins(site, host, rule, wins):
    site.write({"a.html": ids("a"), "b.html": ids("b"), "_redirects": f"/a.html /b.html {rule}"})
    assert broken(site.link("a.html#a", "a.html#b").check("--host", host)) == {
        "a.html#a" if wins else "a.html#b"}


def test_the_first_rule_that_matches_wins(site):
    site.write({"a.html": ids("a"), "b.html": ids("b"), "_redirects":
                "/x/1 /a.html\n/x/* /b.html\n/x/2 /a.html\n/x/1 /b.html"})
    assert site.link("x/1#a", "x/2#b").check("--host", "netlify").findings == []


@pytest.mark.parametrize("host, dead", [("netlify", set()), ("gitlab", set()),
                                        ("cloudflare", {"a/", "b", "c"})])
def test_final_slashes(site, host, dead):
    site.write({"_redirects": "/a /\n/b/ /\n/c/* /"}).link("a", "a/", "b", "b/", "c", "c/")
    assert broken(site.check("--host", host)) == dead


def test_gitlabs_splats_and_prefix(site):
    site.write({"new/file": "", "new/a/b/file": "", "_redirects":
                "/p/old/*/file /p/new/:splat/file\n/p/x /p/new/file"})
    site.link("old/file", "old/a/b/file", "x")
    assert site.check("--host", "gitlab", "--site-url", SITE + "p/").findings == []
    report = site.link("/p/new/file").check("--host", "gitlab")
    assert report.kinds == ["outside-tree"]
    assert report.summary["skipped_by"] == {"host-rule": 1, "no-site-url": 1}


def test_refusals_rewrites_and_loops(site):
    site.write({"404.html": "", "c.html": "", "_redirects":
                "/a /b 200\n/b /c.html 200\n/x /y\n/y /x\n/* /404.html 404"})
    report = site.link("a", "b", "x", "gone", "c.html").check("--host", "netlify")
    assert {pair for pair in report.pairs if pair[0] != "broken-metadata"} == {
        ("missing-file", "a"), ("redirect-loop", "x"), ("missing-file", "gone")}
    assert any("_redirects:5" in each["message"] for each in report.findings)


@pytest.mark.parametrize("host", ["netlify", "gitlab"])
@pytest.mark.parametrize("rule", [
    "/* /404.html 302", "/* /404.html 200", "/en/* /404 301", "/* /index.html 200", "/* / 301",
    "/en/* /en/index.html 200", "/en/* /en/ 302", "/* https://other.example.org/ 302"])
def test_a_catch_all_makes_nothing_good(site, host, rule):
    site.write({"404.html": "", "en/index.html": "", "_redirects": "/was /en/\n" + rule})
    missing = {"en/typo.html", "en/typo/", "en/a.png"}
    report = site.link("en/", "was", "404.html", *missing).check("--host", host)
    assert broken(report) == missing and set(report.kinds) == {"missing-file"}
    assert all("_redirects:2" in each["message"] for each in report.findings)


def test_a_section_may_move_to_one_page(site):
    site.write({"new.html": "", "api/index.html": "", "404.html": "", "logo.png": "", "_redirects":
                "/old/* /new.html\n/api/* /api/ 301\n/logos/* /logo.png\n/was /404.html"})
    site.link("old/a.html", "api/a.html", "logos/a.png", "old/a.png", "was")
    assert broken(site.check("--host=netlify")) == {"old/a.png", "was"}


def test_the_routes_of_a_single_page_app_are_not_known(site):
    site.write({"app/index.html": "<script>route()</script>", "_redirects": "/app/* /app/ 200"})
    report = site.link("app/settings", "app/gone.html").check("--host=netlify")
    assert broken(report) == {"app/gone.html"}
    assert report.summary["skipped_by"] == {"host-rule": 1}


def test_a_rule_that_leads_to_the_web(site, server):
    site.write({"_redirects": f"/out/* {server.url}/:splat"}).link("out/gone")
    assert site.check("--host", "netlify").findings == []
    assert site.online("--host", "netlify").kinds == ["dead-url"]
    assert server.linked_paths() == ["/gone"]


def test_rules_that_only_the_host_can_judge(site):
    site.write({"de.html": "", "_redirects": "/local /de.html 302 Language=de\n"
                "/shop id=:id /item/:id\nhttps://old.example.org/* /:splat 301!"})
    report = site.link("local", "shop?id=1", "shop").check("--host", "netlify")
    assert broken(report) == {"shop"} and bad_lines(report) == []
    assert report.summary["skipped_by"] == {"host-rule": 4}


@pytest.mark.parametrize("host, lines", [
    ("netlify", [1, 3, 4, 7, 8, 9]), ("gitlab", [1, 2, 3, 4, 5, 6, 7, 9]),
    ("cloudflare", [1, 3, 4, 5, 6, 7, 9, 10])])
def test_a_malformed_rule_gives_its_line(site, host, lines):
    site.link().write({"_redirects": "\n".join([
        "/alone", "a /", "/a / soon", "/a / 301 more", "/a / 301!", "/a / 404", "/a / Role=x",
        "/b/*/c /", "/b/*/c/* /", "https://h.org/a /"])})
    report = site.check("--host", host)
    assert bad_lines(report) == lines and set(report.kinds) == {"broken-metadata"}


@pytest.mark.parametrize("host, rule, most", [
    ("gitlab", "/{} /", 1000), ("cloudflare", "/{} /", 2000), ("cloudflare", "/{}/* /", 100),
    ("netlify", "/{}/* /", 2000)])
def test_rules_past_a_limit(site, host, rule, most):
    site.link().write({"_redirects": "\n".join(map(rule.format, range(most + 1)))})
    assert bad_lines(site.check("--host", host)) == [most + 1]


def messages(report):
    return {one["line"]: each["message"] for each in report.findings for one in each["occurrences"]
            if one["page"] == "_redirects"}


@pytest.mark.parametrize("rule, words", [
    ("/old/ /new/index.html 301", "loop"), ("/old/* /new/index 301", "loop"),
    ("/* /index.html 200", "loop"), ("/b /b.html 200", "without end"),
    ("/a http://other.example.org/", "https://"), ("/first /new/", "same path")])
def test_rules_that_cloudflare_drops(site, rule, words):
    site.link().write({"new/index.html": "", "b.html": "", "_redirects": "/first /\n" + rule})
    (line, message), = messages(site.check("--host=cloudflare")).items()
    assert line == 2 and words in message


def test_cloudflare_counts_all_rules_after_a_wildcard(site):
    plain = "".join(f"/{n} /\n" for n in range(120))
    site.link("98", "99").write({"_redirects": "/x/* /\n" + plain})
    report = site.check("--host=cloudflare")
    assert bad_lines(report) == [*range(101, 122)] and broken(report) == {"99"}
    assert site.write({"_redirects": plain + "/x/* /\n"}).check("--host=cloudflare").findings == []
    site.write({"_redirects": "/x/* / 301 more\n" + plain})  # which it does not read at all
    assert bad_lines(site.check("--host=cloudflare")) == [1]


@pytest.mark.parametrize("host, rule, link", [
    ("cloudflare", "old.html /b.html", "old.html"), ("cloudflare", "/a /b.html 200", "a#x"),
    ("cloudflare", "/v:ver/a.html /:ver.html", "vb/a.html#x"),
    ("cloudflare", "/a /b.html # a comment", "a"), ("netlify", "/a /b.html 302 # a comment", "a"),
    ("netlify", "/p/:my-page /:my-page.html", "p/b#x"), ("netlify", "/p/* 200", "b.html")])
def test_good_rules(site, host, rule, link):
    site.link(link).write({"b.html": ids("x"), "_redirects": rule})
    assert site.check("--host", host).findings == []


@pytest.mark.parametrize("line, is_ignored", [
    ("/b / # a comment", True), ("/alone", True), ("/b id=:id /", True), ("#" * 65531, True),
    ("/b / 302 # a comment", False), ("/b" * 26 + " /", False)], ids=lambda each: str(each)[:20])
def test_what_makes_gitlab_ignore_the_file(site, line, is_ignored):
    report = site.link("a").write({"_redirects": "/a /\n" + line + "\n"}).check("--host=gitlab")
    message, = messages(report).values()
    assert ("ignores all" in message) == is_ignored == (broken(report) == {"a"})


def test_gitlab_reads_a_file_of_just_its_limit(site):
    site.link("a").write({"_redirects": "/a /\n".ljust(65536, "#")})
    assert site.check("--host=gitlab").findings == []


@pytest.mark.parametrize("url, top", [
    (None, "/"), (SITE + "en/latest/", "/"), (SITE + "projects/p/en/latest/", "/projects/p/")])
def test_read_the_docs(site, url, top):
    gone = {top + "page/gone.html", top + "en/latest/lost.html", top + "page/a.html#no"}
    site.link(top + "page/a.html#x", "/_/downloads/en/latest/pdf/", *gone)
    site.write({"a.html": ids("x"), "404.html": links(top + "en/latest/a.html")})
    report = site.check("--host=readthedocs", *(["--site-url", url] if url else []))
    assert broken(report) == gone and report.summary["errors"] == 3
    assert report.summary["skipped_by"] == {"host-rule": 1}


def test_a_rule_in_another_encoding_says_so(site):
    site.link("a").write({"_redirects": "# Thé\n/a /\n/thé /".encode("cp1252")})
    report = site.check("--host", "netlify")
    assert bad_lines(report) == [3] and "UTF-8" in report.findings[0]["message"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_rules_as_windows_saves_them(site, encoding):
    site.link("a", "b").write({"_redirects": "/a\t/\r\n\r\n/b / 302\r\n/c /no".encode(encoding)})
    report = site.check("--host", "netlify")
    assert not broken(report) and bad_lines(report) == [4]


def test_against_knows_the_rules(site):
    Site(site.top / "old").write({"old.html": ids("kept", "lost"), "dir/index.html": "",
                                  "was.html": ""})
    site.write({"new.html": ids("kept"), "_redirects":
                "/old.html /new.html\n/dir/ /new.html\n/was.html /gone.html"})
    assert site.check("--host", "netlify", "--against", "old").pairs == {
        ("removed-anchor", "old.html#lost"), ("removed-page", "was.html"),
        ("broken-metadata", "gone.html")}


@pytest.fixture
def moved(site):
    Site(site.top / "old").write({"a/guide.html": ids("pkg.first", "pkg.second"),
                                  "split.html": ids("_CPPv44leftv", "pkg.right", "pkg.rest")})
    return site.write({"b/guide.html": ids("pkg.first", "pkg.second", "_CPPv44leftv"),
                       "404.html": "", "other.html": ids("pkg.right", "pkg.rest")})


def test_written_rules_go_before_the_sites_wildcards(moved):
    own = "# ours\r\n/x /other.html\r\n/* /404.html 404\r\n"
    options = ["--host", "netlify", "--against", "old"]
    moved.write({"_redirects": own})
    for _ in range(2):
        moved.run(*options, "--write-redirects", "out")
        assert (moved.top / "out/_redirects").read_bytes().decode() == own.replace(
            "/* ", "/a/guide.html /b/guide.html 301\r\n/a/guide /b/guide.html 301\r\n/* ")
    written = {str(file.relative_to(moved.top / "out")): file.read_bytes()
               for file in (moved.top / "out").rglob("*") if file.is_file()}
    assert {name for name in written if not name.endswith(".js")} == {"_redirects", "split.html"}
    assert moved.write(written).check(*options).findings == []


def test_rules_that_cannot_be_read_are_not_replaced(moved):
    rules = moved.top / "out/_redirects"
    rules.parent.mkdir()
    rules.symlink_to(rules.name)  # unreadable even for root
    result = moved.run("--host=netlify", "--against=old", "--write-redirects=out")
    assert result.returncode == 2 and "cannot add to" in result.stderr and rules.is_symlink()


@pytest.mark.parametrize("old, new, sources", [
    ("install.html", "installation.html", ["/install.html", "/install"]),
    ("guide/index.html", "guide/guide/index.html", ["/guide/index.html", "/guide/", "/guide"]),
    ("guide.html", "guide/index.html", ["/guide.html"])])
def test_the_short_address_gets_a_rule_unless_it_still_works(site, old, new, sources):
    Site(site.top / "old").write({old: ids("pkg.first", "pkg.second")})
    site.write({new: ids("pkg.first", "pkg.second")})
    site.run("--host=cloudflare", "--against=old", "--write-redirects=out")
    assert (site.top / "out/_redirects").read_text().split()[::3] == sources


@pytest.mark.parametrize("host, folder", [("netlify", "out"), ("cloudflare", "html")])
def test_a_rule_that_is_in_the_way_is_said(moved, host, folder):
    rule = "/a/guide.html /gone.html 301\n"
    Site(moved.top / folder).write({"_redirects": rule})
    said = moved.run("--host", host, "--against=old", "--write-redirects=out").stderr
    assert f"has the rule '{rule.strip()}'" in said
    assert "pages 1, anchors 0; left without one: 1" in said
    assert {file.read_text() for file in moved.top.glob("*/_redirects")} == {rule}


def move_pages(site, count, name):
    pages = {name.format(n): ids(f"pkg.first{n}", f"pkg.second{n}") for n in range(count)}
    Site(site.top / "old").write({"before/" + page: text for page, text in pages.items()})
    site.link().write({"after/" + page: text for page, text in pages.items()})


@pytest.mark.parametrize("host, count, name, own", [
    ("cloudflare", 2, "p{}/index.html", ""), ("cloudflare", 120, "p{}.html", "/x/* /\n"),
    ("cloudflare", 1010, "p{}.html", ""), ("gitlab", 510, "p{}.html", "/x/* /\n"),
    ("gitlab", 400, "long" * 20 + "{}.html", ""), ("gitlab", 2, "p{}.html", "/x / # ours\n")],
    ids=lambda each: str(each)[:14])
def test_the_host_uses_all_that_is_written(site, host, count, name, own):
    move_pages(site, count, name)
    options = ["--host", host, "--site-url", SITE]
    before = site.write({"_redirects": own}).check(*options).findings
    result = site.run(*options, "--against=old", "--write-redirects=html")
    assert f"pages {count}," in result.stderr and result.returncode == 0
    assert site.check(*options, "--against=old").findings == before
    assert (site.path / "_redirects").stat().st_size <= 65536 or host != "gitlab"


def test_no_written_rule_hides_another_page(site):
    move_pages(site, 1, "p{}/index.html")
    site.write({"before/p0.html": ""})
    site.run("--host=cloudflare", "--against=old", "--write-redirects=out")
    assert (site.top / "out/_redirects").read_text() == "/before/p0/index.html /after/p0/ 301\n"


def test_written_rules_have_the_sites_prefix(moved):
    moved.run("--host=gitlab", "--against=old", "--write-redirects=out", "--site-url", SITE + "p")
    assert "/p/a/guide.html /p/b/guide.html 301\n" in (moved.top / "out/_redirects").read_text()


@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_stubs_are_written_where_rules_cannot_be(moved, host):
    moved.run("--host", host, "--against=old", "--write-redirects=out")
    assert (moved.top / "out/a/guide.html").exists() and not (moved.top / "out/_redirects").exists()


def test_an_error_page_with_relative_links(site):
    page = links("#top", "/index.html", "index.html", "./")
    site.link().write({"404.html": page, "v1/404.html": links("../")})
    assert site.check().findings == []
    report = site.check("--host", "github")
    assert report.pairs == {("broken-metadata", "404.html")} and report.code == 0
    assert [one["line"] for one in report.occurrences] == [3]
    assert len(site.check("--host", "cloudflare").findings) == 2
    site.write({"404.html": '<base href="/">' + page})
    assert site.check("--host", "github").findings == []
