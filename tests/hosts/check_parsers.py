"""_redirects, as judged by the hosts' own code. NODE_PATH names where npm has put that."""

import json
import random
import subprocess

import pytest

from support.program import TESTS, Site, ids, tool


def ask(host, file, *paths):
    return json.loads(subprocess.run([tool("node"), TESTS / "hosts/ask.js", host, file, *paths],
                                     check=True, capture_output=True).stdout)


@pytest.mark.parametrize("count, is_numbered", [(40, False), (300, True)])
def test_cloudflare_drops_the_rules_that_are_reported(site, count, is_numbered):
    chance = random.Random(count)
    words = [["/a", "a.html", "/old/", "/old/*", "/v:ver/a", "/x/:p/b", "https://h.org/a",
              "/b/*/c"],
             ["/", "/n/index.html", "/n/index", "/n/", "http://o.org/", "https://o.org/index.html",
              "b.html", "/n/#x", ""],
             ["", "", "301", "200", "404", "301!", "soon", "# c", "302 # c", "301 x"]]
    lines = [" ".join(map(chance.choice, words)) for _ in range(count)]
    lines = [f"/{n}{line}" if is_numbered and line[0] == "/" else line
             for n, line in enumerate(lines)]
    report = site.link().write({"_redirects": "\n".join(lines)}).check("--host=cloudflare")
    unused = {one["line"] for each in report.findings if "not used" in each["message"]
              for one in each["occurrences"]}
    used = set(ask("cloudflare", site.path / "_redirects"))
    assert used and used == set(range(1, count + 1)) - unused


def test_netlify_matches_the_same_paths(site):
    paths = ["/p/b", "/p/b/c", "/v1/a", "/s", "/sx/y", "/t/", "/T", "/u/b.html"]
    site.link(*paths).write({"b.html": "", "_redirects": "/p/:my-page /:my-page.html\n"
                             "/v:n/a /b.html\n/s* /b.html\n/t /b.html\n/u/* /:splat\n"})
    broken = {one["href"] for one in site.check("--host=netlify").occurrences}
    ends = ask("netlify", site.path / "_redirects", *paths)
    assert broken and broken == {path for path, end in zip(paths, ends) if end != "/b.html"}


def test_the_hosts_use_what_is_written(site):
    Site(site.top / "old").write({"a/guide/index.html": ids("pkg.first", "pkg.second")})
    site.link().write({"b/guide/index.html": ids("pkg.first", "pkg.second")})
    for host in ("cloudflare", "netlify"):
        site.run("--host", host, "--against=old", "--write-redirects", host)
    assert ask("cloudflare", site.top / "cloudflare/_redirects") == [1, 2, 3]
    assert ask("netlify", site.top / "netlify/_redirects", "/a/guide", "/a/guide/",
               "/a/guide/index.html") == ["/b/guide/"] * 3
