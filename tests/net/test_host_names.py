"""Host names outside ASCII."""

import os

from support.server import reply


def test_an_international_name_is_requested_in_ascii(site, server):
    # libcurl takes every name under localhost for the loopback address.
    server.routes["/p"] = reply()
    site.link(f"http://B\u00fccher.localhost:{server.server_port}/p")
    assert site.online(env={"LC_ALL": "C"}).findings == []
    request, = server.requests
    assert request.headers["Host"] == f"xn--bcher-kva.localhost:{server.server_port}"


def test_a_proxy_is_given_the_ascii_name(site, server):
    server.routes["http://xn--bcher-kva.de/"] = reply()
    site.link("http://b\u00fccher.de/")
    assert site.online(env={"http_proxy": server.url}).findings == []
    assert len(server.requests) == 1


def test_a_sharp_s_is_never_taken_for_two_letters(site, server):
    server.routes["http://xn--fa-hia.de/"] = reply()
    report = site.link("http://fa\u00df.de/").online(env={"http_proxy": server.url})
    assert (report.kinds, len(server.requests)) == (
        (["unverified"], 0) if os.name == "nt" else ([], 1))


def test_a_name_that_cannot_be_converted_is_a_bad_url(site, server):
    site.link("http://" + "\u00fc" * 70 + ".localhost/")
    assert site.online(env={"http_proxy": server.url}).kinds == ["bad-url"]
    assert server.requests == []
