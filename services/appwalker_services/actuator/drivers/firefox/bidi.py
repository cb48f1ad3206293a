"""WebDriver BiDi: one socket, with a deadline on every call."""

import base64
import contextlib
import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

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

log = structlog.get_logger()


class BidiConnection:
    """The listener runs on the reader's thread, so it may `post` but never wait for an answer."""

    def __init__(self, url: str, listener: Callable[[str, Json], None]) -> None:
        self.is_open = True
        self._listener = listener
        self._calls = PendingCalls()
        self._socket = socket_to(url)
        threading.Thread(target=self._read, name="bidi", daemon=True).start()

    def post(self, method: str, /, **params: Any) -> Future[Json]:
        number, answer = self._calls.begin(
            params.get("context") or params.get("target", {}).get("context", "")
        )
        try:
            self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        except (websocket.WebSocketException, OSError):
            self.close()
        return answer

    def call(self, method: str, /, **params: Any) -> Json:
        return result_of(self.post(method, **params), CALL_TIMEOUT_S)

    def forget(self, context: str) -> None:
        """Firefox may never answer the open calls of a tab or a frame that is gone."""
        self._calls.fail(PageChanged("The page is gone."), context)

    def close(self) -> None:
        self.is_open = False
        with contextlib.suppress(websocket.WebSocketException, OSError):
            self._socket.abort()  # type: ignore[no-untyped-call]
        self._calls.fail(PlatformLost("Firefox has ended."))

    def _read(self) -> None:
        with contextlib.suppress(websocket.WebSocketException, OSError):
            while text := self._socket.recv():
                self._take(message_in(str(text)))
        self.close()
        self._socket.shutdown()  # type: ignore[no-untyped-call]

    def _take(self, message: Json) -> None:
        if message["type"] == "success":
            self._calls.finish(message["id"], message["result"])
        elif message["type"] == "error":
            self._calls.finish(message["id"], PageChanged(f"{message['error']}: {message['message']}"))
        else:
            try:
                self._listener(message["method"], message["params"])
            except Exception:
                log.exception("a browser event was not handled", method=message["method"])


def plain(remote: Json) -> Any:
    """What JSON would keep of a value of the page's."""
    kind, value = remote["type"], remote.get("value")
    if kind == "array":
        return [plain(one) for one in value or ()]
    if kind == "object":
        return {key: plain(one) for key, one in value or () if one["type"] != "undefined"}
    if kind == "number" and isinstance(value, str):
        return 0 if value == "-0" else None
    return value if kind in ("string", "number", "boolean") else None


def bytes_in(value: Json) -> bytes:
    return base64.b64decode(value["value"]) if value["type"] == "base64" else str(value["value"]).encode()


def text_value(text: str) -> Json:
    return {"type": "string", "value": text}


def headers_in(listed: list[Json]) -> dict[str, str]:
    return {one["name"]: bytes_in(one["value"]).decode(errors="replace") for one in listed}


def listed(headers: dict[str, str]) -> list[Json]:
    return [{"name": name, "value": text_value(value)} for name, value in headers.items()]
