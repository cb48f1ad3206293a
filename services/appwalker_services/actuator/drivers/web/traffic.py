"""The requests of one browser context, and which of them are worth waiting for."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urldefrag

from appwalker.web.scope import Scope
from appwalker.web.urls import origin_of, rough_route
from appwalker_services.actuator.driver import Exchange

MAX_REQUESTS = 1000
"""For one action."""
ANSWER_WAIT_S = 6.0
_FOREIGN_WAIT_S = 2.0
_BODY_WAIT_S = 1.5
"""An answer that has begun and does not end is a stream."""
_KNOWN_SLOW_WAIT_S = 0.2
_COMPILING_S = 0.15
"""A script that has arrived may not have run yet."""

AS_ON_LOAD = "#appwalker-load"
"""On a GET, it marks one of the walker's own, which the leash takes as a part of a load."""

SENT_CHARS = 100_000
DATA = ("xhr", "fetch")
_NEVER_AWAITED = {"eventsource", "media", "ping", "prefetch", "manifest", "report", "preflight"}


@dataclass(eq=False, kw_only=True)
class PageExchange(Exchange):
    id: str
    frame_id: str = ""
    loader_id: str = ""
    is_lazy: bool = False
    """A script that another script asked for."""

    @property
    def endpoint(self) -> str:
        return origin_of(self.request.url) + rough_route(self.request.url)


class Traffic:
    def __init__(self, slow_endpoints: set[str]) -> None:
        self._slow = slow_endpoints
        self._open: dict[str, PageExchange] = {}
        self.recent: list[PageExchange] = []
        """Begun or failed since the last `drain`."""
        self._last_failed = ""
        self._headers: dict[str, dict[str, str]] = {}
        """By origin, those that the page's scripts set on their latest call."""
        self._lazy_script_at = -math.inf
        self.endings = 0
        self.cut_off = False

    def find(self, id: str) -> PageExchange | None:
        """Among those that have not ended."""
        return self._open.get(id)

    def note_answer(
        self, exchange: PageExchange, status: int, mime_type: str, headers: dict[str, str]
    ) -> None:
        request = exchange.request
        request.status, request.mime_type = status, mime_type
        exchange.answered_at = time.monotonic()
        exchange.headers = {name.lower(): value for name, value in headers.items()}
        if request.kind in DATA and status >= 400:
            self._last_failed = request.url

    def headers_for(self, url: str) -> dict[str, str]:
        return self._headers.get(origin_of(url), {})

    def abandon(self, frame_ids: Iterable[str], but_loader: str = "") -> None:
        """A document that is left may never report the end of its requests."""
        frames = set(frame_ids)
        for exchange in list(self._open.values()):
            if exchange.frame_id in frames and exchange.loader_id != but_loader:
                exchange.request.cancelled = exchange.request.status is None
                self.end(exchange)

    def mark_ambient(self, urls: Iterable[str]) -> None:
        wanted = {urldefrag(url).url for url in urls}
        for exchange in self.recent:
            if exchange.request.url in wanted and exchange.request.kind in DATA:
                exchange.request.ambient = True

    def awaited(self, scope: Scope) -> bool:
        now = time.monotonic()
        return any(not one.finished and now < self._given_until(one, scope) for one in self.recent)

    def may_bring_more(self) -> bool:
        """Whether an answer is on its way that could fill a skeleton, even what is not awaited otherwise."""
        now = time.monotonic()
        young = (one for one in self.recent if not one.finished and now - one.started_at < ANSWER_WAIT_S)
        calls = (one for one in young if one.request.is_call and one.request.kind != "websocket")
        is_open = any(one.endpoint not in self._slow for one in calls)
        return is_open or now - self._lazy_script_at < _COMPILING_S

    def drain(self) -> list[PageExchange]:
        drained, self.recent, self._last_failed = self.recent, [], ""
        for exchange in drained:
            exchange.request.pending = not exchange.finished
            if not exchange.finished and time.monotonic() - exchange.started_at >= _BODY_WAIT_S:
                self._slow.add(exchange.endpoint)
        return drained

    def _given_until(self, exchange: PageExchange, scope: Scope) -> float:
        request = exchange.request
        if request.ambient or request.prefetch or request.kind in _NEVER_AWAITED:
            return 0
        if "event-stream" in request.mime_type or request.url.endswith("/favicon.ico"):
            return 0
        if request.kind == "websocket" and request.status:
            return 0
        if exchange.endpoint in self._slow:
            return exchange.started_at + _KNOWN_SLOW_WAIT_S
        if not scope.is_app(request.url):
            return exchange.started_at + (_FOREIGN_WAIT_S if request.is_call else 0)
        if exchange.answered_at and request.kind != "script":
            return exchange.answered_at + _BODY_WAIT_S
        return exchange.started_at + ANSWER_WAIT_S

    def begin(self, exchange: PageExchange, headers: dict[str, str]) -> None:
        if exchange.request.kind in DATA and exchange.request.method == "GET":
            own = ("authorization", "accept", "x-")
            set_by_script = {name: value for name, value in headers.items() if name.lower().startswith(own)}
            self._headers[origin_of(exchange.request.url)] = set_by_script
        if len(self.recent) >= MAX_REQUESTS and not exchange.request.is_page:
            self.cut_off = True
            return
        if exchange.request.kind in DATA:
            exchange.request.follows = self._last_failed
        self._open[exchange.id] = exchange
        self.recent.append(exchange)

    def end(self, exchange: PageExchange) -> None:
        exchange.finished = True
        del self._open[exchange.id]
        request = exchange.request
        self.endings += not request.ambient
        if exchange.is_lazy:
            self._lazy_script_at = time.monotonic()
        if not request.cancelled and not request.error:
            self._slow.discard(exchange.endpoint)


def is_prefetch(headers: dict[str, str]) -> bool:
    named = {name.lower(): value for name, value in headers.items()}
    purpose = named.get("sec-purpose", "") + named.get("purpose", "")
    return "prefetch" in purpose or "next-router-prefetch" in named
