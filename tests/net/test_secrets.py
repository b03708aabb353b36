"""A secret leaves the program only in a request to the host that it is for."""

import base64
import re
import zlib
from urllib.parse import unquote

import pytest

from sphinx_project import ENVIRONMENT, ONLINE, Project
from support.github import API, TOKEN, GitHub
from support.program import Site, ids, links, run, sphinx_build, stub
from support.server import redirect, reply

MARKER = re.compile("hush[a-z]+")
FORMATS = "text json markdown github sarif junit html sphinx patch replace".split()


def markers_in(data):
    return set(MARKER.findall(unquote(data.decode("latin-1")).lower()))


def unpacked(file):
    data = file.read_bytes()
    if data.startswith(b"# anchorwatch snapshot"):
        return zlib.decompress(data.split(b"\n", 2)[2])
    return data


def markers_sent(server):
    text = "".join(f"{each.path}\n{each.headers}" for each in server.requests)
    logins = [base64.b64decode(each) for each in re.findall(r"Basic (\S+)", text)]
    return markers_in(b" ".join([text.encode(), *logins]))


def with_login(url, login):
    return url.replace("//", f"//{login}@", 1)


def test_no_writer_shows_a_secret(site, servers):
    own, storage, other, proxy = servers(), servers(), servers(), servers()
    github = GitHub(site.top)
    github.add("o/r")
    github.routes["https://github.com/o/away"] = redirect(302, "https://other.org/")
    other.routes = {"/from-own": "", "/old.html": redirect(301, "/new/old.html"),
                    "/new/old.html": ""}
    own.routes = {
        "/page": ids("there"), "/moved": redirect(301, "/page"),
        "/away": redirect(302, other.url + "/from-own"),
        "/echo": redirect(301, "/gone?t=hushheader")}
    signed = []
    for name, status, end in [("good", 302, ids("x")), ("moved", 301, ids("x")),
                              ("dead", 302, reply(404)), ("locked", 302, reply(403)),
                              ("on", 302, redirect(302, "/last?sig=hushsecond"))]:
        for folder in ("header", "auth", "login"):
            path = f"/{folder}/{name}?sig=hushsigned"
            own.routes[f"/{folder}/{name}"] = redirect(status, storage.url + path)
            storage.routes[path] = end
            url = f"{own.url}/{folder}/{name}"
            url = with_login(url, "hushtoken") if folder == "login" else url
            signed += [url, url + "#lost"]
    own.routes["/header/echo"] = own.routes.pop("/echo")
    logins = [with_login(own.url, login) + path
              for login in ("hushtoken", "hushuser:x-oauth-basic", "me:hushpassword")
              for path in ("/dead", "/page#there", "/page#ther", "/moved", "/away")]
    hrefs = [*signed, *logins, own.url + "/header/echo", "http://docs.org/proxied",
             "http://hushbad@[bad/", "htps://hushtypo@h.org/", other.url + "/old.html",
             *[f"https://github.com/o/{name}" for name in ("r", "dead", "away")], API + "/x"]
    text = "".join(f"`a{n} <{href}>`__\n\n" for n, href in enumerate(hrefs))
    text += f"[text]({with_login(own.url, 'hushslip')}/slip)\n\n"
    text += f"`text <{with_login(own.url, 'hushslip')}/slip>`\n"
    environment = {"TOKEN": "hushheader", "no_proxy": "127.0.0.1", "GITHUB_TOKEN": TOKEN,
                   **github.environment,
                   "http_proxy": with_login(proxy.url, "hushproxyuser:hushproxy")}
    top = Site(site.top).write({
        "docs/index.rst": "Title\n=====\n\n" + text,
        "docs/conf.py": f"""
html_show_sphinx = False
anchorwatch_arguments = ['--allow-private', '--exclude=github|docs.org']
extensions = ['sphinx.ext.intersphinx']
intersphinx_mapping = {{'a': ('{with_login(own.url, "hushmapping")}/a', None)}}
linkcheck_auth = [('{own.url}/auth/', ('hushauthuser', 'hushauth'))]
linkcheck_request_headers = {{'{own.url}/header/good': {{'X-Key': 'hushrequest'}}}}
linkcheck_ignore = ['.*/header/(?!good)']
""",
        "list.txt": with_login(own.url, "hushlist") + "/listed\n",
        "own.conf": f"header = {own.url}/auth/=X-Key: hushconfig\n",
        "base/gone.html": stub(with_login(own.url, "hushstub") + "/page"),
        "base/index.html": links(*logins)}).path
    sphinx_build(top / "docs", site.path, "-d", top / "doctrees")
    site.write({"stub.html": stub(with_login(own.url, "hushstub") + "/dead"),
                "_redirects": f"/a {with_login(own.url, 'hushrule')}/dead\n"})
    own.requests.clear()

    streams = ""
    for options in (["--write-baseline=out/baseline", "--write-snapshot=out/snapshot"],
                    ["--against=base", "--write-redirects=out/redirects"], ["--since=base"],
                    [f"--against={with_login(own.url, 'hushagainst')}/snapshot"]):
        result = run(
            "html", "--source-dir=docs", "--allow-private", "--verbose", "--retries=0",
            "--config=own.conf", "--links-from=list.txt", "--cache=out/cache", "--host=netlify",
            f"--header={own.url}/header/=X-Token: Bearer $TOKEN",
            f"--site-url={with_login('https://site.org/', 'hushsite')}",
            f"--map=http://mapped.org/={with_login(own.url, 'hushmap')}/",
            *[f"--report={name}:out/{len(streams)}.{name}" for name in FORMATS], *options,
            cwd=top, env=environment)
        streams += result.stdout + result.stderr
    assert "//***@" in streams and "/dead?***" in streams
    assert {"baseline", "snapshot", "cache", "0.html"} <= {
        each.name for each in (top / "out").iterdir()}

    with (top / "docs/conf.py").open("a") as conf:
        conf.write("extensions.append('sphinx_anchorwatch')\n")
    built = sphinx_build(top / "docs", top / "build/anchorwatch", "-d", top / "build/doctrees",
                         builder="anchorwatch", env=ENVIRONMENT, must_pass=False)
    assert "/a/objects.inv" in (top / "build/anchorwatch/output.txt").read_text()
    # Sphinx itself prints the address of an inventory.
    streams += "".join(line for line in (built.stdout + built.stderr).splitlines()
                       if "intersphinx inventory" not in line)

    written = [*(top / "out").rglob("*"), *(top / "build").rglob("output.*"),
               *(top / "build").rglob("anchorwatch*")]
    assert {str(file): markers for file in written
            if file.is_file() and (markers := markers_in(unpacked(file)))} == {}
    assert markers_in(streams.encode()) == set()
    assert markers_sent(other) == set() and "/from-own" in other.paths()
    assert markers_sent(storage) == {"hushsigned", "hushsecond"}
    github.stop()
    assert {each.path for each in github.requests if TOKEN in str(each.headers)} == {API}
    assert markers_sent(github) == {"hushgithub"} and "https://other.org/" in github.paths()
    assert markers_sent(proxy) == {"hushproxyuser", "hushproxy"}
    assert markers_sent(own) >= {"hushtoken", "hushuser", "hushpassword", "hushheader", "hushauth",
                                 "hushconfig", "hushlist", "hushrequest", "hushmapping"}
    assert not markers_sent(own) & {"hushproxy", "hushsigned", "hushsite", "hushgithub"}


