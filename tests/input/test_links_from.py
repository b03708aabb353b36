"""--links-from: the links of sources and lists, with or without a build."""

import os

import pytest

from support.program import Report, Site, ids, run
from support.server import redirect

SITE = "https://h.example/"


@pytest.fixture
def project(tmp_path, server):
    server.routes = {"/good": ids("x"), "/old": redirect(301, "/old/"), "/old/": ""}
    url = server.url
    return Site(tmp_path).write({
        "docs/a.rst": f"Title\n=====\n\n`One <{url}/good#x>`_ and\n`two <{url}/dead>`_::\n\n"
                      f"   {url}/code\n",
        "docs/sub/b.md": f"[three]({url}/dead)\n\n[relative](gone.md)\n",
        "urls.txt": f"# Ours\n\n{url}/good#y\n{url}/dead  # since May\n",
        "_build/html/index.html": '<a href="gone.html"></a>'})


def online(project, *arguments, **options):
    return Report(run("--allow-private", "--format=json", *arguments, cwd=project.path, **options))


def places(report):
    return sorted((one["page"], one["line"]) for one in report.occurrences)


def test_a_folder_a_file_a_list_and_standard_input(project, server):
    report = online(project, "--links-from=./docs/", "--links-from=docs/a.rst",
                    "--links-from=urls.txt", "--links-from=-", input=f"\n{server.url}/dead\n")
    assert report.code == 1
    assert report.pairs == {("dead-url", server.url + "/dead"),
                            ("missing-remote-anchor", server.url + "/good#y")}
    assert places(report) == [
        ("-", 2), ("docs/a.rst", 5), ("docs/sub/b.md", 1), ("urls.txt", 3), ("urls.txt", 4)]
    assert [report.summary[key] for key in ("pages", "links", "external")] == [4, 6, 3]
    assert set(server.linked_paths()) == {"/good", "/dead"}


def test_an_empty_list_is_said(project):
    report = online(project, "--links-from=-", input="# nothing\n")
    assert report.code == 0 and "has no URL" in report.stderr


def test_a_pipe_is_a_list(project, server):
    reader, writer = os.pipe()
    os.write(writer, f"{server.url}/dead\n".encode())
    os.close(writer)
    report = online(project, f"--links-from=/dev/fd/{reader}", pass_fds=[reader])
    os.close(reader)
    assert report.kinds == ["dead-url"]


@pytest.mark.parametrize("option, left, skipped, excluded", [
    ("--exclude=/dead$", [], 2, 0), ("--exclude-href=/dead$", [], 2, 0),
    ("--exclude-page=^docs/sub/", [("docs/a.rst", 5)], 0, 1), ("--offline", [], 3, 0)])
def test_what_is_left_out_is_counted(project, option, left, skipped, excluded):
    report = online(project, "--links-from=docs", option)
    assert places(report) == left
    assert (report.summary["skipped"], report.summary["excluded_pages"]) == (skipped, excluded)


@pytest.mark.parametrize("line, cause", [
    (b"www.example.org", "whole URL"), (b"localhost:80/a", "whole URL"), (b"a.html", "whole URL"),
    (b"https://a/b c", "%20"), (b"https://a/\xff", "UTF-8"), (b"h\0t\0", "UTF-8")])
def test_a_line_that_is_no_url_ends_the_run(project, server, line, cause):
    project.write({"urls.txt": f"{server.url}/good\n".encode() + line})
    result = run("--allow-private", "--links-from=urls.txt", cwd=project.path)
    assert (result.returncode, server.requests) == (2, [])
    assert "urls.txt:2: " in result.stderr and cause in result.stderr


