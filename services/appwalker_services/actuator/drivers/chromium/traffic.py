"""The requests of one browser context, and which of them are worth waiting for."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urldefrag

from appwalker.records.evidence import Request, Source
from appwalker.text.masking import digest
from appwalker.web.scope import Scope
from appwalker.web.urls import origin_of, rough_route
from appwalker_services.actuator.driver import Exchange
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession, Json
from appwalker_services.actuator.drivers.chromium.console import frames_of
from appwalker_services.actuator.drivers.chromium.names import ABORTED, failure_of, kind_of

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

_SENT_CHARS = 100_000
_DATA = ("xhr", "fetch")
_NEVER_AWAITED = {"eventsource", "media", "ping", "prefetch", "manifest", "report", "preflight"}


@dataclass(eq=False, kw_only=True)
class CdpExchange(Exchange):
    id: str
    session: CdpSession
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
        self._open: dict[str, CdpExchange] = {}
        self.recent: list[CdpExchange] = []
        """Begun or failed since the last `drain`."""
        self._last_failed = ""
        self._headers: dict[str, dict[str, str]] = {}
        """By origin, those that the page's scripts set on their latest call."""
        self._lazy_script_at = -math.inf
        self.endings = 0
        self.cut_off = False

    def take(
        self, session: CdpSession, method: str, params: Json, source: Source, tab_id: str
    ) -> CdpExchange | None:
        """Returns the exchange that the event has ended, if any."""
        exchange = self._open.get(params.get("requestId", ""))
        if method == "Network.requestWillBeSent":
            if exchange:
                if "redirectResponse" in params:
                    exchange.request.redirects.append(params["request"]["url"])
            elif params["request"]["url"].startswith("http") and not _is_own(params["request"]):
                self._begin(begun := _exchange_of(session, params, source, tab_id))
                if begun.request.kind in _DATA and begun.request.method == "GET":
                    self._headers[origin_of(begun.request.url)] = _set_by_script(params["request"])
        elif method == "Network.webSocketCreated":
            request = Request(method="GET", url=params["url"], resource_type="WebSocket", source=source)
            self._begin(CdpExchange(request, id=params["requestId"], session=session))
        elif exchange:
            has_ended, request = _advance(exchange, method, params), exchange.request
            if (
                method == "Network.responseReceived"
                and request.kind in _DATA
                and (request.status or 0) >= 400
            ):
                self._last_failed = request.url
            if has_ended:
                self._end(exchange)
                return exchange
        return None

    def headers_for(self, url: str) -> dict[str, str]:
        return self._headers.get(origin_of(url), {})

    def abandon(self, frame_ids: Iterable[str], but_loader: str = "") -> None:
        """A document that is left may never report the end of its requests."""
        frames = set(frame_ids)
        for exchange in list(self._open.values()):
            if exchange.frame_id in frames and exchange.loader_id != but_loader:
                exchange.request.cancelled = exchange.request.status is None
                self._end(exchange)

    def mark_ambient(self, urls: Iterable[str]) -> None:
        wanted = {urldefrag(url).url for url in urls}
        for exchange in self.recent:
            if exchange.request.url in wanted and exchange.request.kind in _DATA:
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

    def drain(self) -> list[CdpExchange]:
        drained, self.recent, self._last_failed = self.recent, [], ""
        for exchange in drained:
            exchange.request.pending = not exchange.finished
            if not exchange.finished and time.monotonic() - exchange.started_at >= _BODY_WAIT_S:
                self._slow.add(exchange.endpoint)
        return drained

    def _given_until(self, exchange: CdpExchange, scope: Scope) -> float:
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

    def _begin(self, exchange: CdpExchange) -> None:
        if len(self.recent) >= MAX_REQUESTS and not exchange.request.is_page:
            self.cut_off = True
            return
        if exchange.request.kind in _DATA:
            exchange.request.follows = self._last_failed
        self._open[exchange.id] = exchange
        self.recent.append(exchange)

    def _end(self, exchange: CdpExchange) -> None:
        exchange.finished = True
        del self._open[exchange.id]
        request = exchange.request
        self.endings += not request.ambient
        if exchange.is_lazy:
            self._lazy_script_at = time.monotonic()
        if not request.cancelled and not request.error:
            self._slow.discard(exchange.endpoint)


