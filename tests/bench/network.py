"""External links, on loopback: many hosts, one that limits its rate, pages with many ids, and
a stand-in for GitHub."""

import json
import os
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from measure import once, peak_megabytes
from support.github import TOKEN, GitHub, typed
from support.server import Server, drop_proxies_and_tokens, limited, reply

HOSTS, PAGES, FRAGMENTS, DELAY = 20, 50, 5, 0.1
CONNECTIONS, HOST_CONNECTIONS = 64, 4


def commands_for(program, scratch, urls):
    """Each checker that is installed, with its defaults."""
    (scratch / "source").mkdir(parents=True)
    (scratch / "index.html").write_text("".join(f'<a href="{url}">x</a>\n' for url in urls))
    (scratch / "source/conf.py").touch()
    (scratch / "source/index.rst").write_text("\n\n".join(urls))
    commands = [[program, "--no-config", "--allow-private", "--strict", scratch],
                ["lychee", "--no-progress", "--include-fragments", scratch / "index.html"],
                ["sphinx-build", "-N", "-b", "linkcheck", scratch / "source", scratch / "out"]]
    return {os.path.basename(each[0]): each for each in commands if shutil.which(each[0])}


def many_hosts(program, scratch):
    print("5,000 links to 1,000 pages on 20 hosts that answer after 100 ms")
    servers = [Server(f"127.0.0.{n + 1}") for n in range(HOSTS)]
    for server in servers:
        server.default = reply(body="".join(f'<p id="f{n}">' for n in range(FRAGMENTS)),
                               delay=DELAY)
    urls = [f"{server.url}/{page}.html#f{n}" for page in range(PAGES) for server in servers
            for n in range(FRAGMENTS)]
    bound = DELAY * max(HOSTS * PAGES / CONNECTIONS, PAGES / HOST_CONNECTIONS)
    print(f"the limits allow no less than {bound:.2f} s")
    for name, command in commands_for(program, scratch, urls).items():
        seconds = once(command, codes=[0])
        requests = sum(len(server.requests) for server in servers)
        print(f"{name:14} {seconds:7.2f} s {seconds / bound:6.2f} x bound {requests:6,} requests, "
              f"at most {max(server.in_flight.most for server in servers)} at once to a host",
              flush=True)
        for server in servers:
            server.requests.clear()
            server.in_flight.most = 0
    for server in servers:
        server.stop()


def dead_or_good(handler):
    reply(404 if handler.path.startswith("/dead") else 200)(handler)


def limiting_host(program, scratch):
    print("\n150 links, 10 of them dead, on a host that allows 60 requests a minute")
    server = Server()
    urls = [f"{server.url}/{'dead' if n % 15 == 14 else 'good'}{n}" for n in range(150)]
    for name, command in commands_for(program, scratch, urls).items():
        server.default = limited(dead_or_good, 60, 60, reply(429))
        server.requests.clear()
        start = time.perf_counter()
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True)
        seconds = time.perf_counter() - start
        said = [(url, line) for line in result.stdout.splitlines()
                for url in re.findall(r"/(?:dead|good)\d+", line)]
        dead = {url for url, line in said if re.search(r"404 (Not|Client)|\[404\]", line)}
        unknown = {url for url, line in said if re.search(r"429 (Too|Client)|\[429\]", line)}
        print(f"{name:14} {seconds:7.1f} s {len(dead):3} found dead, {len(unknown - dead):3} "
              f"reported as 429, {len(server.requests):4} requests", flush=True)
    server.stop()


def many_ids(program, scratch):
    print("\n500 pages of 10,000 ids, each with one good and one misspelled anchor")
    server = Server()
    name = "package.subpackage.module.SomeClass{0}.method_{0}".format
    server.default = reply(body="".join(f'<p id="{name(n)}">' for n in range(10000)))
    urls = [f"{server.url}/{n}#{name(n)}{slip}" for n in range(500) for slip in ("", "x")]
    command = [*commands_for(program, scratch, urls)[program.name], "--cache", scratch / "cache"]
    for run in ("first run", "with the cache"):
        print(f"{run:14} {peak_megabytes(command):7.0f} MB", flush=True)
    server.stop()


def fill_github(server):
    """Gives 7,000 links of the usual sorts, and the ten of them that are dead."""
    server.add("o/r")
    server.delay = 0.25
    known, urls, dead = server.data["repository"]["r/o"], [], set()
    for n in range(1, 7001):
        commit = f"{n:07x}"
        path, field, key, value = (
            [(f"issues/{n}", "issueOrPullRequest", n, typed("Issue"))] * 4
            + [(f"pull/{n}", "issueOrPullRequest", n, typed("PullRequest"))] * 3
            + [(f"blob/main/{n}.py#L1-L9", "object", f"main:{n}.py", typed("Blob")),
               (f"tree/main/{n}", "object", f"main:{n}", typed("Tree")),
               (f"commit/{commit}", "object", commit, typed("Commit")),
               (f"releases/tag/v{n}", "release", f"v{n}", typed("Release", isDraft=False))])[n % 11]
        urls.append(f"https://github.com/o/r/{path}")
        if n % 700 == 350:
            dead.add(urls[-1].partition("#")[0])
        else:
            known[field][str(key)] = value
    return urls, dead


def against_github(program, scratch, name, token):
    """Each run has a stand-in of its own, which counts the pages that it gave a true answer for."""
    scratch.mkdir()
    server, answered = GitHub(scratch), set()
    urls, dead = fill_github(server)
    pages = {url.partition("#")[0] for url in urls}
    good = pages - dead

    def answer(handler):
        answered.add(handler.path)
        reply(200 if handler.path in good else 404, delay=DELAY)(handler)

    server.default = limited(answer, 60, 60, reply(429))
    command = commands_for(program, scratch / "site", urls).get(name)
    if not command:
        return f"{name:26} is not installed"
    start = time.perf_counter()
    result = subprocess.run(
        ["timeout", "-sKILL", "300", *command, *["--format=json"] * (name == program.name)],
        capture_output=True, text=True, env={**os.environ, **server.environment, **token})
    seconds = time.perf_counter() - start
    server.stop()
    if token:
        found = [(each["kind"], each["target"]) for each in json.loads(result.stdout)["findings"]]
        assert sorted(found) == [("dead-url", url) for url in sorted(dead)], found
    return (f"{name + ' with a token' * bool(token):26} {seconds:5.1f} s, "
            f"{'finished' if seconds < 300 else 'stopped'}; {len(server.requests):6,} requests, "
            f"{len(server.queries)} of them queries; {len(answered & pages)} pages answered, "
            f"{len(answered & dead)} of them dead; "
            f"{len(re.findall(r'429 (?:Too|Client)|.429]', result.stdout)):,} reported as 429")


def github(program, scratch):
    print("7,000 links, 10 of them dead, to a stand-in for GitHub that allows 60 pages a minute")
    drop_proxies_and_tokens()
    print(against_github(program, scratch / "token", program.name, {"GH_TOKEN": TOKEN}), flush=True)
    # These only wait, so they run side by side. Each is stopped after five minutes.
    with ThreadPoolExecutor(3) as pool:
        for line in pool.map(lambda name: against_github(program, scratch / name, name, {}),
                             (program.name, "lychee", "sphinx-build")):
            print(line, flush=True)


def main(program, scratch):
    drop_proxies_and_tokens()
    for part in (many_hosts, many_ids, limiting_host):
        part(program, scratch / part.__name__)
