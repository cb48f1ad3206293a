import contextlib
import socket
import ssl
import threading
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker_services.cli.reachability import check_reachable


def probe(url, insecure=False, **settings):
    check_reachable(url, Settings(**{"chromium_args": "", **settings}), insecure=insecure)


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.fixture
def lookups(monkeypatch):
    """The names that were looked up. None is found, and no resolver is asked."""
    names = []

    def unknown(host, *_):
        names.append(host)
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    return names


def answer_twice(listener, answer):
    def serve():
        for _ in range(2):
            with contextlib.suppress(OSError), listener.accept()[0] as connection:
                answer(connection)

    threading.Thread(target=serve, daemon=True).start()
    return f"https://127.0.0.1:{listener.getsockname()[1]}/"


def self_signed(path):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=app"),
        datetime.now(UTC),
    )
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def test_a_bad_certificate_names_the_flag_that_accepts_it(listener, tmp_path):
    context = self_signed(tmp_path / "app.pem")
    url = answer_twice(listener, lambda connection: context.wrap_socket(connection, server_side=True).close())
    with pytest.raises(AppWalkerError, match=r"bad certificate.*--insecure"):
        probe(url)
    probe(url, insecure=True)


def test_https_to_a_plain_server_suggests_http(listener):
    url = answer_twice(listener, lambda peer: peer.recv(65536) and peer.sendall(b"HTTP/1.0 400 Bad\r\n\r\n"))
    with pytest.raises(AppWalkerError, match="try http://"):
        probe(url)


def test_an_app_that_is_slow_to_answer_passes_and_gets_no_request(listener):
    probe(f"http://shop.localhost:{listener.getsockname()[1]}/")
    with listener.accept()[0] as connection:
        assert connection.recv(1) == b""


@pytest.mark.parametrize("flags", ["", "'--host-resolver-rules=MAP * 127.0.0.1, EXCLUDE shop.test'"])
def test_an_unknown_host_is_named(lookups, flags):
    with pytest.raises(AppWalkerError, match=r"host shop\.test is unknown"):
        probe("http://shop.test/", chromium_args=flags)


@pytest.mark.parametrize(
    "settings",
    [
        {"chromium_args": "'--host-resolver-rules=MAP *.test:80 127.0.0.1:3000'"},
        {"chromium_args": "--proxy-server=127.0.0.1:3128"},
        {"cdp_url": "http://127.0.0.1:9222"},
        {"redis_url": "redis://127.0.0.1"},
    ],
)
def test_a_host_that_the_browser_reaches_another_way_is_left_to_it(lookups, settings):
    probe("http://shop.test/", **settings)
    assert lookups == []


def test_a_proxy_is_respected_and_so_are_its_exceptions(lookups, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:3128")
    monkeypatch.setenv("no_proxy", "near.test")
    probe("http://far.test/")
    with pytest.raises(AppWalkerError):
        probe("http://near.test/")
    assert lookups == ["near.test"]
