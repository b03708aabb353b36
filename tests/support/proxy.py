"""Public names for servers on loopback: a proxy that answers in every host's place."""

import ssl
import subprocess

from support.program import tool
from support.server import Handler, Server


def certify(folder, name, issuer, extension):
    signer = ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"] if issuer else []
    subprocess.run([tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}", *signer,
                    *[word for each in extension.split() for word in ("-addext", each)],
                    "-keyout", f"{name}.key", "-out", f"{name}.pem"],
                   cwd=folder, check=True, capture_output=True)
    return (folder / f"{name}.pem").read_text()


class Tunnel(Handler):
    def do_CONNECT(self):
        self.send_response_only(200)
        self.end_headers()
        with self.server.inner_tls.wrap_socket(self.connection, server_side=True) as secured:
            Tunnel(secured, self.client_address, self.server)
        self.close_connection = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if self.path.startswith("/"):
            self.path = f"https://{self.headers['Host']}{self.path}"
        super().do_GET()

    do_HEAD = do_POST = do_GET


class Proxy(Server):
    """Its routes and requests have whole URLs. It has a certificate for the names given, and
    `environment` makes a program use the proxy and trust that certificate."""

    def __init__(self, folder, *names):
        super().__init__()
        self.RequestHandlerClass = Tunnel
        certify(folder, "authority", None, "keyUsage=keyCertSign")
        certify(folder, "hosts", "authority", "basicConstraints=CA:FALSE subjectAltName="
                + ",".join(f"DNS:{name}" for name in names))
        self.inner_tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.inner_tls.load_cert_chain(folder / "hosts.pem", folder / "hosts.key")
        self.environment = {"http_proxy": self.url, "https_proxy": self.url, **dict.fromkeys(
            ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"), str(folder / "authority.pem"))}