def _is_own(sent: Json) -> bool:
    return bool(sent["method"] == "GET" and sent.get("urlFragment") == AS_ON_LOAD)


def _set_by_script(sent: Json) -> dict[str, str]:
    headers = sent.get("headers", {}).items()
    return {
        name: value for name, value in headers if name.lower().startswith(("authorization", "accept", "x-"))
    }


def _exchange_of(session: CdpSession, params: Json, source: Source, tab_id: str) -> CdpExchange:
    sent, kind, frame_id = params["request"], params.get("type", "Other"), params.get("frameId", tab_id)
    headers = {name.lower(): value for name, value in sent.get("headers", {}).items()}
    purpose = headers.get("sec-purpose", "") + headers.get("purpose", "")
    request = Request(
        method=sent["method"],
        url=sent["url"][:4000],
        resource_type=kind,
        kind=kind_of(kind),
        source="frame" if frame_id != tab_id and source != "worker" else source,
        document_url=params.get("documentURL", "")[:4000],
        is_page=kind == "Document" and frame_id == tab_id,
        prefetch=kind == "Prefetch" or "prefetch" in purpose or "next-router-prefetch" in headers,
    )
    if request.kind in _DATA:
        request.caller = _caller_of(params)
    id, loader_id = params["requestId"], params.get("loaderId", "")
    is_lazy = request.kind == "script" and params.get("initiator", {}).get("type") == "script"
    exchange = CdpExchange(
        request, id=id, session=session, frame_id=frame_id, loader_id=loader_id, is_lazy=is_lazy
    )
    exchange.sent_body = sent.get("postData", "")[:_SENT_CHARS]
    exchange.stack = frames_of(params.get("initiator", {}).get("stack")) if request.kind in _DATA else []
    return exchange


def _caller_of(params: Json) -> str:
    """Frames with no URL are the probe's."""
    frames = params.get("initiator", {}).get("stack", {}).get("callFrames", [])
    places = [
        (rough_route(one["url"]), one["lineNumber"], one["columnNumber"]) for one in frames if one["url"]
    ]
    return digest(*places) if places else ""


def _advance(exchange: CdpExchange, method: str, params: Json) -> bool:
    request = exchange.request
    if method in ("Network.responseReceived", "Network.webSocketHandshakeResponseReceived"):
        response = params["response"]
        request.status, request.mime_type = response["status"], response.get("mimeType", "")
        exchange.answered_at = time.monotonic()
        exchange.headers = {name.lower(): value for name, value in response.get("headers", {}).items()}
    elif method == "Network.responseReceivedExtraInfo" and request.status is None:
        # The only word of an answer that the browser then hides from the page.
        if params["statusCode"] >= 400:
            request.status = params["statusCode"]
    elif method == "Network.webSocketWillSendHandshakeRequest":
        # A dev server's hot-reload socket is no part of the app.
        request.cancelled = "vite-" in params["request"]["headers"].get("Sec-WebSocket-Protocol", "")
    elif method == "Network.dataReceived":
        exchange.size += params["dataLength"]
    elif method == "Network.webSocketFrameError":
        request.error = params["errorMessage"][:300] or "the connection failed"
        request.failure = failure_of(request.error)
        return True
    elif method == "Network.loadingFailed":
        _fail(request, params)
        return True
    return method in ("Network.loadingFinished", "Network.webSocketClosed")


def _fail(request: Request, params: Json) -> None:
    request.error = params["errorText"] or None
    request.failure, aborted = failure_of(request.error), request.error == ABORTED
    request.cancelled = (aborted or params.get("canceled", False)) and (request.status or 0) < 400
    request.download = aborted and request.kind == "document" and request.status in (200, 206)
    if cors := params.get("corsErrorStatus"):
        request.blocked_reason = f"cors: {cors['corsError']}"
    elif params.get("blockedReason") not in (None, "inspector"):
        request.blocked_reason = params["blockedReason"]
