"""The GitHub Action, with the built program in a wheel."""

import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from support.program import PROGRAM, Site, git, links, module, sphinx_build, tool
from support.runner import Job, program_wheel, pull_request, read_action
from support.server import limited, Handler, reply
from support.wheels import make_wheel

TITLE = "Broken \"links\" $(touch a) @x"
BOT, SIGNED = "github-actions[bot]", "From [this run](x). Each run replaces this text."
SCHEDULE = {"github.event_name": "schedule", "github.event.repository.default_branch": ""}


@pytest.fixture
def workspace(tmp_path):
    return Site(tmp_path / "workspace").write({
        "docs/index.rst": "Title\n=====\n", "docs/_build/html/index.html": links("gone.html")})


@pytest.fixture
def job(workspace, tmp_path):
    wheel = program_wheel(tmp_path)
    return lambda inputs, context=None: Job(workspace.path, tmp_path / "caches",
                                            {"wheel": wheel, **inputs}, context)


def test_the_cache_is_kept_when_the_check_fails(job, workspace, server):
    server.routes["/good"] = reply()
    workspace.write({"out/index.html": links(f"{server.url}/good", f"{server.url}/dead")})
    for _ in range(2):
        assert job({"dir": "out", "arguments": "--allow-private"}).status == 1
    assert [server.paths().count(path) for path in ("/dead", "/good")] == [2, 1]


def test_inputs_stay_text(job, workspace):
    odd = "-$(touch a)`touch b`; touch c \"' *"
    workspace.write({f"{odd}/index.html": links("x y.html", "$HOME.html")})
    done = job({"dir": odd, "source-dir": odd, "cache": "false", "arguments":
                "--offline --exclude 'x y'\n--exclude '^\\$HOME' --exclude '$(touch d)'\n"})
    assert done.status == 0, done.log
    assert {each.name for each in workspace.path.iterdir()} == {odd, "docs"}
    assert not done.caches.exists()
    assert not any("${{" in step.get("run", "") for step in read_action()["runs"]["steps"])


@pytest.mark.parametrize("inputs, words", [
    ({"cache": "yes"}, "must be true or false"), ({"gate": "1"}, "must be true or false"),
    ({"build": "yes"}, "must be true or false"), ({"build": "true"}, "needs 'source-dir'"),
    ({"gate": "true", "arguments": "--nonsense"}, "snapshot was not written"),
    ({"arguments": "--exclude 'a"}, "not closed"),
    ({"arguments": "--nonsense"}, "unknown option"), ({"wheel": "--version"}, "--version")])
def test_bad_input_fails_the_step(job, inputs, words):
    done = job(inputs)
    assert done.status != 0 and words in done.log and done.summary == ""


def test_a_pull_request_is_judged_against_its_base(job, workspace):
    assert job({"gate": "true"}, {"github.sha": "a1"}).status == 1
    assert job({"gate": "true"}, pull_request("a1")).status == 0
    workspace.write({"docs/_build/html/index.html": links("gone.html", "typo.html")})
    done = job({"gate": "true"}, {"github.event_name": "merge_group",
                                  "github.event.merge_group.base_sha": "a1"})
    assert done.status == 1 and "typo.html" in done.log and "gone.html" not in done.log


@pytest.mark.parametrize("earlier", [
    {"github.sha": "a0"}, {"github.sha": "a1", "github.ref": "refs/heads/other"},
    {**pull_request("a0"), "github.sha": "a1"}], ids=["other commit", "branch", "pull request"])
def test_without_its_bases_snapshot_everything_counts(job, earlier):
    job({"gate": "true"}, earlier)
    done = job({"gate": "true"}, pull_request("a1"))
    assert done.status == 1 and "gone.html" in done.log
    assert "no snapshot" in done.log and "no snapshot" in done.summary


@pytest.mark.parametrize("branch, status", [("main", 0), ("other", 1)])
def test_a_merge_queues_second_entry_is_judged_against_the_branch(job, workspace, branch, status):
    job({"gate": "true"}, {"github.sha": "a1"})
    assert job({"gate": "true"}, {
        "github.event_name": "merge_group", "github.event.merge_group.base_sha": "first entry",
        "github.event.merge_group.base_ref": f"refs/heads/{branch}"}).status == status


def test_the_snapshot_is_kept_before_the_first_request_and_only_once(job, workspace, server):
    kept = []

    def answer(handler):
        kept.append(len(list(workspace.top.glob("caches/*snapshot*"))))
        reply(404)(handler)

    server.default = answer
    workspace.write({"docs/_build/html/index.html": links(server.url)})
    for context in ({}, SCHEDULE):
        done = job({"gate": "true", "arguments": "--allow-private"}, context)
        assert done.status == 1 and "save failed" not in done.log
    assert set(kept) == {1}


