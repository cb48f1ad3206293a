"""A worker's `/metrics`, `/healthz` and `/readyz`."""

import contextlib
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from prometheus_client import CollectorRegistry, generate_latest

from appwalker.errors import AppWalkerError

Probe = Callable[[], str | None]
"""Says what is wrong, or None."""

_TEXT = "text/plain; version=0.0.4; charset=utf-8"


@contextlib.contextmanager
def serving(host: str, port: int, registry: CollectorRegistry, probes: Mapping[str, Probe]) -> Iterator[int]:
    """Gives the port in use. `probes` has one for each path."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                status, body = 200, generate_latest(registry)
            elif path in probes:
                problem = probes[path]()
                status, body = 503 if problem else 200, f"{problem or 'ok'}\n".encode()
            else:
                status, body = 404, b"not found\n"
            with contextlib.suppress(OSError):  # the prober gave up
                self.send_response(status)
                self.send_header("Content-Type", _TEXT)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """Probes would drown the log."""

    class Server(ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        allow_reuse_address = True
        daemon_threads = True

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise AppWalkerError(
            f"Cannot listen at APPWALKER_METRICS_HOST and APPWALKER_METRICS_PORT ({port}): {error.strerror}."
        ) from None
    threading.Thread(target=server.serve_forever, args=(0.2,), name="endpoints", daemon=True).start()
    with server:
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
