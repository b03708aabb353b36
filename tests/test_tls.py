"""Real TLS, HTTP/2 and gzip, from nginx on loopback."""

import socket
import subprocess
import time

import pytest

from support.program import ids, tool
from support.server import closed_port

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


def certify(folder, name, issuer, extension):
    signer = ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"] if issuer else []
    subprocess.run([tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}", *signer,
                    "-addext", extension, "-keyout", f"{name}.key", "-out", f"{name}.pem"],
                   cwd=folder, check=True, capture_output=True)
    return (folder / f"{name}.pem").read_text()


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
