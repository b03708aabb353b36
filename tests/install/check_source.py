"""pip install from a checkout, an sdist and a git URL. Each compiles the program."""

import os
import re
import sys
import tarfile

import pytest

from environments import Environment, copy_checkout, must
from support.program import TOP


@pytest.fixture(autouse=True)
def quick_builds(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path / "an environment")


@pytest.fixture
def checkout(tmp_path):
    folder = copy_checkout(tmp_path / "a checkout")
    for command in ("init", "add .", "-c user.name=test -c user.email=t@localhost commit -m all"):
        must("git", *command.split(), cwd=folder)
    return folder


def path_without(folder, *patterns):
    """A PATH with all the system's programs but some."""
    folder.mkdir()
    for name in os.listdir("/usr/bin"):
        if not any(re.fullmatch(pattern, name) for pattern in patterns):
            (folder / name).symlink_to(f"/usr/bin/{name}")
    return {**os.environ, "PATH": str(folder)}


def test_a_checkout_is_installed_and_left_as_it_was(environment, checkout):
    (checkout / "src/extension/sphinx_anchorwatch/version.py").write_text('__version__ = "9.8.7"\n')
    before = set(checkout.rglob("*"))
    environment.install(".", cwd=checkout).assert_has_both_parts()
    assert "9.8.7" in must(environment.program, "--version")
    assert all("__pycache__" in new.parts for new in set(checkout.rglob("*")) - before)


def test_a_git_url(environment, checkout):
    plain = checkout.rename(checkout.with_name("repository"))
    environment.install(f"git+{plain.as_uri()}").assert_has_both_parts()


def test_the_sdist_needs_no_autotools(environment, checkout, tmp_path):
    must(sys.executable, "-c", "import backend, sys; backend.build_sdist(sys.argv[1])", tmp_path,
         cwd=checkout, env={**os.environ, "PYTHONPATH": "src/packaging"})
    sdist, = tmp_path.glob("anchorwatch-*.tar.gz")
    with tarfile.open(sdist) as archive:
        about = archive.extractfile(sdist.name.replace(".tar.gz", "/PKG-INFO")).read()
    assert about.startswith(b"Metadata-Version: 2.2\n")  # the oldest that an sdist may have
    environment.install(sdist, env=path_without(tmp_path / "bin", "auto.*", "aclocal.*"))
    environment.assert_has_both_parts()


def assert_names_the_packages(result, cause):
    output = result.stdout + result.stderr
    assert result.returncode != 0 and cause in output and "Traceback" not in output
    for line in ("apt-get install .*libjansson-dev", "dnf install .*jansson-devel",
                 "brew install .*jansson"):
        assert re.search(line, output)


def test_a_missing_library_is_named_with_its_packages(environment, checkout, tmp_path):
    result = environment.pip("install", "--no-index", checkout,
                             env={**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path)})
    assert_names_the_packages(result, "libxml-2.0")


@pytest.mark.parametrize("hidden, cause", [
    ("autoreconf", "not found: autoreconf"), ("pkg-config", "not found: pkg-config"),
    ("(.*-)?(g?cc|clang)", "there is no C compiler")])
def test_so_is_a_missing_tool(environment, checkout, tmp_path, hidden, cause):
    result = environment.pip("install", "--no-index", checkout,
                             env=path_without(tmp_path / "bin", hidden))
    assert_names_the_packages(result, cause)


def test_the_advice_has_what_bootstrap_installs():
    listed = re.search(r'build_packages="(.*?)"', (TOP / "bootstrap").read_text(), re.DOTALL)[1]
    advised = re.search("apt-get install (.*)",
                        (TOP / "src/packaging/prerequisites.txt").read_text())[1]
    assert {each.split("|")[0] for each in listed.split()} == {*advised.split(), "ca-certificates"}
