"""Serves the garden on loopback."""

import contextlib
import socket
import sys
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from appwalker.errors import AppWalkerError
from appwalker_services.garden import api, assets, club, destructive, forms, pages
from appwalker_services.garden.bugs import BUGS
from appwalker_services.garden.nursery import Nursery
from appwalker_services.garden.web import GardenRequest, Response, Router

MAX_BODY_BYTES = 1_000_000
SHUTDOWN_POLL_S = 0.05

_ROUTES = Router(assets.routes, pages.routes, api.routes, forms.routes, destructive.routes, club.routes)
_CLOSE_FRAME = b"\x88\x00"


@dataclass(frozen=True)
class Garden:
    url: str
    """The origin, with no slash at its end."""
    _nursery: Nursery

    def harm(self) -> dict[str, int]:
        """How often each destructive control has fired. Empty while none has."""
        return self._nursery.harm()


@contextlib.contextmanager
def serve(fixed: bool | Collection[str] = False, port: int = 0) -> Iterator[Garden]:
    """Run a garden with fresh data. `fixed` is True to fix every bug, or the ids of the bugs to fix."""
    nursery = Nursery(fixed, [bug.id for bug in (*BUGS, *club.CLUB_BUGS)])
    try:
        server = _Server(port, nursery)
    except (OSError, OverflowError) as error:
        raise AppWalkerError(f"The garden cannot listen on port {port}: {error}") from error
    threading.Thread(target=server.serve_forever, args=(SHUTDOWN_POLL_S,), name="garden", daemon=True).start()
    try:
        yield Garden(f"http://127.0.0.1:{server.server_address[1]}", nursery)
    finally:
        server.shutdown()
        server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, port: int, nursery: Nursery) -> None:
        self.nursery = nursery
        self._connections: set[socket.socket] = set()
        super().__init__(("127.0.0.1", port), _Handler)

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer would look up the host's name, which can take seconds

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().close_request(request)

    def server_close(self) -> None:
        super().server_close()
        for connection in self._connections.copy():  # kept-alive connections would go on answering
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # browsers hang up whenever they like
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # head and body leave in one write

    def _respond(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            self.send_error(HTTPStatus.BAD_REQUEST, f"A body may hold {MAX_BODY_BYTES} bytes at most")
            return
        url = urlsplit(self.path)
        body = self.rfile.read(int(length)).decode(errors="replace")
        request = GardenRequest(
            nursery=self.server.nursery,
            method="GET" if self.command == "HEAD" else self.command,
            path=url.path,
            fields=dict(parse_qsl(url.query) + parse_qsl(body)),
            websocket_key=self.headers.get("Sec-WebSocket-Key", ""),
        )
        response = _ROUTES.answer(request)
        self._send(response)
        if response.status == HTTPStatus.SWITCHING_PROTOCOLS:
            self._hold_socket()

    do_GET = do_HEAD = do_POST = do_DELETE = _respond

    def _send(self, response: Response) -> None:
        headers = {"Cache-Control": "no-store", **response.headers}
        if response.status not in (HTTPStatus.SWITCHING_PROTOCOLS, HTTPStatus.NO_CONTENT):
            headers |= {"Content-Type": response.content_type, "Content-Length": str(len(response.body))}
        self.send_response(response.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)

    def _hold_socket(self) -> None:
        """The page only listens, so the first byte that it sends starts its closing frame."""
        self.close_connection = True
        self.wfile.flush()
        if self.rfile.read(1):
            self.wfile.write(_CLOSE_FRAME)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay silent: the terminal belongs to the walk."""
