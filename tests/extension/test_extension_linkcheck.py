"""The extension as a stand-in for linkcheck: its settings mean what they mean there."""

import base64
import re

import pytest

from sphinx_project import ONLINE, Project, warned
from support.server import in_turn, redirect, reply


@pytest.fixture
def build(site):
    return Project(site).build


def sent(server, header):
    return {each.path: each.headers[header] for each in server.requests
            if not each.path.endswith("objects.inv")}


def test_linkcheck_ignore_matches_links_as_they_are_written(build):
    assert build("`a <./doxygen/x.html>`__ https://h.example/other/", """
html_baseurl = 'https://h.example/'
linkcheck_ignore = [r'\\./doxygen/', 'https://h.example/other/']""").returncode == 0


def test_linkcheck_ignore_leaves_sphinxs_own_references_checked(build):
    files = {"sub/page.rst": "Page\n====\n\n:ref:`there <lost>` `api <../doxygen/x.html>`__\n"}
    # Sphinx links to the label, but writes no id for it.
    text = ".. toctree::\n\n   sub/page\n\n.. only:: latex\n\n   .. _lost:\n\n   Text.\n"
    settings = """
linkcheck_ignore = [r'../.*']
anchorwatch_arguments = ['--severity=stale-inventory=off']
def drop_id(app, error):
    from pathlib import Path
    page = Path(app.outdir, 'index.html')
    page.write_bytes(page.read_bytes().replace(b'id="lost"', b''))
def setup(app):
    app.connect('build-finished', drop_id)
"""
    for _ in ("first", "incremental"):
        line, = warned(build(text, settings, files=files))
        assert "index.html#lost" in line


def test_ignoring_the_sites_own_url_leaves_its_relative_links_checked(build):
    line, = warned(build("`a <x.html>`__ https://h.example/y.html", """
html_baseurl = 'https://h.example/'
linkcheck_ignore = ['https://h.example/']"""))
    assert "x.html" in line


def test_a_narrow_pattern_also_covers_raw_html(build):
    assert build('.. raw:: html\n\n   <a href="../v2/">v2</a>',
                 r"linkcheck_ignore = [r'\.\./v2/']").returncode == 0


def test_a_redirect_to_an_ignored_url_is_not_followed(build, server):
    server.routes["/a"] = redirect(302, "/login")
    result = build(f"{server.url}/a", ONLINE + "linkcheck_ignore = ['.*/login']")
    assert (result.returncode, server.paths()) == (0, ["/a"])


def test_patterns_match_from_the_start(build, server):
    server.routes = {"/p": reply(), "/q": reply(), "/r": reply()}
    paths = ("/skipped", "/middle", "/p#js-1", "/p#not-js-1", "/q#x", "/r#/q")
    result = build("\n\n".join(server.url + path for path in paths), ONLINE + """
linkcheck_ignore = [r'.*/skipped$', 'middle']
linkcheck_anchors_ignore = ['^js-']
linkcheck_anchors_ignore_for_url = ['.*/q$']
""")
    middle, anchor = warned(result)
    assert "/middle" in middle and "#not-js-1" in anchor


def test_patterns_are_pythons(build):
    text = "`a <\u4e00.html>`__ `b <v12.html>`__ `c <x/y.html>`__ `d <v123456.html>`__"
    result = build(text, r"""
linkcheck_ignore = [r'\u4e00', r'v\d{,5}\.', '(?x) x / y  # a comment (']""")
    line, = warned(result)
    assert "v123456.html" in line


def test_excluded_documents(build):
    files = {f"{name}.rst": f":orphan:\n\n`a <{name}-gone.html>`__" for name in ("old", "older")}
    line, = warned(build("", "linkcheck_exclude_documents = ['old$', '.*html']", files=files))
    assert "older-gone.html" in line


