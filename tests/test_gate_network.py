"""What a gate must get right of servers: their limits, and what they repeat."""

import pytest

from support.server import redirect, reply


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
