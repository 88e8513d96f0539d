"""The stand-in behind HTTPS."""

import datetime
import ipaddress
import ssl

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from standin.server import StandIn


def secured(script, file):
    """A stand-in with a self-signed certificate, which is written to `file`."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, hour = x509.Name.from_rfc4514_string("CN=Company"), datetime.timedelta(hours=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - hour, now + hour)
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate, pem = builder.add_extension(hosts, False).sign(key, hashes.SHA256()), serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    server = StandIn(script)
    server.socket, server.url = context.wrap_socket(server.socket, server_side=True), server.url.replace(":", "s:", 1)
    return server