def test_settings_made_in_config_inited(build, server):
    server.routes = {"/p": reply(), "/locked": reply(401)}
    result = build(f"{server.url}/p#x {server.url}/skipped {server.url}/locked", ONLINE + """
def configure(app, config):
    config.linkcheck_ignore.append('.*/skipped')
    config.linkcheck_anchors = False
    config.linkcheck_allow_unauthorized = True
    config.user_agent = 'ours'
def setup(app):
    app.connect('config-inited', configure)
""")
    assert result.returncode == 0, result.stderr
    assert sent(server, "User-Agent") == {"/p": "ours", "/locked": "ours"}


def test_sphinxs_defaults_do_not_replace_anchorwatchs(build, server):
    server.routes["/p"] = reply(500)
    result = build(f"{server.url}/p", ONLINE)
    assert server.paths() == ["/p"] * 3 and "cannot honour" not in result.stdout
    assert sent(server, "User-Agent")["/p"].startswith("anchorwatch")


def test_headers_for_one_host(build, servers):
    ours, other = servers(), servers()
    ours.default = other.default = reply()
    result = build(f"{ours.url}/p {other.url}/p", ONLINE + f"""
linkcheck_request_headers = {{'{ours.url}/': {{'X-Token': 'a$b', 'Authorization': None}}}}""")
    assert result.returncode == 0, result.stderr
    assert (sent(ours, "X-Token"), sent(ours, "Authorization")) == ({"/p": "a$b"}, {"/p": None})
    assert sent(other, "X-Token") == {"/p": None}


def basic(credentials):
    return "Basic " + base64.b64encode(credentials.encode()).decode()


def test_auth_goes_to_the_links_that_match_and_to_no_others(build, servers):
    ours, other = servers(), servers()
    ours.default = other.default = reply()
    ours.routes = {"/team/a": redirect(302, "/team/b"),
                   "/team/out": redirect(302, f"{other.url}/p")}
    paths = ("/team/a", "/team/out", "/public", "/files/a.pdf", "/files/a.txt")
    result = build(" ".join(ours.url + path for path in paths), ONLINE + f"""
from requests.auth import HTTPBasicAuth
linkcheck_auth = [(r'{ours.url}/team/.*', ('team', 'pa$$')),
                  (r'.*\\.pdf', HTTPBasicAuth('files', 'x'))]
""")
    assert result.returncode == 0 and "cannot honour" not in result.stdout
    assert sent(ours, "Authorization") == {
        **dict.fromkeys(["/team/a", "/team/b", "/team/out"], basic("team:pa$$")),
        "/files/a.pdf": basic("files:x"), "/public": None, "/files/a.txt": None}
    assert sent(other, "Authorization") == {"/p": None}


def test_what_cannot_be_honoured_is_named(build, server):
    server.default = reply()
    result = build(f"{server.url}/ {server.url}/public {server.url}/digest", ONLINE + f"""
from requests.auth import HTTPDigestAuth
linkcheck_auth = [('{server.url}/$', ('a', 'secret'))]
linkcheck_request_headers = {{'*': {{'X-Token': 'secret'}}}}
linkcheck_report_timeouts_as_broken = True
def setup(app):
    # Late, because Sphinx cannot save such an object with its environment.
    app.connect('build-finished', lambda app, error: app.config.linkcheck_auth.append(
        ('.*/digest', HTTPDigestAuth('a', 'secret'))))
    app.connect('linkcheck-process-uri', lambda app, uri: None)
""")
    for words in ("/$'", "/digest'", "['*']['X-Token']", "timeouts_as_broken", "process-uri"):
        assert words in result.stdout
    assert "secret" not in result.stdout + result.stderr
    assert {*sent(server, "Authorization").values(), *sent(server, "X-Token").values()} == {None}


