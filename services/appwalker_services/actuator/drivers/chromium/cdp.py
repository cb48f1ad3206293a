"""The DevTools protocol: flattened sessions over one browser-level socket, with a deadline on every call."""

import contextlib
import json
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NoReturn

import pychrome
import structlog
import websocket

from appwalker_services.actuator.driver import PageChanged, PlatformLost
from appwalker_services.actuator.drivers.web.calls import (
    CALL_TIMEOUT_S,
    Json,
    PendingCalls,
    message_in,
    result_of,
    socket_to,
)

Listener = Callable[[str, Json], None]

log = structlog.get_logger()


class Connection(pychrome.Tab):  # type: ignore[misc]
    """Listeners run on the reader's thread, so they may `post` but never wait for an answer."""

    def __init__(self, url: str) -> None:
        super().__init__(webSocketDebuggerUrl=url)
        self.debug = False
        self._calls = PendingCalls()
        self._listeners: dict[str, Listener] = {}
        self._ws = socket_to(url)
        self._recv_th.start()

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name)

    @property
    def is_open(self) -> bool:
        return not self._stopped.is_set()

    def send(self, session_id: str, method: str, params: Json) -> Future[Json]:
        number, answer = self._calls.begin(session_id)
        message = {"id": number, "method": method, "params": params}
        try:
            self._ws.send(json.dumps(message | {"sessionId": session_id} if session_id else message))
        except (websocket.WebSocketException, OSError):
            self.close()
        return answer

    def listen(self, session_id: str, listener: Listener) -> None:
        self._listeners[session_id] = listener

    def forget(self, session_id: str) -> None:
        """The browser never answers the open calls of a session that crashed or was detached."""
        self._listeners.pop(session_id, None)
        self._calls.fail(PageChanged("The page is gone."), session_id)

    def close(self) -> None:
        self._stopped.set()
        with contextlib.suppress(websocket.WebSocketException, OSError):
            self._ws.abort()
        self._calls.fail(PlatformLost("Chromium has ended."))

    def _recv_loop(self) -> None:
        with contextlib.suppress(websocket.WebSocketException, OSError):
            while text := self._ws.recv():
                self._take(message_in(str(text)))
        self.close()
        self._ws.shutdown()  # type: ignore[no-untyped-call]

    def _take(self, message: Json) -> None:
        if "id" in message:
            error = PageChanged(message["error"].get("message", "")) if "error" in message else None
            self._calls.finish(message["id"], error or message["result"])
        elif listener := self._listeners.get(message.get("sessionId", "")):
            try:
                listener(message["method"], message.get("params", {}))
            except Exception:
                log.exception("a browser event was not handled", method=message["method"])


@dataclass(frozen=True)
class CdpSession:
    """A page, frame or worker. With no id it is the browser."""

    connection: Connection
    id: str = ""

    def post(self, method: str, /, **params: Any) -> Future[Json]:
        return self.connection.send(self.id, method, params)

    def call(self, method: str, /, **params: Any) -> Json:
        return result_of(self.post(method, **params), CALL_TIMEOUT_S)
