"""Runs the program in network and mount namespaces of its own, where nothing can leave.

Usage, under unshare: island.py MODE FOLDER PROGRAM ARGUMENT...
With MODE "dns" there is an interface and a name server on loopback. It says that names
that start with "inside" are 127.0.0.1, fails for "flaky", never answers for "hangs", and denies all
others.
For their first 0.3 s, it fails for names that have "fails" in them and denies those with "denied".
A web server on 127.0.0.1:8000 answers every request.
"""

import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import TCPServer


def unshare(*kinds):
    """The start of a command that runs in new namespaces. Skips the test if there are none."""
    import pytest
    command = [shutil.which("unshare"), "--map-root-user", *kinds]
    if not command[0] or subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("this machine gives no namespaces")
    return command


def answer_queries(listener):
    first_asked = {}
    while True:
        query, sender = listener.recvfrom(512)
        question = query[12:query.index(b"\0", 12) + 5]
        if question[1:].startswith(b"hangs"):
            continue
        known = question[1:].startswith(b"inside")
        code = 0 if known else 2 if question[1:].startswith(b"flaky") else 3
        if time.monotonic() - first_asked.setdefault(question[:-4], time.monotonic()) < 0.3:
            code = 2 if b"fails" in question else 3 if b"denied" in question else code
        record = b""
        if code == 0 and question[-4:-2] == b"\0\1":
            record = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4\x7f\0\0\1"
        counts = bytes([0, 1, 0, bool(record), 0, 0, 0, 0])
        listener.sendto(query[:2] + bytes([0x81, 0x80 | code]) + counts + question + record, sender)


class Answering(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(200)
        self.end_headers()


def main(mode, folder, *command):
    settings = Path(folder, "resolv.conf")
    settings.write_text("nameserver 127.0.0.1\noptions timeout:1 attempts:1\n")
    subprocess.run(["mount", "--bind", settings, "/etc/resolv.conf"], check=True)
    if mode == "dns":
        for step in ("link set lo up", "link add one type veth peer name two",
                     "address add 198.51.100.1/32 dev one", "link set one up", "link set two up"):
            subprocess.run(["ip", *step.split()], check=True)
        listener = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        listener.bind(("127.0.0.1", 53))
        threading.Thread(target=answer_queries, args=(listener,), daemon=True).start()
        server = TCPServer(("127.0.0.1", 8000), Answering)
        threading.Thread(target=server.serve_forever, daemon=True).start()
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
