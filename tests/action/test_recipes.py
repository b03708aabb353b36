"""Replays the guide's recipes for CI, each job in a clone of depth 1 with the package installed.

The main branch has an old fault, and links that conf.py and anchorwatch.conf excuse. One change is
harmless, and another breaks a docstring's link, which is written with the site's address.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest

from support.program import TESTS, TOP, Site, git, module, tool
from support.runner import Job, program_wheel, pull_request
from support.server import Handler, reply

SHAPES = 'def area():\n    """See `the guide <http://docs.org/en/latest/guide.html#{}>`__."""\n'
PROJECT = {
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "wheels"\n'
                      'backend-path = ["."]\n',
    "wheels.py": (TESTS / "support/wheels.py").read_text(),
    "src/shapes.py": SHAPES.format("usage"),
    "docs/requirements.txt": "sphinx\n",
    "docs/conf.py": """import os
extensions = ['sphinx.ext.autodoc']
html_theme, html_show_sphinx, linkcheck_ignore = 'basic', False, ['excused-1']
html_baseurl = os.getenv('READTHEDOCS_CANONICAL_URL', 'http://docs.org/en/latest/')
def setup(app):
    assert os.path.exists('conf.py'), 'Sphinx is to run where the authors run it'
    app.connect('html-page-context', lambda app, name, *_: print(f'[wrote {name}]'))
