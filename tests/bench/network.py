"""5,000 links to 1,000 pages on 20 loopback hosts that answer after 100 ms."""

import os
import shutil

from measure import once
from support.server import Server, reply

HOSTS, PAGES, FRAGMENTS, DELAY = 20, 50, 5, 0.1
CONNECTIONS, HOST_CONNECTIONS = 64, 4


def main(program, scratch):
    servers = [Server(f"127.0.0.{n + 1}") for n in range(HOSTS)]
    for server in servers:
        server.default = reply(body="".join(f'<p id="f{n}">' for n in range(FRAGMENTS)),
                               delay=DELAY)
    urls = [f"{server.url}/{page}.html#f{n}" for page in range(PAGES) for server in servers
            for n in range(FRAGMENTS)]
    (scratch / "index.html").write_text("".join(f'<a href="{url}">x</a>\n' for url in urls))
    source = scratch / "source"
    source.mkdir()
    (source / "conf.py").touch()
    (source / "index.rst").write_text("\n\n".join(urls))

    bound = DELAY * max(HOSTS * PAGES / CONNECTIONS, PAGES / HOST_CONNECTIONS)
    print(f"the limits allow no less than {bound:.2f} s")
    environment = {name: value for name, value in os.environ.items()
                   if not name.lower().endswith("_proxy")}
    for command in ([program, "--no-config", "--allow-private", "--strict", scratch],
                    ["lychee", "--no-progress", "--include-fragments", scratch / "index.html"],
                    ["sphinx-build", "-q", "-b", "linkcheck", source, scratch / "out"]):
        if shutil.which(command[0]):
            seconds = once(command, codes=[0], env=environment)
            requests = sum(len(server.requests) for server in servers)
            print(f"{os.path.basename(command[0]):14} {seconds:7.2f} s {seconds / bound:6.2f} x "
                  f"bound {requests:6,} requests, at most "
                  f"{max(server.in_flight.most for server in servers)} at once to a host",
                  flush=True)
        for server in servers:
            server.requests.clear()
            server.in_flight.most = 0
    for server in servers:
        server.stop()
