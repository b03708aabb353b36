"""Replays the `console` blocks of man/guide.md, in order, on a copy of the project in guide/.

With RENEW_GUIDE=1, the output is written into the guide instead of compared with it.
"""

import os
import re
import ssl
import subprocess

from sphinx_project import ENVIRONMENT
from support.program import TESTS, TOP, Site, git, ids, inventory, module, tool
from support.server import Handler, redirect, reply

GUIDE = TOP / "man/guide.md"
# A command with the lines that continue it, and then its output. One in a comment is run unseen.
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)|^<!-- \$ (.*) -->$", re.M)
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
    """Runs them in one shell, so that `cd` and `$?` work. Returns the output of each."""
    script = "".join(f"{command}\nstatus=$?; printf '\\0'; (exit $status)\n" for command in commands)
    result = subprocess.run([tool("bash"), "-c", script], cwd=folder, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, encoding="utf-8", timeout=600,
                            env={**os.environ, **variables})
    return result.stdout.replace(str(folder.parent), "~").split("\0")[:-1]


def lasting(output):
    """Hides what depends on the clock, or on the theme of this version of Sphinx."""
    return re.sub(r"[\d.]+ s$|\d{4}-\d\d-\d\d|(?<=\.html:)\d+|\d+(?= links:)", "N", output,
                  flags=re.M)


def test_each_command_gives_the_output_that_is_shown(tmp_path, server):
    module("sphinx")
    files = {str(file.relative_to(TESTS / "guide")): file.read_bytes()
             for file in (TESTS / "guide").rglob("*") if file.is_file()}
    project = Site(tmp_path.resolve() / "shapes").write(files).path
    git(project, "init", "-q")
    text = GUIDE.read_text(encoding="utf-8")
    steps = list(STEP.finditer(text))
    outputs = replay([step[1] or step[3] for step in steps], project, {
        **ENVIRONMENT, **serve_other_site(server, tmp_path), "SPHINXOPTS": "-q", "LC_ALL": "C.UTF-8",
        "MAKEFLAGS": "", "MAKELEVEL": "0", "OUTAGE": str(tmp_path / "outage")})
    assert len(outputs) == len(steps) > 20
    for step, output in reversed(list(zip(steps, outputs))):
        if step[1] and lasting(output) != lasting(step[2]):
            text = text[:step.start(2)] + output + text[step.end(2):]
    if os.environ.get("RENEW_GUIDE"):
        GUIDE.write_text(text, encoding="utf-8")
    assert GUIDE.read_text(encoding="utf-8").splitlines() == text.splitlines()
