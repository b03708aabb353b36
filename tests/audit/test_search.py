"""A search page that lacks what Sphinx's script needs. Chromium judges whether search works."""

import functools
import http.server
import os
import re
import subprocess
import sys
import threading
import time
import urllib.parse

import pytest

from support.program import Site, check, sphinx_build

THEMES = os.environ.get("SEARCH_THEMES", "alabaster classic sphinx_rtd_theme furo "
                                         "pydata_sphinx_theme sphinx_book_theme").split()
JQUERY_CALL = '<script>jQuery(function() { Search.loadIndex("../searchindex.js"); });</script>'
INDEX_TAG = r'<script[^>]*searchindex\.js[^>]*></script>'


@functools.cache
def sphinx_version():
    python = os.environ.get("SPHINX_PYTHON", sys.executable)
    said = subprocess.check_output([python, "-m", "sphinx", "--version"], text=True)
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", said).groups()))


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def build(site, builder="dirhtml", theme="classic"):
    source = Site(site.top / "docs").write({
        "conf.py": f"html_theme = {theme!r}\n" + "extensions = [html_theme]\n" * ("rtd" in theme),
        "index.rst": "Home\n====\n\n.. toctree::\n\n   zoo\n", "zoo.rst": "Zoo\n===\n\nZebras.\n"})
    sphinx_build(source.path, site.path, builder=builder)
    return site.path / ("search/index.html" if builder == "dirhtml" else "search.html")


def works(browser, site, page):
    """Whether a search shows a result that leads to its page."""
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Quiet, directory=site.path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    try:
        browser.get(f"http://127.0.0.1:{server.server_port}/{page.relative_to(site.path)}?q=zebras")
        failed = False
        for _ in range(600):
            found = browser.find_elements("css selector", "#search-results li a")
            if found or failed:
                break
            failed = any("Uncaught" in each["message"] for each in browser.get_log("browser"))
            time.sleep(0.5 if failed else 0.05)
        browser.get_log("browser")
        return bool(found) and urllib.parse.urlsplit(found[0].get_attribute("href")).path in (
            "/zoo/", "/zoo.html")
    finally:
        server.shutdown()
        server.server_close()


def complaints(site):
    return [each["message"] for each in check(site.path).findings
            if each["kind"] == "broken-metadata"]


def edit(page, pattern, replacement=""):
    text, count = re.subn(pattern, lambda _: replacement, page.read_text())
    page.write_text(text)
    return count


def drop_script(page, name):
    return edit(page, rf'<script[^>]*{name}[^>]*></script>')


def call_jquery_and_load_none(page):
    drop_script(page, "jquery")
    drop_script(page, "frameworks_compat")
    assert edit(page, INDEX_TAG, JQUERY_CALL)


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
@pytest.mark.parametrize("theme", THEMES)
def test_a_theme_is_blamed_just_if_its_search_is_dead(site, browser, theme, builder):
    page = build(site, builder, theme)
    assert works(browser, site, page) == (complaints(site) == [])


@pytest.mark.parametrize("when", ["async", "defer"])
def test_jquery_is_called_and_not_loaded(site, browser, when):
    page = build(site)
    call_jquery_and_load_none(page)
    edit(page, "</head>", f'<script {when} src="https://stats.example.org/a.js"></script></head>')
    assert complaints(site) == ["search does not work, since its page calls jQuery and loads none"]
    assert not works(browser, site, page)


def test_the_language_data_is_not_loaded(site, browser):
    page = build(site, "html")
    tag = re.search("<script[^>]*language_data[^>]*></script>", page.read_text())[0]
    assert edit(page, re.escape(tag), f"<!-- {tag} -->")
    assert complaints(site) == [
        "search does not work, since its page does not load language_data.js"]
    assert not works(browser, site, page)


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
def test_the_content_root_is_missing(site, browser, builder):
    page = build(site, builder)
    edit(page, ' data-content_root="[^"]*"')
    is_dead = builder == "dirhtml" and sphinx_version() >= (7, 2)
    assert complaints(site) == [
        "search results lead nowhere, since the page's <html> has no data-content_root"] * is_dead
    assert works(browser, site, page) != is_dead


SHIM = "window.jQuery = start => addEventListener('DOMContentLoaded', start);"


@pytest.mark.parametrize("supply", [
    '<script src="../bundle.js"></script>', f"<script>{SHIM}</script>",
    '<script src="../searchindex.js" defer></script>'])
def test_a_page_that_helps_itself_to_jquery_is_not_blamed(site, browser, supply):
    page = build(site)
    call_jquery_and_load_none(page)
    site.write({"bundle.js": SHIM})
    edit(page, "<head>", "<head>" + supply)
    assert works(browser, site, page) and complaints(site) == []


def test_language_data_under_another_name_is_not_blamed(site, browser):
    page = build(site)
    (site.path / "_static/language_data.js").rename(site.path / "_static/bundle.js")
    assert edit(page, "language_data", "bundle")
    assert works(browser, site, page) and complaints(site) == []


TOOLS = "new Stemmer(); document.documentElement.dataset.content_root"
LANGUAGE = '<script src="../language_data.js"></script>'


@pytest.mark.parametrize("head, body, count", [
    ("", "search-results", 1), (LANGUAGE, "search-results", 1), ("", "other-search", 0),
    (LANGUAGE + '<html data-content_root="../">', "search-results", 0),
    (LANGUAGE + "<script>document.documentElement.dataset.content_root = '../'</script>",
     "search-results", 0),
    ("<script>Search.query = askTheServer</script>", "search-results", 0),
    ("<script>if (Stemmer == 1) a()</script>", "search-results", 1),
    ('<script src="https://cdn.example.org/all.js"></script>', "search-results", 0),
    ('<script src="gone.js"></script>', "search-results", 0)])
def test_only_what_the_files_show_is_blamed(site, head, body, count):
    site.write({"searchindex.js": "Search.setIndex({})", "searchtools.js": TOOLS,
                "language_data.js": "", "search/index.html":
                f'{head}<script src="../searchtools.js"></script><div id="{body}"></div>'})
    assert len(complaints(site)) == count
