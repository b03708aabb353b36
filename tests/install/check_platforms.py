"""The wheels for other systems, in the folder that WHEELS names.

They are compared with the program in BUILD_DIR. EMULATORS may name a folder in which wine, qemu and
their Pythons are kept between runs.
"""

import hashlib
import os
import re
import shutil
import struct
import zipfile
from pathlib import Path

import pytest

from emulators import Qemu, Wine
from environments import must, run
from support.program import PROGRAM, TESTS, Site, tool
from support.server import reply

TAGS = {"aarch64": "manylinux_2_28_aarch64", "windows": "win_amd64",
        "macos-arm64": "macosx_11_0_arm64", "macos-x86_64": "macosx_11_0_x86_64"}
CORPUS = Path(os.environ.get("CORPUS", "/nonexistent"))
REAL_SITES = ("multipy-site", "pytorch-1.5", "tensorrt-1.4.0")
TESTS_OF_EACH = ("platform/test_systems.py", "install/check_installed.py")


def wheel(name):
    found, = Path(os.environ["WHEELS"]).resolve().glob(f"*-py3-none-{TAGS[name]}.whl")
    return found


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return Path(os.environ.get("EMULATORS") or tmp_path_factory.mktemp("emulators"))


@pytest.fixture(scope="module")
def wine(work):
    system = Wine(wheel("windows"), work)
    yield system
    system.stop()


@pytest.fixture(scope="module")
def qemu(work):
    return Qemu(wheel("aarch64"), work)


@pytest.mark.parametrize("name", TAGS)
def test_each_wheel_is_small_and_has_its_notices(name):
    assert wheel(name).stat().st_size <= 12_000_000
    with zipfile.ZipFile(wheel(name)) as archive:
        notices = {each.partition("/licenses/")[2]: archive.read(each)
                   for each in archive.namelist() if "/licenses/" in each}
    listed = set(re.findall(r"^(\S+) \S+ \(", notices["THIRD-PARTY.txt"].decode(), re.MULTILINE))
    assert {"libcurl", "openssl", "jansson", "pcre2", "xxhash", "libiconv"} <= listed
    for package in listed - {"libsqlite"}:
        assert any(each.startswith(f"{package}/") and len(text) > 500
                   for each, text in notices.items()), package


def test_windows(wine):
    wine.assert_passes(*TESTS_OF_EACH, "net/test_host_names.py")


def test_arm(qemu):
    qemu.assert_passes(*TESTS_OF_EACH, "net/test_tls.py::test_certificates_are_verified",
                       "net/test_tls.py::test_http2_and_gzip_on_one_connection")


def test_a_host_name_that_the_system_cannot_convert_is_unverified(qemu, server, tmp_path):
    """That system has glibc alone, and so no libidn2."""
    server.default = reply()
    site = Site(tmp_path / "html").link(f"http://bücher.localhost:{server.server_port}/")
    report = qemu.run(*qemu.program, site.path, "--allow-private", "--format=json").stdout.decode()
    assert '"unverified"' in report and "cannot convert the host name" in report


def unpack_site(name, folder):
    if name == "cases":
        return shutil.copytree(TESTS / "cases", folder / name)
    if not (CORPUS / f"{name}.tar.zst").exists():
        pytest.skip("CORPUS names no folder of real sites")
    must("tar", "--zstd", "-xf", CORPUS / f"{name}.tar.zst", "-C", folder)
    # wine shows a symlink as a copy of what it leads to.
    must("find", folder / name, "-type", "l", "-delete")


