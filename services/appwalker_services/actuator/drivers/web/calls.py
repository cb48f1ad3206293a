"""Calls to a browser that wait for their answers, each with a deadline."""

import itertools
import json
import re
import threading
from concurrent.futures import Future
from typing import Any

import websocket

from appwalker_services.actuator.driver import PageHung

Json = dict[str, Any]

CALL_TIMEOUT_S = 15.0
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


class PendingCalls:
    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._pending: dict[int, tuple[str, Future[Json]]] = {}
        self._ended_by: Exception | None = None

    def begin(self, owner: str) -> tuple[int, Future[Json]]:
        """The call's number and its answer, which has failed already if the browser has gone."""
        answer: Future[Json] = Future()
        with self._lock:
            number = next(self._ids)
            if self._ended_by:
                answer.set_exception(self._ended_by)
            else:
                self._pending[number] = (owner, answer)
        return number, answer

    def finish(self, number: int, outcome: Json | Exception) -> None:
        with self._lock:
            _, answer = self._pending.pop(number, ("", None))
        if answer and isinstance(outcome, Exception):
            answer.set_exception(outcome)
        elif answer and not isinstance(outcome, Exception):
            answer.set_result(outcome)

    def fail(self, error: Exception, owner: str | None = None) -> None:
        """With no owner, every call fails, and so does each later one."""
        with self._lock:
            self._ended_by = error if owner is None else self._ended_by
            numbers = [number for number, (own, _) in self._pending.items() if owner in (None, own)]
        for number in numbers:
            self.finish(number, error)


def socket_to(url: str) -> websocket.WebSocket:
    """Browsers refuse a debugging socket that names an origin."""
    socket = websocket.create_connection(
        url, timeout=CALL_TIMEOUT_S, suppress_origin=True, skip_utf8_validation=True, http_no_proxy=["*"]
    )
    socket.settimeout(None)
    return socket


def result_of(answer: Future[Json], timeout_s: float) -> Json:
    try:
        return answer.result(timeout_s)
    except TimeoutError:
        raise PageHung(f"The browser did not answer within {timeout_s:g} s.") from None


def message_in(text: str) -> Json:
    """A page's strings may hold lone surrogates, which cannot be encoded again."""
    if "\\ud" in text:
        text = _ESCAPE.sub(lambda found: "\\ufffd" if found[1] else found[0], text)
    message: Json = json.loads(text)
    return message
