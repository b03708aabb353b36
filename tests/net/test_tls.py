"""Real TLS, HTTP/2 and gzip, from nginx on loopback."""

import os
import shutil
import socket
import ssl
import subprocess
import time

import pytest

from support.island import unshare
from support.program import PROGRAM, Report, ids, tool
from support.proxy import Proxy, certify
from support.server import Handler, closed_port, reply

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    log_format seen '$server_protocol $connection $gzip_ratio';
    access_log access.log seen;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
    scgi_temp_path t; root .; default_type text/html; gzip on; ssl_certificate_key leaf.key;
    server {{ listen 127.0.0.1:{whole} ssl http2; ssl_certificate chain.pem; }}
    server {{ listen 127.0.0.1:{partial} ssl http2; ssl_certificate leaf.pem; }}
}}
"""


@pytest.fixture
def nginx(site):
    folder, ports = site.top, {"whole": closed_port(), "partial": closed_port()}
    certify(folder, "root", None, "keyUsage=keyCertSign")
    middle = certify(folder, "middle", "root", "keyUsage=keyCertSign")
    (folder / "chain.pem").write_text(
        certify(folder, "leaf", "middle", "subjectAltName=IP:127.0.0.1") + middle)
    (folder / "p.html").write_text("<p>text</p>" * 500 + ids("x"))
    (folder / "nginx.conf").write_text(CONFIGURATION.format(**ports))
    with subprocess.Popen([tool("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as one:
        while one.poll() is None:
            with socket.socket() as trial:
                if trial.connect_ex(("127.0.0.1", ports["partial"])) == 0:
                    break
            time.sleep(0.02)
        yield {name: f"https://127.0.0.1:{port}/p.html" for name, port in ports.items()}
        one.terminate()


def test_http2_and_gzip_on_one_connection(site, nginx):
    site.link(*[f"{nginx['whole']}?{n}#x" for n in range(12)])
    assert site.online("--cacert", "root.pem").findings == []
    seen = [line.split() for line in (site.top / "access.log").read_text().splitlines()]
    assert len(seen) == 12 and len({connection for _, connection, _ in seen}) == 1
    assert all(protocol == "HTTP/2.0" and float(ratio) > 5 for protocol, _, ratio in seen)


def test_certificates_are_verified(site, nginx):
    other_name = nginx["whole"].replace("127.0.0.1", "localhost")
    assert site.link(other_name).online("--cacert", "root.pem").kinds == ["dead-url"]
    site.link(nginx["whole"])
    assert site.online("--insecure", r"127\.0", "--cache", "cache").kinds == []
    assert site.online("--insecure", "elsewhere", "--cache", "cache").kinds == ["dead-url"]


def test_a_missing_intermediate_is_named(site, nginx):
    finding, = site.link(nginx["partial"]).online("--cacert", "root.pem").findings
    assert all(word in finding["message"] for word in ("intermediate", "--cacert", "--insecure"))


VARIABLES = ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"]


def only(**variables):
    return {**dict.fromkeys(VARIABLES, ""), **variables}


@pytest.fixture
def authorities(site, nginx):
    """The right one in root.pem and the folder hashed, and another in other.pem."""
    certify(site.top, "other", None, "keyUsage=keyCertSign")
    (site.top / "hashed").mkdir()
    shutil.copy(site.top / "root.pem", site.top / "hashed")
    subprocess.run([tool("openssl"), "rehash", site.top / "hashed"], check=True)
    site.link(nginx["whole"])


@pytest.mark.parametrize("variables, is_trusted", [
    ({}, False),
    *[({name: "root.pem"}, True) for name in VARIABLES[:3]],
    ({"REQUESTS_CA_BUNDLE": "hashed"}, True),
    ({"SSL_CERT_DIR": "absent:hashed", "SSL_CERT_FILE": "other.pem"}, True),
    ({"SSL_CERT_DIR": "absent", "SSL_CERT_FILE": "root.pem"}, True),
    ({"REQUESTS_CA_BUNDLE": "other.pem", "CURL_CA_BUNDLE": "root.pem"}, False),
    ({"CURL_CA_BUNDLE": "other.pem", "SSL_CERT_FILE": "root.pem", "SSL_CERT_DIR": "hashed"}, False),
])
def test_authorities_from_the_environment(site, authorities, variables, is_trusted):
    assert site.online(env=only(**variables)).kinds == ([] if is_trusted else ["dead-url"])


def test_cacert_replaces_the_environments_authorities(site, authorities):
    variables = only(REQUESTS_CA_BUNDLE="root.pem", SSL_CERT_DIR="hashed")
    assert site.online("--cacert", "other.pem", env=variables).kinds == ["dead-url"]


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_the_authorities_are_not_read_for_each_host(site, variable):
    proxy = Proxy(site.top, "*.docs.org")
    proxy.default = reply()
    site.link(*[f"https://h{n}.docs.org/" for n in range(30)])
    variables = {**proxy.environment, **only(**{variable: "authority.pem"})}
    traced = subprocess.run(
        [tool("strace"), "-fe", "openat", PROGRAM, site.path], cwd=site.top, capture_output=True,
        text=True, env={**os.environ, **variables, "ASAN_OPTIONS": "detect_leaks=0"})
    proxy.stop()
    assert (traced.returncode, len(proxy.requests)) == (0, 30)
    assert 0 < traced.stderr.count('authority.pem"') <= 3


def with_system_folder(site, folder, *arguments):
    """Runs the program where /etc/ssl/certs is another folder."""
    script = 'mount --bind "$0" /etc/ssl/certs && exec "$@"'
    return Report(subprocess.run(
        [*unshare("--mount"), "sh", "-c", script, folder, PROGRAM, site.path, "--format=json",
         "--allow-private", *arguments],
        cwd=site.top, capture_output=True, text=True, env={**os.environ, **only()}))


def test_the_systems_authorities_are_found_and_can_be_replaced(site, authorities):
    (site.top / "bundle").mkdir()
    shutil.copy(site.top / "root.pem", site.top / "bundle/ca-certificates.crt")
    for folder in ("hashed", "bundle"):
        assert with_system_folder(site, folder).code == 0
        assert with_system_folder(site, folder, "--cacert=other.pem").kinds == ["dead-url"]
    report = with_system_folder(site, "html")
    assert (report.code, report.findings) == (2, []) and "ca-certificates" in report.stderr


@pytest.mark.parametrize("name, contents, words", [
    ("REQUESTS_CA_BUNDLE", None, "REQUESTS_CA_BUNDLE is bundle: No such file"),
    ("SSL_CERT_FILE", "", "SSL_CERT_FILE is bundle: it holds no certificate"),
    ("CURL_CA_BUNDLE", "-----BEGIN CERTIFICATE-----\nx\n", "damaged"),
])
def test_no_usable_authorities_is_one_message(site, nginx, server, name, contents, words):
    if contents is not None:
        (site.top / "bundle").write_text(contents)
    server.default, variables = reply(), only(**{name: "bundle"})
    report = site.link(nginx["whole"], nginx["partial"], server.url).online(env=variables)
    assert (report.code, report.findings, report.summary["skipped"]) == (2, [], 2)
    assert report.stderr.count("\n") == 1 and words in report.stderr
    assert site.online("--insecure", ".", env=variables).code == 0
    assert site.link(server.url).online(env=variables).code == 0


def secure(server, folder, protocols=("http/1.1",)):
    """Makes a scripted server speak TLS, with a certificate that is its own authority."""
    certify(folder, "own", None, "subjectAltName=IP:127.0.0.1")
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(folder / "own.pem", folder / "own.key")
    server.tls.set_alpn_protocols(protocols)
    return server.url.replace("http:", "https:")


def test_a_proxys_certificate_is_verified_by_the_same_authorities(site, server):
    server.default, variables = reply(), only(all_proxy=secure(server, site.top))
    report = site.link("http://docs.org/a", "https://docs.org/b").online(env=variables)
    assert (report.code, report.findings) == (2, []) and "proxy's certificate" in report.stderr
    assert site.link("http://docs.org/a").online("--cacert=own.pem", env=variables).code == 0
    assert server.paths() == ["http://docs.org/a"]


class ResetsStreams(Handler):
    """Speaks just enough HTTP/2 to reset every stream, and HTTP/1.1 properly."""

    def handle(self):
        if self.connection.selected_alpn_protocol() != "h2":
            return super().handle()
        headers, reset_stream, settings, internal_error = 1, 3, 4, 2
        self.rfile.read(len("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"))
        self.wfile.write(bytes([0, 0, 0, settings, 0, 0, 0, 0, 0]))
        while frame := self.rfile.read(9):
            self.rfile.read(int.from_bytes(frame[:3], "big"))
            if frame[3] == headers:
                self.server.resets += 1
                self.wfile.write(bytes([0, 0, 4, reset_stream, 0, *frame[5:],
                                        0, 0, 0, internal_error]))


def test_a_reset_stream_is_asked_for_again_over_http1(site, server):
    url = secure(server, site.top, ["h2", "http/1.1"])
    server.RequestHandlerClass, server.resets, server.default = ResetsStreams, 0, reply()
    report = site.link(*[f"{url}/{n}" for n in range(9)]).online("--cacert=own.pem", "--retries=0")
    assert (report.code, report.findings, len(server.requests)) == (0, [], 9)
    assert server.resets > 0
