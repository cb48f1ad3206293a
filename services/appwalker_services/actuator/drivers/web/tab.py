"""One tab: where its navigation stands, and calls into its frames."""

import json
import threading
import time
from abc import ABC, abstractmethod
from concurrent.futures import Future, wait
from typing import Any

from appwalker_services.actuator.driver import Cancelled, PageChanged, PageHung
from appwalker_services.actuator.drivers.web.calls import Json

NAVIGATION_TIMEOUT_S = 60.0
"""A dev server's first compile may take this long."""
ANNOUNCED_S = 0.5
"""A navigation that the page asked for, and that has not begun by then, is not coming."""
_POLL_S = 0.1
INTERRUPT_S = 0.4
_DRAWING_S = 30.0


class Tab(ABC):
    def __init__(self, id: str) -> None:
        self.id = id
        """Also the id of its top frame."""
        self.url = "about:blank"
        self.left_url = ""
        """Of the document before."""
        self.loader_id = ""
        self.shows_error = False
        """The document is the browser's own, about a load that failed."""
        self.documents = 0
        self.parsing = False
        self.loading = False
        self.crashed = False
        self.closed = False
        self.has_pointer = False
        self._navigating_until = 0.0
        self.frame_origins: dict[str, str] = {}

    @property
    def navigating(self) -> bool:
        return time.monotonic() < self._navigating_until

    @property
    def is_alive(self) -> bool:
        return not (self.crashed or self.closed)

    def expect_navigation(self, within_s: float = ANNOUNCED_S) -> None:
        self._navigating_until = max(self._navigating_until, time.monotonic() + within_s)

    def end_navigation(self) -> None:
        self._navigating_until = 0.0

    def commit(self, url: str, loader_id: str, *, shows_error: bool = False) -> None:
        """A new document has taken the old one's place."""
        self.left_url, self.url = self.url, url
        self.loader_id, self.shows_error = loader_id, shows_error
        self.documents += 1
        self.parsing = self.loading = True
        self.end_navigation()

    def move_within(self, url: str) -> None:
        self.url = url
        if self._navigating_until < time.monotonic() + ANNOUNCED_S:
            self.end_navigation()

    @abstractmethod
    def start(self, frame_id: str, expression: str, *, isolated: bool) -> Future[Json]:
        """In the reader's world, or in the page's own."""

    @abstractmethod
    def value_of(self, reply: Json) -> Any:
        """Raises `PageUnreadable` where the expression threw."""

    @abstractmethod
    def stop_loading(self) -> None: ...

    def wait(self, answer: Future[Json], timeout_s: float, cancelled: threading.Event) -> Json:
        """The browser holds calls back while a navigation is under way, so that time does not count."""
        left_s, drawing_until = timeout_s, time.monotonic() + timeout_s + _DRAWING_S
        while left_s > 0:
            try:
                return answer.result(_POLL_S)
            except TimeoutError:
                if cancelled.is_set():
                    raise Cancelled from None
                if not self.is_alive:
                    raise PageChanged("The page is gone.") from None
                left_s -= 0 if self.navigating else _POLL_S
                if left_s <= 0 and time.monotonic() < drawing_until and not self._runs_script(answer):
                    left_s = timeout_s / 2
        answered, _ = wait([self._ping()], INTERRUPT_S)
        if answered and not answer.done():
            raise PageChanged("The page answers, but runs no timers.")
        if answer.done():
            return answer.result()
        raise PageHung(f"The page did not answer within {timeout_s:g} s.")

    @abstractmethod
    def _ping(self) -> Future[Json]:
        """A call that needs no timer."""

    def _runs_script(self, answer: Future[Json]) -> bool:
        """False where the page is only being laid out, if the browser can tell."""
        return True


def call_of(function: str, *arguments: object) -> str:
    return f"{function}({', '.join(json.dumps(argument) for argument in arguments)})"
