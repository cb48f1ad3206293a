"""A SOCKS5 proxy on loopback that connects only where it is told that it may."""

import contextlib
import ipaddress
import socket
import threading
import time
from collections.abc import Callable, Sequence

from appwalker.records.address_rule import Address

_CONNECT_S = 10.0
_IDLE_CHECK_S = 2.0
_CHUNK_BYTES = 256 * 1024
_NO_LOGIN_NEEDED = b"\x05\x00"
_CONNECT = b"\x05\x01\x00"
_ADDRESS_BYTES = {1: 4, 4: 16}
_GRANTED, _REFUSED = (bytes([5, code, 0, 1]) + bytes(6) for code in (0, 2))


class SocksProxy:
    def __init__(self, route: Callable[[str, int], Sequence[Address]], is_over: Callable[[], bool]) -> None:
        """`route` gives the addresses to try for a host and port: none where it is refused or unknown."""
        self._route = route
        self._is_over = is_over
        self._closed = False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(_IDLE_CHECK_S)
        self.port: int = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, name="socks-proxy", daemon=True).start()

    def close(self) -> None:
        """Open connections end with the browser's side of them."""
        self._closed = True

    def _accept(self) -> None:
        with self._listener:
            while not (self._closed or self._is_over()):
                try:
                    browser, _ = self._listener.accept()
                except TimeoutError:
                    continue
                except OSError:  # out of file descriptors, for now
                    time.sleep(0.1)
                    continue
                threading.Thread(target=self._serve, args=(browser,), daemon=True).start()

    def _serve(self, browser: socket.socket) -> None:
        with browser, contextlib.suppress(OSError, ValueError):
            browser.settimeout(_CONNECT_S)
            host, port = _destination(browser)
            server = _connected(self._route(host, port), port)
            browser.sendall(_GRANTED if server else _REFUSED)
            if server:
                with server:
                    for end in (browser, server):
                        end.settimeout(None)
                        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    answers = threading.Thread(target=_pump, args=(server, browser), daemon=True)
                    answers.start()
                    _pump(browser, server, then=socket.SHUT_RDWR)
                    answers.join()


def _destination(browser: socket.socket) -> tuple[str, int]:
    """Chromium always sends a name, even for an address. Firefox sends an address as one."""
    version, methods = _read(browser, 2)
    if version != 5:
        raise ValueError
    _read(browser, methods)
    browser.sendall(_NO_LOGIN_NEEDED)
    if _read(browser, len(_CONNECT)) != _CONNECT:
        raise ValueError
    if size := _ADDRESS_BYTES.get(_read(browser, 1)[0]):
        host = str(ipaddress.ip_address(_read(browser, size)))
    else:
        host = _read(browser, _read(browser, 1)[0]).decode()
    return host, int.from_bytes(_read(browser, 2))


def _read(source: socket.socket, count: int) -> bytes:
    data = b""
    while len(data) < count:
        if not (more := source.recv(count - len(data))):
            raise ConnectionError
        data += more
    return data


def _connected(addresses: Sequence[Address], port: int) -> socket.socket | None:
    for address in addresses:
        with contextlib.suppress(OSError):
            return socket.create_connection((str(address), port), _CONNECT_S)
    return None


def _pump(source: socket.socket, sink: socket.socket, then: int = socket.SHUT_WR) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(_CHUNK_BYTES):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(then)
