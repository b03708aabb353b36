"""The wheel that the variable WHEEL names."""

import os
import re
import zipfile
from pathlib import Path

import pytest

from environments import Environment, assert_checks_the_example, must, run
from support.program import TOP, Site, tool
from support.server import redirect, reply

WHEEL = Path(os.environ["WHEEL"]).resolve()
GLIBC = r"(ld-linux-x86-64|lib(c|dl|m|pthread|resolv|rt|nss_\w+))\.so"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("wheel") / "an environment").install(WHEEL)


def notices():
    with zipfile.ZipFile(WHEEL) as archive:
        return {name.partition("/licenses/")[2]: archive.read(name).decode()
                for name in archive.namelist() if "/licenses/" in name}


def test_it_meets_its_tag_and_is_small():
    claimed = int(re.search(r"-py3-none-manylinux_2_(\d+)_x86_64", WHEEL.name)[1])
    met = int(re.search(r'"manylinux_2_(\d+)_x86_64"', must(tool("auditwheel"), "show", WHEEL))[1])
    assert met <= claimed <= 28
    assert WHEEL.stat().st_size <= 12_000_000


def test_it_has_both_parts(installed):
    installed.assert_has_both_parts()
    assert installed.make_html("No links.").returncode == 0
    assert (installed.path / "share/man/man1/anchorwatch.1").exists()


def test_it_loads_nothing_from_the_system_but_glibc(installed, server, tmp_path):
    server.routes["/"] = reply()
    site = Site(tmp_path / "html").link(server.url).write(
        {"latin.html": b'<meta charset="windows-1252"><a id="\xe9" href="#%C3%A9">',
         "wide.html": '<a href="latin.html#\xe9">'.encode("utf-16")})
    result = run(installed.program, site.path, "--allow-private",
                 env={**os.environ, "LD_DEBUG": "files"})
    assert result.returncode == 0 and server.paths() == ["/"]
    loaded = [Path(each) for each in re.findall(r"calling init: (.*)", result.stderr)]
    own = [each.name for each in loaded if installed.path in each.parents]
    assert any(name.startswith("libcurl") for name in own)
    assert {each.name for each in loaded if not re.match(GLIBC, each.name)} == set(own)


def test_no_library_looks_into_the_folder_that_it_was_built_in(installed):
    for file in (installed.path / "libexec/anchorwatch").iterdir():
        assert not re.search(rb"/(main|curl)/(lib|ssl|etc)\b", file.read_bytes()), file.name


def test_cookies_are_still_kept_from_public_suffixes(installed, server, tmp_path):
    """libpsl works without ICU. The server stands in as the proxy for a host with such a name."""
    def set_cookie(domain):
        return {"Set-Cookie": f"{domain}=1; Domain={domain}"}

    url = "http://www.xn--bcher-kva.co.uk"
    server.routes = {f"{url}/a": redirect(302, "/b", **set_cookie("co.uk")),
                     f"{url}/b": redirect(302, "/c", **set_cookie("xn--bcher-kva.co.uk")),
                     f"{url}/c": reply()}
    site = Site(tmp_path / "html").link(f"{url}/a")
    must(installed.program, site.path, env={**os.environ, "http_proxy": server.url})
    assert server.requests[-1].headers["Cookie"] == "xn--bcher-kva.co.uk=1"


def test_each_package_has_its_notice():
    texts = notices()
    listed = dict(re.findall(r"^(\S+) (\S+) \(build", texts["THIRD-PARTY.txt"], re.MULTILINE))
    assert {"libcurl", "openssl", "libnghttp2", "libidn2", "pcre2", "xxhash"} <= set(listed)
    for package in set(listed) - {"libsqlite"}:
        assert any(name.startswith(f"{package}/") and len(text) > 500
                   for name, text in texts.items()), package
    assert re.search(r"^libidn2 .*LGPL-3.0-or-later OR GPL-2.0-or-later", texts["THIRD-PARTY.txt"],
                     re.MULTILINE)
    assert "LESSER GENERAL PUBLIC LICENSE" in texts["libidn2/COPYING.LIB"]
    libxml2, = (version for package, version in listed.items() if package.startswith("libxml2"))
    assert tuple(map(int, libxml2.split("."))) >= (2, 14)


def test_the_command_works_through_a_symlink_and_by_its_bare_name(installed, tmp_path):
    (tmp_path / "linked").symlink_to(installed.program)  # as pipx makes
    assert_checks_the_example(tmp_path / "linked", env={"PATH": str(tmp_path)})
    assert_checks_the_example("sh", "anchorwatch", cwd=installed.program.parent)


def test_uv_may_install_symlinks_into_its_cache(tmp_path):
    environment = Environment(tmp_path / "venv")
    must(tool("uv"), "pip", "install", "--offline", "--link-mode=symlink", "--cache-dir",
         tmp_path / "cache", "--python", environment.python, WHEEL)
    assert environment.program.is_symlink()
    environment.assert_has_both_parts()
    assert "The guide and the manuals are in" in must(environment.program, "--help")


def test_the_release_workflow_passes_actionlint():
    must(tool("actionlint"), TOP / ".github/workflows/release.yml")


def test_pip_install_target(tmp_path, monkeypatch):
    environment = Environment(tmp_path / "venv").install("--target", tmp_path / "target", WHEEL)
    assert_checks_the_example(tmp_path / "target/bin/anchorwatch")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "target"))
    assert_checks_the_example(environment.python, "-m", "anchorwatch")
    assert "no such file: gone.html" in environment.make_html("`a <gone.html>`__").stderr


def test_uninstalling_leaves_nothing(tmp_path):
    environment = Environment(tmp_path / "venv").install(WHEEL)
    assert environment.pip("uninstall", "--yes", "anchorwatch").returncode == 0
    assert [each for each in environment.path.rglob("*anchorwatch*") if each.is_file()] == []