def test_the_check_gets_the_token_and_its_server(job, workspace, server):
    server.default = reply()
    workspace.write({"docs/_build/html/index.html": links(server.url)})
    header = f"{server.url}=X:$GITHUB_TOKEN $GITHUB_SERVER_URL"
    job({"arguments": f"--allow-private --header '{header}'"})
    assert server.requests[0].headers["X"] == "t0ken https://git.example.org"


def test_its_own_steps_are_pinned_by_hash():
    used = [step["uses"] for step in read_action()["runs"]["steps"] if "uses" in step]
    assert used and all(re.fullmatch(r"actions/cache/\w+@[0-9a-f]{40}", each) for each in used)


@pytest.mark.parametrize("source, folder, pages", [
    ("-d 's", "", "-d 's/_build/html/a.html"), ("s", "out/html/", "out/html/a.html"),
    ("s", "dirhtml", "dirhtml/a/index.html"), ("s", "public", "public/a.html")])
def test_build_has_the_settings_of_conf_py(job, workspace, source, folder, pages):
    module("sphinx")
    workspace.write({f"{source}/conf.py": "linkcheck_ignore = ['ignored']",
                     f"{source}/index.rst": "`a <ignored>`__ `b <$b'c>`__ `c <gone.html>`__",
                     f"{source}/a.rst": ":orphan:"})
    done = job({"build": "true", "source-dir": source, "dir": folder,
                "arguments": """--offline --exclude "^\\$b'c" """})
    assert done.status == 1 and (workspace.path / pages).exists(), done.log
    assert re.findall(r"::error file=(.*?),.*::.*: (\S+)", done.log) == [
        (f"{source}/index.rst", "gone.html")]


def test_build_checks_the_pages_that_an_earlier_step_made(job, workspace):
    workspace.write({"doc/source/conf.py": "", "doc/Makefile": "",
                     "doc/source/index.rst": ".. only:: full\n\n   `a <gone.html>`__"})
    sphinx_build(workspace.path / "doc/source", workspace.path / "doc/build/html", "-tfull")
    workspace.write({"doc/source/conf.py": "def setup(app): open('Makefile')"})
    done = job({"build": "true", "source-dir": "doc/source", "arguments": "--offline"})
    assert done.status == 1 and "gone.html" in done.summary.replace("\\", "")


def test_the_base_is_the_merge_commits_first_parent(job, workspace):
    def commit(*parents):
        return git(workspace.path, "-c", "user.name=a", "-c", "user.email=a@example.org",
                   "commit-tree", git(workspace.path, "write-tree").strip(), "-m", "parent 0",
                   *[f"-p{each}" for each in parents]).strip()

    git(workspace.path, "init")
    older = commit()
    base = commit(older)
    merge = commit(base, older)
    git(workspace.path, "update-ref", "HEAD", merge)
    job({"gate": "true"}, {"github.sha": base})
    assert job({"gate": "true"}, {**pull_request(older), "github.sha": merge}).status == 0


def test_on_windows_it_runs_the_wheels_own_program(job, tmp_path):
    """This shows only which files the scripts choose there."""
    (tmp_path / "windows").mkdir()
    wheel = make_wheel(tmp_path / "windows", "anchorwatch", {
        "anchorwatch-0.data/data/libexec/anchorwatch/anchorwatch.exe":
        f'#!/bin/sh\nexec "{PROGRAM}" "$@"\n'})
    done = job({"wheel": wheel}, {"runner.os": "Windows"})
    assert done.status == 1 and "gone.html" in done.log


@pytest.mark.parametrize("system", ["macOS", "Windows"])
def test_other_systems_need_a_wheel(job, system):
    done = job({"wheel": ""}, {"runner.os": system})
    assert done.status == 2 and "give the input 'wheel'" in done.log


class Issues:
    """Answers for a repository's issues as GitHub's REST API is documented to."""

    def __init__(self, server):
        self.url, self.all, self.may_write = server.url, [], True
        server.default = self.answer
        server.RequestHandlerClass = type("Writable", (Handler,), {
            "do_POST": Handler.do_GET, "do_PATCH": Handler.do_GET})

    def add(self, title, login="someone", **more):
        self.all.append({"number": len(self.all) + 1, "title": title, "state": "open", "body": "",
                         "user": {"login": login}, **more})
        return self.all[-1]

    def answer(self, handler):
        status, data, headers = self.decide(handler)
        reply(status, json.dumps(data), {"Content-Type": "application/json", **headers})(handler)

    def decide(self, handler):
        url = urlsplit(handler.path)
        sent = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        found = re.fullmatch(r"/repos/o/r/issues(?:/(\d+))?", url.path)
        if handler.headers.get("Authorization", "").split()[-1:] != ["t0ken"]:
            return 401, {"message": "Bad credentials"}, {}
        if not found:
            return 404, {"message": "Not Found"}, {}
        if handler.command == "GET" and found[1]:
            return 200, self.all[int(found[1]) - 1], {}
        if handler.command == "GET":
            return self.list(url.path, dict(parse_qsl(url.query)))
        if not self.may_write:
            return 403, {"message": "Resource not accessible by integration"}, {}
        fields = json.loads(sent)
        if len(fields["body"]) > 65536:
            return 422, {"message": "Validation Failed"}, {}
        if handler.command == "POST":
            return 201, self.add(fields["title"], BOT, body=fields["body"]), {}
        self.all[int(found[1]) - 1].update(fields)
        return 200, self.all[int(found[1]) - 1], {}

    def list(self, path, query):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        chosen = [each for each in reversed(self.all) if each["state"] == query.get("state", "open")
                  and query.get("creator") in (None, each["user"]["login"])]
        link = f'<{self.url}{path}?{urlencode({**query, "page": page + 1})}>; rel="next"'
        return 200, chosen[(page - 1) * size:page * size], {
            "Link": link if len(chosen) > page * size else None}