def test_allowed_redirects(build, server):
    server.routes = {"/a": redirect(301, "/en/a"), "/b": redirect(301, "/elsewhere/b"),
                     "/c": redirect(301, "/en/c"), "/gone": redirect(301, "/en/gone"),
                     "/en/a": '<p id="x">', "/en/c": reply(), "/elsewhere/b": reply()}
    text = "\n\n".join(server.url + path for path in ("/a#x", "/b", "/c", "/gone"))
    result = build(text, ONLINE + """
linkcheck_allowed_redirects = {r'(?x) .* / (a | b | gone) $': r'http://[^/ ]+/en/'}""")
    lines = {re.search(r"index.rst:(\d+)", line)[1]: line for line in warned(result)}
    assert set(lines) == {"6", "8", "10"} and "404" in lines["10"]


@pytest.mark.parametrize("limit, headers, options, is_waited_out", [
    (0.1, {"Retry-After": 1}, [], True), (0.1, {"Retry-After": 1}, ["--max-wait=0.5"], False),
    (0.1, {}, [], False), (30.0, {}, [], True)])
def test_the_rate_limit_timeout_spares_a_wait_that_the_host_names(build, server, limit, headers,
                                                                  options, is_waited_out):
    server.routes["/p"] = in_turn(*[reply(429, headers=headers)] * (1 if headers else 2), reply())
    result = build(f"{server.url}/p", ONLINE + f"linkcheck_rate_limit_timeout = {limit}\n"
                   f"anchorwatch_arguments += {options}")
    assert (result.returncode == 0) == is_waited_out


def test_headers_for_every_host(build, servers):
    ours, other = servers(), servers()
    ours.default = other.default = reply()
    result = build(f"{ours.url}/p {other.url}/p", ONLINE + f"""
linkcheck_request_headers = {{'*': {{'Accept': 'a/all', 'User-Agent': 'Mozilla', 'Cookie': None}},
                             '{ours.url}': {{'Accept': 'a/ours'}}}}""")
    assert result.returncode == 0 and "cannot honour" not in result.stdout
    assert [each.headers.get_all("Accept") for each in ours.requests] == [["a/ours"]]
    assert sent(other, "Accept") == {"/p": "a/all"}
    assert sent(other, "User-Agent") == {"/p": "Mozilla"}


def test_the_first_auth_rule_that_matches_wins(build, server):
    server.default = reply()
    build(f"{server.url}/team/a {server.url}/b", ONLINE + f"""
linkcheck_auth = [('{server.url}/team/', ('team', 'x')), ('{server.url}', ('all', 'y'))]""")
    assert sent(server, "Authorization") == {"/team/a": basic("team:x"), "/b": basic("all:y")}


def test_a_header_for_a_url_goes_to_that_url_alone(build, server):
    server.default = reply()
    paths = ("/api", "/api/below", "/api?q=1", "/dir/", "/dir/below", "/find?q=1", "/find")
    result = build(" ".join(server.url + path for path in paths), ONLINE + f"""
linkcheck_request_headers = {{'{server.url}' + path: {{'X-Token': 'secret'}}
                             for path in ('/api', '/dir/', '/find?q=1')}}""")
    assert result.returncode == 0 and "cannot honour" not in result.stdout
    assert sent(server, "X-Token") == {
        **dict.fromkeys(paths), **dict.fromkeys(["/api", "/dir/", "/find?q=1"], "secret")}


def test_an_anchor_is_ignored_as_it_is_written(build, server):
    server.default = reply()
    text = " ".join(f"{server.url}/p#{anchor}" for anchor in ("a%20b", "a%20b-c", "a%20c"))
    line, = warned(build(text, ONLINE + "linkcheck_anchors_ignore = ['a%20b']"))
    assert "#a c" in line


def test_settings_that_work_differently_are_named(build):
    settings = "linkcheck_timeout = 5\nlinkcheck_allowed_redirects = {}\n"
    assert re.findall(r"differs from linkcheck: (\w+)", build("", ONLINE + settings).stdout) == [
        "linkcheck_timeout", "linkcheck_allowed_redirects"]
    for unaffected in (ONLINE, settings):
        assert "differs" not in build("", unaffected).stdout