@pytest.mark.parametrize("name", ["cases", *REAL_SITES])
def test_what_is_written_is_the_same_bytes_on_every_system(wine, qemu, tmp_path, name):
    unpack_site(name, tmp_path)
    formats = ("text", "json", "markdown", "github", "sarif", "junit", "html")

    def written(runner, *program):
        for options in ([f"--report={each}:out/{each}" for each in formats],
                        ["--write-baseline=out/baseline"], ["--write-snapshot=out/snapshot"]):
            assert runner(*program, name, "--offline", *options, cwd=tmp_path).returncode in (0, 1)
        files = {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()}
        for each, duration in (("text", rb"; [\d.]+ s\n"), ("junit", rb' time="[\d.]+"')):
            files[each] = re.sub(duration, b"", files[each])
        # The native libxml2 may be older, and miss a link's text in malformed HTML.
        for each in ("text", "markdown", "html") if name == "cases" else ():
            files[each] = re.sub(
                rb'    text: x\n|  - Text: `x`\n|"linkText":"x?"', b"", files[each])
        shutil.rmtree(tmp_path / "out")
        return files

    native = written(run, PROGRAM)
    assert len(native) == len(formats) + 2 and b"missing-" in native["json"]
    for system in (wine, qemu):
        other = written(system.run, *system.program)
        assert [each for each in native if other.get(each) != native[each]] == [], system


def llvm(name, *arguments):
    return must(tool(f"llvm-{name}"), *arguments)


@pytest.fixture(params=["macos-arm64", "macos-x86_64"])
def mac_files(request, tmp_path):
    with zipfile.ZipFile(wheel(request.param)) as archive:
        return {Path(each).name: Path(archive.extract(each, tmp_path))
                for each in archive.namelist() if "/libexec/" in each}


def test_each_import_on_macos_resolves(mac_files):
    """Those of the system are left out, as only macOS can tell."""
    exports = {name: set(llvm("nm", "-gUj", file).split()) for name, file in mac_files.items()}
    assert "path @executable_path " in llvm("otool", "-l", mac_files["anchorwatch"])
    assert "_curl_multi_poll" in exports["libcurl.4.dylib"]
    checked = 0
    for file in mac_files.values():
        needed = re.findall(r"\t(\S+) \(compat", llvm("otool", "-L", file))
        own = [each.removeprefix("@rpath/") for each in needed
               if not each.startswith(("/usr/lib/", "/System/Library/"))]
        assert set(own) <= set(mac_files), file.name
        for symbol, stem in re.findall(r"external (\S+) \(from (\S+)\)", llvm("nm", "-mu", file)):
            for library in own:
                if library.startswith(f"{stem}."):
                    assert symbol in exports[library], (file.name, library)
                    checked += 1
    assert checked > 500


def test_all_runs_on_the_macos_and_the_processor_of_the_tag(mac_files, request):
    processor = "ARM64" if "arm64" in request.node.name else "X86_64"
    for file in mac_files.values():
        listing = llvm("otool", "-hlv", file)
        oldest, = re.findall(r"(?:minos|MIN_MACOSX\s+cmdsize \d+\s+version) (\d+)\.(\d+)", listing)
        assert tuple(map(int, oldest)) <= (11, 0) and f" {processor} " in listing, file.name


@pytest.mark.parametrize("mac_files", ["macos-arm64"], indirect=True)
def test_signatures_hold_as_arm_macs_demand(mac_files):
    """The layout is that of CS_SuperBlob and CS_CodeDirectory in XNU's cs_blobs.h."""
    for file in mac_files.values():
        data = file.read_bytes()
        start = int(re.search(r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)",
                              llvm("otool", "-l", file))[1])
        magic, _, _, slot, offset = struct.unpack_from(">5I", data, start)
        assert (magic, slot) == (0xFADE0CC0, 0)
        directory = start + offset
        hashes, _, _, count, end, size, kind, _, shift = struct.unpack_from(
            ">5I4B", data, directory + 16)
        digest = {1: hashlib.sha1, 2: hashlib.sha256}[kind]
        pages = [data[at:min(at + (1 << shift), end)] for at in range(0, end, 1 << shift)]
        assert end == start and data[directory + hashes:][:count * size] == b"".join(
            digest(page).digest() for page in pages), file.name
