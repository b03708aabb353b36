"""Runs sphinx-build in a fork of a process that has already imported Sphinx.

Importing takes about two thirds of a small build's time, and the tests make hundreds of those.
Each build still has a process of its own, so none sees what another did.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def run_sphinx(arguments, env, cwd=None, merged=False):
    """Gives what subprocess.run() would for `python -m sphinx`, with the output as text.
    If `merged`, stdout has what went to stderr too."""
    arguments = list(map(str, arguments))
    if "SPHINX_PYTHON" in os.environ or sys.platform != "linux":
        return subprocess.run(
            [os.environ.get("SPHINX_PYTHON", sys.executable), "-m", "sphinx", *arguments],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT if merged else subprocess.PIPE,
            text=True, env=env, cwd=cwd)
    from sphinx.application import builtin_extensions
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["sphinx.cmd.build", *builtin_extensions])
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stdout" if merged else "stderr")]
        child = context.Process(target=build, args=(arguments, env, cwd or os.getcwd(), outputs))
        child.start()
        child.join()
        return subprocess.CompletedProcess(arguments, child.exitcode,
                                           *[file.read_text("utf-8") for file in outputs])


def build(arguments, env, cwd, outputs):
    from sphinx.cmd.build import main
    for descriptor, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    sys.exit(main(arguments))