def test_a_url_that_cannot_be_followed_is_a_finding_or_is_counted(project):
    report = online(project, "--links-from=-", input="https://\nfile:///a\nftp://h.example/a\n")
    assert report.kinds == ["bad-url"] * 2 and report.summary["skipped"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_saved_on_windows(project, server, encoding):
    project.write({"urls.txt": f"{server.url}/good\r\n{server.url}/dead\r\n".encode(encoding)})
    assert places(online(project, "--links-from=urls.txt")) == [("urls.txt", 2)]


@pytest.mark.parametrize("arguments, cause", [
    (["--links-from=none"], "none: No such file"), (["--links-from=_build"], "no source file"),
    (["--links-from=urls.txt", "-o", "urls.txt"], "two things"),
    (["--links-from=docs", "--since=_build/html"], "need the built folder"),
    (["--links-from=docs", "--repair"], "need the built folder"),
    (["--links-from=docs", "--against=_build/html"], "need the built folder")])
def test_what_cannot_work_is_refused(project, arguments, cause):
    result = run("--offline", *arguments, cwd=project.path)
    assert result.returncode == 2 and cause in result.stderr


def test_links_into_the_site_are_judged_in_its_files(project):
    project.write({"_build/html/api/b.html": ids("some-name"),
                   "near.rst": f"`a <{SITE}a.html#some-name>`_ `b <{SITE}api/b.html>`_\n"})
    report = online(project, "_build/html", "--offline", "--site-url", SITE,
                    "--links-from=near.rst")
    assert report.pairs == {("missing-file", "a.html"), ("missing-file", "gone.html")}
    assert report.occurrences[0]["suggestion"]["href"] == SITE + "api/b.html#some-name"


def test_without_a_folder_the_site_is_fetched(project, server):
    report = online(project, "--site-url", server.url + "/", "--links-from=docs")
    assert report.kinds == ["dead-url"]


@pytest.mark.parametrize("name", ["text", "markdown", "github", "sarif", "junit", "html", "sphinx"])
def test_every_report_names_the_file(project, server, name):
    result = run("--allow-private", "--links-from=docs", "--links-from=-", "--format", name,
                 cwd=project.path, input=server.url + "/dead")
    assert result.returncode == 1 and "a.rst" in result.stdout


def fixed(project, *arguments, **options):
    report = online(project, "--baseline=known", *arguments, **options)
    assert report.findings == []
    return sorted(entry["page"] for entry in report.data.get("fixed", []))


def test_only_what_was_read_can_be_fixed(project, server):
    dead = server.url + "/dead"
    project.write({"urls.txt": dead})
    everything = ["_build/html", "--links-from=docs", "--links-from=urls.txt", "--links-from=-"]
    online(project, *everything, "--write-baseline=known", input=dead)
    written = (project.path / "known").read_text()
    assert len(written.splitlines()) == 6 and fixed(project, *everything, input=dead) == []

    server.routes["/dead"] = ""
    assert fixed(project, "_build/html") == []
    assert fixed(project, "--links-from=docs/sub") == ["docs/sub/b.md"]
    assert fixed(project, "--links-from=docs", "--exclude-page=sub") == ["docs/a.rst"]
    assert fixed(project, "--links-from=docs", "--exclude-href=dead") == []
    assert fixed(project, "--links-from=-", input=server.url + "/good") == []
    assert fixed(project, "--links-from=-", input=dead) == ["-"]
    online(project, "_build/html", "--write-baseline=known")
    assert (project.path / "known").read_text() == written

    (project.path / "docs/sub/b.md").unlink()
    assert fixed(project, "--links-from=docs") == ["docs/a.rst", "docs/sub/b.md"]


def test_a_link_into_the_site_is_not_fixed_by_leaving_the_site_out(project):
    project.write({"urls.txt": SITE + "gone.html"})
    online(project, "_build/html", "--site-url", SITE, "--links-from=urls.txt",
           "--write-baseline=known")
    assert "urls.txt" in (project.path / "known").read_text()
    assert fixed(project, "--links-from=urls.txt") == []


def test_the_text_report_repeats_a_link_only_if_that_says_more(tmp_path, server):
    Site(tmp_path).write({"a.md": f"<{server.url}/dead>\n\n<{server.url}/gone#x>\n"})
    text = run("--allow-private", "--links-from=a.md", cwd=tmp_path).stdout
    assert f"link: {server.url}/dead" not in text and f"link: {server.url}/gone#x" in text


def test_a_relative_link_is_counted_as_skipped(project):
    assert "1 relative" in run("--offline", "--links-from=docs/sub", cwd=project.path).stdout


def test_a_list_may_say_where_a_url_was_written(project, server):
    report = online(project, "--source-dir=docs", "--links-from=-",
                    input=f"{server.url}/dead  # from docs/a.rst:12\n")
    assert report.occurrences[0]["source"] == {"file": "a.rst", "line": 12}


def test_the_sites_own_urls_in_code_are_warnings_and_are_never_edited(site):
    gone = SITE + "Gone.html"
    files = {
        "a.py": f'raise Error("See {gone}.")\n# Or ({gone}#x)\n',
        "ci.yml": f"docs:\n  url: {gone}\n",
        "a.c": f'puts("{gone}\\n");\n', "b.md": f"`{gone}` [{SITE}]({SITE})\n",
        "parts.py": f'f"{SITE}a/{{b}}.html"\n"{SITE}a/" + b\n"{SITE}%s.html"\n("{SITE}a"\n "b")\n',
        "parts.sh": f"curl {SITE}$VERSION/\n", "other.txt": "https://other.example/Gone.html\n",
        "logo.png": f"\0{gone}"}
    Site(site.top / "repo").write(files)
    site.write({"index.html": "", "gone.html": ids("x")})
    report = site.check("--site-url", SITE, "--links-from=repo", "--fix")
    assert (report.code, [each["severity"] for each in report.findings]) == (0, ["warning"])
    assert places(report) == [("repo/a.c", 1), ("repo/a.py", 1), ("repo/a.py", 2),
                              ("repo/b.md", 1), ("repo/ci.yml", 2)]
    assert {name: (site.top / "repo" / name).read_text() for name in files} == files
    assert "--fix" not in site.run("--site-url", SITE, "--links-from=repo").stdout


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_a_folder_of_many_sources(tmp_path, server, jobs):
    project = Site(tmp_path).write({
        f"docs/{n}.rst": "\n" * n + f"{server.url}/dead `a <all.html>`__ `b <own{n}.html>`__\n"
        for n in range(100)})
    report = online(project, "--links-from=docs", jobs)
    assert places(report) == sorted((f"docs/{n}.rst", n + 1) for n in range(100))
    assert report.summary["skipped_by"] == {"relative": 101}
