"""The DevTools protocol: flattened sessions over one browser-level socket, with a deadline on every call."""

import contextlib
import itertools
import json
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NoReturn

import pychrome
import structlog
import websocket

from appwalker_services.actuator.driver import PageChanged, PageHung, PlatformLost

Json = dict[str, Any]
Listener = Callable[[str, Json], None]

CALL_TIMEOUT_S = 15.0
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)

log = structlog.get_logger()


class Connection(pychrome.Tab):  # type: ignore[misc]
    """Listeners run on the reader's thread, so they may `post` but never wait for an answer."""

    def __init__(self, url: str) -> None:
        super().__init__(webSocketDebuggerUrl=url)
        self.debug = False
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._pending: dict[int, tuple[str, Future[Json]]] = {}
        self._listeners: dict[str, Listener] = {}
        self._ws = websocket.create_connection(
            url, timeout=CALL_TIMEOUT_S, suppress_origin=True, skip_utf8_validation=True, http_no_proxy=["*"]
        )
        self._ws.settimeout(None)
        self._recv_th.start()

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name)

    @property
    def is_open(self) -> bool:
        return not self._stopped.is_set()

    def send(self, session_id: str, method: str, params: Json) -> Future[Json]:
        answer: Future[Json] = Future()
        with self._lock:
            if not self.is_open:
                answer.set_exception(PlatformLost("Chromium has ended."))
                return answer
            number = next(self._ids)
            self._pending[number] = (session_id, answer)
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
        self._fail(PageChanged("The page is gone."), session_id)

    def close(self) -> None:
        self._stopped.set()
        with contextlib.suppress(websocket.WebSocketException, OSError):
            self._ws.abort()
        self._fail(PlatformLost("Chromium has ended."), None)

    def _fail(self, error: Exception, session_id: str | None) -> None:
        with self._lock:
            numbers = [n for n, (owner, _) in self._pending.items() if session_id in (None, owner)]
            answers = [self._pending.pop(number)[1] for number in numbers]
        for answer in answers:
            answer.set_exception(error)

    def _recv_loop(self) -> None:
        with contextlib.suppress(websocket.WebSocketException, OSError):
            while text := self._ws.recv():
                self._take(json.loads(_well_formed(str(text))))
        self.close()
        self._ws.shutdown()  # type: ignore[no-untyped-call]

    def _take(self, message: Json) -> None:
        if "id" in message:
            with self._lock:
                _, answer = self._pending.pop(message["id"], ("", None))
            if answer and "error" in message:
                answer.set_exception(PageChanged(message["error"].get("message", "")))
            elif answer:
                answer.set_result(message["result"])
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


def result_of(answer: Future[Json], timeout_s: float) -> Json:
    try:
        return answer.result(timeout_s)
    except TimeoutError:
        raise PageHung(f"Chromium did not answer within {timeout_s:g} s.") from None


def _well_formed(text: str) -> str:
    """A page's strings may hold lone surrogates, which cannot be encoded again."""
    if "\\ud" not in text:
        return text
    return _ESCAPE.sub(lambda found: "\\ufffd" if found[1] else found[0], text)