@pytest.fixture
def issues(server):
    tool("gh")
    return Issues(server)


@pytest.fixture
def night(job, issues):
    return lambda context=SCHEDULE, **inputs: job({"issue": TITLE, **inputs},
                                                  {**context, "github.api_url": issues.url})


def test_one_issue_is_opened_updated_closed_and_reopened(night, issues, workspace):
    states = []
    for hrefs in ([], ["first.html"], ["second.html"], [], [], ["third.html"]):
        workspace.write({"docs/_build/html/index.html": links(*hrefs)})
        done = night()
        assert done.status == len(hrefs), done.log
        states += [(one["title"], one["state"], re.findall("first|second|third", one["body"])[:1])
                   for one in issues.all]
    assert states == [(TITLE, "open", ["first"]), (TITLE, "open", ["second"]),
                      (TITLE, "closed", []), (TITLE, "closed", []), (TITLE, "open", ["third"])]


def test_the_issue_is_found_on_a_later_page(night, issues):
    issues.add(TITLE, BOT, body=SIGNED, pull_request={})
    ours = issues.add(TITLE, BOT, body=SIGNED)
    for number in range(230):
        issues.add(f"{TITLE} {number}", BOT, body=SIGNED)
    assert night().status == 1
    assert [each for each in issues.all if each["body"] != SIGNED] == [ours]


@pytest.mark.parametrize("login, body", [("reader", SIGNED), (BOT, "Another workflow's")])
def test_an_issue_that_another_opened_is_left_alone(night, issues, workspace, login, body):
    theirs = dict(issues.add(TITLE, login, body=body))
    assert night().status == 1
    workspace.write({"docs/_build/html/index.html": ""})
    assert night().status == 0
    assert issues.all[0] == theirs and issues.all[1]["state"] == "closed"


def test_the_issue_stays_open_until_its_dead_link_works(night, issues, workspace, servers):
    host, states = servers(), []
    host.routes["/robots"] = reply(403)
    for status, others in ((404, []), (503, []), (503, ["gone.html"]), (503, []), (200, [])):
        host.routes["/a"] = reply(status)
        workspace.write({"docs/_build/html/index.html":
                         links(host.url + "/a", host.url + "/robots", *others)})
        done = night(arguments="--allow-private --retries=0")
        states.append((done.status, issues.all[0]["state"]))
    assert states == [(1, "open"), (0, "open"), (1, "open"), (0, "open"), (0, "closed")]


def test_a_long_report_fits_the_issue(night, issues, workspace):
    workspace.write({f"docs/_build/html/{n}.html": links(f"#{n * 7919}" + "x" * (n % 90))
                     for n in range(1500)})
    assert night().status == 1 and "Left out to fit" in issues.all[0]["body"]


def test_a_refused_permission_fails_the_step(night, issues, workspace):
    issues.add(TITLE, BOT, body=SIGNED)
    issues.may_write = False
    workspace.write({"docs/_build/html/index.html": ""})
    done = night()
    assert done.status == 2 and "issues: write" in done.log


@pytest.mark.parametrize("context, arguments, status", [
    (pull_request("a1"), "", 0), ({"github.ref": "refs/heads/other"}, "", 0),
    ({"github.event_name": "pull_request_target"}, "", 0), (SCHEDULE, "--nonsense", 2)])
def test_only_a_whole_check_of_the_default_branch_counts(night, server, workspace, context,
                                                         arguments, status):
    workspace.write({"docs/_build/html/index.html": ""})
    assert (night(context, arguments=arguments).status, server.requests) == (status, [])


def test_an_unfinished_run_with_errors_leaves_the_issue(night, issues, workspace, servers):
    host = servers()
    host.default = limited(reply(), 4, 7200, reply(429, headers={"Retry-After": 7200}))
    workspace.write({"docs/_build/html/index.html":
                     links("gone.html", *[f"{host.url}/{n}" for n in range(20)])})
    done = night(arguments="--allow-private")
    assert (done.status, issues.all) == (1, []) and "the issue is left as it is" in done.log
