"""Other systems' wheels, installed under wine and qemu."""

import os
import shlex
import shutil
import subprocess

from environments import Environment, must
from support.program import TESTS, tool


def conda(prefix, platform, *packages):
    if not prefix.exists():
        must(tool("micromamba"), "create", "--yes", "--prefix", prefix, "--platform", platform,
             "--override-channels", "--channel=conda-forge", *packages,
             env={**os.environ, "CONDA_OVERRIDE_WIN": "10"})
    return prefix


class System:
    """Has `python` and `program` as commands, and the `variables` that those need."""

    def run(self, *command, **options):
        # Python under wine wants pipes for all three streams.
        return subprocess.run(list(map(str, command)), input=b"", capture_output=True,
                              env={**os.environ, "EMULATED": "1", **self.variables}, **options)

    def assert_passes(self, *arguments):
        result = self.run(*self.python, "-m", "pytest", "-c", "pytest.ini", "-p", "posix_marks",
                          *arguments, cwd=TESTS)
        output = (result.stdout + result.stderr).decode(errors="replace")
        print(output)
        assert result.returncode == 0


class Wine(System):
    def __init__(self, wheel, work):
        # Later versions of Python do not run under wine 8.
        prefix = conda(work / "python", "win-64", "python=3.11", "pip", "sphinx", "pytest")
        # micromamba puts pure Python packages where a Python for Linux would look.
        if (prefix / "lib").exists():
            shutil.copytree(prefix / "lib/python3.11/site-packages", prefix / "Lib/site-packages",
                            dirs_exist_ok=True)
            shutil.rmtree(prefix / "lib")
        folder = prefix / "libexec/anchorwatch"
        self.python = [tool("wine"), prefix / "python.exe"]
        self.program = [tool("wine"), folder / "anchorwatch.exe"]
        self.variables = {
            "WINEPREFIX": str(work / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
            # No offer to download anything, and no debugger that waits after a crash.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            "BUILD_DIR": f"Z:{folder}", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": f"Z:{work}/bytecode"}
        # wine's services would inherit the first command's pipes, and hold them open.
        (work / "wine").mkdir(exist_ok=True)
        for command in ([tool("wineserver"), "--persistent=120"], [tool("wineboot")]):
            subprocess.run(command, env={**os.environ, **self.variables}, stdin=subprocess.DEVNULL,
                           stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        result = self.run(*self.python, "-m", "pip", "--disable-pip-version-check", "install",
                          "--no-index", "--force-reinstall", f"Z:{wheel}")
        assert result.returncode == 0, result.stdout + result.stderr

    def stop(self):
        """Ends the processes of this prefix alone."""
        self.run(tool("wineserver"), "--kill")


class Qemu(System):
    """Only the program is emulated, with the oldest glibc that the wheel claims. An emulated Python
    could start it only where the kernel is set up for that, so Python is this machine's own."""

    def __init__(self, wheel, work):
        root = conda(work / "sysroot", "linux-64", "sysroot_linux-aarch64=2.28")
        shutil.rmtree(work / "venv", ignore_errors=True)
        environment = Environment(work / "venv")
        # pip takes a wheel for this machine's by its name alone.
        environment.install(shutil.copy(wheel, work / wheel.name.replace("aarch64", "x86_64")))
        program = environment.path / "libexec/anchorwatch/anchorwatch"
        emulated = [tool("qemu-aarch64"), "-L", root / "aarch64-conda-linux-gnu/sysroot",
                    program.rename(program.with_name("emulated"))]
        program.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, emulated))} "$@"\n')
        program.chmod(0o755)
        self.python, self.program = [environment.python], [environment.program]
        self.variables = {"BUILD_DIR": str(environment.path / "bin")}
