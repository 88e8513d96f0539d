"""Proxies and certificates, with servers of the test's own on loopback."""

import datetime
import ipaddress
import select
import socket
import socketserver
import ssl
import threading

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from protocols import ask_once, in_turn, play
from standin import StandIn

import rebut


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    for name in ("ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)


def test_a_run_goes_through_a_socks_proxy(server, monkeypatch):
    relayed = []

    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(64)
            self.request.sendall(b"\5\0")
            relayed.append(int.from_bytes(self.request.recv(64)[-2:]))
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(server.server_address) as onward:
                other = {self.request: onward, onward: self.request}
                while data := (ready := select.select(other, [], [])[0][0]).recv(65_536):
                    other[ready].sendall(data)

    server.script = in_turn()
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert (play(ask_once, server).status, relayed) == ("complete", [server.server_port])


@pytest.mark.parametrize(
    ("name", "value"), [("ALL_PROXY", "socks4://me:secret@127.0.0.1"), ("SSL_CERT_FILE", "absent")]
)
@pytest.mark.parametrize("model", ["compat:m", "google:gemini-3.8-flash"])
def test_a_wrong_network_setting_is_named_before_anything_is_sent(model, name, value, server, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(rebut.InputError, match=name) as raised:
        play(ask_once, server, model)
    assert ("secret" in str(raised.value), server.requests) == (False, [])


def test_an_untrusted_certificate_is_named_at_once_and_can_be_trusted(tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, hour = x509.Name.from_rfc4514_string("CN=Company"), datetime.timedelta(hours=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - hour, now + hour)
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate, pem = builder.add_extension(hosts, False).sign(key, hashes.SHA256()), serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (file := tmp_path / "company.pem").write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    server = StandIn(in_turn())
    server.socket, server.url = context.wrap_socket(server.socket, server_side=True), server.url.replace(":", "s:", 1)

    with server:
        refused = play(ask_once, server)
        assert (refused.usage.calls, "self-signed certificate" in refused.stop_reason) == (1, True)
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert play(ask_once, server).status == "complete"