""",
    "docs/anchorwatch.conf": "exclude = excused-2\n",
    "docs/index.rst": "Shapes\n======\n\n`a <old-fault.html>`__\n\n"
                      "`b <excused-1>`__ `c <excused-2>`__\n\n.. autofunction:: shapes.area\n",
    "docs/guide.rst": ":orphan:\n\nUsage\n=====\n",
}
CHANGES = {"harmless": {"docs/guide.rst": PROJECT["docs/guide.rst"] + "\nMore.\n"},
           "breaking": {"src/shapes.py": SHAPES.format("typo")}}


class Service:
    """A repository, and a machine for its jobs. The server is the proxy, so it is every host."""

    def __init__(self, top, server, monkeypatch):
        self.top, self.server, self.clone = top, server, top / "clone"
        self.wheel = program_wheel(top)
        self.origin = Site(top / "origin").write(PROJECT)
        git(self.origin.path, "init", "-b", "main")
        self.commits = {"main": self.commit()}
        for name, files in CHANGES.items():
            git(self.origin.path, "checkout", "-b", name, "main")
            self.origin.write(files)
            self.commits[name] = self.commit()
        for name, value in {"PATH": f"{top}/venv/bin:{os.environ['PATH']}", "PIP_NO_INDEX": "1",
                            "PIP_NO_CACHE_DIR": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1",
                            "http_proxy": server.url, "https_proxy": server.url}.items():
            monkeypatch.setenv(name, value)

    def commit(self):
        git(self.origin.path, "add", ".")
        git(self.origin.path, "-c", "user.name=a", "-c", "user.email=a@example.org",
            "commit", "-mA")
        return git(self.origin.path, "rev-parse", "HEAD").strip()

    def start_job(self, branch):
        for name in ("clone", "venv"):
            shutil.rmtree(self.top / name, ignore_errors=True)
        git(self.top, "clone", "--depth=1", "-b", branch, self.origin.path.as_uri(), "clone")
        subprocess.run([sys.executable, "-m", "venv", "--system-site-packages", "--without-pip",
                        self.top / "venv"], check=True)
        (self.top / "venv/bin/pip").write_text('#!/bin/sh\nexec python3 -m pip "$@"\n')
        (self.top / "venv/bin/pip").chmod(0o755)

    def recipe(self, first_line):
        text, = re.findall(rf"^```\w+\n({first_line}.*?)^```", (TOP / "man/guide.md").read_text(),
                           re.M | re.S)
        text = text.replace("WHEEL", self.wheel)
        return text.replace("https://docs.example.org", "http://docs.org")

    def run(self, lines, **variables):
        result = subprocess.run(["sh", "-ec", "\n".join(lines)], cwd=self.clone, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                env={**os.environ, **variables})
        return result.returncode, result.stdout

    def publish(self, folder, url):
        self.server.routes[f"{url}anchorwatch.snapshot"] = reply(
            body=(folder / "anchorwatch.snapshot").read_bytes(),
            headers={"Content-Type": "application/octet-stream"})


def plain_job(service, branch):
    recipe = service.recipe("# On the main branch" if branch == "main" else "# On a pull request")
    result = service.run([f"pip install {service.wheel} .", recipe])
    if branch == "main":
        service.publish(service.clone / "docs/_build", "http://docs.org/")
    return result


def github_job(service, branch):
    job, = module("yaml").safe_load(service.recipe("# GitHub Actions"))["jobs"].values()
    status, log = service.run([step["run"] for step in job["steps"] if "run" in step])
    assert status == 0, log
    inputs = {name: "true" if value is True else value
              for name, value in job["steps"][-1]["with"].items()}
    service.server.default = reply(body="[]", headers={"Content-Type": "application/json"})
    done = Job(service.clone, service.top / "caches", {**inputs, "wheel": service.wheel}, {
        **(pull_request(service.commits["main"]) if branch != "main" else {}),
        "github.sha": service.commits[branch], "github.api_url": service.server.url},
        python_of_job=service.top / "venv/bin/python3")
    assert [each.method for each in service.server.requests].count("POST") == 1
    return done.status, done.log


def gitlab_job(service, branch):
    stored = service.server.routes

    def store(handler):
        """The generic package registry."""
        is_upload = handler.command == "PUT" and handler.headers["JOB-TOKEN"] == "t0ken"
        if is_upload:
            stored[handler.path] = handler.rfile.read(int(handler.headers["Content-Length"]))
        reply(201 if is_upload else 404)(handler)

    service.server.default = store
    job = module("yaml").safe_load(service.recipe("# GitLab CI"))["links"]
    variables = {"CI_API_V4_URL": "http://git.org/api/v4",
                 "CI_JOB_TOKEN": "t0ken", "CI_DEFAULT_BRANCH": "main",
                 "CI_COMMIT_SHA": service.commits[branch],
                 **({"CI_PROJECT_ID": "1"} if branch == "main" else
                    {"CI_PROJECT_ID": "2", "CI_MERGE_REQUEST_PROJECT_ID": "1",  # from a fork
                     "CI_MERGE_REQUEST_DIFF_BASE_SHA": service.commits["main"]})}
    result = service.run(job["script"], **variables)
    if branch == "main":  # a scheduled run on that commit
        assert service.run(job["script"], **variables)[0] == result[0]
    assert [each.method for each in service.server.requests].count("PUT") == 1
    assert len(stored) == 1 and (service.clone / job["artifacts"]["reports"]["junit"]).exists()
    return result


def read_the_docs_job(service, branch):
    """It builds the pages itself, runs each command in a shell of its own, and publishes only a
    build that passes. A pull request's pages have another address."""
    url = "http://docs.org/en/latest/" if branch == "main" else "http://docs--1.org/en/1/"
    commands = module("yaml").safe_load(service.recipe("# Read the Docs"))["build"]["jobs"]
    build = "cd docs; python3 -m sphinx -b html -d _build/doctrees -D language=en . ../out/html"
    log = ""
    for command in ["pip install .", build, *commands["post_build"]]:
        status, shown = service.run(
            [command], READTHEDOCS_OUTPUT=str(service.clone / "out"), READTHEDOCS_CANONICAL_URL=url,
            READTHEDOCS="True", READTHEDOCS_LANGUAGE="en",
            READTHEDOCS_VERSION_TYPE="branch" if branch == "main" else "external")
        log += shown
        if status:
            return status, log
    if branch == "main":
        service.publish(service.clone / "out/html", url)
    return 0, log


@pytest.mark.parametrize("job, status_of_main", [
    (plain_job, 1), (github_job, 1), (gitlab_job, 1), (read_the_docs_job, 0)])
def test_a_change_fails_only_for_what_it_broke(tmp_path, server, monkeypatch, job, status_of_main):
    module("sphinx"), module("pip"), tool("curl"), tool("gh")
    server.RequestHandlerClass = type("Writable", (Handler,), {
        "do_POST": Handler.do_GET, "do_PUT": Handler.do_GET})
    service = Service(tmp_path, server, monkeypatch)
    for branch, expected in {"main": (status_of_main, True, False), "harmless": (0, False, False),
                             "breaking": (1, False, True)}.items():
        service.start_job(branch)
        status, log = job(service, branch)
        assert (status, "old-fault.html" in log, "guide.html#typo" in log) == expected, log
        assert "excused" not in log and log.count("[wrote index]") == 1
