"""--replace: the maintainer's own list of old and new addresses."""

import pytest

from support.generated import definition, docs_link
from support.program import Site, ids, links, run
from support.server import redirect, reply

SITE = "https://h.example/"


def check(site, text, *arguments):
    (site.top / "fixes").write_bytes(text if isinstance(text, bytes) else text.encode())
    return site.check("--site-url", SITE, "--replace", "fixes", *arguments)


def fixes(report):
    """href -> its certain fix."""
    return {one["href"]: one["suggestion"]["href"] for one in report.occurrences
            if one.get("suggestion", {}).get("certain")}


def test_the_most_exact_line_wins(site):
    expected = {
        SITE + "old/a.html": SITE + "new/a.html", SITE + "old/a.html?q#x": SITE + "new/a.html?q#x",
        "old/a.html#x": "new/a.html#x", SITE + "old/deep/a.html": SITE + "other/a.html",
        SITE + "old/b.html#x": SITE + "other/a.html#x", SITE + "old/b.html#y": SITE + "new/a.html",
        SITE + "c%28.html#gone": SITE + "new/a.html#x", "file:///a": SITE + "new/a.html",
        "d/index.html": "new/a.html", "A.html": "new/a.html"}
    site.write({"new/a.html": ids("x"), "other/a.html": ids("x"), "a.html": ""})
    report = check(site.link(*expected, "older/a.html", "a.html"), f"""
        # Comments and empty lines are allowed.
        {SITE}old/ {SITE}new/
        {SITE}old/deep/\t{SITE}other/  # so are tabs
        {SITE}old/b.html {SITE}other/a.html
        {SITE}old/b.html#y {SITE}new/a.html
        HTTPS://H.example:443/c(.html {SITE}new/a.html#x
        file:///a {SITE}new/a.html
        {SITE}d/ {SITE}new/a.html
        {SITE}A.html {SITE}new/a.html
        {SITE}a.html {SITE}new/a.html""")
    assert fixes(report) == expected and "fixes:" not in report.stderr
    assert len(report.occurrences) == len(expected) + 1


def test_a_new_address_that_fails_is_said(site, server):
    url = server.url
    server.routes = {"/good": ids("x"), "/busy": reply(403), "/front": redirect(301, "/"), "/": ""}
    news = ["/good", "/dead", "/good#y", "/busy", "/front"]
    (site.top / "fixes").write_text(
        "".join(f"{url}/{n} {url}{new}\n" for n, new in enumerate(news)))
    report = site.link(*(f"{url}/{n}" for n in range(5))).online("--replace", "fixes")
    assert list(report.suggestions().values()) == [
        (url + "/good", True), None, None, (url + "/busy", False), None]
    assert [line.split("fixes:")[1] for line in report.stderr.splitlines() if "fixes:" in line] == [
        f"{line}: {url}{news[line - 1]} {what}, so it is no certain fix" for line, what in [
            (2, "does not check out (dead-url)"), (3, "does not check out (missing-remote-anchor)"),
            (4, "cannot be checked (unverified)"), (5, "does not check out (moved)")]]


def test_offline_a_new_address_on_the_web_is_only_to_try(site):
    report = check(site.link("old/a", "old/b"), f"{SITE}old/ https://other.example/")
    assert report.suggestions()["old/a"] == ("https://other.example/a", False)
    assert report.stderr.count("fixes:1:") == 1
    assert "cannot be checked (offline)" in report.stderr and "1 more" in report.stderr


def test_other_rules_follow_a_line_that_fails(site):
    report = check(site.write({"a.html": ""}).link("A.html"), f"{SITE}A.html {SITE}gone.html")
    assert fixes(report) == {"A.html": "a.html"} and "does not check out" in report.stderr


def test_the_list_goes_before_the_rules_for_generated_links(site):
    site.write({"_modules/m.html": docs_link("f", "../a.html#m.f"), "mine.html": "",
                "b.html": definition("m.f", "_modules/m.html#f")})
    assert fixes(check(site, "")) == {"../a.html#m.f": "../b.html#m.f"}
    assert fixes(check(site, f"{SITE}a.html#m.f {SITE}mine.html")) == {
        "../a.html#m.f": "../mine.html"}


def test_a_removed_page_is_redirected_as_the_list_says(site):
    Site(site.top / "old").write({"was.html": "", "index.html": ""})
    site.write({"index.html": links("now.html"), "now.html": ""})
    check(site, f"{SITE}was.html {SITE}now.html", "--against", "old", "--write-redirects", "html")
    assert "now.html" in (site.path / "was.html").read_text()
    assert site.check("--against", "old").findings == []


@pytest.mark.parametrize("line, cause", [
    (b"https://a/", "two URLs"), (b"https://a/ -> https://b/", "two URLs"),
    (b"https://a/,https://b/", "two URLs"), (b"a.html https://b/", "OLD is not"),
    (b"https://a/ b.html", "NEW is not"), (b"https://a/ javascript://x", "NEW is not"),
    (b"https://a/ https://", "NEW is not"), (b"https://a/ https://u:p@b/", "password"),
    (b"https://a/ https://b/>`_", "markup"), (b"https://a/ https://A", "the same"),
    (b"https://x/1 https://y/2", "line 1 gives another"), (b"https://a/\xe9 https://b/", "UTF-8"),
    (b"https://a/\xc2\xa0https://b/", "no-break")])
def test_a_bad_line_ends_the_run_before_the_check(site, server, line, cause):
    (site.top / "fixes").write_bytes(b"https://x/1 https://y/1\r\n\r\n" + line)
    site.link(server.url)
    result = run(site.path, "--allow-private", "--replace", "fixes", cwd=site.top)
    assert (result.returncode, result.stdout, server.requests) == (2, "", [])
    assert "fixes:3: " in result.stderr and cause in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_saved_on_windows(site, encoding):
    text = f"{SITE}größe.html {SITE}a.html\r\n".encode(encoding)
    report = check(site.write({"a.html": ""}).link("gr%C3%B6%C3%9Fe.html"), text)
    assert list(fixes(report).values()) == ["a.html"]


def test_the_list_must_be_there_and_is_not_written_over(site):
    assert "--replace fixes: No such file" in site.link().run("--replace", "fixes").stderr
    (site.top / "fixes").write_text("# mine\n")
    assert site.run("--replace", "fixes", "-o", "fixes").returncode == 2
    assert (site.top / "fixes").read_text() == "# mine\n"
