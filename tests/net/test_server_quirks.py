"""What a gate must get right of servers: their limits, and what they repeat."""

import time

import pytest

from support.server import in_turn, redirect, reply


@pytest.mark.parametrize("name", ["text", "json", "markdown", "github", "sarif", "junit", "html"])
@pytest.mark.parametrize("end", [reply(404), reply()], ids=["dead", "moved"])
def test_a_secret_that_comes_back_as_a_host_name_is_hidden(site, server, name, end):
    """The server is the proxy, so it answers for every name."""
    server.routes = {"http://docs.org/a": redirect(301, "http://SeCrEtToKeN42.docs.org/a"),
                     "http://secrettoken42.docs.org/a": end}
    result = site.link("http://docs.org/a").run(
        "--no-offline", "-v", "--format", name, "--cache=cache",
        "--header=http://docs.org/=X-Key:SeCrEtToKeN42", env={"http_proxy": server.url})
    assert "http://secrettoken42.docs.org/a" in server.paths() and "docs" in result.stdout
    assert "secrettoken42" not in (result.stdout + result.stderr).lower()
    assert b"secrettoken42" not in (site.top / "cache").read_bytes().lower()


@pytest.mark.parametrize("reset", ["time", "seconds", None])
def test_a_403_with_no_quota_left_is_a_rate_limit(site, server, reset):
    def refuse(handler):
        when = {"time": int(time.time()) + 2, "seconds": 1, None: None}[reset]
        reply(403, headers={"x-ratelimit-remaining": 0, "x-ratelimit-reset": when})(handler)

    server.routes["/a"] = in_turn(refuse, reply())
    assert site.link(server.url + "/a").online().findings == []
    first, second = server.requests
    assert second.time - first.time >= (0.9 if reset else 0.4)


def test_a_403_with_quota_left_is_not_asked_again(site, server):
    server.default = reply(403, headers={"x-ratelimit-remaining": 7, "x-ratelimit-reset": 1})
    assert (site.link(server.url + "/a").online().kinds, server.paths()) == (["unverified"], ["/a"])
