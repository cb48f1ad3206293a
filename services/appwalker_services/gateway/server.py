"""Serves the app on a socket that is already bound."""

import errno
import socket
import warnings
from types import FrameType

import uvicorn
from fastapi import FastAPI

from appwalker.errors import AppWalkerError

_DRAIN_S = 5


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise AppWalkerError(f"Port {port} is in use: choose another with --port.") from None
        raise AppWalkerError(f"Cannot listen on {host!r}, port {port}: {error}.") from None
    # asyncio sets this only on sockets of its own making, and without it each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        # pydantic says this, wrongly, of each model that is first built while a request is read.
        warnings.filterwarnings("ignore", "The 'alias' attribute")
        config = uvicorn.Config(
            app,
            proxy_headers=False,  # or X-Forwarded-For would replace the peer's address
            access_log=False,  # a URL may hold a sign-in code
            log_config=None,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_DRAIN_S,
        )
        super().__init__(config)
        self._app = app

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._app.state.closing.set()  # event streams would hold up the end
        super().handle_exit(sig, frame)
