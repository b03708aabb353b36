"""Reads the GitHub Action's steps from action.yml, and runs them as a runner would."""

import os
import re
import shutil
import subprocess
import sys

from support.program import PROGRAM, TOP, module
from support.wheels import make_wheel

# A push to the default branch. Nothing listens at the API's address.
PUSH = {"github.event_name": "push", "github.ref": "refs/heads/main", "github.sha": "f0",
        "github.event.repository.default_branch": "main", "github.repository": "o/r",
        "github.token": "t0ken", "github.run_id": "1", "github.run_attempt": "1",
        "github.api_url": "http://127.0.0.1:1", "github.server_url": "https://git.example.org",
        "runner.os": "Linux"}
VARIABLES = ["github.event_name", "github.ref", "github.sha", "github.repository", "github.run_id",
             "github.run_attempt", "github.api_url", "github.server_url", "runner.os"]


def pull_request(base):
    return {"github.event_name": "pull_request", "github.ref": "refs/pull/1/merge",
            "github.event.pull_request.base.sha": base}


def read_action():
    return module("yaml").safe_load((TOP / "src/action/action.yml").read_text())


def program_wheel(folder):
    extension = TOP / "src/extension"
    return make_wheel(folder, "anchorwatch", {
        **{f"sphinx_anchorwatch/{file.name}": file.read_text()
           for file in extension.glob("sphinx_anchorwatch/*.py")},
        "anchorwatch-0.dist-info/entry_points.txt": (extension / "entry_points.txt").read_text(),
        "anchorwatch-0.data/scripts/anchorwatch": f'#!/bin/sh\nexec "{PROGRAM}" "$@"\n'})


class Job:
    """One job on a new machine. `caches` is a folder that stands for GitHub's store."""

    def __init__(self, workspace, caches, inputs, context=None, action=TOP / "src/action",
                 python_of_job=sys.executable):
        self.workspace, self.caches, self.action = workspace, caches, action
        self.temp = workspace.parent / "runner temp"
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir()
        # The Python on the PATH may be pyenv's, whose pip cannot run in two tests at once.
        self.tools = self.temp / "tools"
        self.tools.mkdir()
        for python in (self.tools / "python3", self.tools / "python"):
            python.write_text(f'#!/bin/sh\nexec "{python_of_job}" "$@"\n')
            python.chmod(0o755)
        described = read_action()
        assert set(inputs) <= set(described["inputs"])
        self.values = {**PUSH, **(context or {}), **{
            f"inputs.{name}": inputs.get(name, about["default"])
            for name, about in described["inputs"].items()}}
        self.status, self.log, self.summary = 0, "", ""
        for step in described["runs"]["steps"]:
            if self.is_due(step.get("if", "")):
                (self.run_script if "run" in step else self.use_cache)(step)

    def evaluate(self, expression):
        return next(filter(None, map(self.values.get, expression.split(" || "))), "")

    def is_due(self, condition):
        terms = condition.split(" && ") if condition else []
        compared = [re.fullmatch(r"(\S+) ([=!])= '(.*)'", term)
                    for term in terms if term != "always()"]
        return (("always()" in terms or self.status == 0) and all(
            (self.evaluate(each[1]) == each[3]) == (each[2] == "=") for each in compared))

    def expand(self, texts):
        return {name: re.sub(r"\$\{\{ (.+?) \}\}", lambda found: self.evaluate(found[1]), text)
                for name, text in texts.items()}

    def run_script(self, step):
        output, summary = self.temp / "output", self.temp / "summary"
        output.write_text("")
        summary.write_text("")
        result = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            capture_output=True, text=True, cwd=self.workspace, env={
                **os.environ, **self.expand(step["env"]),
                **{name.upper().replace(".", "_"): self.values[name] for name in VARIABLES},
                "PATH": f"{self.tools}{os.pathsep}{os.environ['PATH']}",
                "RUNNER_TEMP": self.temp, "GH_CONFIG_DIR": self.temp / "gh",
                "GITHUB_ACTION_PATH": self.action, "GITHUB_OUTPUT": output,
                "GITHUB_STEP_SUMMARY": summary})
        self.status = result.returncode or self.status
        self.log += result.stdout + result.stderr
        self.summary += summary.read_text()
        self.values[f"steps.{step.get('id')}.outcome"] = (
            "failure" if result.returncode else "success")
        for line in output.read_text().splitlines():
            name, _, value = line.partition("=")
            self.values[f"steps.{step['id']}.outputs.{name}"] = value

    def use_cache(self, step):
        """A saved key is never replaced, and the newest with a matching prefix is restored."""
        given = self.expand(step["with"])
        path, saved = given["path"], self.caches / given["key"]
        if step["uses"].startswith("actions/cache/save@"):
            self.caches.mkdir(exist_ok=True)
            if saved.exists():
                self.log += "Cache save failed\n"
            else:
                copy(path, saved)
        elif saved.exists():
            copy(saved, path)
        elif found := list(self.caches.glob(given["restore-keys"] + "*")):
            copy(max(found, key=os.path.getctime), path)


def copy(source, destination):
    if os.path.isdir(source):
        shutil.copytree(source, destination, dirs_exist_ok=True)
    else:
        shutil.copy(source, destination)
