"""The GitHub Action with the real wheel, and with none. test_action.py has its other tests."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

from environments import copy_checkout, must
from support.program import TOP, Site, tool
from support.runner import Job, read_action

WHEEL = str(Path(os.environ["WHEEL"]).resolve())
BUILD = {"source-dir": "docs", "build": "true", "arguments": "--offline"}


@pytest.fixture
def workspace(tmp_path):
    return Site(tmp_path / "workspace").write({
        "docs/conf.py": "", "docs/index.rst": "Title\n=====\n\n`a <gone.html>`__\n",
        "docs/_build/html/index.html": '<a class="reference external" href="gone.html">a</a>'})


@pytest.fixture
def job(workspace, tmp_path):
    return lambda inputs, **options: Job(workspace.path, tmp_path / "caches",
                                         {"wheel": WHEEL, **inputs}, **options)


def test_it_compiles_the_program_annotates_and_writes_the_summary(job, tmp_path, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    fetched = copy_checkout(tmp_path / "_actions/anchorwatch")
    done = job({"wheel": "", **BUILD}, action=fetched / "src/action")
    assert done.status == 1 and "::error file=docs/index.rst,line=4," in done.log
    assert "gone.html" in done.summary.replace("\\", "")


@pytest.mark.parametrize("inputs", [{"source-dir": "docs"}, BUILD])
def test_it_runs_the_wheel(job, inputs):
    done = job(inputs)
    assert done.status == 1 and "::error file=docs/index.rst,line=4," in done.log


def test_it_passes_actionlint(tmp_path):
    """actionlint reads an action's inputs, but not its steps, so those go into a workflow too."""
    shutil.copytree(TOP / "src/action", tmp_path / "src/action")
    action = read_action()
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {
        "steps": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]},
        "use": {"runs-on": "ubuntu-latest", "steps": [
            {"uses": "./src/action", "with": {"dir": "docs/_build/html", "source-dir": "docs"}}]}}}
    Site(tmp_path / ".github/workflows").write({"links.yml": yaml.safe_dump(workflow)})
    must("git", "init", cwd=tmp_path)
    must(tool("actionlint"), cwd=tmp_path)
