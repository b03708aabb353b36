"""Runs the commands of man/guide.md and the README on a copy of the project in guide/.

The guide's `console` blocks are replayed in order. With RENEW_GUIDE=1, the output is written into
both files instead of compared with them.
"""

import os
import re
import ssl
import subprocess

import pytest

from support.program import TESTS, TOP, Site, git, ids, inventory, tool
from support.server import Handler, redirect, reply
from test_builder import Project

GUIDE = TOP / "man/guide.md"
# A command with the lines that continue it, and then its output. One in a comment is run unseen.
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)|^<!-- \$ (.*) -->$", re.M)
SPHINX_PROGRESS = re.compile(
    r"^Running Sphinx(?s:.*)^(dumping object inventory|no targets are out of date"
    r"|looking for now-outdated files).*\n"
    r"|^build (succeeded|finished).*\n(\nThe .*\n)?", re.M)
HOST = "geometry.example.edu"


def serve_other_site(server, folder):
    """The server is the proxy, and answers as HOST inside each tunnel. Returns the variables that
    make the program use and trust it. While `folder` has a file "outage", one page is gone."""
    subprocess.run([tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={HOST}", "-addext",
                    f"subjectAltName=DNS:{HOST}", "-keyout", "key.pem", "-out", "host.pem"],
                   cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "host.pem", folder / "key.pem")

    def tunnel(handler):
        handler.start(200, {})
        with tls.wrap_socket(handler.connection, server_side=True) as secured:
            Handler(secured, handler.client_address, server)
        handler.close_connection = True

    server.routes = {
        f"{HOST}:443": tunnel, "/rules.html": redirect(301, "/guide/rules.html"),
        "/guide/rules.html": ids("rules"), "/notes/units.html": ids("units"),
        "/formulas.html": lambda handler: reply(404 if (folder / "outage").exists() else 200)(
            handler),
        "/objects.inv": reply(body=inventory("notes/units std:doc -1 notes/units.html Units",
                                             "formulas std:doc -1 formulas.html Formulas",
                                             "guide/rules std:doc -1 guide/rules.html Rules"))}
    return {"http_proxy": server.url, "https_proxy": server.url,
            "CURL_CA_BUNDLE": str(folder / "host.pem"), "REQUESTS_CA_BUNDLE": ""}


def replay(commands, folder, variables):
    """Runs them in one shell, so that `cd` works. Returns the output of each."""
    script = "".join(f"{command}\nprintf '\\0'\n" for command in commands)
    result = subprocess.run([tool("bash"), "-c", script], cwd=folder, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, encoding="utf-8", timeout=600,
                            env=variables)
    return [SPHINX_PROGRESS.sub("", each) for each in result.stdout.split("\0")[:-1]]


def lasting(output):
    """Hides what depends on the clock, or on the theme of this version of Sphinx."""
    return re.sub(r"[\d.]+ s$|\d{4}-\d\d-\d\d|(?<=\.html:)\d+|\d+(?= links:)", "N", output,
                  flags=re.M)


def expect(file, text):
    if os.environ.get("RENEW_GUIDE"):
        file.write_text(text, encoding="utf-8")
    assert file.read_text(encoding="utf-8").splitlines() == text.splitlines()


@pytest.fixture
def shell(tmp_path, server):
    """Replays commands in a fresh copy of the project, which is tmp_path/shapes."""
    project = Site(tmp_path / "shapes").write({
        str(file.relative_to(TESTS / "guide")): file.read_bytes()
        for file in (TESTS / "guide").rglob("*") if file.is_file()}).path
    git(project, "init", "-q")
    git(project, "add", ".")
    variables = {**Project(tmp_path).environment, **serve_other_site(server, tmp_path),
                 "SPHINXOPTS": "-N", "MAKEFLAGS": "", "MAKELEVEL": "0", "LC_ALL": "C.UTF-8",
                 "OUTAGE": str(tmp_path / "outage")}
    return lambda *commands: replay(commands, project, variables)


def test_each_command_of_the_guide_gives_the_output_that_is_shown(shell):
    text = GUIDE.read_text(encoding="utf-8")
    steps = list(STEP.finditer(text))
    outputs = shell(*[step[1] or step[3] for step in steps])
    assert len(outputs) == len(steps) > 20
    for step, output in reversed(list(zip(steps, outputs))):
        if step[1] and lasting(output) != lasting(step[2]):
            text = text[:step.start(2)] + output + text[step.end(2):]
    expect(GUIDE, text)


def test_the_readme(shell, tmp_path):
    text = (TOP / "README.md").read_text(encoding="utf-8")
    first, shown, further, settings = re.findall(r"```\w+\n(.*?)```", text, re.S)
    install, first = first.split("\n", 1)
    assert install.startswith("pip install")  # which install/ tests
    (tmp_path / "settings").write_text(settings.replace("extensions =", "extensions +="))
    report, _, mended, built = shell(first, "make html", further,
                                     "cat ../../settings >>conf.py; make html")
    last_causes = "\n\n".join(report.split("\n\n")[-3:-1]) + "\n"
    if lasting(shown) != lasting(last_causes):
        expect(TOP / "README.md", text.replace(shown, last_causes))
    assert "<install.html>" in (tmp_path / "shapes/docs/index.rst").read_text()
    assert "(3 offline)" in mended
    assert "1 repaired" in built and "WARNING" not in built
