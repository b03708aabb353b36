"""What is known of particular hosts. A proxy on loopback answers in their place."""

import pytest

from support.server import redirect, reply


@pytest.mark.parametrize("link, is_skipped", [
    ("github.com/o/r/edit/main/a.rst", True), ("www.github.com/o/r/discussions/new", True),
    ("github.corp.org/o/r/new/main", True), ("git.corp.org/a/b/c/-/merge_requests/new", True),
    ("codeberg.org/o/r/_edit/main/a.md", True), ("bitbucket.org/o/r/src/m/a?mode=edit", True),
    ("github.com/o/r/editors", False), ("github.com/o/r/issues/newest", False),
    ("github.blog/a/b/edit/c", False), ("o.github.io/a/b/edit/c", False),
    ("p.org/a?mode=edit", False)])
def test_edit_links(site, link, is_skipped):
    assert site.link("https://" + link).check().summary["skipped_by"] == {
        "edit-link" if is_skipped else "offline": 1}


@pytest.mark.parametrize("link, answer, is_wall", [
    ("/a", redirect(302, "/apology_objects/abuse-detection-apology.html"), True),
    ("/a", reply(body="<html><head><title>Request Rejected</title></head><body>The"), True),
    ("/a", reply(202, headers={"X-Amzn-Waf-Action": "challenge"}), True),
    ("/a", reply(headers={"X-Test": "challenge", "cf-mitigated": "no"}), False),
    ("/apology_objects/a.pdf", redirect(302, "/apology_objects/b.pdf"), False)])
def test_walls(site, server, link, answer, is_wall):
    server.routes = {link: answer, "/apology_objects/b.pdf": ""}
    report = site.link(server.url + link).online()
    assert [each["message"] for each in report.findings] == [
        "the server answered with a challenge for robots"] * is_wall
    assert site.online("--accept=.=200..=302").findings == []
