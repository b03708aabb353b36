"""A scripted HTTP server on loopback that records what it was sent."""

import collections
import itertools
import os
import socket
import struct
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = collections.namedtuple("Request", "method path headers time port")


def drop_proxies_and_tokens():
    """Proxy variables apply to loopback too, and a token would be sent to GitHub's API."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in (
                "GITHUB_TOKEN", "GH_TOKEN", "GITHUB_SERVER_URL", "GH_HOST"):
            del os.environ[name]


def reply(status=200, body="", headers=None, delay=0):
    def answer(handler):
        time.sleep(delay)
        data = body if isinstance(body, bytes) else body.encode()
        handler.start(status, {"Content-Length": len(data), **(headers or {})})
        if handler.command != "HEAD":
            handler.wfile.write(data)
    return answer


def redirect(status, location, **headers):
    return reply(status, headers={"Location": location, **headers})


def in_turn(*answers):
    """Gives each answer once, and then the last one again and again."""
    left = list(answers)
    return lambda handler: (left.pop(0) if len(left) > 1 else left[0])(handler)


def limited(answer, allowed, seconds, refusal):
    """Answers so many requests in a span of time that starts with the first of them."""
    lock, span = threading.Lock(), {"end": 0, "left": 0}

    def decide(handler):
        with lock:
            if time.monotonic() >= span["end"]:
                span.update(end=time.monotonic() + seconds, left=allowed)
            span["left"] -= 1
            is_allowed = span["left"] >= 0
        (answer if is_allowed else refusal)(handler)
    return decide


def stall(handler):
    handler.server.stopping.wait()
    handler.close_connection = True


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.close_connection = True


def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


class Gauge:
    """Counts the requests that have arrived and are not yet being answered."""

    def __init__(self):
        self.lock, self.now, self.most = threading.Lock(), 0, 0

    def add(self, step):
        with self.lock:
            self.now += step
            self.most = max(self.most, self.now)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def start(self, status, headers):
        for gauge in self.server.gauges:
            gauge.add(-1)
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()

    def do_GET(self):
        server = self.server
        server.requests.append(Request(
            self.command, self.path, self.headers, time.monotonic(), self.client_address[1]))
        for gauge in server.gauges:
            gauge.add(1)
        answer = server.routes.get(self.path, server.default)
        (answer if callable(answer) else reply(body=answer))(self)

    do_HEAD = do_CONNECT = do_GET

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    """`routes` maps a path to a page's text, or to a function that answers."""

    request_queue_size = 256
    tls = None  # an SSLContext, to speak https

    def __init__(self, address="127.0.0.1", shared_gauge=None):
        super().__init__((address, 0), Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.routes, self.default, self.requests = {}, reply(404), []
        self.in_flight = Gauge()
        self.gauges = [self.in_flight] + [shared_gauge] * bool(shared_gauge)
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def finish_request(self, request, client_address):
        if not self.tls:
            return super().finish_request(request, client_address)
        with self.tls.wrap_socket(request, server_side=True) as secured:
            return super().finish_request(secured, client_address)

    def serve_folder(self, folder):
        for file in folder.rglob("*"):
            if file.is_file():
                kind = {".html": "text/html", ".js": "text/javascript"}.get(file.suffix, "x/y")
                self.routes[f"/{file.relative_to(folder)}"] = reply(
                    body=file.read_bytes(), headers={"Content-Type": kind})

    def paths(self):
        """What was asked for, apart from inventories."""
        return [each.path for each in self.requests if not each.path.endswith("/objects.inv")]

    def linked_paths(self):
        """What was asked for before the search for a dead page began, with an inventory."""
        paths = [each.path for each in self.requests]
        return list(itertools.takewhile(lambda path: not path.endswith("/objects.inv"), paths))

    def handle_error(self, request, client_address):
        """A client that hangs up on a large body is no error."""

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.socket.close()
