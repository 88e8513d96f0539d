"""Proxies and certificates, with servers of the test's own on loopback."""

import select
import socket
import socketserver
import threading

import httpx2
import pytest
from protocols import ask_once, in_turn, play
from standin.tls import secured

import rebut
from rebut import network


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
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        result = play(ask_once, server)
        proxy.shutdown()
    assert (result.status, set(relayed)) == ("complete", {server.server_port})
    assert len(relayed) > 1  # The question to the server about its model, and then the call.


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]"])
def test_a_proxy_on_another_machine_gets_no_request_for_this_one(host, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "proxy.invalid:3128")
    with network.blocking_client(1) as client:  # It is only asked for its route. Nothing is sent.
        routes = [client._transport_for_url(httpx2.URL(f"http://{name}:11434")) for name in (host, "gpu.invalid")]
        assert [route is client._transport for route in routes] == [True, False]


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
    file = tmp_path / "company.pem"
    with secured(in_turn(), file) as server:
        refused = play(ask_once, server)
        assert (refused.usage.calls, "self-signed certificate" in refused.stop_reason) == (1, True)
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert play(ask_once, server).status == "complete"