@pytest.mark.parametrize("login, stored", [("t0ken", "t0ken"), ("t0ken:x", "t0ken:***")])
def test_files_that_show_a_users_name_still_match(site, server, login, stored):
    site.link(with_login(server.url, login) + "/dead")
    old = with_login(server.url, stored) + "/dead"
    records = f"host\tstatic\t\nfile\tindex.html\t\tpage\nweb\t{old}\t0\t\n".encode()
    Site(site.top).write({
        "baseline": f"# anchorwatch baseline, format 1\ndead-url\t{old}\tpage\tindex.html\n",
        "snapshot": b"# anchorwatch snapshot, format 1\n%d\n%b" % (
            len(records), zlib.compress(records))})
    assert site.online("--since=snapshot").summary["skipped_by"] == {"unchanged": 1}
    report = site.online("--baseline=baseline")
    assert (report.code, report.summary["known"], report.summary["fixed"]) == (0, 1, 0)
    site.run("--write-baseline=baseline")
    assert "//***@" in (site.top / "baseline").read_text()


def test_a_pattern_may_name_the_user(site, server):
    site.link(with_login(server.url, "me") + "/dead")
    assert site.online("--exclude=//me@").summary["skipped_by"] == {"excluded": 1}


def test_the_archive_is_not_given_a_query(site, server):
    site.link(server.url + "/dead?key=1").online("--report=markdown:report")
    assert f"(https://web.archive.org/web/{server.url}/dead)" in (site.top / "report").read_text()


def test_a_login_goes_only_where_linkcheck_would_send_it(site, servers):
    ours, mapped, *others = [servers() for _ in range(6)]
    for each in (ours, mapped, *others):
        each.default = ids("f")
    ours.routes["/corp/a.png"] = reply(headers={"Content-Type": "image/png"})
    share, raw, ignored, excluded = (f"{each.url}/share?u={ours.url}/corp/a" for each in others)
    result = Project(site).build(
        f"{ours.url}/corp/a {ignored} :py:func:`f`\n\n.. image:: {ours.url}/corp/a.png\n\n"
        f'.. raw:: html\n\n   <a class="reference external" href="{raw}">x</a>\n',
        ONLINE + f"""
extensions.append('sphinx.ext.intersphinx')
intersphinx_mapping = {{'a': ('{mapped.url}/corp/', 'a.inv')}}
templates_path = ['t']
linkcheck_auth = [('http://.+/corp/.+', ('a', 'hushauth'))]
linkcheck_ignore = ['{others[2].url}/share[?]']
linkcheck_exclude_documents = ['other']
""", files={
            "a.inv": "# Sphinx inventory version 1\n# Project: p\n# Version: 1\nf function f\n",
            "other.rst": f":orphan:\n\n{excluded}\n",
            "t/layout.html": '{% extends "!layout.html" %}{% block footer %}'
                             + links(share, *[each.url + "/share" * 2 for each in others[2:]])
                             + "{% endblock %}"})
    assert result.returncode == 0, result.stderr
    assert all(each.requests for each in others)
    assert [markers_sent(each) for each in others] == [set()] * 4
    assert [bool(each.headers["Authorization"])
            for each in ours.requests + mapped.requests] == [True] * 3
